import pytest

from kappa_service.problems import show
from kappa_service.words import decimal, for_people, percent, short_names


@pytest.mark.parametrize(("share", "text"), [(0.999, "99.9%"), (1, "100%"), (0.0004, "0.04%"), (0, "0%"), (0.5, "50%")])
def test_only_all_reads_as_all_and_only_none_as_none(share, text):
    assert percent(share) == text


@pytest.mark.parametrize(("value", "text"), [(0.998, "0.998"), (1, "1.00"), (-0.001, "0.00"), (0.666, "0.67")])
def test_only_a_perfect_coefficient_reads_as_one(value, text):
    assert decimal(value) == text


def test_different_names_are_never_cut_to_the_same_text():
    twins = [f"{'Hate speech ' * 10}{middle}{' with a threat' * 5}" for middle in ("at a person", "at a group")]
    assert short_names(twins) == twins
    assert len(short_names(twins[:1])[0]) < 100


def test_advice_to_programmers_goes_and_names_keep_their_marks():
    name = 'the `x` "y". z'
    assert (
        for_people(f"Nobody chose {show(name)}. Set `levels`. Use /v1/batch. Ask why.")
        == f"Nobody chose “{name}”. Ask why."
    )

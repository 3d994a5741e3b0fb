"""What to fix first. The studies are those of the calibration, which runs each of them many more times."""

from itertools import product

import numpy as np
import pytest

import kappa_service
from benchmarks.calibration import advice as designs
from benchmarks.calibration.advice import FAULTY, SOUND, guessing, named, study


def seeded(seed=0):
    return np.random.default_rng(seed)


def test_of_studies_with_nothing_wrong_nine_in_ten_name_nobody():
    rates = {name: designs.rate_of_false_alarms(3, seeded(i), name) for i, name in enumerate(SOUND)}

    assert np.mean(list(rates.values())) <= 0.1
    assert [name for name, rate in rates.items() if rate > 0.5] == []


@pytest.mark.parametrize("name", FAULTY)
def test_a_planted_fault_is_named_and_nobody_else(name):
    is_named, blames_an_innocent = designs.rates_with_fault(3, seeded(), name)

    assert is_named > 0.5
    assert blames_an_innocent < 0.5


def test_the_json_names_the_rater_the_group_the_levels_and_the_subjects(api):
    rng, skill = seeded(), np.tile([0.5, 0.95, 0.95, 0.95], (600, 1))
    skill[:100] /= 2
    labels = guessing(rng, 600, skill, designs.even(5))
    labels = np.where((labels < 2) & (rng.random(labels.shape) < 0.4), 1 - labels, labels)
    request = study(labels, raters=["Ann", "Bo", "Cy", "Dee"], groups=np.repeat(list("uvwxyz"), 100).tolist())

    answer = api.answer("report", request)

    worst = [row["subject"] for row in answer["disputed"]["subjects"][:3]]
    assert [(entry["kind"], entry["names"]) for entry in answer["advice"]] == [
        ("rater", ["Ann"]),
        ("group", ["u"]),
        ("levels", [0, 1]),
        ("subjects", worst),
    ]


def test_neither_of_two_raters_is_named_but_their_difference_is():
    first, *_ = kappa_service.report(levels=["no", "yes"], raters=["Ann", "Bo"], table=[[40, 30], [0, 30]]).advice

    assert (first.kind, first.names) == ("rater", [])
    assert "compare notes" in first.message


def test_of_two_who_only_read_together_neither_is_named():
    who = np.array([(0, 1), (2, 3), (2, 4), (3, 4)] * 200)

    assert named(study(guessing(seeded(), 800, [0.2, 0.9, 0.9, 0.9, 0.9]), who)) == set()


def test_a_rater_who_reverses_the_coding_is_named_though_kappa_is_negative():
    labels = guessing(seeded(), 200, [0.9] * 3)
    labels[:, 2] = 1 - labels[:, 2]

    assert named(study(labels)) == {("rater", 2)}


@pytest.mark.parametrize(("skill", "expected"), [(0.8, set()), (0.65, {("rater", 0)})])
def test_in_a_large_study_only_a_large_gap_is_named(skill, expected):
    """The others' kappa is 0.85 x 0.85 with each other, and 0.04 or 0.17 less with this rater."""
    assert named(study(guessing(seeded(), 20_000, [skill, 0.85, 0.85, 0.85]))) == expected


def test_the_gap_in_the_message_is_the_true_one():
    """Every pattern at its exact frequency, for error rates of 1/4, 1/20 and 1/20: 0.9 x 0.9 less 0.9 x 0.5 is 0.36."""
    errors = np.array(list(product((0, 1), repeat=3)))
    frequencies = np.where(errors, 1, [3, 19, 19]).prod(1).tolist()

    first, *_ = kappa_service.report(**study(np.vstack([errors, 1 - errors]), frequencies=2 * frequencies)).advice

    assert "(by 0.36)" in first.message
    assert "harder" not in first.message


def test_a_rater_named_from_pairs_may_have_had_harder_subjects():
    first, *_ = kappa_service.report(**designs.one_lead(seeded(), 0.3)).advice

    assert first.names == [1]
    assert "no harder" in first.message


def test_a_group_with_hard_subjects_does_not_count_against_its_pairs():
    """Rater 0 reads only in the hard group, and the others in both."""
    rng = seeded()
    who = np.vstack([designs.some_of(rng, 600, 4, 2), 1 + designs.some_of(rng, 1200, 3, 2)])
    request = study(guessing(rng, 1800, np.repeat([[0.6] * 4, [0.95] * 4], [600, 1200], 0)), who)
    for record in request["records"]:
        record["group"] = "hard" if record["subject"] < 600 else "easy"

    assert named(request) == {("group", "hard")}


def test_the_one_rater_who_matches_gold_is_not_named_for_differing():
    request = designs.with_gold(seeded(), [0.9] * 4, n_misled=3)
    without_gold = {"levels": request["levels"], "ratings": [[None, *row[1:]] for row in request["ratings"]]}

    assert ("rater", 4) in named(without_gold)
    assert ("rater", 4) not in named(request)


def test_a_shared_mistake_is_traced_to_its_known_answer():
    first, *_ = kappa_service.report(**designs.with_gold(seeded(), [0.9] * 4, n_misled=4)).advice

    assert (first.kind, first.names) == ("gold", [0])
    assert "where the answer is “2”" in first.message


@pytest.mark.parametrize("seed", range(3))
def test_frequencies_and_the_order_of_subjects_change_no_advice(seed):
    rng, group = seeded(seed), np.arange(400) // 100
    skill = np.where(group[:, None] == 2, 0.6, 1) * [0.5, 0.9, 0.9, 0.9]
    table = np.c_[guessing(rng, 400, skill, designs.even(3)), group]
    distinct, frequencies = np.unique(table, axis=0, return_counts=True)

    def messages(table, **more):
        answer = kappa_service.report(**study(table[:, :4], groups=table[:, 4].tolist(), **more))
        return [entry.message for entry in answer.advice if entry.kind != "subjects"]

    assert len(messages(table)) == 2
    assert messages(table) == messages(rng.permutation(table)) == messages(distinct, frequencies=frequencies.tolist())


def test_raters_who_always_agree_get_one_sentence():
    (entry,) = kappa_service.report(levels=[0, 1], ratings=[[0, 0, 0], [1, 1, 1]] * 10).advice

    assert entry.names == []
    assert "agreed on every subject" in entry.message


def test_retest_regions_and_consensus_hold_their_advice(api):
    rounds = api.answer("retest", designs.in_rounds(seeded(), [0.4, 0.9, 0.9]))
    regions = api.answer("regions", designs.spans(seeded(), [0.9, 0.4, 0.9]))
    consensus = api.answer("consensus", {"levels": [0, 1], "ratings": [[0, 0, 0], [1, 1, 0], [1, 1, 1]]})

    assert [
        (answer["advice"][0]["kind"], answer["advice"][0]["names"][0]) for answer in (rounds, regions, consensus)
    ] == [
        ("rater", 0),
        ("rater", 1),
        ("subjects", 1),
    ]

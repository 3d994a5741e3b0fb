"""Both sides of a comparison get the study's one method."""

from pytest import approx

from tests.analyses.designs import BINARY, NOMINAL, graded, ordinal, spread
from tests.data import as_records
from tests.definitions import coefficient, linear


def test_the_sides_get_the_reports_weights(api):
    a, b = graded(1, 50, 3, [0.2] * 5), graded(2, 60, 3, [0.2] * 5)
    answer = api.compare(**ordinal(5), a={"ratings": a}, b={"ratings": b})
    assert answer["difference"] == approx(coefficient("conger", a, linear(5)) - coefficient("conger", b, linear(5)))


def test_experts_beside_a_crowd_keep_their_own_kappa(api):
    experts, crowd = graded(3, 50, 2), spread(4, graded(4, 60, 3), 90)
    answer = api.compare(**BINARY, a={"ratings": experts}, b={"ratings": crowd})
    assert answer["estimator"] == answer["a"]["estimator"] == "conger"
    assert answer["difference"] == approx(
        coefficient("conger", experts, NOMINAL) - coefficient("conger", crowd, NOMINAL)
    )


def test_known_raters_beside_unknown_ones_get_fleiss(api):
    known, unknown = graded(3, 50, 2), graded(4, 60, 3)
    answer = api.compare(**BINARY, a={"ratings": known}, b={"counts": [[3 - sum(row), sum(row)] for row in unknown]})
    assert answer["difference"] == approx(
        coefficient("fleiss", known, NOMINAL) - coefficient("fleiss", unknown, NOMINAL)
    )
    assert "The other side needs Fleiss' kappa" in answer["method_a"]["reasons"][0]


def test_two_groups_are_independent_and_gold_is_in_neither(api):
    rows = graded(5, 80, 4)
    body = BINARY | {"ratings": rows, "groups": ["en"] * 30 + ["de"] * 50, "gold": 3}
    answer = api.answer("compare", body | {"a": {"group": "en"}, "b": {"group": "de"}})
    english, german = (coefficient("conger", [row[:3] for row in part], NOMINAL) for part in (rows[:30], rows[30:]))
    assert (answer["difference"], answer["paired"]) == (approx(english - german), False)
    assert answer["se"] ** 2 == approx(answer["a"]["se_unrestricted"] ** 2 + answer["b"]["se_unrestricted"] ** 2)
    error = api.errors("compare", body | {"a": {"group": "en"}, "b": {"group": "fr"}})[0]
    assert error["pointer"] == "/b/group"


def test_a_side_that_picks_gold_keeps_it(api):
    rows = graded(6, 50, 3)
    answer = api.compare(**BINARY, records=as_records(rows), gold=0, a={"raters": [0, 1, 2]}, b={"raters": [1, 2]})
    assert answer["a"]["kappa"] == approx(coefficient("conger", rows, NOMINAL))


def test_scores_are_compared_by_the_headlines_icc(api):
    a, b = graded(7, 30, 3, [0.1] * 10), graded(8, 40, 3, [0.1] * 10)
    answer = api.compare(scale="interval", a={"ratings": a}, b={"ratings": b})
    assert answer["difference"] == approx(api.icc(ratings=a)["kappa"] - api.icc(ratings=b)["kappa"])

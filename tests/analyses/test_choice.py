"""One method for a study, whatever the endpoint, and whatever one rating is."""

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import cohen_kappa_score

from tests.analyses.designs import (
    BINARY,
    NOMINAL,
    graded,
    ordinal,
    side_by_side,
    spread,
    unlike_sites,
    with_tie_breaker,
    within_sites,
)
from tests.conftest import codes
from tests.data import ANXIETY, DIAGNOSES, JUDGES, OBSERVERS, YES_NO
from tests.definitions import coefficient, linear

POOLED = ["fleiss", "krippendorff"]


def of_first_two(rows):
    return cohen_kappa_score(*zip(*(row[:2] for row in rows), strict=True))


@pytest.mark.parametrize(
    ("body", "estimator", "weights", "beside"),
    [
        ({"levels": YES_NO, "table": [[45, 5], [5, 45]]}, "cohen", "unweighted", []),
        ({"levels": YES_NO, "table": [[88, 5], [5, 2]]}, "cohen", "unweighted", ["gwet", "brennan-prediger"]),
        (DIAGNOSES, "conger", "unweighted", POOLED),
        (DIAGNOSES | {"estimator": "gwet"}, "gwet", "unweighted", []),
        ({"levels": YES_NO, "counts": [[3, 0], [1, 2], [0, 3]]}, "fleiss", "unweighted", []),
        (BINARY | {"ratings": [[0, 0], [0, 1, 1], [1, 1]]}, "fleiss", "unweighted", []),
        (ANXIETY | {"scale": "ordinal"}, "conger", "linear", ["conger", "conger", *POOLED]),
        (ANXIETY | {"scale": "interval"}, "conger", "linear", ["conger", "conger", "icc", *POOLED]),
        (ANXIETY | {"weights": "quadratic"}, "conger", "quadratic", ["conger", "conger", *POOLED]),
        (ANXIETY | {"scale": "ordinal", "estimator": "krippendorff"}, "krippendorff", None, ["fleiss"] * 3),
        (OBSERVERS, "conger", "unweighted", POOLED),
        (BINARY | {"multi_label": True, "ratings": [[[0], [0, 1]], [[1], [1]]]}, "krippendorff", None, []),
        ({"scale": "interval", "ratings": JUDGES}, "icc", None, ["krippendorff"]),
    ],
)
def test_the_report_picks_by_design(api, body, estimator, weights, beside):
    answer = api.answer("report", body)
    primary = answer["primary"]
    assert (primary["estimator"], primary["weights"]) == (estimator, weights)
    assert (answer["method"]["estimator"], answer["method"]["weights"]) == (estimator, weights)
    assert [other["estimator"] for other in answer["others"]] == beside
    assert f"{primary['kappa']:.3f}" in answer["methods"]
    assert f"{primary['n_subjects']} subjects" in answer["methods"]


@pytest.mark.parametrize("k", [2, 5, 11])
def test_one_blank_cell_moves_the_headline_by_no_more_than_it_weighs(api, k):
    rows = graded(k, 100, 3, [1 / k] * k)
    whole = api.report(**ordinal(k), ratings=rows)["primary"]["kappa"]
    rows[0][0] = None
    with_gap = api.report(**ordinal(k), ratings=rows)["primary"]["kappa"]
    assert with_gap == approx(coefficient("conger", rows, linear(k)))
    assert with_gap == approx(whole, abs=0.015)


def test_a_stray_third_rating_does_not_change_what_is_measured(api):
    rows = [[0, 0, None]] * 30 + [[0, 1, None]] * 40 + [[1, 1, None]] * 30  # Scott's pi is 0.20
    assert api.report(**BINARY, ratings=rows)["primary"]["kappa"] == approx(9 / 29)
    assert api.report(**BINARY, ratings=[[0, 0, 0], *rows[1:]])["primary"]["kappa"] == approx(9 / 29, abs=0.01)


def test_every_analysis_has_the_same_figure_on_an_ordered_scale(api):
    rows = graded(1, 80, 4, [0.2] * 5)
    body = ordinal(5) | {"ratings": rows, "candidate": 3}
    expected = coefficient("conger", [row[:3] for row in rows], linear(5))
    report, raters = api.answer("report", body), api.answer("raters", body)
    compared = api.answer("compare", body | {"a": {}, "b": {}})
    found = [report["primary"]["kappa"], raters["kappa"], raters["stand_in"]["kappa_others"], compared["a"]["kappa"]]
    assert found == approx([expected] * 4)
    assert report["raters"]["stand_in"] == raters["stand_in"]
    assert report["raters"]["raters"] == raters["raters"]
    assert report["disputed"]["subjects"] == api.answer("disputed", body)["subjects"]
    assert api.fleiss(**ordinal(5), ratings=rows)["weights"] == "unweighted"


@pytest.mark.parametrize(("key", "value"), [("gold", "c"), ("candidate", "c"), ("candidates", ["c"])])
def test_gold_and_candidates_are_outside_the_headline(api, key, value):
    rows = graded(2, 100, 3)
    answer = api.report(**BINARY, ratings=rows, raters=list("abc"), **{key: value})
    assert (answer["primary"]["kappa"], answer["primary"]["n_raters"]) == (approx(of_first_two(rows)), 2)
    assert answer["method"]["panel"] == ["a", "b"]
    assert answer["method"]["left_out"] == [{"rater": "c", "role": key.removesuffix("s")}]
    assert "between 2 raters" in answer["methods"]


def test_gold_is_not_one_of_a_candidates_others(api):
    rows = graded(3, 100, 4)
    found = api.raters(**BINARY, ratings=rows, candidate=2, gold=3)["stand_in"]
    assert found["kappa_others"] == approx(of_first_two(rows))


def test_one_rater_beside_gold_is_set_against_it(api):
    rows = graded(3, 50, 2)
    answer = api.report(**BINARY, ratings=rows, gold=1)
    assert answer["primary"]["kappa"] == answer["raters"]["raters"][0]["kappa"] == approx(of_first_two(rows))
    assert "Agreement of 1 rater with the reference standard" in answer["methods"]


@pytest.mark.parametrize(
    ("roles", "pointer"),
    [({"gold": 0, "candidate": 0}, "/candidate"), ({"gold": 0, "panel": [1, 0]}, "/panel/1"), ({"gold": 9}, "/gold")],
)
def test_roles_that_cannot_be_are_refused(api, roles, pointer):
    assert api.errors("report", DIAGNOSES | roles)[0]["pointer"] == pointer


@pytest.mark.parametrize(("n", "k"), [(20, 2), (400, 2), (100, 11)])
def test_a_tie_breaker_is_left_out(api, n, k):
    rows = with_tie_breaker(graded(4, n, 3, [1 / k] * k, rho=0.5))
    answer = api.report(levels=list(range(k)), ratings=rows)
    assert answer["primary"]["kappa"] == approx(of_first_two(rows))
    assert answer["method"]["left_out"] == [{"rater": 2, "role": "tie-breaker"}]
    assert "tie_breaker" in codes(answer)
    assert "extra_ratings_on_disputes" not in codes(answer)
    assert answer["raters"]["raters"][2]["kappa"] is None
    assert sum(votes["count"] for votes in answer["disputed"]["subjects"][0]["votes"]) == 3


def test_each_sites_own_tie_breaker_is_left_out(api):
    sites = [with_tie_breaker(rows) for rows in unlike_sites(15, 40, 3)]
    answer = api.report(**BINARY, ratings=side_by_side(sites))
    named = {found["rater"] for found in answer["method"]["left_out"]}
    assert named <= set(range(2, 45, 3))
    assert len(named) >= 13  # A site has as few as four disputes to show its protocol.
    first_two = side_by_side([[row[:2] for row in rows] for rows in sites])
    assert answer["primary"]["kappa"] == approx(coefficient("conger", first_two, NOMINAL), abs=0.002)


def test_a_reviewer_of_scores_that_lie_far_apart_is_left_out(api):
    rng = np.random.default_rng(5)
    scores = (rng.normal(size=(80, 1)) + 0.5 * rng.normal(size=(80, 3))).tolist()
    answer = api.report(scale="interval", ratings=[[a, b, c if abs(a - b) > 0.8 else None] for a, b, c in scores])
    assert answer["primary"]["kappa"] == approx(api.icc(ratings=[row[:2] for row in scores])["kappa"])


def test_a_third_rater_on_a_random_part_counts(api):
    rows = [[a, b, c if i % 4 == 0 else None] for i, (a, b, c) in enumerate(graded(6, 200, 3))]
    answer = api.report(**BINARY, ratings=rows)
    assert answer["primary"]["kappa"] == approx(coefficient("conger", rows, NOMINAL))
    assert answer["warnings"] == answer["method"]["left_out"] == []


def test_a_named_panel_is_kept_whole(api):
    rows = with_tie_breaker(graded(4, 100, 3))
    answer = api.report(**BINARY, ratings=rows, panel=[0, 1, 2])
    assert answer["primary"]["kappa"] == approx(coefficient("conger", rows, NOMINAL))
    assert "extra_ratings_on_disputes" in codes(answer)


def test_extra_ratings_on_disputes_are_warned_of_where_nobody_knows_who_gave_them(api):
    counts = [[row.count(0), row.count(1)] for row in with_tie_breaker(graded(7, 60, 3))]
    assert "extra_ratings_on_disputes" in codes(api.report(**BINARY, counts=counts))
    at_random = [[row[: 2 + i % 2].count(0), row[: 2 + i % 2].count(1)] for i, row in enumerate(graded(7, 60, 3))]
    assert codes(api.report(**BINARY, counts=at_random)) == []


@pytest.mark.parametrize(("n_sites", "n"), [(2, 100), (40, 30)])
def test_chance_is_taken_within_separate_panels(api, n_sites, n):
    sites = unlike_sites(n_sites, n)
    answer = api.report(**BINARY, ratings=side_by_side(sites))
    assert answer["primary"]["kappa"] == approx(coefficient("conger", side_by_side(sites), NOMINAL))
    assert answer["primary"]["kappa"] == approx(within_sites("conger", sites), abs=0.25 / n)
    assert [panel["kappa"] for panel in answer["panels"]] == approx([of_first_two(rows) for rows in sites])
    assert answer["panels"][1]["raters"] == [2, 3]
    assert "separate_panels" in codes(answer)


def test_a_stray_rating_does_not_join_two_sites(api):
    sites = unlike_sites(2, 100)
    rows = side_by_side(sites)
    rows[0][2] = 0
    answer = api.report(**BINARY, ratings=rows)
    assert answer["n_panels"] == 2
    # One of 200 subjects weighs 1 / (200 d_e), and d_e is about 2 x 0.8 x 0.2.
    assert answer["primary"]["kappa"] == approx(within_sites("conger", sites), abs=1 / 64)


@pytest.fixture(scope="module")
def two_crowds():
    return [spread(i, rows, 40) for i, rows in enumerate(unlike_sites(2, 110, 3))]


def test_two_crowds_earn_nothing_for_their_unlike_subjects(api, two_crowds):
    rows = side_by_side(two_crowds)
    primary, expected = api.report(**BINARY, ratings=rows)["primary"], coefficient("conger", rows, NOMINAL)
    assert (primary["estimator"], primary["kappa"]) == ("conger", approx(expected))
    assert [level["kappa"] for level in primary["by_level"]] == approx([expected] * 2)
    assert expected == approx(within_sites("fleiss", two_crowds), abs=primary["se_unrestricted"] / 2)


def test_a_pooled_coefficient_that_is_asked_for_is_its_endpoints_and_says_what_pooling_does(api):
    rows = side_by_side(unlike_sites(2, 60))
    answer = api.report(**BINARY, ratings=rows, estimator="fleiss")
    assert answer["primary"]["kappa"] == approx(coefficient("fleiss", rows, NOMINAL))
    assert "This coefficient pools them" in answer["rationale"]


def test_sites_with_other_scores_do_not_raise_the_icc(api):
    rng = np.random.default_rng(8)
    sites = [(mean + 0.5 * rng.normal(size=(80, 1)) + rng.normal(size=(80, 2))).tolist() for mean in (0, 5)]
    answer = api.report(scale="interval", ratings=side_by_side(sites))
    low, high = sorted(api.icc(ratings=rows)["kappa"] for rows in sites)
    assert low - 0.01 < answer["primary"]["kappa"] < high + 0.01


@pytest.mark.parametrize(("per_subject", "n_workers"), [(3, 300), (2, 400)])
def test_a_thin_crowd_has_congers_kappa_with_the_pooled_ones_beside_it(api, per_subject, n_workers):
    rows = graded(9, 200, per_subject)
    wide = spread(9, rows, n_workers)
    answer = api.report(**BINARY, ratings=wide)
    assert answer["primary"]["kappa"] == approx(coefficient("conger", wide, NOMINAL))
    assert [other["kappa"] for other in answer["others"]] == approx([coefficient(n, rows, NOMINAL) for n in POOLED])
    assert answer["method"]["is_crowd"]
    assert "panels" not in answer


def test_over_a_thousand_raters_still_have_their_own_margins(api):
    rows = np.array(graded(10, 4, 1001))
    answer = api.raters(**BINARY, ratings=rows.tolist(), bootstrap=False)
    ones, rates = rows.mean(1), rows.mean(0)
    d_o, d_e = np.mean(2 * ones * (1 - ones)) * 1001 / 1000, 2 * np.outer(rates, 1 - rates)[~np.eye(1001, dtype=bool)]
    assert (answer["estimator"], answer["kappa"]) == ("conger", approx(1 - d_o / d_e.mean()))


def test_beside_an_icc_each_figure_is_on_differences_and_disputes_are_on_ratios(api):
    """Small scores differ by large factors here, so the ratio metric is far below the ICC."""
    ratings = [[1, 3, 2], [2, 1, 4], [3, 9, 1], [100, 110, 95], [200, 180, 205], [50, 55, 52], [400, 390, 370]]
    on_ratios, on_differences = (api.report(ratings=ratings, scale=scale) for scale in ("ratio", "interval"))
    assert on_ratios["raters"] == on_differences["raters"] | {"scale": "ratio"}
    assert [figure["metric"] for figure in (on_ratios["primary"], *on_ratios["others"])] == ["interval", "ratio"]
    assert api.report(ratings=ratings[:1], scale="ratio")["primary"]["metric"] == "ratio"  # One subject has no ICC.
    assert [report["disputed"]["subjects"][0]["subject"] for report in (on_ratios, on_differences)] == [2, 6]

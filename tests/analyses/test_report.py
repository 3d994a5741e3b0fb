"""The report's size and its words."""

import json

import numpy as np
import pytest
from pytest import approx
from scipy.stats import fisher_exact
from sklearn.metrics import cohen_kappa_score

from kappa_service.limits import LIMITS
from tests.analyses.designs import BINARY, graded, ordinal, side_by_side, spread, unlike_sites, with_tie_breaker
from tests.conftest import codes
from tests.data import ANXIETY, DIAGNOSES, JUDGES, OBSERVERS, VISION, YES_NO, as_records


def test_a_breakdown_past_a_limit_does_not_cost_the_coefficient(api, monkeypatch):
    monkeypatch.setattr(LIMITS, "pairs", 5)
    answer = api.answer("report", DIAGNOSES)
    assert (answer["pairwise"], answer["primary"]["kappa"]) == (None, approx(0.4418085403293331))
    assert "section_left_out" in codes(answer)


def test_long_lists_keep_the_worst_and_say_so(api):
    rows = np.array(graded(1, 60, 150, rho=0.9))
    rows[:, 120] = 1 - rows[:, 120]
    answer = api.report(**BINARY, ratings=rows.tolist())
    raters, pairs = answer["raters"], answer["pairwise"]
    assert len(json.dumps(answer)) < 200_000
    assert (len(raters["raters"]), raters["n_not_listed"]) == (100, 50)
    assert (len(pairs["pairs"]), pairs["n_not_listed"]) == (300, 150 * 149 // 2 - 300)
    assert "list_cut" in set(codes(raters)) & set(codes(pairs))
    assert sum(120 in pair["raters"] for pair in pairs["pairs"]) == 149

    every = api.raters(**BINARY, ratings=rows.tolist())["raters"]
    lowest = sorted(rater["kappa"] for rater in every)[:100]
    assert sorted(rater["kappa"] for rater in raters["raters"]) == approx(lowest)
    for rater in raters["raters"]:
        assert rater["se_unrestricted"] == approx(every[rater["rater"]]["se_unrestricted"])
        assert rater["bootstrap_ci"]["lower"] == approx(every[rater["rater"]]["bootstrap_ci"]["lower"], abs=0.03)
    assert pairs["summary"] == approx(api.pairwise(**BINARY, ratings=rows.tolist())["summary"])
    assert pairs["summary"]["min"] == approx(min(cohen_kappa_score(rows[:, 120], other) for other in rows.T))
    assert len(api.report(**BINARY, ratings=rows.tolist(), limit=150)["raters"]["raters"]) == 150


def test_in_a_crowd_a_busy_guesser_is_listed_and_so_is_the_candidate(api):
    rows = graded(2, 600, 5, rho=0.9)
    guesses = [row[3] for row in reversed(rows)]
    wide = spread(2, [row[:3] for row in rows], 400)
    wide = [[*workers, guess, row[4]] for workers, guess, row in zip(wide, guesses, rows, strict=True)]
    listed = api.report(**BINARY, records=as_records(wide), candidate=401)["raters"]["raters"]
    assert [rater["rater"] for rater in listed[-2:]] == [400, 401]
    assert all(rater["bootstrap_ci"] for rater in listed[-2:])


def test_a_sparse_table_gets_the_exact_p_value(api):
    body = {"levels": YES_NO, "table": [[1, 0], [1, 28]]}
    answer = api.answer("report", body)
    assert answer["primary"]["test"]["p_value"] == approx(fisher_exact(body["table"]).pvalue) == approx(1 / 15)
    assert "exact permutation test (two-sided p = 0.067)" in answer["methods"]
    assert api.answer("cohen", body)["test"]["p_value"] == approx(0.00014, abs=5e-6)
    assert "exact" not in api.answer("report", VISION)["methods"]


def test_the_methods_text_in_full(api):
    answer = api.answer("report", VISION | {"scale": "ordinal", "bootstrap": False})
    # statsmodels' cohens_kappa gives 0.6524, with an SE of 0.00708.
    assert answer["methods"] == (
        "Agreement between 2 raters on 7,477 subjects, measured by Cohen's kappa with linear weights (Cohen 1968), "
        "was 0.652 (95% confidence interval 0.639 to 0.666). The scale had 4 ordered levels. The interval comes from "
        "the delta method over subjects, and holds for these raters only. "
        f"All figures were computed with kappa-service {answer['version']}."
    )


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"levels": YES_NO, "counts": [[12, 0], [1, 2], [0, 3]]}, "with 3 to 12 ratings each from unidentified raters"),
        ({"levels": YES_NO, "table": [[45, 5], [5, 45]]}, "Cohen's kappa (Cohen 1960)"),
        (OBSERVERS, "Not every rater rated every subject (40 ratings, 2 to 4 a subject)"),
        (OBSERVERS, "excluded 1 other subject with fewer than two ratings"),
        (OBSERVERS | {"missing_rule": "gwet"}, "1 other subject with one rating only towards chance agreement"),
        (DIAGNOSES | {"merge": {"other": [4, 5]}}, '4 categories, after merging 4 and 5 into "other"'),
        (DIAGNOSES | {"gold": 0, "candidate": 1}, "do not include the reference standard or 1 rater under evaluation"),
        (DIAGNOSES | {"clusters": list(range(10)) * 3}, "30 subjects in 10 clusters"),
        (DIAGNOSES | {"groups": ["a", "b"] * 15}, "Pooled within the 2 groups"),
        (DIAGNOSES | {"raters_are": "sampled"}, "a jackknife over raters, and holds for other raters from the same"),
        (DIAGNOSES | {"null_kappa": 0.2}, "Agreement was above 0.2"),
        (ANXIETY | {"scale": "ordinal", "weights": "unweighted"}, "Conger's kappa without weights"),
        (ANXIETY | {"scale": "ordinal", "estimator": "gwet"}, "AC2 with linear weights"),
        ({"scale": "interval", "ratings": JUDGES}, "ICC(2,1) (two-way random effects, absolute agreement, single"),
        (BINARY | {"ratings": with_tie_breaker(graded(1, 60, 3))}, "1 rater called in mainly on disputed subjects"),
        (BINARY | {"ratings": side_by_side(unlike_sites(2, 30))}, "The raters formed 2 separate panels"),
        ({"levels": YES_NO, "table": [[5000, 1], [0, 5000]]}, "was 0.9998 "),
    ],
)
def test_the_methods_text_says_what_was_done(api, body, words):
    assert words in api.answer("report", body)["methods"]


def test_rounds_are_compared_within_and_each_rater_with_themself(api):
    rows = np.array(graded(3, 40, 4, [0.2] * 5))
    records = [
        {"subject": i, "rater": "ab"[j % 2], "round": j // 2, "label": int(label)}
        for (i, j), label in np.ndenumerate(rows)
    ]
    answer = api.report(**ordinal(5), records=records)
    between = cohen_kappa_score(rows[:, ::2].ravel(), rows[:, 1::2].ravel(), weights="linear")
    assert (answer["primary"]["kappa"], answer["primary"]["n_subjects"]) == (approx(between), 40)
    assert answer["retest"]["raters"][0]["kappa"] == approx(cohen_kappa_score(rows[:, 0], rows[:, 2], weights="linear"))
    assert "40 subjects, read in 2 rounds" in answer["methods"]


def test_warnings_do_not_round_nearly_all_to_all(api):
    answer = api.report(levels=YES_NO, table=[[999, 1], [1, 1]])
    words = " ".join([answer["rationale"], *(warning["message"] for warning in answer["warnings"])])
    assert "99.8% of the ratings" in words
    assert "100%" not in words


def test_a_level_that_is_a_number_does_not_read_as_a_range(api):
    answer = api.report(levels=[1, 2], table=[[40, 30], [0, 30]])
    assert "chose the level 1 for 70% of their subjects" in answer["warnings"][0]["message"]


def test_a_steady_offset_in_scores_is_warned_of_once(api):
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(60, 1)) + rng.normal([0, 0, 1], 0.2, (60, 3))

    assert (
        list(codes(api.answer("report", {"ratings": scores.tolist(), "scale": "interval"}))).count("rater_offset") == 1
    )

"""Raters as a sample from a pool."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from tests.analyses.designs import BINARY, NOMINAL, graded, spread
from tests.data import DIAGNOSES, MANY_RATERS
from tests.definitions import coefficient, width

SAMPLED = {"raters_are": "sampled"}


def without_each(name, rows, apart=NOMINAL):
    return np.array([coefficient(name, [row[:g] + row[g + 1 :] for row in rows], apart) for g in range(len(rows[0]))])


def jackknife_variance(values):
    return (len(values) - 1) * values.var()


def counted_twice(name, rows, apart=NOMINAL, df=None):
    """The variance from single ratings, by leaving out each, on the footing of the raters' Student's t."""
    m, whole = len(rows[0]), coefficient(name, rows, apart)
    without = [
        coefficient(name, [*rows[:i], [*row[:g], None, *row[g + 1 :]], *rows[i + 1 :]], apart)
        for i, row in enumerate(rows)
        for g in range(m)
        if row[g] is not None
    ]
    noise = np.sum((np.array(without) - whole) ** 2)
    return noise * (1 - 1 / m) * (stats.norm.ppf(0.975) / stats.t.ppf(0.975, df or m - 1)) ** 2


@pytest.mark.parametrize("name", MANY_RATERS)
def test_the_variance_gains_the_jackknife_over_raters_less_what_it_holds_already(api, name):
    fixed, sampled = api.answer(name, DIAGNOSES), api.answer(name, DIAGNOSES | SAMPLED)
    study = name, (np.array(DIAGNOSES["ratings"]) - 1).tolist(), 1 - np.eye(5)
    total = sampled["se_unrestricted"] ** 2
    by_raters = total - fixed["se_unrestricted"] ** 2
    assert sampled["kappa"] == fixed["kappa"]
    assert jackknife_variance(without_each(*study)) - by_raters == approx(counted_twice(*study), rel=0.2)
    satterthwaite = 5 * (total / by_raters) ** 2
    assert width(sampled["wald_ci"]) == approx(2 * stats.t.ppf(0.975, satterthwaite) * total**0.5)
    of_raters = 2 * stats.t.ppf(0.975, 5) * by_raters**0.5
    assert width(sampled["bootstrap_ci"]) == approx(np.hypot(width(fixed["bootstrap_ci"]), of_raters), rel=0.1)


def test_the_verdict_follows_the_wider_interval(api):
    body = DIAGNOSES | {"null_kappa": 0.25}
    assert api.answer("report", body)["primary"]["test"]["verdict"] == "above"
    for bootstrap in (True, False):
        test = api.answer("report", body | SAMPLED | {"bootstrap": bootstrap})["primary"]["test"]
        assert (test["verdict"], test["p_value"] > 0.05) == ("inconclusive", True)


def test_alpha_on_scores_takes_a_sample_too(api):
    rows = (np.array(graded(5, 40, 4, [1 / 8] * 8)) + np.arange(4)).tolist()
    body = {"scale": "interval", "ratings": rows}
    fixed, sampled = api.answer("krippendorff", body), api.answer("krippendorff", body | SAMPLED)
    apart = np.subtract.outer(range(11), range(11)) ** 2
    by_raters = jackknife_variance(without_each("krippendorff", rows, apart))
    by_raters -= counted_twice("krippendorff", rows, apart)
    assert sampled["se_unrestricted"] ** 2 == approx(fixed["se_unrestricted"] ** 2 + by_raters, rel=0.05)
    assert width(sampled["bootstrap_ci"]) > width(fixed["bootstrap_ci"])


@pytest.mark.parametrize("endpoint", ["fleiss", "report"])
def test_a_sample_needs_three_known_raters(api, endpoint):
    error = api.errors(endpoint, BINARY | SAMPLED | {"ratings": graded(1, 20, 2)})[0]
    assert (error["pointer"], error["code"]) == ("/raters_are", "rater_count")
    assert "who rated" in api.errors(endpoint, BINARY | SAMPLED | {"counts": [[3, 0], [1, 2]]})[0]["message"]


def test_a_crowds_report_shows_both_intervals(api):
    body = BINARY | {"ratings": spread(2, graded(2, 100, 3), 50)}
    answer, sampled = api.answer("report", body), api.answer("report", body | SAMPLED)["primary"]
    both = answer["sampled_raters"]
    # These workers are all alike, so other workers would add next to nothing.
    assert 1 <= both["se"] / answer["primary"]["se_unrestricted"] < 1.2
    assert (both["lower"], both["upper"]) == (sampled["bootstrap_ci"]["lower"], sampled["bootstrap_ci"]["upper"])
    assert "for these raters only" in answer["methods"]
    assert f"{both['lower']:.3f} to {both['upper']:.3f}" in answer["methods"]


@pytest.mark.parametrize("are_the_same_raters", [True, False])
def test_a_comparison_leaves_a_rater_out_of_both_sides_at_once(api, are_the_same_raters):
    a, b = graded(3, 40, 4), graded(4, 50, 4, rho=0.4)
    second = "abcd" if are_the_same_raters else "efgh"
    body = BINARY | {"a": {"ratings": a, "raters": list("abcd")}, "b": {"ratings": b, "raters": list(second)}}
    fixed, sampled = api.answer("compare", body), api.answer("compare", body | SAMPLED)
    in_a, in_b = without_each("conger", a), without_each("conger", b)
    by_raters = jackknife_variance(in_a - in_b) if are_the_same_raters else sum(map(jackknife_variance, (in_a, in_b)))
    twice = sum(counted_twice("conger", rows, df=None if are_the_same_raters else 7) for rows in (a, b))
    assert by_raters - (sampled["se"] ** 2 - fixed["se"] ** 2) == approx(twice, rel=0.2)
    interval = sampled["bootstrap_ci"]
    assert width(interval) > width(fixed["bootstrap_ci"])
    assert (sampled["test"]["p_value"] < 0.05) == (not interval["lower"] <= 0 <= interval["upper"])


@pytest.mark.parametrize("endpoint", ["raters", "pairwise", "disputed"])
def test_an_analysis_of_particular_raters_does_not_take_them_as_a_sample(api, endpoint):
    body = {"levels": [0, 1], "ratings": [[0, 0, 1], [1, 1, 1], [0, 0, 0]], "raters_are": "sampled"}
    (error,) = api.errors(endpoint, body)
    assert (error["pointer"], error["code"]) == ("/raters_are", "unknown_field")

"""An estimator's answer: its tests, its benchmark and the intervals of its shares."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from benchmarks.calibration import kappas
from benchmarks.calibration.raters import FIVE, RARE, Panel
from benchmarks.calibration.simulation import answers
from tests.data import YES_NO, random_rows
from tests.definitions import random_scores

LEVELS = [0, 1, 2]


def test_z_against_a_bar_takes_the_unrestricted_se(api):
    answer = api.cohen(levels=YES_NO, table=[[45, 5], [5, 45]], null_kappa=0.6)
    assert (answer["test"]["null_kappa"], answer["test"]["z"]) == approx((0.6, 0.2 / 0.06))


@pytest.mark.parametrize("bootstrap", [True, False])
def test_a_band_includes_its_upper_limit(api, bootstrap):
    found = api.cohen(levels=YES_NO, table=[[35, 15], [15, 35]], benchmark="landis-koch", bootstrap=bootstrap)[
        "benchmark"
    ]
    assert found["band"] == "fair"
    assert sum(found["probabilities"].values()) == approx(1)
    assert found["probabilities"]["moderate"] == approx(0.485, abs=0.04)


def test_a_study_with_no_kappa_has_no_band(api):
    assert api.cohen(levels=YES_NO, table=[[9, 0], [0, 0]], benchmark="landis-koch")["benchmark"] is None


@pytest.mark.parametrize(
    "options",
    [{}, {"confidence": 0.8}, {"clusters": [i // 3 for i in range(60)]}, {"raters_are": "sampled"}],
    ids=["plain", "80%", "clusters", "sampled"],
)
@pytest.mark.parametrize("name", ["fleiss", "krippendorff"])
@pytest.mark.parametrize("bootstrap", [True, False])
def test_the_test_against_a_bar_is_one_decision_with_the_default_interval(api, name, options, bootstrap):
    body = {"levels": LEVELS, "ratings": random_rows(1, 60, 5, 3)} | options
    if name == "krippendorff":
        body = {"scale": "interval", "ratings": random_scores(60, 5).tolist()} | options
    lower, upper, confidence = map(api.answer(name, body)["bootstrap_ci"].get, ("lower", "upper", "confidence"))
    verdicts = {
        lower - 1e-6: "above",
        lower + 1e-6: "inconclusive",
        upper - 1e-6: "inconclusive",
        upper + 1e-6: "below",
    }
    for bar, verdict in verdicts.items():
        test = api.answer(name, body | {"null_kappa": bar, "bootstrap": bootstrap})["test"]
        assert (test["verdict"], test["p_value"] < 1 - confidence) == (verdict, verdict != "inconclusive")


def test_perfect_agreement_is_tested_against_a_bar_though_its_se_is_0(api):
    few, many = (api.cohen(levels=YES_NO, table=[[n, 0], [0, n]], null_kappa=0.8)["test"] for n in (4, 100))
    assert (few["verdict"], many["verdict"], many["z"]) == ("inconclusive", "above", None)


def test_the_test_against_a_true_bar_keeps_its_size_with_a_rare_level():
    rng, panel = np.random.default_rng(0), Panel("fleiss", 4, RARE)
    found = answers("fleiss", (panel.study(rng, 30, 0.6) | {"null_kappa": 0.6} for _ in range(400)))
    assert np.mean([answer.test.p_value < 0.05 for answer in found]) < 0.07


def test_two_raters_percent_agreement_has_the_interval_of_clopper_and_pearson(api):
    found = api.cohen(levels=YES_NO, table=[[60, 10], [15, 15]])["p_o_ci"]
    assert (found["lower"], found["upper"]) == approx(tuple(stats.binomtest(75, 100).proportion_ci()))


@pytest.mark.parametrize("panel", [Panel("cohen", 2, RARE), Panel("fleiss", 5, FIVE, missing=0.3)], ids=str)
def test_percent_and_specific_agreement_are_covered(panel):
    assert min(kappas.measure_shares(300, np.random.default_rng(0), (panel, 40, 0.6))) > 0.92


def test_two_raters_cannot_be_a_sample(api):
    (error,) = api.errors("cohen", {"levels": YES_NO, "table": [[6, 1], [2, 5]], "raters_are": "sampled"})
    assert (error["pointer"], error["code"]) == ("/raters_are", "rater_count")


def test_alphas_exact_p_counts_the_tables_as_far_from_an_alpha_of_0(api):
    tables = [[[a, 4 - a], [5 - a, 1 + a]] for a in range(5)]
    found = [api.krippendorff(levels=YES_NO, table=table) for table in tables]
    sizes, chances = np.abs([answer["kappa"] for answer in found]), stats.hypergeom(10, 5, 4).pmf(range(5))
    assert [answer["test"]["p_exact"] for answer in found] == approx([chances[sizes >= x].sum() for x in sizes])


@pytest.mark.parametrize("name", ["conger", "krippendorff"])
@pytest.mark.parametrize("by_rater", [False, True])
def test_many_rows_on_few_values_get_the_answer_of_named_subjects(api, name, by_rater):
    """Rows without names are counted before they are read."""
    rows = random_rows(1, 500, 3, 3, missing=0.3)
    body = {"levels": LEVELS, "ratings": dict(zip("abc", zip(*rows, strict=True), strict=True)) if by_rater else rows}
    assert api.answer(name, body) == api.answer(name, body | {"subjects": list(range(500))})


def test_a_typo_among_many_rows_is_placed_as_sent(api):
    rows = [[0, 1]] * 300 + [[1, "O"]] * 2
    errors = api.errors("cohen", {"levels": LEVELS, "ratings": rows})
    assert [error["pointer"] for error in errors] == ["/ratings/300/1", "/ratings/301/1"]

"""The bootstrap intervals: what they are made of, and that they cover."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from benchmarks.calibration import kappas
from benchmarks.calibration.raters import FIVE, RARE, Panel
from benchmarks.calibration.simulation import answers, covers, records
from kappa_service.stats.inference.variates import gamma_sums
from tests.data import YES_NO, random_rows
from tests.definitions import width


@pytest.mark.parametrize("shape", [0.1, 1, 7, 32, 1e10])
def test_weights_follow_the_gamma_law(shape):
    draws = gamma_sums((0, 0, 0), np.zeros(20, int), np.full(20, float(shape)), np.eye(20), 2000)[:, 0]
    assert stats.kstest(draws.ravel(), stats.gamma(shape).cdf).pvalue > 0.001
    assert len({row[0] for row in draws}) == 20


@pytest.mark.parametrize("table", [[[400, 100], [80, 420]], [[3, 2], [1, 994]], [[1, 0], [0, 999]]])
def test_a_large_study_gets_the_interval_of_the_plain_smoothed_bootstrap(api, table):
    """The steps of docs/methods.md, with numpy's gamma draws and the whole formula."""
    rng, mass = np.random.default_rng(0), np.array([[0.5, 0.45 / 2], [0.45 / 2, 0.5]])
    scale, size = np.array([[1, 2], [2, 1]]), (200_000, 2, 2)
    shares = rng.gamma(table, size=size) + rng.gamma(mass / scale, scale, size)
    shares /= shares.sum((1, 2), keepdims=True)
    kappas = 1 - (1 - shares.trace(axis1=1, axis2=2)) / (1 - np.vecdot(shares.sum(1), shares.sum(2)))
    found = api.cohen(levels=YES_NO, table=table, bootstrap={"resamples": 100_000})["bootstrap_ci"]
    assert [found["lower"], found["upper"]] == approx(np.quantile(kappas, [0.025, 0.975]), abs=0.04 * kappas.std())


@pytest.mark.parametrize(
    ("method", "n", "m"), [("percentile", 40, 3), ("bca", 40, 3), ("percentile", 2000, 12), ("bca", 2000, 12)]
)
def test_classic_intervals_match_scipy(api, method, n, m):
    """The larger study has too many patterns to compute afresh, so this also checks the linearised bootstrap."""
    rows = random_rows(4, n, m, 6)
    counts = aggregate_raters(rows, n_cat=6)[0]
    peer = stats.bootstrap(
        (np.arange(n),), lambda i: fleiss_kappa(counts[i]), n_resamples=10_000, method=method, vectorized=False, rng=0
    )
    found = api.fleiss(levels=list(range(6)), ratings=rows, bootstrap={"method": method, "resamples": 20_000})[
        "bootstrap_ci"
    ]
    assert found["linearised"] == ("groups" in found) == (n == 2000)
    assert (found["lower"], found["upper"]) == approx(tuple(peer.confidence_interval), abs=0.12 * peer.standard_error)


def test_twenty_agreements_do_not_prove_perfection(api):
    answer = api.cohen(levels=YES_NO, table=[[10, 0], [0, 10]])
    assert (answer["kappa"], answer["wald_ci"], answer["bootstrap_ci"]["upper"]) == (1, None, 1)
    assert 0.5 < answer["bootstrap_ci"]["lower"] < 0.85


def test_ten_billion_subjects_give_the_normal_interval(api):
    answer = api.cohen(levels=YES_NO, table=[[4 * 10**9, 10**9], [10**9, 4 * 10**9]])
    assert answer["kappa"] == approx(0.6)
    assert width(answer["bootstrap_ci"]) == approx(2 * 1.96 * 0.8 / 1e5, rel=0.06)


def test_a_small_pilot_with_a_rare_level_is_covered():
    case = Panel("cohen", 2, RARE), 20, 0.9
    assert kappas.measure_coverage(300, np.random.default_rng(0), case)[0][0] > 0.92
    assert kappas.measure_coverage(150, np.random.default_rng(0), case, "percentile")[0][0] < 0.5


def test_a_small_crowd_with_few_ratings_each_is_covered():
    rng, panel = np.random.default_rng(0), Panel("conger", 30, FIVE, missing=0.85, lean=0.2)
    found = answers("conger", (panel.study(rng, 20, 0.6) for _ in range(300)))
    assert covers([answer.bootstrap_ci for answer in found], panel.truth(0.6)) > 0.91


def test_conger_with_gaps_and_a_rare_level_does_not_take_chance_for_agreement():
    rng, panel = np.random.default_rng(0), Panel("conger", 8, RARE, missing=0.5)
    found = answers("conger", (panel.study(rng, 20, 0) for _ in range(400)))
    assert covers([answer.bootstrap_ci for answer in found], 0) > 0.9


def test_conger_in_a_thin_crowd_is_unbiased_and_covers():
    """Each worker has about two ratings, so their own margin is mostly the subject at hand."""
    rng, panel = np.random.default_rng(0), Panel("fleiss", 3, (0.5, 0.5))

    def study():
        workers = rng.random((300, 450)).argpartition(3)[:, :3]
        return panel.request(records=records(panel.labels(rng, panel.classes(rng, 300), 0.5), workers))

    found = answers("conger", (study() for _ in range(150)))
    assert np.mean([answer.kappa for answer in found]) == pytest.approx(0.5, abs=0.01)
    assert covers([answer.bootstrap_ci for answer in found], 0.5) > 0.9


@pytest.mark.parametrize(("method", "linearised"), [("smoothed", True), ("percentile", False), ("bca", False)])
def test_only_the_classic_bootstrap_of_a_small_study_computes_kappa_afresh(api, method, linearised):
    answer = api.cohen(levels=YES_NO, table=[[6, 1], [2, 5]], bootstrap={"method": method})
    assert {part["bootstrap_ci"]["linearised"] for part in (answer, *answer["by_level"])} == {linearised}

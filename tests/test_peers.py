"""Random data against statsmodels, scikit-learn, krippendorff and scipy, and against the plain definitions."""

from functools import partial
from itertools import combinations, product

import krippendorff
import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.contingency_tables import SquareTable, mcnemar
from statsmodels.stats.inter_rater import aggregate_raters, cohens_kappa, fleiss_kappa

from tests.data import MANY_RATERS, YES_NO, as_records, random_rows
from tests.definitions import coefficient, delta_se, linear


@pytest.mark.parametrize(("weights", "k"), list(product([None, "linear", "quadratic"], [2, 5, 90])))
def test_cohen(api, weights, k):
    rows = random_rows(k, 700, 2, k)
    answer = api.cohen(levels=list(range(k)), ratings=rows, weights=weights)
    peer = cohens_kappa(np.array(answer["table"]), wt=weights)
    assert answer["kappa"] == approx(cohen_kappa_score(*np.transpose(rows), labels=range(k), weights=weights))
    assert (answer["se_null"], answer["se_unrestricted"]) == approx((peer.std_kappa0, peer.std_kappa))
    assert answer["by_level"][1]["kappa"] == approx(cohen_kappa_score(*(np.transpose(rows) == 1)))


@pytest.mark.parametrize(("m", "k"), [(3, 2), (7, 4), (4, 150)])
def test_fleiss_and_free_marginal(api, m, k):
    body = {"levels": list(range(k)), "ratings": random_rows(m, 600, m, k)}
    counts = aggregate_raters(body["ratings"], n_cat=k)[0]
    assert api.fleiss(**body)["kappa"] == approx(fleiss_kappa(counts))
    assert api.brennan_prediger(**body)["kappa"] == approx(fleiss_kappa(counts, method="randolph"))


@pytest.mark.parametrize(("scale", "k"), list(product(["nominal", "ordinal", "interval", "ratio"], [4, 100])))
def test_alpha_with_gaps(api, scale, k):
    rows = random_rows(k, 500, 5, k, missing=0.4)
    peer = krippendorff.alpha(np.array(rows, float).T, value_domain=range(k), level_of_measurement=scale)
    assert api.krippendorff(levels=list(range(k)), scale=scale, ratings=rows)["kappa"] == approx(peer)


@pytest.mark.parametrize("scale", ["interval", "ratio"])
def test_alpha_on_continuous_scores(api, scale):
    rng = np.random.default_rng(1)
    scores = 1e6 + rng.normal(size=(60, 1)) + 0.5 * rng.normal(size=(60, 3))
    assert api.krippendorff(scale=scale, ratings=scores.tolist())["kappa"] == approx(
        krippendorff.alpha(scores.T, level_of_measurement=scale)
    )


@pytest.mark.parametrize(("name", "rule"), list(product(MANY_RATERS, ["paired", "gwet"])))
def test_gaps_against_the_definitions(api, name, rule):
    least = 1 if rule == "gwet" and name != "krippendorff" else 2
    rows = [row for row in random_rows(3, 40, 5, 4, missing=0.5) if 5 - row.count(None) >= least]
    options = {"scale": "ordinal"} if name == "krippendorff" else {"weights": "linear"}
    answer = api.answer(name, {"levels": [0, 1, 2, 3], "ratings": rows, "missing_rule": rule, **options})
    statistic = partial(coefficient, name, rows, linear(4), rule=rule, ordinal=name == "krippendorff")
    assert answer["kappa"] == approx(statistic())
    assert answer["se_unrestricted"] == approx(delta_se(statistic, len(rows)), rel=1e-6)
    binary = [[None if x is None else int(x == 2) for x in row] for row in rows]
    assert answer["by_level"][2]["kappa"] == approx(coefficient(name, binary, 1 - np.eye(2), rule=rule))


@pytest.mark.parametrize("name", ["fleiss", "conger"])
def test_a_sparse_crowd_with_many_levels_against_the_definitions(api, name):
    rows = random_rows(5, 900, 80, 70, missing=0.96)
    answer = api.answer(name, {"levels": list(range(70)), "records": as_records(rows), "weights": "linear"})
    assert answer["kappa"] == approx(coefficient(name, rows, linear(70)))


def test_conger_on_two_raters_has_cohens_null_se(api):
    body = {"levels": [0, 1, 2], "ratings": random_rows(8, 80, 2, 3), "weights": "quadratic"}
    assert api.conger(**body)["se_null"] == approx(
        cohens_kappa(np.array(api.cohen(**body)["table"]), wt="quadratic").std_kappa0
    )


def test_rater_bias_tests(api):
    table = [[30, 9, 4], [2, 25, 8], [1, 3, 18]]
    found, peer = (
        api.cohen(levels=[1, 2, 3], table=table)["diagnostics"],
        SquareTable(np.array(table), shift_zeros=False),
    )
    for ours, theirs in ((found["bowker"], peer.symmetry()), (found["stuart_maxwell"], peer.homogeneity())):
        assert ours == approx({"statistic": theirs.statistic, "df": theirs.df, "p_value": theirs.pvalue})
    table = [[40, 14], [5, 41]]
    found = api.cohen(levels=YES_NO, table=table)["diagnostics"]["mcnemar"]
    assert found["p_value"] == approx(mcnemar(table, exact=False, correction=False).pvalue)
    assert found["exact_p_value"] == approx(mcnemar(table).pvalue)


def test_each_pair_on_the_subjects_that_it_shares(api):
    rows = np.array(random_rows(2, 120, 6, 4, missing=0.4), float)
    body = {"levels": [0, 1, 2, 3], "weights": "linear", "ratings": np.where(np.isnan(rows), None, rows).tolist()}
    for (g, h), pair in zip(combinations(range(6), 2), api.pairwise(**body)["pairs"], strict=True):
        shared = rows[~np.isnan(rows[:, [g, h]]).any(1)].astype(object)[:, [g, h]].astype(int)
        peer = cohens_kappa(np.bincount(shared @ [4, 1], minlength=16).reshape(4, 4), wt="linear")
        assert (pair["raters"], pair["n_subjects"]) == ([g, h], len(shared))
        assert (pair["kappa"], pair["se_unrestricted"]) == approx((peer.kappa, peer.std_kappa))


@pytest.mark.parametrize(
    ("method", "n", "m"), [("percentile", 40, 3), ("bca", 40, 3), ("percentile", 400, 12), ("bca", 400, 12)]
)
def test_classic_intervals_match_scipy(api, method, n, m):
    """The larger study has too many patterns to draw one by one, so this also checks the grouped bootstrap."""
    rows = random_rows(4, n, m, 6)
    counts = aggregate_raters(rows, n_cat=6)[0]
    peer = stats.bootstrap(
        (np.arange(n),), lambda i: fleiss_kappa(counts[i]), n_resamples=10_000, method=method, vectorized=False, rng=0
    )
    found = api.fleiss(levels=list(range(6)), ratings=rows, bootstrap={"method": method, "resamples": 20_000})[
        "bootstrap_ci"
    ]
    assert ("groups" in found) == (n == 400)
    assert (found["lower"], found["upper"]) == approx(tuple(peer.confidence_interval), abs=0.12 * peer.standard_error)

"""The estimators on random data, against statsmodels, scikit-learn, krippendorff and the plain definitions."""

from functools import partial
from itertools import combinations, combinations_with_replacement, product

import krippendorff
import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, cohens_kappa, fleiss_kappa

from benchmarks.calibration.raters import FIVE, RARE, Panel
from benchmarks.calibration.simulation import answers
from tests.data import MANY_RATERS, as_records, random_rows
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
    # A heavier subject would meet its own copy in a partner's margin, which a new subject does not.
    slack = 0.04 if (name, rule) == ("conger", "paired") else 1e-6
    assert answer["se_unrestricted"] == approx(delta_se(statistic, len(rows)), rel=slack)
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


@pytest.mark.parametrize("k", [3, 40])
def test_congers_null_se_pools_those_of_its_pairs(api, k):
    """Under chance the pairs' numerators are uncorrelated, so their variances add."""
    rows = np.array(random_rows(3, 200, 6, k))
    tables = (np.bincount(x * k + y, minlength=k * k).reshape(k, k) for x, y in combinations(rows.T, 2))
    pairs = np.array([(cohens_kappa(t).std_kappa0, 1 - t.sum(0) @ t.sum(1) / 200**2) for t in tables])
    expected = np.linalg.norm(pairs.prod(1)) / pairs[:, 1].sum()
    assert api.conger(levels=list(range(k)), ratings=rows.tolist())["se_null"] == approx(expected)


@pytest.mark.parametrize(
    "panel",
    [
        Panel("conger", 6, RARE, missing=0.4, lean=0.4),
        Panel("krippendorff", 4, FIVE, {"scale": "ordinal"}, missing=0.3),
    ],
    ids=str,
)
def test_the_null_se_is_the_spread_under_chance(panel):
    rng = np.random.default_rng(0)
    found = answers(panel.estimator, (panel.study(rng, 200, 0) | {"bootstrap": False} for _ in range(500)))
    assert np.mean([answer.se_null for answer in found]) == approx(np.std([answer.kappa for answer in found]), rel=0.1)


def test_patterns_are_never_taken_for_each_other(api):
    rows = [*combinations_with_replacement(range(300), 2), *((level, None) for level in range(300))]
    answer = api.fleiss(levels=list(range(300)), ratings=rows, bootstrap=False)
    assert (answer["n_subjects"], answer["p_o"]) == (300 * 301 // 2, approx(2 / 301))

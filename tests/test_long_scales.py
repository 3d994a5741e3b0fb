"""Many levels, continuous scores and large panels: where sparse matrices, moments and batches take over."""

from itertools import combinations, combinations_with_replacement

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import cohen_kappa_score, confusion_matrix
from statsmodels.stats.inter_rater import cohens_kappa

from tests.data import YES_NO, random_rows
from tests.definitions import coefficient, delta_se, linear


def concordance(x, y, weights=None):
    """Lin (1989), which is Cohen's kappa with quadratic weights."""
    (x_var, both), (_, y_var) = np.cov(x, y, aweights=weights, ddof=0)
    return 2 * both / (x_var + y_var + np.average(x - y, weights=weights) ** 2)


def interval_alpha(scores):
    """Krippendorff (2011), where nothing is missing."""
    return 1 - scores.var(1, ddof=1).mean() / scores.var(ddof=1)


def random_scores(n, m):
    rng = np.random.default_rng(0)
    return 1000 + rng.normal(size=(n, 1)) + rng.normal(np.arange(m) / 4, size=(n, m))


def test_patterns_are_never_taken_for_each_other(api):
    rows = [*combinations_with_replacement(range(300), 2), *((level, None) for level in range(300))]
    answer = api.fleiss(levels=list(range(300)), ratings=rows, bootstrap=False)
    assert (answer["n_subjects"], answer["p_o"]) == (300 * 301 // 2, approx(2 / 301))


@pytest.mark.parametrize("n", [50, 5000])
def test_the_report_on_continuous_scores(api, n):
    scores = random_scores(n, 4)
    answer = api.report(scale="interval", ratings=scores.tolist())
    assert answer["others"][0]["kappa"] == approx(interval_alpha(scores))
    pairs = [concordance(*pair) for pair in combinations(scores.T, 2)]
    assert [pair["kappa"] for pair in answer["pairwise"]["pairs"]] == approx(pairs)
    for g, rater in enumerate(answer["raters"]["raters"]):
        rest = np.delete(scores, g, 1)
        assert rater["kappa"] == approx(concordance(scores[:, g].repeat(3), rest.ravel()))
        assert rater["kappa_without"] == approx(interval_alpha(rest))
    assert answer["disputed"]["subjects"][0]["subject"] == scores.var(1).argmax()


def test_a_pairs_se_on_continuous_scores(api):
    scores = random_scores(120, 3)
    found = api.pairwise(scale="interval", ratings=scores.tolist())["pairs"][2]["se_unrestricted"]
    by_n_less_1 = delta_se(lambda weights: concordance(*scores.T[1:], weights), 120)
    assert found == approx(by_n_less_1 * np.sqrt(119 / 120), rel=1e-6)


@pytest.mark.parametrize("score", [1000.1, 1001.7, 998.3])
def test_a_pair_that_gave_one_score_throughout_has_no_kappa(api, score):
    rows = [[x, y, None] for x, y in random_scores(100, 2).tolist()] + [[None, score, score]] * 7
    assert api.pairwise(scale="interval", ratings=rows)["pairs"][1]["kappa"] is None


@pytest.mark.parametrize("weights", [None, "linear", "quadratic"])
def test_pairs_and_raters_on_many_levels(api, weights):
    rows = np.array(random_rows(1, 600, 4, 250))
    answer = api.report(levels=list(range(250)), ratings=rows.tolist(), weights=weights, estimator="fleiss")
    peer = cohens_kappa(np.bincount(rows[:, 1:3] @ [250, 1], minlength=250**2).reshape(250, 250), wt=weights)
    pair, rater = answer["pairwise"]["pairs"][3], answer["raters"]["raters"][0]
    assert (pair["kappa"], pair["se_unrestricted"]) == approx((peer.kappa, peer.std_kappa))
    stacked = rows[:, 0].repeat(3), rows[:, 1:].ravel()
    assert rater["kappa"] == approx(cohen_kappa_score(*stacked, labels=range(250), weights=weights))
    apart = {None: 1 - np.eye(250), "linear": linear(250), "quadratic": linear(250) ** 2}[weights]
    assert rater["kappa_without"] == approx(coefficient("fleiss", rows[:, 1:].tolist(), apart))


@pytest.mark.parametrize("rule", ["paired", "gwet"])
@pytest.mark.parametrize(("k", "missing"), [(3, 0.2), (3, 0.7), (7, 0.5), (12, 0.65)])
def test_conger_without_each_of_a_large_panel_with_gaps(api, rule, k, missing):
    rows = [*random_rows(2, 40, 12, k, missing), [0, 1] + [None] * 10]
    answer = api.raters(levels=list(range(k)), ratings=rows, estimator="conger", missing_rule=rule)
    rest = ([row[:g] + row[g + 1 :] for row in rows] for g in range(12))
    expected = [coefficient("conger", others, 1 - np.eye(k), rule=rule) for others in rest]
    assert [rater["kappa_without"] for rater in answer["raters"]] == approx(expected)


@pytest.mark.parametrize("k", [3, 40])
def test_congers_null_se_pools_those_of_its_pairs(api, k):
    """Under chance the pairs' numerators are uncorrelated, so their variances add."""
    rows = np.array(random_rows(3, 200, 6, k))
    tables = (np.bincount(x * k + y, minlength=k * k).reshape(k, k) for x, y in combinations(rows.T, 2))
    pairs = np.array([(cohens_kappa(t).std_kappa0, 1 - t.sum(0) @ t.sum(1) / 200**2) for t in tables])
    expected = np.linalg.norm(pairs.prod(1)) / pairs[:, 1].sum()
    assert api.conger(levels=list(range(k)), ratings=rows.tolist())["se_null"] == approx(expected)


@pytest.mark.parametrize("n", [300, 6000])
def test_a_levels_interval_is_that_of_its_own_study(api, n):
    rows = np.array(random_rows(4, n, 2, 150))
    by_level = api.cohen(levels=list(range(150)), ratings=rows.tolist())["by_level"]
    for level in rows[:20, 0].tolist():
        alone = api.cohen(levels=[True, False], ratings=(rows == level).tolist())
        assert by_level[level]["bootstrap_ci"] == approx(alone["bootstrap_ci"])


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


def test_sides_that_differ_by_rounding_alone_do_not_differ(api):
    rows = random_rows(5, 150, 2, 3)
    sides = {"a": {"ratings": rows}, "b": {"ratings": [row[::-1] for row in rows]}}
    answer = api.compare(levels=[0, 1, 2], weights="quadratic", paired=True, **sides)
    assert (answer["se"], answer["test"]) == (0, None)


def test_a_thin_pair_among_very_many_levels_keeps_its_interval_in_range(api):
    rows = [[None, None, level, level] for level in range(1200)]
    rows += [[5, 5, None, None], [5, 1100, None, None]]
    answer = api.pairwise(levels=list(range(1200)), weights="linear", ratings=rows, bootstrap=True)
    assert -1 <= answer["pairs"][0]["bootstrap_ci"]["lower"] < 0 < answer["pairs"][0]["bootstrap_ci"]["upper"] <= 1


@pytest.mark.parametrize("missing", [0, 0.5])
def test_every_clustered_pair_and_level_has_the_se_of_its_own_study(api, missing):
    rows, options = np.array(random_rows(6, 3000, 8, 30, missing)), {"clusters": (np.arange(3000) ** 2 % 701).tolist()}
    answer = api.report(levels=list(range(30)), ratings=rows.tolist(), estimator="fleiss", bootstrap=False, **options)
    for pair in answer["pairwise"]["pairs"][::9]:
        alone = api.cohen(levels=list(range(30)), ratings=rows[:, pair["raters"]].tolist(), bootstrap=False, **options)
        assert pair["se_unrestricted"] == approx(alone["se_unrestricted"])
    for level in (0, 29):
        binary = [[None if x is None else x == level for x in row] for row in rows.tolist()]
        alone = api.fleiss(levels=[True, False], ratings=binary, bootstrap=False, **options)
        assert answer["primary"]["by_level"][level]["se_unrestricted"] == approx(alone["se_unrestricted"])


@pytest.mark.parametrize(("k", "missing"), [(3, 0), (3, 0.7), (14, 0.1), (14, 0.8), (60, 0), (60, 0.4), (60, 0.9)])
@pytest.mark.parametrize("weight", [1, 10**7 + 1])
def test_every_way_of_counting_pairs(api, k, missing, weight):
    rows = np.array(random_rows(7, 900, 6, k, missing))
    body = {"levels": list(range(k)), "ratings": rows.tolist(), "frequencies": [weight] * 900, "bootstrap": False}
    shared = np.array([pair for pair in rows[:, [2, 4]].tolist() if None not in pair]).T
    pair = next(pair for pair in api.pairwise(**body)["pairs"] if pair["raters"] == [2, 4])
    table = weight * confusion_matrix(shared[1], shared[0], labels=range(k))
    expected = table.sum(), cohen_kappa_score(*shared), cohens_kappa(table.astype(float)).std_kappa
    against_gold = api.raters(**body, gold=4)["raters"][2]
    for found in (pair, against_gold):
        assert (found["n_subjects"], found["kappa"], found["se_unrestricted"]) == approx(expected)
    assert against_gold["table"] == table.tolist()


def test_scores_far_from_the_middle_keep_their_digits(api):
    """Two teams measure things a billion times their own spread apart."""
    near, far = random_scores(100, 2), random_scores(30, 2)
    rows = [[x, y, None, None] for x, y in (near + 1e9).tolist()] + [[None, None, x, y] for x, y in far.tolist()]
    for bootstrap in (False, True):
        pair = api.pairwise(scale="interval", ratings=rows, bootstrap=bootstrap)["pairs"][1]
        assert pair["kappa"] == approx(concordance(*far.T))
    assert api.raters(scale="interval", ratings=rows)["raters"][3]["kappa"] == approx(concordance(*far.T))


def test_leaving_out_a_rater_with_a_wild_score(api):
    scores = random_scores(100, 4)
    scores[0, 3] = 999_999_999
    found = api.raters(scale="interval", ratings=scores.tolist())["raters"][3]["kappa_without"]
    assert found == approx(interval_alpha(scores[:, :3]))


@pytest.mark.parametrize("name", ["fleiss", "gwet", "krippendorff", "ordinal"])
@pytest.mark.parametrize("k", [40, 250])
def test_leaving_out_a_rater_of_a_large_panel_on_many_levels(api, name, k):
    rows, options = random_rows(8, 50, 60, k, 0.1), {"estimator": name}
    if name == "ordinal":
        options = {"estimator": "krippendorff", "scale": "ordinal"}
    found = api.raters(levels=list(range(k)), ratings=rows, **options)["raters"][0]["kappa_without"]
    rest = [row[1:] for row in rows]
    assert found == approx(coefficient(options["estimator"], rest, 1 - np.eye(k), ordinal=name == "ordinal"))

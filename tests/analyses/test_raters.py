"""Each rater against the rest, or against a gold standard."""

from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics

from tests.analyses.designs import BINARY, graded, ordinal
from tests.conftest import codes
from tests.data import JUDGES, MANY_RATERS, YES_NO, random_rows
from tests.definitions import coefficient, delta_se, linear

LEVELS = [0, 1, 2, 3]


@pytest.mark.parametrize(("name", "missing", "rule"), list(product(MANY_RATERS, [0, 0.4], ["paired", "gwet"])))
def test_the_coefficient_without_each_rater(api, name, missing, rule):
    rows = random_rows(1, 40, 5, 4, missing)
    options = {"scale": "ordinal"} if name == "krippendorff" else {"weights": "linear"}
    answer = api.raters(levels=LEVELS, ratings=rows, estimator=name, missing_rule=rule, **options)
    rest = ([row[:g] + row[g + 1 :] for row in rows] for g in range(5))
    expected = [coefficient(name, others, linear(4), rule=rule, ordinal=name == "krippendorff") for others in rest]
    assert [rater["kappa_without"] for rater in answer["raters"]] == approx(expected)


def test_under_an_icc_the_figure_without_a_rater_is_an_icc(api):
    answer = api.raters(scale="interval", ratings=JUDGES)
    assert answer["kappa"] == approx(0.29, abs=0.005)  # Shrout and Fleiss (1979), table 4
    for g, rater in enumerate(answer["raters"]):
        rest = np.delete(JUDGES, g, 1)
        (n, m), grand = rest.shape, rest.mean()
        subjects, raters = m * rest.mean(1).var(ddof=1), n * rest.mean(0).var(ddof=1)
        error = ((rest - rest.mean(0) - rest.mean(1, keepdims=True) + grand) ** 2).sum() / ((n - 1) * (m - 1))
        expected = (subjects - error) / (subjects + (m - 1) * error + m * (raters - error) / n)
        assert rater["kappa_without"] == approx(expected)


def test_a_rater_against_the_rest_is_cohen_on_the_stacked_pairs(api):
    rows = np.array(random_rows(2, 50, 4, 4))
    answer = api.raters(levels=LEVELS, ratings=rows.tolist())
    assert answer["raters"][0]["kappa"] == approx(metrics.cohen_kappa_score(rows[:, 0].repeat(3), rows[:, 1:].ravel()))
    assert "no_gold" in codes(answer)


def test_a_raters_error_counts_subjects_and_not_pairs(api):
    rows = np.array(random_rows(2, 60, 4, 4))
    first = api.raters(levels=LEVELS, ratings=rows.tolist())["raters"][0]

    def kappa(weights):
        return metrics.cohen_kappa_score(rows[:, 0].repeat(3), rows[:, 1:].ravel(), sample_weight=weights.repeat(3))

    se = delta_se(kappa, 60) * (59 / 60) ** 0.5  # as in Cohen's own, the divisor is n
    assert first["se_unrestricted"] == approx(se, rel=1e-5)
    limits = [first["bootstrap_ci"][side] for side in ("lower", "upper")]
    assert limits == approx([first["kappa"] - 1.96 * se, first["kappa"] + 1.96 * se], abs=0.03)


def test_an_overused_level_is_named(api):
    rows = [["yes"] * 3, ["no"] * 3, ["no", "no", "yes"]]
    raters = api.raters(levels=YES_NO, ratings=rows, frequencies=[40, 40, 20])["raters"]
    assert raters[2]["overused"] == [{"level": "yes", "share": approx(0.6), "others": approx(0.4)}]


@pytest.mark.parametrize("role", [{}, {"candidate": 3}])
def test_a_rater_who_is_steadily_higher_is_noticed(api, role):
    rows = np.array(graded(1, 60, 4, [0.2] * 5, rho=0.9)) + np.array([0, 0, 0, 1])
    raters = api.raters(**ordinal(6), ratings=rows.tolist(), **role)["raters"]
    assert [rater["offset"]["is_clear"] for rater in raters] == [False, False, False, True]
    gaps, offset = rows[:, 3] - rows[:, :3].mean(1), raters[3]["offset"]
    assert offset["mean"] == approx(gaps.mean())
    assert [offset["lower"], offset["upper"]] == approx(stats.ttest_1samp(gaps, 0).confidence_interval(), abs=0.005)


def test_the_report_warns_of_an_offset_in_scores_and_only_then(api):
    rng = np.random.default_rng(2)
    scores = 3 * rng.normal(size=(50, 1)) + rng.normal(size=(50, 3))
    assert "rater_offset" not in codes(api.report(scale="interval", ratings=scores.tolist()))
    scores[:, 1] -= 2
    found = api.report(scale="interval", ratings=scores.tolist(), raters=list("abc"))["warnings"]
    gap = scores[:, ::2].mean() - scores[:, 1].mean()
    assert any(f'"b" rates {gap:.3g} points lower' in warning["message"] for warning in found)


def test_against_gold_matches_scikit_learn(api):
    rows = np.array(random_rows(3, 70, 3, 4))
    raters = api.raters(levels=LEVELS, ratings=rows.tolist(), raters=["ann", "truth", "bo"], gold="truth")["raters"]
    assert [rater["rater"] for rater in raters] == ["ann", "bo"]
    ann, truth, given = raters[0], rows[:, 1], rows[:, 0]
    assert (ann["accuracy"], ann["kappa"]) == approx(
        (metrics.accuracy_score(truth, given), metrics.cohen_kappa_score(truth, given))
    )
    assert ann["table"] == metrics.confusion_matrix(truth, given).tolist()
    for level, ((tn, fp), (fn, tp)) in zip(
        ann["by_level"], metrics.multilabel_confusion_matrix(truth, given), strict=True
    ):
        assert (level["false_positives"], level["false_negatives"]) == (fp, fn)
        assert (level["sensitivity"], level["specificity"], level["precision"]) == approx(
            (tp / (tp + fn), tn / (tn + fp), tp / (tp + fp))
        )


def exact_limits(hits, n):
    return approx(stats.binomtest(hits, n).proportion_ci())


def limits(interval):
    return interval["lower"], interval["upper"]


def test_shares_against_gold_have_clopper_pearson_intervals(api):
    rater = api.raters(levels=YES_NO, table=[[18, 2], [7, 73]], gold=0)["raters"][0]
    yes = rater["by_level"][0]
    assert limits(rater["accuracy_ci"]) == exact_limits(91, 100)
    assert limits(yes["sensitivity_ci"]) == exact_limits(18, 20)
    assert limits(yes["specificity_ci"]) == exact_limits(73, 80)
    assert limits(yes["precision_ci"]) == exact_limits(18, 25)


def test_percent_agreement_of_two_raters_has_the_clopper_pearson_interval(api):
    assert limits(api.cohen(levels=YES_NO, table=[[18, 2], [7, 73]])["p_o_ci"]) == exact_limits(91, 100)


def test_specific_agreement_has_the_delta_methods_interval_in_a_large_study(api):
    """For two raters: SE = sqrt(4 a (b + c) (a + b + c)) / (2 a + b + c)^2."""
    a, b, c = 3000, 700, 500
    level = api.cohen(levels=YES_NO, table=[[a, b], [c, 9000]])["by_level"][0]
    share, se = 2 * a / (2 * a + b + c), (4 * a * (b + c) * (a + b + c)) ** 0.5 / (2 * a + b + c) ** 2
    assert limits(level["specific_agreement_ci"]) == approx((share - 1.96 * se, share + 1.96 * se), abs=5e-4)


def test_copies_of_a_subject_in_one_cluster_add_nothing_to_accuracy(api):
    rows = graded(3, 200, 2)
    rater = api.raters(**BINARY, ratings=rows * 5, clusters=list(range(200)) * 5, gold=0)["raters"][0]
    exact = stats.binomtest(sum(a == b for a, b in rows), 200).proportion_ci()
    assert limits(rater["accuracy_ci"]) == approx(exact, abs=0.001)


def test_a_guessing_candidate_is_worse_and_a_peer_is_not(api):
    rows = np.array(random_rows(4, 300, 4, 4))
    found = api.raters(levels=LEVELS, ratings=rows.tolist(), candidate=3)["stand_in"]
    assert found["kappa_others"] == approx(coefficient("conger", rows[:, :3].tolist(), 1 - np.eye(4)))
    assert found["kappa_candidate"] == approx(metrics.cohen_kappa_score(rows[:, 3].repeat(3), rows[:, :3].ravel()))
    assert found["verdict"] == "inconclusive"
    rows[:, 3] = rows[::-1, 3]
    assert api.raters(levels=LEVELS, ratings=rows.tolist(), candidate=3)["stand_in"]["verdict"] == "worse"

"""The ICC, its intervals, and measurement error."""

import re
import weakref

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from benchmarks.calibration import scores as simulated
from benchmarks.harness import ROOT
from kappa_service.analyses.icc.answer import intraclass
from kappa_service.dispatch.catalogue import ANALYSES
from kappa_service.schemas.fields import load
from kappa_service.schemas.scores import IccRequest
from tests.conftest import codes
from tests.data import JUDGES, as_records
from tests.render.pages import report_on, words_of

# Bland and Altman (1986), Lancet 327, table 1: peak flow by two meters, the first reading of each.
WRIGHT = [494, 395, 516, 434, 476, 557, 413, 442, 650, 433, 417, 656, 267, 478, 178, 423, 427]
MINI = [512, 430, 520, 428, 500, 600, 364, 380, 658, 445, 432, 626, 260, 477, 259, 350, 451]


def panel(seed, n, m, missing=0.0):
    rng = np.random.default_rng(seed)
    scores = 2 * rng.normal(size=(n, 1)) + rng.normal(size=m) + rng.normal(size=(n, m))
    return np.where(rng.random((n, m)) < missing, np.nan, scores)


def limits(interval):
    return interval["lower"], interval["upper"]


def fitted(**body):
    return intraclass(ANALYSES["icc"].read(load(IccRequest(), body)[0]).study)


def test_shrout_fleiss_1979(api):
    forms = api.icc(ratings=JUDGES)["icc"]

    published = {"ICC1": 0.17, "ICC2": 0.29, "ICC3": 0.71, "ICC1k": 0.44, "ICC2k": 0.62, "ICC3k": 0.91}
    assert {name: form["value"] for name, form in forms.items()} == approx(published, abs=5e-3)


@pytest.mark.parametrize(
    ("form", "by_psych"),
    [
        ("ICC1", (-0.132932, 0.722560)),
        ("ICC2", (0.018787, 0.761084)),
        ("ICC2k", (0.071137, 0.927232)),
        ("ICC3k", (0.675675, 0.985892)),
    ],
)
def test_the_classic_limits_are_those_of_psych(api, form, by_psych):
    assert limits(api.icc(ratings=JUDGES)["icc"][form]["f_ci"]) == approx(by_psych, abs=1e-6)


def test_two_way_forms_match_pingouin(api):
    """pingouin 0.7.0, on made-up scores."""
    ratings = {
        "a": [8.3, 4.8, 9.5, 10.1, 12.7, 9.7, 6.7, 7.5],
        "b": [10.2, 6.1, 8.5, 11.6, 15.0, 11.7, 9.1, 7.4],
        "c": [9.9, 9.6, 11.2, 12.8, 15.3, 13.2, 9.4, 9.7],
    }
    forms = api.icc(ratings=ratings)["icc"]

    assert (forms["ICC2"]["value"], *limits(forms["ICC2"]["f_ci"])) == approx((0.68527827, 0.12115895, 0.92639056))
    assert (forms["ICC3"]["value"], *limits(forms["ICC3"]["f_ci"])) == approx((0.88299897, 0.6664613, 0.97288879))
    assert (forms["ICC2"]["f"], forms["ICC2"]["p_value"]) == approx((23.640800066, 9.961761064e-07))


def test_the_forms_are_the_formulas_of_the_modules_header(api):
    scores, (n, m) = panel(18, 15, 4), (15, 4)
    subjects, raters = scores.mean(1, keepdims=True), scores.mean(0)
    b, j = m * subjects.var(ddof=1), n * raters.var(ddof=1)
    e = np.sum((scores - subjects - raters + scores.mean()) ** 2) / ((n - 1) * (m - 1))
    w = (j + (n - 1) * e) / n
    s1, s2 = (b - w) / m, (b - e) / m

    forms = api.icc(ratings=scores.tolist())["icc"]

    for name, value, f in (
        ("ICC1", s1 / (s1 + w), b / w),
        ("ICC2", s2 / (s2 + w), b / e),
        ("ICC3", s2 / (s2 + e), b / e),
    ):
        assert (forms[name]["value"], forms[name]["f"]) == approx((value, f))
        assert forms[f"{name}k"]["value"] == approx(m * value / (1 + (m - 1) * value))


def reml(formula, records):
    """Return the variances of subjects and of the residual, by statsmodels' mixed model."""
    from statsmodels.formula.api import mixedlm

    fit = mixedlm(formula, pd.DataFrame(records), groups="subject").fit(method="powell", ftol=1e-12)
    return fit.cov_re.iloc[0, 0], fit.scale


@pytest.mark.parametrize("sites", [1, 2])
def test_with_gaps_the_variances_are_the_reml_estimates_of_statsmodels(api, sites):
    scores = panel(0, 40, 6, missing=0.2)
    if sites == 2:
        scores[:20, :3] = scores[20:, 3:] = np.nan
    records = as_records(simulated.rows(scores))
    (subjects, residual), one_way = reml("label ~ C(rater)", records), reml("label ~ 1", records)

    answer = api.icc(records=records)

    variance = answer["measurement"]["variance"]
    assert (variance["subjects"], variance["residual"]) == approx((subjects, residual), rel=1e-4)
    assert answer["kappa"] == approx(subjects / (subjects + variance["raters"] + residual), rel=1e-4)
    assert answer["icc"]["ICC1"]["value"] == approx(one_way[0] / sum(one_way), rel=1e-4)
    assert "incomplete_subjects" in codes(answer)


def test_the_f_test_with_gaps_keeps_its_size():
    rng = np.random.default_rng(0)
    studies = (
        np.where(rng.random((12, 4)) < 0.25, np.nan, rng.normal(size=(12, 4)) + np.arange(4)) for _ in range(400)
    )

    p_values = [fitted(ratings=simulated.rows(scores)).f_test("ICC3", 0.95).p_value for scores in studies]

    assert np.mean(np.less(p_values, 0.05)) == approx(0.05, abs=0.025)


def read_again(seed, n, sampled=0.0, offset=0.0):
    """With an ICC of 0.60, a second reader sees the first one's top quarter, and a share of the rest."""
    rng = np.random.default_rng(seed)
    scores = 0.6**0.5 * rng.normal(size=(n, 1)) + 0.4**0.5 * rng.normal(size=(n, 2)) + [0, offset]
    scores[(scores[:, 0] < np.quantile(scores[:, 0], 0.75)) & (rng.random(n) >= sampled), 1] = np.nan
    return {"scale": "interval", "ratings": simulated.rows(scores)}


@pytest.mark.parametrize("sampled", [0, 0.1])
def test_a_second_reader_of_flagged_cases_gives_the_icc_of_the_whole_set(api, sampled):
    report = api.report(**read_again(0, 30_000, sampled))

    assert report["primary"]["kappa"] == approx(0.6, abs=0.02)
    assert "whole set" in report["methods"]
    assert "selected_subjects" in codes(report)
    assert not {"rater_offset", "error_depends_on_size"} & set(codes(report))


def test_a_second_reader_of_flagged_cases_who_is_harsh_is_named(api):
    assert "rater_offset" in codes(api.icc(**read_again(1, 2000, 0.1, offset=-0.6)))


def test_gaps_at_random_are_no_selection(api):
    assert "selected_subjects" not in codes(api.icc(ratings=simulated.rows(panel(19, 500, 3, missing=0.3))))


def test_no_blank_cell_makes_the_headline_jump():
    scores, found = panel(2, 100, 3), []
    for row in scores:
        row[2] = np.nan
        found.append(fitted(ratings=simulated.rows(scores[:, : 2 + (not np.isnan(scores[:, 2]).all())])))

    assert {icc.form for icc in found} == {"ICC2"}
    assert abs(np.diff([icc.value for icc in found])).max() < 0.02


def test_a_thinning_crowd_slides_into_the_one_way_form():
    """One rating after another goes to a new rater."""
    records, found = as_records(panel(3, 100, 3).tolist()), []
    for i in np.random.default_rng(0).permutation(300)[:150].tolist():
        records[i]["rater"] = 3 + i
        found.append(fitted(records=records))

    assert (found[0].form, found[-1].form) == ("ICC2", "ICC1")
    assert abs(np.diff([icc.value for icc in found])).max() < 0.02


def test_offsets_do_not_move_icc3_with_gaps(api):
    scores = panel(4, 30, 4, missing=0.2)
    plain, shifted = (api.icc(ratings=simulated.rows(x))["icc"]["ICC3"] for x in (scores, scores + 100 * np.arange(4)))

    assert (shifted["value"], *limits(shifted)) == approx((plain["value"], *limits(plain)))


def test_unknown_raters_get_the_one_way_form(api):
    groups = [[1, 2], [4, 4, 5], [7, 9], [2, 3, 3, 4]]
    subjects, residual = reml("label ~ 1", as_records(groups))

    forms = api.icc(ratings=groups)["icc"]

    assert (forms["ICC1"]["value"], forms["ICC2"]) == (approx(subjects / (subjects + residual), abs=1e-3), None)


def test_equal_scores_give_one_with_the_limit_of_a_binomial_share(api):
    form = api.icc(ratings=[[0.1, 0.1], [0.7, 0.7], [0.3, 0.3]])["icc"]["ICC2"]

    assert (form["value"], form["upper"], form["f"], form["p_value"]) == (1, 1, None, 0)
    assert form["lower"] == approx(0.05 ** (1 / 3))


@pytest.mark.parametrize("ratings", [[[1, 1], [1, 1]], [[1, 2], [2, 1]], [[1, 2], [1, 2]], [[1, 2], [3, 4], [5, None]]])
def test_degenerate_scores_are_answered(api, ratings):
    assert "undefined" in codes(api.icc(ratings=ratings, null_kappa=0.5, benchmark="landis-koch"))


def test_frequencies_stand_for_repeated_rows(api):
    rows, frequencies = simulated.rows(panel(5, 12, 3, missing=0.1)), [1, 2, 3] * 4
    repeated = [row for row, times in zip(rows, frequencies, strict=True) for _ in range(times)]

    short, long = api.icc(ratings=rows, frequencies=frequencies), api.icc(ratings=repeated)

    assert (short["kappa"], *limits(short["bootstrap_ci"])) == approx((long["kappa"], *limits(long["bootstrap_ci"])))


def test_the_se_is_the_jackknife_of_log_f():
    scores = panel(6, 25, 3)
    log_f = np.log([stats.f_oneway(*np.delete(scores, i, 0)).statistic for i in range(25)])
    f = stats.f_oneway(*scores).statistic

    assert fitted(ratings=scores.tolist()).curve_of("ICC1").se == approx(24**0.5 * log_f.std() * 3 * f / (f + 2) ** 2)


def test_copies_in_a_cluster_do_not_narrow_the_interval(api):
    scores = panel(7, 60, 3)
    once = api.icc(ratings=scores.tolist(), raters_are="fixed")

    copied = api.icc(
        ratings=scores.repeat(4, 0).tolist(), clusters=np.arange(60).repeat(4).tolist(), raters_are="fixed"
    )

    assert copied["se_unrestricted"] == approx(once["se_unrestricted"], rel=0.05)
    assert (copied["n_clusters"], copied["icc"]["ICC2"]["f_ci"]) == (60, None)


@pytest.mark.parametrize(("m", "missing", "tolerance"), [(4, 0, 1e-12), (4, 0.25, 1e-12), (60, 0.8, 2e-3)])
def test_without_each_rater_is_the_icc_of_the_others(m, missing, tolerance):
    scores = panel(8, 100, m, missing)
    others = [fitted(ratings=simulated.rows(np.delete(scores, j, 1))).value for j in range(4)]

    assert fitted(ratings=simulated.rows(scores)).without_each_rater()[:4] == approx(others, abs=tolerance)


def test_the_test_and_the_benchmark_follow_the_interval(api):
    body = {"ratings": panel(9, 40, 4).tolist(), "raters_are": "fixed"}
    lower, upper = limits(api.icc(**body)["bootstrap_ci"])

    for bar, verdict in (lower - 1e-6, "above"), (lower + 1e-6, "inconclusive"), (upper + 1e-6, "below"):
        test = api.icc(**body, null_kappa=bar)["test"]
        assert (test["verdict"], test["p_value"] < 0.05) == (verdict, verdict != "inconclusive")
        assert test["p_value"] == approx(0.05, abs=1e-3)
    bands = api.icc(**body, benchmark="landis-koch")["benchmark"]["probabilities"]
    assert sum(bands.values()) == approx(1)
    assert 2 * bands["almost perfect"] == approx(api.icc(**body, null_kappa=0.8)["test"]["p_value"], rel=0.02)


def test_two_raters_say_little_of_their_pool(api):
    ratings = panel(10, 100, 2).tolist()

    sampled, fixed = api.icc(ratings=ratings), api.icc(ratings=ratings, raters_are="fixed")

    assert limits(sampled["fixed_raters_ci"]) == limits(fixed["bootstrap_ci"])
    assert sampled["bootstrap_ci"]["lower"] < fixed["bootstrap_ci"]["lower"] - 0.1
    assert (codes(sampled), codes(fixed)) == (["few_raters", "rater_offset"], ["rater_offset"])


@pytest.mark.parametrize(("shape", "n"), [("lognormal", 150), ("exponential", 20), ("half at a floor", 50)])
def test_the_interval_covers_on_skewed_scores(shape, n):
    """The F interval covers 0.65 to 0.85 of these."""
    rng, truth = np.random.default_rng(0), simulated.true_icc(shape)
    found = [fitted(ratings=simulated.draw(shape, rng, n, 3).tolist()).curve_of("ICC1") for _ in range(400)]

    assert np.mean([lower <= truth <= upper for lower, upper in (curve.limits(0.95) for curve in found)]) > 0.92


def test_icc2_covers_with_raters_drawn_at_random():
    rng, design = np.random.default_rng(0), simulated.DESIGNS["3 raters drawn from a pool"]
    found = [fitted(**design(rng, 200)).curve.limits(0.95) for _ in range(400)]

    assert np.mean([lower <= 0.7 <= upper for lower, upper in found]) > 0.92


def test_measurement_error_follows_the_mean_squares_of_shrout_and_fleiss(api):
    """Their table 3: 11.24 between targets, 6.26 within, 32.49 between judges, and 1.02 residual."""
    found = api.icc(ratings=JUDGES)["measurement"]

    assert (found["sem"], found["smallest_detectable_change"]) == approx((6.26**0.5, 1.96 * 12.52**0.5), rel=1e-3)
    assert [found["variance"][part] for part in ("subjects", "raters", "residual")] == approx(
        [(11.24 - 1.02) / 4, (32.49 - 1.02) / 6, 1.02], abs=5e-3
    )
    assert "bland_altman" not in found


def test_bland_altman_1986(api):
    """They give a bias of -2.1 and an SD of 38.8. A subject with one score is no pair."""
    found = api.icc(ratings={"Wright": [*WRIGHT, 300], "mini": [*MINI, None]})["measurement"]["bland_altman"]

    assert (found["bias"], (found["upper_limit"] - found["lower_limit"]) / 3.92) == approx((-2.1, 38.8), abs=0.05)
    assert limits(found["bias_ci"]) == approx(tuple(stats.ttest_rel(WRIGHT, MINI).confidence_interval()))
    assert sorted(found["points"]) == sorted([(a + b) / 2, a - b, 1] for a, b in zip(WRIGHT, MINI, strict=True))
    assert found["raters"] == ["Wright", "mini"]


def test_a_limit_of_agreement_has_nearly_the_exact_interval_on_normal_scores(api):
    """The exact limits are quantiles of the noncentral t."""
    differences = stats.norm.ppf((np.arange(20) + 0.5) / 20)
    exact = stats.nct.ppf([0.025, 0.975], 19, 1.96 * 20**0.5) * differences.std(ddof=1) / 20**0.5
    first = np.random.default_rng(0).normal(size=20)

    pairs = api.icc(ratings=np.c_[first, first - differences].tolist())["measurement"]["bland_altman"]

    assert limits(pairs["upper_limit_ci"]) == approx(tuple(exact), abs=0.07)


def test_error_that_grows_with_size_is_given_as_a_ratio(api):
    rng = np.random.default_rng(0)
    logs = rng.normal(size=(2000, 1)) + 0.15 * rng.normal(size=(2000, 2))
    gaps, is_large = logs[:, 0] - logs[:, 1], logs.mean(1) > 1

    answer = api.icc(ratings=np.exp(logs).tolist())

    ratio = answer["measurement"]["ratio"]
    assert (answer["measurement"]["error_is"], "error_depends_on_size" in codes(answer)) == ("proportional", True)
    assert np.log(ratio["smallest_detectable_change"]) == approx(1.96 * np.sqrt(np.mean(gaps**2)))
    assert np.log(ratio["bland_altman"]["upper_limit"]) == approx(gaps.mean() + 1.96 * gaps.std(ddof=1))
    assert np.mean(np.exp(abs(gaps[is_large])) > ratio["smallest_detectable_change"]) == approx(0.05, abs=0.03)


def test_counts_with_zeros_have_their_error_by_size(api):
    """The variance of a Poisson count is its mean."""
    counts = simulated.draw("counts", np.random.default_rng(0), 3000, 3)
    means = counts.mean(1)

    error = api.icc(ratings=counts.tolist())["measurement"]

    assert (error["error_is"], len(error["by_size"]), "ratio" in error) == ("uneven", 3, False)
    for part in error["by_size"]:
        inside = means[(means > part["lowest"] - 1e-9) & (means < part["highest"] + 1e-9)]
        assert (part["n_subjects"], part["sem"] ** 2) == (len(inside), approx(inside.mean(), rel=0.1))


def test_constant_error_has_a_ratio_only_on_a_ratio_scale(api):
    ratings = (100 + panel(20, 300, 2)).tolist()

    plain, asked = (api.icc(ratings=ratings, scale=scale)["measurement"] for scale in ("interval", "ratio"))

    assert (plain.get("error_is", "constant"), "ratio" in plain, "ratio" in asked) == ("constant", False, True)


def test_lins_concordance_follows_its_definition(api):
    first, second = np.array(WRIGHT), np.array(MINI) + 30
    (a, shared), (_, b) = np.cov(first, second, ddof=0)

    found = api.icc(ratings={"a": first.tolist(), "b": second.tolist()})["measurement"]

    assert found["ccc"] == approx(2 * shared / (a + b + (first.mean() - second.mean()) ** 2))


def test_many_points_are_thinned_but_keep_the_extremes(api):
    scores = panel(11, 3000, 2)

    points = np.array(api.icc(ratings=scores.tolist())["measurement"]["bland_altman"]["points"])

    differences = np.sort(scores[:, 0] - scores[:, 1])
    assert len(points) == 1000
    assert (points[:25, 1], points[-25:, 1]) == (approx(differences[:25]), approx(differences[-25:]))


@pytest.mark.parametrize(("unit", "origin"), [(1e-80, 0), (1e80, 0), (1, 1e9)])
def test_units_scale_the_error_and_leave_the_icc(api, unit, origin):
    scores = np.array([WRIGHT, MINI]).T
    plain, moved = api.icc(ratings=scores.tolist()), api.icc(ratings=(unit * scores + origin).tolist())

    assert limits(moved["bootstrap_ci"]) == approx(limits(plain["bootstrap_ci"]))
    assert np.array(limits(moved["measurement"]["sem_ci"])) / unit == approx(limits(plain["measurement"]["sem_ci"]))


@pytest.mark.parametrize("cells", [([3, 9, 20], [0, 1, 2]), [3, 9, 20]])
def test_a_code_for_not_rated_is_named_with_the_icc_of_the_rest(api, cells):
    scores = panel(12, 30, 3)
    scores[cells] = -999

    notices = {notice["code"]: notice["message"] for notice in api.icc(ratings=scores.tolist())["warnings"]}

    rest = api.icc(ratings=scores.tolist(), missing=[-999])
    assert f"(-999), the ICC would be {rest['kappa']:.2f} " in notices["far_scores"]


def test_a_mistyped_score_is_named_with_the_icc_of_the_rest(api):
    scores = panel(12, 30, 3)
    scores[7, 1] += 20

    notices = {notice["code"]: notice["message"] for notice in api.icc(ratings=scores.tolist())["warnings"]}

    rest = api.icc(ratings=np.delete(scores, 7, 0).tolist())
    assert "Without subject 7," in notices["influential_subject"]
    assert f"about {rest['kappa']:.2f} " in notices["influential_subject"]
    assert "influential_subject" not in codes(rest)


@pytest.mark.parametrize(("factor", "code"), [(0, "constant_rater"), (-1, "negative_kappa")])
def test_a_constant_rater_and_a_reversed_one_are_noticed(api, factor, code):
    assert code in codes(api.icc(ratings=(panel(13, 30, 2) * [1, factor]).tolist()))


def test_one_small_slip_does_not_open_the_interval(api):
    scores = np.arange(30.0).repeat(3).reshape(30, 3)
    equal = api.icc(ratings=scores.tolist())
    scores[0, 0] += 1

    slipped = api.icc(ratings=scores.tolist())

    assert all(form["lower"] > equal["bootstrap_ci"]["lower"] for form in slipped["icc"].values())
    assert equal["measurement"]["sem_ci"] is None


def test_the_mean_of_ratings_has_a_lower_limit_in_a_small_study(api):
    forms = api.icc(ratings=[[1, 3, 2], [2, 4, 5], [6, 3, 4]])["icc"]

    assert all(-1 <= form["lower"] <= form["value"] <= form["upper"] for form in forms.values())


def compared(api, a, b, **options):
    return api.compare(scale="interval", a={"ratings": a.tolist()}, b={"ratings": b.tolist()}, **options)


def test_independent_iccs_are_compared_by_zous_limits(api):
    """Zou (2007), Psychological Methods 12, from the limits of each side. Only a small study's are eased."""
    a, b = panel(14, 4000, 3), panel(15, 6000, 4)
    first, second = (api.icc(ratings=side.tolist(), raters_are="fixed") for side in (a, b))
    (down_a, up_a), (down_b, up_b) = (np.array(limits(s["bootstrap_ci"])) - s["kappa"] for s in (first, second))

    found, gap = compared(api, a, b), first["kappa"] - second["kappa"]

    assert (found["estimator"], found["difference"]) == ("icc", approx(gap))
    reach = np.array(limits(found["bootstrap_ci"])) - gap
    assert reach == approx((-np.hypot(down_a, up_b), np.hypot(up_a, down_b)), rel=0.01)


def test_scores_in_other_units_do_not_differ(api):
    scores = panel(17, 30, 3)

    found = compared(api, scores, 10 * scores + 3, paired=True)

    assert (found["difference"], found["test"]["p_value"]) == approx((0, 1), abs=1e-3)


def test_paired_iccs_have_the_se_of_the_jackknife(api):
    scores = panel(16, 150, 3)
    a, b = scores[:, :2], scores[:, 1:]
    gaps = [np.subtract(*(fitted(ratings=np.delete(x, i, 0).tolist()).value for x in (a, b))) for i in range(150)]

    fixed, sampled = (compared(api, a, b, paired=True, raters_are=kind) for kind in ("fixed", "sampled"))

    assert fixed["se"] == approx(149**0.5 * np.std(gaps), rel=0.02)
    assert sampled["bootstrap_ci"]["lower"] < fixed["bootstrap_ci"]["lower"]


def test_the_example_in_the_docs_prints_what_it_says(capsys):
    example = re.findall(r"```python\n(.*?)```", (ROOT / "docs/scores.md").read_text(), re.DOTALL)[0]

    exec(example)

    assert capsys.readouterr().out.splitlines() == re.findall(r"\)  # (.*)", example)


def test_a_studys_arrays_are_freed_without_the_collector():
    icc = fitted(ratings=JUDGES)
    scores, _ = weakref.ref(icc.scores), icc.curve

    del icc

    assert scores() is None


def test_the_report_shows_proportional_error_as_a_factor():
    logs = panel(21, 200, 2) / 4
    change = np.exp(1.96 * np.sqrt(np.mean(np.diff(logs) ** 2)))

    words = words_of(report_on(scale="ratio", ratings=np.exp(logs).tolist()))

    assert f"as a factor up or down \N{MULTIPLICATION SIGN}{change:.3g}" in words
    assert "Mean ratio" in words

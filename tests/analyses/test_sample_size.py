"""Planned studies."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import kappa_service
from benchmarks.calibration.planning import measure_icc_plan, measure_plan, measure_votes, scores
from kappa_service import Refusal
from kappa_service.stats.consensus.panel_sizes import vote_kappas
from kappa_service.stats.inference.planning import PlannedStudy, latent_score


@pytest.mark.parametrize(("p", "kappa"), [(0.5, 0.8), (0.1, 0.6), (0.02, 0.99), (0.3, 0)])
def test_two_raters_follow_bloch_and_kraemer(api, p, kappa):
    """Their variance (Biometrics 45, 1989). Kappa and prevalence fix a 2 x 2 table, so the models are one."""
    variance = (1 - kappa) * ((1 - kappa) * (1 - 2 * kappa) + kappa * (2 - kappa) / (2 * p * (1 - p)))

    by_model = api.sample_size(prevalence=[p, 1 - p], kappa=kappa, half_width=0.002)["by_model"]

    assert list(by_model.values()) == approx([variance * (1.959964 / 0.002) ** 2] * 3, rel=0.01)


def test_latent_scores_follow_the_orthant_probabilities():
    """Cut at the median, kappa is 2 arcsin(rho) / pi, and at rho = 1/2 the chance of a level is uniform."""
    shares, habits = latent_score(np.array([0.5, 0.5]), 1 - np.eye(2), 1 / 3)
    assert shares @ habits[:, :1] ** np.arange(1, 6) == approx(1 / np.arange(2, 7), rel=1e-3)

    # So the number of six raters who give it is uniform, and kappa's influence is twice a subject's agreement.
    votes = np.arange(7)
    agreement = (stats.hypergeom(6, votes, 2).pmf(0) + stats.hypergeom(6, votes, 2).pmf(2)) / 0.5
    study = PlannedStudy(np.array([0.5, 0.5]), 1 - np.eye(2), 6, latent_score)
    assert study.variance(1 / 3) == approx(agreement.var(), 1e-3)


def test_clear_subjects_leave_a_variance_that_no_number_of_raters_removes(api):
    """With even levels, a subject agrees by 1 if it is clear, and otherwise by the mean of its pairs' coin tosses."""
    kappa, n_pairs = 0.6, 45
    variance = kappa * (1 - kappa) + (1 - kappa) / n_pairs

    plan = api.sample_size(prevalence=[0.5, 0.5], kappa=kappa, n_raters=10, half_width=0.002)

    assert plan["by_model"]["clear_or_not"] == approx(variance * (1.959964 / 0.002) ** 2, rel=0.001)


def test_the_plan_is_for_the_most_demanding_model(api):
    many_raters = api.sample_size(prevalence=[0.5, 0.5], kappa=0.5, n_raters=10, null_kappa=0.35)
    near_misses = api.sample_size(prevalence=[0.2] * 5, kappa=0.8, weights="quadratic", half_width=0.05)

    assert many_raters["n_subjects"] == max(many_raters["by_model"].values()) > many_raters["by_model"]["latent_score"]
    assert near_misses["n_subjects"] == near_misses["by_model"]["guessing"] > near_misses["by_model"]["latent_score"]


@pytest.mark.parametrize("model", ["guessing", "latent_score", "clear_or_not"])
def test_a_study_of_the_planned_size_has_its_power(model):
    design = (10, (0.5, 0.5), "unweighted", 0.5, 0.35)

    power, _ = measure_plan(300, np.random.default_rng(0), (design, ("Power 0.8", model)))

    assert 0.74 < power < 0.9


def test_unused_levels_keep_their_place(api):
    plan = {"kappa": 0.6, "half_width": 0.1, "n_raters": 3}

    with_gap = api.sample_size(prevalence=[0.5, 0, 0.3, 0.2], weights="linear", **plan)
    as_matrix = api.sample_size(
        prevalence=[0.5, 0.3, 0.2], weights=[[1, 1 / 3, 0], [1 / 3, 1, 2 / 3], [0, 2 / 3, 1]], **plan
    )

    assert with_gap["by_model"] == as_matrix["by_model"]


@pytest.mark.parametrize(("icc", "m"), [(0.8, 2), (0.5, 4), (0.9, 3)])
def test_a_large_icc_study_needs_what_bonetts_formula_says(api, icc, m):
    """Bonett (2002): n = 8 z^2 (1 - ICC)^2 (1 + (m - 1) ICC)^2 / (m (m - 1) width^2) + 1."""
    expected = 8 * stats.norm.ppf(0.975) ** 2 * ((1 - icc) * (1 + (m - 1) * icc)) ** 2 / (m * (m - 1) * 0.004**2)

    plan = api.sample_size(icc=icc, n_raters=m, half_width=0.002, raters_are="fixed")

    assert plan["n_subjects"] == approx(expected, rel=0.02)


def test_an_icc_study_of_the_planned_size_has_the_planned_width():
    reached, _ = measure_icc_plan(200, np.random.default_rng(0), ((4, 0.7, 0.5, 0.1, "sampled"), False))

    assert reached == approx(0.1, abs=0.008)


def test_two_raters_who_differ_cannot_speak_for_their_pool(api):
    plan = {"icc": 0.8, "half_width": 0.1, "offsets_share": 0.3}

    with pytest.raises(Refusal, match="No number of subjects") as refused:
        kappa_service.sample_size(**plan)

    assert api.sample_size(**plan, **refused.value.problems[0].choices[0].options)["n_subjects"] < 100


def test_a_mean_follows_spearman_and_brown(api):
    plan = api.sample_size(icc=0.5, reliability=0.8)

    assert (plan["raters_needed"], plan["n_subjects"]) == (4, None)
    assert [size["reliability"] for size in plan["panel_sizes"][:3]] == approx([1 / 2, 2 / 3, 3 / 4])


def test_a_vote_at_each_end_of_the_models():
    """Raters who are right 9 times in 10 have a kappa of 0.8^2, and a vote of three is right 0.972 of the time."""
    guessing, clear_or_not = np.eye(15)[[0, -1]]

    assert vote_kappas(np.array([0.5, 0.5]), 0.64, [1, 3], guessing) == approx([0.64, (2 * 0.972 - 1) ** 2])
    assert vote_kappas(np.array([0.5, 0.5]), 0.64, [1, 3], clear_or_not) == approx([0.64, 0.64])


@pytest.mark.parametrize("model", ["guessing", "clear_or_not"])
def test_five_ratings_a_subject_forecast_a_vote(model):
    true, *_, from_five = measure_votes(100, np.random.default_rng(0), model)

    assert from_five == approx(true, abs=0.04)


def test_a_report_has_the_panel_sizes_of_its_figure(api):
    """60, 10, 15 and 15 subjects give a kappa of 3/8."""
    votes = api.answer("report", {"levels": ["yes", "no"], "table": [[60, 10], [15, 15]]})["panel_sizes"]
    report = api.answer("report", {"scale": "interval", "ratings": scores(np.random.default_rng(0), 40, 3, 0.6, 0.1)})

    assert votes[0] == {"n_raters": 1, "reliability": approx(3 / 8), "of": "vote"}
    assert report["panel_sizes"][2]["reliability"] == approx(report["primary"]["icc"]["ICC2k"]["value"])


def test_a_pilot_stands_for_its_own_figures(api):
    pairs = [["yes", "yes"]] * 60 + [["yes", "no"]] * 10 + [["no", "yes"]] * 15 + [["no", "no"]] * 15
    sheet = "item,ann,bo\n" + "".join(f"s{i},{a},{b}\n" for i, (a, b) in enumerate(pairs))
    goal = {"levels": ["yes", "no"], "half_width": 0.1}
    expected = api.sample_size(kappa=3 / 8, prevalence=[0.725, 0.275], **goal)

    for plan in (api.sample_size(ratings=pairs, **goal), api.upload("sample-size", sheet, **goal)):
        assert (plan["by_model"], plan["pilot"]["n_subjects"]) == (expected["by_model"], 100)


@pytest.mark.parametrize(
    ("request_", "pointer"),
    [
        ({"icc": 0.8, "kappa": 0.8}, "/kappa"),
        ({"icc": 0.8, "weights": "linear"}, "/weights"),
        ({"kappa": 0.8}, "/prevalence"),
        ({"kappa": 0.8, "prevalence": [0.5, 0.5], "gold": "ann"}, "/gold"),
        ({"kappa": 0.8, "prevalence": [0.4, 0.3, 0.3], "weights": "linear", "reliability": 0.9}, "/reliability"),
        ({"levels": [0, 1], "table": [[9, 0], [0, 9]]}, "/table"),
        ({"levels": [0, 1], "table": [[1, 9], [9, 1]]}, "/table"),
    ],
)
def test_a_plan_that_cannot_be_made_is_refused(request_, pointer):
    with pytest.raises(Refusal) as refused:
        kappa_service.sample_size(**request_, half_width=0.1)

    assert refused.value.problems[0].pointer == pointer

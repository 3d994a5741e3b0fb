"""Planned studies."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from benchmarks.calibration.planning import measure_plan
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

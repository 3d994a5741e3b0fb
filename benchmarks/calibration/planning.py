"""Planned studies, with raters of each model that a plan allows for."""

from itertools import product

import numpy as np

from benchmarks.calibration.latent import Cutters
from benchmarks.calibration.raters import EVEN, FIVE, RARE, Panel
from benchmarks.calibration.simulation import ask, width
from benchmarks.harness import table

# Raters, prevalence, weights, the true kappa and the bar.
DESIGNS = [
    (2, EVEN, "unweighted", 0.8, 0.6),
    (2, RARE, "unweighted", 0.6, 0.4),
    (2, RARE, "unweighted", 0.3, 0),
    (2, FIVE, "quadratic", 0.8, 0.7),
    (4, FIVE, "linear", 0.5, 0.3),
    (5, RARE, "unweighted", 0.9, 0.7),
    (6, (0.8, 0.2), "unweighted", 0.6, 0.45),
    (10, EVEN, "unweighted", 0.5, 0.35),
]


GOALS = list(product(("Power 0.8", "Half-width 0.1"), ("guessing", "latent_score", "clear_or_not")))


def measure_plan(studies, rng, case):
    """What studies reach at the size planned for their model of raters, and that size."""
    (m, prevalence, weights, kappa, bar), (goal, model) = case
    for_power, panel = goal.startswith("Power"), Panel("fleiss", m, prevalence, {"weights": weights})
    plan = {"prevalence": list(prevalence), "kappa": kappa, "n_raters": m, "weights": weights}
    n = getattr(ask("sample-size", plan | ({"null_kappa": bar} if for_power else {"half_width": 0.1})).by_model, model)
    cutters = Cutters.with_kappa(kappa, prevalence, weights)

    def study():
        if model == "guessing":
            return panel.study(rng, n, kappa)
        if model == "latent_score":
            return panel.request(ratings=cutters.labels(rng, n, m).tolist())
        guesses = rng.choice(len(prevalence), (n, m), p=prevalence)
        return panel.request(ratings=np.where(rng.random((n, 1)) < kappa, guesses[:, :1], guesses).tolist())

    found = [ask("fleiss", study()).bootstrap_ci for _ in range(studies if for_power else studies // 10 + 1)]
    if for_power:
        return np.mean([bool(ci) and ci.lower > bar for ci in found]), n
    return width(found) / 2, n


def reached(run):
    found = np.reshape(run(measure_plan, product(DESIGNS, GOALS)), (len(DESIGNS), -1, 2))
    for goal, of_goal in zip((GOALS[:3], GOALS[3:]), np.split(found, 2, axis=1), strict=True):
        with table(f"{goal[0][0]}: reached (planned n)", *(f"`{model}`" for _, model in goal)) as row:
            for (m, prevalence, weights, kappa, bar), cells in zip(DESIGNS, of_goal, strict=True):
                scale = f"{len(prevalence)} levels, rarest {min(prevalence):.0%}, {weights}"
                scale = scale.removesuffix(", unweighted")
                row(f"{m} raters, {scale}; {kappa} against {bar}", *(f"{value:.3f} ({n:.0f})" for value, n in cells))


PARTS = [reached]

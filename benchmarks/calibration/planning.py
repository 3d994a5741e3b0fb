"""Planned studies, with raters of each model that a plan allows for."""

from itertools import islice, product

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


# Raters, the true ICC, the bar, the offsets' share of the error, and whom the interval holds for.
OF_SCORES = [
    (2, 0.8, 0.6, 0, "sampled"),
    (2, 0.8, 0.6, 0.2, "fixed"),
    (2, 0.5, 0.3, 0, "fixed"),
    (3, 0.9, 0.75, 0, "sampled"),
    (4, 0.7, 0.5, 0.1, "sampled"),
    (10, 0.6, 0.4, 0.3, "sampled"),
]


def scores(rng, n, m, icc, offsets_share, draw=np.random.Generator.standard_normal):
    offsets = np.linspace(-1, 1, m)
    error = offsets * np.sqrt(offsets_share / offsets.var(ddof=1)) + np.sqrt(1 - offsets_share) * draw(rng, (n, m))
    return (np.sqrt(icc / (1 - icc)) * draw(rng, (n, 1)) + error).tolist()


def measure_icc_plan(studies, rng, case):
    """The power, or the mean half-width, of the ICC's own interval at the planned size; and that size."""
    (m, icc, bar, share, raters_are), for_power = case
    goal = {"null_kappa": bar} if for_power else {"half_width": 0.1}
    n = ask(
        "sample-size", {"icc": icc, "n_raters": m, "offsets_share": share, "raters_are": raters_are} | goal
    ).n_subjects
    bodies = ({"ratings": scores(rng, n, m, icc, share), "raters_are": raters_are} for _ in range(studies))
    found = [ask("icc", body).bootstrap_ci for body in islice(bodies, None if for_power else studies // 5 + 1)]
    return np.mean([ci.lower > bar for ci in found]) if for_power else width(found) / 2, n


def of_an_icc(run):
    found = np.reshape(run(measure_icc_plan, product(OF_SCORES, (True, False))), (-1, 2, 2))
    with table("ICC: reached (planned n)", "Power 0.8", "Half-width 0.1") as row:
        for (m, icc, bar, share, raters_are), cells in zip(OF_SCORES, found, strict=True):
            name = f"{m} {raters_are} raters, offsets {share:.0%} of the error; {icc} against {bar}"
            row(name, *(f"{value:.3f} ({n:.0f})" for value, n in cells))


def _heavy_tailed(rng, shape):
    return rng.laplace(0, np.sqrt(0.5), shape)


def _labels(model, rng, n, m, prevalence=(0.6, 0.3, 0.1), kappa=0.5):
    if model == "latent_score":
        return Cutters.with_kappa(kappa, prevalence, "unweighted").labels(rng, n, m)
    guesses, truth = (rng.choice(len(prevalence), (n, width), p=prevalence) for width in (m, 1))
    sees = rng.random((n, m)) < np.sqrt(kappa) if model == "guessing" else rng.random((n, 1)) < kappa
    return np.where(sees, truth, guesses)


PILOTS = {
    "Labels, 3 raters": lambda rng, n: {"ratings": _labels("guessing", rng, n, 3).tolist(), "levels": [0, 1, 2]},
    "Normal scores, 3 raters": lambda rng, n: {"ratings": scores(rng, n, 3, 0.7, 0.1), "scale": "interval"},
    "Laplace scores, 3 raters": lambda rng, n: {
        "ratings": scores(rng, n, 3, 0.7, 0.1, _heavy_tailed),
        "scale": "interval",
    },
}


def measure_pilot(studies, rng, name):
    """The half-widths of studies that were each planned for 0.08 from a pilot of 50 subjects, and their sizes."""
    found = []
    for _ in range(studies // 5 + 1):
        plan = ask("sample-size", PILOTS[name](rng, 50) | {"half_width": 0.08, "raters_are": "fixed"})
        study = PILOTS[name](rng, plan.n_subjects) | {"raters_are": "fixed"}
        found.append((width([ask("conger" if "levels" in study else "icc", study).bootstrap_ci]) / 2, plan.n_subjects))
    return np.quantile(found, [0.1, 0.5, 0.9], axis=0).T


def from_a_pilot(run):
    with table("From a pilot of 50: median (10% to 90%)", "Half-width, for 0.08", "Planned n") as row:
        for name, (widths, sizes) in zip(PILOTS, run(measure_pilot, PILOTS), strict=True):
            row(name, "{1:.3f} ({0:.3f} to {2:.3f})".format(*widths), "{1:.0f} ({0:.0f} to {2:.0f})".format(*sizes))


def vote(rng, labels):
    counts = (labels[:, :, None] == np.arange(labels.max() + 1)).sum(1)
    return (counts + rng.random(counts.shape)).argmax(1)


def measure_votes(studies, rng, model):
    """The kappa between two votes of five on 50,000 subjects, and its mean forecast from 300 with fewer raters."""
    labels = _labels(model, rng, 50_000, 10)
    votes = np.column_stack([vote(rng, labels[:, :5]), vote(rng, labels[:, 5:])])
    found = [ask("fleiss", {"ratings": votes.tolist(), "levels": [0, 1, 2]}).kappa]
    for m in (2, 3, 5):
        pilots = (labels[rng.integers(len(labels), size=300), :m].tolist() for _ in range(studies // 20 + 1))
        plans = [ask("sample-size", {"ratings": pilot, "levels": [0, 1, 2], "reliability": 0.6}) for pilot in pilots]
        found.append(np.mean([size.reliability for plan in plans for size in plan.panel_sizes if size.n_raters == 5]))
    return found


def of_a_vote(run):
    models = ("guessing", "latent_score", "clear_or_not")
    with table("A vote of 5, where one rater has 0.5", "True", "From 2 raters", "From 3", "From 5") as row:
        for model, found in zip(models, run(measure_votes, models), strict=True):
            row(f"`{model}`", *(f"{value:.2f}" for value in found))


PARTS = [reached, of_an_icc, from_a_pilot, of_a_vote]

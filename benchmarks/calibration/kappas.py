"""The kappas on levels: their intervals, standard errors, tests and differences."""

from functools import partial
from itertools import product

import numpy as np

from benchmarks.calibration.raters import EVEN, FIVE, RARE, Panel
from benchmarks.calibration.simulation import answers, covers, rejects, width, worst_and_mean
from benchmarks.harness import table

LINEAR, QUADRATIC, GWET_RULE = {"weights": "linear"}, {"weights": "quadratic"}, {"missing_rule": "gwet"}
TWENTY = tuple(np.linspace(3, 1, 20) / 40)
NO_BOOTSTRAP = {"bootstrap": False}

COVERAGE = [
    Panel("cohen", 2, EVEN),
    Panel("cohen", 2, RARE),
    Panel("cohen", 2, (0.98, 0.02)),
    Panel("cohen", 2, FIVE, LINEAR),
    Panel("cohen", 2, TWENTY, QUADRATIC),
    Panel("scott", 2, (0,) * 9 + (0.3, 0.4, 0.3) + (0,) * 9, QUADRATIC),
    Panel("fleiss", 4, TWENTY),
    Panel("fleiss", 3, (0.01,) * 100),
    Panel("fleiss", 5, (0.98, 0.02)),
    Panel("fleiss", 30, RARE),
    Panel("conger", 6, FIVE, missing=0.3, lean=0.2),
    Panel("conger", 30, FIVE, missing=0.85, lean=0.2),
    Panel("conger", 8, RARE, missing=0.5),
    Panel("gwet", 3, RARE),
    Panel("brennan-prediger", 3, FIVE, LINEAR),
    Panel("krippendorff", 8, RARE, missing=0.7),
    Panel("krippendorff", 3, FIVE, {"scale": "ordinal"}),
]
SIZES, SKILLS = (20, 60, 400), (0.1, 0.6, 0.9)


def measure_coverage(studies, rng, case, method="smoothed"):
    """Coverage and mean width, of the bootstrap interval and of the Wald interval."""
    panel, n, skill = case
    bodies = (panel.study(rng, n, skill) | {"bootstrap": {"method": method}} for _ in range(studies))
    found = answers(panel.estimator, bodies)
    both = [answer.bootstrap_ci for answer in found], [answer.wald_ci for answer in found]
    return [(covers(intervals, panel.truth(skill)), width(intervals)) for intervals in both]


def coverage(run):
    """Worst and mean coverage over the sizes and skills."""
    found = np.reshape(run(measure_coverage, list(product(COVERAGE, SIZES, SKILLS))), (len(COVERAGE), -1, 2, 2))
    with table("Design: worst (mean) coverage", "smoothed", "Width", "Wald", "Width") as row:
        for name, cases in [*zip(COVERAGE, found, strict=True), ("**All**", found.reshape(-1, 2, 2))]:
            (smoothed, widths), (wald, wald_widths) = cases.transpose(1, 2, 0)
            row(
                name,
                worst_and_mean(smoothed),
                f"{widths.mean():.2f}",
                worst_and_mean(wald),
                f"{wald_widths.mean():.2f}",
            )


def classic(run):
    """On fewer designs, since a classic bootstrap takes many times as long."""
    panels, methods = COVERAGE[:2], ("percentile", "bca")
    cases = list(product(panels, SIZES, SKILLS))
    found = np.array([run(partial(measure_coverage, method=method), cases) for method in methods])[:, :, 0, 0]
    with table("Design: worst (mean) coverage", *methods) as row:
        for panel, own in zip(panels, np.split(found, len(panels), axis=1), strict=True):
            row(panel, *map(worst_and_mean, own))


def measure_extra(studies, rng, case):
    kind, n, skill = case
    panel = Panel("fleiss", 3, (0.6, 0.3, 0.1))
    if kind == "the rarest level's own kappa":
        found = [
            answer.by_level[2] for answer in answers("fleiss", (panel.study(rng, n, skill) for _ in range(studies)))
        ]
        return covers([level.bootstrap_ci for level in found if level.prevalence], skill)

    def clustered():
        """Four subjects of a cluster share their class; in pairs, they share their ratings too."""
        labels = panel.labels(rng, panel.classes(rng, n).repeat(2), skill).repeat(2, axis=0)
        return panel.request(ratings=labels.tolist(), clusters=np.arange(n).repeat(4).tolist())

    def uneven():
        """Sizes are lognormal, and half of a cluster's subjects are copies of its first."""
        sizes = np.ceil(rng.lognormal(1, 1.2, n)).astype(int).clip(1, 300)
        cluster = np.arange(n).repeat(sizes)
        labels = panel.labels(rng, panel.classes(rng, len(cluster)), skill)
        copied = np.where(rng.random(len(cluster)) < 0.5, cluster.searchsorted(cluster), np.arange(len(cluster)))
        return panel.request(ratings=labels[copied].tolist(), clusters=cluster.tolist())

    draw = clustered if kind == "clusters of 4" else uneven
    return covers([answer.bootstrap_ci for answer in answers("fleiss", (draw() for _ in range(studies)))], skill)


def extras(run):
    kinds = ("the rarest level's own kappa", "clusters of 4", "clusters of uneven size")
    found = np.reshape(run(measure_extra, list(product(kinds, SIZES, SKILLS))), (-1, 3, 3))
    with table("Worst coverage of the default interval", "20 units", "60", "400") as row:
        for kind, cases in zip(kinds, found, strict=True):
            row(kind, *(f"{worst:.2f}" for worst in cases.min(1)))


SHARES = [
    Panel("cohen", 2, EVEN),
    Panel("cohen", 2, RARE),
    Panel("cohen", 2, FIVE, QUADRATIC),
    Panel("fleiss", 10, RARE),
    Panel("fleiss", 4, FIVE, GWET_RULE, missing=0.5),
    Panel("conger", 6, FIVE, LINEAR, missing=0.3),
    Panel("krippendorff", 8, RARE, missing=0.6),
]


def measure_shares(studies, rng, case):
    """Coverage of percent agreement, and of specific agreement on the commonest and the rarest level."""
    panel, n, skill = case
    found = answers(panel.estimator, (panel.study(rng, n, skill) | NO_BOOTSTRAP for _ in range(studies)), "p_o")
    p, habit = np.array(panel.prevalence), panel.habits(skill)[0]
    pairs = habit.T * p @ habit
    specific = [
        covers([level.specific_agreement_ci for answer in found if (level := answer.by_level[i]).prevalence], truth)
        for i, truth in ((0, pairs[0, 0] / p[0]), (-1, pairs[-1, -1] / p[-1]))
    ]
    return covers([answer.p_o_ci for answer in found], 1 - np.sum(pairs * panel.distances(p))), *specific


def shares(run):
    """Worst and mean coverage over the sizes and skills."""
    found = np.reshape(run(measure_shares, list(product(SHARES, SIZES, SKILLS))), (len(SHARES), 9, 3))
    with table("Design: worst (mean) coverage", "p_o", "Specific agreement, commonest level", "rarest level") as row:
        for panel, cases in zip(SHARES, found, strict=True):
            row(panel, *map(worst_and_mean, cases.T))


NULLS = [
    Panel("cohen", 2, RARE),
    Panel("cohen", 2, FIVE, QUADRATIC, lean=0.3),
    Panel("scott", 2, RARE),
    Panel("fleiss", 6, FIVE, LINEAR, missing=0.4),
    Panel("fleiss", 4, RARE, GWET_RULE, missing=0.5),
    Panel("conger", 6, RARE, missing=0.4, lean=0.4),
    Panel("conger", 4, FIVE, QUADRATIC | GWET_RULE, missing=0.4, lean=0.3),
    Panel("gwet", 5, (0.25,) * 4, QUADRATIC, missing=0.4),
    Panel("brennan-prediger", 5, (0.25,) * 4, LINEAR, missing=0.4),
    Panel("krippendorff", 6, RARE, missing=0.5),
    Panel("krippendorff", 4, FIVE, {"scale": "ordinal"}, missing=0.3),
]


def measure_size(studies, rng, panel):
    found = answers(panel.estimator, (panel.study(rng, 150, 0) | NO_BOOTSTRAP for _ in range(4 * studies)))
    return rejects([answer.test for answer in found])


def size(run):
    with table("Chance alone, 150 subjects", "Rejected at 5%") as row:
        for panel, share in zip(NULLS, run(measure_size, NULLS), strict=True):
            row(panel, f"{share:.1%}")


def measure_errors(studies, rng, panel):
    found = answers(panel.estimator, (panel.study(rng, 1000, 0.6) | NO_BOOTSTRAP for _ in range(2 * studies)))
    return np.sqrt(np.mean([answer.se_unrestricted**2 for answer in found])) / np.std(
        [answer.kappa for answer in found]
    )


def errors(run):
    names = ("fleiss", "conger", "gwet", "brennan-prediger", "krippendorff")
    panels = [
        Panel(name, 3, (0.6, 0.3, 0.1), rule, missing=0.8, lean=0.1) for name in names for rule in ({}, GWET_RULE)
    ]
    with table("SE / true SD, when 4 in 5 rated subjects have one rating", "paired", "gwet") as row:
        for name, ratios in zip(names, np.reshape(run(measure_errors, panels), (-1, 2)), strict=True):
            row(name, *(f"{ratio:.2f}" for ratio in ratios))


def measure_comparison(studies, rng, case):
    panel, n, skill, paired = case

    def draw():
        classes = panel.classes(rng, n)
        a, b = panel.labels(rng, classes, skill), panel.labels(rng, classes if paired else panel.classes(rng, n), skill)
        if paired:
            b[:, 0] = a[:, 0]  # one expert against two models
        return panel.request(
            estimator=panel.estimator, paired=paired, a={"ratings": a.tolist()}, b={"ratings": b.tolist()}
        )

    found = answers("compare", (draw() for _ in range(2 * studies)), "difference")
    return rejects([answer.test for answer in found]), covers([answer.bootstrap_ci for answer in found], 0)


def compare(run):
    panels = [Panel("cohen", 2, EVEN), Panel("cohen", 2, RARE), Panel("fleiss", 4, FIVE, LINEAR)]
    cases = list(product(panels, (50, 200), (0.6,), (True, False)))
    with table(
        "Equal kappas of 0.6: rejected (covered)", "50 paired", "50 independent", "200 paired", "200 independent"
    ) as row:
        for panel, found in zip(panels, np.reshape(run(measure_comparison, cases), (-1, 4, 2)), strict=True):
            row(panel, *(f"{rejected:.1%} ({covered:.2f})" for rejected, covered in found))


PARTS = [coverage, classic, extras, shares, size, errors, compare]

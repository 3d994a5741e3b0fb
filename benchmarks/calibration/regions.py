"""The intervals on regions."""

import numpy as np

from benchmarks.calibration.simulation import ask
from benchmarks.harness import table
from benchmarks.region_studies import Project

PROJECTS = [
    Project("3 spans a text"),
    Project("Half of the texts empty", objects=0.7),
    Project("F1 near 1", error=0.01),
    Project("F1 near 0", error=0.7),
    Project("3 raters, easy and hard texts", n_raters=3, difficulty=1.5),
    Project("Very uneven texts", objects=6, spread=1.2, difficulty=1),
    Project("15 spans, 5% left blank", objects=15, error=0.03, skips=0.05),
    Project("Boxes, 5 raters", n_raters=5, difficulty=1, shape="box"),
]
POPULATION = 10_000  # subjects; studies are drawn from these with replacement, so the true values are known exactly
FIGURES = {
    "labelled": lambda answer: answer.labelled,
    "found": lambda answer: answer.found,
    "exact": lambda answer: answer.exact,
    "a level": lambda answer: answer.by_level[1],
    "a pair": lambda answer: answer.pairs[0],
    "a rater": lambda answer: answer.raters[0],
    "labels": lambda answer: answer.labels,
    "extent": lambda answer: answer.extent,
}


def value_and_limits(figure):
    interval = getattr(figure, "bootstrap_ci", figure)
    value = getattr(figure, "f1", getattr(figure, "kappa", None))
    return [value, interval and interval.lower, interval and interval.upper]


def figures_of(request):
    """A row for each of FIGURES, with NaN for what is null."""
    answer = ask("regions", request | {"limit": 1})
    return np.array([value_and_limits(pick(answer)) for pick in FIGURES.values()], float)


def sample(population, n_raters, n_subjects, rng):
    records, documents = [], {}
    for place, subject in enumerate(rng.integers(len(population["records"]) // n_raters, size=n_subjects)):
        own = population["records"][subject * n_raters : (subject + 1) * n_raters]
        records += [record | {"subject": place} for record in own]
        documents[str(place)] = population["documents"].get(own[0]["subject"], {})
    return population | {"records": records, "documents": documents}


def measure_coverage(studies, rng, project):
    """A row of the table for each size."""
    population, lines = project.request(POPULATION, rng), []
    truth = figures_of(population)[:, 0]
    for n in (10, 30, 100):
        found = [figures_of(sample(population, project.n_raters, n, rng)) for _ in range(studies)]
        _, lower, upper = np.moveaxis(found, 2, 0)
        n_held = ((lower - 1e-9 <= truth) & (truth <= upper + 1e-9)).sum(axis=0)
        n_given = np.isfinite(lower).sum(axis=0)
        shares = [f"{held / of:.2f}" if of else "" for held, of in zip(n_held, n_given, strict=True)]
        first, last = (f"{np.nanmean((upper - lower)[:, i]):.2f}" if n_given[i] else "" for i in (0, -1))
        lines.append([project.name, f"{truth[0]:.2f}", n, first, *shares, last])
    return lines


def coverage(run):
    with table("Project", "True F1", "Subjects", "Width", *FIGURES, "Its width") as row:
        for lines in run(measure_coverage, PROJECTS):
            for line in lines:
                row(*line)


PARTS = [coverage]

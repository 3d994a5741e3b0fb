"""The intervals on Dice, on boundary distances and on the distances of points."""

import numpy as np

from benchmarks.calibration.regions import sample
from benchmarks.calibration.simulation import ask
from benchmarks.harness import table
from benchmarks.mask_studies import Imaging

MASKS = [
    Imaging("Careful raters"),
    Imaging("3 raters, easy and hard images", n_raters=3, difficulty=0.8),
    Imaging("Very uneven sizes", spread=0.7, error=0.1),
    Imaging("5% of objects missed", misses=0.05, lesions=0.4),
    Imaging("5% with a stray patch", strays=0.05),
]
POINTS = [
    Imaging("Careful raters", radius=4),
    Imaging("A tight radius", radius=1),
    Imaging("3 raters, easy and hard images, a wide radius", n_raters=3, difficulty=0.8, radius=50),
]
POPULATION = 2_000  # subjects; studies are drawn from these with replacement, so the true values are known exactly


def figures_of(request):
    """For the study, a level and a rater: each figure's value and limits, with NaN for what is null."""
    answer, rows = ask("regions", request | {"limit": 1, "bootstrap": False}), []
    for part in (answer, answer.by_level[1], answer.raters[0]):
        figures = [(part.mean_distance, part.mean_distance_ci)]
        if dice := part.dice:
            near, worst = part.boundary.mean, part.boundary.hausdorff_95
            figures = [(dice.value, dice), (dice.mean, dice.mean_ci)]
            figures += [(near, part.boundary.mean_ci), (worst, part.boundary.hausdorff_95_ci)]
        rows.append([[value, interval.lower, interval.upper] for value, interval in figures])
    return np.array(rows, float)


def measure_coverage(studies, rng, project):
    """A row for each size. A cell has the coverage overall, for a level and for a rater, and the overall width."""
    population, lines = project.request(POPULATION, rng), []
    truth = figures_of(population)[..., 0]
    for n in (10, 30, 100):
        found = [figures_of(sample(population, project.n_raters, n, rng)) for _ in range(studies)]
        _, lower, upper = np.moveaxis(found, 3, 0)
        held = ((lower <= truth) & (truth <= upper)).sum(axis=0) / np.isfinite(lower).sum(axis=0)
        cells = [
            f"{' / '.join(f'{share:.2f}' for share in shares)} ({np.nanmean((upper - lower)[:, 0, i]):.2f})"
            for i, shares in enumerate(held.T)
        ]
        lines.append([project.name, n, *cells])
    return lines


def _coverage(run, projects, *figures):
    with table("Project", "Images", *figures) as row:
        for lines in run(measure_coverage, projects):
            for line in lines:
                row(*line)


def masks(run):
    _coverage(run, MASKS, "Dice", "Mean Dice", "Mean distance", "Hausdorff 95%")


def points(run):
    _coverage(run, POINTS, "Mean distance")


PARTS = [masks, points]

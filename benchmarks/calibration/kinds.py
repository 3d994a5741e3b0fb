"""The intervals on trees of levels, on scales with an answer that is off them, on given distances and on free text."""

from itertools import product

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from benchmarks.calibration.simulation import answers, covers, worst_and_mean
from benchmarks.harness import table
from benchmarks.texts import transcripts

DESIGNS = [(25, 2), (25, 4), (100, 3)]  # subjects and raters
SHARES = np.array([0.3, 0.25, 0.15, 0.12, 0.1, 0.08])
LEVELS = np.arange(6)
BRANCH = LEVELS // 2


def _off_scale(positions):
    distances = 1 - np.eye(6)
    distances[:5, :5] = abs(positions[:, None] - positions) / np.ptp(positions)
    return distances


_SPREAD = np.sqrt(abs(LEVELS[:, None] ** 2 - LEVELS**2))
_TREE = {"parents": {str(level): f"branch {branch}" for level, branch in enumerate(BRANCH)}}


def _midranks(shares):
    return shares[:5].cumsum() - shares[:5] / 2


# The endpoint, its options, and the distances that define the true value, given the shares of the ratings.
KINDS = {
    "Tree": ("conger", _TREE, lambda _: (1 - np.eye(6) + (BRANCH[:, None] != BRANCH)) / 2),
    "Off the scale, linear weights": (
        "conger",
        {"off_scale": [5], "weights": "linear"},
        lambda _: _off_scale(LEVELS[:5]),
    ),
    "Off the scale, ordinal alpha": (
        "krippendorff",
        {"off_scale": [5]},
        lambda shares: _off_scale(_midranks(shares)) ** 2,
    ),
    "Given distances": ("krippendorff", {"distances": _SPREAD.tolist()}, lambda _: _SPREAD),
}


def measure_labels(studies, rng, case):
    """Of a rater's errors, two in three go to the level's neighbour and the rest to any level."""
    kind, (n, m), error = case
    endpoint, options, distances = KINDS[kind]
    habits = (1 - error) * np.eye(6) + error * (2 / 3 * np.eye(6)[LEVELS ^ 1] + SHARES / 3)
    pairs, shares = habits.T @ (SHARES[:, None] * habits), SHARES @ habits

    def truth(apart):
        return 1 - np.sum(pairs * apart) / (shares @ apart @ shares)

    def study():
        limits = habits.cumsum(1)[rng.choice(6, n, p=SHARES), None, :-1]
        return options | {"levels": LEVELS.tolist(), "ratings": (rng.random((n, m, 1)) > limits).sum(2).tolist()}

    found = answers(endpoint, (study() for _ in range(studies)))
    coverage = [covers([answer.bootstrap_ci for answer in found], truth(distances(shares)))]
    for depth, node in enumerate((BRANCH, LEVELS) if kind == "Tree" else ()):
        coverage.append(covers([answer.by_depth[depth].bootstrap_ci for answer in found], truth(node[:, None] != node)))
    return coverage


def labels(run):
    with table("Worst (mean) coverage", "The coefficient", "`by_depth`") as row:
        for kind in KINDS:
            found = np.array(run(measure_labels, product([kind], DESIGNS, (0.1, 0.4))))
            row(kind, worst_and_mean(found[:, 0]), worst_and_mean(found[:, 1:]) if kind == "Tree" else "")


TEXTS = {
    "Transcripts, 15% of words wrong": {},
    "Transcripts, 2% wrong": {"error": 0.02},
    "One-word answers, 30% wrong": {"n_words": (1, 1), "error": 0.3},
    "One-word answers, 5% wrong": {"n_words": (1, 1), "error": 0.05},
}


def true_alpha(rng, **style):
    first, second = zip(*(pair for _ in range(20) for pair in transcripts(rng, 5000, 2, **style)), strict=True)
    others = second[1:] + second[:1]
    same, chance = (cpdist(first, texts, scorer=Levenshtein.normalized_distance).mean() for texts in (second, others))
    return 1 - same / chance


def measure_texts(studies, rng, case):
    style, designs = case
    truth, cells = true_alpha(rng, **TEXTS[style]), []
    for n, m in designs:
        bodies = ({"scale": "text", "ratings": transcripts(rng, n, m, **TEXTS[style])} for _ in range(studies))
        found = [answer.bootstrap_ci for answer in answers("krippendorff", bodies)]
        cells.append(f"{covers(found, truth):.2f} ({np.mean([ci.upper - ci.lower for ci in found]):.2f})")
    return cells


def texts(run):
    with table("Coverage (mean width)", *(f"{n} subjects, {m} raters" for n, m in DESIGNS)) as row:
        for style, found in zip(TEXTS, run(measure_texts, product(TEXTS, [DESIGNS])), strict=True):
            row(style, *found)


PARTS = [labels, texts]

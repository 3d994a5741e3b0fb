"""The pseudo-subjects of the smoothed bootstrap: a little of what a small study may have missed."""

from dataclasses import replace
from functools import lru_cache
from itertools import combinations

import numpy as np

from schemas.arrays import Floats, Ints
from schemas.ratings import Ratings
from service.stats.distances import Distance

# Both were set by simulation. A scale of 2 doubles the variance of the split weight at the same mean, which fills the
# dips in coverage where a study expects only two or three disagreements.
SPLIT_MASS, SPLIT_SCALE = 0.45, 2.0
_MOST_UNANIMOUS = 24
_MOST_PAIRS = 15
_GOLDEN = 0.6180339887498949


@lru_cache(maxsize=64)
def _level_pairs(k: int, mirrored: bool) -> Ints:
    """Each pseudo-subject's two levels, which are equal if it is unanimous."""
    levels = np.linspace(0, k - 1, min(k, _MOST_UNANIMOUS)).round().astype(int).tolist()
    if k * (k - 1) <= 2 * _MOST_PAIRS:
        pairs = list(combinations(range(k), 2))
    else:
        firsts = [(2 * i + 1) * k // (2 * _MOST_PAIRS) for i in range(_MOST_PAIRS)]
        pairs = [(a, (a + 1 + int((i + 0.5) * _GOLDEN % 1 * (k - 1))) % k) for i, a in enumerate(firsts)]
    if mirrored:
        pairs += [(b, a) for a, b in pairs]
    return np.array([(a, a) for a in levels] + pairs)


def pseudo_subjects(real: Ratings, distance: Distance) -> tuple[Ratings, Floats]:
    """The pseudo-subjects, with frequency 0, and for each the shape and scale of its Gamma weight.

    Unanimous ones have a total mean weight of sqrt(2/m). Ones split between two levels share SPLIT_MASS of that in
    proportion to their distance, since a rare far miss is what a weighted kappa most needs allowing for.
    """
    weight = real.frequency * (real.n_ratings >= 2)
    m = round(float(weight @ real.n_ratings / weight.sum()))
    levels = _level_pairs(real.n_levels, real.rater is not None or m % 2 == 1)
    n, is_split = len(levels), levels[:, 0] != levels[:, 1]
    apart = distance.between(levels[:, 0], levels[:, 1])
    mass = np.where(is_split, SPLIT_MASS * apart / (apart.sum() or 1), 1 / np.count_nonzero(~is_split)) * (2 / m) ** 0.5
    scale = np.where(is_split, SPLIT_SCALE, 1.0)
    gammas = np.column_stack([(mass / scale).round(12), scale])
    if real.rater is None:
        halves = np.array([m // 2, m - m // 2] * n, float)
        return Ratings(np.arange(n + 1) * 2, levels.ravel(), np.zeros(n), real.n_levels, count=halves), gammas
    # Borrowing the panels of real subjects spreads the pseudo-subjects over raters by workload.
    donors = real.take(weight.cumsum().searchsorted((np.arange(n) + 0.5) * _GOLDEN % 1 * weight.sum()))
    in_second_half = 2 * (np.arange(len(donors.level)) - donors.starts[donors.row]) >= donors.sizes[donors.row]
    return replace(donors, level=levels[donors.row, 1 * in_second_half], frequency=np.zeros(n)), gammas

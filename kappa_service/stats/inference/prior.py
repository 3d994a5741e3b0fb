"""The pseudo-subjects of the smoothed bootstrap: a little of what a small study may have missed."""

from functools import lru_cache
from itertools import combinations

import numpy as np

from kappa_service.arrays import Ints, totals
from kappa_service.stats.distances import Distance
from kappa_service.stats.fit import Estimator, PseudoSubjects
from kappa_service.study.ratings import Ratings, paired_ratings

# Both were set by simulation. A scale of 2 doubles the variance of the split weight at the same mean, which fills the
# dips in coverage where a study expects only two or three disagreements.
SPLIT_MASS, SPLIT_SCALE = 0.45, 2.0
_MOST_UNANIMOUS = 24
_MOST_PAIRS = 15
_HALVES = np.array([0.0, 1.0])  # of an odd number, the second has one more
_GOLDEN = 0.6180339887498949  # its multiples, modulo 1, spread evenly


@lru_cache(maxsize=64)
def _level_pairs(k: int, mirrored: bool) -> Ints:
    """Return each pseudo-subject's two levels, equal if it is unanimous. A long scale gets an even spread of them."""
    levels = np.linspace(0, k - 1, min(k, _MOST_UNANIMOUS)).round().astype(int).tolist()
    if k * (k - 1) <= 2 * _MOST_PAIRS:
        pairs = list(combinations(range(k), 2))
    else:
        firsts = [(2 * i + 1) * k // (2 * _MOST_PAIRS) for i in range(_MOST_PAIRS)]
        pairs = [(a, (a + 1 + int((i + 0.5) * _GOLDEN % 1 * (k - 1))) % k) for i, a in enumerate(firsts)]
    if mirrored:
        pairs += [(b, a) for a, b in pairs]
    return np.array([(a, a) for a in levels] + pairs)


def _sizes(real: Ratings, by_rater_set: bool) -> tuple[int, int]:
    """Return the number of ratings in a unanimous pseudo-subject, and in a split one.

    Where chance follows the rater set, a split in a small one lowers kappa most, and a small study may have missed it.
    """
    weight = real.frequency * (real.n_ratings >= 2)
    mean = round(float(weight @ real.n_ratings / weight.sum()))
    if not by_rater_set:
        return mean, mean
    return mean, int(totals(real.n_ratings.astype(np.intp), weight).cumsum().searchsorted(0.15 * weight.sum()))


def pseudo_subjects(estimator: Estimator, real: Ratings, levels: Ints, distance: Distance) -> PseudoSubjects | None:
    """Make pseudo-subjects on the `levels` that were used, each with the mean number m of a `real` one's ratings.

    Unanimous ones have a total mean weight of sqrt(2/m). Ones split between two levels share SPLIT_MASS of that in
    proportion to their distance, since a rare far miss is what a weighted kappa most needs allowing for.
    """
    if distance.size < 2:
        return None
    if len(levels) == 1:  # a lone level gets a neighbour
        levels = min(levels[0], distance.size - 2) + np.arange(2)
    # Votes for one system from either side are two levels, but no distance apart, so no split of them is a miss.
    if not distance.between(levels[:-1], levels[1:]).any():
        from_first = distance.between(levels[:1].repeat(distance.size), np.arange(distance.size))
        levels = np.union1d(levels, [from_first.argmax()])
    two_known_raters = estimator.by_rater and estimator.two_raters
    # However many people there are, a candidate can miss alone, as one of two raters does.
    m, in_split = (2, 2) if two_known_raters or estimator.one_against_rest else _sizes(real, estimator.by_rater_set)
    pairs = levels[_level_pairs(len(levels), two_known_raters or in_split % 2 == 1)]
    (first, second), n = pairs.T, len(pairs)
    is_split, apart = first != second, distance.between(first, second)
    mass = np.where(is_split, SPLIT_MASS * apart / (apart.sum() or 1), 1 / np.count_nonzero(~is_split)) * (2 / m) ** 0.5
    scale = np.where(is_split, SPLIT_SCALE, 1.0)
    if two_known_raters:
        ratings = paired_ratings(first, second, np.zeros(n), distance.size)
    else:
        halves = (np.where(is_split, in_split, m)[:, None] + _HALVES).ravel() // 2
        ratings = Ratings(np.arange(n + 1) * 2, pairs.ravel(), np.zeros(n), distance.size, count=halves)
    return PseudoSubjects(ratings, (mass / scale).round(12), scale)

"""The pseudo-subjects of the smoothed bootstrap: a little of what a small study may have missed."""

from functools import lru_cache
from itertools import combinations

import numpy as np

from schemas.ratings import Floats, Ints, Ratings

_MOST_UNANIMOUS = 24
_MOST_PAIRS = 15
_GOLDEN = 0.6180339887498949


@lru_cache(maxsize=64)
def _layout(k: int, mirrored: bool) -> tuple[Ints, Floats]:
    """Each pseudo-subject's two levels, equal if it is unanimous, and its share of the mass."""
    levels = np.linspace(0, k - 1, min(k, _MOST_UNANIMOUS)).round().astype(int).tolist()
    if k * (k - 1) <= 2 * _MOST_PAIRS:
        pairs = list(combinations(range(k), 2))
    else:
        firsts = [(2 * i + 1) * k // (2 * _MOST_PAIRS) for i in range(_MOST_PAIRS)]
        pairs = [(a, (a + 1 + int((i + 0.5) * _GOLDEN % 1 * (k - 1))) % k) for i, a in enumerate(firsts)]
    if mirrored:
        pairs += [(b, a) for a, b in pairs]
    mass = [1 / len(levels)] * len(levels) + [0.5 / len(pairs)] * len(pairs)
    return np.array([(a, a) for a in levels] + pairs), np.array(mass)


def pseudo_subjects(real: Ratings) -> Ratings:
    """Unanimous ones of total mass sqrt(2/m), and half that of ones split between two levels. `frequency` is the mass."""
    weight = real.frequency * (real.n_ratings >= 2)
    m = round(float(weight @ real.n_ratings / weight.sum()))
    levels, share = _layout(real.n_levels, real.rater is not None or m % 2 == 1)
    mass, n = share * (2 / m) ** 0.5, len(share)
    if real.rater is None:
        halves = np.tile([m // 2, m - m // 2], n).astype(float)
        return Ratings(np.arange(n + 1) * 2, levels.ravel(), mass, real.n_levels, count=halves)
    # Borrowing the panels of real subjects spreads the pseudo-subjects over raters by workload.
    donors = real.take(weight.cumsum().searchsorted((np.arange(n) + 0.5) * _GOLDEN % 1 * weight.sum()))
    in_second_half = 2 * (np.arange(len(donors.level)) - donors.starts[donors.row]) >= donors.sizes[donors.row]
    return Ratings(
        donors.starts, levels[donors.row, 1 * in_second_half], mass, real.n_levels, donors.rater, real.n_raters
    )

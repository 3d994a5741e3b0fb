"""Whether raters use the levels at different rates."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, chdtrc, ndtri

from schemas.ratings import Floats, Ints, Ratings, distinct, totals
from service.stats.budget import charge
from service.stats.matrices import cells_at, level_shares, scale_rows, spread

_FALSE_ALARMS = 0.01
_CLEAR_GAP = 0.05


@dataclass(frozen=True)
class LevelUse:
    """An entry for each level that each rater used, ordered by rater."""

    rater: Ints
    level: Ints
    share: Floats
    others: Floats  # the level's share among the other ratings of the same subjects
    workload: Floats  # per rater
    overused: Ints  # the entries that are clearly too high, the strongest first


def level_use(ratings: Ratings) -> LevelUse:
    """Tests within subjects, so a rater who was given other subjects is not taken for a biased one.

    If raters are interchangeable, a rater's label is a random one of the subject's.
    With two raters this is McNemar's test.
    """
    k, m, f, r = ratings.n_levels, ratings.n_raters, ratings.frequency, ratings.n_ratings
    charge(4 * float(ratings.sizes @ np.minimum(ratings.sizes, k)))
    weight = f[ratings.row]
    places, cell = distinct(ratings.who * k + ratings.level, m * k)
    rater, level, count = ratings.who[places], ratings.level[places], totals(cell, weight)
    rated, shares = spread(ratings, ratings.who, weight, m).T, level_shares(ratings)
    expected = cells_at(rated @ shares, rater, level)
    variance = expected - cells_at(rated @ (shares * shares), rater, level)
    workload, excess = totals(rater, count, m), count - expected
    # With many raters a count is skewed, like a Poisson's. Bernstein's term keeps a few rare labels from alarming.
    skew = 1 - 2 * f.sum() / (f @ r)
    z = excess / np.sqrt(np.maximum(variance + skew * abs(excess) / 3, 1e-12))
    others = cells_at(rated @ scale_rows(shares, r / (r - 1)), rater, level) - totals(
        cell, weight / (r - 1)[ratings.row]
    )
    share, others = count / workload[rater], (others / workload[rater]).clip(0, 1)
    n_tests = max(m - 1, 1) * max(int(np.count_nonzero(np.bincount(level))) - 1, 1)
    overused = ((z > -ndtri(_FALSE_ALARMS / 2 / n_tests)) & (share - others >= _CLEAR_GAP)).nonzero()[0]
    return LevelUse(rater, level, share, others, workload, overused[(-z[overused]).argsort(kind="stable")])


@dataclass(frozen=True)
class ChiSquare:
    statistic: float
    df: int

    @property
    def p_value(self) -> float:
        return float(chdtrc(self.df, self.statistic)) if self.df else 1.0


def bowker(table: Floats) -> ChiSquare:
    """Symmetry; McNemar's test for 2 x 2. A pair of levels that was never confused has no degree of freedom."""
    both = table + table.T
    confused = (both > 0) & ~np.eye(len(table), dtype=bool)
    return ChiSquare(float(((table - table.T)[confused] ** 2 / both[confused]).sum() / 2), int(confused.sum()) // 2)


def mcnemar_exact_p(table: Floats) -> float:
    fewer, more = sorted((table[0, 1], table[1, 0]))
    return min(1.0, 2 * float(betainc(more, fewer + 1, 0.5))) if more else 1.0


def stuart_maxwell(table: Floats) -> ChiSquare:
    """Equal margins. The generalised inverse copes with levels that were never confused."""
    both = table + table.T
    np.fill_diagonal(both, 0)
    values, vectors = np.linalg.eigh(np.diag(both.sum(1)) - both)
    informative = values > 1e-13 * values[-1]
    projected = (table.sum(1) - table.sum(0)) @ vectors[:, informative]
    return ChiSquare(float((projected**2 / values[informative]).sum()), int(informative.sum()))

"""Whether raters use the levels at different rates."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dpstrf, dtrtrs
from scipy.special import betainc, chdtrc, ndtri

from kappa_service.arrays import Floats, Ints, distinct, totals
from kappa_service.stats.matrices import by_row, cells_at, product, transposed
from kappa_service.study.ratings import Ratings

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


def level_use(ratings: Ratings, is_weighted: bool = False) -> LevelUse:
    """Return each rater's share of each level, and the shares that are clearly above those of the other raters.

    The test is within subjects, so a rater who was given other subjects is not taken for a biased one: if raters are
    interchangeable, a rater's label is a random one of the subject's. With two raters this is McNemar's test. With
    `is_weighted`, a row is one subject and its frequency is a weight.
    """
    k, m, f, r = ratings.n_levels, ratings.n_raters, ratings.frequency, ratings.n_ratings
    places, cell = distinct(ratings.who * k + ratings.level, m * k)
    rater, level = ratings.who[places], ratings.level[places]
    count, rated, tallies = (
        totals(cell, ratings.weight),
        transposed(by_row(ratings, ratings.who, ratings.weight, m)),
        ratings.tallied(),
    )

    def over_subjects(values: Floats) -> Floats:
        """Return for each rater and level the sum of the level's value over the rater's subjects."""
        return cells_at(product(rated, by_row(tallies, tallies.level, values, k)), rater, level)

    shares = tallies.votes / tallies.each(r)
    expected = over_subjects(shares)
    variance = over_subjects(shares * (1 - shares) * (tallies.each(f) if is_weighted else 1))
    workload, excess = totals(rater, count, m), count - expected
    # With many raters a count is skewed, like a Poisson's. Bernstein's term keeps a few rare labels from alarming.
    skew = 1 - 2 * f.sum() / (f @ r)
    z = excess / np.sqrt(np.maximum(variance + skew * abs(excess) / 3, 1e-12))
    own = totals(cell, ratings.each(f / (r - 1)), len(rater))
    others = over_subjects(tallies.votes / tallies.each(r - 1)) - own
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
    """Test a table's symmetry, as McNemar does for 2 x 2. Two levels never confused add no degree of freedom."""
    both = table + table.T
    n_confused = int(np.count_nonzero(both > 0) - np.count_nonzero(both.diagonal())) // 2
    return ChiSquare(float(((table - table.T) ** 2 / np.maximum(both, 1)).sum() / 2), n_confused)


def mcnemar_exact_p(table: Floats) -> float:
    fewer, more = sorted((table[0, 1], table[1, 0]))
    return min(1.0, 2 * float(betainc(more, fewer + 1, 0.5))) if more else 1.0


def stuart_maxwell(table: Floats) -> ChiSquare:
    """Test that a table's two margins are equal. The rank, and so the df, is lower if levels were never confused."""
    covariance = -(table + table.T)
    np.fill_diagonal(covariance, covariance.diagonal() - covariance.sum(1))
    factor, pivots, rank, _ = dpstrf(covariance, tol=1e-13 * covariance.max())
    if not rank:
        return ChiSquare(0.0, 0)
    scores = dtrtrs(factor[:rank, :rank], (table.sum(1) - table.sum(0))[pivots[:rank] - 1], trans=1)[0]
    return ChiSquare(float(scores @ scores), int(rank))

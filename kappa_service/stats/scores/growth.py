"""Whether the error of a score depends on its size, as it does for most concentrations, counts and times."""

from typing import NamedTuple

import numpy as np

from kappa_service.arrays import Ints, totals
from kappa_service.stats.consensus.ranks import centred_midranks, spearman
from kappa_service.stats.scores.anova import Scores

_CLEAR_TREND = 2.33  # standard errors, which constant error passes one time in fifty
# Of the errors of the largest and the smallest third. Below it, one figure for all is exceeded at most about twice as
# often as it should be in either third.
_CLEAR_FACTOR = 1.5


class Growth(NamedTuple):
    """How the SD of a subject's scores goes with their mean, among the subjects that have two or more."""

    thirds: list[Ints]  # the rows of the subjects with the smallest, the middle and the largest means
    trend: float  # Spearman's correlation
    factor: float  # the pooled SD of the largest third, over that of the smallest
    is_clear: bool


def growth(scores: Scores) -> Growth:
    """Measure how the error of these scores changes with their size."""
    ratings, rows = scores.ratings, np.flatnonzero(scores.size > 1)
    mean = ratings.row_sums(scores.scores) / scores.size
    squares = ratings.row_sums((scores.scores - ratings.each(mean)) ** 2)[rows]
    frequency, df = ratings.frequency[rows], scores.size[rows] - 1
    # Rounding lets subjects with equal scores tie, in whatever order those were added up.
    mean, variance = mean[rows].round(14), (squares / df).astype(np.float32).astype(float)
    third = (3 * centred_midranks(mean, frequency) / frequency.sum() + 1.5).astype(np.intp)
    pooled = totals(third, frequency * squares, 3) / totals(third, frequency * df, 3)
    used = np.flatnonzero(np.bincount(third))
    trend, factor = spearman(mean, variance, frequency), float(np.sqrt(pooled[used[-1]] / pooled[used[0]]))
    is_large = factor > _CLEAR_FACTOR if trend > 0 else factor < 1 / _CLEAR_FACTOR
    # Among subjects picked for a high first score, a low mean implies a large error, even if error is constant.
    is_clear = is_large and abs(trend) * np.sqrt(scores.n_units - 1) > _CLEAR_TREND and not scores.selection
    return Growth([rows[third == part] for part in used], trend, factor, bool(is_clear))

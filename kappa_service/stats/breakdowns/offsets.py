"""Whether a rater is steadily higher or lower than the others on an ordered scale."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from kappa_service.arrays import Floats, Ints, distinct, totals
from kappa_service.study.ratings import Ratings

_FALSE_ALARMS = 0.01
_CLEAR_GAP = 0.1  # of the SD of all ratings
_FEWEST_SUBJECTS = 5


@dataclass(frozen=True)
class Offsets:
    """For each rater: their rating less the mean of the others' on the same subject. NaN if they share none."""

    mean: Floats
    se: Floats
    df: Floats
    clear: Ints  # the raters who stand out, the furthest first

    def limits(self, confidence: float) -> tuple[Floats, Floats]:
        margin = stdtrit(self.df, (1 + confidence) / 2) * self.se
        return self.mean - margin, self.mean + margin


def offsets(ratings: Ratings, positions: Floats, clusters: Ints | None) -> Offsets:
    """A paired t test for each rater. Every row has two or more ratings.

    One high rater makes all the others look low, so a rater also has to stand out from the median rater.
    """
    who, weight, m = ratings.who, ratings.weight, ratings.n_raters
    size = float(np.ptp(positions)) or 1.0
    x, r = (positions[ratings.level] - positions[ratings.level[0]]) / size, ratings.n_ratings[ratings.row]
    gap = (r * x - ratings.row_sums(x)[ratings.row]) / (r - 1)
    workload = totals(who, weight, m)
    workload[workload == 0] = np.nan
    mean = totals(who, weight * gap, m) / workload
    residual = gap - mean[who]
    if clusters is None:
        n, squares = workload, totals(who, weight * residual**2, m)
    else:
        examples, unit = distinct(clusters[ratings.row] * m + who, (clusters.max() + 1) * m)
        n, squares = (totals(who[examples], w, m) for w in (None, totals(unit, weight * residual) ** 2))
    # A few equal gaps are no proof of a steady one, so each rater's variance borrows one unit from everyone's.
    typical = np.nansum(squares) / max(np.nansum((n - 1) * (workload / n) ** 2), 1) * (workload / n) ** 2
    se, df = np.sqrt(squares + typical) / workload, np.where(n > 1, n - 1, np.nan)

    from_median = np.sign(mean) * (mean - (np.nanmedian(mean) if m > 2 else 0))
    apart = np.minimum(abs(mean), from_median)
    spread = np.sqrt(np.average((x - np.average(x, weights=weight)) ** 2, weights=weight))
    is_significant = stdtr(df, -apart / se) < _FALSE_ALARMS / 2 / max(m - 1, 1)
    clear = np.flatnonzero(is_significant & (apart > _CLEAR_GAP * spread) & (n >= _FEWEST_SUBJECTS))
    return Offsets(mean * size, se * size, df, clear[np.argsort(-apart[clear].round(12), kind="stable")])

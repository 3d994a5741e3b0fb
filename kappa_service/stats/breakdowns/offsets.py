"""Whether a rater is steadily higher or lower than the others on an ordered scale."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from kappa_service.arrays import Flags, Floats, Ints, distinct, totals
from kappa_service.lazy import lazy
from kappa_service.stats.scores.anova import Scores
from kappa_service.study.ratings import Ratings

_FALSE_ALARMS = 0.01
_CLEAR_GAP = 0.1  # of the SD of all ratings
_FEWEST_SUBJECTS = 5
# Scores are seldom normal, so this share of the model's correction counts as its standard error.
_MODEL_DOUBT = 0.25


@dataclass(frozen=True, eq=False)
class Offsets:
    """For each rater: their rating less the mean of the others' on the same subject. It is NaN if they share none.

    A second reader who sees only high scores rates those lower, by regression to the mean. So a gap counts only if it
    is also there in the offsets of the ICC's model, which allows for that. The model alone would not do, since it
    finds an offset in a reader who is given the truly severe cases.
    """

    scores: Scores
    mean: Floats
    se: Floats
    df: Floats

    @lazy
    def _modelled(self) -> Floats:
        """The mean gaps that the model's offsets give. Without gaps in the ratings they are the observed ones."""
        scores, ratings = self.scores, self.scores.given
        if ratings.is_complete or not scores.n_paired:
            return self.mean
        k = ratings.each(scores.size)
        gap = scores.fits.two_way.split_offsets()[1] * k / np.maximum(k - 1, 1) * scores.range
        return ratings.rater_sums(ratings.weight * gap) / ratings.rater_sums(ratings.weight * (k > 1))

    @property
    def _modelled_se(self) -> Floats:
        return np.hypot(self.se, _MODEL_DOUBT * (self._modelled - self.mean))

    def limits(self, confidence: float) -> tuple[Floats, Floats]:
        """Return the lower and upper limits of each rater's gap, which hold both the observed and the modelled one."""
        quantile = stdtrit(self.df, (1 + confidence) / 2)
        gaps, margins = np.array([self.mean, self._modelled]), quantile * np.array([self.se, self._modelled_se])
        return (gaps - margins).min(axis=0), (gaps + margins).max(axis=0)

    @lazy
    def clear(self) -> Ints:
        """The raters who stand out, the furthest first.

        One high rater makes all the others look low, so a rater also has to stand out from the median rater.
        """
        scores, m, side = self.scores, len(self.mean), np.sign(self.mean)
        weight = scores.ratings.weight
        spread = scores.range * np.sqrt(np.cov(scores.scores, aweights=weight, ddof=0))
        least_t = -stdtrit(self.df, _FALSE_ALARMS / 2 / max(m - 1, 1))

        def apart(gaps: Floats) -> Floats:
            return np.asarray(np.minimum(side * gaps, side * (gaps - (np.nanmedian(gaps) if m > 2 else 0))))

        def stands_out(gaps: Floats, se: Floats) -> Flags:
            return apart(gaps) > np.maximum(least_t * se, _CLEAR_GAP * spread)

        is_clear = stands_out(self.mean, self.se) & (self.df >= _FEWEST_SUBJECTS - 1)
        if is_clear.any():
            is_clear &= stands_out(self._modelled, self._modelled_se)
        clear = np.flatnonzero(is_clear)
        return clear[np.argsort(-(apart(self.mean)[clear] / scores.range).round(12), kind="stable")]


def offsets(ratings: Ratings, positions: Floats, clusters: Ints | None) -> Offsets:
    """Return each rater's mean gap from the others, with the standard error of a paired t test.

    Subjects with one rating have no gap, but they show how the others were chosen, so pass them too.
    """
    scores, m = Scores(ratings, positions), ratings.n_raters
    shared = np.flatnonzero(ratings.each(ratings.sizes > 1))
    who, weight, row = ratings.who[shared], ratings.weight[shared], ratings.row[shared]
    k = ratings.n_ratings[row]
    gap = (k * scores.scores[shared] - ratings.row_sums(scores.scores)[row]) / (k - 1)
    workload = totals(who, weight, m)
    workload[workload == 0] = np.nan
    mean = totals(who, weight * gap, m) / workload
    residual = gap - mean[who]
    if clusters is None:
        n, squares = workload, totals(who, weight * residual**2, m)
    else:
        examples, unit = distinct(clusters[row] * m + who, (clusters.max() + 1) * m)
        n, squares = (totals(who[examples], w, m) for w in (None, totals(unit, weight * residual) ** 2))
    # A few equal gaps are no proof of a steady one, so each rater's variance borrows one unit from everyone's.
    typical = np.nansum(squares) / max(np.nansum((n - 1) * (workload / n) ** 2), 1) * (workload / n) ** 2
    se, df = np.sqrt(squares + typical) / workload, np.where(n > 1, n - 1, np.nan)
    return Offsets(scores, mean * scores.range, se * scores.range, df)

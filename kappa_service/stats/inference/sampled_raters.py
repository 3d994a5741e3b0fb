"""Raters as a sample: the variance that comes from which raters were picked, by the jackknife over raters."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr, ndtri, stdtrit

from kappa_service.arrays import Floats
from kappa_service.stats.fit import Studies
from kappa_service.stats.inference.intervals import Interval, wald_limits
from kappa_service.stats.scores import jackknife
from kappa_service.stats.scores.jackknife import Curve


def rater_influence(without_each: Floats) -> Floats:
    """Return each rater's part in a figure, given its value without each. The squares sum to the jackknife variance."""
    m = len(without_each)
    return np.asarray((without_each.mean() - without_each) * np.sqrt((m - 1) / m))


def variance_of_single_ratings(study: Studies, kappa: float, d_e: float, chance_follows_margins: bool) -> float:
    """Return the sum over all ratings of the squared change in kappa without that one rating.

    Leaving out subjects and leaving out raters both count it (Cameron, Gelbach and Miller 2011). A subject's part in
    chance is taken as in Fleiss' kappa, which is near enough for every coefficient whose chance follows the margins.
    """
    ratings, distance = study.ratings, study.distance
    r, to_rest = ratings.each(ratings.n_ratings), distance.to_rest(ratings)
    to_pooled = distance.apply(ratings.mean_shares)[ratings.level]
    in_chance = 2 * to_pooled - ratings.mean_shares @ distance.apply(ratings.mean_shares)
    in_chance = (1 - kappa) * (in_chance if chance_follows_margins else np.full(len(r), d_e))
    apart, chance = (ratings.each(ratings.row_sums(values)) for values in (to_rest, in_chance))
    before = chance / r - apart / (r * (r - 1))
    after = np.where(r > 2, (chance - in_chance) / (r - 1) - (apart - 2 * to_rest) / ((r - 1) * (r - 2)), 0)
    return float(ratings.weight @ (after - before) ** 2 / (study.n[0] * d_e) ** 2)


@dataclass(frozen=True)
class RaterVariance:
    """What the draw of raters adds to a figure's variance over subjects. NaN where the figure hangs on one rater."""

    variance: float = 0
    df: float = np.inf

    @classmethod
    def of(cls, influence: Floats, workload: Floats, noise: float = 0) -> "RaterVariance":
        """Sum the raters' squared `influence`, and take the df from Kish's effective number of raters by `workload`.

        `noise` is the variance from single ratings, which the variance over subjects holds already. It is known far
        better than the raters' variance, so it is taken off by its normal quantile and not by Student's.
        """
        df = max(float(workload.sum() ** 2 / (workload @ workload)) - 1, 1)
        counted_twice = noise * (1 - 1 / len(workload)) * (ndtri(0.975) / stdtrit(df, 0.975)) ** 2
        return cls(float(np.maximum(influence @ influence - counted_twice, 0)), df)

    def total_se(self, se: float) -> float:
        return float(np.hypot(se, np.sqrt(self.variance)))

    def total_df(self, se: float) -> float:
        """Return Satterthwaite's degrees of freedom, where the subjects' part of the variance is taken as known."""
        return min(self.df * (1 + se**2 / max(self.variance, 1e-100)) ** 2, 1e6)

    def wald_limits(self, estimate: float, se: float, confidence: float) -> tuple[float, float]:
        """Return Wald's limits with the raters' variance added to `se`, which is over subjects alone."""
        if self.variance:
            confidence = 2 * float(ndtr(stdtrit(self.total_df(se), (1 + confidence) / 2))) - 1
        return wald_limits(estimate, self.total_se(se), confidence)

    def widened(self, interval: Interval | Curve | None, largest: float = 1) -> Interval | Curve | None:
        """Move each limit out, until its squared distance from the middle gains that of Student's t for the raters.

        This keeps the interval's skew. `largest` bounds the figure on both sides.
        """
        if interval is None or np.isnan(self.variance):
            return None
        if not self.variance:
            return interval
        sd = np.sqrt(self.variance)
        if isinstance(interval, Curve):
            return jackknife.widened(interval, self.variance, lambda z: sd * jackknife.student(z, self.df), largest)
        values = interval.values
        middle, t = np.median(values), stdtrit(self.df, (np.arange(len(values)) + 0.5) / len(values))
        moved = middle + np.sign(t) * np.hypot(values - middle, sd * t)
        return replace(interval, values=moved.clip(min(values[0], -largest), max(values[-1], largest)))

"""Intervals and tests, from resamples or from a standard error.

The default interval, `smoothed`, is a Bayesian bootstrap (Rubin 1981) with a weak prior. Each estimator gives subject i
of n an observed and a chance disagreement, o_i and e_i; for Cohen's kappa they are its cell's D_ab and e_ab.

The prior is a few pseudo-subjects, which stand for what a small study may have missed. Each has m ratings, which is the
subjects' mean number, rounded. One is unanimous on each of the k levels that were used. One is split evenly between
each two of them, a and b: both ways round if m is odd, and for Cohen's kappa. They get their o and e from the same
formula with the margins of the data, but no e is below 0. With c = sqrt(2 / m), and S the sum of D_ab over the split
ones, a resample draws a weight w for each subject and pseudo-subject:

    a subject         Gamma(shape 1,                  scale 1)
    unanimous         Gamma(shape c / k,              scale 1)
    split on a and b  Gamma(shape 0.225 c D_ab / S,   scale 2)

    kappa* = 1 - sum(w o) / sum(w e),  and no less than -1 unless the estimate is.

At the confidence 1 - alpha, the limits are the quantiles q and 1 - q of kappa*, stretched if need be to hold the
estimate. Here q = Phi(t), and t is the alpha / 2 quantile of Student's t on n - 1 degrees of freedom.

prior.py makes the pseudo-subjects, of which a long scale gets a sample, and Conger's kappa smaller split ones.
resampling.py draws the weights. clusters.py allows for clusters, and n is then Kish's effective number, as it is where
subjects weigh differently. `percentile` and `bca` are the classic bootstrap, with multinomial weights and no prior.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from kappa_service.arrays import Floats
from kappa_service.stats.inference.resampling import BootstrapPlan, Resampled, contrast, resample
from kappa_service.stats.influence import Fit

LANDIS_KOCH = {"poor": 0.0, "slight": 0.2, "fair": 0.4, "moderate": 0.6, "substantial": 0.8, "almost perfect": np.inf}
_UPPER_LIMITS = np.array(list(LANDIS_KOCH.values())) + 1e-12  # a band includes its upper limit, rounding aside

LimitsAt = Callable[[float], tuple[float, float]]  # an interval's limits at any confidence


@dataclass(frozen=True)
class Interval:
    """A bootstrap distribution, with what each method needs to turn it into limits."""

    method: str
    estimate: float
    values: Floats  # the resamples that have a kappa, sorted
    linearised: bool
    groups: int | None
    df: float  # smoothed: of Student's t
    acceleration: float  # bca

    def limits(self, confidence: float) -> tuple[float, float]:
        tail = (1 - confidence) / 2
        if self.method == "percentile":
            return self._quantile(tail), self._quantile(1 - tail)
        if self.method == "bca":
            return self._quantile(self._corrected(tail)), self._quantile(self._corrected(1 - tail))
        # The smoothed interval reaches out as far as Student's t would, and always holds the estimate.
        tail = float(ndtr(stdtrit(self.df, tail)))
        return min(self._quantile(tail), self.estimate), max(self._quantile(1 - tail), self.estimate)

    def below(self, values: Floats) -> Floats:
        """Return the share of resamples that are no more than each of these values."""
        return self.values.searchsorted(values, "right") / len(self.values)

    def _corrected(self, share: float) -> float:
        """Return the BCa percentile for a nominal one (Efron 1987). Ties with the estimate count as half below it."""
        n = len(self.values)
        twice_below = self.values.searchsorted([self.estimate - 1e-12, self.estimate + 1e-12]).sum()
        bias = ndtri(min(max(twice_below, 1), 2 * n - 1) / (2 * n))
        z = bias + ndtri(share)
        return float(ndtr(bias + z / max(1 - self.acceleration * z, 1e-9)))

    def _quantile(self, share: float) -> float:
        """Return numpy's default quantile of the resamples, without its overhead on an array that is sorted."""
        whole, fraction = divmod(share * (len(self.values) - 1), 1)
        below, above = self.values.item(int(whole)), self.values.item(min(int(whole) + 1, len(self.values) - 1))
        return below + fraction * (above - below)


def intervals(fit: Fit, plan: BootstrapPlan) -> Iterator[Interval | None]:
    """Yield the interval of each study of a fit, or None for a study that has no kappa or only one unit."""
    return _intervals([fit], [(fit, fit.influence)], resample([fit], plan), plan)


def difference_interval(a: Fit, b: Fit, paired: bool, plan: BootstrapPlan) -> Interval | None:
    """Return the interval of the kappa of `a` less that of `b`. Paired fits must be on the same units."""
    if paired:
        resampled = resample([a, b], plan)
    else:
        first, second = next(resample([a], plan)), next(resample([b], plan, stream=1))
        linearised, groups = first.linearised or second.linearised, first.groups or second.groups
        resampled = iter([Resampled(first.values - second.values, linearised, groups)])
    return next(_intervals([a, b], difference_samples(a, b, paired), resampled, plan))


Samples = Sequence[tuple[Fit, Floats]]  # independent samples, each with its units' influence on one figure


def difference_samples(a: Fit, b: Fit, paired: bool) -> Samples:
    if paired:
        return [(max(a, b, key=lambda fit: (fit.ddof, fit.n_subjects[0])), a.influence - b.influence)]
    return [(a, a.influence), (b, -b.influence)]


def _intervals(
    fits: Sequence[Fit], samples: Samples, resampled: Iterator[Resampled], plan: BootstrapPlan
) -> Iterator[Interval | None]:
    estimates = contrast([fit.kappa for fit in fits])
    n = np.min([fit.n_informative for fit in fits], axis=0)
    df = np.sum([_effective_units(fit) - 1 for fit, _ in samples], axis=0)
    acceleration = np.zeros(len(n))
    if plan.method == "bca":
        second, third = (np.sum([fit.total(u**power) for fit, u in samples], axis=0) for power in (2, 3))
        acceleration = np.where(second > 1e-22 / n, third / (6 * second**1.5), 0)
    is_defined = np.isfinite(estimates) & (n > 1)
    figures = zip(is_defined.tolist(), estimates.tolist(), df.tolist(), acceleration.tolist(), strict=True)
    for (values, linearised, groups), (defined, estimate, *shape) in zip(resampled, figures, strict=True):
        values = np.sort(values)
        values = values[: values.searchsorted(np.inf)]  # NaN sorts last
        yield Interval(plan.method, estimate, values, linearised, groups, *shape) if defined and len(values) else None


def _effective_units(fit: Fit) -> Floats:
    """Return Kish's (1965) effective number of units, which is below their number where they differ in size."""
    return np.minimum(fit.n_informative, np.maximum(fit.total_size**2 / fit.total(fit.size**2), 2))


def degrees_of_freedom(samples: Samples) -> Floats:
    """Return Satterthwaite's degrees of freedom for a figure's variance, which are few where few units carry it."""
    variance, its_variance, most = np.zeros((3, len(samples[0][0])))
    for fit, influence in samples:
        total = fit.total(influence**2)
        variance += total
        its_variance += fit.total((influence**2 - (total / fit.n_units)[fit.study]) ** 2)
        most += fit.n_informative - 1
    return np.fmin(most, 2 * variance**2 / its_variance)


def wald_limits(estimate: float, se: float, confidence: float) -> tuple[float, float]:
    """Return the estimate plus and minus z standard errors, cut at 1, and at -1 unless the estimate is lower."""
    margin = float(ndtri((1 + confidence) / 2)) * se
    return max(estimate - margin, -1.0 if estimate >= -1 else -np.inf), min(estimate + margin, 1.0)


def two_sided_p(z: float, df: float | None = None) -> float:
    return float(2 * (ndtr(-abs(z)) if df is None else stdtr(df, -abs(z))))


def inverted_p(limits: LimitsAt, bar: float, confidence: float, least: float) -> float:
    """Return the least 1 - confidence at which an interval excludes the bar, down to about `least`.

    The search starts at the given confidence, so that the p-value and that interval never disagree.
    """

    def excludes(alpha: float) -> bool:
        lower, upper = limits(1 - alpha)
        return bar < lower or bar > upper

    alpha = round(1 - confidence, 12)
    lower, upper = limits(confidence)
    # Bisect between an alpha whose interval covers the bar, and one whose interval misses it.
    covers, misses = (min(least, alpha / 2), alpha) if bar < lower or bar > upper else (alpha, 1.0)
    for _ in range(24):
        middle = (covers * misses) ** 0.5
        covers, misses = (covers, middle) if excludes(middle) else (middle, misses)
    return 1.0 if misses == 1 else float((covers * misses) ** 0.5)


def band_of(kappa: float) -> str:
    return list(LANDIS_KOCH)[int(_UPPER_LIMITS.searchsorted(kappa))]


def band_probabilities(below: Callable[[Floats], Floats]) -> Floats:
    """Return the probability of each Landis-Koch band, given the function for the chance of a kappa up to a value."""
    return np.asarray(np.diff(below(_UPPER_LIMITS[:-1]), prepend=0, append=1))


def normal_below(kappa: float, se: float, values: Floats) -> Floats:
    """Return the chance of a kappa up to each value, under a normal distribution that is cut off at 1 (Gwet 2014)."""
    return np.asarray(ndtr((values - kappa) / se) / ndtr((1 - kappa) / se))

"""Intervals and tests, from resamples or from a standard error."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from schemas.ratings import Floats
from service.stats.bootstrap import Plan, Resampled, contrast, resample
from service.stats.fit import Fit

LANDIS_KOCH = {"poor": 0.0, "slight": 0.2, "fair": 0.4, "moderate": 0.6, "substantial": 0.8, "almost perfect": np.inf}
_UPPER_LIMITS = np.array(list(LANDIS_KOCH.values())) + 1e-12  # a band includes its upper limit, rounding aside


@dataclass(frozen=True)
class Interval:
    lower: float
    upper: float
    values: Floats  # the defined resamples, sorted
    groups: int | None


def intervals(fits: Sequence[Fit], plan: Plan) -> Iterator[Interval | None]:
    """For each problem, the interval of one fit's kappa, or of the difference between two on the same units."""
    first, estimates = fits[0], contrast([fit.kappa for fit in fits])
    skews, dfs = np.zeros(len(estimates)), first.n_informative - 1
    if plan.method == "bca":
        skews = _acceleration(*_moments(first.frequency, contrast([fit.influence for fit in fits])))
    if plan.smoothed and not len(first.prior):  # continuous scores: with no prior, the widening has more to do
        dfs = degrees_of_freedom([(first, contrast([fit.influence for fit in fits]))])
    for found, estimate, df, skew in zip(resample(fits, plan), estimates, dfs, skews, strict=True):
        yield None if found is None else _interval(found, plan, estimate, df, skew)


def degrees_of_freedom(samples: Sequence[tuple[Fit, Floats]]) -> Floats:
    """Satterthwaite's, for a variance summed from independent samples' influence values: few, where
    few units carry it.
    """
    variance, unsteadiness, most = np.zeros((3, len(samples[0][0].n)))
    for fit, influence in samples:
        total = (fit.frequency * influence**2).sum(0)
        variance += total
        unsteadiness += (fit.frequency * (influence**2 - total / fit.n) ** 2).sum(0)
        most += fit.n_informative - 1
    return np.fmin(most, 2 * variance**2 / unsteadiness)


def independent_interval(a: Fit, b: Fit, plan: Plan) -> Interval | None:
    """The interval of a - b, where each is resampled on its own."""
    first, second = next(resample([a], plan)), next(resample([b], plan, stream=1))
    if not (first and second):
        return None
    moments = _moments(a.frequency, a.influence) + _moments(b.frequency, -b.influence)
    found = Resampled(first.values - second.values, first.groups or second.groups)
    df = a.n_informative[0] + b.n_informative[0] - 2
    return _interval(found, plan, a.kappa[0] - b.kappa[0], df, _acceleration(*moments)[0])


def _moments(frequency: Floats, influence: Floats) -> Floats:
    squares = frequency * influence**2
    return np.array([squares.sum(0), (squares * influence).sum(0)])


def _acceleration(second: Floats, third: Floats) -> Floats:
    """Efron (1987), from the influence values."""
    return np.nan_to_num(third / (6 * second**1.5))


def _interval(found: Resampled, plan: Plan, estimate: float, df: float, acceleration: float) -> Interval | None:
    values = np.sort(found.values)
    values = values[: values.searchsorted(np.inf)]  # NaN sorts last
    if not len(values):
        return None
    tail = (1 - plan.confidence) / 2
    if plan.smoothed:
        tail = float(ndtr(stdtrit(df, tail)))
    tails = [tail, 1 - tail]
    if plan.method == "bca":
        below = values.searchsorted(estimate - 1e-12) + values.searchsorted(estimate + 1e-12)
        bias = ndtri(np.clip(below, 1, 2 * len(values) - 1) / (2 * len(values)))
        z = bias + ndtri(tails)
        tails = ndtr(bias + z / np.maximum(1 - acceleration * z, 1e-9)).tolist()
    lower, upper = (_quantile(values, share) for share in tails)
    if plan.smoothed:
        lower, upper = min(lower, float(estimate)), max(upper, float(estimate))
    return Interval(lower, upper, values, found.groups)


def _quantile(ordered: Floats, share: float) -> float:
    """As numpy's default, without its overhead on an array that is already sorted."""
    whole, fraction = divmod(share * (len(ordered) - 1), 1)
    below, above = ordered[int(whole)], ordered[min(int(whole) + 1, len(ordered) - 1)]
    return float(below + fraction * (above - below))


def wald_limits(estimate: float, se: float, confidence: float) -> tuple[float, float]:
    """Cut at 1, and at -1 unless the estimate is lower."""
    margin = float(ndtri((1 + confidence) / 2)) * se
    return max(estimate - margin, -1.0 if estimate >= -1 else -np.inf), min(estimate + margin, 1.0)


def two_sided_p(z: float, df: float | None = None) -> float:
    return float(2 * (ndtr(-abs(z)) if df is None else stdtr(df, -abs(z))))


def band_of(kappa: float) -> str:
    return list(LANDIS_KOCH)[int(_UPPER_LIMITS.searchsorted(kappa))]


def band_probabilities(kappa: float, se: float, interval: Interval | None) -> Floats | None:
    """The share of resamples in each band; without any, that of a normal cut off at 1 (Gwet 2014)."""
    if interval:
        below = interval.values.searchsorted(_UPPER_LIMITS, "right") / len(interval.values)
    elif se > 0:
        below = ndtr((np.minimum(_UPPER_LIMITS, 1) - kappa) / se) / ndtr((1 - kappa) / se)
    else:
        return None
    return np.asarray(np.diff(below, prepend=0))

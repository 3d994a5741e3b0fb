"""Intervals for variances and their ratios that hold on scores which are not normal.

The log of a variance ratio is near normal, but its spread depends on the scores' tails, which F intervals take for
granted. The jackknife measures it (Arvesen and Schmitz 1970), with allowances for what a small study has not seen.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri, stdtrit, zeta

from kappa_service.arrays import Floats

# These were set by simulation; docs/calibration.md has the result. A small study tends to lack the extreme subjects,
# so the upper limit needs the larger allowances.
NORMAL_THEORY_WEIGHTS = 10, 100  # down and up, in subjects: the pull of normal theory on a lower jackknife variance
UNSEEN_TAIL = 3.0  # the upper limit's variance gains (this / n)^2
SKEW_STRETCH = 0.25  # the longer tail is stretched by exp(this x skewness x z)
EASING = 0.5  # in a difference, z is multiplied by 1 - this / sqrt(n)

# Where one subject holds nearly all of a variance, the jackknife of its log has no bound. These three give it one.
_LARGEST_CHANGE, _FEWEST_DF, _LARGEST_SKEWNESS = 1.0, 4, 0.5
_GRID = np.linspace(-8, 8, 321)


@dataclass(frozen=True)
class Curve:
    """An estimate with its confidence limits at every level.

    `at` takes normal scores to limits: -1.96 and 1.96 give the 95% interval, and 0 gives the estimate.
    """

    estimate: float
    se: float
    at: Callable[[Floats], Floats]

    def limits(self, confidence: float) -> tuple[float, float]:
        """Return the lower and upper limits of the two-sided interval."""
        z = ndtri((1 + confidence) / 2)
        lower, upper = self.at(np.array([-z, z])).tolist()
        return lower, upper

    def below(self, values: Floats) -> Floats:
        """Return the confidence that the true value is no more than each of these."""
        return np.asarray(ndtr(np.interp(values, self.at(_GRID), _GRID)))

    def mapped(self, rising: Callable[[Floats], Floats], slope: float = np.nan) -> "Curve":
        """Return the curve of a rising function of the estimate. Its `slope` at the estimate gives the SE."""
        return Curve(float(rising(np.array(self.estimate))), self.se * slope, lambda z: rising(self.at(z)))


def student(z: Floats, df: Floats | float) -> Floats:
    """Return the quantiles of t that have the same tails as these normal scores."""
    return np.asarray(-np.sign(z) * stdtrit(df, ndtr(-abs(z))))


def log_variance(df: Floats | float) -> Floats:
    """Return the variance of the log of a mean square of normal scores, which is trigamma(df / 2)."""
    return np.asarray(zeta(2, df / 2))


@dataclass(frozen=True)
class LogSpread:
    """The uncertainty of the log of an estimate, downwards and upwards. Each field may hold one value or many."""

    jackknife_variance: Floats
    se_down: Floats
    se_up: Floats
    df: Floats
    skewness: Floats

    @classmethod
    def of(cls, powers: Floats, n: Floats, normal_variance: Floats) -> "LogSpread":
        """Find the spread from the sums of the 2nd, 3rd and 4th `powers` of the influence of `n` units."""
        second, third, fourth = powers
        jackknife = second * (n - 1) / n
        shortfall = np.maximum(normal_variance - jackknife, 0)
        down, up = (jackknife + shortfall * weight / (n + weight) for weight in NORMAL_THEORY_WEIGHTS)
        satterthwaite = np.maximum(2 / np.maximum(fourth / second**2 - 1 / n, 0), _FEWEST_DF)
        skewness = np.where(second > 0, third / second**1.5, 0).clip(-_LARGEST_SKEWNESS, _LARGEST_SKEWNESS)
        return cls(
            jackknife, np.sqrt(down), np.sqrt(up + (UNSEEN_TAIL / n) ** 2), np.fmin(n - 1, satterthwaite), skewness
        )

    def of_study(self, i: int) -> "LogSpread":
        """Pick one study from a spread that holds many."""
        return LogSpread(self.jackknife_variance[i], self.se_down[i], self.se_up[i], self.df[i], self.skewness[i])

    def at(self, z: Floats) -> Floats:
        """Return what to add to the log for the limit at each normal score. The longer tail is stretched."""
        se = np.where(z > 0, self.se_up, self.se_down)
        stretch = np.exp(SKEW_STRETCH * np.maximum(self.skewness * z, 0))
        return np.asarray(np.clip(student(z, self.df) * se * stretch, -200, 200))


def log_changes(shares_left: Floats) -> Floats:
    """Return how far the log of an estimate falls without each unit, given the share of the estimate that is left."""
    bounded = np.clip(shares_left, np.exp(-_LARGEST_CHANGE), np.exp(_LARGEST_CHANGE))
    return np.where(np.isnan(bounded), 0, -np.log(bounded))


def log_spread(shares_left: Floats, count: Floats, n: float, normal_variance: Floats) -> LogSpread:
    """Find the spread from the share of an estimate that is left without each unit, which stands for `count` alike."""
    influence = log_changes(shares_left)
    influence -= count @ influence / count.sum()
    squares = influence * influence
    weighted = count * squares
    powers = np.array([weighted.sum(), weighted @ influence, weighted @ squares])
    return LogSpread.of(powers, np.array(n, float), normal_variance)


def correlation(first: Floats, second: Floats, count: Floats) -> float:
    """Return the correlation of two estimates from each unit's influence on both, or 0 if either does not vary."""
    first, second = (values - count @ values / count.sum() for values in (first, second))
    scale = np.sqrt((count @ first**2) * (count @ second**2))
    return float(np.clip(count @ (first * second) / scale, -1, 1)) if scale > 0 else 0.0


def difference(a: Curve, b: Curve, correlation: float, n: float = np.inf) -> Curve:
    """Return the curve of a - b. Its limits come from those of each side, so it keeps their asymmetry (Zou 2007).

    A correlation shortens the limits as it does the SE. Where each side has allowances for a study of `n` units, both
    seldom need them at once, so they are eased.
    """
    variance = a.se**2 + b.se**2
    balance = 2 * a.se * b.se / variance if variance > 0 else 0.0  # 1 for equal SEs
    share = max(1 - correlation * balance, 0)
    shortened, eased = np.sqrt(max(share, n**-2)), 1 - EASING * balance / np.sqrt(n)

    def at(z: Floats) -> Floats:
        reach = shortened * np.hypot(a.at(eased * z) - a.estimate, b.at(-eased * z) - b.estimate)
        return np.asarray(a.estimate - b.estimate + np.sign(z) * reach)

    return Curve(a.estimate - b.estimate, float(np.sqrt(share * variance)), at)


def widened(curve: Curve, variance: float, reach: Callable[[Floats], Floats], bound: float) -> Curve:
    """Add an independent error, which alone would put the limits `reach` away. They stay within `bound`."""

    def at(z: Floats) -> Floats:
        limits = curve.estimate + np.sign(z) * np.hypot(curve.at(z) - curve.estimate, reach(z))
        return np.asarray(np.clip(limits, min(curve.estimate, -bound), max(curve.estimate, bound)))

    return Curve(curve.estimate, float(np.sqrt(curve.se**2 + variance)), at)

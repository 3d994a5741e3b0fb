"""How many subjects an ICC needs, under the interval that icc.py gives it.

m raters score n subjects. With the error of one score as the unit, the subjects' variance is ICC / (1 - ICC), and a
share of the error is the raters' steady offsets. The mean squares B, J and E then follow chi-square laws. An even
lattice over those laws stands for all the studies that could happen, and each gets the interval's own limits.
"""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from kappa_service.arrays import Floats
from kappa_service.stats.inference.planning import FEWEST_SUBJECTS
from kappa_service.stats.scores.icc import limits_at, pool_factor
from kappa_service.stats.scores.jackknife import LogSpread, log_variance

MOST_SUBJECTS = 10**9
# Multiples of the roots of primes fill a cube evenly. A row holds normal scores for one source of chance.
_LATTICE = ndtri(np.outer(np.sqrt([2, 3, 5, 7, 11]), np.arange(1, 2001)) % 1)


def _mean_square(z: Floats, df: float) -> Floats:
    """Return a chi-square over its degrees of freedom, at normal scores `z` (Wilson and Hilferty)."""
    return np.asarray(np.maximum(1 - 2 / (9 * df) + z * np.sqrt(2 / (9 * df)), 0.01) ** 3)


@dataclass(frozen=True)
class PlannedScores:
    """All that is assumed of a study of scores, except for its number of subjects."""

    icc: float
    n_raters: int
    offsets_share: float  # of the error of one score
    raters_sampled: bool
    confidence: float
    tails: float = 1.0  # the variance of the estimate's log, over what normal scores would give

    def limits(self, n: int) -> tuple[Floats, Floats]:
        """Return the lower and the upper limit of each study of n subjects."""
        m, residual = self.n_raters, 1 - self.offsets_share
        of_b, of_e, along_offsets, across_offsets, of_jackknife = _LATTICE
        df_b, df_e = (n - 1) / self.tails, (n - 1) * (m - 1) / self.tails
        b = (m * self.icc / (1 - self.icc) + residual) * _mean_square(of_b, df_b)
        e = residual * _mean_square(of_e, df_e)
        j = (np.sqrt(n * (m - 1) * self.offsets_share) + np.sqrt(residual) * along_offsets) ** 2
        j = (j + (residual * (m - 2) * _mean_square(across_offsets, m - 2) if m > 2 else 0)) / (m - 1)
        within = (j + (n - 1) * e) / n

        # A subject's influence is one chi-square less another, whose cumulants give the jackknife's own moments.
        varying = residual * (2 - residual)
        normal = log_variance(n - 1) + varying * log_variance(n * (m - 1))
        k = varying / (m - 1)
        skewness, excess = 8**0.5 * (1 - k * k) / (1 + k) ** 1.5, 12 * (1 + k**3) / (1 + k) ** 2
        second = self.tails * normal * _mean_square(of_jackknife, 2 * n / (excess + 2))
        powers = np.array([second, second**1.5 * skewness / n**0.5, second**2 * (excess + 3) / n])
        spread = LogSpread.of(powers, np.array(float(n)), normal)

        def at(z: Floats) -> Floats:
            pool_error = 1 + j / (n * within) * (pool_factor(-z, m - 1) - 1) if self.raters_sampled else None
            return limits_at(z, b / m / within, e / m / within, spread, pool_error)

        z = np.array(ndtri((1 + self.confidence) / 2))
        return at(-z), at(z)

    def subjects_for_width(self, half_width: float) -> int | None:
        """Return the fewest subjects with which the interval has this half-width on average; None if none do."""
        return self._fewest(lambda lower, upper: np.mean(upper - lower) <= 2 * half_width)

    def subjects_for_power(self, bar: float, power: float) -> int | None:
        """Return the fewest subjects with which the interval lies above the bar with this chance; None if none do."""
        return self._fewest(lambda lower, _: np.mean(lower > bar) >= power)

    def _fewest(self, suffice: Callable[[Floats, Floats], np.bool_]) -> int | None:
        def is_enough(n: int) -> bool:
            return bool(suffice(*self.limits(n)))

        most = FEWEST_SUBJECTS
        while not is_enough(most):
            if (most := 4 * most) > MOST_SUBJECTS:
                return None
        return bisect_left(range(most), True, max(most // 4, FEWEST_SUBJECTS), key=is_enough)

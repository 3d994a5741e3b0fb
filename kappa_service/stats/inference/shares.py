"""Intervals for shares: percent agreement, specific agreement, accuracy, sensitivity and the like.

A share is sum(part) / sum(whole) over independent units, which are subjects or clusters. Its interval is Clopper and
Pearson's on the effective number of trials (Korn and Graubard 1998). For yes-or-no units, that is their number.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, ndtri, stdtrit

from kappa_service.arrays import Floats

# A few units that happen to be alike must not pass for many trials, so the design effect is shrunk a little towards 1.
_SHRINKAGE = 0.15


class ShareSums(NamedTuple):
    """For each share, sums over its units."""

    part: Floats
    whole: Floats
    part_squared: Floats
    product: Floats
    whole_squared: Floats

    @property
    def share(self) -> Floats:
        return np.minimum(np.maximum(self.part, 0) / np.where(self.whole > 0, self.whole, np.nan), 1)

    def with_heavy_unit(self, weight: Floats, outcome: int) -> "ShareSums":
        """Add up to half a unit of this weight, as far as it outweighs those that were seen. A success is 1."""
        count = np.maximum(1 - self.whole_squared / np.maximum(self.whole * weight, 1e-12), 0) / 2 * (self.whole > 0)
        terms = weight * outcome, weight, weight**2 * outcome, weight**2 * outcome, weight**2
        return ShareSums(*(total + count * term for total, term in zip(self, terms, strict=True)))


def share_limits(
    sums: ShareSums, confidence: float, clustered: bool = False, unseen: float = 0
) -> tuple[Floats, Floats]:
    """Return the lower and upper confidence limit of each share, or NaN where its whole is 0.

    The upper limit allows for one more success. Where the most that a unit can add to the part, `unseen`, is more
    than that, it allows for so much (as Fay and Feuer 1997 do for weighted counts).
    """
    share, tail = sums.share, (1 - confidence) / 2
    unit = sums.whole_squared / np.where(sums.whole > 0, sums.whole, np.nan)
    n = sums.whole / unit  # Kish's effective number of units
    squares = np.maximum(sums.part_squared - 2 * share * sums.product + share**2 * sums.whole_squared, 0) / unit**2
    trials = n * (n * share * (1 - share) + _SHRINKAGE) / (squares + _SHRINKAGE)
    if clustered:
        trials = np.maximum(trials * (ndtri(tail) / stdtrit(np.maximum(n - 1, 1), tail)) ** 2, np.minimum(trials, n))
    hits, misses = trials * share, trials * (1 - share)
    lower = np.where(hits == 0, 0, betaincinv(hits, misses + 1, tail))
    one_more = np.maximum(unseen * trials / sums.whole, 1)
    return lower, np.where(misses == 0, 1, betaincinv(hits + one_more, misses, 1 - tail))

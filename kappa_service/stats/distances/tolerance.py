"""Scores that agree if they lie within a tolerance of each other, and otherwise disagree in full."""

import numpy as np

from kappa_service.arrays import Floats, Ints
from kappa_service.stats.distances import Distance


class BeyondTolerance(Distance):
    """The scores near any one are a run of the sorted scores. A level with no score (NaN) is near only itself."""

    def __init__(self, scores: Floats, tolerance: float) -> None:
        self.size, self._order = len(scores), scores.argsort()
        self._rank, rising = self._order.argsort(), scores[self._order]
        reach = tolerance + 4 * np.spacing(abs(scores) + tolerance)  # In floating point, 0.4 - 0.1 is more than 0.3.
        self._first = np.where(np.isnan(scores), self._rank, rising.searchsorted(scores - reach))
        self._stop = np.where(np.isnan(scores), self._rank + 1, rising.searchsorted(scores + reach, "right"))

    def between(self, a: Ints, b: Ints) -> Floats:
        return ((self._rank[b] < self._first[a]) | (self._rank[b] >= self._stop[a])).astype(float)

    def apply(self, margins: Floats, power: int = 1) -> Floats:
        below = np.insert(margins[..., self._order].cumsum(-1), 0, 0, axis=-1)
        return np.asarray(below[..., -1:] - below[..., self._stop] + below[..., self._first])

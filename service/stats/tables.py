"""Many two-rater tables at once, and Cohen's kappa of each."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from schemas.arrays import Flags, Floats, Ints, distinct, starts_of, totals
from schemas.lazy import lazy
from schemas.ratings import Ratings, paired_ratings
from service.stats.distances import Distance
from service.stats.estimators.cohen import COHEN
from service.stats.fit import Fit, fit_patterns, on_used_levels
from service.stats.matrices import chunks
from service.stats.model import Scale
from service.stats.weighting import MOSTLY_EMPTY, Weighting


@dataclass(frozen=True, eq=False)
class Tables:
    """Table t has the cells starts[t] to starts[t + 1]. A cell may be listed more than once."""

    keys: Ints  # g * n_raters + h for the raters g and h, rising
    starts: Ints
    first: Ints
    second: Ints
    count: Floats
    study: Ratings

    @lazy
    def n(self) -> Floats:
        return np.add.reduceat(self.count, self.starts[:-1])

    def where(self, keep: Flags) -> "Tables":
        if keep.all():
            return self
        sizes = np.diff(self.starts)
        cells = keep.repeat(sizes).nonzero()[0]
        first, second, count = self.first.take(cells), self.second.take(cells), self.count.take(cells)
        return Tables(self.keys[keep], starts_of(sizes[keep]), first, second, count, self.study)

    def fits(self, distance: Distance, smoothed: bool = False) -> Iterator[Fit]:
        """Cohen's kappa of each table, in batches that stay in the processor's cache."""
        k, scale = self.study.n_levels, Scale(distance, distance)
        for tables in chunks(len(self.keys), len(self.count) / max(len(self.keys), 1) + distance.width / 4, 1 << 16):
            starts = self.starts[tables.start : tables.stop + 1]
            part = slice(starts[0], starts[-1])
            first, second, count = self.first[part], self.second[part], self.count[part]
            if k * k * (len(starts) - 1) <= MOSTLY_EMPTY * len(count):
                cells, unit = cell_patterns(first, second, count, k)
            else:
                cells, unit = paired_ratings(first, second, count, k), np.arange(len(count))
            used = on_used_levels(cells, scale, self.study)  # so that a table's prior does not depend on its batch
            yield fit_patterns(COHEN, *used, smoothed, Weighting(starts - starts[0], unit, count, len(cells)))


def cell_patterns(first: Ints, second: Ints, count: Floats, k: int) -> tuple[Ratings, Ints]:
    """The distinct cells as two-rater patterns, and which of them each given cell is."""
    places, row = distinct(first * k + second, k * k)
    return paired_ratings(first.take(places), second.take(places), totals(row, count, len(places)), k), row

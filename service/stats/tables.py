"""Many two-rater tables at once, and Cohen's kappa of each."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from schemas.arrays import Floats, Ints, distinct, totals
from schemas.lazy import lazy
from schemas.ratings import Ratings, paired_ratings
from service.stats.estimators.cohen import COHEN
from service.stats.fit import Fit, fit_patterns
from service.stats.model import Scale
from service.stats.patterns import from_entries
from service.stats.units import on_distinct_units, on_units
from service.stats.weighting import MOSTLY_EMPTY, Grid, Weighting


@dataclass(frozen=True, eq=False)
class Listing:
    """Some tables, subject by subject: table t has the entries starts[t] to starts[t + 1], in the order of the rows."""

    starts: Ints
    cell: Ints  # the first rater's level x the number of levels + the second's
    row: Ints

    def __len__(self) -> int:
        return len(self.starts) - 1

    def each(self, values: Ints) -> Ints:
        return values.repeat(np.diff(self.starts))


@dataclass(frozen=True, eq=False)
class Tables:
    """Fits tables that come from `ratings`, whose levels and `scale` come from `on_used_levels`."""

    ratings: Ratings
    scale: Scale
    clusters: Ints | None  # each row's, rising
    resampled: bool
    smoothed: bool

    def fits(self, batches: Iterable[Listing | Floats]) -> Iterator[Fit]:
        """A batch is listed, or else counted already as a (tables, cells) matrix."""
        return (self._listed(batch) if isinstance(batch, Listing) else self._counted(batch) for batch in batches)

    def _counted(self, counts: Floats) -> Fit:
        return replace(self._on_every_cell, weighting=(Weighting if self.resampled else Grid).of(counts))

    @lazy
    def _on_every_cell(self) -> Fit:
        k = self.ratings.n_levels
        return fit_patterns(COHEN, _as_patterns(np.arange(k * k), k), self.scale, self.smoothed)

    @lazy
    def _counts_once(self) -> bool:
        return bool((self.ratings.frequency == 1).all())

    def _listed(self, listing: Listing) -> Fit:
        k, n = self.ratings.n_levels, len(listing)
        count = None if self._counts_once else self.ratings.frequency.take(listing.row)
        if not self.resampled and k * k * n <= 2 * len(listing.cell):
            entry = listing.each(np.arange(n) * k * k) + listing.cell
            fit = self._counted(totals(entry, count, k * k * n).reshape(n, -1))
        else:
            cells, weighting, entry = self._on_own_cells(listing, count)
            fit = fit_patterns(COHEN, _as_patterns(cells, k), self.scale, self.smoothed, weighting)
        return fit if self.clusters is None else self._by_cluster(fit, listing, entry, count, self.clusters)

    def _on_own_cells(self, listing: Listing, count: Floats | None) -> tuple[Ints, Weighting, Ints]:
        """The cells that serve as units, how the tables hold them, and the entry that each listed subject became."""
        k, n, cells = self.ratings.n_levels, len(listing), listing.cell
        entry = unit = np.arange(len(cells))
        if self.resampled or k * k * n <= MOSTLY_EMPTY * len(cells):
            places, unit = distinct(cells, k * k)
            cells = cells.take(places)
        if not self.resampled:
            return (
                cells,
                Weighting(listing.starts, unit, np.ones(len(unit)) if count is None else count, len(cells)),
                entry,
            )
        table = listing.each(np.arange(n))
        weighting = Weighting.of_rows(from_entries(table, unit, count, np.ones(n), len(cells)))
        return cells, weighting, entry if self.clusters is None else weighting.entry_of(table, unit)

    def _by_cluster(self, fit: Fit, listing: Listing, entry: Ints, count: Floats | None, clusters: Ints) -> Fit:
        cluster, is_first = clusters.take(listing.row), np.empty(len(entry) + 1, bool)
        np.not_equal(cluster[1:], cluster[:-1], out=is_first[1:-1])
        is_first[listing.starts] = True
        starts = is_first.nonzero()[0]
        n = len(starts) - 1
        units = Ratings(starts, entry, np.ones(n), len(fit.weighting.count), count=count)
        weighting = Weighting(starts.searchsorted(listing.starts), np.arange(n), units.frequency, n)
        return (
            on_distinct_units(fit, units, weighting.problem) if self.resampled else on_units([fit], units, weighting)[0]
        )


def _as_patterns(cells: Ints, k: int) -> Ratings:
    first = cells // k
    return paired_ratings(first, cells - first * k, np.ones(len(cells)), k)


def cell_patterns(first: Ints, second: Ints, count: Floats, k: int) -> tuple[Ratings, Ints]:
    """The distinct cells as two-rater patterns, and which of them each given cell is."""
    places, row = distinct(first * k + second, k * k)
    return paired_ratings(first.take(places), second.take(places), totals(row, count, len(places)), k), row

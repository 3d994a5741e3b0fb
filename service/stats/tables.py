"""Many two-rater tables at once: every pair of raters, or each rater against one."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from schemas.ratings import Flags, Floats, Ints, Ratings, distinct, paired_ratings, sorted_keys, totals
from service.stats.budget import charge, reserve
from service.stats.distances import Distance
from service.stats.estimators.cohen import COHEN
from service.stats.fit import Fit, fit_patterns, on_used_levels
from service.stats.matrices import Matrix, chunks, entries, is_worth_filling, scale_rows, spread
from service.stats.model import Scale
from service.stats.weighting import Weighting

_FEWER_RATERS = "Pick fewer raters with `raters`."


@dataclass(frozen=True)
class Tables:
    """The filled cells of each table, ordered by table."""

    keys: Ints  # what each table is about, rising
    table: Ints
    first: Ints
    second: Ints
    count: Floats
    n_levels: int

    @property
    def n(self) -> Floats:
        return totals(self.table, self.count, len(self.keys))

    def where(self, keep: Flags) -> "Tables":
        if keep.all():
            return self
        cells = keep[self.table].nonzero()[0]
        table = (keep.cumsum() - 1)[self.table[cells]]
        return Tables(self.keys[keep], table, self.first[cells], self.second[cells], self.count[cells], self.n_levels)

    def fits(self, distance: Distance, smoothed: bool = False) -> Iterator[Fit]:
        """Cohen's kappa of each table, in batches that stay in the processor's cache."""
        k, scale = self.n_levels, Scale(distance, distance)
        width = distance.margins_alone(self.first[:1]).shape[1]
        for tables in chunks(len(self.keys), len(self.table) / max(len(self.keys), 1) + width / 4, 1 << 16):
            starts = self.table.searchsorted(np.arange(tables.start, tables.stop + 1))
            part = slice(starts[0], starts[-1])
            first, second, count = self.first[part], self.second[part], self.count[part]
            if is_worth_filling(k * k, len(count)):
                cells, unit = cell_patterns(first, second, count, k)
            else:
                cells, unit = paired_ratings(first, second, count, k), np.arange(len(count))
            weighting = Weighting(starts - starts[0], unit, count, len(cells))
            yield fit_patterns(COHEN, *on_used_levels(cells, scale), smoothed, weighting)


def cell_patterns(first: Ints, second: Ints, count: Floats, k: int) -> tuple[Ratings, Ints]:
    """The distinct cells as two-rater patterns, and which of them each given cell is."""
    places, row = distinct(first * k + second, k * k)
    return paired_ratings(first.take(places), second.take(places), totals(row, count, len(places)), k), row


def rater_cells(ratings: Ratings) -> tuple[Matrix, Ints, Ints]:
    """A column for each level that each rater used, ordered by rater; then each column's rater and level."""
    places, column = distinct(ratings.who * ratings.n_levels + ratings.level, ratings.n_raters * ratings.n_levels)
    return spread(ratings, column, ratings.votes, len(places)), ratings.who[places], ratings.level[places]


def pair_tables(ratings: Ratings, against: int | None = None) -> Tables:
    """A table for each pair g < h that shares subjects, under the key g * n_raters + h.

    With `against`, only that rater's pairs, and that rater comes first.
    """
    cells, rater, level = rater_cells(ratings)
    columns = np.arange(len(rater)) if against is None else (rater == against).nonzero()[0]
    products = float(ratings.sizes @ ratings.sizes) if against is None else len(ratings.level)
    reserve(min(products, len(rater) * len(columns)), "cells in the tables of the pairs", _FEWER_RATERS)
    charge(products * (1 if isinstance(cells, np.ndarray) else 4), _FEWER_RATERS)
    left = cells if against is None else cells[:, columns]
    i, j, count = entries(left.T @ scale_rows(cells, ratings.frequency))
    i = columns[i]
    keep = (rater[i] < rater[j] if against is None else rater[j] != against).nonzero()[0]
    i, j, m = i[keep], j[keep], ratings.n_raters
    key, order = sorted_keys(rater[i] * m + rater[j], m * m)
    places, table = distinct(key, m * m)
    return Tables(key[places], table, level[i[order]], level[j[order]], count[keep[order]], ratings.n_levels)

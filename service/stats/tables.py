"""Many two-rater tables at once: every pair of raters, or each rater against the rest."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from schemas.ratings import Flags, Floats, Ints, Ratings, distinct, totals
from service.stats.budget import charge, reserve
from service.stats.distances import Distance
from service.stats.estimators.cohen import COHEN
from service.stats.fit import Fit, fit_patterns, on_used_levels
from service.stats.matrices import CHUNK, Matrix, entries, level_counts, scale_rows, spread
from service.stats.model import Scale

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
        """Cohen's kappa of each table, in batches that stay small however many levels there are."""
        per_table = len(self.table) / max(len(self.keys), 1)
        step = max(1, CHUNK // self.n_levels**2, int((CHUNK / 4 / max(per_table, 1)) ** 0.5))
        for start in range(0, len(self.keys), step):
            size = min(step, len(self.keys) - start)
            part = slice(*self.table.searchsorted([start, start + size]))
            cells, row = cell_patterns(self.first[part], self.second[part], self.count[part], self.n_levels)
            frequency = totals(row * size + self.table[part] - start, self.count[part], len(cells) * size)
            yield fit_patterns(
                COHEN, *on_used_levels(cells, Scale(distance, distance)), smoothed, frequency.reshape(-1, size)
            )


def cell_patterns(first: Ints, second: Ints, count: Floats, k: int) -> tuple[Ratings, Ints]:
    """The distinct cells as two-rater patterns, and which of them each given cell is."""
    places, row = distinct(first * k + second, k * k)
    level, n = np.column_stack([first[places], second[places]]).ravel(), len(places)
    return Ratings(np.arange(n + 1) * 2, level, totals(row, count), k, np.tile([0, 1], n), 2), row


def tables_of(key: Ints, bound: int, first: Ints, second: Ints, count: Floats, k: int) -> Tables:
    places, table = distinct(key, bound)
    order = table.argsort()
    return Tables(key[places], table[order], first[order], second[order], count[order], k)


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
    return tables_of(rater[i] * m + rater[j], m * m, level[i], level[j], count[keep], ratings.n_levels)


def rest_tables(ratings: Ratings) -> Tables:
    """A table for each rater: their rating against the others' on the same subject, who share a count of one."""
    cells, rater, level = rater_cells(ratings)
    products = float(ratings.sizes @ np.minimum(ratings.sizes, ratings.n_levels))
    reserve(min(products, len(rater) * ratings.n_levels), "cells in the raters' tables", _FEWER_RATERS)
    charge(4 * products, _FEWER_RATERS)
    weight = ratings.frequency / (ratings.n_ratings - 1)
    i, second, count = entries(cells.T @ scale_rows(level_counts(ratings), weight))
    own = (cells.T @ weight)[i] * (level[i] == second)
    keep = (count - own > 1e-12 * count).nonzero()[0]
    i = i[keep]
    return tables_of(rater[i], ratings.n_raters, level[i], second[keep], (count - own)[keep], ratings.n_levels)

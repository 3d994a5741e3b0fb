"""Many two-rater tables at once: every pair of raters, or each rater against one."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from schemas.arrays import Flags, Floats, Ints, distinct, filled_cells, sorted_keys, starts_of, totals
from schemas.lazy import lazy
from schemas.ratings import Ratings, paired_ratings
from service.stats.budget import FEWER_RATERS, charge, reserve
from service.stats.distances import Distance
from service.stats.estimators.cohen import COHEN
from service.stats.fit import Fit, fit_patterns, on_used_levels
from service.stats.matrices import chunks, entries, scale_rows, spread
from service.stats.model import Scale
from service.stats.weighting import MOSTLY_EMPTY, Weighting

_CELLS = "cells in the tables of the pairs"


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


def pair_tables(ratings: Ratings, against: int | None = None) -> Tables:
    """A table for each pair g < h that shares subjects. With `against`, only that rater's, who then comes first."""
    n, m, k = len(ratings), ratings.n_raters, ratings.n_levels
    filled = len(ratings.level) / (n * m)
    n_listed = float(ratings.sizes @ (ratings.sizes - 1)) / (2 if against is None else m)
    if filled > 0.3 and n_listed < k * k * m * (m if against is None else 2):
        reserve(n_listed, _CELLS, FEWER_RATERS)
        return _listed(ratings, against)
    return _in_blocks(ratings, against) if 12 * filled > k else _sparse(ratings, against)


def _pairs(m: int, against: int | None) -> tuple[Ints, ...]:
    return np.triu_indices(m, 1) if against is None else (np.full(m - 1, against), np.delete(np.arange(m), against))


def _listed(ratings: Ratings, against: int | None) -> Tables:
    """A cell for each subject, where cells would seldom repeat and few ratings are missing."""
    n, m = len(ratings), ratings.n_raters
    (g, h), given = _pairs(m, against), np.full((m, n), -1)
    given.put(ratings.who * n + ratings.row, ratings.level)
    if ratings.is_complete:
        cells = given[g].ravel(), given[h].ravel(), np.tile(ratings.frequency, len(g))
        return Tables(g * m + h, np.arange(len(g) + 1) * n, *cells, ratings)
    is_rated, parts = given >= 0, []
    for part in chunks(len(g), n, 1 << 17):
        table, row, _ = filled_cells(is_rated[g[part]] & is_rated[h[part]])
        first, second = (given.take((rater[part] * n).take(table) + row) for rater in (g, h))
        parts.append((np.bincount(table, minlength=part.stop - part.start), first, second, ratings.frequency.take(row)))
    sizes, first, second, count = map(np.concatenate, zip(*parts, strict=True))
    return Tables((g * m + h)[sizes > 0], starts_of(sizes[sizes > 0]), first, second, count, ratings)


def _in_blocks(ratings: Ratings, against: int | None) -> Tables:
    """The tables are the blocks of one product, of a matrix with a column for each rater and level."""
    m, k = ratings.n_raters, ratings.n_levels
    left = slice(None) if against is None else slice(against * k, against * k + k)
    reserve(m * k * k * (m / 2 if against is None else 1), _CELLS, FEWER_RATERS)
    charge(len(ratings) * m * k * k * (m if against is None else 1) / 100, FEWER_RATERS)
    kind = np.float32 if ratings.frequency.sum() < 2**24 else np.float64  # exact for such counts, and twice as fast
    cells = np.zeros((len(ratings), m * k), kind)
    cells.put((ratings.row * m + ratings.who) * k + ratings.level, 1)
    blocks = (cells[:, left].T @ scale_rows(cells, ratings.frequency.astype(kind))).reshape(-1, k, m, k)
    g, h = _pairs(m, against)
    table, cell, count = filled_cells(blocks[g - g[0], :, h].reshape(-1, k * k))
    first, sizes = cell // k, np.bincount(table, minlength=len(g))
    keys, starts = (g * m + h)[sizes > 0], starts_of(sizes[sizes > 0])
    return Tables(keys, starts, first, cell - first * k, count.astype(float), ratings)


def _sparse(ratings: Ratings, against: int | None) -> Tables:
    """The same product for a crowd, with only the levels that each rater used."""
    rater, level, column = ratings.rater_levels
    cells, m = spread(ratings, column, None, len(rater)), ratings.n_raters
    columns = np.arange(len(rater)) if against is None else (rater == against).nonzero()[0]
    products = float(ratings.sizes @ ratings.sizes) if against is None else len(ratings.level)
    reserve(min(products, len(rater) * len(columns)), _CELLS, FEWER_RATERS)
    charge(4 * products, FEWER_RATERS)
    left = cells if against is None else cells[:, columns]
    i, j, count = entries(left.T @ scale_rows(cells, ratings.frequency))
    g, h = rater[columns].take(i), rater.take(j)
    keep = (g < h if against is None else g != h).nonzero()[0]
    key, order = sorted_keys(g.take(keep) * m + h.take(keep), m * m)
    keep, starts = keep.take(order), np.diff(key, prepend=-1, append=-2).nonzero()[0]
    first, second = level[columns].take(i.take(keep)), level.take(j.take(keep))
    return Tables(key.take(starts[:-1]), starts, first, second, count.take(keep), ratings)

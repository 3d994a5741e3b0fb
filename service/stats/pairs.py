"""Count the table of every pair of raters, or of each rater against one."""

from collections.abc import Iterator

import numpy as np

from schemas.arrays import Floats, Ints, filled_cells, run_starts, sorted_keys, starts_of, totals
from schemas.ratings import Ratings
from service.stats.budget import FEWER_RATERS, charge, reserve
from service.stats.matrices import Matrix, chunks, entries, scale_rows, spread
from service.stats.tables import Tables

_CELLS = "cells in the tables of the pairs"

_Part = tuple[Ints, Ints, Ints, Floats]  # some tables' numbers of cells; then the cells' two levels and counts


def pair_tables(ratings: Ratings, against: int | None = None) -> Tables:
    """A table for each pair g < h that shares subjects. With `against`, only that rater's, who then comes first.

    The quickest way to count them depends on how full the study is, and on how often a table's cells repeat.
    """
    n, m, k = len(ratings), ratings.n_raters, ratings.n_levels
    filled = len(ratings.level) / (n * m)
    if filled <= 0.3 and 12 * filled <= k:
        return _sparse(ratings, against)
    n_pairs = m * (m - 1) / 2 if against is None else m - 1
    n_shared = float(ratings.sizes @ (ratings.sizes - 1)) / (2 if against is None else m)
    is_listed = filled > 0.3 and n_shared < 1.5 * k * k * n_pairs
    reserve(max(n_shared, n_pairs) if is_listed else k * k * n_pairs, _CELLS, FEWER_RATERS)
    charge(n * n_pairs * min(k * k / 50, 5), FEWER_RATERS)
    g, h = np.triu_indices(m, 1) if against is None else (np.full(m - 1, against), np.delete(np.arange(m), against))
    parts = list((_listed if is_listed else _by_product if k < 12 else _tallied)(ratings, g, h))
    sizes, first, second, count = parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
    return Tables((g * m + h)[sizes > 0], starts_of(sizes[sizes > 0]), first, second, count, ratings)


def _grid(ratings: Ratings) -> Ints:
    """(raters, subjects) levels, with `n_levels` in the gaps."""
    given = np.full((ratings.n_raters, len(ratings)), ratings.n_levels)
    given.put(ratings.who * len(ratings) + ratings.row, ratings.level)
    return given


def _listed(ratings: Ratings, g: Ints, h: Ints) -> Iterator[_Part]:
    """A cell for each subject, where cells would seldom repeat."""
    n, given = len(ratings), _grid(ratings)
    if ratings.is_complete:
        yield np.full(len(g), n), given[g].ravel(), given[h].ravel(), np.tile(ratings.frequency, len(g))
        return
    is_rated = given < ratings.n_levels
    for part in chunks(len(g), n, 1 << 17):
        table, row, _ = filled_cells(is_rated[g[part]] & is_rated[h[part]])
        first, second = (given.take((rater[part] * n).take(table) + row) for rater in (g, h))
        yield np.bincount(table, minlength=len(g[part])), first, second, ratings.frequency.take(row)


def _tallied(ratings: Ratings, g: Ints, h: Ints) -> Iterator[_Part]:
    k, given = ratings.n_levels + 1, _grid(ratings)
    for part in chunks(len(g), len(ratings) + k * k, 1 << 16):
        n_tables = len(g[part])
        cell = (given[g[part]] + k * np.arange(n_tables)[:, None]) * k + given[h[part]]
        counts = totals(cell.ravel(), np.tile(ratings.frequency, n_tables), n_tables * k * k)
        yield _filled(counts.reshape(-1, k, k)[:, :-1, :-1])


def _by_product(ratings: Ratings, g: Ints, h: Ints) -> Iterator[_Part]:
    """With few levels: the tables are the blocks of one product, of a matrix with a column for each rater and level."""
    m, k = ratings.n_raters, ratings.n_levels
    kind = np.float32 if ratings.frequency.sum() < 2**24 else np.float64  # exact for such counts, and twice as fast
    left = slice(0, m * k) if g[0] < g[-1] else slice(g[0] * k, g[0] * k + k)
    cell = (ratings.row * m + ratings.who) * k + ratings.level
    blocks: Matrix = np.zeros((left.stop - left.start, m * k), kind)
    for rows in chunks(len(ratings), m * k, 1 << 22):
        cells = np.zeros((rows.stop - rows.start, m * k), kind)
        cells.put(cell[ratings.starts[rows.start] : ratings.starts[rows.stop]] - rows.start * m * k, 1)
        blocks += cells[:, left].T @ scale_rows(cells, ratings.frequency[rows].astype(kind))
    yield _filled(blocks.reshape(-1, k, m, k)[g - g[0], :, h])


def _filled(counts: Floats) -> _Part:
    """From (tables, levels, levels) counts."""
    n_tables, k, _ = counts.shape
    table, cell, count = filled_cells(counts.reshape(n_tables, -1))
    first = cell // k
    return np.bincount(table, minlength=n_tables), first, cell - first * k, count.astype(float, copy=False)


def _sparse(ratings: Ratings, against: int | None) -> Tables:
    """For a crowd: a sparse product, with a column for only the levels that each rater used."""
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
    keep, starts = keep.take(order), run_starts(key)
    first, second = level[columns].take(i.take(keep)), level.take(j.take(keep))
    return Tables(key.take(starts[:-1]), starts, first, second, count.take(keep), ratings)

"""Ratings as matrices with a row per subject, for sums over the raters or levels that meet in one."""

from collections.abc import Callable, Iterator
from typing import TypeAlias, cast

import numpy as np
from scipy import sparse

from kappa_service.arrays import Floats, Ints, totals, uneven_chunks
from kappa_service.study.ratings import Ratings

# Sparse where mostly empty. A small one is dense, since scipy's overhead would double a small request's time.
Matrix: TypeAlias = "Floats | sparse.csr_array[np.float64]"


def by_row(ratings: Ratings, column: Ints, values: Floats | None, width: int) -> Matrix:
    """Return a matrix with the rows of `ratings`, in which each entry's value, or else 1, is added to its `column`."""
    n = len(ratings)
    if n * width <= 4 * len(column) + 32_000:
        return totals(ratings.row * width + column, values, n * width).reshape(n, width)
    return sparse.csr_array((np.ones(len(column)) if values is None else values, column, ratings.starts), (n, width))


def rows_by_levels(ratings: Ratings, values: Floats | None = None) -> "sparse.csr_array[np.float64]":
    """Return a sparse matrix of rows by levels, which holds each entry's value, or else its number of ratings."""
    values = ratings.votes if values is None else values
    return sparse.csr_array((values, ratings.level, ratings.starts), (len(ratings), ratings.n_levels))


def transposed(matrix: Matrix) -> Matrix:
    return matrix.T if isinstance(matrix, np.ndarray) else matrix.T.tocsr()


def product(left: Matrix, right: Matrix) -> Matrix:
    return cast(Matrix, left @ right)


def sums(matrix: Matrix, values: Floats) -> Floats:
    """Multiply the matrix by `values`, which may have any number of further axes."""
    return np.asarray(matrix @ values.reshape(len(values), -1)).reshape(-1, *values.shape[1:])


def cells_at(matrix: Matrix, row: Ints, column: Ints) -> Floats:
    if not isinstance(matrix, np.ndarray):
        matrix.sort_indices()  # so that a look-up is a binary search
    return np.asarray(matrix[row, column])


def nonzero_cells(matrix: Matrix) -> tuple[Ints, Ints, Floats]:
    """Return the row, the column and the value of each cell that is not 0."""
    if isinstance(matrix, np.ndarray):
        row, column = matrix.nonzero()
        return row, column, matrix[row, column]
    listed = matrix.tocoo()
    return listed.row.astype(np.intp), listed.col.astype(np.intp), listed.data


def look_up(keys: Ints, values: Floats, bound: int) -> Callable[[Ints], Floats]:
    """Return a function from keys to their values. The `keys` rise, and are all below `bound`."""
    if bound <= 16 * len(keys) + 32_000:
        return totals(keys, values, bound).take
    return lambda wanted: values[keys[:-1].searchsorted(wanted)]


def meetings(
    ratings: Ratings, column: Ints, weight: Floats, block: Ints | None = None
) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Yield the columns a <= b that meet in some row, with the sum over rows of weight x count of a x count of b.

    They come in batches, to bound memory. Columns with one `block` number, which rises from 0, stay in one batch.
    """
    width = int(column.max()) + 1
    counts = by_row(ratings, column, ratings.count, width)
    weighted = transposed(by_row(ratings, column, ratings.weighted(ratings.each(weight)), width))
    block = np.arange(width) if block is None else block
    most_met = np.minimum(totals(column, ratings.each(ratings.sizes), width), width)
    for some in uneven_chunks(totals(block, most_met), 1 << 19):
        start, stop = block.searchsorted([some.start, some.stop])
        a, b, total = nonzero_cells(product(weighted[start:stop], counts))
        upper = (a + start <= b).nonzero()[0]
        yield a[upper] + start, b[upper], total[upper]


def rater_pairs(ratings: Ratings, weight: Floats) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Yield in batches the raters g < h who share a row, with the total weight of the rows that they share."""
    for g, h, total in meetings(ratings, ratings.who, weight):
        differ = g < h
        yield g[differ], h[differ], total[differ]

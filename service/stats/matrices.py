"""Matrices that are dense where that is cheap, and sparse where it is not."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from schemas.ratings import Floats, Ints, Ratings, totals

# A numpy or scipy.sparse array. They share `@`, `*`, `.T` and indexing, but no type.
Matrix: TypeAlias = Any

CHUNK = 1 << 20  # cells in a temporary array


def is_worth_filling(n_cells: int, n_entries: int) -> bool:
    return n_cells <= max(1 << 15, 4 * n_entries)


def spread(ratings: Ratings, columns: Ints, values: Floats, width: int) -> Matrix:
    """A row per subject, with each entry's value added into its column."""
    if is_worth_filling(len(ratings) * width, len(columns)):
        return summed(ratings.row, columns, values, (len(ratings), width))
    return sparse.csr_array((values, columns, ratings.starts), shape=(len(ratings), width))


def summed(rows: Ints, columns: Ints, values: Floats, shape: tuple[int, int]) -> Matrix:
    """Each value added into its cell."""
    if is_worth_filling(shape[0] * shape[1], len(values)):
        return totals(rows * shape[1] + columns, values, shape[0] * shape[1]).reshape(shape)
    return sparse.csr_array((values, (rows, columns)), shape=shape)


def indicators(columns: Ints, width: int) -> Matrix:
    """A row for each of `columns`, with a 1 in that column."""
    ones = np.ones(len(columns))
    return spread(Ratings(np.arange(len(columns) + 1), columns, ones, width), columns, ones, width)


def level_counts(ratings: Ratings) -> Matrix:
    return spread(ratings, ratings.level, ratings.votes, ratings.n_levels)


def level_shares(ratings: Ratings) -> Matrix:
    return spread(ratings, ratings.level, ratings.weighted(ratings.each(1 / ratings.n_ratings)), ratings.n_levels)


def scale_rows(matrix: Matrix, factors: Floats) -> Matrix:
    if isinstance(matrix, np.ndarray):
        return matrix * factors[:, None]
    values = matrix.data * factors.repeat(np.diff(matrix.indptr))
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def dense(matrix: Matrix) -> Floats:
    result: Floats = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
    return result


def stack(top: Matrix, bottom: Matrix) -> Matrix:
    if isinstance(top, np.ndarray):
        return np.concatenate([top, dense(bottom)])
    return sparse.vstack([top, sparse.csr_array(bottom)], format="csr")


def product(matrix: Matrix, values: Floats) -> Floats:
    """matrix @ values, without multiplying by the zeros of `values` where they are most of it."""
    if isinstance(matrix, np.ndarray) or np.count_nonzero(values) > values.size / 10:
        return dense(matrix @ values)
    return dense(matrix.tocsr() @ sparse.csr_array(values))


def entries(matrix: Matrix) -> tuple[Ints, Ints, Floats]:
    """The row, column and value of each cell that is not zero."""
    if isinstance(matrix, np.ndarray):
        row, column = matrix.nonzero()
        return row, column, matrix[row, column]
    cells = matrix.tocoo()
    return cells.row.astype(np.intp), cells.col.astype(np.intp), cells.data


def cells_at(matrix: Matrix, row: Ints, column: Ints) -> Floats:
    if not isinstance(matrix, np.ndarray):
        matrix = matrix.tocsr()
        matrix.sum_duplicates()  # sorts each row, so that a look-up is a binary search
    return dense(matrix[row, column])


def chunks(length: int, cells_each: float, most: int = CHUNK) -> Iterator[slice]:
    step = max(1, int(most // max(cells_each, 1)))
    return (slice(start, min(start + step, length)) for start in range(0, length, step))

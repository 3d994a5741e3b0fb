"""The exact test of two raters' kappa: the chance of one as far from 0, among all tables with the same margins.

The margins fix p_e, so kappa moves only with a table's total distance.
"""

import math

import numpy as np
from scipy.special import gammaln

from kappa_service.arrays import Floats, Ints, chunks, ranges

_FEW_TABLES, _MOST_TABLES = 2_000, 100_000  # to list: at once, and where a bound has not settled the matter
_NEGLIGIBLE = 1e-4
_FIRST_DRAWS, _MORE_DRAWS = 1_000, 9_000
_MOST_WORK = 10_000_000  # subjects shuffled, over all draws
_SHUFFLES_PER_CELL = 8  # drawing a cell takes about as long as shuffling so many subjects
_MOST_SUBJECTS = 10**9  # numpy's hypergeometric draws stop there
_TILTS = 2.0 ** np.arange(-4, 2)


def is_sparse(table: Floats) -> bool:
    """Say whether a cell expects fewer than five, which is Cochran's (1954) rule against a normal approximation."""
    rows, columns = table.sum(1), table.sum(0)
    return bool(rows[rows > 0].min() * columns[columns > 0].min() < 5 * rows.sum())


def exact_p(table: Floats, distances: Floats, expected: float, seed: int = 0) -> float:
    """Return the two-sided p-value of a table's kappa. `expected` is the mean distance at which kappa is 0.

    Small tables are listed in full. For the rest the answer is an upper bound if that is under 0.0001, and else a
    share of random tables. It is NaN where counts are not whole, or where even drawing would take long.
    """
    if (table % 1).any():
        return np.nan
    rows, columns = table.sum(1), table.sum(0)
    gap = abs(float(np.vdot(table, distances - expected)))
    gap -= 1e-9 * gap + 1e-14 * rows.sum()  # so that tables which tie with this one count
    # Unused levels are left out. The largest row and column go last, where a table's cells follow from the others.
    by_row, by_column = (margin.argsort(kind="stable")[-np.count_nonzero(margin) :] for margin in (rows, columns))
    if gap <= 0 or min(len(by_row), len(by_column)) == 1:
        return 1.0
    rows, columns, excess = rows[by_row], columns[by_column], distances[by_row[:, None], by_column] - expected
    log_tables = np.log1p(np.minimum.outer(rows[:-1], columns[:-1])).sum()  # no fewer than there are
    if log_tables > math.log(_FEW_TABLES) and (bound := _upper_bound(rows, columns, excess, gap)) < _NEGLIGIBLE:
        return bound
    if log_tables <= math.log(_MOST_TABLES):
        totals, chances = _every_table(rows, columns, excess)
        return min(float(chances @ (abs(totals) >= gap)), 1.0)
    return _by_drawing(rows, columns, excess, gap, np.random.default_rng(seed))


def _every_table(rows: Floats, columns: Floats, excess: Floats) -> tuple[Floats, Floats]:
    """Return the total excess distance of every table with these margins, and its hypergeometric chance."""
    left, total, log_chance = columns[None].astype(np.intp), np.zeros(1), np.zeros(1)
    for i, row in enumerate(rows[:-1]):
        to_place = np.full(len(left), int(row))
        for j in range(len(columns)):
            least = np.maximum(to_place - left[:, j + 1 :].sum(1), 0)
            n_ways = np.minimum(to_place, left[:, j]) - least + 1
            cell, table = ranges(least, n_ways), np.arange(len(left)).repeat(n_ways)
            left, to_place = left[table], to_place[table] - cell
            left[:, j] -= cell
            total, log_chance = total[table] + cell * excess[i, j], log_chance[table] - _log_factorials(cell)
    log_chance -= sum(map(_log_factorials, left.T))
    chances = np.exp(log_chance - log_chance.max())
    return total + left @ excess[-1], chances / chances.sum()


def _log_factorials(counts: Ints) -> Floats:
    """Return each count's log factorial less that of the smallest, which keeps the digits where counts are huge."""
    least = counts.min()
    steps = np.log(np.maximum(np.arange(least, counts.max() + 1), 1))
    return np.asarray((steps.cumsum() - steps[0])[counts - least])


def _upper_bound(rows: Floats, columns: Floats, excess: Floats, gap: float) -> float:
    """Bound the p-value: Chernoff's bound for a rater who draws levels independently, over this margin's chance."""
    n = rows.sum()
    shares = columns / n
    by_row, by_column = excess @ shares, rows @ excess / n
    mean = rows @ by_row
    centred = excess - by_row[:, None] - by_column + mean / n
    to_go = np.array([gap - mean, -gap - mean])  # from the mean to each tail
    variance = rows @ centred**2 @ shares
    if to_go[0] <= 0 or to_go[1] >= 0 or not variance > 0:
        return 1.0
    tilt = (to_go[:, None] / variance * _TILTS).clip(-300, 300)
    log_tails = np.log(np.exp(tilt[..., None, None] * centred) @ shares) @ rows - tilt * to_go[:, None]
    log_margin = gammaln(n + 1) - gammaln(columns + 1).sum() + columns @ np.log(shares)
    return float(np.exp(np.minimum(log_tails.min(1) - log_margin, 0)).sum())


def _by_drawing(rows: Floats, columns: Floats, excess: Floats, gap: float, rng: np.random.Generator) -> float:
    """Estimate the p-value from random tables, drawing more only where it is small enough to matter.

    The observed table counts as a draw, so that the test keeps its size.
    """
    n, per_cells = rows.sum(), _SHUFFLES_PER_CELL * excess.size
    draw, most_draws = _shuffled if n < per_cells else _cell_by_cell, int(_MOST_WORK / min(n, per_cells))
    if n >= _MOST_SUBJECTS or most_draws < _FIRST_DRAWS:
        return np.nan
    margins = rows.astype(np.intp), columns.astype(np.intp)
    totals = draw(*margins, excess, _FIRST_DRAWS, rng)
    if 0 < np.mean(abs(totals) >= gap) < 0.1:
        totals = np.append(totals, draw(*margins, excess, min(_MORE_DRAWS, most_draws), rng))
    return (np.count_nonzero(abs(totals) >= gap) + 1) / (len(totals) + 1)


def _shuffled(rows: Ints, columns: Ints, excess: Floats, n_draws: int, rng: np.random.Generator) -> Floats:
    first, second = (np.arange(len(margin)).repeat(margin) for margin in (rows, columns))
    parts = (
        rng.permuted(np.tile(second, (part.stop - part.start, 1)), axis=1)
        for part in chunks(n_draws, len(second), 1 << 18)
    )
    return np.concatenate([excess.take(first * len(columns) + part).sum(1) for part in parts])


def _cell_by_cell(rows: Ints, columns: Ints, excess: Floats, n_draws: int, rng: np.random.Generator) -> Floats:
    left, total = np.tile(columns[:, None], n_draws), np.zeros(n_draws)
    for i, row in enumerate(rows[:-1]):
        to_place, beyond = np.full(n_draws, row), left.sum(0)
        for j in range(len(columns)):
            beyond -= left[j]
            cell = rng.hypergeometric(left[j], beyond, to_place)
            left[j] -= cell
            to_place -= cell
            total += cell * excess[i, j]
    return np.asarray(total + excess[-1] @ left)

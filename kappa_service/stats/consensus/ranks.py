"""Rank correlations of pairs that each stand for some number of subjects, which scipy's do not allow for."""

import numpy as np

from kappa_service.arrays import Floats, Ints, distinct, totals


def spearman(x: Floats, y: Floats, frequency: Floats) -> float:
    """Return Spearman's rho, which is Pearson's correlation of the midranks, or NaN if either side is constant."""
    a, b = (centred_midranks(values, frequency) for values in (x, y))
    scale = np.sqrt((frequency @ a**2) * (frequency @ b**2))
    return float(np.clip(frequency @ (a * b) / scale, -1, 1)) if scale > 0 else np.nan


def centred_midranks(values: Floats, frequency: Floats) -> Floats:
    """Return each value's rank less the mean rank. Tied values share the mean of their ranks."""
    rank = distinct(values)[1]
    count = totals(rank, frequency)
    return np.asarray((count.cumsum() - count / 2 - count.sum() / 2)[rank])


def kendall(x: Floats, y: Floats, frequency: Floats) -> float:
    """Return tau-b: concordant less discordant pairs, over the geometric mean of those that differ in x and in y."""
    x_rank, y_rank = distinct(x)[1], distinct(y)[1]
    places, cell = distinct(y_rank * len(x) + x_rank)
    count = totals(cell, frequency)
    in_x, in_y, in_either = (_unequal_pairs(c) for c in (totals(x_rank, frequency), totals(y_rank, frequency), count))
    if not in_x * in_y > 0:
        return np.nan
    in_both, discordant = in_x + in_y - in_either, _inversions(x_rank[places], count)
    return float(np.clip((in_both - 2 * discordant) / np.sqrt(in_x * in_y), -1, 1))


def _unequal_pairs(count: Floats) -> float:
    """Count the pairs that differ, given how often each value occurs."""
    return float(count @ (count.sum() - count) / 2)


def _inversions(rank: Ints, count: Floats) -> float:
    """Count the pairs in which a higher rank comes before a lower one, in time n log n.

    Such ranks share their leading bits, and then the earlier has a 1 where the later has a 0. A stable split on each
    bit in turn keeps the ranks with equal leading bits together and in order.
    """
    n_inversions = 0.0
    for bit in reversed(range(int(rank.max()).bit_length())):
        is_one = (rank >> bit) & 1 == 1
        ones = count * is_one
        ones_before = ones.cumsum() - ones
        starts_run = np.diff(rank >> (bit + 1), prepend=-1) != 0
        n_inversions += float((count - ones) @ (ones_before - np.maximum.accumulate(ones_before * starts_run)))
        order = is_one.argsort(kind="stable")
        rank, count = rank[order], count[order]
    return n_inversions

"""Many two-rater tables at once: each pair of raters, and each rater against the rest."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kappa_service.arrays import Floats, Ints, distinct, ranges, renumbered, starts_of, totals, uneven_chunks, used_keys
from kappa_service.stats.distances import Distance, Quadratic
from kappa_service.stats.fit import Studies
from kappa_service.stats.influence import Fit
from kappa_service.stats.matrices import meetings, rater_pairs
from kappa_service.study.ratings import Ratings, paired_ratings

_AT_ONCE = 1 << 17  # cells


class Tables(NamedTuple):
    """A row of `studies` is a cell of a table: two ratings, with a frequency."""

    studies: Studies
    origin: Ints  # of each cell: its cluster or its row, as the function that makes it says


def tables(table: Ints, first: Ints, second: Ints, count: Floats, distance: Distance) -> Studies:
    """Make a study of each table from its cells. `table` numbers each cell's table, rising from 0."""
    return Studies(paired_ratings(first, second, count, distance.size), table, distance)


def overlaps(ratings: Ratings) -> tuple[Ints, Floats]:
    """Return the sorted keys g * n_raters + h of the pairs g < h who share subjects, and how many each shares."""
    g, h, shared = map(np.concatenate, zip(*rater_pairs(ratings, ratings.frequency), strict=True))
    keys = g * ratings.n_raters + h
    order = keys.argsort()
    return keys[order], shared[order]


def pair_tables(ratings: Ratings, cluster: Ints, keys: Ints, distance: Distance, extra_cells: int) -> Iterator[Tables]:
    """Yield the tables of the pairs with these `keys`, in order and in batches, with separate cells for each cluster.

    Batches are sized as if each table had `extra_cells` more, which its pseudo-subjects will take.
    """
    find_cells = _listed_cells if isinstance(distance, Quadratic) else _counted_cells
    for key, first, second, count, origin in find_cells(ratings, cluster, keys):
        table = (np.diff(key, prepend=key[:1]) > 0).cumsum()
        for some in uneven_chunks(np.bincount(table) + extra_cells, _AT_ONCE):
            own = slice(*table.searchsorted([some.start, some.stop]))
            yield Tables(tables(table[own] - some.start, first[own], second[own], count[own], distance), origin[own])


# The cells of some pairs' tables: for each its pair's key, which rises; its two levels; its count; and its cluster.
_PairCells = Iterator[tuple[Ints, Ints, Ints, Floats, Ints]]


def _counted_cells(ratings: Ratings, cluster: Ints, keys: Ints) -> _PairCells:
    """Give each rater a column for each level in each cluster. A cell counts how often two columns meet in a row."""
    m, k, n_clusters = ratings.n_raters, ratings.n_levels, int(cluster.max()) + 1
    cell = ratings.each(cluster * k) + ratings.level
    examples, column = distinct(ratings.who * (n_clusters * k) + cell, m * n_clusters * k)
    rater, level, of_column = ratings.who[examples], ratings.level[examples], cluster[ratings.row[examples]]
    for a, b, count in meetings(ratings, column, ratings.frequency, block=rater):
        key = rater[a] * m + rater[b]
        wanted = np.flatnonzero(np.isin(key, keys[keys.searchsorted(key.min()) : keys.searchsorted(key.max() + 1)]))
        order = wanted[key[wanted].argsort(kind="stable")]
        yield key[order], level[a[order]], level[b[order]], count[order], of_column[a[order]]


def _listed_cells(ratings: Ratings, cluster: Ints, keys: Ints) -> _PairCells:
    """Yield a cell for each shared row. Continuous scores hardly repeat, so counting them would only take memory."""
    m, by_rater, workload = ratings.n_raters, ratings.who.argsort(kind="stable"), np.bincount(ratings.who)
    (g, h), starts, places = np.divmod(keys, m), starts_of(workload), ratings.row * m + ratings.who
    for some in uneven_chunks(workload[g], _AT_ONCE):
        n = workload[g[some]]
        first = by_rater[ranges(starts[g[some]], n)]
        wanted = ratings.row[first] * m + h[some].repeat(n)
        second = places[:-1].searchsorted(wanted)
        met = np.flatnonzero(places[second] == wanted)
        first, second, row = first[met], second[met], ratings.row[first[met]]
        key = keys[some].repeat(n)[met]
        yield key, ratings.level[first], ratings.level[second], ratings.frequency[row], cluster[row]


def _by_rater(ratings: Ratings, cells: Ints, extra_cells: int = 0) -> Iterator[tuple[Ints, Ints]]:
    """Yield batches of raters' entries, with each one's rater within the batch. An entry costs its row's `cells`."""
    rater = renumbered(ratings.who, used_keys(ratings.who, ratings.n_raters))
    entries, starts = rater.argsort(kind="stable"), starts_of(np.bincount(rater))
    for some in uneven_chunks(totals(rater, ratings.each(cells)) + extra_cells, _AT_ONCE):
        own = entries[starts[some.start] : starts[some.stop]]
        yield own, rater[own] - some.start


def tables_against_rest(ratings: Ratings, distance: Distance, extra_cells: int) -> Iterator[Tables]:
    """Yield, in batches, a table for each rater: their ratings against the others' of the same rows.

    Every row has two ratings or more, and the others share its weight. A cell's origin is its row.
    """
    tallies = ratings.tallied()
    for entries, rater in _by_rater(ratings, tallies.sizes, extra_cells):
        rows = tallies.take(ratings.row[entries])
        own = rows.each(ratings.level[entries])
        share = (rows.votes - (rows.level == own)) / rows.each(rows.n_ratings - 1)
        kept = share.nonzero()[0]
        entry = rows.row[kept]
        count = rows.frequency[entry] * share[kept]
        yield Tables(tables(rater[entry], own[kept], rows.level[kept], count, distance), ratings.row[entries][entry])


def concordance_with_rest(ratings: Ratings, scores: Floats) -> Iterator[tuple[Fit, Ints]]:
    """Yield the fits that `tables_against_rest` would give under squared distances, with each unit's row.

    This is Lin's (1989) concordance. A rater's score x meets the others' in its row, whose mean is y and variance v:

        o = (x - y)^2 + v
        e = (x - mean y)^2 + (y - mean x)^2 + v - (mean x - mean y)^2
    """
    # Scores are taken from one in their row, and then from one of their rater's, so that no digits are lost.
    of_row = scores[ratings.level[ratings.starts[:-1]]]
    from_row = scores[ratings.level] - ratings.each(of_row)
    total, squares = ratings.row_sums(from_row), ratings.row_sums(from_row**2)
    for entries, rater in _by_rater(ratings, np.ones(len(ratings), np.intp)):
        row, x = ratings.row[entries], from_row[entries]
        count, n_others = ratings.frequency[row], ratings.n_ratings[row] - 1
        y = (total[row] - x) / n_others
        v = np.maximum((squares[row] - x * x) / n_others - y * y, 0) * (n_others > 1)
        shift = of_row[row] - scores[ratings.level[entries[rater.searchsorted(np.arange(rater[-1] + 1))]]][rater]
        yield _concordance(rater, count, x + shift, y + shift, v), row


def _concordance(rater: Ints, count: Floats, x: Floats, y: Floats, v: Floats) -> Fit:
    n = totals(rater, count)

    def mean(values: Floats) -> Floats:
        return totals(rater, count * values) / n

    mean_x, mean_y = mean(x)[rater], mean(y)[rater]
    o, e = (x - y) ** 2 + v, (x - mean_y) ** 2 + (y - mean_x) ** 2 + v - (mean_x - mean_y) ** 2
    return Fit(mean(o), mean(e), n, rater, count, np.ones(len(x)), o, e, ddof=0)

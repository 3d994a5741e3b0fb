"""Cohen's kappa for pairs of raters, with clusters as the units. A table no longer suffices: each subject is listed."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from schemas.arrays import Ints, run_starts, sorted_keys, spans
from schemas.ratings import Ratings
from service.stats.budget import FEWER_RATERS, charge
from service.stats.distances import Distance
from service.stats.fit import Fit
from service.stats.tables import Tables
from service.stats.units import by_cluster

_LISTED_AT_ONCE = 1 << 16


def clustered_fits(
    tables: Tables, ratings: Ratings, clusters: Ints, distance: Distance, smoothed: bool
) -> Iterator[Fit]:
    """The fits of `tables`, which were made from `ratings`."""
    clusters, order = sorted_keys(clusters, clusters.max() + 1)
    ratings, m = ratings.take(order), ratings.n_raters
    for own in _by_first_rater(ratings, tables.keys // m):
        row = ratings.row.take(own)
        sizes = ratings.sizes.take(row)
        own, other = own.repeat(sizes), spans(ratings.starts.take(row), sizes)
        key = ratings.who.take(own) * m + ratings.who.take(other)
        wanted = np.isin(key, tables.keys[slice(*tables.keys.searchsorted([key.min(), key.max() + 1]))]).nonzero()[0]
        key, order = sorted_keys(key.take(wanted), m * m)
        wanted = wanted.take(order)
        own, other = own.take(wanted), other.take(wanted)
        row, starts = ratings.row.take(own), run_starts(key)
        first, second, count = ratings.level.take(own), ratings.level.take(other), ratings.frequency.take(row)
        for fit in Tables(key.take(starts[:-1]), starts, first, second, count, tables.study).fits(distance, smoothed):
            subjects = fit.weighting
            cluster, row = clusters.take(row[: len(subjects.unit)]), row[len(subjects.unit) :]
            yield by_cluster(fit, subjects.problem, cluster, subjects.unit, subjects.count)


def _by_first_rater(ratings: Ratings, raters: Ints) -> Iterator[Ints]:
    """The entries of these raters, a few raters at a time."""
    own = np.isin(ratings.who, raters).nonzero()[0]
    who, order = sorted_keys(ratings.who.take(own), ratings.n_raters)
    own = own.take(order)
    n_listed = ratings.sizes.take(ratings.row.take(own)).cumsum()
    charge(60 * float(n_listed[-1]) if len(own) else 0, FEWER_RATERS)
    firsts = run_starts(who)[:-1]
    cuts = firsts[np.diff(n_listed[firsts] // _LISTED_AT_ONCE, prepend=-1) > 0]
    return (own[start:end] for start, end in pairwise([*cuts, len(own)]))

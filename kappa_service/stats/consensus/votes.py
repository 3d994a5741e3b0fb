"""One label from a subject's votes: the commonest, the median, or for sets of levels a majority on each level."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from kappa_service.arrays import Flags, Floats, Ints, distinct
from kappa_service.stats.distances import Distance
from kappa_service.stats.matrices import rows_by_levels
from kappa_service.study.ratings import Ratings


class Decision(NamedTuple):
    """The final level of each row of some ratings, how safe it is, and whether another did equally well."""

    level: Ints
    support: Floats
    is_tied: Flags


def places_in_tally(ratings: Ratings) -> Ints:
    """Return the entry of `ratings.tallied()` that each rating is counted in."""
    return distinct(ratings.row * ratings.n_levels + ratings.level, len(ratings) * ratings.n_levels)[1]


def highest(tallied: Ratings, score: Floats) -> tuple[Ints, Flags]:
    """Return each row's entry with the highest score, and whether another ties. A tie goes to the commoner level."""
    firsts = tallied.starts[:-1]
    is_top = score >= np.maximum.reduceat(score, firsts)[tallied.row] * (1 - 1e-9)
    k = tallied.n_levels
    precedence = np.empty(k, np.intp)
    precedence[np.argsort(-tallied.level_totals, kind="stable")] = np.arange(k, 0, -1)
    claim = is_top * precedence[tallied.level]
    return np.flatnonzero(claim == np.maximum.reduceat(claim, firsts)[tallied.row]), tallied.row_sums(1 * is_top) > 1


def plurality(ratings: Ratings) -> Decision:
    """Choose the level with the most votes. Its support is its lead over the next, divided by the votes plus one."""
    tallied = ratings.tallied()
    top, is_tied = highest(tallied, tallied.votes)
    others = tallied.votes.copy()
    others[top] = 0
    lead = tallied.votes[top] - np.maximum.reduceat(others, tallied.starts[:-1])
    return Decision(tallied.level[top], lead / (tallied.n_ratings + 1), is_tied)


def shared_plurality(ratings: Ratings) -> csr_array:
    """Return a matrix of rows by levels, in which the levels with the most votes share a weight of 1."""
    tallied = ratings.tallied()
    is_top = 1.0 * (tallied.votes == tallied.each(np.maximum.reduceat(tallied.votes, tallied.starts[:-1])))
    return rows_by_levels(tallied, is_top / tallied.each(tallied.row_sums(is_top)))


def medoid(ratings: Ratings, distance: Distance) -> Decision:
    """Choose the rating nearest to its row's n ratings. Its support is its total agreement with them, over n + 1."""
    tallied = ratings.tallied()
    agreement = tallied.each(tallied.n_ratings) - distance.to_rest(tallied)
    top, is_tied = highest(tallied, agreement)
    return Decision(tallied.level[top], agreement[top] / (tallied.n_ratings + 1), is_tied)


def middle_ratings(ratings: Ratings, positions: Floats) -> tuple[Floats, Floats]:
    """Return the positions of each row's two middle ratings, which are the same in a row with an odd number."""
    order = np.lexsort((positions[ratings.level], ratings.row))
    position, n = positions[ratings.level[order]], ratings.n_ratings
    reached, before = ratings.votes[order].cumsum(), n.cumsum() - n
    return position[reached.searchsorted(before + n / 2)], position[reached.searchsorted(before + n / 2, "right")]


def nearest_level(values: Floats, positions: Floats, centre: float) -> Ints:
    """Round each value to a level. Halves go towards `centre`, so that rounding does not push all labels one way."""
    order = positions.argsort()
    borders = (positions[order][1:] + positions[order][:-1]) / 2
    return order[np.where(values > centre, borders.searchsorted(values), borders.searchsorted(values, "right"))]


def median_support(ratings: Ratings, positions: Floats, median: Floats) -> Floats:
    """Return n / (n + 1 + the sum of a row's distances from its median), in units of the study's mean deviation."""
    x = positions[ratings.level]
    unit = np.average(abs(x - np.average(x, weights=ratings.weight)), weights=ratings.weight) or 1
    apart = ratings.row_sums(ratings.votes * abs(x - median[ratings.row]))
    return np.asarray(ratings.n_ratings / (ratings.n_ratings + 1 + apart / unit))


def majority_by_level(ratings: Ratings, members: csr_array) -> tuple[csr_array, Floats, Flags]:
    """Choose the levels that over half of a row's sets hold. Its support and its tie are those of the closest vote."""
    ticks = rows_by_levels(ratings) @ members
    row, n = np.arange(len(ratings)).repeat(np.diff(ticks.indptr)), ratings.n_ratings
    lead, closest = 2 * ticks.data - n[row], n.copy()
    np.minimum.at(closest, row, abs(lead))
    won = lead > 0
    chosen = csr_array((np.ones(won.sum()), (row[won], ticks.indices[won])), shape=ticks.shape)
    return chosen, closest / (n + 1), closest == 0


def shared_majority_by_level(ratings: Ratings, members: csr_array) -> csr_array:
    """Return a matrix of rows by levels, with 1 where over half of the sets hold a level and 1/2 where half do."""
    ticks = rows_by_levels(ratings) @ members
    ticks.data = (1 + np.sign(2 * ticks.data - ratings.n_ratings.repeat(np.diff(ticks.indptr)))) / 2
    return csr_array(ticks)


def chance_of_equal_sets(ratings: Ratings, members: csr_array, majority: csr_array, given: csr_array) -> Floats:
    """Return each row's chance that the `given` set is the `majority`'s, if a random voter settles the tied levels."""
    is_tied = 4 * (majority - majority * majority)
    misses_a_clear_level = (abs(majority - given) - is_tied / 2).sum(axis=1) > 0
    n_tied_missed = (is_tied[ratings.row] * abs(members[ratings.level] - given[ratings.row])).sum(axis=1)
    return np.asarray(~misses_a_clear_level * ratings.row_sums(1.0 * (n_tied_missed == 0)) / ratings.sizes)

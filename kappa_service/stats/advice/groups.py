"""Which groups of subjects have less agreement than the rest.

A group whose subjects are more alike has a lower kappa from equally careful raters, and one whose subjects vary more
has more disagreement. So a group stands out only if it fails both ways: its raters disagree more, and its kappa, with
chance from its own ratings, is lower. Both are tests of excess.py, and to ask for both adds no false alarms.
"""

from dataclasses import replace

import numpy as np

from kappa_service.arrays import Floats, Ints, distinct, totals
from kappa_service.stats.advice.excess import FALSE_ALARMS, Values, between_subjects, clear_gap
from kappa_service.stats.distances import Distance
from kappa_service.study.ratings import Ratings


def low_groups(
    ratings: Ratings,
    distance: Distance,
    group: Ints,
    n_groups: int,
    cluster: Ints | None,
    false_alarms: float = FALSE_ALARMS,
) -> Floats:
    """Return how far each group's kappa lies below the others', or 0 for a group that does not stand out.

    Every row has two or more ratings, a `group` and perhaps a `cluster`.
    """
    rows = np.flatnonzero(totals(group, ratings.frequency)[group] >= 2)  # chance needs another subject in the group
    if not len(rows):
        return np.zeros(n_groups)
    frequency, observed = ratings.frequency[rows], distance.within(ratings)[rows]
    values = Values(observed, group[rows], n_groups, frequency, None if cluster is None else cluster[rows])
    # More ratings make a subject's value steadier.
    everyone, by_size = np.zeros(len(rows), np.intp), distinct(ratings.n_ratings[rows])[1]
    disagrees_more = between_subjects(values, everyone, by_size).over_typical().is_significant(false_alarms)
    if not disagrees_more.any():
        return np.zeros(n_groups)

    order, to_others = values.owner.argsort(kind="stable"), np.empty(len(rows))
    to_others[order] = _to_other_subjects(ratings.take(rows[order]), distance, values.owner[order], observed[order])
    own_chance = values.by_owner(to_others)[values.owner] / values.by_owner(1)[values.owner]
    d_o, d_e = (float(np.average(part, weights=frequency)) for part in (observed, own_chance))
    # A group with little chance disagreement is not scaled up by it, or its few disputes would swamp all the variance.
    lost_kappa = (observed - d_o / d_e * (2 * to_others - own_chance)) / np.maximum(own_chance, d_e)
    excess = between_subjects(replace(values, value=lost_kappa), everyone, by_size).over_typical()
    stands_out = disagrees_more & excess.is_significant(false_alarms) & (excess.mean >= clear_gap(1 - d_o / d_e))
    return np.where(stands_out, excess.mean, 0)


def _to_other_subjects(ratings: Ratings, distance: Distance, group: Ints, within: Floats) -> Floats:
    """Return each row's mean distance to the other subjects of its `group`. The rows are sorted by group."""
    rank, r = distinct(group)[1], ratings.n_ratings
    share = ratings.weighted(ratings.each(1 / r))
    to_group = distance.to_group(ratings.each(rank), ratings.level, share * ratings.each(ratings.frequency))
    to_itself = within * (r - 1) / r
    return np.asarray((ratings.row_sums(share * to_group) - to_itself) / (totals(rank, ratings.frequency)[rank] - 1))

"""Which groups of subjects have less agreement than the rest.

A group whose subjects are more alike has a lower kappa from equally careful raters, and one whose subjects vary more
has more disagreement. So a group stands out only if it fails both ways: its raters disagree more, and its kappa, with
chance from its own ratings, is lower. Both are tests of excess.py, and to ask for both adds no false alarms.
"""

from dataclasses import replace

import numpy as np

from kappa_service.arrays import Floats, Ints, distinct, totals
from kappa_service.ratings import Ratings
from kappa_service.stats.advice.excess import FALSE_ALARMS, Values, between_subjects, clear_gap
from kappa_service.stats.distances import Distance


def low_groups(
    ratings: Ratings,
    distance: Distance,
    group: Ints,
    n_groups: int,
    cluster: Ints | None,
    false_alarms: float = FALSE_ALARMS,
) -> Floats:
    """For each group that stands out, how far its kappa lies below the others'; 0 for the rest.

    Every row has two or more ratings, a `group` and perhaps a `cluster`.
    """
    # Chance is the distance to the group's other subjects, so a group needs two.
    rows = np.flatnonzero(totals(group, ratings.frequency)[group] >= 2)
    rows = rows[group[rows].argsort(kind="stable")]
    nobody = np.zeros(n_groups)
    if not len(rows):
        return nobody
    ratings, group, rank = ratings.take(rows), group[rows], distinct(group[rows], n_groups)[1]
    frequency, r = ratings.frequency, ratings.n_ratings
    n = totals(rank, frequency)[rank]

    observed, share = distance.within(ratings), ratings.weighted(ratings.each(1 / r))
    to_group = distance.to_group(ratings.each(rank), ratings.level, share * ratings.each(frequency))
    to_others = (ratings.row_sums(share * to_group) - observed * (r - 1) / r) / (n - 1)
    own_chance = totals(rank, frequency * to_others)[rank] / n
    d_o, d_e = (float(np.average(part, weights=frequency)) for part in (observed, own_chance))
    if not (d_o > 0 and d_e > 0):
        return nobody

    # A group with little chance disagreement is not scaled up by it, or its few disputes would swamp all the variance.
    lost_kappa = (observed - d_o / d_e * (2 * to_others - own_chance)) / np.maximum(own_chance, d_e)
    values = Values(lost_kappa, group, n_groups, frequency, None if cluster is None else cluster[rows])
    everyone, by_size = np.zeros(len(rows), np.intp), distinct(r)[1]  # more ratings make a subject's value steadier
    in_kappa = between_subjects(values, everyone, by_size).over_typical()
    in_disagreement = between_subjects(replace(values, value=observed / d_e), everyone, by_size).over_typical()
    is_significant = in_kappa.is_significant(false_alarms) & in_disagreement.is_significant(false_alarms)
    return np.where(is_significant & (in_kappa.mean >= clear_gap(1 - d_o / d_e)), in_kappa.mean, 0)

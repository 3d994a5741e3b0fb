"""F1, precision, recall, Dice and mean distances as ratios of sums over subjects, with their intervals."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv, gammaincinv, ndtri, stdtrit

from kappa_service.arrays import Floats, Ints, totals

_LEAST_ADDED = 1 / 3  # of a subject; chosen by simulation (benchmarks/calibration/regions.py)
_ENOUGH_FOR_A_WHOLE = 60  # subjects; likewise (benchmarks/calibration/masks.py)


@dataclass(frozen=True, eq=False)
class Ratios:
    value: Floats
    lower: Floats
    upper: Floats


def ratios(
    group: Ints, matched: Floats, regions: Floats, n_groups: int, confidence: float, of_areas: bool = False
) -> Ratios:
    """Return for each group the ratio p = sum(matched) / sum(regions) over its rows, with its confidence limits.

    A row is all that one subject gives to one group. The regions of a subject agree or differ together, so the
    variance is that between subjects:

        v = sum((matched - p regions)^2) / sum(regions)^2

    A small sample often lacks the rare subject on which raters differ wholly. So the lower limit is found with part of
    such a subject added, and the upper with part of one on which they agree: a third of a typical subject, but no less
    than one pair of regions. Each limit is a quantile of the beta distribution with the resulting p and v. Where every
    subject has one pair of regions, that is the Clopper-Pearson interval. Areas have no such unit, so for a ratio
    `of_areas` the part is that of `_part_added`.
    """

    def total(values: Floats) -> Floats:
        return totals(group, values, n_groups)

    def limit(added_ratio: float, probability: float) -> Floats:
        new_size = size + added * typical_size
        mean = (value * size + added * typical_size * added_ratio) / new_size
        spread = total((matched - mean[group] * regions) ** 2) + added * (typical_size * (added_ratio - mean)) ** 2
        count = np.maximum(mean * (1 - mean) * new_size**2 / spread, 1)
        quantile = betaincinv(mean * count, (1 - mean) * count, probability)
        return np.where(n_subjects < 2, np.nan, np.where(abs(value - added_ratio) < 1e-12, value, quantile))

    with np.errstate(divide="ignore", invalid="ignore"):
        n_subjects, size = total((regions > 0).astype(float)), total(regions)
        value = (total(matched) / size).clip(0, 1)
        typical_size = total(regions**2) / size  # of the subject that a region lies in
        added = _part_added(size / typical_size) if of_areas else (2 / typical_size).clip(_LEAST_ADDED, 1)
        tail = (1 - confidence) / 2
        return Ratios(value, np.minimum(limit(0, tail), value), np.maximum(limit(1, 1 - tail), value))


def mean_distances(group: Ints, summed: Floats, pairs: Floats, far: float, n_groups: int, confidence: float) -> Ratios:
    """Return for each group the mean distance sum(summed) / sum(pairs) over its rows, with its confidence limits.

    This is `ratios` for a figure with no upper bound. Distances are skewed, so each limit is a quantile of a gamma
    distribution, as in Fay and Feuer's interval for a weighted sum of rates. The part of a subject that is added lies
    at no distance for the lower limit, and at the distance `far` for the upper. The variance is widened as by
    Student's t, for the number of equal subjects that the rows are worth.
    """

    def total(values: Floats) -> Floats:
        return totals(group, values, n_groups)

    def limit(added_distance: float, probability: float) -> Floats:
        new_size = size + added * typical_size
        mean = (value * size + added * typical_size * added_distance) / new_size
        spread = total((summed - mean[group] * pairs) ** 2) + added * (typical_size * (added_distance - mean)) ** 2
        shape = (mean * new_size) ** 2 / (spread * widening)
        quantile = np.where(spread > 0, gammaincinv(shape, probability) * mean / shape, mean)
        return np.where(total((pairs > 0).astype(float)) < 2, np.nan, quantile)

    with np.errstate(divide="ignore", invalid="ignore"):
        size, tail = total(pairs), (1 - confidence) / 2
        value, typical_size = total(summed) / size, total(pairs**2) / size
        added = _part_added(size / typical_size)
        widening = (stdtrit(np.maximum(size / typical_size - 1, 2), tail) / ndtri(tail)) ** 2
        return Ratios(value, np.minimum(limit(0, tail), value), np.maximum(limit(far, 1 - tail), value))


def _part_added(n_subjects: Floats) -> Floats:
    """Return the part of a subject to add. A larger sample has a narrower interval, which rarer subjects can upset."""
    return (n_subjects / _ENOUGH_FOR_A_WHOLE).clip(_LEAST_ADDED, 1)

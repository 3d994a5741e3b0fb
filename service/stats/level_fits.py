"""An estimator's fit of each level against the rest, by subject or by cluster."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from schemas.arrays import distinct, filled_cells, sorted_keys, spans, totals
from schemas.ratings import Ratings, paired_ratings
from service.stats.budget import charge, reserve
from service.stats.distances import Distance
from service.stats.estimators.conger import two_level_model
from service.stats.fit import Fit, fit_patterns
from service.stats.levels import ABSENT, PRESENT, LevelSplit
from service.stats.matrices import chunks, summed
from service.stats.model import Estimator, Scale
from service.stats.patterns import distinct_rows, from_entries, tallied
from service.stats.units import on_distinct_units
from service.stats.weighting import Weighting

_PRESENT_OR_NOT = Distance(1 - np.eye(2))
_AT_ONCE = 1 << 17
_REMEDY = "Join rare levels, or leave out `clusters`."


def level_fits(
    estimator: Estimator, split: LevelSplit, all_pairs: bool, smoothed: bool, clusters: Ratings | None
) -> Iterator[Fit]:
    """Some levels at a time. `clusters` has a row for each, which counts its patterns."""
    k, by_cluster, fit = len(split.levels), clusters and _Clusters(split, clusters), None
    size = by_cluster.size if by_cluster else np.count_nonzero(split.if_absent) + len(split.pattern) / k
    for columns in chunks(k, size, _AT_ONCE):
        weighting = split.weighting(columns)
        scale = Scale(_PRESENT_OR_NOT, _PRESENT_OR_NOT, all_pairs=all_pairs)
        fit = replace(fit, weighting=weighting) if fit else _first_fit(estimator, split, scale, smoothed, weighting)
        yield by_cluster.regroup(fit, columns) if by_cluster else fit


def _first_fit(estimator: Estimator, split: LevelSplit, scale: Scale, smoothed: bool, weighting: Weighting) -> Fit:
    n, r = len(split.source), split.patterns.n_ratings.take(split.source)
    counts = np.column_stack([split.n_present, r - split.n_present]).ravel()
    units = Ratings(np.arange(n + 1) * 2, np.tile([PRESENT, ABSENT], n), split.if_absent, 2, count=counts)
    if not estimator.by_rater:
        return fit_patterns(estimator, units, scale, smoothed, weighting)
    # A unit lists only who gave the level. With the other raters too, the units could be levels times the input.
    unit, who = split.present_raters()
    present = summed(unit, who, np.ones(len(unit)), (n, split.patterns.n_raters))
    if estimator.by_panel:
        model = partial(two_level_model, on_first=present, study=split.patterns, source=split.source)
        return fit_patterns(replace(estimator, model=model), units, scale, smoothed, weighting)
    first, second = np.where(present, PRESENT, ABSENT).T
    return fit_patterns(estimator, paired_ratings(first, second, split.if_absent, 2), scale, smoothed, weighting)


class _Clusters:
    """For one level, most clusters hold it nowhere. These are of a few kinds, so only the others are visited."""

    def __init__(self, split: LevelSplit, clusters: Ratings) -> None:
        self._split, self._clusters = split, clusters
        lacking = tallied(replace(clusters, level=split.absent.take(clusters.level), n_levels=len(split.source)))
        self._kinds, self._kind = distinct_rows(lacking)
        pattern, self._by_pattern = sorted_keys(clusters.level, clusters.n_levels)
        self._starts = pattern.searchsorted(np.arange(clusters.n_levels + 1))
        self._sizes = np.diff(self._starts)
        k, n_held = len(split.levels), int(self._sizes.take(split.pattern).sum())
        self.size = len(self._kinds.level) + n_held / k * (2 + self._kinds.sizes.mean())
        charge(60 * k * min(self.size, 3 * len(clusters.level)), _REMEDY)

    def regroup(self, fit: Fit, columns: slice) -> Fit:
        """A cluster is its kind, with the subjects that hold the level moved to their own units."""
        split, clusters, kinds, n = self._split, self._clusters, self._kinds, len(fit.weighting)
        span = split.holders(columns)
        pattern = split.pattern[span]
        times = self._sizes.take(pattern)
        reserve(int(times.sum()), "levels in the clusters", _REMEDY)
        seat = self._by_pattern.take(spans(self._starts.take(pattern), times))
        problem, cluster = (split.column[span] - columns.start).repeat(times), clusters.row.take(seat)
        places, row = distinct(problem * len(clusters) + cluster, n * len(clusters))

        own, cluster = problem.take(places), cluster.take(places)
        kind, frequency = self._kind.take(cluster), clusters.frequency.take(cluster)
        left = kinds.frequency - totals(own * len(kinds) + kind, frequency, n * len(kinds)).reshape(n, -1)
        other_problem, other_kind, other_frequency = filled_cells(left)
        own, frequency = np.concatenate([own, other_problem]), np.concatenate([frequency, other_frequency])
        rows, moved = kinds.take(np.concatenate([kind, other_kind])), clusters.votes.take(seat)
        row = np.concatenate([rows.row, row, row])
        unit = np.concatenate([rows.level, split.absent.take(pattern).repeat(times), split.held[span].repeat(times)])
        units = from_entries(row, unit, np.concatenate([rows.votes, -moved, moved]), frequency, rows.n_levels)
        entry = fit.weighting.entry_of(units.each(own), units.level)
        return on_distinct_units(fit, replace(units, level=entry, n_levels=len(fit.weighting.count)), own)

"""An estimator's fit of each level against the rest, by subject or by cluster."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from schemas.arrays import Floats, distinct, filled_cells, sorted_keys, spans, totals
from schemas.ratings import Ratings, paired_ratings
from service.stats.budget import charge, reserve
from service.stats.distances import Distance
from service.stats.estimators.conger import two_level_model
from service.stats.fit import Fit, fit_model, fit_patterns, with_prior
from service.stats.levels import ABSENT, PRESENT, LevelSplit
from service.stats.matrices import chunks, summed
from service.stats.model import Estimator, Scale, Subjects
from service.stats.panels import panels_of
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
    if not estimator.by_rater:
        units = _pooled(split.n_present, split.patterns.n_ratings.take(split.source), split.if_absent)
    elif estimator.two_raters:
        given = np.full((len(split.source), 2), ABSENT)
        given[split.present_raters()] = PRESENT
        units = paired_ratings(given[:, 0], given[:, 1], split.if_absent, 2)
    else:
        return _by_present_raters(estimator, split, scale, smoothed, weighting)
    return fit_patterns(estimator, units, scale, smoothed, weighting)


def _pooled(n_present: Floats, n_ratings: Floats, frequency: Floats) -> Ratings:
    n = len(frequency)
    counts = np.column_stack([n_present, n_ratings - n_present]).ravel()
    return Ratings(np.arange(n + 1) * 2, np.tile([PRESENT, ABSENT], n), frequency, 2, count=counts)


def _by_present_raters(
    estimator: Estimator, split: LevelSplit, scale: Scale, smoothed: bool, weighting: Weighting
) -> Fit:
    """For Conger, a unit lists only who gave the level. With the rest too, units would be levels times the input."""
    n, n_units = len(split.patterns), len(split.source)
    seated, prior = with_prior(replace(split.patterns, n_levels=2), scale, smoothed)
    source = np.concatenate([split.source, np.arange(n, len(seated))])
    unit, who = split.present_raters()
    pseudo = seated.starts[n] + (seated.level[seated.starts[n] :] == PRESENT).nonzero()[0]
    unit = np.concatenate([unit, seated.starts.searchsorted(pseudo, "right") - 1 - n + n_units])
    who = np.concatenate([who, seated.who.take(pseudo)])
    present = summed(unit, who, np.ones(len(unit)), (len(source), seated.n_raters))
    pooled = _pooled(totals(unit, None, len(source)), seated.n_ratings.take(source), np.zeros(len(source)))
    panels, panel = panels_of(seated)
    model = two_level_model(Subjects(pooled, scale), present, panels, panel.take(source))
    return fit_model(estimator, model, weighting, prior, pooled.n_ratings)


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

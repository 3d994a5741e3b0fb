"""Dice and boundary distances for the regions of images, and mean distances for points, in each breakdown.

Each figure is a ratio of sums over comparisons of two raters. So every breakdown first sums the same few quantities
into rows, each of which is what one subject gives to one level, rater or group.
"""

from typing import Any

import numpy as np

from kappa_service.analyses.regions.counts import FEWER_RATERS, Counts
from kappa_service.arrays import Floats, Ints, distinct, totals
from kappa_service.limits import check_limit
from kappa_service.results.base import ConfidenceInterval, Figure, figures
from kappa_service.results.regions import Boundary, Dice
from kappa_service.stats.regions.layers import Layers
from kappa_service.stats.regions.points import Points
from kappa_service.stats.regions.ratios import Ratios, mean_distances, ratios
from kappa_service.study.region_study import RegionStudy

_FAR = (0.3, 1.0)  # the distances of such an image, in widths of a layer; chosen by simulation
Fields = dict[str, Any]  # of a result


def measures_of(study: RegionStudy, counts: Counts) -> "Measures":
    if isinstance(counts.marks.shapes, Points):
        return _PointMeasures(study, counts, counts.marks.shapes.radius)
    return (_AreaMeasures if study.kind == "image" else Measures)(study, counts)


class Measures:
    """Spans have no such figures. Each method gives the fields to add to each entry of a breakdown."""

    def __init__(self, study: RegionStudy, counts: Counts) -> None:
        self.study, self.marks, self.tally = study, counts.marks, counts.real

    def by_part(self, part: Ints, n_parts: int, by_level: bool = False) -> list[Fields]:
        """Measure each part of the study, given each subject's `part`; or each level in each part."""
        return [{}] * (n_parts * len(self.study.levels) if by_level else n_parts)

    def by_rater(self) -> list[Fields]:
        """Measure each of the study's raters against the others who saw the same subjects."""
        return [{}] * len(self.study.raters)

    def against(self, gold: int) -> list[Fields]:
        """Measure each of the study's raters against the rater `gold`, who saw every subject."""
        return [{}] * len(self.study.raters)

    def _parts(self, subject: Ints, level: Ints, part: Ints, n_parts: int, by_level: bool) -> tuple[Ints, int]:
        k = len(self.study.levels)
        return (part[subject] * k + level, n_parts * k) if by_level else (part[subject], n_parts)

    def _joined(self, subject: Ints, group: Ints, n_groups: int, sums: Floats) -> tuple[Ints, Floats]:
        """Add up the columns of `sums` that share a group and a subject, or a cluster, which are not independent."""
        example, row = distinct(self.study.units(self.marks)[subject] * n_groups + group)
        return group[example], _summed(row, sums, len(example))

    def _golden(self, gold: int) -> Ints:
        """Return for each record the gold rater's record of the same subject."""
        return np.flatnonzero(self.marks.rater == gold)[self.marks.record_subject]

    def _with_intervals(self, estimates: Ratios) -> list[tuple[Figure, ConfidenceInterval]]:
        columns = map(figures, (estimates.value, estimates.lower, estimates.upper))
        confidence = self.study.options.confidence
        return [(value, ConfidenceInterval(low, high, confidence)) for value, low, high in zip(*columns, strict=True)]


def _summed(row: Ints, quantities: Floats, n_rows: int) -> Floats:
    return np.array([totals(row, quantity, n_rows) for quantity in quantities])


class _PointMeasures(Measures):
    """The quantities are the distances of the labelled matches, and their number."""

    def __init__(self, study: RegionStudy, counts: Counts, radius: float) -> None:
        super().__init__(study, counts)
        tally, self._diameter = self.tally, 2 * radius
        self._by_region = np.array([tally.gap * self._diameter, tally.labelled]) * self.marks.weight[self.marks.subject]
        # A radius may be generous, and so say nothing of how far apart the points of a subject not yet seen could be.
        self._far = min(radius, 2 * self._diameter * (tally.gap / np.maximum(tally.labelled, 1)).max(initial=0))

    def by_part(self, part: Ints, n_parts: int, by_level: bool = False) -> list[Fields]:
        subject = self.marks.subject
        return self._fields(subject, *self._parts(subject, self.marks.level, part, n_parts, by_level), self._by_region)

    def by_rater(self) -> list[Fields]:
        marks = self.marks
        return self._fields(marks.subject, marks.rater[marks.record], len(self.study.raters), self._by_region)

    def against(self, gold: int) -> list[Fields]:
        marks, own = self.marks, np.flatnonzero(self.marks.rater != gold)
        golden = self._golden(gold)[own]
        pairs = marks.comparison(np.minimum(own, golden), np.maximum(own, golden))
        sums = np.array([self.tally.gap_by_comparison[pairs] * self._diameter, self.tally.by_comparison[pairs]])
        return self._fields(marks.record_subject[own], marks.rater[own], len(self.study.raters), sums)

    def _fields(self, subject: Ints, group: Ints, n_groups: int, sums: Floats) -> list[Fields]:
        group, (distance, matches) = self._joined(subject, group, n_groups, sums)
        means = mean_distances(group, distance, matches, self._far, n_groups, self.study.options.confidence)
        return [{"mean_distance": mean, "mean_distance_ci": interval} for mean, interval in self._with_intervals(means)]


class _AreaMeasures(Measures):
    """Two of the quantities belong to a layer, and count in each comparison of its rater. The rest belong to a pair."""

    def __init__(self, study: RegionStudy, counts: Counts) -> None:
        super().__init__(study, counts)
        layers = self._layers = Layers(self.marks)
        what = "pairs of raters with the same label in an image"
        check_limit("comparisons", layers.n_later.sum(), what, FEWER_RATERS, "/records")
        area, self._first, self._second, shared, distances = layers.compare()
        is_measured, distances = ~np.isnan(distances[0]), np.nan_to_num(distances)
        dice = 2 * shared / (area[self._first] + area[self._second])
        self._of_layer = np.array([area, np.ones(len(area))])
        self._of_pair = np.array([np.ones(len(shared)), is_measured, 2 * shared, dice, *distances])
        self._of_record = _summed(layers.record, self._of_layer, len(self.marks.size))
        # A sample may lack the rare image in which one rater also marks something elsewhere.
        width = float(np.sqrt(area).mean()) if len(area) else 0.0
        self._far = np.maximum(distances.max(axis=1, initial=0), [_FAR[0] * width, _FAR[1] * width])

    def by_part(self, part: Ints, n_parts: int, by_level: bool = False) -> list[Fields]:
        marks, layers, k = self.marks, self._layers, len(self.study.levels)
        subject = marks.record_subject[layers.record]
        of_pairs = _summed(self._first, self._of_pair, len(subject))
        sums = np.vstack([self._of_layer * (marks.n_raters[subject] - 1), of_pairs])
        n_pairs = totals(part, marks.n_raters * (marks.n_raters - 1) / 2, n_parts)
        group, _ = self._parts(subject, layers.level, part, n_parts, by_level)
        return self._fields(subject, group, n_pairs.repeat(k) if by_level else n_pairs * k, sums, marks.weight[subject])

    def by_rater(self) -> list[Fields]:
        marks, subject = self.marks, self.marks.record_subject
        of_subject = _summed(subject, self._of_record, marks.n_subjects)
        records = self._layers.record[np.concatenate([self._first, self._second])]
        of_pairs = _summed(records, np.tile(self._of_pair, 2), len(subject))
        sums = np.vstack([self._of_record * (marks.n_raters[subject] - 2) + of_subject[:, subject], of_pairs])
        n_pairs = totals(marks.rater, marks.n_raters[subject] - 1, len(self.study.raters))
        return self._fields(subject, marks.rater, n_pairs * len(self.study.levels), sums, marks.weight[subject])

    def against(self, gold: int) -> list[Fields]:
        marks, golden = self.marks, self._golden(gold)
        one, other = self._layers.record[self._first], self._layers.record[self._second]
        pairs = np.flatnonzero((one == golden[one]) | (other == golden[one]))
        of_pairs = _summed((one + other - golden[one])[pairs], self._of_pair[:, pairs], len(golden))
        sums = np.vstack([self._of_record + self._of_record[:, golden], of_pairs])
        n_comparisons = totals(marks.rater, None, len(self.study.raters)) * len(self.study.levels)
        return self._fields(marks.record_subject, marks.rater, n_comparisons, sums, np.ones(len(golden)))

    def _fields(self, subject: Ints, group: Ints, n_comparisons: Floats, sums: Floats, weight: Floats) -> list[Fields]:
        """Estimate each group's figures. `n_comparisons` is by group, and counts those of two empty layers too."""
        n_groups, confidence = len(n_comparisons), self.study.options.confidence
        n_layers, n_both, n_measured = _summed(group, sums[1:4], n_groups).astype(int).tolist()
        group, (area, layers, both, measured, shared, dice, *distances) = self._joined(
            subject, group, n_groups, sums * weight
        )
        pooled = self._with_intervals(ratios(group, shared, area, n_groups, confidence, of_areas=True))
        mean = self._with_intervals(ratios(group, dice, layers - both, n_groups, confidence, of_areas=True))
        near, worst = (
            self._with_intervals(mean_distances(group, summed, measured, far, n_groups, confidence))
            for summed, far in zip(distances, self._far, strict=True)
        )
        return [
            {
                "dice": Dice(
                    value=value,
                    lower=interval.lower,
                    upper=interval.upper,
                    confidence=confidence,
                    mean=mean[i][0],
                    mean_ci=mean[i][1],
                    n_both_marked=n_both[i],
                    n_one_empty=n_layers[i] - 2 * n_both[i],
                    n_both_empty=int(n_comparisons[i]) - n_layers[i] + n_both[i],
                ),
                "boundary": Boundary(
                    mean=near[i][0],
                    mean_ci=near[i][1],
                    hausdorff_95=worst[i][0],
                    hausdorff_95_ci=worst[i][1],
                    n_measured=n_measured[i],
                ),
            }
            for i, (value, interval) in enumerate(pooled)
        ]

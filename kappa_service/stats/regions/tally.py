"""Matches, counted by region and by comparison. Every figure is a ratio of sums of these counts."""

from collections.abc import Iterator

import numpy as np

from kappa_service.arrays import Floats, Ints
from kappa_service.stats.regions.links import Links, Matches
from kappa_service.stats.regions.marks import Marks
from kappa_service.stats.regions.points import Points
from kappa_service.stats.regions.sweep import Sweep


def links_of(marks: Marks, sweep: Sweep) -> Iterator[Links]:
    """Yield, in batches, the pairs of two raters' regions that may overlap."""
    regions = np.arange(marks.n_regions)
    for first, second in sweep.batches():
        of_two_raters = marks.record[first] != marks.record[second]
        yield Links(marks, marks.shapes, regions, first[of_two_raters], second[of_two_raters])


class Tally:
    """For each region, the number of other raters who match it. Over several draws, it is the mean number."""

    def __init__(self, marks: Marks, overlap: float, with_exact: bool, n_draws: int = 1) -> None:
        self.marks, self.overlap, self.with_exact, self._step = marks, overlap, with_exact, 1 / n_draws
        self.any_label, self.labelled, self.exact = np.zeros((3, marks.n_regions))
        self.by_comparison = np.zeros(marks.n_comparisons)  # labelled matches

    def add(self, links: Links) -> Ints:
        """Count the matches among these links, and return the links that match within a label.

        Each label is matched by itself. Otherwise one rater's speech could be matched to another's music on the same
        stretch, and count against two raters who agree.
        """
        labelled = links.match(self.overlap, among=links.same_level)
        matches, record = links.matches(labelled), self.marks.record
        self._count(self.labelled, matches)
        np.add.at(self.by_comparison, self.marks.comparison(record[matches.first], record[matches.second]), self._step)
        is_one_label = links.same_level.all()
        self._count(self.any_label, matches if is_one_label else links.matches(links.match(self.overlap)))
        if self.with_exact:
            self._count(self.exact, links.matches(links.match(1, among=links.same_level)))
        return labelled

    def _count(self, counts: Floats, matches: Matches) -> None:
        np.add.at(counts, matches.first, self._step)
        np.add.at(counts, matches.second, self._step)


class FullTally(Tally):
    """A tally of the real regions, which also says what became of those with no match of the same label.

    What the labels leave unmatched is matched blind to labels, and what that leaves is paired at any overlap.
    """

    def __init__(self, marks: Marks, overlap: float, with_exact: bool) -> None:
        super().__init__(marks, overlap, with_exact)
        self.other_label, self.other_bounds = np.zeros((2, marks.n_regions))
        self.iou = np.zeros(marks.n_subjects)  # summed over the matches, with the same label or another
        # For points, 1 - IoU measures distance. It is summed over the labelled matches.
        self.gap, self.gap_by_comparison = np.zeros(marks.n_regions), np.zeros(marks.n_comparisons)
        self._n_levels = int(marks.level.max(initial=0)) + 1
        self._cells, self._cell_counts = [np.zeros(0, np.intp)], [np.zeros(0)]

    def add(self, links: Links) -> Ints:
        labelled = super().add(links)
        if isinstance(self.marks.shapes, Points):
            self._add_gaps(links.matches(labelled))
        relabelled = links.match(self.overlap, among=links.left_by(labelled))
        matched = np.concatenate([labelled, relabelled])
        self._count(self.other_label, links.matches(relabelled))
        self._count(self.other_bounds, links.matches(links.match(0, among=links.left_by(matched))))
        matches = links.matches(matched)
        subject = self.marks.subject[matches.first]
        np.add.at(self.iou, subject, matches.iou)

        one, other, k = self.marks.level[matches.first], self.marks.level[matches.second], self._n_levels
        cells = (subject * k + np.minimum(one, other)) * k + np.maximum(one, other)
        cells, counts = np.unique(cells, return_counts=True)
        self._cells.append(cells)
        self._cell_counts.append(counts.astype(float))
        return labelled

    def _add_gaps(self, matches: Matches) -> None:
        records = self.marks.record[matches.first], self.marks.record[matches.second]
        np.add.at(self.gap, matches.first, 1 - matches.iou)
        np.add.at(self.gap, matches.second, 1 - matches.iou)
        np.add.at(self.gap_by_comparison, self.marks.comparison(*records), 1 - matches.iou)

    def faults(self, regions: slice = slice(None)) -> tuple[Floats, Floats, Floats]:
        """Return for each region the other raters who missed it, gave it other bounds, and gave it another label."""
        other_bounds, other_label = self.other_bounds[regions], self.other_label[regions]
        n_others = self.marks.n_raters[self.marks.subject[regions]] - 1
        return n_others - self.labelled[regions] - other_bounds - other_label, other_bounds, other_label

    def label_pairs(self) -> tuple[Ints, Ints, Ints, Floats]:
        """Return the cells of the tables of matched labels: subject, lower level, higher level and weighted count."""
        subject, levels = np.divmod(np.concatenate(self._cells), self._n_levels**2)
        lower, higher = np.divmod(levels, self._n_levels)
        return subject, lower, higher, np.concatenate(self._cell_counts) * self.marks.weight[subject]

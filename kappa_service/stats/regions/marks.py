"""Who marked what, in an order that follows from the content alone.

A record is what one rater marked in one subject, and a comparison is two records of one subject. Ties in matching and
the draws for chance follow the order of the arrays, so sorting by content makes them blind to the order of the input.
"""

from dataclasses import dataclass

import numpy as np

from kappa_service.arrays import Flags, Floats, Hashes, Ints, mixed_bits, ranges, starts_of
from kappa_service.lazy import lazy
from kappa_service.stats.regions.shapes import Shapes


@dataclass(frozen=True, eq=False)
class Marks:
    """Subjects that two or more raters saw. A subject's records are adjacent, and so are a record's regions."""

    subject_ids: Ints  # by subject: its number in the input
    n_raters: Ints  # by subject
    rater: Ints  # by record
    size: Ints  # by record: its regions
    level: Ints  # by region
    shapes: Shapes

    @property
    def n_subjects(self) -> int:
        return len(self.subject_ids)

    @property
    def n_regions(self) -> int:
        return len(self.level)

    @lazy
    def record_subject(self) -> Ints:
        return np.arange(self.n_subjects).repeat(self.n_raters)

    @lazy
    def record(self) -> Ints:
        return np.arange(len(self.size)).repeat(self.size)

    @lazy
    def subject(self) -> Ints:
        return self.record_subject.repeat(self.size)

    @lazy
    def record_starts(self) -> Ints:
        """The index of each subject's first record, followed by the number of records."""
        return starts_of(self.n_raters)

    @lazy
    def region_starts(self) -> Ints:
        """The index of each record's first region, followed by the number of regions."""
        return starts_of(self.size)

    @lazy
    def subject_size(self) -> Ints:
        """The number of regions in each subject, over all its raters."""
        return np.diff(self.region_starts[self.record_starts])

    @lazy
    def weight(self) -> Floats:
        """A comparison weighs 1 / (m - 1) in a subject that m raters saw, as in alpha, so each region counts once."""
        return 1 / (self.n_raters - 1)

    @lazy
    def n_earlier(self) -> Ints:
        """For each record, the number of records that come before it in its subject."""
        return np.arange(len(self.size)) - self.record_starts[self.record_subject]

    @lazy
    def n_later(self) -> Ints:
        return self.n_raters[self.record_subject] - self.n_earlier - 1

    @lazy
    def _comparison_starts(self) -> Ints:
        return starts_of(self.n_later)

    @property
    def n_comparisons(self) -> int:
        return int(self._comparison_starts[-1])

    def comparisons(self) -> tuple[Ints, Ints]:
        """Return the earlier and the later record of every comparison."""
        records = np.arange(len(self.size))
        return records.repeat(self.n_later), ranges(records + 1, self.n_later)

    def comparison(self, earlier: Ints, later: Ints) -> Ints:
        """Return the place in `comparisons` of each of these pairs of records."""
        return self._comparison_starts[earlier] + (later - earlier - 1)


@dataclass(frozen=True, eq=False)
class UnsortedMarks:
    """Records in the order of the input."""

    subject: Ints  # by record
    rater: Ints  # by record
    record: Ints  # by region
    level: Ints  # by region
    shapes: Shapes
    level_digests: Hashes  # of the levels' names, so that their order does not matter either

    @lazy
    def region_digests(self) -> Hashes:
        """A hash of each region's label and shape."""
        digests: Hashes = self.level_digests[self.level]
        for feature in self.shapes.features():
            digests = mixed_bits(digests ^ (feature + 0.0).view(np.uint64))  # adding 0 turns -0 into 0
        return digests

    @lazy
    def digests(self) -> Hashes:
        """A hash of each record, which is equal for records that hold the same regions in any order."""
        return _summed(self.record, self.region_digests, len(self.subject))

    def marks(self, keep: Flags) -> Marks:
        """Sort the records flagged in `keep` by their content, and drop any that is then alone in its subject."""
        n_raters = np.bincount(self.subject, keep).astype(np.intp)
        records = np.flatnonzero(keep & (n_raters[self.subject] >= 2))
        subject_digests = _summed(self.subject[records], self.digests[records], len(n_raters))
        subjects = np.flatnonzero(n_raters >= 2)
        subjects = subjects[subject_digests[subjects].argsort(kind="stable")]
        subject_place = _places(subjects, len(n_raters))[self.subject[records]]
        records = records[np.lexsort((self.rater[records], self.digests[records], subject_place))]

        record_place = _places(records, len(self.subject))[self.record]
        regions = np.flatnonzero(record_place >= 0)
        regions = regions[order_within(record_place[regions], self.region_digests[regions])]
        size = np.bincount(record_place[regions], minlength=len(records))
        return Marks(
            subjects, n_raters[subjects], self.rater[records], size, self.level[regions], self.shapes.take(regions)
        )


def order_within(group: Ints, values: Floats | Hashes) -> Ints:
    """Return the order by group and then by value, with ties in any order. It is four times as fast as lexsort."""
    by_value = values.argsort()
    ranks: Ints = np.sort(group[by_value] * len(group) + np.arange(len(group))) % max(len(group), 1)
    return by_value[ranks]


def _places(chosen: Ints, bound: int) -> Ints:
    """Return the place in `chosen` of each number below `bound`, or -1 if it is not there."""
    places = np.full(bound, -1)
    places[chosen] = np.arange(len(chosen))
    return places


def _summed(group: Ints, digests: Hashes, n_groups: int) -> Hashes:
    sums = np.ones(n_groups, np.uint64)
    np.add.at(sums, group, digests)
    return mixed_bits(sums)

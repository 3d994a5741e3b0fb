"""F1 overall, and by level, pair and rater."""

from collections.abc import Callable
from typing import TypedDict

import numpy as np

from kappa_service.analyses.common.by_group import in_natural_order
from kappa_service.analyses.regions.counts import Counts
from kappa_service.analyses.regions.measures import measures_of
from kappa_service.arrays import Floats, Ints, distinct, totals
from kappa_service.limits import check_limit
from kappa_service.results.base import ConfidenceInterval, Figure, figure, figures
from kappa_service.results.regions import F1, Faults, GoldF1, LevelF1, PairF1, RaterF1, RegionsInGroup
from kappa_service.stats.regions.ratios import Ratios, ratios
from kappa_service.stats.regions.tally import Tally
from kappa_service.study.coded import Coded
from kappa_service.study.region_study import RegionStudy

_PAIRS_LISTED = 5_000  # by default; all the pairs of 100 raters fit


class F1Fields(TypedDict):
    f1: Figure
    lower: Figure
    upper: Figure
    confidence: float
    chance: Figure


class Breakdowns:
    """The counted matches of one study, summed in each of the ways that the answer lists."""

    def __init__(self, study: RegionStudy, counts: Counts) -> None:
        self.study, self.counts, self.marks = study, counts, counts.marks
        self.confidence = study.options.confidence
        self.measures = measures_of(study, counts)
        self._region_weight = self.marks.weight[self.marks.subject]

    def _ratios(self, subject: Ints, group: Ints, n_groups: int, matched: Floats, regions: Floats) -> Ratios:
        """Return each group's ratio. A row is what one `subject` gives one `group`, and a cluster's rows are joined."""
        if self.study.clusters is not None:
            example, row = distinct(self.study.units(self.marks)[subject] * n_groups + group)
            group, matched, regions = group[example], totals(row, matched), totals(row, regions)
        return ratios(group, matched, regions, n_groups, self.confidence)

    def _f1s(
        self, subject: Ints, group: Ints, n_groups: int, matched: Callable[[Tally], Floats], regions: Floats
    ) -> list[F1Fields]:
        """Return each group's F1, with its interval and its chance level.

        Each row is what one `subject` gives to one `group`: a number of `regions`, of which `matched` have a match.
        """
        real = self._ratios(subject, group, n_groups, matched(self.counts.real), regions)
        chance = np.full(n_groups, np.nan)
        if self.counts.chance:
            scattered = totals(group, regions * self.counts.has_chance[subject], n_groups)
            chance = _share(totals(group, matched(self.counts.chance), n_groups), scattered).clip(0, 1)
        return [
            F1Fields(f1=f1, lower=lower, upper=upper, confidence=self.confidence, chance=by_chance)
            for f1, lower, upper, by_chance in zip(
                *map(figures, (real.value, real.lower, real.upper, chance)), strict=True
            )
        ]

    def overall(self, matches: Callable[[Tally], Floats]) -> F1:
        """Return the F1 of the whole study, for the kind of match that `matches` picks from a tally."""
        return self._by_part(matches, np.zeros(self.marks.n_subjects, np.intp), 1)[0]

    def _by_part(self, matches: Callable[[Tally], Floats], part: Ints, n_parts: int) -> list[F1]:
        """Return the F1 of each part of the study, given each subject's `part`."""
        marks = self.marks

        def matched(tally: Tally) -> Floats:
            return totals(marks.subject, matches(tally), marks.n_subjects) * marks.weight

        subject = np.arange(marks.n_subjects)
        return [F1(**f1) for f1 in self._f1s(subject, part, n_parts, matched, marks.subject_size.astype(float))]

    def by_group(self, groups: Coded) -> list[RegionsInGroup]:
        """Return the figures of each group that has a subject that two raters saw. `groups` is by subject sent."""
        marks, listed = self.marks, in_natural_order(groups.values, "/records")
        part, n, k = groups.codes[marks.subject_ids], len(listed), len(self.study.levels)
        check_limit("cells", 16 * n * k, "figures by group and level", "Group more coarsely.", "/records")
        labelled = self._by_part(lambda tally: tally.labelled, part, n)
        any_label = self._by_part(lambda tally: tally.any_label, part, n)
        exact = self._by_part(lambda tally: tally.exact, part, n) if self.study.kind == "text" else [None] * n
        faults, by_level = self.faults(part[marks.subject], n), self.by_level(part, n)
        measured = self.measures.by_part(part, n)
        n_subjects, n_regions = (np.bincount(codes, minlength=n).tolist() for codes in (part, part[marks.subject]))
        return [
            RegionsInGroup(
                **group.fields(),
                n_subjects=n_subjects[i],
                n_regions=n_regions[i],
                labelled=labelled[i],
                found=any_label[i],
                exact=exact[i],
                disagreement=faults[i],
                by_level=by_level[i * k : (i + 1) * k],
                **measured[i],
            )
            for group in listed
            if n_subjects[i := group.code]
        ]

    def mean_iou(self) -> Figure:
        """Return the weighted mean IoU of the matches, with the same label or another, or None if there are none."""
        real = self.counts.real
        n_matches = (real.labelled + real.other_label) @ self._region_weight / 2
        return (
            min(float(real.iou @ self.marks.weight / n_matches), 1.0)
            if n_matches and self.study.options.radius is None
            else None
        )

    def faults(self, group: Ints, n_groups: int) -> list[Faults]:
        """Given each region's `group`, split what each group's labelled F1 lacks of 1 into the three faults."""
        n_regions = totals(group, None, n_groups)
        shares = (
            figures(_share(totals(group, count * self._region_weight, n_groups), n_regions))
            for count in self.counts.real.faults()
        )
        return [Faults(missed=a, other_bounds=b, other_label=c) for a, b, c in zip(*shares, strict=True)]

    def by_level(self, part: Ints | None = None, n_parts: int = 1) -> list[LevelF1]:
        """Return the F1 of each level's own regions; or, given each subject's `part`, of each level in each part."""
        marks, k = self.marks, len(self.study.levels)
        part = np.zeros(marks.n_subjects, np.intp) if part is None else part
        cell, measured = part[marks.subject] * k + marks.level, self.measures.by_part(part, n_parts, by_level=True)
        example, row = distinct(marks.subject * k + marks.level, marks.n_subjects * k)
        f1s = self._f1s(
            marks.subject[example],
            cell[example],
            n_parts * k,
            lambda tally: totals(row, tally.labelled * self._region_weight, len(example)),
            totals(row, None, len(example)),
        )
        n_regions, faults = np.bincount(cell, minlength=n_parts * k).tolist(), self.faults(cell, n_parts * k)
        return [
            LevelF1(**f1, **more, level=level, n_regions=n, disagreement=own)
            for f1, more, level, n, own in zip(
                f1s, measured, self.study.levels * n_parts, n_regions, faults, strict=True
            )
        ]

    def raters(self) -> list[RaterF1]:
        """Return each rater's F1 against the others who saw the same subjects."""
        marks, names = self.marks, self.study.raters
        weight = marks.weight[marks.record_subject]
        others = (marks.subject_size[marks.record_subject] - marks.size) * weight  # their mean number of regions
        f1s = self._f1s(
            marks.record_subject,
            marks.rater,
            len(names),
            lambda tally: 2 * weight * totals(marks.record, tally.labelled, len(weight)),
            others + marks.size,
        )
        n_subjects, n_regions, n_others = (
            totals(marks.rater, values, len(names)) for values in (None, marks.size.astype(float), others)
        )
        ratio, measured = figures(_share(n_regions, n_others)), self.measures.by_rater()
        return [
            RaterF1(
                **f1s[i],
                **measured[i],
                rater=names[i],
                n_subjects=int(n_subjects[i]),
                n_regions=int(n_regions[i]),
                regions_ratio=ratio[i],
            )
            for i in np.flatnonzero(n_subjects).tolist()
        ]

    def pairs(self) -> tuple[list[PairF1], int, int]:
        """Return the pairs' F1s, the subjects that a listed pair must share, and how many pairs shared fewer."""
        marks, names = self.marks, self.study.raters
        earlier, later = marks.comparisons()
        subject, regions = marks.record_subject[earlier], marks.size[earlier] + marks.size[later]
        earlier, later = marks.rater[earlier], marks.rater[later]
        keys = np.minimum(earlier, later) * len(names) + np.maximum(earlier, later)
        del earlier, later
        example, pair = distinct(keys, len(names) ** 2)
        n_shared = np.bincount(pair)
        least = self.study.options.min_overlap or _least_shared(n_shared)
        is_listed = n_shared >= least
        n_listed = int(is_listed.sum())
        check_limit("pairs", n_listed, "pairs of raters", "Raise `min_overlap`.", "/min_overlap")

        rows = np.flatnonzero(is_listed[pair])
        group = (is_listed.cumsum() - 1)[pair[rows]]
        f1s = self._f1s(
            subject[rows], group, n_listed, lambda tally: 2 * tally.by_comparison[rows], regions[rows].astype(float)
        )
        first, second = (raters.tolist() for raters in np.divmod(keys[example[is_listed]], len(names)))
        listed = [
            PairF1(**f1, raters=[names[a], names[b]], n_subjects=n)
            for f1, a, b, n in zip(f1s, first, second, n_shared[is_listed].tolist(), strict=True)
        ]
        return listed, least, len(n_shared) - n_listed

    def against(self, gold: int) -> list[GoldF1]:
        """Return each other rater's F1, precision and recall against the rater `gold`, who saw every subject."""
        marks, names = self.marks, self.study.raters
        own = np.flatnonzero(marks.rater != gold)
        golden = np.flatnonzero(marks.rater == gold)[marks.record_subject[own]]
        rater, rows = marks.rater[own], marks.comparison(np.minimum(own, golden), np.maximum(own, golden))
        n_own, n_gold = marks.size[own].astype(float), marks.size[golden].astype(float)
        subject = marks.record_subject[own]
        f1s = self._f1s(subject, rater, len(names), lambda tally: 2 * tally.by_comparison[rows], n_own + n_gold)
        matched, n_subjects = self.counts.real.by_comparison[rows], np.bincount(rater)
        precision, recall = (self._ratios(subject, rater, len(names), matched, n) for n in (n_own, n_gold))
        measured = self.measures.against(gold)
        return [
            GoldF1(
                **f1s[i],
                **measured[i],
                rater=names[i],
                n_subjects=int(n_subjects[i]),
                precision=figure(precision.value[i]),
                precision_ci=ConfidenceInterval(
                    figure(precision.lower[i]), figure(precision.upper[i]), self.confidence
                ),
                recall=figure(recall.value[i]),
                recall_ci=ConfidenceInterval(figure(recall.lower[i]), figure(recall.upper[i]), self.confidence),
            )
            for i in np.flatnonzero(n_subjects).tolist()
        ]


def _share(part: Floats, whole: Floats) -> Floats:
    return part / np.where(whole > 0, whole, np.nan)


def _least_shared(n_shared: Ints) -> int:
    """Return the number of subjects that a pair must share to be listed, given the number that each pair shares.

    In a crowd, most pairs meet once or twice. Those that met most often are listed, unless all met equally often.
    """
    if len(n_shared) <= _PAIRS_LISTED:
        return 1
    return int(min(np.sort(n_shared)[-_PAIRS_LISTED - 1] + 1, max(n_shared.max(), 2)))

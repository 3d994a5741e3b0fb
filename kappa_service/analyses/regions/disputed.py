"""The subjects with the most unmatched regions, with enough of each to draw it."""

from typing import get_args

import numpy as np

from kappa_service.arrays import Flags, Floats, Ints, totals
from kappa_service.results.regions import DisputedRegions, Fault, MarkedRegion, RaterRegions
from kappa_service.stats.regions.points import Points
from kappa_service.stats.regions.tally import FullTally
from kappa_service.study.region_study import RegionStudy

RATERS_SHOWN = 12
REGIONS_SHOWN = 100  # of each rater
_WINDOW_CHARACTERS = 400
_WINDOW_SEGMENTS = 30  # of each rater
_QUOTE_CHARACTERS = 200
_FAULTS: tuple[Fault, ...] = get_args(Fault)


def disputed_subjects(study: RegionStudy, tally: FullTally) -> list[DisputedRegions]:
    """Describe the subjects with the most unmatched regions for each rater, the worst first."""
    marks = tally.marks
    matched = totals(marks.subject, tally.labelled, marks.n_subjects) / (marks.n_raters - 1)
    n_unmatched = (marks.subject_size - matched) / marks.n_raters  # by rater, or a crowd's subjects would come first
    worst = np.lexsort((matched, -n_unmatched.round(9)))[: study.options.limit]
    return [
        _Subject(study, tally, subject).described(matched[subject], n_unmatched[subject])
        for subject in worst[n_unmatched[worst] > 0].tolist()
    ]


def _whole_words(text: str, start: int, end: int) -> tuple[int, int]:
    """Widen a stretch of the text to the nearest spaces, if those are near."""
    before, after = text.rfind(" ", max(start - 20, 0), start), text.find(" ", end, end + 20)
    return start if before < 0 else before + 1, end if after < 0 else after


class _Subject:
    """One subject's regions, each with the share of other raters who match it and its commonest fault."""

    def __init__(self, study: RegionStudy, tally: FullTally, subject: int) -> None:
        marks = tally.marks
        self.study, self.marks, self.id = study, marks, marks.subject_ids[subject]
        self.document = study.documents[self.id]
        self.text: str | None = self.document.get("text") if study.kind == "text" else None
        self.records = np.arange(*marks.record_starts[subject : subject + 2])
        self.first, stop = marks.region_starts[marks.record_starts[subject : subject + 2]]
        own = slice(self.first, stop)
        self.bounds: Floats = marks.shapes.bounds[:, own]
        self.agreement: Floats = tally.labelled[own] / (len(self.records) - 1)
        self.fault: Ints = np.argmax(tally.faults(own), axis=0)

    def described(self, matched: float, n_unmatched: float) -> DisputedRegions:
        if self.study.kind == "image":
            window, in_window = self._frame(), np.ones(len(self.agreement), bool)
            is_excerpt = False
        else:
            window, is_excerpt = self._stretch()
            in_window = (self.bounds[0] < window[1]) & (self.bounds[2] > window[0])
        shown = self.records[self.marks.rater[self.records].argsort()[:RATERS_SHOWN]]
        return DisputedRegions(
            subject=self.study.subjects[self.id],
            f1=float(matched / len(self.agreement)),
            n_raters=len(self.records),
            n_regions=len(self.agreement),
            n_unmatched=float(n_unmatched),
            window=window,
            is_excerpt=is_excerpt or bool(self.marks.size[shown].max() > REGIONS_SHOWN),
            text=self.text and self.text[int(window[0]) : int(window[1])],
            marks=[self._of_rater(record, in_window) for record in shown],
        )

    def _frame(self) -> list[float]:
        """Return a box that holds all the subject's regions, and the whole image if its size is known."""
        least, most = self.bounds[:2].min(axis=1), self.bounds[2:].max(axis=1)
        if self.document.get("width") and self.document.get("height"):
            least, most = np.minimum(least, 0), np.maximum(most, [self.document["width"], self.document["height"]])
        return [*least.tolist(), *most.tolist()]

    def _stretch(self) -> tuple[list[float], bool]:
        """Return the stretch to show, and whether it is an excerpt.

        A short subject is shown whole. Of a long one, the stretch where most unmatched spans start is shown.
        """
        start, _, end, _ = self.bounds
        length = self.study.lengths[self.id]
        first, last = (start.min(), end.max()) if np.isnan(length) else (0, length)
        width = _WINDOW_CHARACTERS if self.text else (last - first) * _WINDOW_SEGMENTS * len(self.records) / len(start)
        is_excerpt = bool(width < last - first)
        if is_excerpt:
            order = start.argsort(kind="stable")
            starts, unmatched = start[order], np.concatenate([[0], (1 - self.agreement[order]).cumsum()])
            within = unmatched[starts.searchsorted(starts + 0.8 * width)] - unmatched[:-1]
            first = np.clip(starts[np.argmax(within * (self.agreement[order] < 1))] - 0.1 * width, first, last - width)
            last = first + width
            if self.text:
                first, last = _whole_words(self.text, int(first), int(last))
        return [self._position(first), self._position(last)], is_excerpt

    def _position(self, value: float) -> float:
        return int(value) if self.study.kind == "text" else float(value)

    def _of_rater(self, record: int, in_window: Flags) -> RaterRegions:
        """List one rater's regions in the window, and their unmatched ones outside it."""
        regions = np.arange(*self.marks.region_starts[record : record + 2]) - self.first
        regions = regions[in_window[regions] | (self.agreement[regions] < 1)]
        x1, y1, x2, _ = self.bounds
        regions = regions[np.lexsort((x1[regions], self.agreement[regions], ~in_window[regions]))[:REGIONS_SHOWN]]
        return RaterRegions(
            rater=self.study.raters[self.marks.rater[record]],
            n_regions=int(self.marks.size[record]),
            regions=[self._region(i) for i in regions[np.lexsort((y1[regions], -x2[regions], x1[regions]))].tolist()],
        )

    def _region(self, index: int) -> MarkedRegion:
        agreement, box = float(self.agreement[index]), self.bounds[:, index].tolist()
        region = MarkedRegion(
            label=self.study.levels[self.marks.level[self.first + index]],
            agreement=agreement,
            fault=_FAULTS[self.fault[index]] if agreement < 1 else None,
        )
        if isinstance(self.marks.shapes, Points):
            region.point = self.marks.shapes.coordinates[self.first + index].tolist()
            return region
        if self.study.kind == "image":
            region.polygons = self.marks.shapes.outline(self.first + index)
            region.box = None if region.polygons else box
            return region
        region.start, region.end = self._position(box[0]), self._position(box[2])
        if self.text:
            start, end = int(box[0]), int(box[2])
            is_long = end - start > _QUOTE_CHARACTERS
            region.quote = self.text[start : start + _QUOTE_CHARACTERS] + "…" if is_long else self.text[start:end]
        return region

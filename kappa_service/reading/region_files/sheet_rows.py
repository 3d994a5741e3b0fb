"""The rows of a sheet of regions as records, once it is known which column is which."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from kappa_service.arrays import Flags, Floats, Ints, starts_of
from kappa_service.limits import check_limit
from kappa_service.problems import Choice, counted, refusal, show, show_some
from kappa_service.reading.cells import as_ids, joined_ids
from kappa_service.reading.choices import ask
from kappa_service.reading.frame import (
    FILE,
    Frame,
    Spot,
    as_text,
    cells_that,
    constant,
    first_rows,
    is_constant_within,
    match_name,
)
from kappa_service.reading.headings import words
from kappa_service.reading.long import Keys
from kappa_service.reading.region_files import bounds
from kappa_service.reading.region_files.question import add_groups, region_question
from kappa_service.reading.region_files.sheet_plan import RegionPlan
from kappa_service.reading.source import ONLY_QUESTION, FileRules, Question
from kappa_service.results.base import Notice
from kappa_service.study.coded import Coded
from kappa_service.study.region_records import RegionRecords
from kappa_service.study.spellings import one_spelling

_ONE_SUBJECT = "all"
_TEXTS = {"text", "sentence", "content", "context", "passage", "paragraph"}


def may_hold_texts(name: str, rules: FileRules) -> bool:
    if "text" in rules.columns:
        return match_name(rules.columns["text"], [name]) is not None
    return not _TEXTS.isdisjoint(words(name)) and "id" not in words(name)


class Rows:
    def __init__(self, frame: Frame, plan: RegionPlan, rules: FileRules) -> None:
        self.frame, self.plan, self.rules = frame, plan, rules
        columns = frame.columns
        ids = [columns[name] for name in plan.subject]
        subjects = joined_ids(ids) if ids else constant(_ONE_SUBJECT, len(frame))
        self.subjects, self.raters, self.notices = one_spelling(
            subjects, as_ids(columns[plan.rater]), rows_are_ratings=False
        )
        self.labels = columns[plan.label] if plan.label else constant(None, len(frame))
        self.corners: Floats | None = None
        self.kind: str | None = "image"
        self.text: str | None = None
        if "polygon" in plan.bounds:
            cells = columns[plan.bounds["polygon"][0]]
            self.has_region: Flags = ~cells_that(cells, lambda cell: cell in ([], "[]") or rules.looks_missing(cell))
        else:
            self.corners = bounds.corners(frame, plan.bounds, rules)
            self.has_region = ~np.isnan(self.corners[:, 0])
        if self.corners is not None and self.corners.shape[1] == 2 and "point" not in plan.bounds:
            self.kind = "time" if bounds.is_of_time(frame, plan.bounds) else None
            if self.kind is None or "text" in rules.columns:
                self._check_ends(self.corners)
                self.text = self._text(self.corners)
        elif "text" in rules.columns:
            raise refusal("/columns/text", "invalid", "`columns.text` is for spans, and these regions are not.")
        self._check_labels_have_regions()

    def _lengths(self, name: str) -> Floats:
        cells = self.frame.columns[name]
        return np.array([len(as_text(cell)) for cell in cells.values], float)[cells.codes]

    def _check_ends(self, spans: Floats) -> None:
        """Where ends are inclusive, a span of one token starts and ends alike, and each quote is a character longer."""
        if "end" not in self.plan.bounds or "end" in self.rules.columns or not self.has_region.any():
            return
        length = np.diff(spans[self.has_region])[:, 0]
        is_quoted = any((self._lengths(name)[self.has_region] == length + 1).mean() > 0.8 for name in self.plan.others)
        if not (length % 1).any() and (is_quoted or (length == 0).mean() > 0.05):
            start, end = self.plan.bounds["start"][0], self.plan.bounds["end"][0]
            reason = (
                "Each quote is one character longer than its span" if is_quoted else "Many spans start where they end"
            )
            choices = [
                Choice(f"{show(end)} is a span's last character or token", {"columns": {"start": start, "last": end}}),
                Choice(f"{show(end)} is just past the span", {"columns": {"start": start, "end": end}}),
            ]
            raise ask(f"{reason}. If {show(end)} is part of the span, name it in `columns.last`.", choices)

    def _text(self, spans: Floats) -> str | None:
        """Find a column of whole texts, and not of quotes."""
        if "text" in self.rules.columns:
            name = self.frame.find(self.rules.columns["text"], "/columns/text")
            if not is_constant_within(self.frame.columns[name], self.subjects):
                message = f"{show(name)} differs between the rows of one subject, so it is not the subject's text."
                raise refusal("/columns/text", "invalid", message)
            return name
        for name in self.plan.others:
            if may_hold_texts(name, self.rules):
                lengths = self._lengths(name)
                fits = not (spans[:, 1] > lengths).any() and (lengths > spans[:, 1] - spans[:, 0]).any()
                # Offsets that count tokens would all lie near the start of the text.
                reaches = (spans[:, 1] > 0.5 * lengths).any()
                if fits and reaches and is_constant_within(self.frame.columns[name], self.subjects):
                    return name
        return None

    def _check_labels_have_regions(self) -> None:
        """Beside blank bounds, a label that never has any, such as "No finding", means that nothing was marked."""
        is_drawn = np.bincount(self.labels.codes[self.has_region], minlength=len(self.labels.values)) > 0
        is_real = is_drawn & ~np.array([self.rules.looks_missing(label) for label in self.labels.values])
        for row in np.flatnonzero(is_real[self.labels.codes] & ~self.has_region)[:1].tolist():
            fault = (
                f"{show(self.labels[row])} has no bounds. Give them, or leave the label blank if nothing was marked."
            )
            raise self.frame.bad_cell(row, self.plan.label or "", fault, "invalid_region")

    def questions(self) -> dict[str, Callable[[], Question]]:
        """A row with no question and no region says that the subject was seen, for every question."""
        if self.plan.question is None:
            return {ONLY_QUESTION: partial(self._question, np.ones(len(self.frame), bool))}
        asked = self.frame.columns[self.plan.question].mapped(as_text)
        is_general = cells_that(asked, lambda name: not name) & ~self.has_region
        return {
            asked.values[code] or "(blank)": lambda code=code: self._question(is_general | (asked.codes == code))  # type: ignore[misc]
            for code in np.unique(asked.codes[~is_general]).tolist()
        }

    def _question(self, is_asked: Flags) -> Question:
        rows = np.flatnonzero(is_asked)
        n_raters = len(self.raters.values)
        key = self.subjects.codes[rows] * n_raters + self.raters.codes[rows]
        keys, first, record = np.unique(key, return_index=True, return_inverse=True)
        is_drawn = self.has_region[rows]
        drawn = rows[is_drawn][record[is_drawn].argsort(kind="stable")]
        sizes = np.bincount(record[is_drawn], minlength=len(keys))
        records = self._records(rows[first], sizes, drawn)
        notices = list(self._fill_unseen(records, keys, has_blank_rows=not is_drawn.all()))
        starts = starts_of(sizes)

        def locate(record: int, region: int | None) -> Spot:
            if record >= len(keys):
                return Spot(None, None)
            return self.frame.spot(rows[first[record]] if region is None else drawn[starts[record] + region], None)

        documents = {}
        if self.text:
            texts = self.frame.columns[self.text]
            documents = {self.subjects[row]: {"text": as_text(texts[row])} for row in rows[first].tolist()}
        question = region_question(records, documents, self.kind, locate, notices=notices)
        row_of = dict(zip(self.subjects.values, first_rows(self.subjects).tolist(), strict=True))
        own_rows = [*rows[first].tolist(), *map(row_of.__getitem__, records.subjects[len(keys) :])]
        add_groups(
            question, self.frame, Keys(tuple(self.plan.subject), self.plan.rater), self.subjects, self.rules, own_rows
        )
        return question

    def _records(self, firsts: Ints, sizes: Ints, drawn: Ints) -> RegionRecords:
        labels = self.labels.mapped(lambda label: None if label == "" else label)
        records = RegionRecords(_cells(self.subjects, firsts), _cells(self.raters, firsts), is_text=labels.is_text)
        if self.corners is None:
            records.sizes = [0]
            for row in drawn.tolist():
                records.polygon(None, bounds.outline(self.frame, row, self.plan.bounds["polygon"][0]))
        elif "point" in self.plan.bounds:
            records.points = self.corners[drawn].tolist()
        else:
            (records.spans if self.corners.shape[1] == 2 else records.boxes).frombytes(self.corners[drawn].tobytes())
        records.sizes, records.labels = sizes.tolist(), _cells(labels, drawn)
        return records

    def _fill_unseen(self, records: RegionRecords, keys: Ints, has_blank_rows: bool) -> Iterator[Notice]:
        """A sheet that lists only regions cannot tell a subject with nothing marked from one that was not seen."""
        n_pairs, n_raters = len(self.subjects.values) * len(self.raters.values), len(self.raters.values)
        if self.rules.unanswered == "empty":
            check_limit("comparisons", n_pairs, "subjects times raters", "Leave `unanswered` out.", "/unanswered")
            for key in np.setdiff1d(np.arange(n_pairs), keys).tolist():
                records.seen(self.subjects.values[key // n_raters], self.raters.values[key % n_raters])
        elif self.rules.unanswered is None and not has_blank_rows and len(keys) < n_pairs:
            message = (
                f"In {counted(n_pairs - len(keys), 'case')} a rater has no row for a subject, and is taken not to have "
                "seen it. If they saw it and marked nothing, the F1 is too high. "
                'If every rater saw every subject, set `unanswered` to "empty".'
            )
            yield Notice("unseen_or_empty", message)

    def summary(self, others: list[str]) -> str:
        plan, named = self.plan, {key: show_some(names) for key, names in self.plan.bounds.items()}
        phrases = {
            "start": "from {}",
            "centre": "centred on {}",
            "end": "to {}",
            "last": "to {} inclusive",
            "size": "with the size {}",
            "polygon": "with the outline {}",
            "point": "a point at {}",
        }
        place = " ".join(phrases[key].format(named[key]) for key in bounds.KEYS if key in named)
        label = f"labelled by {show(plan.label)}" if plan.label else "with no label"
        subject = f"named by {show_some(plan.subject)}" if plan.subject else "the same in every row"
        rater = "file" if plan.rater == FILE else show(plan.rater)
        text = f", with its text in {show(self.text)}" if self.text else ""
        unseen = "marked nothing there" if self.rules.unanswered == "empty" else "did not see it"
        ignored = f" {show_some(others)} {'is' if len(others) == 1 else 'are'} ignored." if others else ""
        return (
            f"A row per region, {place}, {label}. The subject is {subject}{text}, and the rater is named by {rater}. "
            f"A rater with no row for a subject {unseen}.{ignored}"
        )


def _cells(column: Coded, rows: Ints) -> list[Any]:
    return list(map(column.values.__getitem__, column.codes[rows].tolist()))

"""What a file turned out to hold, and what the caller said about it."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from kappa_service.arrays import Floats
from kappa_service.lazy import lazy
from kappa_service.problems import Choice
from kappa_service.results.base import Notice
from kappa_service.schemas.fields import is_label
from kappa_service.study.coded import Coded
from kappa_service.study.labels import DEFAULT_MISSING, NOT_RATED, LabelReader, as_number, loose

if TYPE_CHECKING:
    from kappa_service.reading.frame import Frame

_MARKED_NUMBER = re.compile(r"[+-]?(\d+|\d{1,3}([.,' \xa0\u202f]\d{3})+)([.,]\d+)?", re.ASCII)
ONLY_QUESTION = "rating"  # where the file gives its one question no name
NOT_RATED_WORDS = {
    "n/a",
    "#n/a",
    "n.a.",
    "na",
    "<na>",
    "nan",
    "null",
    "-",
    "--",
    "\N{EN DASH}",
    ".",
    "?",
    "#",
    "skip",
    "skipped",
    "missing",
    "not rated",
    "not applicable",
}


@dataclass(frozen=True)
class Spot:
    row: int | None
    column: str | None
    file: str | None = None
    excerpt: str | None = None  # the row's cells, as they were read


@dataclass
class Question:
    """One question's ratings, as the data of an ordinary request."""

    data: dict[str, Any]  # the request's data fields, such as `records`
    labels: Coded  # every rating, or every region's label, for `inspect`
    locate: Callable[[list[str]], Spot]  # the steps of a pointer into `data` -> its place in the file
    label_counts: Floats | None = None  # how many ratings each of `labels` stands for
    notices: list[Notice] = field(default_factory=list)
    implied: dict[str, Any] = field(default_factory=dict)  # such as a config's `levels`; the caller's own outrank them
    of_regions: bool = False  # `data` is for the `regions` endpoint
    if_repeated: Callable[[], list[Choice]] = list  # the ways to settle a rater's two labels for one subject

    @property
    def defaults(self) -> dict[str, Any]:
        """The options that the file implies."""
        has_sets = not self.of_regions and list in set(map(type, self.labels.values))
        return ({"multi_label": True} if has_sets else {}) | self.implied


@dataclass
class Source:
    """A file as one plan reads it. A question is built only when it is needed."""

    format: str
    n_subjects: int
    raters: list[Any]
    questions: dict[str, Callable[[], Question]]
    regions: dict[str, Callable[[], Question]] = field(default_factory=dict)  # the questions of spans, boxes and so on
    doubtful: dict[str, Callable[[], Question]] = field(default_factory=dict)  # analysed only when asked for by name
    skipped: dict[str, str] = field(default_factory=dict)  # questions of a kind that is not analysed, and that kind
    models: list[str] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    summary: str = ""  # how it was read, for a person to check
    options: dict[str, Any] = field(default_factory=dict)  # pin the plan, with `format` and the tables' own options
    roles: dict[str, str] = field(default_factory=dict)  # for `inspect`: a column -> its key of `columns`
    fields: list[str] = field(default_factory=list)  # what `columns.group` and `where` can name
    top: "Frame | None" = None  # for `inspect`: the first rows
    other_readings: list[Choice] = field(default_factory=list)  # offered beside its questions

    def holds_regions(self, name: str) -> bool:
        """A question of both labels and regions counts as one of labels."""
        return name in self.regions and name not in self.questions


@dataclass(frozen=True)
class Hints:
    """The caller's options that bear on reading a file. A plan must keep to them."""

    format: str | None = None
    columns: dict[str, Any] = field(default_factory=dict)  # `subject`, `label`, `group` and `ignore` are lists
    where: dict[str, list[Any]] = field(default_factory=dict)
    period: str | None = None
    date_order: str | None = None
    sheet: list[str] | None = None
    first_row: int | None = None
    header: bool | None = None
    header_rows: int | None = None
    delimiter: str | None = None
    quotes: bool = True
    encoding: str | None = None
    decimal: str | None = None
    unanswered: str | None = None
    question: str | None = None
    levels: list[Any] | None = None
    missing: list[Any] = field(default_factory=lambda: DEFAULT_MISSING)
    multi_label: bool = False
    duplicates: str | None = None
    raters: list[str] | None = None
    named_raters: frozenset[str] = frozenset()  # in `raters`, `gold`, `candidate`, `candidates` or `panel`
    names_gold: bool = False
    roles_taken: frozenset[str] = frozenset()  # of `gold` and `candidates`, the fields that the endpoint has
    needs_rounds: bool = False
    needs_numbers: bool = False

    @property
    def keep_first(self) -> bool:
        return self.duplicates == "first"

    @property
    def knows_ratings(self) -> bool:
        """The caller said what a rating looks like."""
        return self.levels is not None or self.needs_numbers

    @property
    def fields(self) -> list[str]:
        """The columns that the caller groups, filters, clusters or counts rounds by."""
        single = [self.columns[key] for key in ("cluster", "round") if key in self.columns]
        return list(dict.fromkeys([*self.columns.get("group", ()), *self.where, *single]))

    @lazy
    def _reader(self) -> LabelReader:
        return LabelReader(self.levels, self.missing)

    @lazy
    def _candidates_of_text(self) -> Callable[[str], list[int]]:
        return lru_cache(4096)(self._reader.candidates)

    def _candidates(self, value: Any) -> list[int]:
        """Planning asks about the same few cells many times."""
        return self._candidates_of_text(value) if type(value) is str else self._reader.candidates(value)

    def level_of(self, value: Any) -> int | None:
        found = self._candidates(value) or self._candidates(with_point(value))
        return found[0] if len(found) == 1 and found[0] != NOT_RATED else None

    def is_level(self, value: Any) -> bool:
        return self.level_of(value) is not None

    def is_missing(self, value: Any) -> bool:
        return self._candidates(value) == [NOT_RATED]

    def looks_missing(self, value: Any) -> bool:
        """Missing, or a word such as "n/a" that is no level."""
        return self.is_missing(value) or (
            is_label(value) and loose(value) in NOT_RATED_WORDS and not self.is_level(value)
        )

    def is_rating(self, value: Any) -> bool:
        """A level; or, where there are none, a number."""
        if self.levels is None:
            return is_numeric(value)
        if self.multi_label and type(value) is str and self.level_of(value) is None:
            value = split_set(value)
        return all(self.is_level(member) for member in (value if type(value) is list else [value]))

    def holds_levels(self, column: Coded) -> bool:
        """The caller gave levels, and most of the filled cells are among them."""
        return self.levels is not None and self.share(column, self.is_level) > 0.5

    def share(self, column: Coded, holds: Callable[[Any], bool]) -> float:
        """The share of filled cells that pass a test, judged on up to 200 spread over the column.

        NaN if none is filled.
        """
        codes = column.codes
        if len(column.values) > 200:
            blanks = [column.values.index(blank) for blank in ("", None) if blank in column.values[:5000]]
            codes = codes[~np.isin(codes, blanks)] if blanks else codes
            codes = codes[:: len(codes) // 200 + 1]
        counts = np.bincount(codes)
        judged = [
            (counts[code], holds(value))
            for code in counts.nonzero()[0].tolist()
            if not self.looks_missing(value := column.values[code])
        ]
        return float(sum(n for n, passed in judged if passed) / sum(n for n, _ in judged)) if judged else np.nan


def is_numeric(cell: Any) -> bool:
    """A number, whatever marks its decimals and thousands."""
    return as_number(cell) is not None or (type(cell) is str and bool(_MARKED_NUMBER.fullmatch(cell)))


def with_point(value: Any) -> Any:
    return value.replace(",", ".") if type(value) is str else value


def split_set(cell: str) -> list[str]:
    """The labels in a cell such as `a; b`, `a|b` or `["a", "b"]`."""
    if cell.startswith('["'):  # JSON may have escapes, and separators inside a label
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode(cell, type=list[str])
    text = cell.strip().removeprefix("[").removesuffix("]")
    separator = next((mark for mark in "|;#" if mark in text), ",")
    return [label for part in text.split(separator) if (label := part.strip().strip("'\""))]

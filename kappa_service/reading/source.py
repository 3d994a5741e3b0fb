"""Holds what the caller said about a file, and what it turned out to hold."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np

from kappa_service.arrays import Floats
from kappa_service.lazy import lazy
from kappa_service.problems import Choice
from kappa_service.reading.frame import Spot, as_text
from kappa_service.reading.tables import Table
from kappa_service.results.base import Notice
from kappa_service.schemas.file_options import LAYOUTS, Condition
from kappa_service.study.coded import Coded
from kappa_service.study.labels import NOT_RATED, NOT_RATED_WORDS, LabelReader, as_number, loose
from kappa_service.study.options import DEFAULT_MISSING
from kappa_service.study.submissions import Submissions
from kappa_service.study.values import is_label

_MARKED_NUMBER = re.compile(r"[+-]?(\d+|\d{1,3}([.,' \xa0\u202f]\d{3})+)([.,]\d+)?", re.ASCII)
ONLY_QUESTION = "rating"  # where the file gives its one question no name
_MOST_EXAMPLES = 60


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
    of_votes: bool = False  # `data` is for `preferences`
    has_paths: bool = False  # Each label is a path in a tree, such as "animal > cat".
    if_repeated: Callable[[], list[Choice]] = list  # the ways to settle a rater's two labels for one subject

    def spot_of(self, cell: int) -> Spot:
        """Find the place in the file of one of `labels`, in a question of `records` or `ratings`."""
        if "records" in self.data:
            return self.locate(["records", str(cell), "label"])
        return self.locate(self.data["ratings"].place(cell).split("/")[1:])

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
    votes: dict[str, Callable[[], Question]] = field(default_factory=dict)  # the questions of preferences
    doubtful: dict[str, Callable[[], Question]] = field(default_factory=dict)  # analysed only when asked for by name
    skipped: dict[str, str] = field(default_factory=dict)  # questions of a kind that is not analysed, and that kind
    texts: set[str] = field(default_factory=set)  # those of an export's questions that hold free text
    models: list[str] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    summary: str = ""  # how it was read, for a person to check
    options: dict[str, Any] = field(default_factory=dict)  # pin the plan, with `format` and the tables' own options
    roles: dict[str, str] = field(default_factory=dict)  # for `inspect`: a column -> its key of `columns`
    fields: list[str] = field(default_factory=list)  # what `columns.group` and `where` can name
    cells_of: Callable[[str], Coded] | None = None  # reads one of `fields`
    tables: list[Table] = field(default_factory=list)  # those that were read as sheets
    other_readings: list[Choice] = field(default_factory=list)  # offered beside its questions
    submissions: Callable[[], Submissions] | None = None  # of a tool's export

    @property
    def is_of_sheets(self) -> bool:
        return self.format in LAYOUTS

    def sized(self, choice: Choice) -> Choice:
        """Add the numbers of subjects and raters to a choice that leads to this reading."""
        n_raters = len(choice.options.get("raters") or self.raters)
        return replace(choice, n_subjects=self.n_subjects, n_raters=n_raters or None)

    def holds_regions(self, name: str) -> bool:
        """A question of both labels and regions counts as one of labels."""
        return name in self.regions and name not in self.questions

    def holds_votes(self, name: str) -> bool:
        """Votes that may as well be read as labels count as labels."""
        return name in self.votes and name not in self.questions


@dataclass(frozen=True)
class FileRules:
    """The caller's options that bear on reading a file. A plan must keep to them."""

    format: str | None = None
    columns: dict[str, Any] = field(default_factory=dict)  # `subject`, `label`, `group` and `ignore` are lists
    where: dict[str, Condition] = field(default_factory=dict)
    period: str | None = None
    date_order: str | None = None
    sheet: list[str] | None = None
    first_row: int | None = None
    last_row: int | None = None
    skip_rows: dict[str, list[int]] = field(default_factory=dict)  # by file, or under "" for every file
    header: bool | None = None
    header_rows: int | None = None
    delimiter: str | None = None
    quotes: bool = True
    encoding: str | None = None
    decimal: str | None = None
    expand: str | None = None
    read_as: dict[str, Any] = field(default_factory=dict)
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
    each_subject: bool = False  # Subjects are scored one by one, so a task is read alike whatever others come with it.
    needs_rounds: bool = False
    needs_numbers: bool = False
    needs_text: bool = False
    needs_points: bool = False
    needs_votes: bool = False
    takes_votes: bool = False  # as well as labels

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

    def narrowed(self, name: str, wanted: Any) -> dict[str, Any]:
        """Give the option `where` with one more condition, for a choice."""
        return {"where": {column: condition.as_sent for column, condition in self.where.items()} | {name: wanted}}

    @lazy
    def _reader(self) -> LabelReader:
        return LabelReader(self.levels, self.missing)

    @lazy
    def _meaning_of_text(self) -> Callable[[str], tuple[list[int], bool]]:
        """Planning asks about the same few cells many times."""
        reader, read_as = self._reader, self.read_as
        return lru_cache(4096)(lambda text: _meaning(read_as.get(text, text) if text else text, reader))

    def _meaning(self, value: Any) -> tuple[list[int], bool]:
        if type(value) is str:
            return self._meaning_of_text(value)
        return _meaning(value if value is None else self.relabelled(value), self._reader)

    def relabelled(self, cell: Any) -> Any:
        """Apply `read_as` to a cell."""
        return self.read_as.get(as_text(cell), cell) if self.read_as else cell

    def level_of(self, value: Any) -> int | None:
        matches = self._meaning(value)[0]
        return matches[0] if len(matches) == 1 and matches[0] != NOT_RATED else None

    def is_level(self, value: Any) -> bool:
        return self.level_of(value) is not None

    def is_missing(self, value: Any) -> bool:
        return self._meaning(value)[0] == [NOT_RATED]

    def looks_missing(self, value: Any) -> bool:
        """Tell whether a cell is missing, or is a word such as "n/a" that is no level."""
        return self._meaning(value)[1]

    def is_rating(self, value: Any) -> bool:
        """Tell whether a cell is a level or a set of levels; or, where there are none, a number."""
        if self.levels is None:
            return is_numeric(self.relabelled(value))
        if type(value) is list:
            return all(map(self.is_level, value))
        return self.is_level(value) or (self.multi_label and type(value) is str and self.lists_levels(value))

    def lists_levels(self, value: Any) -> bool:
        """Tell whether a text lists levels, as "a; b" does, whether or not the caller said that ratings are sets."""
        is_short = type(value) is str and bool(self.levels) and len(value) < 5000 and "\n" not in value
        return is_short and all(map(self.is_level, split_set(value)))

    def holds_levels(self, column: Coded) -> bool:
        """Tell whether the caller gave levels, and most of the filled cells are among them."""
        return self.levels is not None and self.share(column, self.is_level) > 0.5

    def share(self, column: Coded, holds: Callable[[Any], bool]) -> float:
        """Give the share of a column's filled cells that pass a test, or NaN if none is filled."""
        return share_of(self.examples(column), holds)

    def examples(self, column: Coded) -> list[tuple[Any, int]]:
        """List a column's values with their counts, without those that look missing.

        Of many values, some dozens are drawn at even steps through the cells, each with how often it was drawn.
        """
        counts = np.bincount(column.codes)
        if len(counts) > _MOST_EXAMPLES:
            counts[counts.argmax()] *= not self.looks_missing(column.values[counts.argmax()])  # it may be mostly blank
            ends = counts.cumsum()
            drawn = ends.searchsorted(np.linspace(1, ends[-1], _MOST_EXAMPLES))
            pairs: Iterable[tuple[int, int]] = Counter(drawn.tolist()).items()
        else:
            pairs = enumerate(counts.tolist())
        return [(column.values[code], n) for code, n in pairs if n and not self.looks_missing(column.values[code])]


def _meaning(value: Any, reader: LabelReader) -> tuple[list[int], bool]:
    """Return the levels that a cell could be, and whether it looks missing."""
    matches = reader.candidates(value) or reader.candidates(with_point(value))
    return matches, matches == [NOT_RATED] or (not matches and is_label(value) and loose(value) in NOT_RATED_WORDS)


def share_of(examples: list[tuple[Any, int]], holds: Callable[[Any], bool]) -> float:
    return sum(n for value, n in examples if holds(value)) / sum(n for _, n in examples) if examples else np.nan


def is_numeric(cell: Any) -> bool:
    """Tell whether a cell is a number, whatever marks its decimals and thousands."""
    return as_number(cell) is not None or (type(cell) is str and bool(_MARKED_NUMBER.fullmatch(cell)))


def with_point(value: Any) -> Any:
    return value.replace(",", ".") if type(value) is str else value


def split_set(cell: str) -> list[str]:
    """List the labels in a cell such as `a; b`, `a|b` or `["a", "b"]`."""
    if cell.startswith('["'):  # JSON may have escapes, and separators inside a label
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode(cell, type=list[str])
    text = cell.strip().removeprefix("[").removesuffix("]")
    separator = next((mark for mark in "|;#" if mark in text), ",")
    return [label for part in text.split(separator) if (label := part.strip().strip("'\""))]

"""The options that say how to read a file. Together they are its plan."""

import codecs
import io
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from marshmallow import Schema

from kappa_service.problems import pointer_to, refusal, show, show_some
from kappa_service.schemas.bulk import DistinctNames
from kappa_service.schemas.fields import LABEL, NAME, Flag, Keyword, Name, Part, Strict, Whole, invalid
from kappa_service.study.values import is_label, is_name, is_number

LAYOUTS = ("wide", "long", "counts", "table", "records", "votes", "one-hot", "raters-in-rows", "file-per-rater")
TOOLS = ("label-studio", "argilla", "doccano", "prodigy", "mturk", "toloka", "rayyan")
REGION_FORMATS = ("regions", "coco", "cvat", "png", "brat", "conll")
FORMATS = (*LAYOUTS, *TOOLS, *REGION_FORMATS, "preferences")
DELIMITERS = (",", ";", "\t", "|")

_NO_FILE_ENCODINGS = ("idna", "punycode", "undefined", "unicode-escape", "raw-unicode-escape")
_NAMES = {"type": "array", "items": NAME}


class ColumnName(Name):
    def read(self, value: Any) -> str:
        return str(super().read(value))


class ColumnNames(DistinctNames):
    def check(self, cells: Any) -> list[Any]:
        return list(map(str, super().check(cells)))


class OneOrMore(Strict):
    """A name or a list of names, read as a list."""

    def __init__(self, description: str, may_be_empty: bool = False) -> None:
        super().__init__(description, {"anyOf": [*NAME["anyOf"], _NAMES]})
        self.may_be_empty = may_be_empty

    def read(self, value: Any) -> list[str]:
        names = value if type(value) is list else [value]
        if not all(map(is_name, names)) or not (names or self.may_be_empty):
            invalid("a name, or a list of names", value)
        return list(dict.fromkeys(map(str, names)))


class ColumnsByQuestion(Strict):
    def __init__(self, description: str) -> None:
        by_rater = {"type": "object", "additionalProperties": NAME}
        super().__init__(description, {"type": "object", "additionalProperties": by_rater})

    def read(self, value: Any) -> dict[str, dict[str, str]]:
        is_filled = type(value) is dict and value and all(type(inner) is dict and inner for inner in value.values())
        if not (is_filled and all(is_name(name) for inner in value.values() for name in inner.values())):
            invalid('each question\'s column by rater, such as {"tone": {"Ann": "tone_1", "Bo": "tone_2"}}', value)
        return {question: {rater: str(name) for rater, name in inner.items()} for question, inner in value.items()}


@dataclass(frozen=True)
class Condition:
    """What `where` asks of one column: to hold one of `values`, to hold none of them, or to lie in a range."""

    values: list[Any] = field(default_factory=list)
    excludes: bool = False
    low: Any = None  # a number or a date, as `high` is
    high: Any = None

    @property
    def as_sent(self) -> Any:
        ends = {key: end for key, end in (("from", self.low), ("to", self.high)) if end is not None}
        in_json = {key: str(end) if isinstance(end, date) else end for key, end in ends.items()}
        return in_json or ({"not": self.values} if self.excludes else self.values)

    def __str__(self) -> str:
        if self.values:
            return "not " * self.excludes + show_some(self.values)
        return " ".join(f"{word} {end}" for word, end in (("from", self.low), ("up to", self.high)) if end is not None)


class Where(Strict):
    def __init__(self, description: str) -> None:
        values = [*LABEL["anyOf"], {"type": "array", "items": LABEL}]
        end = {"anyOf": [{"type": "number"}, {"type": "string", "format": "date"}]}
        other = {"type": "object", "properties": {"from": end, "to": end, "not": {"anyOf": values}}}
        super().__init__(description, {"type": "object", "additionalProperties": {"anyOf": [*values, other]}})

    def read(self, value: Any) -> dict[str, Condition]:
        if type(value) is not dict:
            invalid('an object such as {"language": ["en", "de"]}', value)
        return {name: self._condition(name, wanted) for name, wanted in value.items()}

    @staticmethod
    def _condition(name: str, wanted: Any) -> Condition:
        excludes = type(wanted) is dict and list(wanted) == ["not"]
        wanted = wanted["not"] if excludes else wanted
        values = wanted if type(wanted) is list else [wanted]
        if values and all(map(is_label, values)):
            return Condition(values, excludes)
        if type(wanted) is dict and wanted and wanted.keys() <= {"from", "to"} and not excludes:
            with suppress(TypeError, ValueError):
                are_numbers = all(map(is_number, wanted.values()))
                ends = wanted if are_numbers else {key: date.fromisoformat(end) for key, end in wanted.items()}
                return Condition(low=ends.get("from"), high=ends.get("to"))
        message = (
            'Expected the value to keep, a list of them, {"not": [...]}, or a range of numbers or of days such as '
            '{"from": "2026-03-01", "to": "2026-03-31"}.'
        )
        raise refusal(pointer_to(name), "invalid", message)


class RowNumbers(Strict):
    """Rows of every file, or rows by file, read as the latter with "" for every file."""

    def __init__(self, description: str) -> None:
        rows = {"type": "array", "items": {"type": "integer", "minimum": 1}}
        super().__init__(description, {"anyOf": [rows, {"type": "object", "additionalProperties": rows}]})

    def read(self, value: Any) -> dict[str, list[int]]:
        by_file: dict[str, list[int]] = value if type(value) is dict else {"": value}
        for rows in by_file.values():
            if type(rows) is not list or not all(type(row) is int and 0 < row < 2**62 for row in rows):
                invalid('row numbers such as [2, 3], or those of each file, such as {"Ann": [17]}', value)
        return by_file


class Relabelling(Strict):
    def __init__(self, description: str) -> None:
        super().__init__(description, {"type": "object", "additionalProperties": LABEL})

    def read(self, value: Any) -> dict[str, Any]:
        if type(value) is not dict or not all(map(is_label, value.values())):
            invalid('the label to read for each text, such as {"Y": "yes", "": "no"}', value)
        return value


class Encoding(Strict):
    def __init__(self, description: str) -> None:
        super().__init__(description, {"type": "string"})

    def read(self, value: Any) -> str:
        try:
            io.TextIOWrapper(io.BytesIO(), value)  # refuses a codec that is not for text, such as zlib
            if (name := codecs.lookup(value).name) in _NO_FILE_ENCODINGS:
                raise LookupError
            return name
        except (LookupError, TypeError, ValueError):
            raise refusal("", "invalid", f'{show(value)} is not an encoding, such as "utf-8" or "cp1250".') from None


class Columns(Schema):
    """Which column of a sheet, or key of a JSON record, is which."""

    subject = OneOrMore("The subject's id, in one column or several. With [], the row is the subject.", True)
    rater = ColumnName("The rater's id, in a long sheet or one with raters in rows.")
    label = OneOrMore("The rating, in a long sheet; or a column for each question.")
    question = ColumnName("The question that a row answers.")
    frequency = ColumnName("How many subjects a row stands for.")
    cluster = ColumnName("The patient or document that a subject belongs to.")
    group = OneOrMore("The site, language or date by which to break the answer down; one column or several.")
    round = ColumnName("Which reading a row is, where raters read a subject more than once.")
    raters = ColumnNames("The columns that hold ratings, in a wide sheet.")
    questions = ColumnsByQuestion(
        "For each of several questions, its column by rater; or with raters in rows, by subject."
    )
    rounds = ColumnsByQuestion("In a wide sheet where raters read again: for each round, its column by rater.")
    levels = ColumnNames("The columns that are headed by a level, and hold counts or 0 and 1.")
    subjects = ColumnNames("The columns that hold ratings, in a sheet with raters in rows.")
    gold = ColumnName("A column of known answers, which is not one of the raters.")
    candidates = ColumnNames("The columns of models or new hires, to set against the raters.")
    first = ColumnName("Of preferences: the system that was shown first.")
    second = ColumnName("Of preferences: the system that was shown second.")
    choice = ColumnName("Of preferences: the winner, where a cell such as A means a side.")
    winner = ColumnName("Of preferences: the winner, where a cell such as A is a system's name.")
    ranking = ColumnName('Of preferences: the systems from the best, as a list or as "b > a = c".')
    first_length = ColumnName("Of preferences: the length of the first answer.")
    second_length = ColumnName("Of preferences: the length of the second answer.")
    start = OneOrMore("Of regions: where a span starts, or the columns of a box's left and top.")
    centre = OneOrMore("Of regions: the middle, in place of `start`.")
    end = OneOrMore("Of regions: just past a span's end, or a box's right and bottom.")
    last = OneOrMore("Of regions: the last character or token, in place of `end`.")
    size = OneOrMore("Of regions: a span's length, or a box's width and height, in place of `end`.")
    polygon = ColumnName("Of regions: an outline's points.")
    point = OneOrMore("Of regions: the columns of a point's x and y, and perhaps z.")
    text = ColumnName("Of regions: the whole text of the subject.")
    ignore = OneOrMore("Columns to leave out.", may_be_empty=True)


class FileOptions(Schema):
    """The fields of an upload's `options` that say how to read the file. The rest are the endpoint's request."""

    question = ColumnName("Which question to analyse, where the file holds several.")
    format = Keyword("The layout or the tool. Default: told from the file.", FORMATS)
    columns = Part("Which column is which.", Columns())
    where = Where('The rows to keep, such as {"language": ["en", "de"], "age": {"from": 18}, "id": {"not": ""}}.')
    skip_rows = RowNumbers("Rows to leave out, numbered as a spreadsheet shows them; or an object of them by file.")
    read_as = Relabelling('The label to read for what is typed in a rating\'s cell, such as {"Y": "yes", "": "no"}.')
    expand = ColumnName(
        'In JSON, the path of the list whose members are the rows, or "" for none. Default: of answers.'
    )
    period = Keyword("Groups the dates in `columns.group` by day, ISO week or month.", ("day", "week", "month"))
    date_order = Keyword("Whether 01/02/2026 has the day or the month first.", ("day-first", "month-first"))
    sheet = OneOrMore("A workbook's sheet; or several, such as one for each rater.")
    first_row = Whole("The row at which the table starts, counted from 1. Default: below any title.", 1, 1000)
    last_row = Whole("The row at which the table ends. Default: above any closing totals or notes.", 1, 10**9)
    header = Flag("Whether the sheet has a header row. Default: told from its cells.")
    header_rows = Whole("2 where one row of headings stands above another, as in merged cells.", 1, 2)
    delimiter = Keyword("What separates the cells. Default: told from the first rows.", DELIMITERS)
    quotes = Flag("false where quotation marks are ordinary characters, and enclose no cell. Default: true.")
    encoding = Encoding('The text\'s encoding, such as "cp1250". Default: told from its bytes.')
    unanswered = Keyword(
        "In a tool's export, what a submitted answer with nothing ticked or marked is. Default: told from the export.",
        ("empty", "not-rated"),
    )
    decimal = Keyword("The decimal mark, where a sheet has numbers such as 1,234 that could be either.", (".", ","))

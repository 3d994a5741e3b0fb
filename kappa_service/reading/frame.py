"""Named columns of coded cells: what every table is read into."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

import numpy as np

from kappa_service.arrays import Flags, Ints, distinct
from kappa_service.limits import SEND_LESS, check_limit
from kappa_service.problems import Choice, Problem, Refusal, did_you_mean, refusal, show
from kappa_service.study.coded import Coded, encode, flattened

FILE = "(file)"  # stands for a column with each row's file or sheet


@dataclass(frozen=True)
class Spot:
    row: int | None
    column: str | None
    file: str | None = None
    excerpt: str | None = None  # the row's cells, as they were read

    def __str__(self) -> str:
        parts = {"file": self.file, "row": self.row, "column": self.column and self.column.strip()}
        return ", ".join(f"{word} {show(part)}" for word, part in parts.items() if part)

    def problem(self, code: str, fault: str, *choices: Choice) -> Problem:
        """Describe a fault at this place, with the ways to settle it."""
        message = f"{self}: {fault}" if str(self) else fault
        column = self.column and self.column.strip()
        return Problem("/file", code, message[0].upper() + message[1:], self.row, column, self.excerpt, choices or None)


@dataclass(frozen=True)
class Frame:
    columns: dict[str, Coded]
    rows: Ints  # each row's number in its file, from 1
    files: Coded | None = None  # set where the rows come from several
    delimiter: str | None = None  # None where the cells have types
    has_header: bool = True

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, rows: Ints) -> "Frame":
        if len(rows) == len(self) and (rows == np.arange(len(rows))).all():
            return self
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        return replace(self, columns=columns, rows=self.rows[rows], files=self.files and self.files.take(rows))

    def only(self, names: Iterable[str]) -> "Frame":
        return replace(self, columns={name: self.columns[name] for name in names})

    def with_columns(self, columns: dict[str, Coded]) -> "Frame":
        return replace(self, columns=self.columns | columns)

    def spot(self, row: int | str, column: str | None) -> Spot:
        row = int(row)
        cells = (cells[row] for name, cells in self.columns.items() if not name.startswith(" ") and name != FILE)
        return Spot(int(self.rows[row]), column, self.files[row] if self.files else None, excerpt(cells))

    def bad_cell(self, row: int, column: str, fault: str, code: str = "invalid", *choices: Choice) -> Refusal:
        return Refusal([self.spot(row, column).problem(code, fault, *choices)])

    def find(self, name: Any, pointer: str) -> str:
        return find_name(name, self.columns, pointer)


def as_text(cell: Any) -> str:
    return cell if type(cell) is str else "" if cell is None else show(cell)


def excerpt(cells: Iterable[Any]) -> str:
    return " | ".join(as_text(cell)[:60] for cell in islice(cells, 30))[:300]


def bare(name: str) -> str:
    return name.casefold().replace(" ", "").replace("_", "")


def match_name(name: Any, names: Iterable[str]) -> str | None:
    """Return the name itself, or else one that differs only in case, spaces and underscores."""
    wanted = str(name)
    return wanted if wanted in names else next((other for other in names if bare(other) == bare(wanted)), None)


def find_name(name: Any, names: Iterable[str], pointer: str) -> str:
    match = match_name(name, names)
    if match is None:
        raise refusal(pointer, "invalid", f"The file has no column {show(name)}; {did_you_mean(name, names)}")
    return match


def names_in(roles: Any) -> list[str]:
    """List every column that `columns`, or a part of it, names."""
    if isinstance(roles, str):
        return [roles]
    return [name for part in (roles.values() if isinstance(roles, dict) else roles) for name in names_in(part)]


def unnamed(position: int) -> str:
    return f"column {position + 1}"


def check_cells(n_cells: int) -> None:
    check_limit("values", n_cells, "cells in the columns that are analysed", SEND_LESS, "/file", 413)


def check_table_size(n_cells: int) -> None:
    check_limit("table_cells", n_cells, "cells", "Remove any empty rows, and the columns not needed.", "/file", 413)


def check_width(n_columns: int) -> None:
    """Allow for a few columns beside the most raters that a study may have."""
    check_limit("raters", n_columns - 10, "columns", "Send a long sheet, with a row per rating.", "/file")


def constant(value: Any, size: int) -> Coded:
    return Coded(np.zeros(size, np.intp), [value])


def first_rows(column: Coded) -> Ints:
    """Find the first row that holds each value. One that no row holds gets the number of rows."""
    first = np.full(len(column.values), len(column))
    first[column.codes[::-1]] = np.arange(len(column))[::-1]
    return first


def in_order_of_appearance(column: Coded) -> Coded:
    order = first_rows(column).argsort(kind="stable")
    codes = order.argsort(kind="stable")[column.codes]
    return replace(column, codes=codes, values=list(map(column.values.__getitem__, order.tolist())))


def _recoded(columns: Sequence[Coded]) -> tuple[list[Ints], Coded]:
    """Return each column's codes into one list of values, and that list with no cells yet."""
    values = flattened(column.values for column in columns)
    has_scores = any(column.has_repeats for column in columns)
    shared = Coded(np.arange(len(values)), values) if has_scores else encode(values)
    parts = np.split(shared.codes, np.cumsum([len(column.values) for column in columns[:-1]], dtype=np.intp))
    codes = [part.take(column.codes) for part, column in zip(parts, columns, strict=True)]
    return codes, Coded(shared.codes[:0], shared.values, any(column.is_text for column in columns), has_scores)


def concatenated(columns: Sequence[Coded]) -> Coded:
    codes, cells = _recoded(columns)
    return replace(cells, codes=np.concatenate(codes))


def side_by_side(columns: Sequence[Coded]) -> Coded:
    """Return the cells of several columns, row by row."""
    if len(columns) == 1:
        return columns[0]
    codes, cells = _recoded(columns)
    return replace(cells, codes=np.stack(codes, axis=1).ravel())


def stacked(frames: dict[str, Frame]) -> Frame:
    """Several files' rows, one below the other. Columns match by name, whatever their case."""
    names: dict[str, str] = {}
    for name in chain.from_iterable(frame.columns for frame in frames.values()):
        names.setdefault(name.casefold(), name)
    sizes = [len(frame) for frame in frames.values()]
    check_table_size(sum(sizes) * len(names))
    by_bare_name = {id(frame): {bare(name): name for name in reversed(frame.columns)} for frame in frames.values()}

    def part(frame: Frame, name: str) -> Coded:
        own = name if name in frame.columns else by_bare_name[id(frame)].get(bare(name))
        return constant(None, len(frame)) if own is None else frame.columns[own]

    columns = {
        name: concatenated([part(frame, name) for frame in frames.values()]).trimmed() for name in names.values()
    }
    first = next(iter(frames.values()))
    files = Coded(np.arange(len(frames)).repeat(sizes), list(frames))
    rows = np.concatenate([frame.rows for frame in frames.values()])
    return Frame(columns, rows, files, first.delimiter, first.has_header)


def cells_that(column: Coded, holds: Callable[[Any], bool]) -> Flags:
    """Tell for each row whether its cell passes the test, which is run once for each value."""
    return np.array(list(map(holds, column.values)), bool)[column.codes]


def is_filled(column: Coded) -> Flags:
    # all() is the quickest test, but an id of 0 fails it too.
    has_blanks = not all(column.values) and ("" in column.values or None in column.values)
    return cells_that(column, lambda cell: cell not in ("", None)) if has_blanks else np.ones(len(column), bool)


def combined(*columns: Coded) -> Coded:
    """Return a code for each combination of values that occurs. Its value is a row that holds it."""
    rows, codes = distinct(*_packed(columns))
    return Coded(codes, rows)  # type: ignore[arg-type]


def _packed(columns: Sequence[Coded]) -> tuple[Ints, int]:
    """Give each combination of values a number of its own, and return those of the rows with a bound on them."""
    keys, bound = columns[0].codes, len(columns[0].values)
    for column in columns[1:]:
        if bound > len(keys):  # renumbered, they leave room for the next column
            rows, keys = distinct(keys, bound)
            bound = len(rows)
        keys, bound = keys * len(column.values) + column.codes, bound * len(column.values)
    return keys, bound


def count_distinct(*columns: Coded) -> int:
    if len(columns) == 1:
        return len(columns[0].values)
    keys, bound = _packed(columns)
    if bound <= 16 * len(keys):
        is_used = np.zeros(bound, bool)
        is_used[keys] = True
        return int(np.count_nonzero(is_used))
    keys = np.sort(keys)
    return int(np.count_nonzero(keys[1:] != keys[:-1])) + bool(len(keys))


def is_constant_within(column: Coded, groups: Coded) -> bool:
    one_each = np.zeros(len(groups.values), np.intp)
    one_each[groups.codes] = column.codes
    return bool((one_each[groups.codes] == column.codes).all())


def is_free_text(column: Coded) -> bool:
    """Many sentences, or phrases that hardly ever repeat. A few sentences that recur may be levels."""
    texts = [value for value in column.values[:200] if type(value) is str and value]
    if len(texts) < len(column.values[:200]) / 2 or not texts:
        return False
    n_once = int(np.count_nonzero(np.bincount(column.codes) == 1))
    rarely_repeats = n_once > 0.7 * len(column.values) and len(column.values) >= 4
    is_long = sum(map(len, texts)) > 60 * len(texts) and len(column.values) > min(len(column) / 6, 12)
    return is_long or (rarely_repeats and sum(" " in text for text in texts) > len(texts) / 2)

"""Rows of text, from CSV or a workbook, as a table: without the title, blank rows and closing notes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, compress, islice
from operator import itemgetter
from typing import Any

import numpy as np

from kappa_service.arrays import Ints
from kappa_service.problems import Problem, Refusal, show
from kappa_service.reading.containers.header import find_header
from kappa_service.reading.files import bad_file
from kappa_service.reading.frame import Frame, check_cells, excerpt
from kappa_service.reading.source import Hints
from kappa_service.reading.tables import Batch, Table
from kappa_service.study.coded import Coded, Coder, may_be_scores
from kappa_service.study.labels import as_number

Row = list[str]
Rows = tuple[Ints, list[Row]]  # with the number of each

_TOTALS = {"total", "totals", "sum", "all", "grand total", "mean", "average", "median", "sd"}
_HEADER_WITHIN = 60  # rows
_CLOSING_ROWS = 10
_MOST_BLANK_ROWS = 2**20  # a spreadsheet can save all of its rows, used or not


class Sheet(Table):
    is_sheet = True

    def __init__(
        self,
        name: str,
        title: str,
        read: Callable[[], Iterator[list[Row]]],
        hints: Hints,
        options: dict[str, Any],
        workbook: str | None = None,
    ) -> None:
        """`read` gives every row from the first, in batches."""
        self.workbook = workbook
        self.name, self.title, self._read, self._hints, self._options = name, title, read, hints, options
        numbered = chain.from_iterable(zip(numbers.tolist(), rows, strict=True) for numbers, rows in self._filled())
        top = dict(islice(((n, row) for n, row in numbered if n >= (hints.first_row or 1)), _HEADER_WITHIN))
        if not top:
            raise bad_file(f"{title} is empty{' from `first_row` on' if hints.first_row else ''}.")
        self.header = find_header(top, hints)
        self.names, self.has_header = self.header.names, bool(self.header.n_rows)
        self._repeats = [] if any(map(hints.is_rating, self.header.row[:50])) else [self.header.row]

    @property
    def options(self) -> dict[str, Any]:
        two_rows = {"header_rows": 2} if self.header.n_rows == 2 else {}
        return self._options | {"first_row": self.header.first_row, "header": self.has_header} | two_rows

    def batches(self, names: Sequence[str]) -> Iterator[Batch]:
        return ((rows, [list(map(str.strip, cells)) for cells in columns]) for rows, columns in self.verbatim(names))

    def verbatim(self, names: Sequence[str]) -> Iterator[Batch]:
        place = {name: i for i, name in enumerate(self.names)}
        pickers = [itemgetter(place[name]) for name in names]
        for numbers, rows in self._body():
            yield numbers, [list(map(pick, rows)) for pick in pickers]

    def _as_scores(self, cells: Sequence[Any]) -> Sequence[Any]:
        """A million scores as text would take several times the memory. Any with a comma wait for the whole column."""
        if (self._hints.decimal or ("," if self._options.get("delimiter") == ";" else ".")) != ".":
            return cells
        with suppress(ValueError):
            if abs(sum(numbers := list(map(float, cells)))) < 1e100 and "_" not in "".join(cells):
                return numbers
        return [cell if (number := as_number(cell)) is None else number for cell in cells]

    def _frame(self, names: Sequence[str], batches: Iterator[Batch]) -> Frame:
        """Text needs none of the care that typed cells do, so one coder a column serves all the batches."""
        numbers, n_rows = [np.zeros(0, np.intp)], 0
        columns: dict[str, Coder | list[Any]] = {}
        for rows, batch in batches:
            numbers.append(rows)
            n_rows += len(rows)
            check_cells(n_rows * len(names))
            for name, cells in zip(names, batch, strict=True):
                if name not in columns:
                    columns[name] = [] if may_be_scores(cells) else Coder()
                (column.extend if isinstance(column := columns[name], list) else column.add)(cells)
        coded = {name: _coded(columns.pop(name, [])) for name in names}
        delimiter = self._options.get("delimiter", ",")
        return Frame(coded, np.concatenate(numbers), delimiter=delimiter, has_header=self.has_header)

    def _filled(self) -> Iterator[Rows]:
        n_read = n_blank = 0
        for rows in self._read():
            is_filled = list(map(any, rows))
            numbers = np.flatnonzero(is_filled) + n_read + 1
            n_read, n_blank = n_read + len(rows), n_blank + len(rows) - len(numbers)
            if n_blank > _MOST_BLANK_ROWS + n_read - n_blank:
                raise bad_file(f"{self.title} has more than {_MOST_BLANK_ROWS:,} empty rows. Remove them.")
            if len(numbers):
                yield numbers, list(compress(rows, is_filled))

    def _body(self) -> Iterator[Rows]:
        """The rows of data, all of one width. The last few are held back, since they may be closing notes."""
        held_numbers, held = np.zeros(0, np.intp), list[Row]()
        for numbers, rows in self._filled():
            if len(held) > 100 * _CLOSING_ROWS:
                yield self._evened(held_numbers[:-_CLOSING_ROWS], held[:-_CLOSING_ROWS])
                held_numbers, held = held_numbers[-_CLOSING_ROWS:], held[-_CLOSING_ROWS:]
            keep = numbers > self.header.last_row
            if any(header in rows for header in self._repeats):
                keep &= [row not in self._repeats for row in rows]
            held_numbers, held = np.append(held_numbers, numbers[keep]), held + list(compress(rows, keep.tolist()))
        end = len(held)
        while end > max(len(held) - _CLOSING_ROWS, 1) and self._is_closing(held[end - 1], held[0]):
            end -= 1
        if end:
            yield self._evened(held_numbers[:end], held[:end])

    def _is_closing(self, row: Row, earlier: Row) -> bool:
        """A note, or a row of totals. Below other texts, a text is a subject that has no rating."""
        first, *rest = [cell.strip() for cell in row if cell.strip()] or [""]
        is_note = not rest and (len(first.split()) > 2 or first.startswith("#"))
        is_note &= not any(own.strip() and len(other.split()) > 2 for own, other in zip(row, earlier, strict=False))
        is_label = self._hints.is_rating(first) or self._hints.is_missing(first) or first in self.names
        return (is_note and not is_label) or (
            first.casefold().rstrip(":") in _TOTALS and not self._hints.is_level(first)
        )

    def _evened(self, numbers: Ints, rows: list[Row]) -> Rows:
        width = len(self.names)
        if set(map(len, rows)) == {width}:
            return numbers, rows
        check_cells(len(rows) * width)
        for number, row in zip(numbers.tolist(), rows, strict=True):
            if beyond := next((cell for cell in row[width:] if self._hints.is_rating(cell)), None):
                message = (
                    f"Row {number} has {len(row)} cells for {width} columns, and {show(beyond)} is in none of them. "
                    "Give its column a heading, or put quotation marks around a cell that holds the separator."
                )
                raise Refusal([Problem("/file", "invalid_file", message, number, excerpt=excerpt(row))])
        return numbers, [row + [""] * (width - len(row)) for row in rows]


def _coded(column: Coder | list[Any]) -> Coded:
    if isinstance(column, Coder):
        return replace(column.coded(), is_text=True)
    return Coded(np.arange(len(column)), column, is_text=True, has_repeats=True)

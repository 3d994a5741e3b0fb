"""Cuts the table out of a sheet: without the title, empty rows, repeats of the header and closing rows."""

from dataclasses import replace

import numpy as np

from kappa_service.arrays import Flags, Ints
from kappa_service.problems import Choice, Problem, Refusal, show, show_some
from kappa_service.reading.cells import as_floats
from kappa_service.reading.files import bad_file
from kappa_service.reading.frame import excerpt, is_filled
from kappa_service.reading.header import distinct_names, find_header
from kappa_service.reading.headings import has_role, is_total_name
from kappa_service.reading.source import FileRules, is_numeric
from kappa_service.reading.tables import InMemory, RawSheet
from kappa_service.results.base import Notice
from kappa_service.study.coded import Coded

_HEADER_WITHIN = 40  # rows that are not blank
_MOST_CLOSING_ROWS = 10


class Sheet(InMemory):
    is_sheet = True

    def __init__(self, raw: RawSheet, rules: FileRules) -> None:
        self._raw, self._rules, self.workbook = raw, rules, raw.workbook
        self._columns = columns = list(map(_trimmed, raw.columns))
        rows = _filled_rows(columns)
        rows = rows[rows.searchsorted((rules.first_row or 1) - 1) : rows.searchsorted(rules.last_row or np.inf)]
        if not len(rows):
            raise bad_file(f"{raw.title} is empty{' in those rows' if rules.first_row or rules.last_row else ''}.")
        top = rows[:_HEADER_WITHIN]
        cells = zip(*(map(column.values.__getitem__, column.codes[top].tolist()) for column in columns), strict=True)
        self._header = header = find_header(dict(zip((top + 1).tolist(), map(list, cells), strict=True)), rules)
        rows = self._without_repeated_header(rows[rows >= header.last_row])
        body = rows if rules.last_row else self._without_closing_rows(rows)
        self.notices = self._about_closing_rows(rows[len(body) :])
        gaps = np.flatnonzero(np.diff(body) > 1)
        # Where empty rows part the sheet into blocks, the table may well end with the first.
        first_block = self._without_closing_rows(body[: gaps[0] + 1]) if 0 < len(gaps) < len(body) / 2 else body[:0]
        self.first_block_end = int(first_block[-1]) + 1 if len(first_block) > 1 else None
        names = distinct_names(self._headings(body))
        by_name = {name: column.take(body) for name, column in zip(names, columns, strict=False)}
        untrimmed = {
            name: typed.take(body)
            for name, typed, column in zip(names, raw.columns, columns, strict=False)
            if typed is not column
        }
        pinned = raw.options | {"first_row": header.first_row, "header": bool(header.n_rows)}
        pinned |= {"header_rows": 2} if header.n_rows == 2 else {}
        pinned |= {"last_row": rules.last_row} if rules.last_row else {}
        super().__init__(
            by_name, raw.name, raw.title, bool(header.n_rows), rows=body + 1, pinned=pinned, untrimmed=untrimmed
        )
        del self._raw, self._columns  # they hold every cell a second time

    def _cells(self, row: int) -> list[str]:
        return [column[row] for column in self._columns]

    def _without_repeated_header(self, rows: Ints) -> Ints:
        """Drop the header's repeats, as in files that were joined. One with a level in it could be ratings."""
        header_row, repeats = self._header.last_row - 1, rows
        if not self._header.n_rows or any(map(self._rules.is_rating, self._header.headings[:50])):
            return rows
        for column in self._columns:
            repeats = repeats[column.codes[repeats] == column.codes[header_row]]
        return np.setdiff1d(rows, repeats, assume_unique=True) if len(repeats) else rows

    def _without_closing_rows(self, rows: Ints) -> Ints:
        for _ in range(_MOST_CLOSING_ROWS):
            if len(rows) < 2 or not (self._is_note(rows) or self._is_total(rows)):
                break
            rows = rows[:-1]
        return rows

    def _is_note(self, rows: Ints) -> bool:
        """Tell whether the last row is a lone sentence. Below other sentences, that is a subject with no rating."""
        filled = [column for column in self._columns if column[rows[-1]]]
        text, earlier = filled[0][rows[-1]], filled[0][rows[0]]
        is_label = self._rules.is_rating(text) or self._rules.is_missing(text)
        is_sentence = len(text.split()) > 2 or text.startswith("# ")
        return len(filled) == 1 and is_sentence and len(earlier.split()) <= 2 and not is_label

    def _is_total(self, rows: Ints) -> bool:
        """Tell whether the last row is named like a total, or holds the sums or the means of the rows above it."""
        first, *rest = self._columns
        name = next(filter(None, self._cells(rows[-1])))
        if is_total_name(name) and not self._rules.is_level(name):
            return True
        numeric = [column for column in rest if is_numeric(column[rows[-1]])]
        is_an_id = any(map(str.isdecimal, first[rows[-1]])) or first.codes[rows[-1]] in first.codes[rows[:-1]]
        if is_an_id or len(numeric) < 2 or len(rows) < 3:
            return False
        numbers = np.ma.masked_invalid([as_floats(column.values)[column.codes[rows]] for column in numeric])
        above, last = numbers[:, :-1], numbers[:, -1]
        are_means = len(rows) > 5 and (abs(last - above.mean(1)) <= np.minimum(0.051, above.std(1) / 20)).filled(False)
        are_sums = (abs(last - above.sum(1)) <= 1e-4 * abs(last)).filled(False)
        return bool(above.std(1).any() and (np.all(are_means) or are_sums.all()))

    def _about_closing_rows(self, rows: Ints) -> list[Notice]:
        listed = show_some([excerpt(filter(None, self._cells(row)))[:60] for row in rows.tolist()], 3)
        message = f"is left out from row {rows[:1].sum() + 1} on, as totals or notes: {listed}."
        return [Notice("rows_left_out", f"{self._raw.title} {message} `last_row` says where a table ends.")][
            : len(rows)
        ]

    def _headings(self, body: Ints) -> list[str]:
        """Give each column of the table its heading, in a text file whose rows differ in their number of cells."""
        headings, widths = self._header.headings, self._raw.widths
        if widths is None or not self._header.n_rows or not len(body):
            return headings
        usual, typed = int(np.bincount(widths[body]).argmax()), int(widths[self._header.last_row - 1])
        # R leaves its row names without a heading, so its header is one cell short.
        is_one_short = usual == typed + 1 and is_filled(self._columns[typed])[body].all()
        if (
            is_one_short
            and len(set(self._columns[0].codes[body])) == len(body)
            and not has_role(headings[0], "subject")
        ):
            headings = ["", *headings]
        width = max(usual, typed)
        for row in body[widths[body] > width].tolist():
            if beyond := next(filter(self._rules.is_rating, self._cells(row)[width:]), None):
                raise self._too_many_cells(row, width, beyond)
        return headings[:width]

    def _too_many_cells(self, row: int, width: int, beyond: str) -> Refusal:
        message = (
            f"Row {row + 1} has more cells than the {width} columns, and {show(beyond)} is in none of them. "
            "Give its column a heading, or put quotation marks around a cell that holds the separator."
        )
        choices = (Choice(f"The table ends at row {row}", {"last_row": row}),) * (row > self._header.last_row + 1)
        cells = excerpt(self._cells(row))
        return Refusal([Problem("/file", "invalid_file", message, row + 1, excerpt=cells, choices=choices or None)])


def _trimmed(column: Coded) -> Coded:
    """Remove the spaces around each cell. A column that has none is returned itself."""
    texts = list(map(str.strip, column.values))
    return column if texts == column.values else replace(column, values=texts, has_repeats=True).without_repeats()


def _filled_rows(columns: list[Coded]) -> Ints:
    is_any_filled: Flags = np.zeros(len(columns[0]) if columns else 0, bool)
    for column in columns:
        is_any_filled |= is_filled(column)
        if is_any_filled.all():
            break
    return np.flatnonzero(is_any_filled)

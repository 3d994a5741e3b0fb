"""Finds where a sheet's table starts, below any title, and what its columns are called.

A column's cells are of one kind: ratings, numbers, or words that recur. A header is a row that is not.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from kappa_service.lazy import lazy
from kappa_service.problems import Choice, show_some
from kappa_service.reading.choices import ask
from kappa_service.reading.frame import unnamed
from kappa_service.reading.headings import is_known_heading
from kappa_service.reading.source import FileRules, is_numeric
from kappa_service.study.labels import as_number

JOIN = " / "  # between the two headings of a column
_QUALTRICS = '{"ImportId"'  # starts the last of the three header rows of its exports
_COLUMNS_JUDGED = 60


@dataclass(frozen=True)
class Header:
    headings: list[str]  # as typed, and blank where there is none
    first_row: int
    last_row: int  # the data start below it
    n_rows: int


def find_header(numbered: dict[int, list[str]], rules: FileRules) -> Header:
    """Find the header among a sheet's first rows that are not blank, which are given by their numbers."""
    top = _TopRows(numbered, rules)
    rows, numbers = top.rows, top.numbers
    start = 0 if rules.first_row else top.start()
    if not (rules.header if rules.header is not None else rules.header_rows or top.is_header(start)):
        return Header([""] * len(rows[0]), numbers[start], numbers[start] - 1, 0)
    first = last = start
    if rules.header_rows != 1 and start and top.spans_next(start - 1):
        first -= 1
    elif rules.header_rows == 2 or (rules.header_rows is None and top.spans_next(start)):
        last = min(start + 1, len(rows) - 1)
    end = next((i for i in range(last, len(rows))[:3] if rows[i][0].startswith(_QUALTRICS)), last)
    headings = rows[last] if first == last else _joined(rows[first], rows[last])
    return Header(headings, numbers[first], numbers[end], last - first + 1)


def distinct_names(headings: list[str]) -> list[str]:
    """Name the columns. A blank heading becomes "column 3", and the second "comment" becomes "comment (2)"."""
    names: dict[str, None] = {}
    n_seen: Counter[str] = Counter()
    for position, heading in enumerate(headings):
        name = heading = heading or unnamed(position)
        while name in names:
            n_seen[heading] += 1
            name = f"{heading} ({n_seen[heading] + 1})"
        names[name] = None
    return list(names)


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    """Join two rows of headings. Saved as CSV, a merged cell has its text only in its first column."""
    headings, above = [], ""
    for own, below in zip(upper, lower, strict=True):
        above = own or above
        headings.append(JOIN.join((above, below)) if above and below and above != below else below or own)
    return headings


def _is_numbering(cells: list[str]) -> bool:
    """Tell whether the cells run 1, 2, 3, or 0, 1, 2, or A, B, C."""
    runs = (
        [chr(ord(first) + i) if first == "A" else str(int(first) + i) for i in range(len(cells))] for first in "01A"
    )
    return len(cells) > 1 and [cell.upper() for cell in cells] in runs


class _TopRows:
    def __init__(self, numbered: dict[int, list[str]], rules: FileRules) -> None:
        self.numbers, self.rows, self._rules = list(numbered), list(numbered.values()), rules
        self._n_filled = [len(row) - row.count("") for row in self.rows]

    @lazy
    def _kinds(self) -> dict[int, Callable[[str], bool]]:
        """For each column whose cells are mostly of one kind, the test for that kind."""
        kinds: dict[int, Callable[[str], bool]] = {}
        judged = (row[:_COLUMNS_JUDGED] for row in self.rows[1:])
        for place, column in enumerate(zip(*judged, strict=True)):
            counts = Counter(column)
            cells = {cell: n for cell, n in counts.items() if not self._rules.looks_missing(cell)}
            recurring = {cell for cell, n in cells.items() if n > 1}
            for test in (self._rules.is_rating, is_numeric, recurring.__contains__):
                if 2 * sum(n for cell, n in cells.items() if test(cell)) > sum(cells.values()):
                    kinds[place] = test
                    break
        return kinds

    def _share_unlike(self, i: int) -> float:
        """Give the share of a row's cells that are not of their column's kind, or 1 where no column has a kind."""
        cells = [(self.rows[i][place], test) for place, test in self._kinds.items() if self.rows[i][place]]
        n_unlike = sum(not (test(cell) or self._rules.looks_missing(cell)) for cell, test in cells)
        return n_unlike / len(cells) if cells else 1

    def _reach(self, i: int) -> int:
        """Count a row's filled cells, and a blank corner too. A caption such as "Study:, Pilot" counts as one."""
        row, n_filled = self.rows[i], self._n_filled[i]
        return 1 if row[0].endswith(":") and n_filled == 2 else n_filled + (not row[0] and n_filled > 1)

    def start(self) -> int:
        """Find the header, which is the widest row above the data; or else the first row of data."""
        reaches = list(map(self._reach, range(len(self.rows))))
        usual = Counter(reach for reach in reaches if reach > 1).most_common(1)[0][0] if max(reaches) > 1 else 1
        wide = [i for i, reach in enumerate(reaches) if 2 * reach > usual and (reach > 1 or usual == 1)]
        data = next((i for i in wide if self._share_unlike(i) <= 0.5 and not self._names_columns(i)), wide[0])
        above = [i for i in wide if i < data or (i == data and self._heads_numbers(i))]
        if above:  # of two as wide, a title is the one with an empty row below it
            return max(above, key=lambda i: (min(reaches[i], usual), self.numbers[i] + 1 in self.numbers))
        return next(i for i in range(data + 1) if i == data or self._holds_ratings(i))

    def _holds_ratings(self, i: int) -> bool:
        return self._share_unlike(i) == 0 and any(map(self._rules.is_rating, self.rows[i]))

    def _names_columns(self, i: int) -> bool:
        """Tell whether a row has a word such as "item" or "rater" that is neither a rating nor in its column again."""
        return any(
            is_known_heading(cell) and sum(row[place] == cell for row in self.rows) < 3
            for place, cell in enumerate(self.rows[i][:_COLUMNS_JUDGED])
            if not (self._rules.is_rating(cell) or self._rules.is_missing(cell))
        )

    def _heads_numbers(self, i: int) -> bool:
        """Tell whether a row numbers the columns or lists the levels, beside a corner that is unlike its column."""
        corner, *cells = self.rows[i]
        cells = list(filter(None, cells))
        are_levels = len({self._rules.level_of(cell) for cell in cells} - {None}) == len(cells) > 1
        is_unlike = 0 in self._kinds and not self._kinds[0](corner) and not (corner and self._rules.is_missing(corner))
        is_alone = corner != "" or all(row[0] for row in self.rows[i + 1 :])
        are_counts = self._rules.format in ("counts", "table") or self._have_one_total(i + 1)
        down = [row[0] for row in self.rows[i + 1 :]][: len(cells)]
        is_table = len(set(down)) > 1 and sorted(down) == sorted(cells)
        return (are_levels or _is_numbering(cells) or is_table) and ((is_unlike and is_alone) or are_counts)

    def _have_one_total(self, first: int) -> bool:
        """Tell whether the rows from `first` on, and not the row above them, add up to one number."""
        places = [place for place in self._kinds if place or self._rules.is_level(self.rows[first - 1][0])]
        head, *totals = (sum(as_number(row[j]) or 0 for j in places) for row in self.rows[first - 1 :])
        return len(totals) > 5 and len(set(totals)) == 1 and head != totals[0]

    def is_header(self, i: int) -> bool:
        if self._share_unlike(i) > 0.5 or self._names_columns(i) or self._heads_numbers(i):
            return True
        if _is_numbering(cells := list(filter(None, self.rows[i]))):
            message = (
                f"Row {self.numbers[i]} ({show_some(cells)}) could be ratings, the raters' names, or levels above "
                'counts. Set `header` to false or true, or `format` to "counts".'
            )
            choices = [
                Choice("It holds the first subject's ratings", {"header": False}),
                Choice("It names the raters", {"header": True, "format": "wide"}),
                Choice("It names the levels, above counts", {"header": True, "format": "counts"}),
            ]
            raise ask(message, choices, self.numbers[i])
        return False

    def spans_next(self, i: int) -> bool:
        """Tell whether a row groups the headings just below it, which repeat from one group to the next."""
        if i + 2 >= len(self.rows) or self.numbers[i + 1] > self.numbers[i] + 1:
            return False
        upper, lower = (list(filter(None, row)) for row in self.rows[i : i + 2])
        numbers = list(filter(str.isdecimal, lower))
        cycle = list(dict.fromkeys(numbers))
        is_numbered = _is_numbering(cycle) and numbers == cycle * (len(numbers) // len(cycle))
        names = list(filter(None, _joined(*self.rows[i : i + 2])))
        are_headings = is_numbered or self._share_unlike(i + 1) > 0.5
        repeats = len(lower) - len(set(lower)) >= 2 and len(set(names)) == len(names)
        return are_headings and repeats and 1 < len(set(upper)) < len(lower)

"""Where a sheet's table starts, below any title; and what its columns are called."""

from collections import Counter
from dataclasses import dataclass

from kappa_service.limits import check_limit
from kappa_service.problems import Choice, show_some
from kappa_service.reading.choices import ask
from kappa_service.reading.headings import ROLES, has_role
from kappa_service.reading.source import Hints
from kappa_service.study.labels import as_number

_QUALTRICS = '{"ImportId"'  # starts the last of the three header rows of its exports
JOIN = " / "  # between the two headings of a column


@dataclass(frozen=True)
class Header:
    names: list[str]  # distinct, and never blank
    first_row: int
    last_row: int  # the data start below it
    n_rows: int
    row: list[str]  # as typed, to know it where it is repeated


def unnamed(position: int) -> str:
    return f"column {position + 1}"


def find_header(numbered: dict[int, list[str]], hints: Hints) -> Header:
    """`numbered` has the first rows that are not blank, by their number."""
    numbers, typed = list(numbered), list(numbered.values())
    width = max(map(len, typed))
    check_limit("raters", width - 10, "columns", "Send a long sheet, with a row per rating.", "/file")
    top = _Top([[cell.strip() for cell in row] + [""] * (width - len(row)) for row in typed], numbers, hints)
    start = 0 if hints.first_row else top.start()
    has_header = hints.header if hints.header is not None else bool(hints.header_rows) or top.is_header(start)
    if not has_header:
        while start and top.n_data_cells(start - 1):
            start -= 1
        return Header(list(map(unnamed, range(width))), numbers[start], numbers[start] - 1, 0, [])
    first, last = top.header_rows(start)
    headings = top.rows[last] if first == last else _joined(top.rows[first], top.rows[last])
    widths = Counter(map(len, typed[last + 1 :]))
    usual = widths.most_common(1)[0][0] if widths else 0
    if usual == len(typed[last]) + 1 and top.has_row_names(last):
        headings = ["", *headings]
    names = _distinct(headings[: max(usual, len(typed[last]))])
    end = next((i for i in range(last, min(last + 3, len(typed))) if typed[i][0].startswith(_QUALTRICS)), last)
    return Header(names, numbers[first], numbers[end], last - first + 1, typed[last])


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    """A merged cell's text is only in its first column."""
    spread = list(upper)
    for j in range(1, len(spread)):
        spread[j] = spread[j] or spread[j - 1]
    return [
        JOIN.join((above, below)) if above and below else below or own
        for own, above, below in zip(upper, spread, lower, strict=True)
    ]


def _distinct(headings: list[str]) -> list[str]:
    """A blank heading becomes "column 3", and the second "comment" becomes "comment (2)"."""
    names: dict[str, None] = {}
    seen: Counter[str] = Counter()
    for position, heading in enumerate(headings):
        name = heading = heading or unnamed(position)
        while name in names:
            seen[heading] += 1
            name = f"{heading} ({seen[heading] + 1})"
        names[name] = None
    return list(names)


def _numberings(n: int) -> list[list[str]]:
    return [*([str(i + first) for i in range(n)] for first in (0, 1)), [chr(ord("A") + i) for i in range(n)]]


class _Top:
    """The first rows, all of one width."""

    def __init__(self, rows: list[list[str]], numbers: list[int], hints: Hints) -> None:
        self.rows, self.numbers, self.hints = rows, numbers, hints
        self.n_filled = [len(row) - row.count("") for row in rows]
        self.seen = [Counter(column) for column in zip(*rows, strict=True)]

    def n_data_cells(self, i: int) -> int:
        """Ratings; or, where there are no levels to go by, cells that recur in their column."""
        hints = self.hints
        return sum(
            bool(cell) and (hints.is_rating(cell) or (hints.levels is None and self.seen[j][cell] > 2))
            for j, cell in enumerate(self.rows[i][:200])
        )

    def _is_named(self, i: int) -> bool:
        if self.rows[i][0] == "#" and self._is_like_the_rest(i, 1) and self.seen[0].most_common(1)[0][1] > 2:
            return False  # it marks a gap, and heads no row numbers
        return any(
            self.seen[j][cell] < 3 and any(has_role(cell, role) for role in ROLES) and not self._is_data(cell)
            for j, cell in enumerate(self.rows[i][:50])
        )

    def _is_data(self, cell: str) -> bool:
        return self.hints.is_rating(cell) or self.hints.is_missing(cell)

    def start(self) -> int:
        rows, filled = self.rows, self.n_filled
        usual = Counter(n for n in filled if n > 1).most_common(1)[0][0] if max(filled) > 1 else 1

        def is_wide_enough(i: int) -> bool:
            is_caption = rows[i][0].endswith(":") and filled[i] <= 2 and i < len(rows) - 1
            if filled[i] + (not rows[i][0] and filled[i] > 1) >= usual and not is_caption:
                return True
            if i + 1 < len(rows) and filled[i] > max(usual / 2, 1) and self.n_data_cells(i + 1) and not is_caption:
                return (
                    not self.n_data_cells(i) and self.numbers[i + 1] == self.numbers[i] + 1
                )  # some headings are blank
            return all(any(has_role(cell, role) for cell in rows[i][:50]) for role in ("subject", "rater"))

        start = next(filter(is_wide_enough, range(len(rows))), 0)
        # A title with separators in it is narrower than the header, or stands apart from it.
        for later in range(start + 1, min(start + 8, len(rows) - 1)):
            if self.n_data_cells(later):
                break
            stands_apart = self.numbers[later] > self.numbers[later - 1] + 1
            if self._has_only_headings(later) and (
                filled[later] > filled[start] or (stands_apart and is_wide_enough(later) and self._is_named(later))
            ):
                start = later
        return start

    def _has_only_headings(self, i: int) -> bool:
        return all(
            as_number(cell) is None and (not cell or self.seen[j][cell] < 3) for j, cell in enumerate(self.rows[i])
        )

    def is_header(self, i: int) -> bool:
        filled = [(j, cell) for j, cell in enumerate(self.rows[i][:200]) if cell]
        if all(self.seen[j][cell] > 2 for j, cell in filled) and len({cell for _, cell in filled}) < len(filled):
            return False  # such as a row of -1, for not rated
        n_known = sum(not self.hints.looks_missing(cell) for cell in self.rows[i][:200])
        if self._is_named(i) or (2 * self.n_data_cells(i) < n_known and not self._is_like_the_rest(i)):
            return True
        if self._heads_counts(i) or self._heads_a_table(i) or self._heads_numbered_columns(i):
            return True
        self._check_not_numbered(i)
        return False

    def _is_like_the_rest(self, i: int, first: int = 0) -> bool:
        """It has a rating above a column of ratings, as the first row of a long sheet with no header does."""
        below = self.rows[i + 1 : i + 11]
        is_rating = self.hints.is_rating
        rated = [
            j
            for j in range(first, min(len(self.seen), 200))
            if 2 * sum(is_rating(row[j]) for row in below) > len(below)
        ]
        return bool(rated) and all(is_rating(self.rows[i][j]) for j in rated)

    def _heads_counts(self, i: int) -> bool:
        """Distinct levels, above numbers that are not."""
        hints, row = self.hints, self.rows[i]
        heads = [j for j, cell in enumerate(row) if hints.is_level(cell)]
        if len(heads) < 2 or len({hints.level_of(row[j]) for j in heads}) < len(heads):
            return False
        below = [later[j] for later in self.rows[i + 1 :] for j in heads if later[j]]
        n_counts = sum(
            (as_number(cell) is not None or cell.casefold() in ("x", "true")) and not self._is_data(cell)
            for cell in below
        )
        is_told = hints.format in ("counts", "table", "one-hot") or "levels" in hints.columns
        return is_told or i == len(self.rows) - 1 or n_counts >= max(0.1 * len(below), 1)

    def _heads_a_table(self, i: int) -> bool:
        """The same labels across and down."""
        down = [row[0] for row in self.rows[i + 1 :]]
        return len(down) > 1 and len(set(down)) == len(down) and set(self.rows[i][1:]) == set(down)

    def _heads_numbered_columns(self, i: int) -> bool:
        """Such as `case, 1, 2, 3`: the corner is unlike the ids below it, or the rows below add up to one total."""
        (corner, *cells), below = self.rows[i], self.rows[i + 1 :]
        if len(below) < 3 or len(cells) < 2 or cells not in _numberings(len(cells)):
            return False
        if as_number(corner) is None and all(as_number(row[0]) is not None for row in below):
            return not self._is_data(corner) or self.seen[0].most_common(1)[0][1] == 1
        return len({sum(as_number(cell) or 0 for cell in row[1:]) for row in below}) == 1 and not self.hints.is_rating(
            corner
        )

    def _check_not_numbered(self, i: int) -> None:
        cells = [cell.upper() for cell in self.rows[i] if cell]
        if len(cells) > 1 and cells in _numberings(len(cells)):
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

    def header_rows(self, start: int) -> tuple[int, int]:
        """The header's first row and its last."""
        below = min(start + 1, len(self.rows) - 1)
        if self.hints.header_rows == 1:
            return start, start
        if start and self._spans(start - 1):
            return start - 1, start
        return start, below if self.hints.header_rows == 2 or self._spans(start) else start

    def _spans(self, i: int) -> bool:
        """Whether row i groups the headings below it, which repeat from one group to the next."""
        if i + 2 >= len(self.rows) or self.n_data_cells(i + 1) or self.numbers[i + 1] > self.numbers[i] + 1:
            return False
        upper, lower = self.rows[i], self.rows[i + 1]
        headings = [cell for cell in lower if cell]
        if 2 * sum(as_number(cell) is not None for cell in headings) > len(headings) and self._are_values(i + 1):
            return False
        names = [name for name in _joined(upper, lower) if name]
        groups = {name.partition(JOIN)[0] for name in names if JOIN in name}
        repeats = len(headings) - len(set(headings)) >= 2 and len(set(names)) == len(names)
        is_merged = len(set(filter(None, upper))) < len(headings)
        return repeats and is_merged and len(groups) > 1 and not any(map(self.hints.is_missing, headings))

    def _are_values(self, i: int) -> bool:
        """The row's numbers do not count 1, 2, 1, 2 as headings would."""
        numbers = [cell for cell in self.rows[i] if as_number(cell) is not None]
        cycle = [str(n % len(set(numbers)) + 1) for n in range(len(numbers))]
        return numbers != cycle or len(set(numbers)) < 2

    def has_row_names(self, i: int) -> bool:
        """R leaves the row names without a heading, so its header is one cell short."""
        first = [row[0] for row in self.rows[i + 1 :]]
        is_full = all(row[-1] for row in self.rows[i + 1 :])
        return is_full and len(set(first)) == len(first) and not has_role(self.rows[i][0], "subject")

"""A long list is cut to its worst rows. It says so, and carries the rest as a sheet to download."""

import base64
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from kappa_service.render.csv_text import csv_text, is_guarded
from kappa_service.results.base import Figure

MOST_ROWS = 25  # a list of up to this many is shown whole
WORST_ROWS = 15
MOST_IN_DOWNLOAD = 2000
_CHARACTERS_IN_DOWNLOAD = 200_000  # the sheet travels inside the page
ENOUGH_TO_RANK = 10  # subjects or ratings; a kappa from fewer is mostly noise

Row = TypeVar("Row")


@dataclass(frozen=True)
class Cut:
    note: str
    file_name: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    total: int

    @classmethod
    def of(
        cls, note: str, file_name: str, header: Sequence[str], rows: Iterable[Sequence[object]], total: int
    ) -> "Cut":
        """`rows` come worst first, since the download has its limits too."""
        kept, room = [], _CHARACTERS_IN_DOWNLOAD
        for row in islice(rows, MOST_IN_DOWNLOAD):
            kept.append([round(cell, 6) if isinstance(cell, float) else cell for cell in row])
            if (room := room - sum(len(str(cell)) for cell in kept[-1])) < 0:
                break
        return cls(note, file_name, header, kept, total)

    @property
    def offer(self) -> str:
        return f"Download {'all' if len(self.rows) >= self.total else 'the worst'} {len(self.rows):,}"

    @property
    def has_guarded_cells(self) -> bool:
        return any(is_guarded(cell) for row in self.rows for cell in row)

    @property
    def address(self) -> str:
        return "data:text/csv;base64," + base64.b64encode(csv_text(self.header, self.rows).encode()).decode()


def lowest_first(rows: Iterable[Row], value: Callable[[Row], Figure], size: Callable[[Row], float]) -> list[Row]:
    """In a list that will be cut, rows with too little data to rank come after the others."""
    listed = list(rows)
    is_long = len(listed) > MOST_ROWS
    return sorted(listed, key=lambda row: (value(row) is None, is_long and size(row) < ENOUGH_TO_RANK, value(row) or 0))


def worst(ranked: Sequence[Row]) -> Sequence[Row]:
    return ranked if len(ranked) <= MOST_ROWS else ranked[:WORST_ROWS]


def lowest_note(total: int, things: str, sizes: Iterable[float], unit: str = "subjects") -> str:
    has_small = any(size < ENOUGH_TO_RANK for size in sizes)
    small = f" Those with fewer than {ENOUGH_TO_RANK} {unit} are ranked last." if has_small else ""
    return f"The {WORST_ROWS} lowest of {total:,} {things}.{small}"


def shortlist(
    rows: Sequence[Row],
    things: str,
    value: Callable[[Row], Figure],
    size: Callable[[Row], float],
    sheet: Callable[[Row], Mapping[str, object]],
    unit: str = "subjects",
    total: int | None = None,
) -> tuple[Sequence[Row], Cut | None]:
    """Return the rows to show, lowest first. `sheet` gives a row of the download; `total` counts those cut too."""
    ranked, total = lowest_first(rows, value, size), total or len(rows)
    if total <= MOST_ROWS or not ranked:
        return ranked, None
    note = lowest_note(total, things, map(size, ranked), unit)
    cells = (list(sheet(row).values()) for row in ranked)
    return ranked[:WORST_ROWS], Cut.of(note, f"{things}.csv", list(sheet(ranked[0])), cells, total)

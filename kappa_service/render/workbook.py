"""Columns as an Excel workbook. Its cells have types, so text needs no guard against formulas and stays unchanged."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

from kappa_service.problems import refusal

_MOST_ROWS, _MOST_CHARACTERS = 2**20 - 1, 32_767  # under the headings of a sheet, and in a cell
_LARGEST_EXACT = 10**15  # Excel keeps 15 digits of a number, which would round a longer id.


def workbook_bytes(columns: Mapping[str, Sequence[Any]]) -> bytes:
    from xlsxwriter import Workbook  # slow to import, and only a workbook needs it

    _check_size(columns)
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:  # or the ratings would pass through temporary files
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        for column, (name, cells) in enumerate(columns.items()):
            sheet.set_column(column, column, min(50, 3 + max(len(str(cell)) for cell in (name, *cells[:100]))))
            for row, cell in enumerate((name, *cells)):
                _write(sheet, row, column, cell)
    return content.getvalue()


def _check_size(columns: Mapping[str, Sequence[Any]]) -> None:
    for cells in columns.values():
        if len(cells) > _MOST_ROWS or any(type(cell) is str and len(cell) > _MOST_CHARACTERS for cell in cells):
            message = f"A workbook holds {_MOST_ROWS:,} rows, and {_MOST_CHARACTERS:,} characters in a cell."
            raise refusal("", "limit", f"{message} This list has more, so ask for it as CSV.")


def _write(sheet: Any, row: int, column: int, cell: Any) -> None:
    if type(cell) is int and abs(cell) >= _LARGEST_EXACT:
        cell = str(cell)
    if type(cell) is not str:
        sheet.write(row, column, cell)
    elif cell:
        sheet.write_string(row, column, cell)

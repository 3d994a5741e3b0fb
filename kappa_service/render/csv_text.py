"""Rows as CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

# What a spreadsheet would run as a formula, going by OWASP's list for CSV injection; a signed number is only a number.
_FORMULA = re.compile(r"(?![+-]\d+(\.\d+)?\Z)([\t\r\n]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20])")


def is_guarded(value: object) -> bool:
    """Tell whether a cell is written with an apostrophe before it."""
    return type(value) is str and bool(_FORMULA.match(value))


def _cell(value: object) -> object:
    if type(value) is str:
        return f"'{value}" if _FORMULA.match(value) else value
    return str(value).lower() if type(value) is bool else value


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)
    text = sheet.getvalue()
    return text if text.isascii() else f"\ufeff{text}"  # without the mark, Excel takes UTF-8 for its own code page

"""Reads CSV and TSV with pyarrow, every cell as text, so that the code 1.10 does not become 1.1.

The standard library's reader serves where pyarrow has no means: to try each delimiter on the first rows, to split a
row with too few or too many cells, and to find the row of a stray quotation mark.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import islice, zip_longest
from typing import Any

import numpy as np

from kappa_service.arrays import Ints, chunks
from kappa_service.limits import LIMITS
from kappa_service.problems import Choice, Problem, Refusal
from kappa_service.reading.containers.arrow import coded_text
from kappa_service.reading.files import Upload, bad_file
from kappa_service.reading.frame import check_table_size, check_width, concatenated, in_order_of_appearance
from kappa_service.reading.tables import RawSheet
from kappa_service.study.coded import Coded, encode

_LIKELIEST_FIRST = ("\t", ";", ",", "|")  # where two fit alike: commas also stand in numbers, and bars in sets
_LONGEST_ROW = 2**26  # bytes, which are parsed at a time; the values of smaller blocks would take long to merge


def delimited_sheet(file: Upload, delimiter: str | None, quotes: bool) -> RawSheet:
    """Read a text file's cells. Without `quotes`, quotation marks are ordinary characters."""
    csv.field_size_limit(2**31 - 1)  # a cell may hold a whole document, and the module has no setting by reader
    marks = [delimiter] if delimiter else [mark for mark in _LIKELIEST_FIRST if mark in file.head] or [","]
    widths = {mark: _first_widths(file.head, mark, quotes) for mark in marks}
    delimiter = max(marks, key=lambda mark: _evenness(widths[mark]))
    width = max(widths[delimiter], key=lambda n: (n > 1, widths[delimiter][n]), default=1)
    check_width(width)
    text = _checked_text(file, delimiter, quotes)
    if _n_lines(text) * width > LIMITS.table_cells:  # a blank line is one byte, and becomes a whole row of cells
        check_table_size(_n_lines(re.sub(rb'"[^"]*"', b"", bytes(text)) if quotes else text) * width)
    columns, odd_rows = _parsed(file, text, delimiter, quotes, width)
    options = {"delimiter": delimiter, "encoding": file.text_encoding} | ({} if quotes else {"quotes": False})
    sheet = RawSheet(file.stem, file.title, columns, options)
    return _with_odd_rows(sheet, odd_rows, delimiter, quotes) if odd_rows else sheet


def _rows(lines: Iterable[str], delimiter: str, quotes: bool, strict: bool = False) -> Any:
    quoting: Any = csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict, quoting=quoting)


def _first_widths(head: str, delimiter: str, quotes: bool) -> Counter[int]:
    return Counter(map(len, islice(filter(None, _rows(io.StringIO(head, newline=""), delimiter, quotes)), 40)))


def _evenness(widths: Counter[int]) -> float:
    """Score a delimiter by how many rows it splits, and by how many of them into the same number of cells."""
    split = [n_rows for width, n_rows in widths.items() if width > 1]
    return (sum(split) + max(split)) / widths.total() if split else 0


def _n_lines(text: memoryview | bytes) -> int:
    pieces = [np.frombuffer(text, np.uint8)[piece] for piece in chunks(len(text), 1)]
    return max(sum(int(np.count_nonzero(piece == end)) for piece in pieces) for end in b"\r\n")


def _checked_text(file: Upload, delimiter: str, quotes: bool) -> memoryview | bytes:
    """Return the text as UTF-8 in which every quoted cell is closed. pyarrow would let an open one swallow rows."""
    import pyarrow

    def as_array(text: memoryview | bytes) -> Any:
        buffers = [None, pyarrow.py_buffer(np.array([0, len(text)], np.int64)), pyarrow.py_buffer(text)]
        return pyarrow.Array.from_buffers(pyarrow.large_string(), 1, buffers)

    text: memoryview | bytes = file.utf8()
    try:
        as_array(text).validate(full=True)
    except pyarrow.ArrowInvalid:
        raise file.wrong_encoding() from None
    if not (quotes and re.search(b'"', text)):
        return text
    from pyarrow.compute import match_substring_regex

    ends = rf"\{delimiter}\r\n".replace("\\\t", r"\t")
    cell = rf'(?:"(?:[^"]|"")*"| *(?:[^ "{ends}][^{ends}]*)?)'
    well_formed = rf"\A(?:{cell}[{ends}])*{cell}\z"
    if not match_substring_regex(as_array(text), well_formed)[0].as_py():
        padded = rf'(?<![^{ends}]) *+("[^"]*+(?:""[^"]*+)*+")(?: *+(?![^{ends}]))?'  # as in a, "b, c"
        text = re.sub(padded.encode(), rb"\1", bytes(text))
        if not match_substring_regex(as_array(text), well_formed)[0].as_py():
            raise _stray_quote(file, text.decode(), delimiter)
    return text


def _stray_quote(file: Upload, text: str, delimiter: str) -> Refusal:
    reader, row, n_lines = _rows(io.StringIO(text, newline=""), delimiter, True, strict=True), 1, 0
    with suppress(csv.Error):
        for _ in reader:
            row, n_lines = row + 1, reader.line_num
    excerpt = next(islice(io.StringIO(text, newline=""), n_lines, None), "")[:300].rstrip()
    message = f"Row {row}: a quotation mark is not closed, or is followed by more text."
    if '":' in file.head[:2000]:
        message += " If the file is JSON, remove all text outside its brackets."
        return Refusal([Problem("/file", "invalid_file", message, row, excerpt=excerpt)])
    message += " If quotation marks are ordinary characters in this file, set `quotes` to false."
    choice = Choice("Quotation marks are ordinary characters", {"quotes": False})
    return Refusal([Problem("/file", "invalid_file", message, row, excerpt=excerpt, choices=(choice,))])


def _parsed(
    file: Upload, text: memoryview | bytes, delimiter: str, quotes: bool, width: int
) -> tuple[list[Coded], dict[int, str]]:
    """Return the columns of the rows that have `width` cells, and the text of every other row by its number."""
    import pyarrow.csv

    odd_rows: dict[int, str] = {}

    def set_aside(row: Any) -> str:
        odd_rows[row.number] = row.text
        return "skip"

    names = list(map(str, range(width)))
    as_text = dict.fromkeys(names, pyarrow.dictionary(pyarrow.int32(), pyarrow.string()))
    try:
        table = pyarrow.csv.read_csv(
            pyarrow.py_buffer(text),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=_LONGEST_ROW),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter,
                quote_char=quotes and '"',
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(column_types=as_text, check_utf8=False),
        )
    except pyarrow.ArrowInvalid:
        raise bad_file(f"{file.title} has a row of more than {_LONGEST_ROW >> 20} MB, so it is no sheet.") from None
    return list(map(coded_text, table.columns)), odd_rows


def _with_odd_rows(sheet: RawSheet, texts: dict[int, str], delimiter: str, quotes: bool) -> RawSheet:
    """Put back the rows of another width, such as a title. Cells that a row lacks are blank."""
    rows, n_even = list(_rows(texts.values(), delimiter, quotes)), len(sheet.columns[0])
    width = max(len(sheet.columns), *map(len, rows))
    check_width(width)
    check_table_size(width * (n_even + len(rows)))
    is_odd = np.zeros(n_even + len(rows), bool)
    is_odd[np.array(list(texts)) - 1] = True
    order: Ints = np.where(is_odd, n_even + is_odd.cumsum(), (~is_odd).cumsum()) - 1
    blank = Coded(np.zeros(n_even, np.intp), [""], is_text=True)
    columns = []
    for even, odd in zip_longest(sheet.columns, zip_longest(*rows, fillvalue="")):
        cells = concatenated([blank if even is None else even, encode(odd or [""] * len(rows))])
        columns.append(in_order_of_appearance(replace(cells, codes=cells.codes[order])))
    widths = np.append(np.full(n_even, len(sheet.columns)), list(map(len, rows)))[order]
    return replace(sheet, columns=columns, widths=widths)

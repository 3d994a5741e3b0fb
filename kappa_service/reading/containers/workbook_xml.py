"""Scans a workbook's XML for what calamine does not report: how large it would grow, and formulas with no value."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from xml.etree import ElementTree

import numpy as np

from kappa_service.limits import check_limit
from kappa_service.reading.files import Upload, check_unpacked_size, members

_PLACE = rb"""[<:]c\s[^<>]{0,200}?(?<![\w:])r\s*=\s*["']([A-Za-z]{1,7})(\d{1,10})["']"""
_CELL = re.compile(_PLACE + rb"[^<>]{0,200}(?<!/)>")
# A formula whose result is an empty text is marked t="str", and has been calculated.
_UNCALCULATED = re.compile(
    _PLACE + rb'(?![^<>]{0,200}t="str")[^<>]{0,200}><f(?:[^<>]{0,200}/>|[^<>]{0,200}>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
_SHARED_TEXT = re.compile(rb"""t\s*=\s*["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>\s*(\d{1,10})""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s/>])([^<>]*)>")
_ODS_REPEATS = re.compile(rb"""-repeated\s*=\s*["'](\d{1,12})""")
_ODS_SPACES = re.compile(rb"""text:c\s*=\s*["'](\d{1,12})""")


def check_size(file: Upload) -> None:
    """Refuse a workbook that would fill the memory, though the file is small.

    calamine builds a sheet's whole rectangle, and copies a text into each cell that shares it.
    """
    parts = members(file)
    shared = b"".join(part.whole() for part in parts if part.name.lower().endswith("sharedstrings.xml"))
    lengths = np.diff([*(match.start() for match in re.finditer(rb"<(?:\w+:)?si[\s/>]", shared)), len(shared)])
    n_cells = n_bytes = 0
    for part in parts:
        if part.name == "content.xml" or _is_worksheet(part):
            cells, texts = _ods_size(part) if part.name == "content.xml" else _xlsx_size(part, np.append(lengths, 0))
            n_cells, n_bytes = n_cells + cells, n_bytes + texts
            remedy = "Delete the cells that stand far from the table, or save the sheet as CSV."
            check_limit("values", n_cells, "cells up to the last row and column in use", remedy, "/file", 413)
            check_unpacked_size(n_bytes, file.size)


def _is_worksheet(part: Upload) -> bool:
    return part.suffix == ".xml" and b"worksheet" in part.start[:2000]


def _pieces(part: Upload, end: bytes) -> Iterator[bytes]:
    """Yield the XML about a megabyte at a time, cut only after `end`."""
    stream, rest = part.open(), b""
    while piece := stream.read(max(2**20, len(rest))):
        whole, mark, rest = (rest + piece).rpartition(end)
        yield whole + mark
    yield rest


def _xlsx_size(part: Upload, lengths: np.ndarray) -> tuple[int, int]:
    """Return the cells in a sheet's rectangle, and the bytes of the shared texts in them."""
    n_rows = n_columns = n_bytes = 0
    for piece in _pieces(part, b"row>"):
        if cells := _CELL.findall(piece):
            columns, rows = map(set, zip(*cells, strict=True))
            n_rows, n_columns = max(n_rows, *map(int, rows)), max(n_columns, *map(_column_number, columns))
        n_bytes += int(lengths.take(list(map(int, _SHARED_TEXT.findall(piece))), mode="clip").sum())
    return n_rows * n_columns, n_bytes


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters.upper())))


def _ods_size(part: Upload) -> tuple[int, int]:
    """Return the same for all the sheets of an ods file, whose rows, cells and spaces say how often they repeat."""
    n_cells = n_bytes = row = column = n_rows = n_columns = row_repeats = 0
    for piece in _pieces(part, b"table-row>"):
        _, *parts = _ODS_TAG.split(piece)
        for tag, attributes, content in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            repeats = int(match[1]) if (match := _ODS_REPEATS.search(attributes)) else 1
            if tag == b"table":
                n_cells, row, n_rows, n_columns = n_cells + n_rows * n_columns, 0, 0, 0
            elif tag == b"table-row":
                row, column, row_repeats = row + repeats, 0, repeats
            else:
                column += repeats
                if b"value" in attributes or not attributes.endswith(b"/"):
                    n_rows, n_columns = row, max(n_columns, column)
                    length = len(attributes) + len(content) + sum(map(int, _ODS_SPACES.findall(content)))
                    n_bytes += length * repeats * row_repeats
    return n_cells + n_rows * n_columns, n_bytes


def uncalculated_cells(file: Upload) -> dict[str, list[tuple[int, int]]]:
    """List, for each sheet of an xlsx file, the row and column from 0 of each formula that has no stored value."""
    parts = {PurePosixPath(part.name).name: part for part in members(file)}
    try:
        sheets, links = (ElementTree.parse(parts[name].open()) for name in ("workbook.xml", "workbook.xml.rels"))
    except (KeyError, ValueError, LookupError, ElementTree.ParseError):  # calamine says what is wrong with it
        return {}
    targets = {link.get("Id"): parts.get(PurePosixPath(link.get("Target", "")).name) for link in links.iter()}
    cells: dict[str, list[tuple[int, int]]] = {}
    for sheet in sheets.iterfind(".//{*}sheet"):
        part = targets.pop(next((value for key, value in sheet.items() if key.endswith("}id")), ""), None)
        pieces = _pieces(part, b"row>") if part and _is_worksheet(part) else ()
        places = [place for piece in pieces if b"<f" in piece for place in _UNCALCULATED.findall(piece)]
        cells[sheet.get("name", "")] = [(int(row) - 1, _column_number(column) - 1) for column, row in places]
    return cells

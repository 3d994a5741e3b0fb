"""Opens an upload's files as tables, and says what a reader of a tool's format has to offer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from kappa_service.lazy import lazy
from kappa_service.problems import Refusal
from kappa_service.reading.containers.arrow import parquet_table
from kappa_service.reading.containers.delimited import delimited_sheet
from kappa_service.reading.containers.json_records import json_table
from kappa_service.reading.containers.workbook import workbook_sheets
from kappa_service.reading.files import Upload, bad_file, unpacked
from kappa_service.reading.paths import path_of
from kappa_service.reading.sheet import Sheet
from kappa_service.reading.source import FileRules, Source
from kappa_service.reading.tables import RawSheet, Table


class Inputs:
    """The files of one upload, with the caller's options and any Label Studio config."""

    def __init__(self, given: Sequence[Upload | Table], rules: FileRules, config: Upload | None = None) -> None:
        self.given, self.rules, self.config = given, rules, config
        self._contents: dict[tuple[Any, ...], Sequence[RawSheet | Table]] = {}
        uploads = [replace(file, encoding=rules.encoding) for file in given if isinstance(file, Upload)]
        self.files = [file.spelling(rules.levels or []) for file in unpacked(uploads)]

    def under(self, rules: FileRules) -> "Inputs":
        """Give the same files under other options. Bytes are parsed again only where those bear on the parsing."""
        inputs = Inputs(self.given, rules, self.config)
        inputs._contents = self._contents
        return inputs

    def release(self) -> None:
        """Give back the memory of the files' bytes. Nothing can be read after."""
        self._contents.clear()
        for file in self.given:
            if isinstance(file, Upload):
                file.release()

    @property
    def tables(self) -> list[Table]:
        """One for each file, or each chosen sheet of a workbook; none if some file is no table."""
        return [] if isinstance(self._opened, Refusal) else self._opened

    @property
    def opened_tables(self) -> list[Table]:
        """None, for a format that is not read through tables."""
        return self.tables if "_opened" in vars(self) else []

    def required_tables(self) -> list[Table]:
        """Return the tables, or refuse with the reason where there are none."""
        if isinstance(self._opened, Refusal):
            raise self._opened
        return self._opened

    @lazy
    def _opened(self) -> list[Table] | Refusal:
        try:
            tables = [table for table in self.given if isinstance(table, Table)]
            for place, file in enumerate(self.files):
                for content in self._parsed(place, file):
                    tables.append(Sheet(content, self.rules) if isinstance(content, RawSheet) else content)
                    tables[-1].path = path_of(file)
        except Refusal as error:
            return Refusal(error.problems, error.status)  # without the traceback, which would keep the files alive
        return tables or bad_file("The file is empty.")

    def _parsed(self, place: int, file: Upload) -> Sequence[RawSheet | Table]:
        key, named = (place, file.encoding, self.rules.delimiter, self.rules.quotes), self.rules.sheet
        sheets = {content.name: content for content in self._contents.get(key, ())}
        if named:
            return [sheets[name] for name in named] if sheets.keys() >= set(named) else _contents_of(file, self.rules)
        if key not in self._contents:
            self._contents[key] = _contents_of(file, self.rules)
        return self._contents[key]


def _contents_of(file: Upload, rules: FileRules) -> Sequence[RawSheet | Table]:
    if file.kind == "workbook":
        return workbook_sheets(file, rules.sheet)
    if file.kind == "parquet":
        return [parquet_table(file)]
    if file.kind == "json":
        return [json_table(file)]
    if file.kind != "sheet":
        raise file.not_read()
    is_blank = not file.head.strip() and file.size == len(file.start)
    return [] if is_blank else [delimited_sheet(file, rules.delimiter, rules.quotes)]


@dataclass(frozen=True)
class Reader:
    """A tool's export, or a format of regions."""

    format: str
    recognises: Callable[[Inputs], bool]  # from the first rows alone
    read: Callable[[Inputs], Source]  # or refuses with the plans that fit, as choices
    takes: frozenset[str] = frozenset()  # of "config", "where", "columns.subject" and so on; the rest are refused

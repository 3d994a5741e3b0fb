"""What a reader is given, and what it offers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from kappa_service.lazy import lazy
from kappa_service.problems import Refusal
from kappa_service.reading.containers.delimited import delimited_table
from kappa_service.reading.containers.json_records import json_table
from kappa_service.reading.containers.parquet import ParquetTable
from kappa_service.reading.containers.workbook import workbook_tables
from kappa_service.reading.files import Upload, bad_file, unpacked
from kappa_service.reading.paths import path_of
from kappa_service.reading.source import Hints, Source
from kappa_service.reading.tables import InMemory, Table


class Inputs:
    """The files of one upload, with the caller's options and any Label Studio config."""

    def __init__(self, given: Sequence[Upload | InMemory], hints: Hints, config: Upload | None = None) -> None:
        self.hints, self.config = hints, config
        uploads = [replace(file, encoding=hints.encoding) for file in given if isinstance(file, Upload)]
        self.files = [file.spelling(hints.levels or []) for file in unpacked(uploads)]
        self._in_memory = [table for table in given if isinstance(table, InMemory)]

    @property
    def tables(self) -> list[Table]:
        """One for each file, or each chosen sheet of a workbook; none if some file is no table."""
        return [] if isinstance(self._opened, Refusal) else self._opened

    @property
    def opened_tables(self) -> list[Table]:
        """None, for a format that is not read through tables."""
        return self.tables if "_opened" in vars(self) else []

    def required_tables(self) -> list[Table]:
        """As `tables`, but refuses with the reason where there are none."""
        if isinstance(self._opened, Refusal):
            raise self._opened
        return self._opened

    @lazy
    def _opened(self) -> list[Table] | Refusal:
        try:
            tables: list[Table] = list(self._in_memory)
            for file in self.files:
                for table in _tables_in(file, self.hints):
                    table.path = path_of(file)
                    tables.append(table)
        except Refusal as error:
            return Refusal(error.problems, error.status)  # without the traceback, which would keep the files alive
        return tables or bad_file("The file is empty.")


def _tables_in(file: Upload, hints: Hints) -> list[Table]:
    if file.kind == "workbook":
        return workbook_tables(file, hints)
    if file.kind == "parquet":
        return [ParquetTable(file)]
    if file.kind == "json":
        return [json_table(file)]
    if file.kind != "sheet":
        raise file.not_read()
    is_blank = not file.head.strip() and file.size == len(file.start)
    return [] if is_blank else [delimited_table(file, hints)]


@dataclass(frozen=True)
class Reader:
    """A tool's export, or a format of regions."""

    format: str
    recognises: Callable[[Inputs], bool]  # from the first rows alone
    read: Callable[[Inputs], Source]  # or refuses with the plans that fit, as choices
    takes: frozenset[str] = frozenset()  # of "config", "where", "columns.subject" and so on; the rest are refused

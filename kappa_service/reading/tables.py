"""Named columns of any origin, which the readers of sheets and of tools' exports both start from."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import islice
from typing import Any

import msgspec
import numpy as np

from kappa_service.arrays import Ints
from kappa_service.lazy import lazy
from kappa_service.reading.files import bad_file
from kappa_service.reading.frame import Frame
from kappa_service.results.base import Notice
from kappa_service.study.coded import Coded

TOP_ROWS = 2048  # enough to tell a tool's export by
LONGEST_KEPT = 120  # characters


def abridged(text: Any) -> Any:
    """Shorten a long text to its start and a digest of the whole, which tells texts apart without keeping them."""
    if type(text) is not str or len(text) <= LONGEST_KEPT:
        return text
    return f"{text[:80]}… {blake2b(text.encode(errors='replace'), digest_size=8).hexdigest()}"


@dataclass(frozen=True)
class RawSheet:
    """Every cell of a text file or a worksheet, as text, before any row is known to be the header."""

    name: str
    title: str
    columns: list[Coded]  # the first cell of each is in row 1
    options: dict[str, Any]  # those that say how the bytes became cells
    widths: Ints | None = None  # how many cells each row was typed with, where that varies
    workbook: str | None = None


class Table(ABC):
    name: str  # the file's stem, or the workbook's sheet
    title: str  # for messages
    names: list[str]  # the columns; in JSON, the keys of the first records
    is_sheet = False  # its cells are text
    workbook: str | None = None  # the stem of the workbook that it is a sheet of
    path = ""  # of its file, with any zip and folders
    may_be_turned = False  # nothing in the file says which way up it is
    metadata: Mapping[bytes, bytes] = {}  # what the writer of an Arrow or Parquet table stored beside its schema
    notices: Sequence[Notice] = ()  # on rows that were left out
    levels_of: Mapping[str, list[Any]] = {}  # by column, where its type lists the levels in their order
    first_block_end: int | None = None  # the last row above the first gap, in a sheet with more below it

    @abstractmethod
    def read(self, names: Sequence[str], abridge: Collection[str] = (), verbatim: bool = False) -> Frame:
        """Return all the rows of these columns, with the long texts in those of `abridge` abridged.

        A sheet's cells lose the spaces around them, unless `verbatim`.
        """

    @abstractmethod
    def dicts(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Yield each row's number, and its cells by name."""

    @property
    def options(self) -> dict[str, Any]:
        """The options that say how its bytes became a table."""
        return {}

    def all_names(self) -> list[str]:
        return self.names

    @lazy
    def top(self) -> Frame:
        """The first rows, with every column."""
        frame = self.read(self.names)
        return frame.take(np.arange(min(len(frame), TOP_ROWS)))

    @lazy
    def first(self) -> list[dict[str, Any]]:
        return [record for _, record in islice(self.dicts(), 100)]

    def records(self, kind: Any = dict) -> Iterator[tuple[int, Any]]:
        """Yield each row's number and its record, which is a dict or a msgspec Struct of the kind given."""
        for row, record in self.dicts():
            try:
                yield row, record if kind is dict else msgspec.convert(record, kind)
            except msgspec.ValidationError as error:
                raise bad_file(f"{self.title}, row {row}, does not have the form expected: {error}.") from None


@dataclass(eq=False)
class InMemory(Table):
    """Columns that are coded already, such as a DataFrame's or a sheet's."""

    columns: dict[str, Coded]  # None is a blank cell, or "" in a sheet
    name: str = ""
    title: str = "The table"
    has_header: bool = True
    may_be_turned: bool = False
    rows: Ints | None = None  # each row's number in its file, unless they are counted from 1
    pinned: dict[str, Any] = field(default_factory=dict)  # its `options`
    untrimmed: dict[str, Coded] = field(default_factory=dict)  # the columns that had spaces around some cells

    def __post_init__(self) -> None:
        self.names = list(self.columns)
        self._rows = np.arange(len(next(iter(self.columns.values()), ()))) + 1 if self.rows is None else self.rows

    @property
    def options(self) -> dict[str, Any]:
        return self.pinned

    def read(self, names: Sequence[str], abridge: Collection[str] = (), verbatim: bool = False) -> Frame:
        columns = self.columns | self.untrimmed if verbatim else self.columns
        chosen = {name: columns[name].mapped(abridged) if name in abridge else columns[name] for name in names}
        delimiter = self.pinned.get("delimiter", ",") if self.is_sheet else None
        return Frame(chosen, self._rows, None, delimiter, self.has_header)

    def dicts(self) -> Iterator[tuple[int, dict[str, Any]]]:
        columns = (map(column.values.__getitem__, column.codes) for column in self.columns.values())
        for row, *cells in zip(map(int, self._rows), *columns, strict=True):
            yield row, dict(zip(self.names, cells, strict=True))


def shared_options(tables: Sequence[Table]) -> dict[str, Any]:
    """Give the options that say how the bytes became tables, as far as the tables agree on them."""
    each = [table.options for table in tables]
    return {key: value for key, value in next(iter(each), {}).items() if all(other.get(key) == value for other in each)}

"""A file as named columns, read in batches. A table knows nothing of ratings."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import islice
from typing import Any

import msgspec
import numpy as np

from kappa_service.arrays import Ints
from kappa_service.lazy import lazy
from kappa_service.reading.files import bad_file
from kappa_service.reading.frame import Frame, check_cells, concatenated
from kappa_service.study.coded import Coded, encode

Batch = tuple[Ints, list[Sequence[Any]]]  # each row's number in the file, and the cells of each column

BATCH_ROWS = 2048
LONGEST_KEPT = 120  # characters


def abridged(text: Any) -> Any:
    """A long text's start and a digest of the whole, which tells texts apart without keeping them."""
    if type(text) is not str or len(text) <= LONGEST_KEPT:
        return text
    return f"{text[:80]}… {blake2b(text.encode(errors='replace'), digest_size=8).hexdigest()}"


class Table(ABC):
    name: str  # the file's stem, or the workbook's sheet
    title: str  # for messages
    names: list[str]  # the columns; in JSON, the keys of the first records
    is_sheet = False  # its cells are text
    workbook: str | None = None  # the stem of the workbook that it is a sheet of
    path = ""  # of its file, with any folders in a zip
    has_header = True
    may_be_turned = False  # nothing in the file says which way up it is
    _is_short = False  # `top` has been read, and has every row

    @abstractmethod
    def batches(self, names: Sequence[str]) -> Iterator[Batch]:
        """All the rows, with only these columns."""

    def verbatim(self, names: Sequence[str]) -> Iterator[Batch]:
        return self.batches(names)

    @property
    def options(self) -> dict[str, Any]:
        """The options that say how its bytes became cells."""
        return {}

    @property
    def is_at_hand(self) -> bool:
        """`top` has every row, or the columns are in memory."""
        return self._is_short and self.all_names() == self.names

    def all_names(self) -> list[str]:
        return self.names

    @lazy
    def top(self) -> Frame:
        """The first rows, with every column."""
        batches = self.batches(self.names)
        top = self._frame(self.names, islice(batches, 1))
        self._is_short = next(batches, None) is None
        return top

    @lazy
    def first(self) -> list[dict[str, Any]]:
        return [record for _, record in islice(self.records(dict), 100)]

    def first_cells(self) -> Iterator[Any]:
        return (cell for record in self.first for cell in record.values())

    def read(
        self, names: Sequence[str], abridge: Collection[str] = (), verbatim: bool = False, scores: Collection[str] = ()
    ) -> Frame:
        """All the rows, with only these columns; and those in `abridge` with their long texts abridged.

        A sheet's cells lose the spaces around them, unless `verbatim`. Its `scores` become numbers as they are read.
        """
        names = list(dict.fromkeys(names))
        if self._is_short and not (abridge or verbatim) and set(names) <= set(self.names):
            return self.top.only(names)

        def lightened(name: str, cells: Sequence[Any]) -> Sequence[Any]:
            return (
                list(map(abridged, cells)) if name in abridge else self._as_scores(cells) if name in scores else cells
            )

        def shortened() -> Iterator[Batch]:
            for rows, columns in self.verbatim(names) if verbatim else self.batches(names):
                yield rows, list(map(lightened, names, columns))

        return self._frame(names, shortened())

    def records(self, kind: Any = dict) -> Iterator[tuple[int, Any]]:
        """Each row's number and its record: a dict, or a msgspec Struct of the kind given."""
        for rows, columns in self.batches(self.names):
            for row, *cells in zip(rows.tolist(), *columns, strict=True):
                record = dict(zip(self.names, cells, strict=True))
                try:
                    yield row, record if kind is dict else msgspec.convert(record, kind)
                except msgspec.ValidationError as error:
                    raise bad_file(f"{self.title}, row {row}, does not have the form expected: {error}.") from None

    def _as_scores(self, cells: Sequence[Any]) -> Sequence[Any]:
        return cells

    def _frame(self, names: Sequence[str], batches: Iterator[Batch]) -> Frame:
        numbers, parts, n_rows = [np.zeros(0, np.intp)], {name: [encode([])] for name in names}, 0
        for rows, columns in batches:
            numbers.append(rows)
            n_rows += len(rows)
            check_cells(n_rows * len(names))
            for name, cells in zip(names, columns, strict=True):
                parts[name].append(encode(cells))
        return Frame({name: concatenated(parts.pop(name)) for name in names}, np.concatenate(numbers))


@dataclass(eq=False)
class InMemory(Table):
    """Columns that are coded already, such as a DataFrame's. None is a blank cell. Rows are counted from 1."""

    columns: dict[str, Coded]
    name: str = ""
    title: str = "The table"
    has_header: bool = True
    may_be_turned: bool = False

    def __post_init__(self) -> None:
        self.names = list(self.columns)
        self._rows = np.arange(1, len(next(iter(self.columns.values()), ())) + 1)

    @property
    def is_at_hand(self) -> bool:
        return True

    def first_cells(self) -> Iterator[Any]:
        return (cell for column in self.columns.values() for cell in column.values[:100])

    @lazy
    def top(self) -> Frame:
        return self.read(self.names)

    def batches(self, names: Sequence[str]) -> Iterator[Batch]:
        for start in range(0, len(self._rows), BATCH_ROWS):
            part = slice(start, start + BATCH_ROWS)
            columns = [self.columns[name] for name in names]
            yield (
                self._rows[part],
                [[column.values[code] for code in column.codes[part].tolist()] for column in columns],
            )

    def read(
        self, names: Sequence[str], abridge: Collection[str] = (), verbatim: bool = False, scores: Collection[str] = ()
    ) -> Frame:
        columns = {
            name: self.columns[name].mapped(abridged) if name in abridge else self.columns[name] for name in names
        }
        return Frame(columns, self._rows, has_header=self.has_header)

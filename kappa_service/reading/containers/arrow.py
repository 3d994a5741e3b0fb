"""Reads Arrow tables: Parquet files, and the frames of any library that offers `__arrow_c_stream__`.

pyarrow is imported late, since a request without a file has no use for it.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np

from kappa_service.reading.files import Upload, bad_file, check_unpacked_size
from kappa_service.reading.frame import Frame, check_table_size
from kappa_service.reading.tables import TOP_ROWS, Table, abridged
from kappa_service.study.coded import Coded, encode
from kappa_service.study.plain import plain


def coded_text(column: Any) -> Coded:
    """Take the codes and values of a dictionary column with no nulls. Only distinct values become Python objects."""
    array = column.combine_chunks()
    return Coded(np.from_dlpack(array.indices).astype(np.intp), array.dictionary.to_pylist(), is_text=True)


class ArrowTable(Table):
    def __init__(self, source: Any, name: str = "", title: str = "The table") -> None:
        """`source` is a pyarrow table, or anything with the method `__arrow_c_stream__`."""
        import pyarrow

        table = pyarrow.RecordBatchReader.from_stream(source).read_all()
        self.name, self.title, self.metadata = name, title, table.schema.metadata or {}
        self.names = table.column_names
        if len(set(self.names)) < len(self.names):
            raise bad_file(f"{title} has two columns of one name. Give each its own.")
        self._table = table.cast(pyarrow.schema(map(_with_times_as_text, table.schema)))
        self.levels_of = {name: levels for name in self.names if (levels := ordered_levels(table[name]))}

    def read(self, names: Sequence[str], abridge: Collection[str] = (), verbatim: bool = False) -> Frame:
        check_table_size(len(self._table) * len(names))
        columns = {name: coded_column(self._table[name]) for name in names}
        columns |= {name: columns[name].mapped(abridged) for name in names if name in abridge}
        return Frame(columns, np.arange(len(self._table)) + 1)

    def dicts(self) -> Iterator[tuple[int, dict[str, Any]]]:
        batches = self._table.to_batches(TOP_ROWS // 16)
        return enumerate((plain(record) for batch in batches for record in batch.to_pylist()), 1)


def ordered_levels(column: Any) -> list[Any] | None:
    """Return the levels of an ordered dictionary, which is what an Enum or an ordered Categorical becomes."""
    if not (getattr(column.type, "ordered", False) and column.num_chunks):
        return None
    return _values(column.unify_dictionaries().chunk(0).dictionary)


def _values(array: Any) -> list[Any]:
    is_short_float = array.type in ("float16", "float32")  # Python's own float would turn 0.1 into 0.10000000149.
    return list(plain(list(array.to_numpy(zero_copy_only=False)) if is_short_float else array.to_pylist()))


def _with_times_as_text(field: Any) -> Any:
    """Give the field with each date or time in it as text. Python's own times cannot hold nanoseconds."""
    import pyarrow

    kind, types = field.type, pyarrow.types
    if types.is_struct(kind):
        return field.with_type(pyarrow.struct(map(_with_times_as_text, kind)))
    if types.is_list(kind) or types.is_large_list(kind):
        return field.with_type(pyarrow.large_list(_with_times_as_text(kind.value_field)))
    return field.with_type(pyarrow.large_string()) if types.is_temporal(kind) else field


def coded_column(column: Any) -> Coded:
    """Code a column of any type. A null becomes None, as in JSON."""
    import pyarrow

    if pyarrow.types.is_nested(column.type) or not column.num_chunks:
        return encode(plain(column.to_pylist()))
    array = column.dictionary_encode().combine_chunks()
    values = [*_values(array.dictionary), None]
    codes = np.from_dlpack(array.indices.cast(pyarrow.int64()).fill_null(len(values) - 1)).astype(np.intp)
    cells = Coded(codes, values, has_repeats=None in values[:-1])  # NaN is None too
    return cells.without_repeats().trimmed()


def parquet_table(file: Upload) -> Table:
    """Read a Parquet file. Texts that it stores once for many cells stay so, or a tiny file could fill the memory."""
    import pyarrow.parquet

    content = pyarrow.py_buffer(file.whole())
    try:
        about = pyarrow.parquet.read_metadata(content)
        groups = map(about.row_group, range(about.num_row_groups))
        chunks = [group.column(i) for group in groups for i in range(group.num_columns)]
        check_table_size(max(about.num_rows, sum(chunk.num_values for chunk in chunks)))
        check_unpacked_size(sum(chunk.total_uncompressed_size for chunk in chunks), file.size)
        stored_once = {chunk.path_in_schema for chunk in chunks if chunk.has_dictionary_page}
        reader = pyarrow.parquet.ParquetFile(content, read_dictionary=stored_once)
        batches, n_bytes = [], 0
        for batch in _batches(reader):
            batches.append(batch)
            check_unpacked_size(n_bytes := n_bytes + batch.nbytes, file.size)
        return ArrowTable(pyarrow.Table.from_batches(batches, reader.schema_arrow), file.stem, file.title)
    except (pyarrow.ArrowInvalid, pyarrow.ArrowNotImplementedError, OSError, OverflowError, UnicodeError, KeyError):
        raise bad_file(f"{file.title} is a Parquet file that is damaged or encrypted.") from None


def _batches(reader: Any) -> Iterator[Any]:
    for group in range(reader.num_row_groups):
        yield from reader.read_row_group(group, use_threads=False).to_batches()

"""Arrays, frames and Python's own containers, as the fields of a request.

pandas, polars and Hugging Face's datasets are never imported: their objects are known by their methods.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kappa_service.problems import Refusal, pointer_to, refusal, show
from kappa_service.reading.containers.arrow import ArrowTable, coded_column, ordered_levels
from kappa_service.reading.tables import InMemory, Table
from kappa_service.results.base import to_json
from kappa_service.study.coded import Coded, encode
from kappa_service.study.data import SHAPES, Grid, Records
from kappa_service.study.plain import plain

_PER_ROW = ("frequencies", "subjects", "clusters", "groups")


def is_frame(value: Any) -> bool:
    """Tell whether it is a DataFrame of pandas, the one kind of table that has an index."""
    return not _is_arrow(value) and hasattr(value, "iloc") and getattr(value, "ndim", None) == 2


def _is_arrow(value: Any) -> bool:
    return hasattr(type(value), "__arrow_c_stream__") and not hasattr(type(value), "iloc")


def _is_arrow_table(value: Any) -> bool:
    if _is_arrow(value):
        return any(hasattr(value, name) for name in ("schema", "columns"))
    return all(hasattr(type(value), name) for name in ("with_format", "num_rows")) and not isinstance(value, Mapping)


def is_table(value: Any) -> bool:
    return is_frame(value) or _is_arrow_table(value)


def table_of(value: Any) -> Table:
    """Take any library's frame as a table."""
    if not is_frame(value):
        # A Hugging Face data set applies its filters and shuffles only when it is sliced.
        return ArrowTable(value if _is_arrow(value) else value.with_format("arrow")[:])
    table = InMemory(_columns_of(value, with_index=True))
    table.levels_of = {_name(label): levels for label, column in value.items() if (levels := _declared_levels(column))}
    return table


def _arrow_column(cells: Any) -> Any:
    import pyarrow

    return pyarrow.chunked_array(cells)


def _declared_levels(cells: Any) -> list[Any] | None:
    """Return the levels of an ordered Categorical or an Enum. Other categories are only the labels that were seen."""
    kind = getattr(cells, "dtype", cells)
    if type(kind).__name__ == "Enum" or (hasattr(kind, "categories") and getattr(kind, "ordered", False)):
        return list(as_json(kind.categories))
    return ordered_levels(cells) if hasattr(cells, "unify_dictionaries") else None


def _is_array(value: Any) -> bool:
    return isinstance(value, np.ndarray) or hasattr(value, "factorize") or _is_arrow(value)


def _check_is_data(value: Any, kinds: Any, expected: str) -> None:
    """Name the type of an object that holds no data, since its printout would be taken for a label."""
    if isinstance(value, kinds) or _is_array(value) or hasattr(type(value), "tolist"):
        return
    advice = " Call its collect() first." if hasattr(type(value), "collect") else ""
    raise refusal("", "invalid", f"Expected {expected}, not a {type(value).__name__}.{advice}")


def by_rater(sequences: Sequence[Any]) -> dict[str, Any]:
    """Name each rater's sequence as its Series is named, or else by its place."""
    names = [str(getattr(cells, "name", None) or "") for cells in sequences]
    are_named = all(names) and len(set(names)) == len(names)
    return {name if are_named else f"rater {i + 1}": sequences[i] for i, name in enumerate(names)}


def as_json(value: Any) -> Any:
    """Refuse what a JSON request could not hold, since nothing further on expects it."""
    try:
        converted = plain(value)
        to_json(converted)
    except Refusal:
        raise
    except UnicodeError as error:
        message = "Some text is not valid Unicode. It was probably read in another encoding than it was saved in."
        raise refusal("", "invalid", message) from error
    except ValueError as error:
        raise refusal("", "invalid", "A number has thousands of digits, or is a signalling NaN.") from error
    return converted


def coded(cells: Any) -> Coded:
    """Code the cells of an array or a Series. Only its distinct values become Python objects."""
    if isinstance(cells, np.ndarray):
        return _coded_array(cells.ravel())
    if _is_arrow(cells):
        return coded_column(_arrow_column(cells))
    try:
        codes, values = cells.factorize()
    except TypeError:  # lists of levels
        return encode(as_json(cells))
    return _with_blanks(codes, _plain_values(np.asarray(values)))


def _coded_array(cells: NDArray[Any]) -> Coded:
    if cells.dtype == object or np.ma.is_masked(cells):
        return encode(as_json(cells))
    if cells.dtype.kind in "iuf" and (small := _small_whole_numbers(cells)):
        return small
    values = np.unique(cells)
    return Coded(values.searchsorted(cells), _plain_values(values))


def _small_whole_numbers(cells: NDArray[Any]) -> Coded | None:
    """Code cells that are all small whole numbers or NaN, as most labels are, without a sort. Else return None."""
    with np.errstate(invalid="ignore"):
        numbers = cells.astype(np.int8)
    is_blank = np.isnan(cells)
    if not ((numbers == cells) | is_blank).all():
        return None
    values = np.arange(256).astype(np.int8).astype(float if cells.dtype.kind == "f" else int).tolist()
    codes = np.maximum(numbers.view(np.uint8), is_blank * np.int16(256))
    return Coded(codes, [*values, None]).trimmed()


def _plain_values(values: NDArray[Any]) -> list[Any]:
    is_exact = values.dtype.kind in "biu" or (values.dtype == np.float64 and not np.isnan(values).any())
    if is_exact:
        return list(values.tolist())
    return list(as_json(values if values.dtype.kind == "U" else list(values)))


def _with_blanks(codes: NDArray[np.intp], values: list[Any]) -> Coded:
    """Add a value for the missing cells, which pandas codes as -1."""
    if codes.min(initial=0) < 0:
        return Coded(np.where(codes < 0, len(values), codes), [*values, None])
    return Coded(codes, values)


def _is_unlabelled(index: Any) -> bool:
    return type(index).__name__ == "RangeIndex" and index.name is None


def _name(label: Any) -> str:
    as_json(label)
    return " ".join(map(str, label)) if isinstance(label, tuple) else str(label)


def _columns_of(frame: Any, with_index: bool) -> dict[str, Coded]:
    """Return a DataFrame's columns by name, after its index where that is more than a count of the rows."""
    index, by_name = frame.index, {}
    if with_index and not _is_unlabelled(index):
        by_name = {str(as_json(name) or ""): coded(index.get_level_values(i)) for i, name in enumerate(index.names)}
    for label, column in frame.items():
        if (name := _name(label)) in by_name:
            raise refusal("/file", "invalid", f"Two columns are named {show(name)}; give each its own name.")
        by_name[name] = coded(column)
    return by_name


def as_request(fields: Mapping[str, Any], levels: Any = None, is_side: bool = False) -> dict[str, Any]:
    """Convert keywords. The columns' own types supply `levels` where it is left out."""
    request: dict[str, Any] = {}
    fields = {name: _opened(name, value) for name, value in fields.items()}
    if fields.get("levels") is not None:
        levels = fields["levels"] = _declared_levels(fields["levels"]) or fields["levels"]
    elif levels is None and not is_side:
        levels = fields["levels"] = _levels_of_columns(fields)
    for name, value in zip(as_json(list(fields)), fields.values(), strict=True):
        try:
            if value is not None:
                request[name] = _field(name, value, levels)
        except Refusal as error:
            at_field = (problem if problem.pointer else problem.under(pointer_to(name)) for problem in error.problems)
            raise Refusal(at_field, error.status) from error.__cause__
    for rows in (fields[name] for name in ("ratings", "counts") if name in fields):
        if is_frame(rows) and _names_subjects(rows.index):
            request.setdefault("subjects", coded(rows.index))
    return request


def _opened(name: str, value: Any) -> Any:
    """Read an Arrow stream at once, since it may not be read twice."""
    return table_of(value) if name in SHAPES and _is_arrow_table(value) else value


def _levels_of_columns(fields: Mapping[str, Any]) -> list[Any] | None:
    """Return the levels that the columns of ratings declare, if they declare the same."""
    given: Any = fields.get("ratings") if fields.get("records") is None else fields["records"]
    if isinstance(given, Table):
        declared = given.levels_of
    elif is_frame(given) or isinstance(given, Mapping):
        declared = {name: levels for name, cells in given.items() if (levels := _declared_levels(cells))}
    else:
        return None
    lists = [levels for name, levels in declared.items() if name == "label" or given is fields.get("ratings")]
    return lists[0] if lists and lists.count(lists[0]) == len(lists) else None


def _names_subjects(index: Any) -> bool:
    is_count = _is_unlabelled(index) and (index.start, index.step) == (0, 1)
    return not is_count and index.is_unique and index.inferred_type in ("integer", "string")


def _field(name: str, value: Any, levels: Any) -> Any:
    has_columns = is_frame(value) or isinstance(value, Table)
    if name in ("table", "counts") and has_columns:
        return (_counts_by_level if is_frame(value) else _counts_by_heading)(name, value, as_json(levels))
    if name == "ratings" and has_columns:
        return _grid_of_columns(_cells_of(value))
    if name == "ratings" and isinstance(value, Mapping) and set(map(type, value.values())) - {list}:
        return _grid_of_columns(_coded_by_rater(value))
    if name in ("ratings", "counts") and isinstance(value, np.ndarray) and value.ndim == 2 and value.size:
        return Grid(coded(value), np.full(len(value), value.shape[1]))
    if name == "records" and has_columns:
        names = value.columns if is_frame(value) else value.names
        if "label" in names or not ("choice" in names or "ranking" in names):
            return _records(_cells_of(value))
        return as_json(value.to_dict("records") if is_frame(value) else [record for _, record in value.dicts()])
    if name in _PER_ROW and _is_array(value) and getattr(value, "ndim", 1) == 1:
        return coded(value)
    if name in SHAPES:
        _check_is_data(value, Sequence | Mapping, "a list, an array or a frame")
    if name in ("a", "b") and isinstance(value, Mapping) and not value.keys() & {"a", "b"}:
        return as_request(value, levels, is_side=True)
    return as_json(value)


def _counts_by_level(field: str, frame: Any, levels: Any) -> Any:
    """pandas sorts a cross-table's labels and leaves out the unused ones, so the labels place the counts."""
    for axis in ("index", "columns") if field == "table" else ("columns",):
        labels = getattr(frame, axis)
        if _is_unlabelled(labels) or type(levels) is not list:
            continue
        if others := [label for label in as_json(labels) if label not in levels]:
            message = f"{show(others[0])} heads some counts, but is not in levels. Leave out any totals."
            raise refusal(f"/{field}", "unknown_label", message)
        if not labels.is_unique:
            raise refusal(f"/{field}", "duplicate_level", "A level heads two rows or columns of counts.")
        frame = frame.set_axis(as_json(labels), axis=axis).reindex(levels, axis=axis, fill_value=0)
    return _field(field, frame.to_numpy(), levels)


def _counts_by_heading(field: str, table: Table, levels: Any) -> Any:
    """Place the columns of a frame with no index, whose headings are text. A table's rows are in the same order."""
    grid = _grid_of_columns(_cells_of(table))
    if type(levels) is not list:
        return grid
    names = list(map(str, levels))
    if others := [name for name in table.names if name not in names]:
        message = f"{show(others[0])} heads some counts, but is not in levels. Leave out any totals and ids."
        raise refusal(f"/{field}", "unknown_label", message)
    if field == "table" and table.names != names:
        raise refusal("/table", "wrong_shape", "Give a row and a column for each level, in the order of `levels`.")
    unused = encode([0] * len(grid.lengths))
    return _grid_of_columns(dict.fromkeys(names, unused) | _cells_of(table))


def _cells_of(frame: Any) -> dict[str, Coded]:
    return _columns_of(frame, with_index=False) if is_frame(frame) else frame.read(frame.names).columns


def _coded_by_rater(given: Mapping[Any, Any]) -> dict[str, Coded]:
    as_json(list(given))
    for name, cells in given.items():
        if isinstance(cells, str | bytes) or is_table(cells) or getattr(cells, "ndim", 1) != 1:
            message = f"{show(name)} is not one rater's sequence of ratings. Give a table, or one split, by itself."
            raise refusal("", "wrong_shape", message)
        _check_is_data(cells, Sequence, "a rater's sequence of ratings")
    indexes = [cells.index for cells in given.values() if hasattr(cells, "iloc")]
    if not all(index.equals(indexes[0]) for index in indexes):
        message = "These Series have different indexes. Join them into a DataFrame, which lines their subjects up."
        raise refusal("", "wrong_shape", message)
    return {str(name): coded(cells) if _is_array(cells) else encode(as_json(cells)) for name, cells in given.items()}


def _grid_of_columns(columns: dict[str, Coded]) -> Grid:
    lengths = {len(column) for column in columns.values()}
    if len(lengths) != 1 or lengths == {0}:
        message = f"Give every rater the same number of cells, and one or more; they have {show(sorted(lengths))}."
        raise refusal("/ratings", "wrong_shape", message)
    values: list[Any] = []
    codes = np.empty((lengths.pop(), len(columns)), np.intp)
    for i, column in enumerate(columns.values()):
        codes[:, i] = column.codes + len(values)
        values += column.values
    return Grid(Coded(codes.ravel(), values, has_repeats=True), np.full(len(codes), len(columns)), list(columns))


def _records(columns: dict[str, Coded]) -> Records:
    for key in ("subject", "rater", "label"):
        if key not in columns:
            raise refusal(pointer_to("records", 0, key), "required", f"The records have no column `{key}`.")
    return Records(**{key: cells for key, cells in columns.items() if key in Records.__annotations__})

"""The keywords of a library call, which may hold arrays and frames, as the fields of a request."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from kappa_service.dispatch.python_columns import (
    as_json,
    check_is_data,
    coded,
    columns_of,
    declared_levels,
    is_array,
    is_arrow_table,
    is_frame,
    is_table,
    is_unlabelled,
    table_of,
)
from kappa_service.problems import Refusal, pointer_to, refusal, show
from kappa_service.reading.tables import Table
from kappa_service.study.coded import Coded, encode
from kappa_service.study.data import SHAPES, Grid, Records

_PER_ROW = ("frequencies", "subjects", "clusters", "groups")


def by_rater(sequences: Sequence[Any]) -> dict[str, Any]:
    """Name each rater's sequence as its Series is named, or else by its place."""
    names = [str(getattr(cells, "name", None) or "") for cells in sequences]
    are_named = all(names) and len(set(names)) == len(names)
    return {name if are_named else f"rater {i + 1}": sequences[i] for i, name in enumerate(names)}


def as_request(fields: Mapping[str, Any], levels: Any = None, is_side: bool = False) -> dict[str, Any]:
    """Convert keywords. The columns' own types supply `levels` where it is left out."""
    request: dict[str, Any] = {}
    fields = {name: _opened(name, value) for name, value in fields.items()}
    if fields.get("levels") is not None:
        levels = fields["levels"] = declared_levels(fields["levels"]) or fields["levels"]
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
    return table_of(value) if name in SHAPES and is_arrow_table(value) else value


def _levels_of_columns(fields: Mapping[str, Any]) -> list[Any] | None:
    """Return the levels that the columns of ratings declare, if they declare the same."""
    given: Any = fields.get("ratings") if fields.get("records") is None else fields["records"]
    if isinstance(given, Table):
        declared = given.levels_of
    elif is_frame(given) or isinstance(given, Mapping):
        declared = {name: levels for name, cells in given.items() if (levels := declared_levels(cells))}
    else:
        return None
    lists = [levels for name, levels in declared.items() if name == "label" or given is fields.get("ratings")]
    return lists[0] if lists and lists.count(lists[0]) == len(lists) else None


def _names_subjects(index: Any) -> bool:
    is_count = is_unlabelled(index) and (index.start, index.step) == (0, 1)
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
    if name in _PER_ROW and is_array(value) and getattr(value, "ndim", 1) == 1:
        return coded(value)
    if name in SHAPES:
        check_is_data(value, Sequence | Mapping, "a list, an array or a frame")
    if name in ("a", "b") and isinstance(value, Mapping) and not value.keys() & {"a", "b"}:
        return as_request(value, levels, is_side=True)
    return as_json(value)


def _counts_by_level(field: str, frame: Any, levels: Any) -> Any:
    """pandas sorts a cross-table's labels and leaves out the unused ones, so the labels place the counts."""
    for axis in ("index", "columns") if field == "table" else ("columns",):
        labels = getattr(frame, axis)
        if is_unlabelled(labels) or type(levels) is not list:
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
    return columns_of(frame, with_index=False) if is_frame(frame) else frame.read(frame.names).columns


def _coded_by_rater(given: Mapping[Any, Any]) -> dict[str, Coded]:
    as_json(list(given))
    for name, cells in given.items():
        if isinstance(cells, str | bytes) or is_table(cells) or getattr(cells, "ndim", 1) != 1:
            message = f"{show(name)} is not one rater's sequence of ratings. Give a table, or one split, by itself."
            raise refusal("", "wrong_shape", message)
        check_is_data(cells, Sequence, "a rater's sequence of ratings")
    indexes = [cells.index for cells in given.values() if hasattr(cells, "iloc")]
    if not all(index.equals(indexes[0]) for index in indexes):
        message = "These Series have different indexes. Join them into a DataFrame, which lines their subjects up."
        raise refusal("", "wrong_shape", message)
    return {str(name): coded(cells) if is_array(cells) else encode(as_json(cells)) for name, cells in given.items()}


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

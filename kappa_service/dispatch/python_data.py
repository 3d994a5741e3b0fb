"""numpy arrays, pandas objects and Python's own containers, as the fields of a request.

pandas is never imported: its objects are known by their methods.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kappa_service.problems import Refusal, pointer_to, refusal, show
from kappa_service.results.base import to_json
from kappa_service.study.coded import Coded, encode
from kappa_service.study.data import Grid, Records
from kappa_service.study.plain import plain

_PER_ROW = ("frequencies", "subjects", "clusters", "groups")


def is_frame(value: Any) -> bool:
    return hasattr(value, "columns") and hasattr(value, "iloc")


def _is_array(value: Any) -> bool:
    return isinstance(value, np.ndarray) or hasattr(value, "factorize")


def _as_json(value: Any) -> Any:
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
    """An array or a Series, cell by cell. Only its distinct values become Python objects."""
    if isinstance(cells, np.ndarray):
        return _coded_array(cells.ravel())
    try:
        codes, values = cells.factorize()
    except TypeError:  # lists of levels
        return encode(_as_json(cells))
    return _with_blanks(codes, _plain_values(np.asarray(values)))


def _coded_array(cells: NDArray[Any]) -> Coded:
    if cells.dtype == object or np.ma.is_masked(cells):
        return encode(_as_json(cells))
    if cells.dtype.kind in "iuf" and (small := _small_whole_numbers(cells)):
        return small
    values = np.unique(cells)
    return Coded(values.searchsorted(cells), _plain_values(values))


def _small_whole_numbers(cells: NDArray[Any]) -> Coded | None:
    """Labels are mostly such numbers, and NaN. They are their own codes, which spares a sort."""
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
    return list(_as_json(values if values.dtype.kind == "U" else list(values)))


def _with_blanks(codes: NDArray[np.intp], values: list[Any]) -> Coded:
    """pandas codes a missing cell as -1."""
    if codes.min(initial=0) < 0:
        return Coded(np.where(codes < 0, len(values), codes), [*values, None])
    return Coded(codes, values)


def _is_unlabelled(index: Any) -> bool:
    return type(index).__name__ == "RangeIndex" and index.name is None


def columns_of(frame: Any, with_index: bool) -> dict[str, Coded]:
    """A DataFrame's columns by name, after its index where that is more than a count of the rows."""
    index, found = frame.index, {}
    if with_index and not _is_unlabelled(index):
        found = {str(_as_json(name) or ""): coded(index.get_level_values(i)) for i, name in enumerate(index.names)}
    for label, column in frame.items():
        _as_json(label)
        name = " ".join(map(str, label)) if isinstance(label, tuple) else str(label)
        if name in found:
            raise refusal("/file", "invalid", f"Two columns are named {show(name)}; give each its own name.")
        found[name] = coded(column)
    return found


def as_request(fields: Mapping[str, Any], levels: Any = None) -> dict[str, Any]:
    levels, request = fields.get("levels", levels), {}
    for name, value in zip(_as_json(list(fields)), fields.values(), strict=True):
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


def _names_subjects(index: Any) -> bool:
    is_count = _is_unlabelled(index) and (index.start, index.step) == (0, 1)
    return not is_count and index.is_unique and index.inferred_type in ("integer", "string")


def _field(name: str, value: Any, levels: Any) -> Any:
    if name in ("table", "counts") and is_frame(value):
        return _counts_by_level(name, value, _as_json(levels))
    if name == "ratings" and (is_frame(value) or (isinstance(value, Mapping) and any(map(_is_array, value.values())))):
        return _grid_of_columns(value)
    if name in ("ratings", "counts") and isinstance(value, np.ndarray) and value.ndim == 2 and value.size:
        return Grid(coded(value), np.full(len(value), value.shape[1]))
    if name == "records" and is_frame(value):
        holds_votes = "label" not in value.columns and ("choice" in value.columns or "ranking" in value.columns)
        return _as_json(value.to_dict("records")) if holds_votes else _records(columns_of(value, with_index=False))
    if name in _PER_ROW and _is_array(value) and np.ndim(value) == 1:
        return coded(value)
    if name in ("a", "b") and isinstance(value, Mapping) and not value.keys() & {"a", "b"}:
        return as_request(value, levels)
    return _as_json(value)


def _counts_by_level(field: str, frame: Any, levels: Any) -> Any:
    """pandas sorts a cross-table's labels and leaves out the unused ones, so the labels place the counts."""
    for axis in ("index", "columns") if field == "table" else ("columns",):
        labels = getattr(frame, axis)
        if _is_unlabelled(labels) or type(levels) is not list:
            continue
        if others := [label for label in _as_json(labels) if label not in levels]:
            message = f"{show(others[0])} heads some counts, but is not in levels. Leave out any totals."
            raise refusal(f"/{field}", "unknown_label", message)
        if not labels.is_unique:
            raise refusal(f"/{field}", "duplicate_level", "A level heads two rows or columns of counts.")
        frame = frame.set_axis(_as_json(labels), axis=axis).reindex(levels, axis=axis, fill_value=0)
    return _field(field, frame.to_numpy(), levels)


def _grid_of_columns(given: Any) -> Grid:
    if is_frame(given):
        columns = columns_of(given, with_index=False)
    else:
        _as_json(list(given))
        columns = {
            str(name): coded(cells) if _is_array(cells) else encode(_as_json(cells)) for name, cells in given.items()
        }
        indexes = [cells.index for cells in given.values() if hasattr(cells, "iloc")]
        if not all(index.equals(indexes[0]) for index in indexes):
            message = "These Series have different indexes. Join them into a DataFrame, which lines their subjects up."
            raise refusal("/ratings", "wrong_shape", message)
    lengths = {len(column) for column in columns.values()}
    if len(lengths) != 1 or lengths == {0}:
        raise refusal("/ratings", "wrong_shape", "Give every column the same number of cells, and one or more.")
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

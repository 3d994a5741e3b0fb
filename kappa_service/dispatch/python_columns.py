"""Arrays, Series and frames of any library, as coded columns and tables.

pandas, polars and Hugging Face's datasets are never imported: their objects are known by their methods.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kappa_service.problems import Refusal, refusal, show
from kappa_service.reading.containers.arrow import ArrowTable, coded_column, ordered_levels
from kappa_service.reading.tables import InMemory, Table
from kappa_service.results.base import to_json
from kappa_service.study.coded import Coded, encode
from kappa_service.study.plain import plain


def is_frame(value: Any) -> bool:
    """Tell whether it is a DataFrame of pandas, the one kind of table that has an index."""
    return not _is_arrow(value) and hasattr(value, "iloc") and getattr(value, "ndim", None) == 2


def _is_arrow(value: Any) -> bool:
    return hasattr(type(value), "__arrow_c_stream__") and not hasattr(type(value), "iloc")


def is_arrow_table(value: Any) -> bool:
    if _is_arrow(value):
        return any(hasattr(value, name) for name in ("schema", "columns"))
    return all(hasattr(type(value), name) for name in ("with_format", "num_rows")) and not isinstance(value, Mapping)


def is_table(value: Any) -> bool:
    return is_frame(value) or is_arrow_table(value)


def table_of(value: Any) -> Table:
    """Take any library's frame as a table."""
    if not is_frame(value):
        # A Hugging Face data set applies its filters and shuffles only when it is sliced.
        return ArrowTable(value if _is_arrow(value) else value.with_format("arrow")[:])
    table = InMemory(columns_of(value, with_index=True))
    table.levels_of = {_name(label): levels for label, column in value.items() if (levels := declared_levels(column))}
    return table


def _arrow_column(cells: Any) -> Any:
    import pyarrow

    return pyarrow.chunked_array(cells)


def declared_levels(cells: Any) -> list[Any] | None:
    """Return the levels of an ordered Categorical or an Enum. Other categories are only the labels that were seen."""
    kind = getattr(cells, "dtype", cells)
    if type(kind).__name__ == "Enum" or (hasattr(kind, "categories") and getattr(kind, "ordered", False)):
        return list(as_json(kind.categories))
    return ordered_levels(cells) if hasattr(cells, "unify_dictionaries") else None


def is_array(value: Any) -> bool:
    return isinstance(value, np.ndarray) or hasattr(value, "factorize") or _is_arrow(value)


def check_is_data(value: Any, kinds: Any, expected: str) -> None:
    """Name the type of an object that holds no data, since its printout would be taken for a label."""
    if isinstance(value, kinds) or is_array(value) or hasattr(type(value), "tolist"):
        return
    advice = " Call its collect() first." if hasattr(type(value), "collect") else ""
    raise refusal("", "invalid", f"Expected {expected}, not a {type(value).__name__}.{advice}")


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
    if cells.size and cells.dtype.kind in "biuf" and (small := _small_whole_numbers(cells)):
        return small
    values = np.unique(cells)
    return Coded(values.searchsorted(cells), _plain_values(values))


def _small_whole_numbers(cells: NDArray[Any]) -> Coded | None:
    """Code cells that are all small whole numbers or NaN, as most labels are, without a sort. Else return None."""
    with np.errstate(invalid="ignore"):
        numbers = cells.astype(np.int16)
    is_blank = np.isnan(cells)
    if not ((numbers == cells) | is_blank).all():
        return None
    least, most = int(numbers.min()), int(numbers.max())
    codes = np.subtract(numbers, least, dtype=np.intp)
    np.putmask(codes, is_blank, most - least + 1)
    return Coded(codes, [*np.arange(least, most + 1).astype(cells.dtype).tolist(), None]).trimmed()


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


def is_unlabelled(index: Any) -> bool:
    return type(index).__name__ == "RangeIndex" and index.name is None


def _name(label: Any) -> str:
    as_json(label)
    return " ".join(map(str, label)) if isinstance(label, tuple) else str(label)


def columns_of(frame: Any, with_index: bool) -> dict[str, Coded]:
    """Return a DataFrame's columns by name, after its index where that is more than a count of the rows."""
    index, by_name = frame.index, {}
    if with_index and not is_unlabelled(index):
        by_name = {str(as_json(name) or ""): coded(index.get_level_values(i)) for i, name in enumerate(index.names)}
    for label, column in frame.items():
        if (name := _name(label)) in by_name:
            raise refusal("/file", "invalid", f"Two columns are named {show(name)}; give each its own name.")
        by_name[name] = coded(column)
    return by_name

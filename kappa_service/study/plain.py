"""Values of numpy, pandas, polars and pyarrow in JSON's types, which are all that a study holds."""

import datetime
import math
from collections.abc import Collection, Mapping, Sequence, Set
from decimal import Decimal
from itertools import chain
from operator import ne
from types import NoneType
from typing import Any

import numpy as np

from kappa_service.problems import refusal

_AS_THEY_ARE = {str, int, bool, NoneType}
_DEEPEST = 100


def plain(value: Any, depth: int = 0) -> Any:
    """Return the value in JSON's types. NaN, and pandas' NA and NaT, mean not rated."""
    if type(value) in _AS_THEY_ARE:
        return value
    if isinstance(value, float | Decimal):
        return None if math.isnan(value) else float(value)
    if depth > _DEEPEST:
        raise refusal("", "invalid", f"Lists and objects are nested more than {_DEEPEST} deep, or hold themselves.")
    if isinstance(value, Sequence | Set) and not isinstance(value, str | bytes):
        return list(value) if _are_plain(value) else [plain(item, depth + 1) for item in value]
    if isinstance(value, Mapping):
        return {str(key): plain(item, depth + 1) for key, item in value.items()}
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, np.datetime64):
        return plain(value.astype("datetime64[s]").item())
    if isinstance(value, datetime.date):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, np.floating):
        return plain(float(str(value)))  # the level 0.1, and not 0.10000000149
    for name in ("tolist", "to_pylist", "to_list"):
        if hasattr(value, name):
            return plain(getattr(value, name)(), depth + 1)
    return str(value)


def _are_plain(items: Collection[Any]) -> bool:
    """Tell whether cells, rows or records need no change. Checked in bulk, they are not copied one by one."""
    kinds = set(map(type, items))
    if kinds == {dict} and set(map(type, chain.from_iterable(items))) == {str}:
        items = list(chain.from_iterable(map(dict.values, items)))
    elif kinds == {list}:
        items = list(chain.from_iterable(items))
    else:
        return kinds <= _AS_THEY_ARE
    kinds = set(map(type, items))
    return kinds - {float} <= _AS_THEY_ARE and not (float in kinds and any(map(ne, items, items)))  # NaN != NaN

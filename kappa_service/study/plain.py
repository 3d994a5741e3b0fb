"""Values of numpy, pandas and pyarrow in JSON's types, which are all that a study holds."""

import datetime
import math
from collections.abc import Mapping
from decimal import Decimal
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
    if isinstance(value, list | tuple | set | frozenset | range):
        is_plain = _AS_THEY_ARE.issuperset(map(type, value))
        return list(value) if is_plain else [plain(item, depth + 1) for item in value]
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
    return plain(value.tolist(), depth + 1) if hasattr(value, "tolist") else str(value)

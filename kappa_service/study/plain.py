"""Values of numpy, pandas and pyarrow in JSON's types, which are all that a study holds."""

import datetime
import math
from collections.abc import Mapping
from decimal import Decimal
from types import NoneType
from typing import Any

import numpy as np

_AS_THEY_ARE = {str, int, bool, NoneType}


def plain(value: Any) -> Any:
    """The value in JSON's types. NaN, and pandas' NA and NaT, mean not rated."""
    if type(value) in _AS_THEY_ARE:
        return value
    if isinstance(value, float | Decimal):
        return None if math.isnan(value) else float(value)
    if isinstance(value, list | tuple | set | frozenset | range):
        return list(value) if _AS_THEY_ARE.issuperset(map(type, value)) else list(map(plain, value))
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, np.datetime64):
        return plain(value.astype("datetime64[s]").item())
    if isinstance(value, datetime.date):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, np.float32 | np.float16):
        return plain(float(str(value)))  # the level 0.1, and not 0.10000000149
    return plain(value.tolist()) if hasattr(value, "tolist") else str(value)

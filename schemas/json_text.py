"""JSON text to Python values, with a bound on how many."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from math import isfinite
from typing import Any

import jiter
import numpy as np

from kappa_service.limits import LIMITS, SEND_LESS, check_limit
from kappa_service.problems import Problem, pointer_to, refusal, refuse_any

_FEW_BYTES = 2_500_000
_NOT_FINITE = "NaN and Infinity are not JSON. Send null for a missing rating; pandas' to_json does."


def check_value_count(text: bytes, pointer: str = "") -> None:
    """Refuse JSON with more values than the limit, since memory follows their number. Each follows a separator."""
    if len(text) <= min(LIMITS.values, _FEW_BYTES):
        return
    parts = np.array_split(np.frombuffer(text, np.uint8), len(text) // 2**17 + 1)
    count = sum(int(np.count_nonzero(part == separator)) for part in parts for separator in b",:[{")
    check_limit("values", count, "values, counting rows and keys", SEND_LESS, pointer, status=413)


def parse_json(text: bytes, what: str = "The body") -> Any:
    """jiter reuses repeated short strings, which makes it three times as fast as orjson on labels.

    A repeated key is refused, since the usual rule, that the last one wins, would drop a rater in silence.
    """
    text = text.removeprefix(BOM_UTF8)
    try:
        return jiter.from_json(text, allow_inf_nan=False, catch_duplicate_keys=True)
    except ValueError as error:
        reason = str(error)[:200]
    lenient = None
    if b"NaN" in text or b"Infinity" in text:
        with suppress(ValueError):
            lenient = jiter.from_json(text)
    refuse_any(_not_finite(lenient, ()), status=400)
    advice = "" if text.lstrip()[:1] in b"{[" else " To send a file, use multipart/form-data with a `file` part."
    raise refusal("", "invalid_json", f"{what} is not valid JSON: {reason}.{advice}", status=400)


def _not_finite(value: Any, path: tuple[Any, ...]) -> Iterator[Problem]:
    for key, item in value.items() if type(value) is dict else enumerate(value) if type(value) is list else ():
        if type(item) is float and not isfinite(item):
            yield Problem(pointer_to(*path, key), "invalid_json", _NOT_FINITE)
        elif type(item) in (list, dict):
            yield from _not_finite(item, (*path, key))

"""Values that are computed once."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Generic, TypeVar

Owner = TypeVar("Owner")
Value = TypeVar("Value")


class lazy(Generic[Value]):
    """A property. Python 3.11's cached_property has one lock for all instances, which would hold up other requests."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute

    def __get__(self, instance: Any, owner: type | None = None) -> Value:
        value = instance.__dict__[self._compute.__name__] = self._compute(instance)
        return value


def once(compute: Callable[[Owner], Value]) -> Callable[[Owner], Value]:
    """Keep a function's value on the one object that it takes. Callers must not change that value."""

    @wraps(compute)
    def kept(owner: Owner) -> Value:
        known: dict[str, Value] = owner.__dict__
        if compute.__name__ not in known:
            known[compute.__name__] = compute(owner)
        return known[compute.__name__]

    return kept

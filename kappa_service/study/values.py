"""Which plain values can be a number, a label or an id."""

from typing import Any

LARGEST_NUMBER = 1e100  # its square and their sums stay finite


def is_number(value: Any) -> bool:
    return (type(value) is float and abs(value) <= LARGEST_NUMBER) or (type(value) is int and abs(value) < 2**63)


def is_label(value: Any) -> bool:
    return type(value) in (str, bool) or is_number(value)


def is_name(value: Any) -> bool:
    return type(value) is str or (is_number(value) and value == int(value) and abs(value) < 2**63)


def as_key(label: Any) -> str:
    """Return a label as the key of a JSON object, which is always text."""
    if type(label) is bool:
        return "true" if label else "false"
    return str(int(label) if type(label) is float and label.is_integer() else label)

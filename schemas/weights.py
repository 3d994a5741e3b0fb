"""The options `weights` and `distances`."""

from typing import Any

import numpy as np

from kappa_service.arrays import Flags, Floats
from kappa_service.problems import Problem, Refusal, pointer_to, refusal, refuse_any, show
from kappa_service.schemas.fields import Keyword, Strict, invalid
from kappa_service.study.options import Weights
from kappa_service.study.values import is_number

FAMILIES = ("unweighted", "linear", "quadratic", "ordinal", "radical", "ratio", "circular", "bipolar")

_NUMBERS = {"type": "array", "items": {"type": "number", "minimum": 0, "maximum": 1}}
_ROUNDING = 1e-9
_LOPSIDED = "The matrix must be symmetric, but this cell differs from its mirror image."


class WeightsField(Strict):
    def __init__(self, description: str) -> None:
        shapes = [{"type": "string", "enum": list(FAMILIES)}, _NUMBERS, {"type": "array", "items": _NUMBERS}]
        super().__init__(description, {"anyOf": shapes})

    def read(self, value: Any) -> Weights:
        try:
            return str(Keyword("", FAMILIES).read(value)) if type(value) is str else _agreement_weights(value)
        except Refusal as error:
            raise Refusal(Problem(p.pointer, "invalid_weights", p.message) for p in error.problems) from None


class DistancesField(Strict):
    def __init__(self, description: str) -> None:
        row = {"type": "array", "items": {"type": "number", "minimum": 0}}
        super().__init__(description, {"type": "array", "items": row})

    def read(self, value: Any) -> Floats:
        if type(value) is not list or not value or type(value[0]) is not list:
            invalid("a matrix with a row and a column for each level", value)
        distances = _numbers(value)
        rounding, matches = _ROUNDING * abs(distances).max(), np.eye(len(value), dtype=bool)
        _refuse_cells(
            {
                "A match has distance 0. For agreement weights, send `weights`.": matches & (abs(distances) > rounding),
                "A distance is 0 or more.": distances < -rounding,
                _LOPSIDED: abs(distances - distances.T) > rounding,
            }
        )
        if not rounding:
            raise refusal("", "invalid", "Every distance is 0, so nothing would count as a disagreement.")
        return np.where(matches, 0, (distances + distances.T).clip(0) / 2)


def _numbers(value: list[Any]) -> Floats:
    """Read a list of numbers, or a square matrix of them."""
    is_matrix = type(value[0]) is list
    if is_matrix and any(type(row) is not list or len(row) != len(value) for row in value):
        raise refusal("", "invalid", "The matrix must be square, with a row and a column for each level.")
    rows = value if is_matrix else [value]
    refuse_any(
        Problem(pointer_to(i, j) if is_matrix else pointer_to(j), "invalid", f"Expected a number, not {show(cell)}.")
        for i, row in enumerate(rows)
        for j, cell in enumerate(row)
        if not is_number(cell)
    )
    return np.array(value, float)


def _refuse_cells(faults: dict[str, Flags]) -> None:
    refuse_any(
        Problem(pointer_to(*cell), "invalid", message)
        for message, where in faults.items()
        for cell in np.argwhere(where)
    )


def _agreement_weights(value: Any) -> Floats:
    if type(value) is not list or not value:
        invalid("a name, a list by distance or a matrix", value)
    weights = _numbers(value)
    is_matrix = weights.ndim == 2
    on_agreement = weights.diagonal() if is_matrix else weights[:1]
    if not on_agreement.any():
        message = "These look like disagreement weights, with 0 for a match. Send agreement weights: 1 - d / max(d)."
        raise refusal("", "invalid", message)
    matches = np.eye(len(value), dtype=bool) if is_matrix else np.arange(len(value)) == 0
    faults = {
        "A match has weight 1.": matches & (abs(weights - 1) > _ROUNDING),
        "A weight lies between 0 and 1.": (weights < -_ROUNDING) | (weights > 1 + _ROUNDING),
        _LOPSIDED: abs(weights - weights.T) > _ROUNDING,
    }
    _refuse_cells(faults)
    weights[matches] = 1
    if weights.min() >= 1:
        raise refusal("", "invalid", "Every weight is 1, so nothing would count as a disagreement.")
    return np.asarray(((weights + weights.T) / 2).clip(0, 1))

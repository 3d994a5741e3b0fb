"""Arrays that remember how they were computed, so that an estimator's formula also gives its own gradient.

Every value is (features, batch), and the columns of a batch never mix.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from schemas.arrays import Floats

Adjoint = Callable[[Floats], Floats]


def _same(slope: Floats) -> Floats:
    return slope


def _in_groups(size: int, values: Floats) -> Floats:
    return np.asarray(np.einsum("ijk->ik", values.reshape(-1, size, values.shape[1])))


def _repeated(times: int, values: Floats) -> Floats:
    return values.repeat(times, 0)


class Term:
    __slots__ = ("inputs", "value")

    def __init__(self, value: Floats, *inputs: tuple["Term", Adjoint]) -> None:
        self.value = value
        self.inputs = inputs

    def __add__(self, other: "Term") -> "Term":
        return Term(self.value + other.value, (self, _same), (other, _same))

    def __sub__(self, other: "Term") -> "Term":
        return Term(self.value - other.value, (self, _same), (other, lambda slope: -slope))

    def __rsub__(self, constant: float) -> "Term":
        return Term(constant - self.value, (self, lambda slope: -slope))

    def __mul__(self, other: "Term | Floats | float") -> "Term":
        if not isinstance(other, Term):
            return Term(self.value * other, (self, lambda slope: slope * other))
        return Term(self.value * other.value, (self, lambda s: s * other.value), (other, lambda s: s * self.value))

    def __truediv__(self, other: "Term") -> "Term":
        ratio = self.value / other.value
        return Term(ratio, (self, lambda s: s / other.value), (other, lambda s: -s * ratio / other.value))

    def __rtruediv__(self, constant: float) -> "Term":
        ratio = constant / self.value
        return Term(ratio, (self, lambda slope: -slope * ratio / self.value))

    def sum(self) -> "Term":
        return self.mapped(lambda value: value.sum(0, keepdims=True), lambda slope: slope.repeat(len(self.value), 0))

    def dot(self, other: "Term") -> "Term":
        value = np.einsum("ij,ij->j", self.value, other.value)[None]
        return Term(value, (self, lambda s: s * other.value), (other, lambda s: s * self.value))

    def in_groups(self, size: int) -> "Term":
        """The sum of each run of `size` features."""
        return self.mapped(partial(_in_groups, size), partial(_repeated, size))

    def repeated(self, times: int) -> "Term":
        return self.mapped(partial(_repeated, times), partial(_in_groups, times))

    def mapped(self, linear_map: Adjoint, transpose: Adjoint) -> "Term":
        return Term(linear_map(self.value), (self, transpose))

    def add_slopes(self, slope: Floats, leaves: dict["Term", Floats]) -> None:
        """Reverse-mode differentiation: add this term's share to the slope of each term that it started from."""
        if len(slope) > len(self.value):
            slope = slope.sum(0, keepdims=True)
        if not self.inputs:
            leaves[self] = leaves[self] + slope if self in leaves else slope
        for term, adjoint in self.inputs:
            term.add_slopes(adjoint(slope), leaves)

"""The named distances: the families of weights, Krippendorff's ordinal metric, trees and levels off the scale."""

from collections.abc import Callable

import numpy as np

from kappa_service.arrays import Flags, Floats, Ints
from kappa_service.stats.distances import Distance, Nominal, Quadratic, Tabulated


def _steps(k: int) -> Ints:
    return abs(np.arange(k)[:, None] - np.arange(k))


def _gaps(x: Floats) -> Floats:
    return abs(x[:, None] - x)


def _bipolar(x: Floats) -> Floats:
    x = _from_0_to_1(x)
    return np.asarray(_gaps(x) ** 2 / ((x[:, None] + x) * ((1 - x)[:, None] + (1 - x))))


def _from_0_to_1(x: Floats) -> Floats:
    return np.asarray((x - x.min()) / (np.ptp(x) or 1))


# Gwet (2014), chapter 3, as irrCAC has them. Each is divided by its largest value.
_FAMILIES: dict[str, Callable[[Floats], Floats]] = {
    "linear": _gaps,
    "quadratic": lambda x: _gaps(_from_0_to_1(x)) ** 2,
    "ordinal": lambda x: _steps(len(x)) * (_steps(len(x)) + 1.0),
    "radical": lambda x: np.sqrt(_gaps(x)),
    "ratio": lambda x: (_gaps(x) / (x[:, None] + x)) ** 2,
    "circular": lambda x: np.sin(np.pi * _gaps(x) / (np.ptp(x) + 1)) ** 2,
    "bipolar": _bipolar,
}


def from_weights(weights: str | Floats, x: Floats) -> Distance:
    """Return the distance among levels at `x`, from a family's name, weights by number of steps, or a matrix."""
    if not isinstance(weights, str):
        return Tabulated(1 - (weights if weights.ndim == 2 else weights[_steps(len(x))]))
    if weights == "unweighted":
        return Nominal(len(x))
    matrix = _FAMILIES[weights](x)
    np.fill_diagonal(matrix, 0)  # 0/0 at the ends of the scale
    matrix /= matrix.max() or 1
    return Tabulated(matrix)


def quadratic(scores: Floats) -> Quadratic:
    return Quadratic(_from_0_to_1(scores))


def midranks(level_totals: Floats) -> Floats:
    """Return the mean rank of each level's ratings, along the last axis."""
    return np.asarray(level_totals.cumsum(-1) - level_totals / 2)


class Ordinal(Distance):
    """The squared difference of two levels' midranks. Alpha allows for these being estimated from the data."""

    def __init__(self, level_totals: Floats) -> None:
        # Each group of a study has midranks of its own, so a matrix for each would soon outgrow the ratings.
        self._of_ranks, self.size = quadratic(midranks(level_totals)), len(level_totals)

    def between(self, a: Ints, b: Ints) -> Floats:
        return self._of_ranks.between(a, b)

    def apply(self, margins: Floats, power: int = 1) -> Floats:
        return self._of_ranks.apply(margins, power)


def in_tree(by_depth: list[Ints], depth: Ints) -> Tabulated:
    """Return 1 - 2 s / (depth a + depth b), where two levels share s ancestors, themselves included.

    This is the similarity of Wu and Palmer (1994), with no common root. `by_depth` has the levels' nodes by depth.
    """
    shared = sum((node[:, None] == node) & (depth > above) for above, node in enumerate(by_depth))
    return Tabulated(1 - 2 * shared / (depth[:, None] + depth))


class WithOffScale(Distance):
    """A scale's own distance among the levels that are on it, and 1 from any other level to every level."""

    def __init__(self, on_scale: Distance, is_on_scale: Flags) -> None:
        self._on_scale, self._is_on, self.size = on_scale, is_on_scale, len(is_on_scale)
        self._place = np.maximum(is_on_scale.cumsum() - 1, 0)

    def between(self, a: Ints, b: Ints) -> Floats:
        apart = self._on_scale.between(self._place[a], self._place[b])
        return np.where(self._is_on[a] & self._is_on[b], apart, a != b)

    def apply(self, margins: Floats, power: int = 1) -> Floats:
        sums, off = Nominal(self.size).apply(margins), margins[..., ~self._is_on].sum(-1, keepdims=True)
        sums[..., self._is_on] = self._on_scale.apply(margins[..., self._is_on], power) + off
        return sums

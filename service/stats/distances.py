"""How much two ratings disagree: 0 for a match, 1 at most. An agreement weight is 1 minus this."""

from collections.abc import Callable, Sequence
from math import comb

import numpy as np

from schemas.lazy import lazy
from schemas.ratings import Floats, Ints, Ratings
from service.stats.budget import charge, reserve
from service.stats.matrices import level_counts
from service.stats.patterns import tallied

_SMALL = 64  # up to this many levels, a plain matrix is the quickest and most exact form


class Distance:
    """Any symmetric distance, held as its matrix D. Subclasses cover scales too long for one."""

    def __init__(self, matrix: Floats) -> None:
        self._matrix = matrix
        self.size = len(matrix)

    def between(self, a: Ints, b: Ints) -> Floats:
        return self._matrix[a, b]

    def apply(self, shares: Floats) -> Floats:
        """D @ shares, for a (levels, batch) array."""
        return self._matrix @ shares

    def within(self, ratings: Ratings) -> Floats:
        """For each subject, the sum of distances over ordered pairs of its ratings."""
        counts = level_counts(ratings)
        if isinstance(counts, np.ndarray):
            charge(counts.size * self.size / 20)
            return np.asarray(np.einsum("ij,ij->i", counts @ self._matrix, counts))
        ratings = tallied(ratings)
        charge(10 * float(ratings.sizes @ ratings.sizes))
        sums, first = np.zeros(len(ratings.level)), np.arange(len(ratings.level))
        end = ratings.starts[1:][ratings.row]
        for gap in range(1, ratings.sizes.max()):
            first = first[first + gap < end[first]]
            sums[first] += ratings.votes[first + gap] * self.between(ratings.level[first], ratings.level[first + gap])
        return np.asarray(2 * ratings.row_sums(sums * ratings.votes))

    def squared(self) -> "Distance":
        return Distance(self._matrix**2)

    def among(self, levels: Ints) -> "Distance":
        """The distance with only these levels, which are in rising order."""
        if len(levels) <= _SMALL:
            return Distance(self.between(levels[:, None], levels))
        return self if len(levels) == self.size else self._among_many(levels)

    def _among_many(self, levels: Ints) -> "Distance":
        return Distance(self.between(levels[:, None], levels))


class Nominal(Distance):
    def __init__(self, size: int) -> None:
        self.size = size

    def between(self, a: Ints, b: Ints) -> Floats:
        return np.not_equal(a, b).astype(float)

    def apply(self, shares: Floats) -> Floats:
        return np.asarray(shares.sum(0) - shares)

    def within(self, ratings: Ratings) -> Floats:
        ratings = tallied(ratings)
        return ratings.row_sums(ratings.votes * (ratings.n_ratings[ratings.row] - ratings.votes))

    def squared(self) -> Distance:
        return self

    def _among_many(self, levels: Ints) -> Distance:
        return Nominal(len(levels))


class Quadratic(Distance):
    """(x_a - x_b) ** power, which needs only the moments of x. The power is 2, or 4 once squared."""

    def __init__(self, x: Floats, power: int = 2) -> None:
        self._x, self._power, self.size = x, power, len(x)

    def between(self, a: Ints, b: Ints) -> Floats:
        return np.square(self._x[a] - self._x[b]) ** (self._power // 2)

    def apply(self, shares: Floats) -> Floats:
        binomial = np.array([[(-1.0) ** j * comb(self._power, j)] for j in range(self._power + 1)])
        return np.asarray(self._powers.T @ (binomial * (self._powers @ shares)[::-1]))

    @lazy
    def _powers(self) -> Floats:
        centred = self._x - self._x[self.size // 2]  # keeps the expansion from cancelling
        powers = np.ones((self._power + 1, self.size))
        for j in range(self._power):
            np.multiply(powers[j], centred, out=powers[j + 1])
        return powers

    def within(self, ratings: Ratings) -> Floats:
        x = self._x[ratings.level]
        x = x - x[ratings.starts[:-1]][ratings.row]
        spread: Floats = ratings.n_ratings * ratings.row_sums(ratings.votes * x * x)
        return np.asarray(2 * (spread - ratings.row_sums(ratings.votes * x) ** 2))

    def squared(self) -> Distance:
        return Quadratic(self._x, 2 * self._power)

    def _among_many(self, levels: Ints) -> Distance:
        return Quadratic(self._x[levels], self._power)


def quadratic(x: Floats) -> Distance:
    return Quadratic((x - x.min()) / (np.ptp(x) or 1))


def _steps(k: int) -> Ints:
    return abs(np.arange(k)[:, None] - np.arange(k))


def _gaps(x: Floats) -> Floats:
    return abs(x[:, None] - x)


def _bipolar(x: Floats) -> Floats:
    x = (x - x.min()) / np.ptp(x)
    return np.asarray(_gaps(x) ** 2 / ((x[:, None] + x) * ((1 - x)[:, None] + (1 - x))))


# Gwet (2014), chapter 3, as irrCAC has them. Each is divided by its largest value.
_FAMILIES: dict[str, Callable[[Floats], Floats]] = {
    "linear": _gaps,
    "ordinal": lambda x: _steps(len(x)) * (_steps(len(x)) + 1.0),
    "radical": lambda x: np.sqrt(_gaps(x)),
    "ratio": lambda x: (_gaps(x) / (x[:, None] + x)) ** 2,
    "circular": lambda x: np.sin(np.pi * _gaps(x) / (np.ptp(x) + 1)) ** 2,
    "bipolar": _bipolar,
}


def from_weights(weights: str | Floats, x: Floats) -> Distance:
    """`weights` is a family's name, agreement by number of steps, or an agreement matrix."""
    if isinstance(weights, str) and weights in ("unweighted", "quadratic"):
        return quadratic(x) if weights == "quadratic" else Nominal(len(x))
    reserve(len(x) ** 2, "pairs of levels", "Use fewer distinct values.")
    if not isinstance(weights, str):
        return Distance(1 - (weights if weights.ndim == 2 else weights[_steps(len(x))]))
    matrix = _FAMILIES[weights](x)
    np.fill_diagonal(matrix, 0)  # 0/0 at the ends of the scale
    matrix /= matrix.max() or 1
    return Distance(matrix)


def membership(sets: Sequence[tuple[int, ...]], n_levels: int) -> Floats:
    """1 where a set (row) holds a level (column)."""
    matrix = np.zeros((len(sets), n_levels))
    for row, members in zip(matrix, sets, strict=True):
        row[list(members)] = 1
    return matrix


def masi(members: Floats) -> Distance:
    """Passonneau (2006): 1 - Jaccard x (1 if equal, 2/3 if one holds the other, else 1/3). Two empty sets agree."""
    reserve(len(members) ** 2, "pairs of label sets", "Join levels with `merge`.")
    sizes, shared = members.sum(1), members @ members.T
    similarity = shared / (sizes[:, None] + sizes - shared)
    similarity *= np.where(shared == np.minimum(sizes[:, None], sizes), 2 / 3, 1 / 3)
    np.fill_diagonal(similarity, 1)
    return Distance(1 - similarity)

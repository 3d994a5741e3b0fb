"""How much two ratings disagree: 0 for a match, 1 at most. An agreement weight is 1 minus this.

D is the symmetric matrix of these distances. A margin is a vector of counts or shares over the levels.
"""

from abc import ABC, abstractmethod
from math import comb

import numpy as np

from kappa_service.arrays import Floats, Ints, chunks, ranges, starts_of, totals, uneven_chunks
from kappa_service.study.ratings import Ratings


class Distance(ABC):
    size: int  # the number of levels
    n_partners = 0  # If not 0, sums over many levels are estimated from so many random partners for each.

    @abstractmethod
    def between(self, a: Ints, b: Ints) -> Floats:
        """Return D[a, b] for each pair of levels."""

    @abstractmethod
    def apply(self, margins: Floats, power: int = 1) -> Floats:
        """Return each level's total distance to each margin, along the last axis. A `power` of 2 squares distances."""

    @property
    def pairs_per_margin(self) -> float:
        """About how many calls of `between` take as long as one of `apply`."""
        return self.size / 4

    def to_group(self, group: Ints, level: Ints, weight: Floats, origin: Ints | None = None) -> Floats:
        """Return for each entry i the sum of weight[j] D[origin[i], level[j]] over the entries j of its group.

        Groups rise from 0, and `origin` is by default the entry's own level. Both observed disagreement (a group is a
        subject) and chance disagreement (a group is a study) are made of such sums.
        """
        origin = level if origin is None else origin
        sizes = np.bincount(group)
        is_large = (sizes + 1) ** 2 >= self.pairs_per_margin
        if is_large.all():
            return self._by_margin(sizes, level, weight, origin)
        sums = np.empty(len(level))
        for add_up, chosen in ((self._by_margin, is_large), (self._by_pair, ~is_large)):
            entries = chosen.repeat(sizes)
            sums[entries] = add_up(sizes[chosen], level[entries], weight[entries], origin[entries])
        return sums

    def _by_margin(self, sizes: Ints, level: Ints, weight: Floats, origin: Ints) -> Floats:
        sums, starts, k = np.empty(len(level)), starts_of(sizes), self.size
        for some in chunks(len(sizes), k):
            entries, n = slice(starts[some.start], starts[some.stop]), some.stop - some.start
            offset = np.arange(0, n * k, k).repeat(sizes[some])
            margins = totals(offset + level[entries], weight[entries], n * k).reshape(n, k)
            sums[entries] = self.apply(margins).ravel()[offset + origin[entries]]
        return sums

    def _by_pair(self, sizes: Ints, level: Ints, weight: Floats, origin: Ints) -> Floats:
        sums, first, n_met = np.empty(len(level)), starts_of(sizes)[:-1].repeat(sizes), sizes.repeat(sizes)
        for some in uneven_chunks(n_met, 1 << 16):
            met = ranges(first[some], n_met[some])
            terms = weight[met] * self.between(origin[some].repeat(n_met[some]), level[met])
            sums[some] = np.add.reduceat(terms, starts_of(n_met[some])[:-1])
        return sums

    def to_rest(self, ratings: Ratings) -> Floats:
        """Return for each entry the sum of the distances from one of its ratings to those in its row."""
        return self.to_group(ratings.row, ratings.level, ratings.votes)

    def within(self, ratings: Ratings) -> Floats:
        """Return for each row the mean distance between two of its ratings, or 0 where it has only one."""
        r = ratings.n_ratings
        return np.asarray(ratings.row_sums(ratings.weighted(self.to_rest(ratings))) / np.maximum(r * (r - 1), 1))


class Nominal(Distance):
    """A distance of 1 between any two levels that differ."""

    def __init__(self, size: int) -> None:
        self.size, self._ones = size, np.ones((size, 1))

    def between(self, a: Ints, b: Ints) -> Floats:
        return np.not_equal(a, b).astype(float)

    def apply(self, margins: Floats, power: int = 1) -> Floats:
        return np.asarray(margins @ self._ones - margins)


class Tabulated(Distance):
    """Any distance, held as its matrix."""

    def __init__(self, matrix: Floats) -> None:
        self.matrix, self.size = matrix, len(matrix)

    def between(self, a: Ints, b: Ints) -> Floats:
        return self.matrix.take(a * self.size + b)

    def apply(self, margins: Floats, power: int = 1) -> Floats:
        matrix = self.matrix if power == 1 else self.matrix**power
        return np.asarray(margins.reshape(-1, self.size) @ matrix).reshape(margins.shape)

    @property
    def pairs_per_margin(self) -> float:
        return self.size / 4 + self.size**2 / 300


class Squared(Distance):
    """The square of another distance, for its variance."""

    def __init__(self, distance: Distance) -> None:
        self._distance, self.size = distance, distance.size

    def between(self, a: Ints, b: Ints) -> Floats:
        return self._distance.between(a, b) ** 2

    def apply(self, margins: Floats, power: int = 1) -> Floats:
        return self._distance.apply(margins, 2 * power)

    @property
    def pairs_per_margin(self) -> float:
        return self._distance.pairs_per_margin


class Quadratic(Distance):
    """(x_a - x_b)^2 among scores too many for a matrix. Its sums need only the moments of x.

    Those are taken about a score that occurs, so that equal scores differ by exactly 0 and no digits are lost.
    """

    def __init__(self, x: Floats) -> None:
        self.x, self.size = x, len(x)

    def between(self, a: Ints, b: Ints) -> Floats:
        return (self.x[a] - self.x[b]) ** 2

    def apply(self, margins: Floats, power: int = 1) -> Floats:
        x, degree = self.x - self.x[margins.argmax() % self.size], 2 * power
        powers = np.vander(x, degree + 1, increasing=True)
        binomial = [(-1) ** j * comb(degree, j) for j in range(degree + 1)]
        return np.asarray(((margins @ powers) * binomial)[..., ::-1] @ powers.T)

    def to_group(self, group: Ints, level: Ints, weight: Floats, origin: Ints | None = None) -> Floats:
        x, centre, counts = self.x[level], np.zeros(group[-1] + 1), weight != 0
        centre[group[counts]] = x[counts]
        x -= centre[group]
        start = x if origin is None else self.x[origin] - centre[group]
        n, total, squares = (totals(group, moment)[group] for moment in (weight, weight * x, weight * x * x))
        return start * (n * start - 2 * total) + squares

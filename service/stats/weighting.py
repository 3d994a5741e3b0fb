"""Many problems over one list of units, such as a study's levels or its pairs of raters."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from schemas.lazy import lazy
from schemas.ratings import Floats, Ints, spans, starts_of, totals
from service.stats.matrices import Matrix, dense, entries


@dataclass(frozen=True, eq=False)
class Weighting:
    """Problem p has the entries starts[p] to starts[p + 1], and never none. An entry is a unit and its count."""

    starts: Ints
    unit: Ints
    count: Floats
    n_units: int

    @classmethod
    def single(cls, count: Floats) -> "Weighting":
        return cls(np.array([0, len(count)]), np.arange(len(count)), count, len(count))

    @classmethod
    def of(cls, counts: Floats) -> "Weighting":
        """From a (problems, units) matrix."""
        problem, unit, count = entries(counts)
        return cls(starts_of(np.bincount(problem)), unit, count, counts.shape[1])

    def __len__(self) -> int:
        return len(self.starts) - 1

    @lazy
    def sizes(self) -> Ints:
        return self.starts[1:] - self.starts[:-1]

    @lazy
    def problem(self) -> Ints:
        """The problem of each entry."""
        return np.arange(len(self)).repeat(self.sizes)

    @lazy
    def n(self) -> Floats:
        return np.add.reduceat(self.count, self.starts[:-1])

    def total(self, values: Floats) -> Floats:
        """For each problem, the sum of its entries' values, each times its count."""
        return np.add.reduceat(self.count * values, self.starts[:-1])

    def each(self, values: Floats) -> Floats:
        """The problems' values, to go with an array over the entries."""
        return values if len(self) == 1 else values.repeat(self.sizes)

    def take(self, problems: Ints) -> tuple["Weighting", Ints | slice]:
        """Some problems, in rising order, and where their entries were."""
        if len(problems) == len(self):
            return self, slice(None)
        chosen = spans(self.starts[problems], self.sizes[problems])
        starts = starts_of(self.sizes[problems])
        return replace(self, starts=starts, unit=self.unit[chosen], count=self.count[chosen]), chosen

    def sums(self, blocks: list[Matrix]) -> list[Floats]:
        """Each (rows, features) block's weighted sums, as (features, problems). Rows past the units weigh nothing."""
        n_rows = blocks[0].shape[0]
        if self._is_full:
            weights = np.zeros((n_rows, len(self)))
            weights.put(self._cells, self.count)
            return [block.T @ weights for block in blocks]
        matrix = sparse.csr_array((self.count, self.unit, self.starts), shape=(len(self), n_rows))
        return [dense(matrix @ block).T for block in blocks]

    def products(self, blocks: list[Matrix], factors: list[Floats]) -> Floats:
        """For each entry, its unit's rows of the blocks times its problem's columns of the factors."""
        if self._is_full:
            every = blocks[0] @ factors[0]
            for block, factor in zip(blocks[1:], factors[1:], strict=True):
                every += block @ factor
            return np.asarray(every.take(self._cells))
        found = np.zeros(len(self.unit))
        for block, factor in zip(blocks, factors, strict=True):
            if isinstance(block, np.ndarray):
                for feature, by_problem in zip(block.T, factor, strict=True):
                    found += feature[self.unit] * self.each(by_problem)
            else:
                entry, feature, value = entries(block[self.unit])
                found += totals(entry, value * factor[feature, self.problem[entry]], len(found))
        return found

    @property
    def _is_full(self) -> bool:
        """Whether a matrix of units by problems is cheaper than going entry by entry."""
        return self.n_units * len(self) <= max(1 << 14, 8 * len(self.unit))

    @lazy
    def _cells(self) -> Ints:
        return self.unit if len(self) == 1 else self.unit * len(self) + self.problem

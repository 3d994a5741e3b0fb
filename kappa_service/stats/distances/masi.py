"""The MASI distance between sets of levels (Passonneau 2006).

It is 1 - Jaccard x M, where M is 1 for equal sets, 2/3 if one holds the other, and else 1/3. Two empty sets agree.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy import sparse
from scipy.special import comb

from kappa_service.arrays import Floats, Ints, chunks, starts_of, totals
from kappa_service.lazy import lazy
from kappa_service.stats.distances import Distance, Tabulated
from kappa_service.stats.patterns import scrambled

_MOST_TABULATED = 500  # sets
_MOST_SUBSETS = 6_000_000
_LARGEST_EXPANDED = 10  # levels in a set; past this, the alternating sums lose too many digits


def membership(sets: Sequence[tuple[int, ...]], n_levels: int) -> "sparse.csr_array[np.float64]":
    """Return a matrix with a 1 where a set (row) holds a level (column)."""
    starts = starts_of(np.fromiter(map(len, sets), np.intp))
    levels = np.fromiter(chain.from_iterable(sets), np.intp)
    return sparse.csr_array((np.ones(len(levels)), levels, starts), (len(sets), n_levels))


def masi(members: "sparse.csr_array[np.float64]") -> Distance:
    distance, every = _Masi(members), np.arange(members.shape[0])
    return Tabulated(distance.between(every[:, None], every)) if len(every) <= _MOST_TABULATED else distance


def _formula(a: Ints, b: Ints, shared: Ints) -> Floats:
    """Return the distance between sets of sizes a and b that have `shared` levels in common."""
    union = a + b - shared
    factor = np.where(shared == np.minimum(a, b), 2 / 3, 1 / 3)
    return np.where(shared == union, 0, 1 - factor * shared / np.maximum(union, 1))


class _Masi(Distance):
    """The MASI distance among so many sets that a matrix of sets by sets would not fit.

    A distance depends on two sets only through their sizes and how many levels they share. So, by Newton's series in
    that number, it is a sum over their common subsets T of a term g(|A|, |B|, |T|), and a set's distance to a whole
    margin follows from the margin's weight on each subset. Sets with too many subsets are compared one by one.
    """

    def __init__(self, members: "sparse.csr_array[np.float64]") -> None:
        self._members, self.size = members, members.shape[0]
        self._sizes = np.diff(members.indptr).astype(np.intp)
        word, bit = np.divmod(members.indices.astype(np.intp), 64)
        self._bits = np.zeros((members.shape[1] // 64 + 1, self.size), np.uint64)
        np.bitwise_or.at(self._bits, (word, np.arange(self.size).repeat(self._sizes)), 1 << bit.astype(np.uint64))

        n_sets = np.bincount(self._sizes)[: _LARGEST_EXPANDED + 1]
        n_subsets = (n_sets << np.arange(len(n_sets))).cumsum()
        self._expanded_sizes = ((n_sets > 0) & (n_subsets <= _MOST_SUBSETS)).nonzero()[0]
        self._is_large = ~np.isin(self._sizes, self._expanded_sizes)

    def between(self, a: Ints, b: Ints) -> Floats:
        shared = np.zeros(np.broadcast(a, b).shape, np.intp)
        for word in self._bits:
            shared += np.bitwise_count(word[a] & word[b])
        return _formula(self._sizes[a], self._sizes[b], shared)

    @lazy
    def pairs_per_margin(self) -> float:
        return float(np.where(self._is_large, self.size / 4, 2.0 ** np.minimum(self._sizes, 20) / 2).sum())

    @lazy
    def _subsets(self) -> tuple[dict[int, tuple[Ints, Ints]], int]:
        """For each size, its sets and an id for each of their subsets; and the number of ids.

        A set's subset j holds the levels that the bits of j pick.
        """
        sets, hashes = {}, []
        for size in self._expanded_sizes.tolist():
            own = sets[size] = (self._sizes == size).nonzero()[0]
            subsets = np.zeros((len(own), 1), np.uint64)
            for place in range(size):
                level = self._members.indices[self._members.indptr[own] + place].astype(np.intp)
                subsets = np.hstack([subsets, subsets + scrambled(level)[:, None]])
            hashes.append(subsets.ravel())
        unique_hashes, number = np.unique(np.concatenate([np.zeros(0, np.uint64), *hashes]), return_inverse=True)
        parts = np.split(number, np.cumsum([len(part) for part in hashes], dtype=int))
        return {
            size: (own, part.reshape(len(own), -1)) for (size, own), part in zip(sets.items(), parts, strict=False)
        }, len(unique_hashes)

    def apply(self, margins: Floats, power: int = 1) -> Floats:
        flat = margins.reshape(-1, self.size)
        distances = np.array([self._among_expanded(margin, power) for margin in flat]) + self._with_large(flat, power)
        distances[abs(distances) < 1e-10 * abs(flat).sum(1, keepdims=True)] = (
            0  # equal sets must not differ by rounding error
        )
        return np.reshape(distances, margins.shape)

    def _among_expanded(self, margin: Floats, power: int) -> Floats:
        (by_size, n_subsets), distances = self._subsets, np.zeros(self.size)
        for b, (sets_b, subsets_b) in by_size.items():
            on_subset = totals(subsets_b.ravel(), margin[sets_b].repeat(2**b), n_subsets)
            for a, (sets_a, subsets_a) in by_size.items():
                t = np.arange(a + 1)
                by_shared = _formula(np.array(a), np.array(b), np.minimum(t, b)) ** power
                term = (comb(t[:, None], t) * (-1.0) ** (t[:, None] - t)) @ by_shared
                distances[sets_a] += on_subset[subsets_a] @ term[np.bitwise_count(np.arange(2**a))]
        return distances

    def _with_large(self, margins: Floats, power: int) -> Floats:
        """Return the part of `apply` from each large set with those no larger, in blocks that stay in the cache."""
        distances, members = np.zeros(margins.shape), self._members.astype(np.int16)
        for size in np.unique(self._sizes[self._is_large]):
            own, others = (self._sizes == size).nonzero()[0], (self._sizes <= size).nonzero()[0]
            by_shared = (_formula(np.arange(size + 1)[:, None], size, np.arange(size + 1)) ** power).ravel()
            blocks = [(own[some], members[own[some]].T.toarray(order="C")) for some in chunks(len(own), 1, 256)]
            for some in chunks(len(others), 1, 512):
                rows = others[some]
                held, start = members[rows], self._sizes[rows, None] * (size + 1)
                of_smaller = margins[:, rows] * (self._sizes[rows] < size)  # two of one size meet both ways round
                for columns, block in blocks:
                    apart = by_shared.take(held @ block + start)
                    distances[:, rows] += margins[:, columns] @ apart.T
                    distances[:, columns] += of_smaller @ apart
        return distances

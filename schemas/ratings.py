"""Ratings as arrays: the one form that every input shape becomes."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from schemas.lazy import lazy

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]


def starts_of(sizes: Ints) -> Ints:
    starts = np.zeros(len(sizes) + 1, np.intp)
    sizes.cumsum(out=starts[1:])
    return starts


def spans(first: Ints, sizes: Ints) -> Ints:
    """The ranges first[i] .. first[i] + sizes[i], end to end."""
    starts = starts_of(sizes)
    return np.asarray(np.arange(starts[-1]) + (first - starts[:-1]).repeat(sizes))


def distinct(keys: NDArray[Any], bound: int | None = None) -> tuple[Ints, Ints]:
    """For each distinct key, in rising order, a place that holds it; and each key's rank among them."""
    if bound is not None and bound <= 4 * len(keys) + 4096:
        place = np.full(bound, -1)
        place[keys] = np.arange(len(keys))
        used = place >= 0
        return place[used], (used.cumsum() - 1)[keys]
    order = keys.argsort()
    ordered = keys[order]
    is_new = np.ones(len(keys), bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    rank = np.empty(len(keys), np.intp)
    rank[order] = is_new.cumsum() - 1
    return order[is_new], rank


def totals(keys: Ints, weights: Floats | None, length: int = 0) -> Floats:
    return np.bincount(keys, weights, length).astype(float, copy=False)


@dataclass(frozen=True, eq=False)
class Ratings:
    """Sparse rows, one a subject: row i holds the entries starts[i] to starts[i + 1], and is never empty."""

    starts: Ints
    level: Ints
    frequency: Floats
    n_levels: int
    rater: Ints | None = None  # rises within a row; None where nobody knows who rated
    n_raters: int = 0
    count: Floats | None = None  # how many ratings an entry stands for; None means one

    def __len__(self) -> int:
        return len(self.frequency)

    @lazy
    def sizes(self) -> Ints:
        return self.starts[1:] - self.starts[:-1]

    @lazy
    def row(self) -> Ints:
        """The row of each entry."""
        return np.arange(len(self)).repeat(self.sizes)

    @lazy
    def votes(self) -> Floats:
        """The number of ratings in each entry."""
        return np.ones(len(self.level)) if self.count is None else self.count

    @lazy
    def n_ratings(self) -> Floats:
        """The number of ratings in each row."""
        return self.sizes.astype(float) if self.count is None else self.row_sums(self.count)

    @property
    def who(self) -> Ints:
        """`rater`, for code that only runs on known raters."""
        if self.rater is None:
            raise ValueError("these ratings do not say who rated")
        return self.rater

    def row_sums(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.add.reduceat(values, self.starts[:-1])

    def take(self, rows: Ints) -> "Ratings":
        sizes = self.sizes[rows]
        return self._select(spans(self.starts[rows], sizes), sizes, self.frequency[rows])

    def where(self, keep: Flags) -> tuple["Ratings", Ints]:
        """The chosen entries, and the rows that still have one."""
        if keep.all():
            return self, np.arange(len(self))
        sizes = np.add.reduceat(keep, self.starts[:-1], dtype=np.intp)
        rows = sizes.nonzero()[0]
        return self._select(keep.nonzero()[0], sizes[rows], self.frequency[rows]), rows

    def anonymous(self) -> "Ratings":
        return replace(self, rater=None, n_raters=0)

    def _select(self, entries: Ints, sizes: Ints, frequency: Floats) -> "Ratings":
        rater = None if self.rater is None else self.rater[entries]
        count = None if self.count is None else self.count[entries]
        return Ratings(starts_of(sizes), self.level[entries], frequency, self.n_levels, rater, self.n_raters, count)

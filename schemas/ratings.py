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


def used_keys(keys: Ints, bound: int) -> Ints:
    """The distinct keys, in rising order. All are below `bound`."""
    is_used = np.zeros(bound, bool)
    is_used[keys] = True
    return is_used.nonzero()[0]


def renumbered(keys: Ints, used: Ints) -> Ints:
    """Each key's place in `used`, which rises."""
    number = np.empty(used.max(initial=0) + 1, np.intp)
    number[used] = np.arange(len(used))
    return number.take(keys)


def sorted_keys(keys: Ints, bound: int) -> tuple[Ints, Ints]:
    """Keys below `bound` in rising order, and where each was. Equal ones stay in their order."""
    shift = len(keys).bit_length()
    if int(bound).bit_length() + shift > 63:
        order = keys.argsort(kind="stable")
        return keys.take(order), order
    packed = (keys << shift) | np.arange(len(keys))  # sorting values is several times as fast as sorting positions
    packed.sort()
    return packed >> shift, packed & ((1 << shift) - 1)


def distinct(keys: NDArray[Any], bound: int | None = None) -> tuple[Ints, Ints]:
    """For each distinct key, in rising order, a place that holds it; and each key's rank among them."""
    if bound is not None and bound <= 4 * len(keys) + 4096:
        place = np.full(bound, -1)
        place[keys] = np.arange(len(keys))
        used = (place >= 0).nonzero()[0]
        return place.take(used), keys if len(used) == bound else renumbered(keys, used)
    ordered, order = (keys.take(order := keys.argsort()), order) if bound is None else sorted_keys(keys, bound)
    is_new = np.ones(len(keys), bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    rank = np.empty(len(keys), np.intp)
    rank[order] = is_new.cumsum() - 1
    return order.compress(is_new), rank


def totals(keys: Ints, weights: Floats | None, length: int = 0) -> Floats:
    """The weights summed by key. A `length` is above every key."""
    if weights is None or not length:
        return np.bincount(keys, weights, length).astype(float, copy=False)
    sums = np.zeros(length)
    np.add.at(sums, keys, weights)  # bincount would first search the keys for their range
    return sums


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

    @lazy
    def weight(self) -> Floats:
        """The number of ratings that each entry stands for in the study."""
        return self.weighted(self.each(self.frequency))

    @lazy
    def level_totals(self) -> Floats:
        return totals(self.level, self.weight, self.n_levels)

    @lazy
    def used_levels(self) -> Ints:
        return used_keys(self.level, self.n_levels)

    @lazy
    def _width(self) -> int:
        """The size of every row, or 0 if they differ."""
        return int(self.sizes[0]) if len(self) and (self.sizes == self.sizes[0]).all() else 0

    @property
    def is_in_pairs(self) -> bool:
        return self.count is None and self._width == 2

    @property
    def who(self) -> Ints:
        """`rater`, for code that only runs on known raters."""
        if self.rater is None:
            raise ValueError("these ratings do not say who rated")
        return self.rater

    def row_sums(self, values: NDArray[Any]) -> NDArray[Any]:
        if len(self) > 500 and self._width:  # reduceat is slow on short rows
            return np.asarray(values.reshape(len(self), -1) @ np.ones(self._width, values.dtype))
        return np.add.reduceat(values, self.starts[:-1])

    def weighted(self, values: Floats) -> Floats:
        """Each entry's value times its number of ratings."""
        return values if self.count is None else values * self.count

    def each(self, values: NDArray[Any]) -> NDArray[Any]:
        """The value of each entry's row."""
        return values.repeat(self._width) if len(self) > 500 and self._width else values.take(self.row)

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
        rater = None if self.rater is None else self.rater.take(entries)
        count = None if self.count is None else self.count.take(entries)
        return Ratings(
            starts_of(sizes), self.level.take(entries), frequency, self.n_levels, rater, self.n_raters, count
        )


def paired_ratings(first: Ints, second: Ints, frequency: Floats, n_levels: int) -> Ratings:
    """A row for each pair of levels, as given by two raters."""
    level, rater = np.empty((len(first), 2), np.intp), np.zeros(2 * len(first), np.intp)
    level[:, 0], level[:, 1], rater[1::2] = first, second, 1
    return Ratings(np.arange(0, level.size + 1, 2), level.ravel(), frequency, n_levels, rater, 2)

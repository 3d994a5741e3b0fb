"""Ratings as arrays: the one form that every input shape becomes."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kappa_service.arrays import Flags, Floats, Ints, distinct, ranges, starts_of, totals, used_keys
from kappa_service.lazy import lazy


@dataclass(frozen=True, eq=False)
class Ratings:
    """Sparse rows, one for each subject. Row i holds the entries starts[i] to starts[i + 1], and is never empty."""

    starts: Ints
    level: Ints
    frequency: Floats  # how many subjects a row stands for
    n_levels: int
    rater: Ints | None = None  # rises within a row; None where nobody knows who rated
    n_raters: int = 0
    count: Floats | None = None  # how many ratings an entry stands for; None means one

    def __len__(self) -> int:
        return len(self.frequency)

    @lazy
    def sizes(self) -> Ints:
        """The number of entries in each row."""
        return self.starts[1:] - self.starts[:-1]

    @lazy
    def row(self) -> Ints:
        """The row of each entry."""
        return self.each(np.arange(len(self)))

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
    def mean_shares(self) -> Floats:
        """Each level's share of a subject's ratings, averaged over subjects."""
        shares = self.weighted(self.each(self.frequency / self.n_ratings))
        return totals(self.level, shares, self.n_levels) / float(self.frequency.sum())

    @lazy
    def used_levels(self) -> Ints:
        return used_keys(self.level, self.n_levels)

    @property
    def is_complete(self) -> bool:
        """Whether every row has a rating by every rater."""
        return len(self.level) == len(self) * self.n_raters

    @property
    def who(self) -> Ints:
        """The rater of each entry, for code that runs only where raters are known."""
        if self.rater is None:
            raise ValueError("these ratings do not say who rated")
        return self.rater

    def row_sums(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.add.reduceat(values, self.starts[:-1])

    def row_means(self, by_level: Floats) -> Floats:
        """Return the mean over each row's entries, given a number for each level."""
        return np.asarray(self.row_sums(by_level[self.level]) / self.sizes)

    def rater_sums(self, values: Floats) -> Floats:
        return totals(self.who, values, self.n_raters)

    def weighted(self, values: NDArray[Any]) -> NDArray[Any]:
        """Multiply each entry's value by its number of ratings."""
        return values if self.count is None else values * self.count

    def each(self, values: NDArray[Any]) -> NDArray[Any]:
        """Turn a value for each row into a value for each entry, by repeating it."""
        return values.repeat(self.sizes)

    def entries_of(self, rows: Ints) -> Ints:
        return ranges(self.starts[rows], self.sizes[rows])

    def take(self, rows: Ints, frequency: Floats | None = None) -> "Ratings":
        """Return these rows, with their own frequencies unless others are given."""
        frequency = self.frequency[rows] if frequency is None else frequency
        return self._select(self.entries_of(rows), self.sizes[rows], frequency)

    def where(self, keep: Flags) -> tuple["Ratings", Ints]:
        """Return the ratings with only the entries flagged in `keep`, and the rows that still have an entry."""
        if keep.all():
            return self, np.arange(len(self))
        entries = keep.nonzero()[0]
        sizes = np.add.reduceat(keep, self.starts[:-1], dtype=np.intp)
        rows = sizes.nonzero()[0]
        return self._select(entries, sizes[rows], self.frequency[rows]), rows

    def anonymous(self) -> "Ratings":
        return replace(self, rater=None, n_raters=0)

    def tallied(self) -> "Ratings":
        """Return the ratings without raters, and with one entry for each level of a row, in rising order."""
        examples, entry = distinct(self.row * self.n_levels + self.level, len(self) * self.n_levels)
        starts = starts_of(np.bincount(self.row[examples]))
        return Ratings(starts, self.level[examples], self.frequency, self.n_levels, count=totals(entry, self.count))

    def followed_by(self, other: "Ratings") -> "Ratings":
        """Append the rows of `other`. The result keeps its raters only if those of `other` are known."""
        starts = np.concatenate([self.starts[:-1], other.starts + self.starts[-1]])
        level, frequency = np.concatenate([self.level, other.level]), np.concatenate([self.frequency, other.frequency])
        if other.rater is None:
            return Ratings(starts, level, frequency, self.n_levels, count=np.concatenate([self.votes, other.votes]))
        return Ratings(starts, level, frequency, self.n_levels, np.concatenate([self.who, other.rater]), self.n_raters)

    def _select(self, entries: Ints, sizes: Ints, frequency: Floats) -> "Ratings":
        rater = None if self.rater is None else self.rater.take(entries)
        count = None if self.count is None else self.count.take(entries)
        return Ratings(
            starts_of(sizes), self.level.take(entries), frequency, self.n_levels, rater, self.n_raters, count
        )


def paired_ratings(first: Ints, second: Ints, frequency: Floats, n_levels: int) -> Ratings:
    """Return two raters' ratings, with a row for each pair of levels first[i] and second[i]."""
    level, rater = np.empty(2 * len(first), np.intp), np.zeros(2 * len(first), np.intp)
    level[::2], level[1::2], rater[1::2] = first, second, 1
    return Ratings(np.arange(0, len(level) + 1, 2), level, frequency, n_levels, rater, 2)

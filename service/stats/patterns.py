"""Collapse subjects into distinct rating patterns, in an order that does not depend on the input's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from schemas.lazy import lazy
from schemas.ratings import Floats, Ints, Ratings, distinct, starts_of, totals

Hashes = NDArray[np.uint64]


def scrambled(keys: Ints) -> Hashes:
    """The SplitMix64 output function."""
    x = (keys + 1).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(x ^ (x >> np.uint64(31)))


_SMALL_KEYS = scrambled(np.arange(1 << 14))


def entry_hashes(ratings: Ratings) -> Hashes:
    """A row's hash is the sum of these, so it ignores their order and how counts are split among them."""
    cell = ratings.level if ratings.rater is None else ratings.rater * ratings.n_levels + ratings.level
    is_small = max(ratings.n_raters, 1) * ratings.n_levels <= len(_SMALL_KEYS)
    hashes = _SMALL_KEYS.take(cell) if is_small else scrambled(cell)
    return hashes if ratings.count is None else hashes * ratings.count.astype(np.uint64)


def from_entries(row: Ints, level: Ints, count: Floats | None, frequency: Floats, n_levels: int) -> Ratings:
    """Anonymous ratings with one entry for each row and level."""
    places, rank = distinct(row * n_levels + level, len(frequency) * n_levels)
    starts = starts_of(np.bincount(row[places], minlength=len(frequency)))
    return Ratings(starts, level[places], frequency, n_levels, count=totals(rank, count))


def tallied(ratings: Ratings) -> Ratings:
    return from_entries(ratings.row, ratings.level, ratings.count, ratings.frequency, ratings.n_levels)


def collapse(ratings: Ratings) -> tuple[Ratings, Ints]:
    """The distinct rows with their frequencies, and which of them each row is.

    Rows are told apart by a 64-bit hash: among a million distinct rows, two collide once in 40 million studies.
    """
    examples, index = distinct(ratings.row_sums(entry_hashes(ratings)))
    patterns = replace(ratings.take(examples), frequency=totals(index, ratings.frequency))
    return (tallied(patterns) if patterns.rater is None else patterns), index


def joined(first: Ratings, second: Ratings) -> Ratings:
    known = first.rater is not None
    return replace(
        first,
        starts=np.concatenate([first.starts[:-1], second.starts + first.starts[-1]]),
        level=np.concatenate([first.level, second.level]),
        frequency=np.concatenate([first.frequency, second.frequency]),
        rater=np.concatenate([first.who, second.who]) if known else None,
        count=None if known else np.concatenate([first.votes, second.votes]),
    )


@dataclass(frozen=True, eq=False)
class Patterns:
    ratings: Ratings
    steps: tuple[Ints, ...]  # index maps that lead from a subject to its pattern

    @lazy
    def index(self) -> Ints:
        """Each subject's pattern, or -1 if the subject was left out."""
        index = self.steps[0]
        for step in self.steps[1:]:
            index = np.append(step, -1)[index]
        return index


class Sample:
    """A study's subjects, collapsed once for each way that an estimator may see them."""

    def __init__(self, ratings: Ratings, clusters: Ints | None = None) -> None:
        self.ratings = ratings
        self.clusters = clusters
        self._views: dict[tuple[bool, bool], Patterns] = {}

    def patterns(self, by_rater: bool = True, singles: bool = False) -> Patterns:
        """`by_rater` keeps who rated, where that is known; `singles` keeps the subjects with one rating."""
        view = (by_rater or self.ratings.rater is None, singles)
        if view not in self._views:
            self._views[view] = self._build(*view)
        return self._views[view]

    def _build(self, by_rater: bool, singles: bool) -> Patterns:
        if not singles:
            every = self.patterns(by_rater, singles=True)
            paired = every.ratings.n_ratings >= 2
            if paired.all():
                return every
            return Patterns(
                every.ratings.take(paired.nonzero()[0]), (*every.steps, np.where(paired, paired.cumsum() - 1, -1))
            )
        if by_rater:
            ratings, index = collapse(self.ratings)
            return Patterns(ratings, (index,))
        known = self.patterns(by_rater=True, singles=True)
        ratings, index = collapse(known.ratings.anonymous())
        return Patterns(ratings, (*known.steps, index))


def units(indexes: Sequence[Ints], widths: Sequence[int], frequency: Floats, clusters: Ints | None) -> Ratings:
    """What a bootstrap draws: distinct clusters, or subjects, as counts of patterns.

    Each of `indexes` maps subjects to the patterns of one analysis; their columns stand side by side.
    """
    subject = np.concatenate([(index >= 0).nonzero()[0] for index in indexes])
    offsets = starts_of(np.array(widths))
    column = np.concatenate([index[index >= 0] + offset for index, offset in zip(indexes, offsets, strict=False)])
    places, unit = distinct(subject if clusters is None else clusters[subject])
    if clusters is None:
        return collapse(from_entries(unit, column, None, frequency[subject[places]], offsets[-1]))[0]
    return collapse(from_entries(unit, column, frequency[subject], np.ones(len(places)), offsets[-1]))[0]

"""Each level against the rest: a two-level study for each, all over one list of patterns."""

from dataclasses import dataclass, replace

import numpy as np

from schemas.arrays import Floats, Ints, distinct, renumbered, spans, starts_of, totals, used_keys
from schemas.ratings import Ratings
from service.stats.budget import reserve
from service.stats.patterns import entry_hashes, tallied

PRESENT, ABSENT = 0, 1


@dataclass(frozen=True)
class LevelSplit:
    ratings: Ratings  # two-level patterns
    frequency: Floats  # (two-level patterns, levels)
    levels: Ints  # the levels that occur; one for each column of `frequency`
    _if_absent: Ints
    _holders: tuple[Ints, Ints, Ints]  # pattern, column, two-level pattern

    def index(self, columns: slice) -> Ints:
        """The two-level pattern that each of the study's patterns becomes, with a row for each of some levels."""
        pattern, column, row = self._holders
        index = np.tile(self._if_absent, (columns.stop - columns.start, 1))
        chosen = ((column >= columns.start) & (column < columns.stop)).nonzero()[0]
        index[column[chosen] - columns.start, pattern[chosen]] = row[chosen]
        return index

    def prevalence_and_agreement(self) -> tuple[Floats, Floats]:
        """The chance that a rating has the level, and that another rating of the subject then has it too."""
        ratings, r = self.ratings, self.ratings.n_ratings
        weight = self.frequency * (r >= 2)[:, None]
        count = r - ratings.row_sums(ratings.weighted(ratings.level))  # less the ABSENT, which are 1
        once, twice = (count / r) @ weight, (count / r * (count - 1) / np.maximum(r - 1, 1)) @ weight
        return once / weight.sum(0), twice / once


def split_levels(ratings: Ratings, members: Floats | None) -> LevelSplit:
    """`members` is (values, levels) where a value is a set of levels. Only levels that a pattern holds are visited."""
    absent, present = (
        entry_hashes(replace(ratings, level=np.full_like(ratings.level, x), n_levels=2)) for x in (ABSENT, PRESENT)
    )
    row, level, change = ratings.row, ratings.level, present - absent
    if members is not None:
        sizes = np.count_nonzero(members, axis=1)
        reserve(int(sizes[level].sum()), "labels in the sets")
        row, change = row.repeat(sizes[level]), change.repeat(sizes[level])
        level = members.nonzero()[1][spans(starts_of(sizes)[level], sizes[level])]
    levels = used_keys(level, ratings.n_levels if members is None else members.shape[1])
    column = renumbered(level, levels)

    places, holder = distinct(row * len(levels) + column, len(ratings) * len(levels))
    pattern, column = row.take(places), column.take(places)
    if_absent = ratings.row_sums(absent)
    if_held = if_absent.take(pattern)
    np.add.at(if_held, holder, change)
    examples, row = distinct(np.concatenate([if_absent, if_held]))
    absent_row, held_row = row[: len(ratings)], row[len(ratings) :]

    source = np.concatenate([np.arange(len(ratings)), pattern])[examples]
    reserve(max(len(examples) * len(levels), int(ratings.sizes[source].sum())), "cells in the levels' tables")
    binary = ratings.take(source)
    wanted = binary.each(np.concatenate([np.full(len(ratings), -1), levels[column]])[examples])
    lacks = binary.level != wanted if members is None else (members[binary.level, wanted] == 0) | (wanted < 0)

    size, f = len(examples) * len(levels), ratings.frequency
    moved = totals(held_row * len(levels) + column, f[pattern], size)
    moved -= totals(absent_row[pattern] * len(levels) + column, f[pattern], size)
    frequency = moved.reshape(len(examples), len(levels)) + totals(absent_row, f, len(examples))[:, None]
    binary = replace(binary, level=lacks.astype(np.intp), n_levels=2, frequency=frequency.sum(1))
    binary = tallied(binary) if binary.rater is None else binary
    return LevelSplit(binary, frequency, levels, absent_row, (pattern, column, held_row))

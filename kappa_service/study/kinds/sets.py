"""Ratings that name any number of the levels, and are compared by the MASI distance."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any, Self

import numpy as np
from scipy import sparse

from kappa_service.arrays import Floats, Ints
from kappa_service.lazy import lazy
from kappa_service.problems import Problem, refusal, show
from kappa_service.results.base import Label, Value
from kappa_service.stats.distances import Distance
from kappa_service.stats.distances.masi import masi, membership
from kappa_service.stats.fit import Estimator
from kappa_service.study.coded import Coded, Place
from kappa_service.study.kinds.base import Kind, problems_unless_nominal
from kappa_service.study.labels import NOT_RATED, LabelReader, Unreadable, read_each_value
from kappa_service.study.options import DEFAULT_MISSING, Options

Members = tuple[int, ...]  # a set, as places in the levels


class Sets(Kind):
    default_interval = "smoothed"
    why_coefficient = "Each rating is a set of levels, and sets that overlap get credit."

    def __init__(self, levels: list[Label], sets: list[Members]) -> None:
        super().__init__(levels, np.arange(1.0, len(sets) + 1))
        self.sets = sets

    @classmethod
    def option_problems(cls, options: Options) -> Iterator[Problem]:
        message = "Sets of levels are compared by the MASI distance, so they take no weights and no ordered scale."
        return problems_unless_nominal(options, message)

    @classmethod
    def read(cls, cells: Coded, place: Place, reader: LabelReader, options: Options) -> tuple[Self, Ints]:
        cells = cells.without_repeats()
        level_of = lru_cache(None, typed=True)(partial(reader.level_of, is_text=cells.is_text))
        given = read_each_value(cells, place, partial(_as_set, reader, level_of))
        sets = sorted(set(given) - {None})
        number = {None: NOT_RATED} | {members: i for i, members in enumerate(sets)}
        return cls(reader.levels, sets), np.array([number[members] for members in given], np.intp)[cells.codes]

    def label(self, value: int) -> Value:
        return [self.levels[level] for level in self.sets[value]]

    @lazy
    def _membership(self) -> "sparse.csr_array[np.float64]":
        return membership(self.sets, len(self.levels))

    @property
    def members(self) -> "sparse.csr_array[np.float64]":
        return self._membership

    def metric(self, scale: str, totals: Floats) -> Distance:
        return masi(self.members)

    def metric_name(self, scale: str) -> str:
        return "masi"

    def metric_in_words(self, scale: str) -> str:
        return "the MASI distance between sets of labels (Passonneau 2006)"

    def scale_in_words(self, scale: str) -> str:
        return f"{len(self.levels):,} categories, of which a rating could name several"

    def check_suits(self, estimator: Estimator) -> None:
        if estimator.counts_levels:
            message = f"{estimator.title} has no model of chance for sets of levels. Use krippendorff."
            raise refusal("/multi_label", "invalid", message)

    def narrowed(self, used: Ints) -> tuple[Self, Ints]:
        return type(self)(self.levels, [self.sets[value] for value in used.tolist()]), used


def _as_set(reader: LabelReader, level_of: Callable[[Any], int], label: Any, is_text: bool) -> Members | None:
    """Return the levels in one cell, or None if it is not rated. A lone label is a set of one."""
    if type(label) is not list:
        level = reader.level_of(label, is_text)
        return None if level == NOT_RATED else (level,)
    try:
        members = set(map(level_of, label))
    except TypeError:
        raise Unreadable("invalid", f"{show(label)} holds a list or an object; a set holds only levels.") from None
    if NOT_RATED not in members:
        return tuple(sorted(members))
    if any(member in (None, *DEFAULT_MISSING) and level_of(member) == NOT_RATED for member in label):
        raise Unreadable("invalid", f"{show(label)} holds a missing value. Send null for the whole rating, or [].")
    # A label that the caller listed in `missing` leaves the set, and a set of nothing else is not rated.
    return tuple(sorted(members - {NOT_RATED})) or None

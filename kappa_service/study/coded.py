"""Cells are stored as their distinct values and a code for each, so that a check runs once for each value."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import count, islice
from operator import iconcat, itemgetter
from struct import Struct
from typing import Any

import numpy as np

from kappa_service.arrays import Ints, distinct, renumbered, used_keys
from kappa_service.problems import MAX_PROBLEMS, Problem

_BATCH = 2048
Place = Callable[[int], str]  # a cell's position -> its JSON Pointer


@dataclass(frozen=True, eq=False)
class Coded:
    """A column of cells, in which cell i holds values[codes[i]]."""

    codes: Ints
    values: list[Any]
    is_text: bool = False  # from a format without types, where "1" is how the number 1 is written
    has_repeats: bool = False  # `values` are not distinct

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, position: int) -> Any:
        return self.values[self.codes[position]]

    def take(self, positions: Ints) -> "Coded":
        """Return the chosen cells, with only the values that they use."""
        return replace(self, codes=self.codes[positions]).trimmed()

    def trimmed(self) -> "Coded":
        used = used_keys(self.codes, len(self.values))
        if len(used) and used[-1] - used[0] < len(used):  # they are one run, as below a sheet's header
            return replace(self, codes=self.codes - used[0], values=self.values[used[0] : used[-1] + 1])
        return replace(self, codes=renumbered(self.codes, used), values=list(_picked(self.values, used.tolist())))

    def mapped(self, change: Callable[[Any], Any]) -> "Coded":
        """Apply `change` to each distinct value. Values that become equal share a code."""
        return replace(self, values=list(map(change, self.values)), has_repeats=True).without_repeats()

    def without_repeats(self) -> "Coded":
        if not self.has_repeats:
            return self
        coded = encode(self.values)
        return Coded(coded.codes[self.codes], coded.values, self.is_text)

    def blame(self, faults: dict[int, tuple[str, str]], place: Place) -> Iterator[Problem]:
        """Yield a problem for the first cell with each faulty value, and then for its repeats. `faults` is by code."""
        if not faults:
            return
        is_faulty = np.zeros(len(self.values), bool)
        is_faulty[list(faults)] = True
        cells = is_faulty[self.codes].nonzero()[0]
        firsts = np.sort(cells[np.unique(self.codes[cells], return_index=True)[1]])
        chosen = dict.fromkeys([*firsts[:MAX_PROBLEMS].tolist(), *cells[:MAX_PROBLEMS].tolist()])
        for cell in islice(chosen, MAX_PROBLEMS):
            yield Problem(place(cell), *faults[self.codes[cell]])


def identity(value: Any) -> Hashable:
    """Return a key under which 1 and 1.0 are one value, true is another, and lists and objects can be looked up."""
    kind = type(value)
    if kind is list:
        return (list, *map(identity, value))
    if kind is dict:
        return (dict, *value, *map(identity, value.values()))
    return (bool, value) if kind is bool else value


class Coder:
    """Codes cells in order of first appearance, a batch at a time, while each batch is in the processor's cache."""

    def __init__(self, *first_values: Any) -> None:
        self._index = defaultdict(count(len(first_values)).__next__, {value: i for i, value in enumerate(first_values)})
        self._parts = [np.zeros(0, np.intp)]
        self._kinds: set[type] = set()
        self._has_sets = False
        self.is_sound = True  # false once cells were met that a dict cannot hold or tell apart

    def add(self, cells: Sequence[Any]) -> None:
        if not (cells and self.is_sound):
            return
        index = self._index
        try:
            codes = self._look_up(cells)
        except TypeError:
            self.is_sound = False
            return
        if 0 in index or 1 in index:
            self._kinds.update(map(type, cells))
        self.is_sound = bool not in self._kinds or self._kinds.isdisjoint((int, float))  # to a dict, true is 1
        # Packing into bytes takes half the time of np.fromiter.
        packed = bytearray(codes) if len(index) <= 256 else Struct(f"{len(cells)}I").pack(*codes)
        self._parts.append(np.frombuffer(packed, np.uint8 if len(index) <= 256 else np.uintc))

    def _look_up(self, cells: Sequence[Any]) -> Sequence[int]:
        try:
            return _picked(self._index, cells)
        except TypeError:  # sets of labels, which can be looked up as tuples
            self._has_sets = True
            self._kinds.update(map(type, flattened([cell for cell in cells if type(cell) is list])))
            return _picked(self._index, [tuple(cell) if type(cell) is list else cell for cell in cells])

    def coded(self) -> Coded:
        values = [list(key) if type(key) is tuple else key for key in self._index] if self._has_sets else self._index
        return Coded(np.concatenate(self._parts), list(values))


def _picked(container: Any, keys: Sequence[Any]) -> Sequence[Any]:
    return itemgetter(*keys)(container) if len(keys) > 1 else [container[key] for key in keys]


def batches(cells: Sequence[Any]) -> Iterator[Sequence[Any]]:
    return (cells[start : start + _BATCH] for start in range(0, len(cells), _BATCH))


def flattened(rows: Iterable[list[Any]]) -> list[Any]:
    return reduce(iconcat, rows, [])


def encode(cells: Sequence[Any]) -> Coded:
    """Code the cells, numbering their values in the order in which they first appear."""
    coder = Coder()
    for batch in batches(cells):
        coder.add(batch)
    if coder.is_sound:
        return coder.coded()
    keyed = encode(list(map(identity, cells)))
    return Coded(keyed.codes, [cells[place] for place in distinct(keyed.codes, len(keyed.values))[0].tolist()])


def may_be_scores(cells: Iterable[Any]) -> bool:
    return float in set(map(type, islice(cells, 64)))


def encode_labels(cells: list[Any]) -> Coded:
    """Code the cells unless they look like continuous scores, which repeat too seldom to be worth it."""
    return Coded(np.arange(len(cells)), cells, has_repeats=True) if may_be_scores(cells) else encode(cells)

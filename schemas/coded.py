"""Many cells as few values and a code a cell, so that checks run once a value and not once a cell."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from itertools import count, islice
from operator import iconcat, itemgetter
from struct import Struct
from typing import Any

import numpy as np

from schemas.problems import MAX_PROBLEMS, Problem
from schemas.ratings import Ints, distinct

_BATCH = 4096
Place = Callable[[int], str]  # a cell's position -> its JSON Pointer


@dataclass(frozen=True, eq=False)
class Coded:
    codes: Ints
    values: list[Any]
    is_text: bool = False  # from a format without types, where "1" is how the number 1 is written
    has_repeats: bool = False  # `values` are not distinct

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, position: int) -> Any:
        return self.values[self.codes[position]]

    def take(self, positions: Ints) -> "Coded":
        """The chosen cells, with only the values that they use."""
        return replace(self, codes=self.codes[positions]).trimmed()

    def trimmed(self) -> "Coded":
        places, codes = distinct(self.codes, len(self.values))
        return replace(self, codes=codes, values=list(map(self.values.__getitem__, self.codes[places].tolist())))

    def mapped(self, change: Callable[[Any], Any]) -> "Coded":
        """Each value changed; values that become equal share a code."""
        return replace(self, values=list(map(change, self.values)), has_repeats=True).without_repeats()

    def without_repeats(self) -> "Coded":
        if not self.has_repeats:
            return self
        coded = encode(self.values)
        return Coded(coded.codes[self.codes], coded.values, self.is_text)

    def blame(self, faults: dict[int, tuple[str, str]], place: Place) -> Iterator[Problem]:
        """A problem for the first cell with each faulty value, then for its repeats."""
        if not faults:
            return
        is_faulty = np.zeros(len(self.values), bool)
        is_faulty[list(faults)] = True
        cells = is_faulty[self.codes].nonzero()[0]
        firsts = np.sort(cells[np.unique(self.codes[cells], return_index=True)[1]])
        chosen = dict.fromkeys([*firsts[:MAX_PROBLEMS].tolist(), *cells[:MAX_PROBLEMS].tolist()])
        for cell in islice(chosen, MAX_PROBLEMS):
            yield Problem(place(cell), *faults[self.codes[cell]])


def numbering() -> defaultdict[Any, int]:
    """A mapping that gives each new key the next number."""
    return defaultdict(count().__next__)


def identity(value: Any) -> Hashable:
    """A key under which 1 and 1.0 are one value, true is another, and lists and objects can be looked up."""
    kind = type(value)
    if kind is list:
        return (list, *map(identity, value))
    if kind is dict:
        return (dict, *value, *map(identity, value.values()))
    return (bool, value) if kind is bool else value


def look_up(index: Mapping[Any, int], keys: Sequence[Any]) -> Ints:
    """Each key's number in a `numbering`. Packing batches into bytes takes half the time of np.fromiter."""
    codes = np.empty(len(keys), np.intp)
    for start in range(0, len(keys), _BATCH):
        batch = keys[start : start + _BATCH]
        found = itemgetter(*batch)(index) if len(batch) > 1 else (index[batch[0]],)
        packed = bytearray(found) if len(index) <= 256 else Struct(f"{len(batch)}I").pack(*found)
        codes[start : start + _BATCH] = np.frombuffer(packed, np.uint8 if len(index) <= 256 else np.uintc)
    return codes


def flattened(rows: Iterable[list[Any]]) -> list[Any]:
    return reduce(iconcat, rows, [])


def encode(cells: Sequence[Any]) -> Coded:
    """Code the cells in order of first appearance."""
    index = numbering()
    with suppress(TypeError):  # a list is no key
        codes = look_up(index, cells)
        if not (0 in index or 1 in index) or not _mixes_booleans(set(map(type, cells))):
            return Coded(codes, list(index))
    index = numbering()
    codes = look_up(index, list(map(identity, cells)))
    return Coded(codes, [cells[place] for place in distinct(codes, len(index))[0].tolist()])


def encode_labels(cells: list[Any]) -> Coded:
    """Continuous scores hardly repeat, so coding them would be wasted. It waits until levels are known to be there."""
    if float in set(map(type, cells[:64])):
        return Coded(np.arange(len(cells)), cells, has_repeats=True)
    return encode(cells)


def _mixes_booleans(kinds: set[type]) -> bool:
    return bool in kinds and (int in kinds or float in kinds)

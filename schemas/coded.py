"""Many cells as few values and a code a cell, so that checks run once a value and not once a cell."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Any

import numpy as np

from schemas.problems import MAX_PROBLEMS, Problem
from schemas.ratings import Ints, distinct

Place = Callable[[int], str]  # a cell's position -> its JSON Pointer


@dataclass(frozen=True, eq=False)
class Coded:
    codes: Ints
    values: list[Any]
    is_text: bool = False  # from a format without types, where "1" is how the number 1 is written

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
        changed = encode_list(list(map(change, self.values)))
        return replace(self, codes=changed.codes[self.codes], values=changed.values)

    def blame(self, faults: dict[int, tuple[str, str]], place: Place) -> Iterator[Problem]:
        """A problem for the first cell with each faulty value, then for its repeats."""
        if not faults:
            return
        is_faulty = np.zeros(len(self.values), bool)
        is_faulty[list(faults)] = True
        cells = is_faulty[self.codes].nonzero()[0]
        firsts = np.sort(cells[np.unique(self.codes[cells], return_index=True)[1]])
        chosen = dict.fromkeys([*firsts[:MAX_PROBLEMS].tolist(), *cells[:MAX_PROBLEMS].tolist()])
        for cell in sorted(islice(chosen, MAX_PROBLEMS)):
            yield Problem(place(cell), *faults[self.codes[cell]])


def numbering() -> defaultdict[Any, int]:
    """A mapping that gives each new key the next number."""
    return defaultdict(count().__next__)


def identity(value: Any) -> Hashable:
    """A key under which 1 and 1.0 are one value, true is another, and lists can be looked up."""
    kind = type(value)
    if kind is list:
        return (list, *map(identity, value))
    if kind is dict:
        return (dict,)
    return (bool, value) if kind is bool else value  # type: ignore[no-any-return]


def encode(cells: Callable[[], Iterable[Any]], size: int) -> Coded:
    """Code the cells in order of first appearance. `cells` is called again where plain keys will not do."""
    index = numbering()
    with suppress(TypeError):
        codes = np.fromiter(map(index.__getitem__, cells()), np.intp, size)
        if not (0 in index or 1 in index) or not _mixes_booleans(set(map(type, cells()))):
            return Coded(codes, list(index))
    index, listed = numbering(), list(cells())
    codes = np.fromiter(map(index.__getitem__, map(identity, listed)), np.intp, size)
    return Coded(codes, [listed[place] for place in distinct(codes, len(index))[0].tolist()])


def encode_list(cells: Sequence[Any]) -> Coded:
    return encode(lambda: cells, len(cells))


def _mixes_booleans(kinds: set[type]) -> bool:
    return bool in kinds and (int in kinds or float in kinds)

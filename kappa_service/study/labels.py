"""Match labels to levels: exactly, or else leniently with a warning."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from kappa_service.arrays import Ints
from kappa_service.lazy import lazy
from kappa_service.problems import MAX_PROBLEMS, Problem, did_you_mean, pointer_to, refuse_any, show
from kappa_service.results.base import Notice
from kappa_service.study.coded import Coded, Place, identity
from kappa_service.study.values import LARGEST_NUMBER, is_label, is_number

Merge = Mapping[str, list[Any]]

NOT_RATED = -1
# These look like gaps, but count as one only where the caller lists them in `missing`.
NOT_RATED_WORDS = {"n/a", "#n/a", "n.a.", "na", "<na>", "nan", "null", "-", "--", "\N{EN DASH}", ".", "?", "#"}
NOT_RATED_WORDS |= {"", "skip", "skipped", "missing", "not rated", "not applicable"}
NOT_RATED_NUMBERS = {-1, -9, -99, -999, 9, 99, 999}
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)


def as_number(value: Any) -> float | None:
    """Return the number that a value is or spells, or None if it is not a number."""
    if type(value) is str and _NUMBER.fullmatch(text := value.strip().replace("\N{MINUS SIGN}", "-")):
        return number if abs(number := float(text)) <= LARGEST_NUMBER else None
    return float(value) if is_number(value) else None


def loose(value: Any) -> Hashable:
    """Return a key that ignores surrounding space, letter case, Unicode form and how a number is written."""
    if type(value) is bool:
        return "true" if value else "false"
    if type(value) is not str:
        return float(value)
    text = " ".join(unicodedata.normalize("NFKC", value).casefold().split())
    return text if (number := as_number(text)) is None else number


def missing_hint(label: Any) -> str:
    looks_missing = is_label(label) and loose(label) in {*NOT_RATED_WORDS, *NOT_RATED_NUMBERS, "none"}
    return " If it means not rated, list it in `missing`." if looks_missing else ""


class Unreadable(Exception):
    """A value cannot be read as a rating. The arguments are the problem's code and message."""


def read_each_value(cells: Coded, place: Place, read: Callable[[Any, bool], Any]) -> list[Any]:
    """Apply `read` to each distinct value, and refuse with the places of those that are `Unreadable`."""
    values, faults = [], {}
    for code, value in enumerate(cells.values):
        try:
            values.append(read(value, cells.is_text))
        except Unreadable as fault:
            faults[code] = fault.args
            if len(faults) == MAX_PROBLEMS:
                break
    refuse_any(cells.blame(faults, place))
    return values


class LabelReader:
    def __init__(self, levels: list[Any] | None, missing: Sequence[Any], merge: Merge | None = None) -> None:
        self._declared = levels or []
        self._missing = missing
        self.levels, self.merged_index = _merged(self._declared, merge if merge and levels else {})
        self._exact = {identity(label): NOT_RATED for label in [None, *missing]}
        self._exact |= {identity(level): i for i, level in enumerate(self._declared)}
        self._normalised: dict[Hashable, tuple[Any, Any]] = {}

    @lazy
    def _loose(self) -> dict[Hashable, list[int]]:
        by_key: dict[Hashable, list[int]] = {}
        for i, level in enumerate(self._declared):
            by_key.setdefault(loose(level), []).append(i)
        return {loose(label): [NOT_RATED] for label in self._missing} | by_key

    def candidates(self, label: Any) -> list[int]:
        """Return the places of the declared levels that a label could be, or [NOT_RATED] if it marks a gap."""
        if (exact := self._exact.get(identity(label))) is not None:
            return [exact]
        return self._loose.get(loose(label), []) if is_label(label) else []

    @property
    def missing_numbers(self) -> list[float]:
        return [key for key in map(loose, self._missing) if type(key) is float]

    def levels_of(self, cells: Coded, place: Place) -> Ints:
        """Return each cell's place in the levels, or NOT_RATED."""
        cells = cells.without_repeats()
        return np.array(read_each_value(cells, place, self.level_of), np.intp).take(cells.codes)

    def note_reading(self, label: Any, read_as: Any) -> None:
        """Remember for the warning that a label was not taken as it was written."""
        self._normalised[identity(label)] = (label, read_as)

    def notices(self) -> list[Notice]:
        if not self._normalised:
            return []
        readings = list(self._normalised.values())
        listed = ", ".join(
            f"{show(label)} as {'not rated' if read is None else show(read)}" for label, read in readings[:8]
        )
        rest = f", and {len(readings) - 8:,} more" if len(readings) > 8 else ""
        message = f"Read {listed}{rest}. If any of these is meant to be a level of its own, add it to `levels`."
        return [Notice("labels_normalised", message)]

    def level_of(self, label: Any, is_text: bool) -> int:
        matches = self.candidates(label)
        if len(matches) != 1:
            raise self._why_unmatched(label, matches)
        (index,) = matches
        level = None if index == NOT_RATED else self._declared[index]
        only_untyped = is_text and type(level) is not str
        if not only_untyped and identity(label) not in self._exact:
            self.note_reading(label, level)
        return NOT_RATED if index == NOT_RATED else self.merged_index[index]

    def _why_unmatched(self, label: Any, matches: list[int]) -> Unreadable:
        if type(label) is list:
            return Unreadable("invalid", f"{show(label)} is a list. For sets of levels, send `multi_label: true`.")
        if not is_label(label):
            return Unreadable("invalid", f"Expected a level or null, not {show(label)}.")
        if matches:
            either = " or ".join(show(self._declared[i]) for i in matches[:3])
            return Unreadable("unknown_label", f"{show(label)} could be {either}; write it exactly as in levels.")
        message = f"{show(label)} is not in levels; {did_you_mean(label, self._declared)}"
        return Unreadable("unknown_label", message + missing_hint(label))


def _merged(levels: list[Any], merge: Merge) -> tuple[list[Any], list[int]]:
    """Return the levels after `merge`, and the new place of each declared level.

    A joined level stands where its first member did.
    """
    if not merge:
        return levels, list(range(len(levels)))
    position = {identity(level): i for i, level in enumerate(levels)}
    joined: dict[int, str] = {}
    refuse_any(_assign_members(merge, position, levels, joined))
    kept = {identity(level) for i, level in enumerate(levels) if i not in joined}
    refuse_any(
        Problem(
            pointer_to("merge", name),
            "duplicate_level",
            f"{show(name)} is a level already; list it among those to join.",
        )
        for name in merge
        if name in kept
    )
    renamed = [joined.get(i, level) for i, level in enumerate(levels)]
    new_levels = list({identity(level): level for level in renamed}.values())
    index = {identity(level): i for i, level in enumerate(new_levels)}
    return new_levels, [index[identity(level)] for level in renamed]


def _assign_members(
    merge: Merge, position: dict[Hashable, int], levels: list[Any], joined: dict[int, str]
) -> Iterable[Problem]:
    for name, members in merge.items():
        for i, member in enumerate(members):
            pointer, place = pointer_to("merge", name, i), position.get(identity(member))
            if place is None:
                yield Problem(
                    pointer, "unknown_label", f"{show(member)} is not in levels; {did_you_mean(member, levels)}"
                )
            elif joined.setdefault(place, name) != name:
                yield Problem(pointer, "invalid", f"{show(member)} is already part of {show(joined[place])}.")

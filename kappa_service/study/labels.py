"""Match labels to levels: exactly, or else leniently with a warning."""

import re
import struct
import unicodedata
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from kappa_service.arrays import Floats, Ints, distinct
from kappa_service.lazy import lazy
from kappa_service.problems import MAX_PROBLEMS, Problem, did_you_mean, pointer_to, refuse_any, show
from kappa_service.results.base import Notice
from kappa_service.schemas.fields import LARGEST_NUMBER, is_label, is_number
from kappa_service.study.coded import Coded, Place, identity

NOT_RATED = -1
DEFAULT_MISSING = ["", "NA", "NaN"]
# These look like gaps, but count as one only where the caller lists them in `missing`.
NOT_RATED_WORDS = {"n/a", "#n/a", "n.a.", "na", "<na>", "nan", "null", "-", "--", "\N{EN DASH}", ".", "?", "#"}
NOT_RATED_WORDS |= {"", "skip", "skipped", "missing", "not rated", "not applicable"}
NOT_RATED_NUMBERS = {-1, -9, -99, -999, 9, 99, 999}
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)


def as_number(value: Any) -> float | None:
    """The number that a value is, or spells."""
    if type(value) is str and _NUMBER.fullmatch(text := value.strip().replace("\N{MINUS SIGN}", "-")):
        return number if abs(number := float(text)) <= LARGEST_NUMBER else None
    return float(value) if is_number(value) else None


def loose(value: Any) -> Hashable:
    """A key that ignores surrounding space, letter case, Unicode form and how a number is written."""
    if type(value) is bool:
        return "true" if value else "false"
    if type(value) is not str:
        return float(value)
    text = " ".join(unicodedata.normalize("NFKC", value).casefold().split())
    return text if (number := as_number(text)) is None else number


def _missing_hint(label: Any) -> str:
    looks_missing = is_label(label) and loose(label) in {*NOT_RATED_WORDS, *NOT_RATED_NUMBERS, "none"}
    return " If it means not rated, list it in `missing`." if looks_missing else ""


class _Unreadable(Exception):
    """Carries a problem's code and message."""


@dataclass(frozen=True)
class Labelled:
    """Each cell as an index into what the cells can be: levels, sorted scores or sets of levels."""

    codes: Ints
    n_values: int
    scores: Floats | None = None
    sets: list[tuple[int, ...]] | None = None


class LabelReader:
    def __init__(self, levels: list[Any] | None, missing: list[Any], merge: dict[str, list[Any]] | None = None) -> None:
        self._declared = levels or []
        self._missing = missing
        self._merge = merge or {}
        self.levels, self.merged_index = _merged(self._declared, self._merge if levels else {})
        self._exact = {identity(label): NOT_RATED for label in [None, *missing]}
        self._exact |= {identity(level): i for i, level in enumerate(self._declared)}
        self._normalised: dict[Hashable, tuple[Any, Any]] = {}

    @lazy
    def _loose(self) -> dict[Hashable, list[int]]:
        found: dict[Hashable, list[int]] = {}
        for i, level in enumerate(self._declared):
            found.setdefault(loose(level), []).append(i)
        return {loose(label): [NOT_RATED] for label in self._missing} | found

    def candidates(self, label: Any) -> list[int]:
        """The declared levels that a label could be, or NOT_RATED."""
        if (exact := self._exact.get(identity(label))) is not None:
            return [exact]
        return self._loose.get(loose(label), []) if is_label(label) else []

    def read(self, cells: Coded, place: Place, multi_label: bool) -> Labelled:
        if not self.levels:
            numbers = (self._corrected_scores if self._merge else self._scores)(cells, place)
            rated = (~np.isnan(numbers)).nonzero()[0]
            places, ranks = distinct(numbers.take(rated))
            codes = np.full(len(numbers), NOT_RATED)
            codes[rated] = ranks
            return Labelled(codes.take(cells.codes), len(places), scores=numbers.take(rated.take(places)))
        cells = cells.without_repeats()
        if multi_label:
            level_of = lru_cache(None, typed=True)(partial(self._level, is_text=cells.is_text))
            found = self._each_value(cells, place, partial(self._set, level_of))
            sets = sorted(set(found) - {None})
            index = {None: NOT_RATED} | {members: i for i, members in enumerate(sets)}
            return Labelled(np.array([index[members] for members in found], np.intp)[cells.codes], len(sets), sets=sets)
        return Labelled(
            np.array(self._each_value(cells, place, self._level), np.intp).take(cells.codes), len(self.levels)
        )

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

    def _each_value(self, cells: Coded, place: Place, read: Callable[[Any, bool], Any]) -> list[Any]:
        found, faults = [], {}
        for code, value in enumerate(cells.values):
            try:
                found.append(read(value, cells.is_text))
            except _Unreadable as fault:
                faults[code] = fault.args
                if len(faults) == MAX_PROBLEMS:
                    break
        refuse_any(cells.blame(faults, place))
        return found

    def _level(self, label: Any, is_text: bool) -> int:
        matches = self.candidates(label)
        if len(matches) != 1:
            raise self._why_unmatched(label, matches)
        (index,) = matches
        level = None if index == NOT_RATED else self._declared[index]
        only_untyped = is_text and type(level) is not str
        if not only_untyped and identity(label) not in self._exact:
            self._normalised[identity(label)] = (label, level)
        return NOT_RATED if index == NOT_RATED else self.merged_index[index]

    def _why_unmatched(self, label: Any, matches: list[int]) -> _Unreadable:
        if type(label) is list:
            return _Unreadable("invalid", f"{show(label)} is a list. For sets of levels, send `multi_label: true`.")
        if not is_label(label):
            return _Unreadable("invalid", f"Expected a level or null, not {show(label)}.")
        if matches:
            either = " or ".join(show(self._declared[i]) for i in matches[:3])
            return _Unreadable("unknown_label", f"{show(label)} could be {either}; write it exactly as in levels.")
        message = f"{show(label)} is not in levels; {did_you_mean(label, self._declared)}"
        return _Unreadable("unknown_label", message + _missing_hint(label))

    def _set(self, level_of: Callable[[Any], int], label: Any, is_text: bool) -> tuple[int, ...] | None:
        if type(label) is not list:
            level = self._level(label, is_text)
            return None if level == NOT_RATED else (level,)
        try:
            members = set(map(level_of, label))
        except TypeError:
            raise _Unreadable("invalid", f"{show(label)} holds a list or an object; a set holds only levels.") from None
        if NOT_RATED not in members:
            return tuple(sorted(members))
        if any(member in (None, *DEFAULT_MISSING) and level_of(member) == NOT_RATED for member in label):
            raise _Unreadable("invalid", f"{show(label)} holds a missing value. Send null for the whole rating, or [].")
        # A label that the caller listed in `missing` leaves the set, and a set of nothing else is not rated.
        return tuple(sorted(members - {NOT_RATED})) or None

    def _corrected_scores(self, cells: Coded, place: Place) -> Floats:
        """Read scores, with each member of `merge` taken as the number that it is joined to, such as 44 as 4."""
        meant = {loose(member): as_number(name) for name, members in self._merge.items() for member in members}
        corrected = np.array([meant.get(loose(value)) if is_label(value) else None for value in cells.values], float)
        stays = np.isnan(corrected)
        others = [value if stay else None for value, stay in zip(cells.values, stays.tolist(), strict=True)]
        return np.where(stays, self._scores(replace(cells, values=others, has_repeats=True), place), corrected)

    def _scores(self, cells: Coded, place: Place) -> Floats:
        """Each value as a number, or NaN where it is missing.

        Only those that may not be plain numbers are read one by one.
        """
        pack = struct.Struct(f"{len(cells.values)}d").pack  # three times as fast as numpy, and it refuses text
        try:
            packed = pack(*cells.values)
        except (struct.error, OverflowError):
            packed = pack(*[value if type(value) is float else np.nan for value in cells.values])
        numbers = np.frombuffer(packed).copy()
        is_plain = (abs(numbers) < 2.0**63) & (numbers != 0) & (numbers != 1)  # false and true are packed as 0 and 1
        others = (~is_plain).take(cells.codes).nonzero()[0]
        rest = cells.take(others).without_repeats()
        read = self._each_value(rest, lambda i: place(int(others[i])), self._score)
        numbers[cells.codes[others]] = np.array(read, float)[rest.codes]
        numbers[np.isin(numbers, [key for key in self._loose if type(key) is float])] = np.nan
        return numbers

    def _score(self, label: Any, is_text: bool) -> float | None:
        number = as_number(label)
        if number is None and not self.candidates(label):
            raise _Unreadable(
                "invalid", f"Without `levels`, a rating is a number, not {show(label)}.{_missing_hint(label)}"
            )
        if number is not None and type(label) is str and not is_text:
            self._normalised[label] = (label, number)
        return number


def _merged(levels: list[Any], merge: dict[str, list[Any]]) -> tuple[list[Any], list[int]]:
    """The levels after `merge`, and where each declared level went.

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
    merge: dict[str, list[Any]], position: dict[Hashable, int], levels: list[Any], joined: dict[int, str]
) -> Iterable[Problem]:
    for name, members in merge.items():
        for i, member in enumerate(members):
            pointer, found = pointer_to("merge", name, i), position.get(identity(member))
            if found is None:
                yield Problem(
                    pointer, "unknown_label", f"{show(member)} is not in levels; {did_you_mean(member, levels)}"
                )
            elif joined.setdefault(found, name) != name:
                yield Problem(pointer, "invalid", f"{show(member)} is already part of {show(joined[found])}.")

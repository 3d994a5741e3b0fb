"""Describes what each column's values show. The layouts propose their readings from this alone."""

from collections.abc import Callable, Hashable, Iterable
from itertools import pairwise
from typing import Any
from zlib import crc32

import numpy as np

from kappa_service.arrays import Flags, Floats, Ints
from kappa_service.lazy import lazy
from kappa_service.reading.dates import holds_dates
from kappa_service.reading.frame import Frame, is_filled, is_free_text, names_in
from kappa_service.reading.headings import has_role, is_about_ratings, is_attribute_name, is_id_name, is_key_name
from kappa_service.reading.layouts.resemblance import resembling
from kappa_service.reading.paths import REST, PathParts
from kappa_service.reading.source import FileRules, is_numeric, share_of, split_set, with_point
from kappa_service.study.coded import Coded
from kappa_service.study.labels import as_number, loose
from kappa_service.study.values import is_label

FEW_VALUES = 12  # as many as a scale of labels usually has
_SAMPLED_ROWS = 500
_WORDS_FROM = 1e15  # in a sample, a word stands as a number above this


class ColumnProfile:
    def __init__(self, name: str, cells: Coded, rules: FileRules, sampled_rows: Ints) -> None:
        self.name, self.cells, self.n_values, self.n_rows = name, cells, len(cells.values), len(cells)
        self._rules, self._sampled_rows = rules, sampled_rows
        self.resembles_another = False  # where ratings are free text

    @lazy
    def examples(self) -> list[tuple[Any, int]]:
        """Its values with their counts, or some dozens of them. Words for "not rated" are left out."""
        return self._rules.examples(self.cells)

    def share(self, holds: Callable[[Any], bool]) -> float:
        return share_of(self.examples, holds)

    @lazy
    def share_of_ratings(self) -> float:
        """The share of its filled cells that are levels or lists of them; or numbers, where there are no levels."""
        if self._rules.needs_text:  # Any cell could be a text, so only other columns can show it to be a rater's.
            return float(self.resembles_another)
        return self.share(lambda cell: self._rules.is_rating(cell) or self._rules.lists_levels(cell))

    @property
    def holds_ratings(self) -> bool:
        return self.share_of_ratings >= 0.5

    @lazy
    def holds_numbers(self) -> bool:
        return self.share(is_numeric) > 0.5

    @lazy
    def holds_whole_numbers(self) -> bool:
        return self.share(lambda cell: (number := as_number(cell)) is not None and number.is_integer()) > 0.9

    @property
    def holds_worded_levels(self) -> bool:
        """Tell whether it holds levels that are words, which unlike numbers do not fit by accident."""
        return self.holds_ratings and not self.holds_numbers

    @lazy
    def holds_dates(self) -> bool:
        return holds_dates(self.cells)

    @lazy
    def holds_texts(self) -> bool:
        return not self.holds_ratings and not self.holds_numbers and is_free_text(self.cells)

    @lazy
    def may_list(self) -> bool:
        """The caller said that ratings are sets; or gave no levels, and some of its short cells look like lists."""
        if self._rules.knows_ratings or self._rules.multi_label:
            return self._rules.multi_label
        return (
            self.share(lambda cell: type(cell) is str and (";" in cell or "|" in cell)) > 0.1 and not self.holds_texts
        )

    @lazy
    def vocabulary(self) -> set[Hashable]:
        """The labels in its cells, where a cell may list several."""
        cells = (split_set(cell) if type(cell) is str and self.may_list else cell for cell, _ in self.examples)
        labels = (label for cell in cells for label in (cell if type(cell) is list else [cell]))
        return {loose(label) for label in labels if is_label(label)}

    @lazy
    def may_be_labels(self) -> bool:
        """Whatever the levels, it holds numbers, or words that recur."""
        if not self.examples or self.holds_dates or self.counts_rows or is_key_name(self.name):
            return self.holds_worded_levels
        are_sets = self.may_list and len(self.vocabulary) <= len(self.examples)
        recur = self.n_values <= max(0.9 * self.n_rows, 3) and not self.holds_texts
        return self.holds_numbers or self.holds_ratings or are_sets or recur or self._rules.needs_text

    @lazy
    def may_be_ids(self) -> bool:
        """It holds words that are no levels, or whole numbers."""
        if not self.examples or self.holds_worded_levels or self.share(lambda cell: type(cell) in (list, dict, bool)):
            return False
        return self.holds_whole_numbers or not self.holds_numbers or is_id_name(self.name)

    @lazy
    def is_unique(self) -> bool:
        return self.n_values == self.n_rows and self.may_be_ids and bool(is_filled(self.cells).all())

    @lazy
    def rises(self) -> bool:
        """It holds whole numbers, each above the last."""
        return self.n_values == self.n_rows > 2 and self.holds_whole_numbers and bool((np.diff(self.sample) > 0).all())

    @lazy
    def counts_rows(self) -> bool:
        """It goes up by one a row, for longer than a rater's scores could."""
        is_long = self.n_rows > 5 or (self.share_of_ratings < 1 and self.rises and self.sample[0] in (0, 1))
        return is_long and self.rises and not np.ptp(self.sample - self._sampled_rows)

    @lazy
    def is_patterned(self) -> bool:
        """Its values come in blocks or in a cycle, as a design's do and a rater's do not."""
        codes = self.cells.codes
        if self.n_values < 2 or self.n_rows < max(2 * self.n_values, 6):
            return False
        if np.count_nonzero(codes[1:] != codes[:-1]) < self.n_values:
            return bool(np.bincount(codes).max() < 0.8 * self.n_rows)
        period = self.n_values * int(np.argmax(codes != codes[0]))
        return 2 * period <= self.n_rows and bool((codes[period:] == codes[:-period]).all())

    @lazy
    def sample(self) -> Floats:
        """Its cells in the same rows for every column, coded as by `at`."""
        return self.at(self._sampled_rows)

    def at(self, rows: Ints) -> Floats:
        """Code some cells so that columns can be compared: a number as itself, a word by a hash, and a gap as NaN."""
        codes = self.cells.codes[rows].tolist()
        coded = {code: self._as_float(self.cells.values[code]) for code in set(codes)}
        return np.fromiter(map(coded.__getitem__, codes), float, len(codes))

    def is_among(self, words: set[str]) -> Flags:
        """Tell, for each cell of the sample, whether it is one of these words."""
        return np.isin(self.sample, list(map(self._as_float, words)))

    def _as_float(self, cell: Any) -> float:
        if self._rules.looks_missing(cell):
            return np.nan
        number = as_number(with_point(cell))
        return number if number is not None else _WORDS_FROM + crc32(ascii(str(cell).casefold()).encode())


class Profile:
    """A sheet's columns, with the caller's options."""

    def __init__(
        self, frame: Frame, rules: FileRules, paths: PathParts | None = None, may_be_turned: bool = False
    ) -> None:
        self.frame, self.rules, self.paths, self.may_be_turned = frame, rules, paths or {}, may_be_turned
        # Rows at even steps could keep time with a design's cycle, so they are drawn at random, and always alike.
        self.sampled_rows = rows = np.arange(len(frame))
        if len(frame) > _SAMPLED_ROWS:
            self.sampled_rows = rows = np.unique(np.random.default_rng(0).integers(len(frame), size=_SAMPLED_ROWS))
        self.columns = {name: ColumnProfile(name, cells, rules, rows) for name, cells in frame.columns.items()}
        self.given: dict[str, Any] = rules.columns
        if rules.needs_text:
            written = {name: cells for name, cells in frame.columns.items() if not is_id_name(name)}
            for name in resembling(written):
                self.columns[name].resembles_another = True

    def __len__(self) -> int:
        return len(self.frame)

    def with_given(self, given: dict[str, Any]) -> "Profile":
        """Return the same profile, as if these were the caller's `columns`."""
        profile = Profile(self.frame.only([]), self.rules, self.paths, self.may_be_turned)
        profile.frame, profile.columns, profile.given = self.frame, self.columns, given
        return profile

    @lazy
    def free(self) -> list[ColumnProfile]:
        """The columns that hold something, and that have no role yet. One in `where` may still be a key."""
        filters = [name for name in self.rules.where if not (has_role(name, "rater") or is_id_name(name))]
        taken = {*names_in(self.given), *self.paths, REST, *filters}
        return [column for name, column in self.columns.items() if name not in taken and column.examples]

    @property
    def at_either_end(self) -> list[ColumnProfile]:
        """The free columns, without the middle of a very wide sheet, where only ratings stand."""
        return self.free[:30] + self.free[30:][-30:]

    def of_role(self, *keys: str) -> list[ColumnProfile]:
        """List the columns that are given under these keys of `columns`."""
        return [
            self.columns[name] for key in keys for name in names_in(self.given.get(key, ())) if name in self.columns
        ]

    def rating_columns(self, columns: list[ColumnProfile]) -> list[ColumnProfile]:
        """Pick those that hold the levels; or without levels, the likeliest set of them that share their labels."""
        columns = [column for column in columns if column.may_be_labels]
        rated = [column for column in columns if column.holds_ratings]
        if self.rules.needs_text:
            return rated or [column for column in columns if column.holds_texts][-1:]
        if self.rules.knows_ratings:
            return rated
        return sharing_labels(columns)


def sharing_labels(columns: list[ColumnProfile]) -> list[ColumnProfile]:
    """Group columns by their labels, with all numbers as one label, and return the group most like raters."""
    groups: list[tuple[set[object], set[ColumnProfile]]] = []
    for column in sorted(columns, key=lambda column: -len(column.vocabulary)):
        own: set[object] = {float} if column.holds_numbers else set(column.vocabulary)
        group = next((g for g in groups[:50] if 2 * len(g[0] & own) >= min(len(g[0]), len(own))), None)
        if group is None:
            groups.append(group := (set(), set()))
        group[0].update(own)
        group[1].add(column)

    def promise(group: list[ColumnProfile]) -> tuple[bool, bool, bool, int]:
        plain = [c for c in group if not (is_attribute_name(c.name) or is_id_name(c.name) or is_about_ratings(c.name))]
        return len(group) > 1, len(plain) > 1, any(likeness > 0.1 for likeness in likenesses(group)), len(plain)

    ordered = ([column for column in columns if column in group] for _, group in groups[:50])
    return max(ordered, key=promise, default=[])


def likeness(first: Floats, second: Floats) -> float:
    """Measure how far two samples go together: by Cohen's kappa, or for numbers by their correlation if higher."""
    are_known = ~np.isnan(first + second)
    first, second, n = first[are_known], second[are_known], np.count_nonzero(are_known)
    if n < 3 or not np.ptp(first) or not np.ptp(second):
        return 0.0
    ordered = np.sort(second)
    chance = (ordered.searchsorted(first, "right") - ordered.searchsorted(first)).sum() / n**2
    kappa = float((np.count_nonzero(first == second) / n - chance) / (1 - chance))
    if max(first.max(), second.max()) >= _WORDS_FROM and np.median(first + second) >= _WORDS_FROM:
        return kappa
    # Ranks, unlike the numbers themselves, are not swayed by one stray cell.
    x, y = (np.sort(numbers).searchsorted(numbers, "right").astype(float) for numbers in (first, second))
    x, y = x - x.mean(), y - y.mean()
    return max(kappa, float(x @ y / np.sqrt((x @ x) * (y @ y))))


def likenesses(columns: list[ColumnProfile]) -> list[float]:
    """Measure the likeness of each of the first columns to the next."""
    return [likeness(first.sample, second.sample) for first, second in pairwise(columns[:6])]


def names_of(columns: Iterable[ColumnProfile]) -> list[str]:
    return [column.name for column in columns]

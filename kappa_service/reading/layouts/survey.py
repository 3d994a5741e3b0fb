"""What each column's values show."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np

from kappa_service.arrays import Floats
from kappa_service.lazy import lazy
from kappa_service.reading.cells import rough_numbers
from kappa_service.reading.dates import holds_dates
from kappa_service.reading.frame import FILE, Frame, combined, is_constant_within, is_free_text
from kappa_service.reading.headings import (
    ROLES,
    has_role,
    is_attribute_name,
    is_id_name,
    is_key_name,
    is_unnamed,
    plain_name,
)
from kappa_service.reading.source import Hints, is_numeric, split_set, with_point
from kappa_service.schemas.fields import is_label
from kappa_service.study.coded import Coded
from kappa_service.study.labels import as_number, loose

_FEW_VALUES = 12
_SAMPLE = 400  # rows, spread over the sheet


class Column:
    def __init__(self, name: str, cells: Coded, survey: "Survey") -> None:
        self.name, self.cells, self._survey, self._hints = name, cells, survey, survey.hints

    @property
    def n_values(self) -> int:
        return len(self.cells.values)

    @lazy
    def some(self) -> list[Any]:
        """Up to 200 of its distinct values, without those that mean not rated."""
        values = self.cells.values
        return [value for value in values[:: len(values) // 200 + 1] if not self._hints.looks_missing(value)]

    @property
    def is_blank(self) -> bool:
        return not self.some

    @lazy
    def fit(self) -> float:
        """The share of its filled cells that are levels; without levels, numbers."""
        return self._hints.share(self.cells, self._hints.is_rating)

    @property
    def holds_ratings(self) -> bool:
        return self.fit >= 0.5

    @lazy
    def holds_numbers(self) -> bool:
        return 2 * sum(map(is_numeric, self.some)) > len(self.some)

    @lazy
    def holds_whole_numbers(self) -> bool:
        numbers = [as_number(value) for value in self.some]
        return bool(numbers) and all(number is not None and number.is_integer() for number in numbers)

    @property
    def holds_worded_levels(self) -> bool:
        """Unlike numbers, words do not fit the levels by accident."""
        return self.holds_ratings and not self.holds_numbers

    @lazy
    def holds_dates(self) -> bool:
        return holds_dates(self.cells)

    @lazy
    def is_free_text(self) -> bool:
        are_sets = self._hints.multi_label and len(self.vocabulary) <= len(self.some)
        return not (self.holds_ratings or are_sets) and is_free_text(self.cells)

    @lazy
    def may_be_ids(self) -> bool:
        kinds = set(map(type, self.some))
        is_plain = kinds <= {str, int} or (kinds <= {int, float} and self.holds_whole_numbers)
        if not (kinds and is_plain) or self.cells.has_repeats or self.holds_worded_levels:
            return False
        return (self.holds_whole_numbers or not self.holds_numbers or is_id_name(self.name)) and not self.agrees

    @lazy
    def may_be_key(self) -> bool:
        """Ids that could not as well be ratings, as a few small numbers in no order could."""
        if not self.may_be_ids or not self.holds_numbers or is_key_name(self.name) or self.is_patterned:
            return self.may_be_ids
        if self._hints.levels:
            return self.fit < 1
        if 8 <= self.n_values <= len(self.cells) / 2 and not np.ptp(np.bincount(self.cells.codes)):
            return True  # each value comes as often as the next
        first, *rest = islice(self._survey.columns.values(), 10)
        is_like_an_id = is_id_name(self.name) or (self is first and all(correlation(self, [c]) < 0.3 for c in rest))
        return self.n_values > _FEW_VALUES and is_like_an_id

    @lazy
    def agrees(self) -> bool:
        """It has few values, and often the same as another column, as one rater's do. Its heading may be anything."""

        def may_agree(column: Column) -> bool:
            is_few = 1 < column.n_values <= min(_FEW_VALUES, len(self.cells) - 2)
            return is_few and (column.holds_ratings or not self._hints.levels) and not is_key_name(column.name)

        if not may_agree(self):
            return False
        others = [column for column in islice(self._survey.columns.values(), 30) if column is not self]
        return not self.is_patterned and any(may_agree(c) and agreement(self, c) > 0.25 for c in others)

    @property
    def is_rated(self) -> bool:
        """It holds ratings, as far as can be told with levels or without."""
        return (self.holds_ratings and not self.may_be_key and not self.counts_rows) or self.agrees

    @property
    def is_criterion(self) -> bool:
        """It says which question a row answers. `question_id`, or a `question` with many values, names subjects."""
        is_named = has_role(self.name, "question") and not is_key_name(self.name)
        return is_named and (self.n_values <= _FEW_VALUES or not has_role(self.name, "subject"))

    @property
    def holds_sentences(self) -> bool:
        return not self.holds_ratings and sum(len(text) for text in self.some if type(text) is str) > 30 * len(
            self.some
        )

    @property
    def has_blanks(self) -> bool:
        return "" in self.cells.values or None in self.cells.values

    def varies_within(self, groups: Coded) -> bool:
        return not is_constant_within(self.cells, groups)

    @lazy
    def is_unique(self) -> bool:
        """It names every row."""
        return self.n_values == len(self.cells) and self.may_be_ids and not self.has_blanks

    @lazy
    def may_be_labels(self) -> bool:
        """Whatever the levels: numbers, or words that recur."""
        if self.is_blank or self.holds_dates or self.is_free_text or any(type(value) is dict for value in self.some):
            return False
        n_labels = len(self.vocabulary) if self._hints.multi_label else self.n_values
        return self.holds_numbers or self.holds_ratings or n_labels <= max(0.9 * len(self.cells), 3)

    @lazy
    def vocabulary(self) -> set[Hashable]:
        values = [split_set(v) if type(v) is str and self._hints.multi_label else v for v in self.some]
        labels = (label for value in values for label in (value if type(value) is list else [value]))
        return {loose(label) for label in labels if is_label(label)}

    @lazy
    def sample(self) -> list[Any]:
        """The cells of the same rows for every column; None where there is no rating."""
        codes = self.cells.codes[:: len(self.cells) // _SAMPLE + 1].tolist()
        read = {code: self._key(self.cells.values[code]) for code in set(codes)}
        return [read[code] for code in codes]

    def _key(self, cell: Any) -> Any:
        if self._hints.looks_missing(cell):
            return None
        number = as_number(with_point(cell))
        return number if number is not None else loose(cell) if is_label(cell) else str(cell)

    @lazy
    def numbers(self) -> Floats:
        """Those of `sample`, with NaN for the rest."""
        return np.array([cell if type(cell) is float else np.nan for cell in self.sample])

    @lazy
    def rises(self) -> bool:
        """Whole numbers, each above the last."""
        return self.is_unique and self.holds_whole_numbers and bool((np.diff(self.numbers) > 0).all())

    @lazy
    def counts_rows(self) -> bool:
        if not self.rises or len(self.cells) < 3:
            return False
        first, last = (as_number(self.cells[row]) or 0 for row in (0, -1))
        return last - first == len(self.cells) - 1 and (first in (0, 1) or len(self.cells) > 5)

    @property
    def is_row_number(self) -> bool:
        """It numbers the rows of its file, and says nothing of what they hold."""
        is_named = has_role(self.name, "index") or is_unnamed(self.name)
        return (is_named and self.holds_whole_numbers) or (self.counts_rows and not is_id_name(self.name))

    @lazy
    def is_patterned(self) -> bool:
        """Its values come in blocks or in a cycle, as a design's do and a rater's do not."""
        codes, k = self.cells.codes, self.n_values
        if k < 2 or len(codes) < max(2 * k, 6):
            return False
        in_blocks = np.count_nonzero(codes[1:] != codes[:-1]) < k
        return bool(np.bincount(codes).max() < 0.8 * len(codes)) if in_blocks else self.cycles

    @lazy
    def cycles(self) -> bool:
        codes = self.cells.codes
        period = self.n_values * int(np.argmax(codes != codes[0]))
        return 0 < 2 * period <= len(codes) and bool((codes[period:] == codes[:-period]).all())

    def spread_within(self, groups: Coded) -> float:
        """How much its cells differ within a group: the variance of scores, or the share of unlike pairs of labels."""
        sizes = np.bincount(groups.codes).astype(float)
        if self.holds_numbers and self.n_values > _FEW_VALUES:
            numbers = rough_numbers(self.cells, 0)
            deviations = numbers - (np.bincount(groups.codes, numbers) / sizes)[groups.codes]
            return float(deviations @ deviations / max(len(numbers) - len(sizes), 1))
        alike = np.bincount(combined(groups, self.cells).codes).astype(float)
        return float(1 - alike @ (alike - 1) / max(sizes @ (sizes - 1), 1))


class Survey:
    """A sheet's columns, with the caller's options. `free` are those that the caller gave no role."""

    def __init__(self, frame: Frame, hints: Hints, may_be_turned: bool = False) -> None:
        self.frame, self.hints, self.given, self.may_be_turned = frame, hints, hints.columns, may_be_turned
        self.columns = {name: Column(name, cells, self) for name, cells in frame.columns.items()}
        self._n_distinct: dict[frozenset[str], int] = {}
        keys = {"subject", "rater"} - self.given.keys()  # `where` may pick rows by either
        taken = set(names_in(self.given)) | {n for n in hints.where if not any(has_role(n, key) for key in keys)}
        self.free = [column for name, column in self.columns.items() if name not in taken and name != FILE]

    def __len__(self) -> int:
        return len(self.frame)

    def named(self, role: str) -> list[Column]:
        """The free columns whose headings suggest a role, likeliest first."""
        found = [column for column in self.free if has_role(column.name, role) and not column.is_blank]
        return sorted(found, key=lambda column: ROLES[role][plain_name(column.name)])

    @property
    def has_label_column(self) -> bool:
        """One is headed like the rating of a long sheet, and may hold it."""
        return any(c.holds_ratings if self.hints.knows_ratings else c.may_be_labels for c in self.named("label"))

    def key(self, names: Iterable[str]) -> Coded:
        columns = [self.frame.columns[name] for name in dict.fromkeys(names)]
        return columns[0] if len(columns) == 1 else combined(*columns)

    def n_distinct(self, names: Iterable[str]) -> int:
        if (key := frozenset(names)) not in self._n_distinct:
            self._n_distinct[key] = len(self.key(key).values)
        return self._n_distinct[key]

    def tell_rows_apart(self, names: Iterable[str]) -> bool:
        """With the caller's `fields`."""
        return self.n_distinct([*names, *self.fields]) == len(self)

    def leads_sets_of_rows(self, column: Column) -> bool:
        """Whatever its heading, it looks like an id that repeats: it comes first, and its many values recur alike."""
        first = next((c for c in self.free if not c.counts_rows), None)
        is_other = is_attribute_name(column.name) or has_role(column.name, "condition") or column.holds_dates
        if column is not first or is_other or not column.may_be_key or not 8 <= column.n_values <= len(self) / 1.5:
            return False
        return not np.ptp(np.bincount(column.cells.codes)) or column.n_values**2 >= 2 * len(self)

    @property
    def fields(self) -> list[str]:
        """The caller's columns that tell rows apart, beside the subject and the rater."""
        named = [self.given[key] for key in ("question", "round") if key in self.given]
        return [name for name in [*named, *self.hints.where] if name in self.columns]


def names_in(roles: Any) -> list[str]:
    """Every column that `columns`, or a part of it, names."""
    if isinstance(roles, str):
        return [roles]
    return [name for part in (roles.values() if isinstance(roles, dict) else roles) for name in names_in(part)]


def names_of(columns: Iterable[Column]) -> list[str]:
    return [column.name for column in columns]


def finest(columns: Iterable[Column]) -> Column | None:
    return max(columns, key=lambda column: column.n_values, default=None)


def correlation(column: Column, others: Sequence[Column]) -> float:
    """With the mean of the others; 0 where it cannot be told."""
    rest = np.array([other.numbers for other in others[:20]]).reshape(-1, len(column.numbers))
    n_known = np.isfinite(rest).sum(0)
    rows = np.isfinite(column.numbers) & (n_known > 0)
    own, mean = column.numbers[rows], np.nansum(rest, 0)[rows] / n_known[rows]
    if len(own) < 3 or not own.std() or not mean.std():
        return 0.0
    return float(np.corrcoef(own / own.std(), mean / mean.std())[0, 1])


def agreement(first: Column, second: Column) -> float:
    """Cohen's kappa on the sample, only for telling what columns are."""
    pairs = [pair for pair in zip(first.sample, second.sample, strict=True) if None not in pair]
    if not pairs:
        return 0.0
    own, other = map(Counter, zip(*pairs, strict=True))
    chance = sum(count * other[label] for label, count in own.items()) / len(pairs) ** 2
    return (sum(a == b for a, b in pairs) / len(pairs) - chance) / (1 - chance) if chance < 1 else 0.0


def likeness(first: Column, second: Column) -> float:
    return correlation(first, [second]) if first.holds_numbers and second.holds_numbers else agreement(first, second)

"""Fields for bulk data. Each checks a whole array at once; a field per cell would be 25 times as slow."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from operator import countOf, itemgetter
from typing import Any

import numpy as np

from kappa_service.arrays import Floats, Ints
from kappa_service.problems import Problem, Refusal, counted, pointer_to, refusal, refuse_any, show
from kappa_service.schemas.fields import LABEL, NAME, Strict, invalid
from kappa_service.study.coded import Coded, Coder, Place, batches, encode, encode_labels, flattened, may_be_scores
from kappa_service.study.data import LARGEST_COUNT, Grid, Records, checked_names
from kappa_service.study.rounds import with_blanks_as_first
from kappa_service.study.values import is_number

_OPTIONAL_KEYS = ("cluster", "group", "round")
_CELL = {"anyOf": [*LABEL["anyOf"], {"type": "array", "items": LABEL}, {"type": "null"}]}
_CELLS = {"type": "array", "items": _CELL}
_COUNTS = {"type": "array", "items": {"type": "integer", "minimum": 0}}


def _filled_list(value: Any, expected: str) -> list[Any]:
    if type(value) is not list:
        invalid(expected, value)
    if not value:
        raise refusal("", "wrong_shape", f"The list is empty; expected {expected}.")
    return value


def _row_lengths(rows: list[Any], keys: Iterable[Any]) -> Ints:
    if countOf(map(type, rows), list) < len(rows):
        raise Refusal(
            Problem(pointer_to(key), "wrong_shape", f"Expected a list, not {show(row)}.")
            for key, row in zip(keys, rows, strict=True)
            if type(row) is not list
        )
    is_even = countOf(map(len, rows), len(rows[0])) == len(rows)
    return np.full(len(rows), len(rows[0])) if is_even else np.fromiter(map(len, rows), np.intp, len(rows))


def _check_same_length(lengths: Ints, key: Callable[[int], Any], advice: str) -> None:
    refuse_any(
        Problem(
            pointer_to(key(i)),
            "wrong_shape",
            f"{counted(lengths[i], 'cell')}, but the first has {lengths[0]}. {advice}",
        )
        for i in (lengths != lengths[0]).nonzero()[0]
    )


def checked_counts(cells: Coded, place: Place) -> Floats:
    faults = {
        code: ("invalid", _why_no_count(cell))
        for code, cell in enumerate(cells.values)
        if not (is_number(cell) and 0 <= cell <= LARGEST_COUNT and cell == int(cell))
    }
    refuse_any(cells.blame(faults, place))
    counts = np.array(cells.values, float).take(cells.codes)
    if counts.sum() > LARGEST_COUNT:
        raise refusal("", "limit", f"The counts add up to more than {LARGEST_COUNT:,}, past which they are not exact.")
    return counts


def _why_no_count(cell: Any) -> str:
    if is_number(cell) and 0 < cell < LARGEST_COUNT:
        return (
            f"{show(cell)} is not a whole number. Send counts, not proportions or percentages: "
            "standard errors depend on how many subjects there were."
        )
    return f"Expected a count from 0 to 10^15, not {show(cell)}."


class GridField(Strict):
    def __init__(self, description: str) -> None:
        shapes = [{"type": "array", "items": _CELLS}, {"type": "object", "additionalProperties": _CELLS}]
        super().__init__(description, {"oneOf": shapes})

    def read(self, value: Any) -> Grid:
        if isinstance(value, Grid):
            return value
        by_rater = type(value) is dict
        lists = _filled_list(list(value.values()) if by_rater else value, "a row per subject, or a list per rater")
        lengths = _row_lengths(lists, value if by_rater else range(len(lists)))
        cells = encode_labels(flattened(lists))
        if not by_rater:
            return Grid(cells, lengths)
        raters = list(value)
        _check_same_length(lengths, raters.__getitem__, "Use null where a rater gave no rating.")
        by_row = cells.codes.reshape(len(raters), lengths[0]).T.ravel()
        return Grid(replace(cells, codes=by_row), np.full(lengths[0], len(raters)), raters)


class RecordsField(Strict):
    def __init__(self, description: str) -> None:
        keys = {"subject": NAME, "rater": NAME, "label": _CELL, **dict.fromkeys(_OPTIONAL_KEYS, NAME)}
        record = {"type": "object", "required": ["subject", "rater", "label"], "properties": keys}
        super().__init__(description, {"type": "array", "items": record})

    def read(self, value: Any) -> Records:
        records = value if isinstance(value, Records) else self._columns(_filled_list(value, "a list of records"))
        return Records(
            checked_names(records.subject, "/{}/subject".format),
            checked_names(records.rater, "/{}/rater".format),
            records.label,
            records.cluster and checked_names(records.cluster, "/{}/cluster".format),
            records.group and checked_names(records.group, "/{}/group".format),
            records.round and checked_names(with_blanks_as_first(records.round, records.rater), "/{}/round".format),
        )

    def _columns(self, records: list[Any]) -> Records:
        coders, n_keys = {key: Coder() for key in ("subject", "rater", "label")}, 0
        try:
            coders["label"].is_sound = not may_be_scores(map(itemgetter("label"), records))
            for batch in batches(records):
                n_keys += sum(map(len, batch))
                for key, coder in coders.items():
                    coder.add(list(map(itemgetter(key), batch)))
        except (KeyError, TypeError):
            raise Refusal(self._malformed(records)) from None
        subject, rater, label = (
            coder.coded() if coder.is_sound else encode_labels(list(map(itemgetter(key), records)))
            for key, coder in coders.items()
        )
        keys = _OPTIONAL_KEYS if n_keys > 3 * len(records) else ()
        optional = {key: encode([record.get(key) for record in records]) for key in keys}
        given = {key: cells for key, cells in optional.items() if cells.values != [None]}
        return Records(subject.without_repeats(), rater.without_repeats(), label, **given)

    @staticmethod
    def _malformed(records: list[Any]) -> Iterator[Problem]:
        for i, record in enumerate(records):
            if type(record) is not dict:
                yield Problem(
                    f"/{i}", "invalid", f"Expected an object with subject, rater and label, not {show(record)}."
                )
                continue
            for key in ("subject", "rater", "label"):
                if key not in record:
                    yield Problem(f"/{i}/{key}", "required", f"This record has no `{key}`.")


class CountsField(Strict):
    """Rows of counts, all of one length."""

    def __init__(self, description: str) -> None:
        super().__init__(description, {"type": "array", "items": _COUNTS})

    def read(self, value: Any) -> Floats:
        if not isinstance(value, Grid):
            value = GridField("").read(_filled_list(value, "rows of counts"))
        _check_same_length(value.lengths, int, "Every row needs a count for each level.")
        width = int(value.lengths[0])
        counts = checked_counts(value.cells.without_repeats(), lambda cell: pointer_to(*divmod(cell, width)))
        return counts.reshape(len(value.lengths), width)


class PerRow(Strict):
    """A list with an id for each row."""

    def __init__(self, description: str, spec: dict[str, Any] | None = None) -> None:
        super().__init__(description, spec or {"type": "array", "items": NAME})

    def read(self, value: Any) -> Any:
        cells = value if isinstance(value, Coded) else encode(_filled_list(value, "a list"))
        return self.check(cells)

    def check(self, cells: Coded) -> Any:
        return checked_names(cells, "/{}".format)


class Frequencies(PerRow):
    def __init__(self, description: str) -> None:
        super().__init__(description, _COUNTS)

    def check(self, cells: Coded) -> Floats:
        return checked_counts(cells, "/{}".format)


class DistinctNames(PerRow):
    def read(self, value: Any) -> Any:
        """A file's reader may give names that are made on demand, and distinct as made."""
        is_made = isinstance(value, Sequence) and type(value) not in (list, str, tuple)
        return value if is_made else super().read(value)

    def check(self, cells: Coded) -> list[Any]:
        names: Coded = super().check(cells)
        if len(names.values) < len(names):
            seen: dict[int, int] = {}
            raise Refusal(
                Problem(f"/{i}", "invalid", f"{show(names[i])} is listed twice.")
                for i, code in enumerate(names.codes.tolist())
                if seen.setdefault(code, i) != i
            )
        return list(map(names.values.__getitem__, names.codes.tolist()))

"""Ratings that are numbers on a continuous scale, with no list of levels."""

import struct
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np

from kappa_service.arrays import Floats, Ints, distinct
from kappa_service.limits import check_limit
from kappa_service.problems import Problem, refusal, show
from kappa_service.results.base import Value
from kappa_service.stats.distances import Distance, metrics
from kappa_service.stats.fit import Estimator
from kappa_service.study.coded import Coded, Place
from kappa_service.study.kinds.base import Kind, check_not_negative
from kappa_service.study.labels import (
    NOT_RATED,
    LabelReader,
    Merge,
    Unreadable,
    as_number,
    loose,
    missing_hint,
    read_each_value,
)
from kappa_service.study.options import Options, is_named
from kappa_service.study.values import is_label


class ContinuousScores(Kind):
    coefficient = "icc"
    why_coefficient = "The scores are continuous."

    def __init__(self, scores: Floats) -> None:
        super().__init__([], scores)

    @classmethod
    def option_problems(cls, options: Options) -> Iterator[Problem]:
        weights_of_scale = "ratio" if options.scale == "ratio" else "quadratic"
        if options.weights is not None and not is_named(options.weights, weights_of_scale):
            message = "Continuous scores are compared by their squared difference. For other weights, send `levels`."
            yield Problem("/weights", "invalid_weights", message)

    @classmethod
    def read(cls, cells: Coded, place: Place, reader: LabelReader, options: Options) -> tuple[Self, Ints]:
        numbers = (
            _corrected(cells, place, reader, options.merge) if options.merge else _as_numbers(cells, place, reader)
        )
        rated = (~np.isnan(numbers)).nonzero()[0]
        examples, ranks = distinct(numbers.take(rated))
        codes = np.full(len(numbers), NOT_RATED)
        codes[rated] = ranks
        scores = numbers.take(rated.take(examples))
        if len(scores) and scores[0] < 0:
            check_not_negative(scores, options, place(int((numbers[cells.codes] == scores[0]).argmax())))
        return cls(scores), codes.take(cells.codes)

    def label(self, value: int) -> Value:
        return float(self.positions[value])

    def metric(self, scale: str, totals: Floats) -> Distance:
        if scale != "ratio":
            return metrics.quadratic(self.positions)
        remedy = "Round the scores, or use the interval scale, which has no such limit."
        check_limit("distinct_values", len(self), "distinct values on a ratio scale", remedy, "/scale")
        return metrics.from_weights("ratio", self.positions)

    def check_suits(self, estimator: Estimator) -> None:
        if not estimator.own_metric:
            message = f"{estimator.title} needs `levels`. For continuous scores, use krippendorff."
            raise refusal("/levels", "required", message)

    def narrowed(self, used: Ints) -> tuple[Self, Ints]:
        """Keep the used scores, and also the two extreme ones, since their gap is the unit of distance."""
        kept = np.union1d(used, [self.positions.argmin(), self.positions.argmax()])
        return type(self)(self.positions[kept]), kept


def _corrected(cells: Coded, place: Place, reader: LabelReader, merge: Merge) -> Floats:
    """Read scores, with each member of `merge` taken as the number that it is joined to, such as 44 as 4."""
    meant = {loose(member): as_number(name) for name, members in merge.items() for member in members}
    corrected = np.array([meant.get(loose(value)) if is_label(value) else None for value in cells.values], float)
    stays = np.isnan(corrected)
    others = [value if stay else None for value, stay in zip(cells.values, stays.tolist(), strict=True)]
    return np.where(stays, _as_numbers(replace(cells, values=others, has_repeats=True), place, reader), corrected)


def _as_numbers(cells: Coded, place: Place, reader: LabelReader) -> Floats:
    """Return each distinct value as a number, or NaN where it is missing.

    Only those that may not be plain numbers are read one by one.
    """
    pack = struct.Struct(f"{len(cells.values)}d").pack  # It is three times as fast as numpy, and it refuses text.
    try:
        packed = pack(*cells.values)
    except (struct.error, OverflowError):
        packed = pack(*[value if type(value) is float else np.nan for value in cells.values])
    numbers = np.frombuffer(packed).copy()
    is_plain = (abs(numbers) < 2.0**63) & (numbers != 0) & (numbers != 1)  # False and true are packed as 0 and 1.
    others = (~is_plain).take(cells.codes).nonzero()[0]
    rest = cells.take(others).without_repeats()
    read = read_each_value(rest, lambda i: place(int(others[i])), partial(_as_score, reader))
    numbers[cells.codes[others]] = np.array(read, float)[rest.codes]
    numbers[np.isin(numbers, reader.missing_numbers)] = np.nan
    return numbers


def _as_score(reader: LabelReader, label: Any, is_text: bool) -> float | None:
    number = as_number(label)
    if number is None and not reader.candidates(label):
        raise Unreadable("invalid", f"Without `levels`, a rating is a number, not {show(label)}.{missing_hint(label)}")
    if number is not None and type(label) is str and not is_text:
        reader.note_reading(label, number)
    return number

"""Ratings that are free text, such as transcripts or short answers, and are compared by their edit distance."""

import unicodedata
from collections.abc import Iterator
from functools import partial
from typing import Any, Self

import numpy as np

from kappa_service.arrays import Floats, Ints
from kappa_service.lazy import lazy
from kappa_service.limits import LIMITS, check_limit, past_limit
from kappa_service.problems import Problem, refusal, show
from kappa_service.results.base import Value
from kappa_service.stats.distances import Distance
from kappa_service.stats.distances.edits import FEWEST_PARTNERS, EditDistance, as_words
from kappa_service.stats.fit import Estimator
from kappa_service.study.coded import Coded, Place
from kappa_service.study.kinds.base import Kind
from kappa_service.study.labels import NOT_RATED, LabelReader, Unreadable, read_each_value
from kappa_service.study.options import Options
from kappa_service.study.ratings import Ratings
from kappa_service.study.values import as_key, is_label


class Texts(Kind):
    why_coefficient = "Each rating is free text, and texts that need few edits to match get credit."

    def __init__(self, texts: list[str], unit: str) -> None:
        super().__init__([], np.arange(1.0, len(texts) + 1))
        self._texts, self._unit = texts, unit

    @classmethod
    def option_problems(cls, options: Options) -> Iterator[Problem]:
        for name, value in (("levels", options.levels), ("weights", options.weights), ("merge", options.merge or None)):
            if value is not None:
                message = f"Free text is compared by its edit distance, so it takes no `{name}`."
                yield Problem(f"/{name}", "invalid", message)

    @classmethod
    def read(cls, cells: Coded, place: Place, reader: LabelReader, options: Options) -> tuple[Self, Ints]:
        cells, missing = cells.without_repeats(), {"", *map(_tidied, options.missing)}
        given = read_each_value(cells, place, partial(_as_text, missing))
        texts = sorted(set(given) - {None})
        number = {None: NOT_RATED} | {text: i for i, text in enumerate(texts)}
        return cls(texts, options.unit or "characters"), np.array([number[t] for t in given], np.intp)[cells.codes]

    def check_size(self, ratings: Ratings) -> None:
        n_met = np.maximum(ratings.each(ratings.sizes) / 2, FEWEST_PARTNERS)
        pairs = float(self.edit_distance.lengths[ratings.level] ** 2 @ n_met)
        remedy = "Send fewer texts, or cut long ones into sentences"
        remedy += "." if self._unit == "words" else ', or compare words with `unit: "words"`.'
        check_limit("text_pairs", pairs, f"pairs of {self._unit} to compare", remedy, "/scale")

    def label(self, value: int) -> Value:
        return self._texts[value]

    @property
    def has_exact_matches(self) -> bool:
        return True

    @lazy
    def edit_distance(self) -> EditDistance:
        return EditDistance(as_words(self._texts) if self._unit == "words" else self._texts)

    @lazy
    def _metric(self) -> Distance:
        """It is kept, so that all the groups of a study share one matrix."""
        return self.edit_distance.exact_if_quick()

    def metric(self, scale: str, totals: Floats) -> Distance:
        return self._metric

    def metric_name(self, scale: str) -> str:
        return f"{self._unit.removesuffix('s')}-edit"

    def metric_in_words(self, scale: str) -> str:
        words = f"the Levenshtein distance in {self._unit}, divided by the longer text's length"
        if n := self._metric.n_partners:
            words += f" (with chance estimated from {n} random partners for each text)"
        return words

    def check_suits(self, estimator: Estimator) -> None:
        if not estimator.own_metric:
            raise refusal(
                "/scale", "invalid", f"{estimator.title} needs `levels`. For free text, the estimator is krippendorff."
            )


def _tidied(label: Any) -> str:
    """Take out what nobody can see: how accents are encoded, and the amount and kind of space."""
    return " ".join(unicodedata.normalize("NFC", as_key(label)).split())


def _as_text(missing: set[str], label: Any, is_text: bool) -> str | None:
    """Return a cell's text, or None if it is not rated. A short answer may well be a number."""
    if label is None:
        return None
    if not is_label(label):
        raise Unreadable("invalid", f"Expected a text or null, not {show(label)}.")
    if len(text := _tidied(label)) > LIMITS.text_length:
        amount = f"This text has {len(text):,} characters"
        raise Unreadable("limit", past_limit("text_length", amount, "Cut it into parts.").problems[0].message)
    return None if text in missing else text

"""Ratings that are one of a list of levels, in an order or not."""

from typing import ClassVar, Self

import numpy as np

from kappa_service.arrays import Floats, Ints
from kappa_service.lazy import lazy
from kappa_service.problems import refusal
from kappa_service.results.base import Label, Value
from kappa_service.stats.distances import Distance, metrics
from kappa_service.stats.fit import Estimator
from kappa_service.study.coded import Coded, Place
from kappa_service.study.kinds.base import NUMERIC_SCALES, Kind, check_not_negative
from kappa_service.study.labels import LabelReader, as_number
from kappa_service.study.options import Options, Weights, is_named

_WEIGHTS_OF_SCALE = {"nominal": "unweighted", "interval": "quadratic", "ratio": "ratio"}


class Categories(Kind):
    is_categorical = True
    default_interval = "smoothed"
    coefficient: ClassVar[str | None] = None

    @classmethod
    def of(cls, reader: LabelReader, options: Options) -> Self:
        """Return the kind that the request declares. Unlike other kinds, it does not depend on the ratings."""
        return cls.placed(reader.levels, options)

    @classmethod
    def placed(cls, levels: list[Label], options: Options) -> Self:
        """Place the levels at their own values on a numeric scale, and otherwise one step apart."""
        if options.scale not in NUMERIC_SCALES:
            return cls(levels, np.arange(1.0, len(levels) + 1))
        positions = np.array([as_number(level) for level in levels])
        if len(set(positions.tolist())) < len(positions):
            raise refusal("/levels", "duplicate_level", "Two levels have the same value.")
        check_not_negative(positions, options, "/levels")
        return cls(levels, positions)

    @classmethod
    def read(cls, cells: Coded, place: Place, reader: LabelReader, options: Options) -> tuple[Self, Ints]:
        codes = reader.levels_of(cells, place)
        return cls.of(reader, options), codes

    def label(self, value: int) -> Value:
        return self.levels[value]

    def metric(self, scale: str, totals: Floats) -> Distance:
        return metrics.Ordinal(totals) if scale == "ordinal" else self.weighted_distance(_WEIGHTS_OF_SCALE[scale])

    def weighted_distance(self, weights: Weights) -> Distance:
        """Return the distance for these weights. It is kept, so that all the groups of a study share one matrix."""
        key = weights if isinstance(weights, str) else id(weights)
        if key not in self._distances:
            self._distances[key] = weights, metrics.from_weights(weights, self.positions)
        return self._distances[key][1]

    @lazy
    def _distances(self) -> dict[str | int, tuple[Weights, Distance]]:
        """An array of weights is kept beside its distance, so that no other array can take its id."""
        return {}

    def scale_in_words(self, scale: str) -> str:
        return f"{len(self.levels):,} {'categories' if scale == 'nominal' else 'ordered levels'}"

    def check_suits(self, estimator: Estimator) -> None:
        """Accept any estimator, since all of them were made for such ratings."""


class WithOwnDistance(Categories):
    """Levels that come with a distance, which alpha takes as its metric and a kappa as its default weights."""

    def weighted_distance(self, weights: Weights) -> Distance:
        is_own = is_named(weights, self.default_weights)
        return self.metric("nominal", np.zeros(0)) if is_own else super().weighted_distance(weights)

    def metric_name(self, scale: str) -> str:
        return self.default_weights

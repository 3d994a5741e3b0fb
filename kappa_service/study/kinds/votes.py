"""Ratings that are votes between two systems, each with the order in which the two were shown."""

from typing import Self

import numpy as np

from kappa_service.arrays import Floats, Ints
from kappa_service.results.base import Value
from kappa_service.stats.distances import Distance
from kappa_service.stats.estimators.votes import OUTCOME, SIDE, vote_distance
from kappa_service.stats.fit import Estimator
from kappa_service.study.coded import Coded, Place
from kappa_service.study.kinds.base import Kind
from kappa_service.study.labels import LabelReader
from kappa_service.study.options import Options, Weights, is_named

CHOICES = ["first", "tie", "second"]


class SidedVotes(Kind):
    """Its nine values are those of stats/estimators/votes.py. They are no levels that a caller could name."""

    default_interval = "smoothed"

    def __init__(self) -> None:
        super().__init__([], np.arange(1.0, len(SIDE) + 1))

    @classmethod
    def read(cls, cells: Coded, place: Place, reader: LabelReader, options: Options) -> tuple[Self, Ints]:
        raise TypeError("A vote takes several cells, which study/votes.py reads.")

    def label(self, value: int) -> Value:
        return CHOICES[1 - int((SIDE[value] or 1) * OUTCOME[value])]

    def metric(self, scale: str, totals: Floats) -> Distance:
        return vote_distance(1)

    def weighted_distance(self, weights: Weights) -> Distance:
        return vote_distance(1 if is_named(weights, "unweighted") else 0.5)

    def check_suits(self, estimator: Estimator) -> None:
        """No request can choose the estimator of votes."""

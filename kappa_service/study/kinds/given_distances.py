"""Ratings that are levels, with the caller's own difference between each two of them."""

from collections.abc import Iterator
from typing import Self

from kappa_service.arrays import Floats
from kappa_service.problems import Problem, counted, refusal
from kappa_service.stats.distances import Distance, Tabulated
from kappa_service.study.kinds.categories import WithOwnDistance
from kappa_service.study.labels import LabelReader
from kappa_service.study.options import Options


class GivenDistances(WithOwnDistance):
    default_weights = "custom"
    why_weights = "The distances between levels are the ones that you gave."
    coefficient = "krippendorff"
    why_coefficient = "The levels come with their own distances."

    _distance: Distance

    @classmethod
    def option_problems(cls, options: Options) -> Iterator[Problem]:
        if options.weights is not None:
            yield Problem("/weights", "invalid", "Send either `distances` or `weights`, not both.")

    @classmethod
    def of(cls, reader: LabelReader, options: Options) -> Self:
        kind, given = super().of(reader, options), options.distances
        assert given is not None
        if len(given) != len(kind):
            message = f"These distances are for {counted(len(given), 'level')}, but the scale has {len(kind)}."
            raise refusal("/distances", "wrong_shape", message)
        kind._distance = Tabulated(given / given.max())  # Alpha is the same in any unit, and p_o is now a share.
        return kind

    def metric(self, scale: str, totals: Floats) -> Distance:
        return self._distance

    def metric_in_words(self, scale: str) -> str:
        return "a custom difference function"

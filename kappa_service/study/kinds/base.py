"""What a kind of rating has to say for itself: how it is read, measured and described."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar, Literal, Self

import numpy as np
from scipy import sparse

from kappa_service.arrays import Floats, Ints
from kappa_service.problems import Problem, refusal
from kappa_service.results.base import Label, Value
from kappa_service.stats.distances import Distance
from kappa_service.stats.fit import Estimator
from kappa_service.study.coded import Coded, Place
from kappa_service.study.labels import LabelReader
from kappa_service.study.options import Options, Weights, is_named
from kappa_service.study.ratings import Ratings

NUMERIC_SCALES = ("interval", "ratio")
ORDERED_SCALES = ("ordinal", *NUMERIC_SCALES)


def _gives_partial_credit(options: Options) -> bool:
    return options.weights is not None and not is_named(options.weights, "unweighted")


def scale_of(options: Options) -> str:
    """Return the request's scale. Where it names none, weights for near misses or `off_scale` imply an order."""
    return options.scale or ("ordinal" if _gives_partial_credit(options) or options.off_scale else "nominal")


class Kind(ABC):
    """The distinct values that one study's ratings can take. A rating is stored as the number of its value.

    The defaults are those of a kind that has nothing but a distance, so a new kind opts in to each analysis that needs
    more: tables need `is_categorical`, figures by level need `levels`, and means need an ordered scale.
    """

    is_categorical: ClassVar[bool] = False  # A rating is exactly one of `levels`, so it can be tabulated and weighted.
    default_interval: ClassVar[Literal["smoothed", "jackknife"]] = "jackknife"  # A prior needs levels to spread over.
    coefficient: ClassVar[str | None] = "krippendorff"  # that of a report; None leaves it to the design of the study
    why_coefficient: ClassVar[str] = ""
    default_weights: ClassVar[str] = "unweighted"  # or the name of the kind's own distance
    why_weights: ClassVar[str] = ""
    places_every_value: ClassVar[bool] = True  # On an ordered scale, no entry of `positions` is NaN.

    def __init__(self, levels: list[Label], positions: Floats) -> None:
        self.levels = levels  # those that a rating can name, after `merge`
        self.positions = positions  # of each value: its number on a numeric scale, and otherwise 1, 2, 3...

    def __len__(self) -> int:
        return len(self.positions)

    @classmethod
    def option_problems(cls, options: Options) -> Iterator[Problem]:
        """Yield a problem for each option that this kind cannot honour."""
        yield from ()

    @classmethod
    @abstractmethod
    def read(cls, cells: Coded, place: Place, reader: LabelReader, options: Options) -> tuple[Self, Ints]:
        """Return the values that these cells hold, and each cell's number among them or else `NOT_RATED`."""

    def check_size(self, ratings: Ratings) -> None:  # noqa: B027
        """Refuse ratings whose distances would take too long. Most kinds have no such limit."""

    @property
    def has_exact_matches(self) -> bool:
        """Whether it means anything to count the ratings that are the very same."""
        return bool(self.levels)

    @abstractmethod
    def label(self, value: int) -> Value:
        """Return a value as the caller would write it."""

    @abstractmethod
    def metric(self, scale: str, totals: Floats) -> Distance:
        """Return the distance that Krippendorff's alpha uses, given how many ratings have each value."""

    def weighted_distance(self, weights: Weights) -> Distance | None:
        """Return the distance that the kappas use, or None where they share alpha's."""
        return None

    def metric_name(self, scale: str) -> str:
        """Return what an answer's `metric` calls the distance."""
        return scale

    def metric_in_words(self, scale: str) -> str:
        """Return what a paper's methods section calls the distance."""
        return f"the {scale} metric"

    def scale_in_words(self, scale: str) -> str | None:
        """Return what the scale had, such as "4 ordered levels", for a paper's methods section."""
        return None

    @abstractmethod
    def check_suits(self, estimator: Estimator) -> None:
        """Refuse an estimator that has no meaning for such ratings."""

    @property
    def members(self) -> "sparse.csr_array[np.float64] | None":
        """A matrix with a 1 where a value (row) holds a level (column), or None if no value holds several levels."""
        return None

    def narrowed(self, used: Ints) -> tuple[Self, Ints] | None:
        """Return the kind for a part of the study that has only these values, and the values that it keeps.

        Distances keep their unit. None means that the part keeps every value.
        """
        return None


def problems_unless_nominal(options: Options, message: str) -> Iterator[Problem]:
    """Yield a problem for weights or an ordered scale, which a kind with a distance of its own cannot honour."""
    if _gives_partial_credit(options) or scale_of(options) != "nominal":
        yield Problem("/weights" if _gives_partial_credit(options) else "/scale", "invalid", message)


def check_not_negative(positions: Floats, options: Options, pointer: str) -> None:
    if len(positions) and positions.min() < 0 and (options.scale == "ratio" or is_named(options.weights, "ratio")):
        message = f"A ratio scale or ratio weights cannot hold {positions.min():g}. Use the interval scale."
        raise refusal(pointer, "invalid", message)

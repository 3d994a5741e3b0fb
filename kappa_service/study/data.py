"""A request's data, typed: one of the four shapes, and the lists that go with its rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kappa_service.arrays import Floats, Ints, starts_of
from kappa_service.problems import pointer_to, refuse_any, show
from kappa_service.study.coded import Coded, Place
from kappa_service.study.options import Fields
from kappa_service.study.values import is_name

LARGEST_COUNT = 10**15  # whole numbers are exact in a float up to 2**53
SHAPES = ("ratings", "records", "table", "counts")


@dataclass(frozen=True)
class Grid:
    """The cells of a request's `ratings`, row by row, with the length of each row."""

    cells: Coded
    lengths: Ints
    raters: list[Any] | None = None  # set where the data came as a list per rater
    is_anonymous: bool = False  # a cell's column says nothing of who rated

    def place(self, cell: int) -> str:
        if self.raters is not None:
            row, column = divmod(cell, len(self.raters))
            return pointer_to("ratings", self.raters[column], row)
        starts = starts_of(self.lengths)
        row = int(starts.searchsorted(cell, "right")) - 1
        return pointer_to("ratings", row, cell - starts[row])


@dataclass(frozen=True)
class Records:
    """A request's `records` as columns, one for each key."""

    subject: Coded
    rater: Coded
    label: Coded
    cluster: Coded | None = None
    group: Coded | None = None
    round: Coded | None = None


@dataclass(frozen=True, eq=False)
class Data:
    """Each field is the request's field of that name. None means that it was left out."""

    ratings: Grid | None = None
    records: Records | None = None
    table: Floats | None = None
    counts: Floats | None = None
    frequencies: Floats | None = None
    subjects: Sequence[Any] | None = None
    clusters: Coded | None = None
    groups: Coded | None = None

    @classmethod
    def of(cls, fields: Fields) -> "Data":
        return cls(**{name: value for name, value in fields.items() if name in cls.__dataclass_fields__})

    @property
    def shapes(self) -> list[str]:
        """The shapes that were sent, of which there should be one."""
        return [shape for shape in SHAPES if getattr(self, shape) is not None]

    @property
    def per_row(self) -> dict[str, Floats | Sequence[Any] | Coded]:
        """The lists with a value for each row that were sent, by name."""
        lists = {name: getattr(self, name) for name in ("frequencies", "subjects", "clusters", "groups")}
        return {name: values for name, values in lists.items() if values is not None}


def checked_names(names: Coded, place: Place) -> Coded:
    """Refuse ids that are not strings or integers, and return the rest with 7 and "7" as one id."""
    kinds = set(map(type, names.values))
    if kinds == {str} or (kinds == {int} and max(names.values) < 2**63 and min(names.values) > -(2**63)):
        return names
    faults = {
        code: (
            "invalid",
            "This id is blank." if name is None else f"An id is a string or an integer, not {show(name)}.",
        )
        for code, name in enumerate(names.values)
        if not is_name(name)
    }
    refuse_any(names.blame(faults, place))
    numbers = {str(int(name)): int(name) for name in names.values if type(name) is not str}
    return names.mapped(lambda name: numbers.get(name, name) if type(name) is str else int(name))

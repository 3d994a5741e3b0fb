"""What a layout proposes, and the plan that comes of it, which is plain data: the options `format` and `columns`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from kappa_service.problems import Choice, show, show_some
from kappa_service.reading.frame import Frame, names_in
from kappa_service.reading.layouts.profile import Profile
from kappa_service.reading.source import FileRules, Source
from kappa_service.results.base import Notice

Roles = dict[str, Any]  # as the option `columns` holds them
MAY_SHARE = ("group", "cluster")  # a site may be part of a subject's id too
OF_SUBJECTS = frozenset({"subject", "cluster", "group", "ignore"})
OF_RATINGS = OF_SUBJECTS | {"rater", "label", "question", "round", "gold", "candidates"}


class Standing(IntEnum):
    POSSIBLE = 1  # offered as a choice, and never taken unasked
    LIKELY = 2  # the ordinary reading of such columns
    SHOWN = 3  # the values have a structure that would hardly come about under another layout


@dataclass(frozen=True)
class Branch:
    """One answer to one open point of a reading."""

    label: str
    columns: Roles
    options: dict[str, Any] = field(default_factory=dict)  # other than `columns`, such as `duplicates`
    notices: list[Notice] = field(default_factory=list)


@dataclass(frozen=True)
class Fork:
    """The answers to one point, the likeliest first. The first is taken unless there is a `doubt` to put."""

    branches: list[Branch]
    doubt: str = ""


@dataclass(frozen=True)
class Proposal:
    format: str
    standing: Standing
    forks: list[Fork]  # a whole reading takes one branch of each
    support: float = 0  # orders the choices of one standing, and never decides between them


@dataclass(frozen=True)
class Plan:
    format: str
    columns: Roles
    notices: list[Notice] = field(default_factory=list)
    other_readings: list[Choice] = field(default_factory=list)  # offered beside its questions

    @property
    def options(self) -> dict[str, Any]:
        single = {key: self.columns[key][0] for key in ("subject", "label") if len(self.columns.get(key, ())) == 1}
        return {"format": self.format, "columns": self.columns | single}

    @property
    def roles(self) -> dict[str, str]:
        """The key of `columns` that holds each column."""
        keys = sorted(self.columns, key=lambda key: key not in MAY_SHARE)
        return {name: key for key in keys for name in names_in(self.columns[key])}


@dataclass(frozen=True)
class Layout:
    format: str
    roles: frozenset[str]  # the keys of `columns` that it has room for
    propose: Callable[[Profile], Iterable[Proposal]]
    read: Callable[[Frame, Plan, FileRules], Source]


def settled(label: str = "", doubt: str = "", /, **columns: Any) -> Fork:
    """Make a fork with one branch."""
    return Fork([Branch(label, columns)], doubt)


def left_out(names: list[str], why: str) -> list[Notice]:
    message = f"Left out {show_some(names)}: {why}. `columns` says which column is which."
    return [Notice("columns_left_out", message)] if names else []


def joined(names: Iterable[str]) -> str:
    return " with ".join(map(show, names))


def subject_clause(names: list[str]) -> str:
    return f"named by {joined(names)}" if names else "named by its row"

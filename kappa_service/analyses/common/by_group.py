"""The loop over a study's groups, which any analysis can go round."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypedDict

import numpy as np

from kappa_service.arrays import Ints, starts_of
from kappa_service.limits import check_limit
from kappa_service.results.base import Name
from kappa_service.study.natural_order import first_days, natural_order
from kappa_service.study.study import Study


class GroupFields(TypedDict):
    group: Name
    start: str | None


class GroupKey(NamedTuple):
    code: int
    name: Name
    start: str | None  # its first day, where every group is a day, a week or a month

    def fields(self) -> GroupFields:
        """Return the fields of a result that say which group it is about."""
        return GroupFields(group=self.name, start=self.start)


def in_natural_order(names: Sequence[Name], pointer: str) -> list[GroupKey]:
    """Return the groups in the order in which every answer lists them."""
    check_limit("groups", len(names), "groups", "Group more coarsely, such as by week in place of day.", pointer)
    starts: Sequence[str | None] = first_days(names) or [None] * len(names)
    return [GroupKey(code, names[code], starts[code]) for code in natural_order(names)]


def each_group(study: Study) -> Iterator[tuple[GroupKey, Study | None]]:
    """Yield each group with its part of the study, or with None if it has no rating there."""
    if (groups := study.groups) is None:
        return
    rows, starts = groups.codes.argsort(kind="stable"), starts_of(np.bincount(groups.codes, None, len(groups.names)))
    for group in in_natural_order(groups.names, study.pointer):
        own: Ints = rows[starts[group.code] : starts[group.code + 1]]
        yield group, study.select(own) if len(own) else None

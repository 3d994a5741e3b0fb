"""Groups as a forest plot, and dates as a trend."""

import math
from collections.abc import Sequence
from datetime import date
from functools import reduce
from itertools import groupby, pairwise
from typing import Any

from kappa_service.render import svg
from kappa_service.render.axis import Axis
from kappa_service.render.dots import Dot, DotPlot
from kappa_service.render.lists import shortlist
from kappa_service.render.svg import BLUE, ORANGE, PALE_BLUE
from kappa_service.render.xy_plot import XyPlot
from kappa_service.results.base import Figure
from kappa_service.results.groups import Group, Homogeneity, WithinGroups
from kappa_service.words import listed, name_of, p_value, quoted, signed, span

_MOST_DATE_TICKS = 5
_MOST_WITH_DOTS = 60


def verdict_on_groups(test: Homogeneity | None) -> str:
    if test is None or test.p_value is None:
        return "Too few of the groups can be judged to tell whether they differ."
    if test.low_groups:
        names = listed(quoted(test.low_groups), most=4)
        return f"Agreement in {names} is lower than in the rest by more than chance explains."
    if test.p_value < 0.05:
        return f"The groups differ by more than chance explains ({p_value(test.p_value)})."
    return f"The differences between the groups could be chance ({p_value(test.p_value)})."


def forest(groups: Sequence[Group], within: WithinGroups | None) -> DotPlot:
    """In the groups' own order, unless there are so many that only the lowest are shown."""
    shown, cut = shortlist(
        groups,
        "groups",
        lambda group: None if group.reason else group.kappa,
        lambda group: group.n_subjects,
        lambda group: (
            {"group": group.group, "n_subjects": group.n_subjects, "kappa": group.kappa}
            | dict(zip(("lower", "upper"), _limits(group), strict=True), reason=group.reason)
        ),
    )
    dots = [
        Dot(name_of(group.group), None, None, (f"{group.n_subjects:,}",), group.reason, "not judged")
        if group.reason
        else Dot(name_of(group.group), group.kappa, group.bootstrap_ci, (f"{group.n_subjects:,}",))
        for group in (shown if cut else groups)
    ]
    if within:
        n_subjects = sum(group.n_subjects for group in groups)
        dots.append(Dot("Within groups", within.kappa, within.bootstrap_ci, (f"{n_subjects:,}",), is_total=True))
    return DotPlot("Group", "Agreement", dots, ("Subjects",), cut, rule=within.kappa if within else None)


def by_group(groups: Sequence[Any], title: str, value: str, limits: str, size: str = "n_subjects") -> DotPlot:
    """Plot one figure of any analysis' groups. `value`, `limits` and `size` are paths such as "labelled.f1"."""

    def at(group: Any, path: str) -> Any:
        return reduce(lambda part, name: getattr(part, name, None), path.split("."), group)

    shown, cut = shortlist(
        groups,
        "groups",
        lambda group: at(group, value),
        lambda group: at(group, size),
        lambda group: {"group": group.group, size: at(group, size), value: at(group, value)},
    )
    dots = [
        Dot(name_of(group.group), at(group, value), at(group, limits), (f"{at(group, size):,}",))
        for group in (shown if cut else groups)
    ]
    if value != "difference":
        return DotPlot("Group", title, dots, ("Subjects",), cut)
    ends = [end for dot in dots if dot.limits for end in (dot.limits.lower, dot.limits.upper)]
    scale = Axis.around([-0.1, 0.1, *ends, *(dot.value for dot in dots)])
    return DotPlot("Group", title, dots, ("Subjects",), cut, scale=scale, write=signed)


def _limits(group: Group) -> tuple[Figure, Figure]:
    return (group.bootstrap_ci.lower, group.bootstrap_ci.upper) if group.bootstrap_ci else (None, None)


def trend(groups: Sequence[Group], within: WithinGroups | None, y_title: str) -> XyPlot | None:
    """None unless the groups are dates. The line and its band break at a date that cannot be judged."""
    dated = [(date.fromisoformat(group.start).toordinal(), group) for group in groups if group.start]
    if len(dated) < 2:
        return None
    judged = [group for group in groups if not group.reason]
    x_axis = Axis(dated[0][0], dated[-1][0], 1)
    y_axis = Axis.of_kappas(value for group in judged for value in (group.kappa, _limits(group)[0]))
    x, y = x_axis.x, y_axis.y

    bands, lines = [], []
    for is_gap, days in groupby(dated, lambda day: bool(day[1].reason) or day[1].kappa is None):
        if is_gap:
            continue
        run = list(days)
        points = [(x(day), y(group.kappa or 0)) for day, group in run]
        bands.append(_band([(day, group) for day, group in run if span(group.bootstrap_ci)], x_axis, y_axis))
        lines += [svg.line(*start, *end, BLUE, 2) for start, end in pairwise(points)]
        if len(dated) <= _MOST_WITH_DOTS or len(run) == 1:
            lines += [f'<circle cx="{cx}" cy="{cy}" r="4" fill="{BLUE}" stroke="#fff"/>' for cx, cy in points]
    if within and within.kappa is not None:
        lines.insert(0, svg.line("0", y(within.kappa), "100%", y(within.kappa), ORANGE, 1.5, dashed=True))
    return XyPlot(x_axis, y_axis, _date_ticks(dated), "", y_title, "".join(bands), "".join(lines))


def _band(run: Sequence[tuple[int, Group]], x_axis: Axis, y_axis: Axis) -> str:
    if len(run) == 1:
        (day, group), *_ = run
        lower, upper = (y_axis.y(limit or 0) for limit in _limits(group))
        return svg.line(x_axis.x(day), lower, x_axis.x(day), upper, PALE_BLUE, 8)
    outline = [(day, _limits(group)[0]) for day, group in run] + [(day, _limits(group)[1]) for day, group in run[::-1]]
    corners = " ".join(f"{x_axis.share(day):.4f},{1 - y_axis.share(limit or 0):.4f}" for day, limit in outline)
    return f'<svg viewBox="0 0 1 1" preserveAspectRatio="none"><polygon points="{corners}" fill="{PALE_BLUE}"/></svg>'


def _date_ticks(dated: Sequence[tuple[int, Group]]) -> list[tuple[float, str]]:
    """Groups' own names, far enough apart not to overlap."""
    gap = math.floor((dated[-1][0] - dated[0][0]) / _MOST_DATE_TICKS)
    ticks: list[tuple[float, str]] = []
    for day, group in dated:
        if not ticks or day - ticks[-1][0] >= gap:
            ticks.append((day, name_of(group.group)))
    return ticks

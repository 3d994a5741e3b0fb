"""The rows that `where` keeps, and the groups of `columns.group`."""

from typing import Any

import numpy as np

from kappa_service.arrays import Flags
from kappa_service.problems import Choice, did_you_mean, pointer_to, refusal, show, show_some
from kappa_service.reading.cells import joined_ids
from kappa_service.reading.choices import ask
from kappa_service.reading.dates import holds_dates, periods
from kappa_service.reading.frame import Frame, as_text, match_name
from kappa_service.reading.source import Hints
from kappa_service.schemas.fields import is_label, is_name
from kappa_service.study.coded import Coded
from kappa_service.study.labels import loose

NO_GROUP = "(blank)"


def kept(frame: Frame, hints: Hints) -> Frame:
    """The rows that `where` keeps."""
    if not hints.where:
        return frame
    keep = np.logical_and.reduce([_matches(frame, name, wanted, hints) for name, wanted in hints.where.items()])
    if not keep.any():
        raise refusal("/where", "invalid", "No row meets all of these conditions.")
    return frame.take(keep.nonzero()[0])


def _matches(frame: Frame, given: str, wanted: list[Any], hints: Hints) -> Flags:
    """A value is matched as it is typed, or else leniently. With `period`, a date is also matched by its period."""
    pointer = pointer_to("where", given)
    name = frame.find(given, pointer)
    views = [frame.columns[name].mapped(lambda cell: cell if is_label(cell) else as_text(cell))]
    if hints.period and holds_dates(views[0]):
        views.insert(0, periods(frame, name, hints))
    keep = np.zeros(len(frame), bool)
    for view in views:
        typed = {as_text(cell): code for code, cell in enumerate(view.values)}
        near = {loose(value) for value in wanted if as_text(value) not in typed}
        codes = [typed[as_text(value)] for value in wanted if as_text(value) in typed]
        codes += [code for code, cell in enumerate(view.values if near else ()) if loose(cell) in near]
        keep |= np.isin(view.codes, codes)
        found = {loose(view.values[code]) for code in codes}
        wanted = [value for value in wanted if loose(value) not in found]
    if wanted:
        message = f"No row has {show(wanted[0])} in {show(name)}; {did_you_mean(wanted[0], views[0].values)}"
        raise refusal(pointer, "invalid", message)
    return keep


def group_columns(frame: Frame, hints: Hints) -> dict[str, Coded]:
    """Each column of `columns.group`, with dates as periods."""
    names = [frame.find(name, "/columns/group") for name in hints.columns.get("group", ())]
    dated = [name for name in names if holds_dates(frame.columns[name])]
    filtered = [frame.columns[name] for given in hints.where if (name := match_name(given, frame.columns))]
    for option in ("period", "date_order"):
        if getattr(hints, option) and not dated and not any(map(holds_dates, filtered)):
            found = f"; {show_some(names)} holds none" if names else ""
            raise refusal(f"/{option}", "invalid", f"`{option}` needs a column of dates in `columns.group`{found}.")
    if not hints.period and (timed := [name for name in dated if _has_times(frame.columns[name])]):
        choices = [Choice(f"By {period}", {"period": period}) for period in ("week", "day", "month")]
        raise ask(f"{show(timed[0])} holds times. Set `period` to group them by day, week or month.", choices)
    return {name: periods(frame, name, hints) if name in dated else one_spelling(frame.columns[name]) for name in names}


def _has_times(column: Coded) -> bool:
    return any(":" in cell and "00:00:00" not in cell for cell in map(as_text, column.values[:20]))


def one_spelling(column: Coded) -> Coded:
    first: dict[str, Any] = {}
    return column.mapped(
        lambda cell: first.setdefault(as_text(cell).casefold(), cell if is_name(cell) else as_text(cell))
    )


def groups(columns: dict[str, Coded]) -> Coded | None:
    """A group for each row, such as "2026-W11 / en"."""
    named = [column.mapped(lambda cell: NO_GROUP if cell == "" else cell) for column in columns.values()]
    return joined_ids(named) if named else None

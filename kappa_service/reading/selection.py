"""Applies `skip_rows` and `where`, and makes the groups of `columns.group`."""

from datetime import date
from typing import Any

import numpy as np

from kappa_service.arrays import Flags
from kappa_service.problems import Choice, did_you_mean, pointer_to, refusal, show, show_some
from kappa_service.reading.cells import as_labels, joined_ids
from kappa_service.reading.choices import ask
from kappa_service.reading.dates import days_in, holds_dates, periods
from kappa_service.reading.frame import Frame, as_text, cells_that, match_name
from kappa_service.reading.source import FileRules
from kappa_service.schemas.file_options import Condition
from kappa_service.study.coded import Coded
from kappa_service.study.labels import as_number, loose
from kappa_service.study.natural_order import NO_GROUP
from kappa_service.study.spellings import spelling_key
from kappa_service.study.values import is_label, is_name


def without_skipped_rows(frame: Frame, rules: FileRules) -> Frame:
    is_skipped = np.zeros(len(frame), bool)
    for file, rows in rules.skip_rows.items():
        titles = frame.files.values if frame.files else []
        if file and file not in titles:
            message = f"With several files, name one of {show_some(titles)}. With one, send a plain list of rows."
            raise refusal(pointer_to("skip_rows", file), "invalid", message)
        is_in_file = frame.files.codes == titles.index(file) if frame.files and file else True
        is_skipped |= np.isin(frame.rows, rows) & is_in_file
    return frame.take(np.flatnonzero(~is_skipped)) if rules.skip_rows else frame


def kept(frame: Frame, rules: FileRules) -> Frame:
    """Keep the rows that meet every condition of `where`."""
    named = [match_name(name, frame.columns) for name in [*rules.columns.get("group", ()), *rules.where]]
    for option in ("period", "date_order"):
        if getattr(rules, option) and all(name and not holds_dates(frame.columns[name]) for name in named):
            raise refusal(f"/{option}", "invalid", f"`{option}` needs a column of dates in `columns.group` or `where`.")
    if not rules.where:
        return frame
    keep = np.ones(len(frame), bool)
    for given, condition in rules.where.items():
        name = frame.find(given, pointer := pointer_to("where", given))
        if condition.values:
            keep &= _is_among(frame, name, condition.values, rules, pointer) != condition.excludes
        else:
            keep &= _is_within(frame, name, condition, rules)
    if not keep.any():
        raise refusal("/where", "invalid", "No row meets all of these conditions.")
    return frame.take(keep.nonzero()[0])


def _is_within(frame: Frame, name: str, condition: Condition, rules: FileRules) -> Flags:
    """Test each row against a range of days or of numbers, which includes both ends. A blank is in no range."""
    low, high = condition.low, condition.high
    if isinstance(low or high, date):
        cells = days_in(frame, name, rules)
    else:
        cells = as_labels(frame, [name], frame.columns[name], FileRules(decimal=rules.decimal))
        numbers = [None if rules.looks_missing(cell) else as_number(cell) for cell in cells.values]
        for code, cell in enumerate(cells.values):
            if numbers[code] is None and not rules.looks_missing(cell):
                row = int(np.argmax(cells.codes == code))
                raise frame.bad_cell(row, name, f"{show(cell)} is no number, so it is in no range.")
        cells = Coded(cells.codes, numbers)
    return cells_that(cells, lambda x: x is not None and (low is None or low <= x) and (high is None or x <= high))


def _is_among(frame: Frame, name: str, wanted: list[Any], rules: FileRules, pointer: str) -> Flags:
    """Match each value as it is typed, or else leniently. With `period`, a date is also matched by its period."""
    views = [frame.columns[name].mapped(lambda cell: cell if is_label(cell) else as_text(cell))]
    if rules.period and holds_dates(views[0]):
        views.insert(0, periods(frame, name, rules))
    keep = np.zeros(len(frame), bool)
    for view in views:
        typed = {as_text(cell): code for code, cell in enumerate(view.values)}
        near = {loose(value) for value in wanted if as_text(value) not in typed}
        codes = [typed[as_text(value)] for value in wanted if as_text(value) in typed]
        codes += [code for code, cell in enumerate(view.values if near else ()) if loose(cell) in near]
        keep |= np.isin(view.codes, codes)
        matched = {loose(view.values[code]) for code in codes} | {""}  # a file need not have blanks to leave out
        wanted = [value for value in wanted if loose(value) not in matched]
    if wanted:
        message = f"No row has {show(wanted[0])} in {show(name)}; {did_you_mean(wanted[0], views[0].values)}"
        raise refusal(pointer, "invalid", message)
    return keep


def group_columns(frame: Frame, rules: FileRules) -> dict[str, Coded]:
    """Give each column of `columns.group`, with dates as periods."""
    names = [frame.find(name, "/columns/group") for name in rules.columns.get("group", ())]
    dated = [name for name in names if holds_dates(frame.columns[name])]
    if not rules.period and (timed := [name for name in dated if _has_times(frame.columns[name])]):
        choices = [Choice(f"By {period}", {"period": period}) for period in ("week", "day", "month")]
        raise ask(f"{show(timed[0])} holds times. Set `period` to group them by day, week or month.", choices)
    return {name: periods(frame, name, rules) if name in dated else one_spelling(frame.columns[name]) for name in names}


def _has_times(column: Coded) -> bool:
    return any(":" in cell and "00:00:00" not in cell for cell in map(as_text, column.values[:20]))


def one_spelling(column: Coded) -> Coded:
    first: dict[Any, Any] = {}
    return column.mapped(
        lambda cell: first.setdefault(spelling_key(as_text(cell)), cell if is_name(cell) else as_text(cell))
    )


def groups(columns: dict[str, Coded]) -> Coded | None:
    """Name each row's group, such as "2026-W11 / en"."""
    named = [column.mapped(lambda cell: NO_GROUP if cell == "" else cell) for column in columns.values()]
    return joined_ids(named) if named else None

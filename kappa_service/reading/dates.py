"""A column of dates as days, ISO weeks or months."""

import re
from datetime import date
from typing import Any

import numpy as np

from kappa_service.problems import Choice, show
from kappa_service.reading.choices import ask
from kappa_service.reading.frame import Frame
from kappa_service.reading.source import FileRules
from kappa_service.study.coded import Coded

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?![\d.])")
_DAY_AND_NAME = re.compile(r"(?:[A-Za-z]+,? )?(\d\d?)[-. ]+([A-Za-z]{3})[a-z]*[-., ]+(\d{4}|\d\d)(?![\d:])")
_NAME_AND_DAY = re.compile(r"(?:[A-Za-z]+,? )?([A-Za-z]{3})[a-z]*\.? +(\d\d?)\b.{1,20}?\b(\d{4})(?!\d)")
_ORDERS = {"day-first": "The day comes first", "month-first": "The month comes first"}


def as_date(cell: Any, order: str = "day-first") -> date | None:
    """Read the day as it is written, whatever time and zone follow it."""
    if type(cell) is not str:
        return None
    if match := _YEAR_FIRST.match(cell):
        year, month, day = match.groups()
    elif match := _YEAR_LAST.match(cell):
        day, month, year = match.group(1, 3, 4) if order == "day-first" else match.group(3, 1, 4)
    elif match := _DAY_AND_NAME.match(cell):
        day, month, year = match.groups()
    elif match := _NAME_AND_DAY.match(cell):
        month, day, year = match.groups()
    else:
        return None
    try:
        number = int(month) if month.isdecimal() else _MONTHS.index(month.lower()) + 1
        return date(int(year) + 2000 * (len(year) == 2), number, int(day))
    except ValueError:
        return None


def is_date(cell: Any) -> bool:
    return any(as_date(cell, order) for order in _ORDERS)


def holds_dates(column: Coded) -> bool:
    cells = [cell for cell in column.values[:20] if cell not in ("", None)]
    return 2 * sum(map(is_date, cells)) > len(cells)


def periods(frame: Frame, name: str, rules: FileRules) -> Coded:
    """Name each row's period as 2026-03-09, 2026-W11 or 2026-03, which sort in time. A blank stays blank."""
    return days_in(frame, name, rules).mapped(lambda day: _period(day, rules.period))


def days_in(frame: Frame, name: str, rules: FileRules) -> Coded:
    """Read a column as dates, with None for a blank. Ask whether the day or the month comes first, if either could."""
    column = frame.columns[name].mapped(lambda cell: "" if rules.is_missing(cell) else _without_time(cell))
    orders = [rules.date_order] if rules.date_order else list(_ORDERS)
    readings = {order: [as_date(cell, order) for cell in column.values] for order in orders}
    days = min(readings.values(), key=lambda days: days.count(None))
    for code, (cell, day) in enumerate(zip(column.values, days, strict=True)):
        if day is None and cell != "":
            fault = f"{show(cell)} is not a date like the others, such as 2026-03-09."
            raise frame.bad_cell(int(np.argmax(column.codes == code)), name, fault)
    for other in readings.values():
        if other != days and other.count(None) == days.count(None):
            cell = next(cell for cell, one, two in zip(column.values, days, other, strict=True) if one != two)
            message = f"In {show(name)}, does {show(cell)} have the day or the month first? Set `date_order`."
            raise ask(message, [Choice(label, {"date_order": order}) for order, label in _ORDERS.items()])
    return Coded(column.codes, days, has_repeats=True)


def _without_time(cell: Any) -> Any:
    """Cut the time off an ISO date, so that a million times are parsed as a few hundred days."""
    return (
        cell[:10] if type(cell) is str and cell[10:11] in "T " and cell[:4].isdecimal() and cell[7:8] == "-" else cell
    )


def _period(day: date | None, period: str | None) -> str:
    if day is None:
        return ""
    if period == "week":
        return "{}-W{:02}".format(*day.isocalendar()[:2])
    return day.isoformat()[: 7 if period == "month" else 10]

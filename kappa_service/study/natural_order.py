"""The natural order of the names of groups or rounds, and the dates that they may stand for."""

import calendar
import re
from collections.abc import Sequence
from datetime import date, datetime

from kappa_service.results.base import Name

NO_GROUP = "(blank)"  # the group of a file's rows that name none

_NUMBER = re.compile(r"[-+]?[0-9]*\.?[0-9]+")
_WEEK = re.compile(r"[0-9]{4}-W[0-9]{2}")
_DATE_FORMATS = "%Y-%m-%d", "%Y-%m", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%b %Y", "%B %Y", "%d %b %Y"
_CALENDARS = calendar.month_name, calendar.month_abbr, calendar.day_name, calendar.day_abbr


def natural_order(names: Sequence[Name]) -> list[int]:
    """Return the places of the names in the order in which a person would list them.

    Numbers go by value; dates, months and weekdays by the calendar; and other text with "site 2" before "site 10".
    The rows that name no group come last.
    """
    if NO_GROUP in names:
        named = [i for i, name in enumerate(names) if name != NO_GROUP]
        return [*(named[i] for i in natural_order([names[i] for i in named])), names.index(NO_GROUP)]
    texts, places = [str(name).casefold() for name in names], range(len(names))
    if days := first_days(names):
        return sorted(places, key=lambda i: days[i] or "")
    if all(map(_NUMBER.fullmatch, texts)):
        return sorted(places, key=lambda i: (float(texts[i]), _by_parts(texts[i])))
    for words in ([word.casefold() for word in words] for words in _CALENDARS):
        if set(texts) <= set(words):
            return sorted(places, key=lambda i: words.index(texts[i]))
    return sorted(places, key=lambda i: (_by_parts(texts[i]), str(names[i])))


def _by_parts(text: str) -> list[tuple[int, str]]:
    """Return a sort key of text and runs of digits in turn, in which the runs compare as numbers."""
    parts = re.split(r"([0-9]+)", text)
    return [(len(part.lstrip("0")), part.lstrip("0")) if i % 2 else (0, part) for i, part in enumerate(parts)]


def first_days(names: Sequence[Name]) -> list[str | None] | None:
    """Return each name's first day if all are days, ISO weeks (2026-W11) or months in one sure format, or else None.

    The rows with no date are a group with no start, and do not keep the others from being dates.
    """
    texts = [str(name) for name in names if name != NO_GROUP]
    readings = {days for form in (None, *_DATE_FORMATS) if (days := _read(texts, form))}
    if len(readings) != 1:
        return None
    starts = iter(readings.pop())
    return [None if name == NO_GROUP else next(starts).isoformat() for name in names]


def _read(texts: list[str], form: str | None) -> tuple[date, ...] | None:
    """Read the texts as dates in a `strptime` form, or as ISO weeks without one. Return None if any does not fit."""
    try:
        if form:
            return tuple(datetime.strptime(text, form).date() for text in texts)
        return tuple(map(date.fromisoformat, texts)) if all(map(_WEEK.fullmatch, texts)) else None
    except ValueError:
        return None

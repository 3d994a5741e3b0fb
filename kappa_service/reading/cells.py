"""Turns a sheet's text cells into ids, numbers and sets of labels."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from kappa_service.arrays import Floats
from kappa_service.limits import LIMITS
from kappa_service.problems import Choice
from kappa_service.reading.frame import Frame, as_text, check_cells, combined, side_by_side
from kappa_service.reading.source import FileRules, split_set, with_point
from kappa_service.study.coded import Coded, batches
from kappa_service.study.labels import as_number

_WHOLE_IDS = re.compile(r"(?:(?:0|-?[1-9][0-9]{0,17}+)\n)++")
_MARKED = re.compile(r"[+-]?[0-9][0-9.,'\s]*")
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9][0-9]{{0,2}}(?:[{group}'\s][0-9]{{3}})+(?:[{mark}][0-9]+)?")
    for mark, group in (".,", ",.")
}
_PLAIN = {mark: re.compile(rf"[+-]?[0-9]+(?:[{mark}][0-9]*)?") for mark in ".,"}


def as_ids(column: Coded) -> Coded:
    """Whole numbers become integers, so that rater 2 comes before rater 10, as in JSON. A blank becomes null."""
    values = column.values
    if not column.is_text:
        return column
    if not (values and all(values)):
        return column.mapped(lambda value: None if value == "" else value)
    if not _WHOLE_IDS.fullmatch(f"{values[0]}\n"):
        return column
    joined = "\n".join(map(str, values)) + "\n"
    is_whole = _WHOLE_IDS.fullmatch(joined) and joined.count("\n") == len(values)
    return replace(column, values=list(map(int, values))) if is_whole else column


def joined_ids(columns: list[Coded]) -> Coded:
    """Return the ids in one column, or in several as "story 3 / system b". They are blank only where every part is."""
    if len(columns) == 1:
        return as_ids(columns[0])
    key = combined(*columns)
    parts = [map(list(map(as_text, c.values)).__getitem__, c.codes[key.values].tolist()) for c in columns]
    names = [" / ".join(texts) if any(texts) else None for texts in zip(*parts, strict=True)]
    if len(set(names)) < len(names):  # a part holds the joining mark itself
        names = [name and f"{name} ({i + 1})" for i, name in enumerate(names)]
    return Coded(key.codes, names, is_text=True)


def labels_in(frame: Frame, names: list[str], rules: FileRules) -> Coded:
    """Read the cells of these columns as labels, row by row."""
    check_cells(len(frame) * len(names))
    columns = [frame.columns[name] for name in names]
    if rules.read_as:
        columns = [column.mapped(rules.relabelled) for column in columns]
    if rules.levels is None and not rules.needs_text and (rules.decimal or _usual_mark(frame)) == ".":
        columns = list(map(_as_scores, columns))
    return as_labels(frame, names, side_by_side(columns), rules)


def _as_scores(column: Coded) -> Coded:
    """Parse continuous scores in bulk, since a million of them as text would take several times as long."""
    if not column.is_text or len(column.values) <= LIMITS.levels:
        return column
    numbers = as_floats(column.values, with_commas=False)
    values = numbers.tolist()
    for code in np.flatnonzero(np.isnan(numbers)).tolist():
        values[code] = column.values[code]
    return replace(column, values=values, has_repeats=True)


def as_floats(values: list[Any], with_commas: bool = True) -> Floats:
    """Read each value as a number, or as NaN. `with_commas` takes a comma for a decimal mark."""

    def parsed(batch: Sequence[Any]) -> Sequence[float | None]:
        with suppress(ValueError, TypeError):
            numbers = [float(cell or "nan") for cell in batch]
            if "_" not in "".join(batch) and np.nanmax(np.abs([0, *numbers])) < 1e100:
                return numbers
        return [as_number(with_point(cell) if with_commas else cell) for cell in batch]

    return np.concatenate([np.array(parsed(batch), float) for batch in batches(values)] or [np.zeros(0)])


def as_labels(frame: Frame, names: list[str], cells: Coded, rules: FileRules) -> Coded:
    """Split sets, or settle the decimal mark. `cells` are the named columns, row by row."""

    def as_set(cell: Any) -> Any:
        is_whole = type(cell) is not str or rules.is_missing(cell) or rules.is_level(cell)
        return cell if is_whole else list(map(rules.relabelled, split_set(cell)))

    if rules.multi_label:
        return cells.mapped(as_set)
    are_words = rules.needs_text or (rules.levels is not None and all(type(level) is str for level in rules.levels))
    if are_words or not cells.is_text:
        return cells
    return _with_decimal_point(frame, names, cells, rules, are_counts=False)


def as_counts(frame: Frame, names: list[str], cells: Coded, rules: FileRules, blank: int | None) -> Coded:
    def count(cell: Any) -> Any:
        return blank if cell in ("", None) else cell if (number := as_number(cell)) is None else number

    return _with_decimal_point(frame, names, cells, rules, are_counts=True).mapped(count)


def _usual_mark(frame: Frame) -> str:
    return "," if frame.delimiter == ";" else "."


def _with_decimal_point(frame: Frame, names: list[str], cells: Coded, rules: FileRules, are_counts: bool) -> Coded:
    """Rewrite numbers with a decimal point. 1,234 is read only where the sheet or the caller settles what it is."""
    usual = _usual_mark(frame)
    texts = [value for value in cells.values if type(value) is str]
    marks = "," if (rules.decimal or usual) == "." else ".,"
    if not re.search(rf"[0-9][{marks}' \xa0\u202f][0-9]", "\n".join(texts)):
        return cells
    numbers = [text for text in texts if _MARKED.fullmatch(text)]
    readings = {mark: [_read(text, mark) for text in numbers] for mark in ".,"}
    mark = rules.decimal or min((usual, *".,"), key=lambda mark: readings[mark].count(None))
    other = ".,".replace(mark, "")
    if not rules.decimal and readings[mark].count(None) == readings[other].count(None):
        unsure = [text for text in numbers if other in text]
        if unsure and not (are_counts and not all(text.endswith("000") for text in unsure)):
            row, column = divmod(int(np.argmax(cells.codes == cells.values.index(unsure[0]))), len(names))
            doubt = f'is {unsure[0]} a decimal, or thousands? Set `decimal` to "." or ",".'
            choices = (Choice("A decimal", {"decimal": other}), Choice("Thousands", {"decimal": mark}))
            raise frame.bad_cell(row, names[column], doubt, "ambiguous", *choices)
    read = dict(zip(numbers, readings[mark], strict=True))
    return cells.mapped(lambda cell: (read.get(cell) or cell) if type(cell) is str else cell)


def _read(text: str, mark: str) -> str | None:
    if _PLAIN[mark].fullmatch(text):
        return text.replace(mark, ".")
    return re.sub(rf"[^0-9{mark}+-]", "", text).replace(mark, ".") if _GROUPED[mark].fullmatch(text) else None


def rough_numbers(column: Coded | None, size: int) -> Floats:
    """Read counts for display and detection, which validation checks later. Without a column, each is 1."""
    return np.ones(size) if column is None else np.nan_to_num(as_floats(column.values)).clip(0, 1e12)[column.codes]

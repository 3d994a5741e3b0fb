"""Amazon Mechanical Turk: a batch's results as CSV, with a row for each assignment."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from kappa_service.arrays import Flags
from kappa_service.problems import show
from kappa_service.reading.files import bad_file
from kappa_service.reading.frame import (
    Frame,
    as_text,
    cells_that,
    check_cells,
    combined,
    is_filled,
    is_free_text,
    match_name,
)
from kappa_service.reading.inputs import Inputs
from kappa_service.reading.source import FileRules
from kappa_service.reading.tools.annotations import Asked, Export, left_out
from kappa_service.reading.tools.collecting import ExportFiles, after_prefix, has_columns, parsed_cell, rows_where
from kappa_service.reading.tools.listed_regions import listed_drawing, with_regions
from kappa_service.study.coded import Coded

_HIT, _WORKER = "HITId", "WorkerId"
_NUMBERED = re.compile(r"(.*?)[-_. ]?(\d{1,4})(\D*)")
_IMAGE_SIZE = ".inputImageProperties."  # Crowd HTML Elements write this beside the regions of an image
_TICKS = {"true": True, "false": False, "": None}


def recognises(inputs: Inputs) -> bool:
    table = inputs.tables[0]
    names_tasks = has_columns(table, _HIT) or bool(after_prefix(table.names, "Input."))
    return names_tasks and has_columns(table, _WORKER) and bool(after_prefix(table.names, "Answer."))


def read(inputs: Inputs) -> Export:
    files = ExportFiles(inputs.required_tables())
    shown = after_prefix(inputs.tables[0].names, "Input.")
    files.require("MTurk", _WORKER, *([] if shown and not has_columns(inputs.tables[0], _HIT) else [_HIT]))
    frame = files.rows(abridge=shown)
    hit, worker = match_name(_HIT, frame.columns), frame.find(_WORKER, "/file")
    is_done, is_rejected = is_filled(frame.columns[worker]), _is_rejected(frame)
    frame = rows_where(frame, is_done & ~is_rejected)
    given = after_prefix(frame.columns, "Input.")
    export = Export("An MTurk batch", files.annotations(frame, hit, worker, list(given), []))
    export.notices = left_out(int((is_done & is_rejected).sum()), "rejected assignment")
    answers = {}
    for heading, name in after_prefix(frame.columns, "Answer.").items():
        for key, cells in _unpacked(name, frame.columns[heading]):
            question = re.sub(r"(?<=.)\.labels?$", "", key)
            answers[question], export.headings[heading] = cells, question if key == name else name
    for name, cells in answers.items():
        size = [
            answers[key] for side in ("width", "height") if (key := name.split(".")[0] + _IMAGE_SIZE + side) in answers
        ]
        if drawing := listed_drawing(name, _with_regions(name, cells), size=size):
            export.drawings[name] = drawing
        elif _IMAGE_SIZE not in name:
            export.asked[name] = Asked(_with_sets(cells, inputs.rules), may_be_text=True)
    _join_ticks(export)
    _join_items(export, {numbered[2] for name in given.values() if (numbered := _NUMBERED.fullmatch(name[:100]))})
    return export


def _with_regions(name: str, cells: Coded) -> Coded:
    try:
        return replace(cells, values=list(map(with_regions, cells.values)))
    except ValueError as error:
        raise bad_file(f"A list of regions in {show(name)} is not of the form expected: {str(error)[:200]}.") from None


def _is_rejected(frame: Frame) -> Flags:
    """Flag the rows that are rejected, or marked for it in the file, which is how a requester rejects many."""
    is_rejected = np.zeros(len(frame), bool)
    if status := match_name("AssignmentStatus", frame.columns):
        is_rejected |= cells_that(frame.columns[status], lambda cell: as_text(cell).casefold() == "rejected")
    if marks := match_name("Reject", frame.columns):
        is_rejected |= is_filled(frame.columns[marks])
    return is_rejected


def _unpacked(name: str, column: Coded) -> Iterator[tuple[str, Coded]]:
    """Yield a column's answers by name. A whole form may be one cell of JSON, whose keys then stand for columns."""
    cells = [None if cell == "{}" else parsed_cell(cell) for cell in column.values]  # {} is a box left blank
    if name.casefold() != "taskanswers":
        yield name, replace(column, values=cells, has_repeats=True).without_repeats()
        return
    forms = [dict(_leaves(cell[0] if type(cell) is list and cell else cell)) for cell in cells]
    keys = dict.fromkeys(key for form in forms for key in form if key)
    check_cells(len(keys) * len(column))
    for key in keys:
        yield key, replace(column, values=[form.get(key) for form in forms], has_repeats=True).without_repeats()


def _leaves(value: Any, *path: str) -> Iterator[tuple[str, Any]]:
    if type(value) is not dict or len(path) > 5:
        yield ".".join(path), value
        return
    for key, inner in value.items():
        yield from _leaves(inner, *path, key)


def _with_sets(cells: Coded, rules: FileRules) -> Coded:
    """Split the cells in which checkboxes that share a name are joined with bars."""

    def is_joined(cell: Any) -> bool:
        return type(cell) is str and "|" in cell and not rules.is_level(cell)

    if not any(map(is_joined, cells.values)) or is_free_text(cells):
        return cells
    return cells.mapped(lambda cell: cell.split("|") if is_joined(cell) else cell)


def _join_ticks(export: Export) -> None:
    """Join the columns of true and false that each option of a question has, such as `tone.warm` or `warm.on`."""
    groups: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for name, asked in export.asked.items():
        group, dot, option = name.rpartition(".")
        if dot and all(as_text(cell).casefold() in _TICKS for cell in asked.cells.values):
            group, option = ("choice", group) if option == "on" else (group, option)
            groups[group][option] = name
    for group, names in groups.items():
        if len(names) > 1 and group not in export.asked:
            ticks = _by_key({option: export.asked[name].cells for option, name in names.items()})
            _replace(export, names.values(), group, Asked(ticks.mapped(_ticked)))


def _ticked(cells: dict[str, Any]) -> list[str] | None:
    return [option for option, cell in cells.items() if _TICKS[as_text(cell).casefold()]] if cells else None


def _join_items(export: Export, numbers: set[str]) -> None:
    """Make a subject of each item of a HIT that numbers its inputs and answers alike, as `text_1` and `tone_1`."""
    groups: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for name, asked in export.asked.items():
        if not asked.is_doubtful and (numbered := _NUMBERED.fullmatch(name[:100])):
            groups[numbered[1] + numbered[3] or "answer"][numbered[2]] = name
    for group, names in groups.items():
        if len(names) > 1 and names.keys() == numbers and group not in export.asked:
            items = _by_key({number: export.asked[name].cells for number, name in names.items()})
            # Two inputs may be a pair, with two questions about it; and `q1` may be any question.
            is_sure = len(names) > 2 and group.casefold() not in ("q", "question", "answer")
            _replace(export, names.values() if is_sure else (), group, Asked(items, has_parts=True, may_be_text=True))
            export.remarks += f" For {show(group)}, each of a HIT's {len(names)} numbered items is a subject."


def _by_key(columns: dict[str, Coded]) -> Coded:
    """Gather each row's filled cells in an object."""
    rows = combined(*columns.values())
    cells = [{key: column[row] for key, column in columns.items() if column[row] is not None} for row in rows.values]
    return Coded(rows.codes, cells, is_text=True)


def _replace(export: Export, names: Iterable[str], joined: str, asked: Asked) -> None:
    """Put a joined question in the place of its columns, each of which can still be asked for by name."""
    for name in names:
        export.asked[name].is_doubtful = True
    export.asked = {joined: asked} | export.asked

"""doccano: a file for each rater. Only the file's name says who rated."""

from dataclasses import replace
from sys import intern
from typing import Any

import msgspec

from kappa_service.problems import show, show_some
from kappa_service.reading.files import bad_file
from kappa_service.reading.frame import FILE, cells_that, is_free_text
from kappa_service.reading.headings import has_role
from kappa_service.reading.inputs import Inputs
from kappa_service.reading.source import FileRules
from kappa_service.reading.tables import Table
from kappa_service.reading.tools.annotations import Asked, Export, Id, cannot_tell
from kappa_service.reading.tools.collecting import Collector, ExportFiles
from kappa_service.reading.tools.listed_regions import listed_drawing, with_regions
from kappa_service.reading.tools.passages import Marked
from kappa_service.reading.tools.shapes import Label
from kappa_service.results.base import Notice
from kappa_service.study.coded import Coded

_ANSWERS = ("label", "labels", "cats", "entities", "relations", "bbox", "segmentation")
_SHOWN = ("text", "data", "filename")
_COMMENTS = "Comments"


def recognises(inputs: Inputs) -> bool:
    table, is_several = inputs.tables[0], len(inputs.tables) > 1
    if "id" not in table.names:
        return False
    if table.is_sheet:
        return is_several and table.names[-2:] == ["label", _COMMENTS]
    if not any(type(table.first[0].get(key)) is list for key in _ANSWERS):
        return False
    return _COMMENTS in table.names or (is_several and not any(has_role(name, "rater") for name in table.names))


def read(inputs: Inputs) -> Export:
    files, rules = ExportFiles(inputs.required_tables()), inputs.rules
    if len(files.tables) == 1 and "rater" not in rules.columns:
        raise bad_file("This is one rater's doccano file. Send the export's zip, or every rater's file.", "rater_count")
    idle = [file for file, table in files.tables.items() if not _holds_labels(table)]  # such as the project's admin
    collector = Collector(files, "id", (FILE,))

    def read_example(record: dict[str, Any]) -> None:
        record.pop(_COMMENTS, None)
        if type(record.get("text")) is str:
            record["text"] = intern(record["text"])  # every file has it
        file, given = collector.place[0], {key: record.pop(key) for key in _answer_keys(record)}
        collector.task(msgspec.convert(record.pop("id", None), Id | None), record)
        is_sheet = files.tables[file].is_sheet
        collector.add((file,), {key: _split(cell, rules) if is_sheet else _answer(cell) for key, cell in given.items()})

    unread = [files.tables[file] for file in idle]
    collector.read_each(read_example, lambda table: () if table in unread else table.records())
    export = Export("A doccano export", collector.annotations())
    export.annotations.shown = [name for name in _SHOWN if name in export.annotations.about][:1]
    if idle:
        export.notices.append(Notice("answers_left_out", f"Left out {show_some(idle)}, whose files hold no label."))
    is_text = any(table.is_sheet for table in files.tables.values())
    for name, cells in collector.answers().items():
        if any(cells.values):
            _add_question(export, name, replace(cells, is_text=is_text), rules)
    return export


def _answer_keys(record: dict[str, Any]) -> list[str]:
    return [key for key in _ANSWERS if key in record and (key == "label" or type(record[key]) is list)]


def _holds_labels(table: Table) -> bool:
    return any(record[key] for _, record in table.records() for key in _answer_keys(record))


def _split(cell: str, rules: FileRules) -> list[str]:
    """Split a cell of CSV at each #, unless that is part of a label, as in C#."""
    labels = cell.split("#")
    return labels if all(labels) and not rules.is_level(cell) else [cell] * bool(cell)


def _answer(cell: Any) -> Any:
    if type(cell) is list and cell and type(cell[0]) is list:
        return [Marked(label, start, end) for start, end, label in msgspec.convert(cell, list[tuple[int, int, Label]])]
    return with_regions(cell)


def _add_question(export: Export, name: str, cells: Coded, rules: FileRules) -> None:
    n_blank = int(cells_that(cells, lambda cell: not cell).sum())
    message = (
        "doccano writes an empty list both for an example that a rater never saw and for one with nothing marked. "
        f"The {n_blank:,} in {show(name)} are taken as not rated. If raters saw every example in their files, "
        'as when only approved ones are exported, set `unanswered` to "empty".'
    )
    doubts = [cannot_tell(message)] if n_blank else []
    texts = [export.annotations.whole[field] for field in export.annotations.shown]
    if name == "relations":
        export.skipped[name] = "relations"
    elif drawing := listed_drawing(name, cells, texts, counts_utf16=True):
        export.drawings[name] = replace(drawing, nothing_is_answer=False, doubts=doubts)
    else:
        # A project of translations or transcripts has its texts in the same place as labels.
        first = cells.mapped(lambda cell: cell[0] if type(cell) is list and cell else None)
        if rules.levels is None and is_free_text(first):
            export.skipped[name] = "free text"
        export.asked[name] = Asked(cells, nothing_is_answer=False, is_doubtful=name in export.skipped, doubts=doubts)

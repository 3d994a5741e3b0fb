"""Toloka: a pool's results as TSV, with a row for each task of each assignment."""

from kappa_service.problems import show
from kappa_service.reading.files import bad_file
from kappa_service.reading.frame import as_text, cells_that, is_filled, match_name
from kappa_service.reading.inputs import Inputs
from kappa_service.reading.tools.annotations import Asked, Export, cannot_tell, left_out
from kappa_service.reading.tools.collecting import ExportFiles, after_prefix, parsed_cell, rows_where

_WORKER, _TASK, _STATUS = "ASSIGNMENT:worker_id", "ASSIGNMENT:task_id", "ASSIGNMENT:status"
_TIMES = ["ASSIGNMENT:submitted", "ASSIGNMENT:started"]
_COUNTED = ("approved", "accepted", "submitted")
_LEFT_OUT = ("rejected", "skipped", "expired", "active")


def recognises(inputs: Inputs) -> bool:
    names = inputs.tables[0].names
    return bool(after_prefix(names, "OUTPUT:") and after_prefix(names, "ASSIGNMENT:"))


def read(inputs: Inputs) -> Export:
    files = ExportFiles(inputs.required_tables())
    files.require("Toloka", inputs.rules.columns.get("rater", _WORKER))
    frame = files.rows(abridge=after_prefix(inputs.tables[0].names, "INPUT:"))
    worker = match_name(_WORKER, frame.columns) or frame.find(inputs.rules.columns["rater"], "/columns/rater")
    task, about = match_name(_TASK, frame.columns), list(after_prefix(frame.columns, "INPUT:"))
    if not (task or about):
        raise bad_file(f'Nothing names a subject. Download the results with "{_TASK}" or the INPUT columns.')
    frame = rows_where(frame, is_filled(frame.columns[worker]))
    notices = [cannot_tell(f'The file has no "{_STATUS}", so any rejected assignments in it count.')]
    if status := match_name(_STATUS, frame.columns):
        statuses = frame.columns[status].mapped(lambda cell: as_text(cell).casefold())
        if unknown := [cell for cell in statuses.values if cell not in _COUNTED + _LEFT_OUT]:
            raise bad_file(f"{show(unknown[0])}, under {show(status)}, is not the status of an assignment. Correct it.")
        frame = rows_where(frame, cells_that(statuses, _COUNTED.__contains__))
        notices = left_out(
            len(statuses) - len(frame), "answer", " in rejected, skipped, expired or active assignments."
        )
    export = Export("A Toloka export", files.annotations(frame, task, worker, about, _TIMES), notices=notices)
    export.headings = after_prefix(frame.columns, "OUTPUT:")
    for heading, name in export.headings.items():
        export.asked[name] = Asked(frame.columns[heading].mapped(parsed_cell), may_be_text=True)
    return export

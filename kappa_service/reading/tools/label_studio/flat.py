"""JSON_MIN and CSV: a row for each annotation, with the task's fields and the answers side by side, and unmarked."""

import re
from typing import Any

import msgspec

from kappa_service.arrays import Flags
from kappa_service.problems import show_some
from kappa_service.reading.frame import (
    Frame,
    combined,
    concatenated,
    constant,
    count_distinct,
    is_constant_within,
    is_filled,
    is_free_text,
    match_name,
)
from kappa_service.reading.headings import has_role, is_unnamed
from kappa_service.reading.same_subject import check_key
from kappa_service.reading.source import FileRules
from kappa_service.reading.tables import Table
from kappa_service.reading.tools.annotations import Export
from kappa_service.reading.tools.collecting import ExportFiles, parsed_cell, rows_where
from kappa_service.reading.tools.label_studio.config import Config
from kappa_service.reading.tools.label_studio.controls import Results
from kappa_service.reading.tools.label_studio.values import Unplaced, Value
from kappa_service.study.coded import Coded
from kappa_service.study.labels import as_number

FLAT_COLUMNS = ("id", "annotator", "annotation_id")
_BOOKKEEPING = (*FLAT_COLUMNS, "created_at", "updated_at", "lead_time", "state", "history")
_WHOLE = re.compile(r"\d+\.0")  # as pandas writes the numbers of a column that has a blank
_OVERWRITTEN = "answers that this format has mixed with a task field of the same name: export as JSON"
_TASKS_TO_TELL = 20  # where raters agree on this many without fail, the column is more likely a field than an answer


def read_flat(files: ExportFiles, config: Config | None, rules: FileRules) -> Results:
    files.require("Label Studio", *FLAT_COLUMNS)
    whole = files.rows(abridge=(texts := _texts(next(iter(files.tables.values())), config)))
    task, user, number = (whole.find(name, "/file") for name in FLAT_COLUMNS)
    is_annotation = is_filled(whole.columns[number]) | is_filled(whole.columns[user])
    frame = rows_where(whole, is_annotation)
    frame = frame.with_columns({user: frame.columns[user].mapped(_user)})
    columns = _Columns(frame, whole.take((~is_annotation).nonzero()[0]), task, user, config, rules)
    annotations = files.annotations(frame, task, user, columns.about, ["updated_at", "created_at", "annotation_id"])
    annotations.n_unreached = len(whole.columns[task].values) - len(frame.columns[task].values)
    export = Export("A Label Studio export", annotations, skipped=columns.skipped, headings=columns.answers)
    if columns.fields and not config:
        export.remarks = f" With no config, only {show_some(columns.fields)} are taken for the tasks' own fields."
    typed = {heading: _verbatim(files, heading, is_annotation) for heading in columns.answers if heading in texts}
    frame = frame.with_columns(typed)
    cells = {
        name: frame.columns[heading].mapped(lambda cell: None if cell == "" else cell)
        for heading, name in columns.answers.items()
    }
    return Results(export, cells, _values, lambda name: _verbatim(files, name, is_annotation), True, columns.doubtful)


def _texts(table: Table, config: Config | None) -> list[str]:
    """List the columns whose long cells need not be kept."""
    if config:
        return [name for name in table.names if not _control_name(name, config)]
    columns = table.top.columns.items()
    return [name for name, cells in columns if is_free_text(cells) and not any(map(_is_results, cells.values))]


def _verbatim(files: ExportFiles, name: str, is_annotation: Flags) -> Coded:
    """Read a column again, whole and with its spaces, for the spans or the edits in it."""

    def column(table: Table) -> Coded:
        own_name = match_name(name, table.all_names())
        frame = table.read([own_name or table.names[0]], verbatim=True)
        return frame.columns[own_name] if own_name else constant(None, len(frame))

    return concatenated(list(map(column, files.tables.values()))).take(is_annotation.nonzero()[0])


def _user(cell: Any) -> Any:
    if cell in ("", "None"):  # a user who has been deleted
        return None
    return cell[:-2] if type(cell) is str and _WHOLE.fullmatch(cell) else cell


def _control_name(heading: str, config: Config) -> str | None:
    return heading if config.control(heading) else config.folded.get(heading.casefold())


def _is_results(cell: Any) -> bool:
    """Tell whether a cell holds JSON that only a control writes."""
    try:
        return type(parsed_cell(cell)) in (list, dict) and any(value.is_result for value in _values(cell))
    except (msgspec.ValidationError, Unplaced):
        return False


def _values(cell: Any) -> list[Value]:
    """Parse a cell. One choice is written bare, several as an object, and any other results as a list."""
    cell = parsed_cell(cell)
    if type(cell) not in (list, dict):
        return [Value(choices=[msgspec.convert(cell, str | int | float | bool)])]
    if type(cell) is list and not all(type(value) is dict for value in cell):
        raise Unplaced(cell)
    return msgspec.convert(cell if type(cell) is list else [cell], list[Value])


class _Columns:
    """Tells the answers from the tasks' fields: by the config, or else by whether they differ within a task."""

    def __init__(
        self, frame: Frame, unreached: Frame, task: str, user: str, config: Config | None, rules: FileRules
    ) -> None:
        self._frame, self._unreached, self._rules = frame, unreached, rules
        self._ids, self._users = frame.columns[task], frame.columns[user]
        if frame.files:
            self._ids = combined(frame.files, self._ids)
        self.answers: dict[str, str] = {}  # a column -> its control
        self.skipped: dict[str, str] = {}
        self.doubtful: set[str] = set()
        self.fields: list[str] = []
        for heading in frame.columns:
            control = _control_name(heading, config) if config else None
            if config and control and not match_name(heading, FLAT_COLUMNS):
                self._add_control(heading, control, config)
            elif not self._is_bookkeeping(heading):
                self._add_other(heading, config)
        # Without a config, a column of answers on which everyone agreed looks the same as a field.
        if not config and self.doubtful >= set(self.answers):
            self.doubtful.clear()
        self.fields += sorted(self.doubtful)
        self.about = [
            name for name in self.fields if self._is_of_task(name) or (config and name in config.shown_fields)
        ]

    def _is_bookkeeping(self, heading: str) -> bool:
        if heading.casefold() == "agreement":  # the paid edition's score, unless a control has the name
            column = self._frame.columns[heading]
            is_score = all(cell in ("", None) or as_number(cell) is not None for cell in column.values)
            return is_score and is_constant_within(column, self._ids)
        return bool(match_name(heading, _BOOKKEEPING)) or is_unnamed(heading)

    def _add_control(self, heading: str, control: str, config: Config) -> None:
        is_renamed = f"_data_{heading}" in self._frame.columns  # as newer CSV exports do with such a field
        if not is_renamed and (control in config.shown_fields or self._precedes_answers(heading)):
            self.skipped[control] = _OVERWRITTEN
        else:
            self.answers[heading] = control

    def _add_other(self, heading: str, config: Config | None) -> None:
        column, rules = self._frame.columns[heading], self._rules
        if config:
            self.fields.append(heading)
        elif match_name(heading, rules.columns.get("label", ())) or any(map(_is_results, column.values)):
            self.answers[heading] = heading
        elif self._precedes_answers(heading) or heading.startswith("_data_") or self._is_content(heading):
            self.fields.append(heading)
        else:
            self.answers[heading] = heading
            n_compared = len(column) - len(self._ids.values)
            fits = rules.levels is not None and rules.share(column, rules.is_rating) > 0.5
            is_named = match_name(heading, rules.fields)
            if is_constant_within(column, self._ids) and (is_named or (n_compared >= _TASKS_TO_TELL and not fits)):
                self.doubtful.add(heading)

    def _precedes_answers(self, heading: str) -> bool:
        return bool(len(self._unreached)) and bool(is_filled(self._unreached.columns[heading]).any())

    def _is_content(self, heading: str) -> bool:
        column = self._frame.columns[heading]
        files = self._frame.files or constant("", len(column))
        is_varied = count_distinct(files, column) > len(self._ids.values) / 2 and len(column.values) > 5
        is_json = any(type(parsed_cell(cell)) in (list, dict) for cell in column.values)
        looks_it = is_varied or is_json or has_role(heading, "text") or is_free_text(column)
        return looks_it and not self._rules.holds_levels(column) and self._is_of_task(heading)

    def _is_of_task(self, heading: str) -> bool:
        """Tell whether a column is the same throughout a task, or tells apart the tasks that one "id" covers."""
        column, ids = self._frame.columns[heading], self._ids
        if check_key(ids, column, self._users).holds:
            return True
        n_repeats = len(column) - count_distinct(ids, self._users)
        n_left = len(column) - count_distinct(ids, self._users, column)
        is_shared = count_distinct(ids, column) <= len(column) * 0.75 or len(self._users.values) == 1
        return n_repeats > 0 and n_left <= n_repeats / 2 and is_shared and len(column.values) > len(ids.values)

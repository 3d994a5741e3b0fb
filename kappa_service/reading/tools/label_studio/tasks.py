"""The JSON export, and the API's answers: tasks with their annotations and predictions, or annotations alone."""

from collections.abc import Hashable, Iterator
from operator import attrgetter
from typing import Any

import msgspec

from kappa_service.problems import counted
from kappa_service.reading.containers.json_records import JsonRecords
from kappa_service.reading.files import bad_file
from kappa_service.reading.frame import FILE, combined
from kappa_service.reading.source import FileRules
from kappa_service.reading.tables import Table
from kappa_service.reading.tools.annotations import Export, Id, Models, cannot_tell, left_out
from kappa_service.reading.tools.collecting import Collector, ExportFiles, beside
from kappa_service.reading.tools.label_studio.controls import Results
from kappa_service.reading.tools.label_studio.values import Value, unread_kind
from kappa_service.study.coded import Coded

_read_values = msgspec.json.Decoder(list[Value]).decode
_beside_value = attrgetter("item_index", "original_width", "original_height", "original_length")


class _Result(msgspec.Struct, gc=False):
    type: str = ""
    from_name: str | None = None  # a relation has none
    value: msgspec.Raw = msgspec.Raw(b"{}")  # parsed later, and then once for all that are equal
    item_index: int | None = None
    original_width: float | None = None
    original_height: float | None = None
    original_length: float | None = None


class _User(msgspec.Struct, gc=False):
    id: Id | None = None
    email: str | None = None


class _Annotation(msgspec.Struct, gc=False):
    completed_by: Id | _User | None
    result: list[_Result] | None = None
    was_cancelled: bool | None = None
    skipped: bool | None = None
    created_at: str | None = None
    updated_at: str | None = None


class _Prediction(msgspec.Struct, gc=False):
    model_version: str | int | float | None = None
    result: list[_Result] | None = None


class _Task(msgspec.Struct, gc=False):
    id: Id | None = None
    data: dict[str, msgspec.Raw] | None = None
    meta: dict[str, msgspec.Raw] | None = None
    annotations: list[_Annotation] | None = None
    drafts: list[msgspec.Raw] | None = None
    predictions: list[_Prediction | Id] | None = None


def lists_annotations(table: Table) -> bool:
    return not table.is_sheet and {"task", "completed_by", "result"} <= set(table.names)


def _gathered_by_task(table: Table) -> Iterator[tuple[int, Any]]:
    """Yield a task for the annotations that name it, under the number of the first."""
    tasks: dict[Any, tuple[int, dict[str, Any]]] = {}
    for number, annotation in table.records(dict):
        if type(task := annotation.get("task")) not in (int, str):
            raise bad_file(f"{table.title}, item {number}, does not give the id of its `task`.")
        tasks.setdefault(task, (number, {"id": task, "annotations": []}))[1]["annotations"].append(annotation)
    return iter(tasks.values())


def _tasks(table: Table) -> Iterator[tuple[int, Any]]:
    """Yield the tasks. Their fields stay JSON until they are needed, so those of other tables are turned into it."""
    if lists_annotations(table):
        return _gathered_by_task(table)
    if table.is_sheet or not ({"annotations", "data"} & set(table.names)):
        raise bad_file(f"{table.title} is not a Label Studio JSON export. Send each project's export in one format.")
    return table.records(_Task if isinstance(table, JsonRecords) else dict)


class TaskReader:
    """Reads every task of the files, keeping each distinct answer once."""

    def __init__(self, files: ExportFiles, rules: FileRules) -> None:
        self._rules, self._models = rules, Models(rules)
        self._kept: dict[Hashable, Hashable] = {}
        self._kinds: dict[tuple[str | None, str], str | None] = {}  # by control and type: what is not read
        self._emails: dict[tuple[str, Id | None], str] = {}  # by file and user
        self._n_skips = self._n_drafts = self._n_bare = 0
        own_fields = ("annotator", "created_at", "updated_at")
        self._collector = Collector(files, "id", own_fields, times=("updated_at", "created_at"))
        self._collector.read_each(self._read, _tasks)

    def _read(self, given: _Task | dict[str, Any]) -> None:
        task = given if isinstance(given, _Task) else msgspec.json.decode(msgspec.json.encode(given), type=_Task)
        self._collector.task(task.id, beside(task.data or {}, "meta", task.meta))
        self._n_drafts += len(task.drafts or ())
        times: tuple[str | None, str | None] = (None, None)
        for annotation in task.annotations or ():
            if annotation.was_cancelled or annotation.skipped:
                self._n_skips += 1
                continue
            user = annotation.completed_by
            times = (annotation.created_at, annotation.updated_at or annotation.created_at)
            if isinstance(user, _User):
                if user.email and user.id is not None:
                    self._emails[self._collector.place[0], user.id] = user.email
                user = user.email if user.id is None else user.id
            self._collector.add((user, *times), self._answers(annotation.result))
        for prediction in task.predictions or ():
            if not isinstance(prediction, _Prediction):
                self._n_bare += 1
            elif self._models.counts_as_rater(model := str(prediction.model_version or "prediction")):
                # With the annotations' times, so that a period of the project has its predictions too.
                self._collector.add((model, *times), self._answers(prediction.result))

    def _answers(self, results: list[_Result] | None) -> dict[str, Hashable]:
        by_control: dict[str, list[_Result]] = {}
        for result in results or ():
            name, key = result.from_name, (result.from_name, result.type)
            if key not in self._kinds:
                self._kinds[key] = "relations" if name is None else unread_kind(result.type)
            if name is not None and not self._kinds[key]:
                by_control.setdefault(name, []).append(result)
        return {name: self._cell(given) for name, given in by_control.items()}

    def _cell(self, results: list[_Result]) -> Hashable:
        """Keep the values as one text of JSON, which is far smaller than objects, with what stands beside each."""
        once = self._kept.setdefault
        text = b"[%s]" % b",".join([result.value for result in results])
        cell = (text, *[once(sizes, sizes) for sizes in map(_beside_value, results)])
        return once(cell, cell)

    def results(self) -> Results:
        annotations = self._collector.annotations()
        # A caller who names raters by their numbers gets them by their numbers.
        if self._emails and self._rules.named_raters.isdisjoint(str(user) for _, user in self._emails):
            files, users = annotations.columns([FILE, annotations.rater])
            pairs = combined(files, users)
            names = [self._emails.get((files[row], users[row]), users[row]) for row in pairs.values]
            annotations.fields[annotations.rater] = Coded(pairs.codes, names, has_repeats=True).without_repeats
        skipped = {name or "relations": kind for (name, _), kind in self._kinds.items() if kind}
        export = Export("A Label Studio export", annotations, skipped=skipped, models=list(self._models.counts))
        export.notices = left_out(self._n_skips, "skipped annotation", ", with any results that they held.")
        export.notices += left_out(self._n_drafts, "draft") + self._models.notices()
        if self._n_bare:
            message = f"The export lists {counted(self._n_bare, 'prediction')} by id alone."
            export.notices.append(cannot_tell(f"{message} To use them, export a snapshot with predictions."))
        cells = {name: column.without_repeats() for name, column in self._collector.answers().items()}
        # One task's answers cannot show whether 3 and 4 are choices or scores, but their type does.
        types = self._kinds if self._rules.each_subject else {}
        scales = {name: "interval" if tag == "number" else "nominal" for name, tag in types if name}
        return Results(export, cells, _values, lambda name: annotations.whole[name](), scales=scales)


def _values(cell: Any) -> list[Value]:
    values = _read_values(cell[0])
    for value, sizes in zip(values, cell[1:], strict=True):
        value.item_index, value.original_width, value.original_height, value.original_length = sizes
    return values

"""What the reader of every tool makes of an export: its annotations, a row each, and the questions that they answer."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from kappa_service.problems import Problem, Refusal, counted, show_some
from kappa_service.reading.frame import Frame, find_name, match_name
from kappa_service.reading.paths import PathParts
from kappa_service.reading.source import FileRules
from kappa_service.reading.tables import abridged
from kappa_service.reading.tools.shapes import RegionQuestion
from kappa_service.results.base import Notice
from kappa_service.study.coded import Coded

# Label Studio files an upload under its project's number, and puts eight random digits before its name.
_UPLOAD_PREFIX = re.compile(r"^(?:https?://[^/]+)?/data/upload/\d+/(?:[0-9a-f]{8}-)?")

STRUCTURED = "structured answers"  # a kind of question that is skipped

Id = str | int | float
Field = Callable[[], Coded]  # built on demand, since most fields are never needed and some hold whole documents


class NothingSubmitted(Refusal):
    """An export has no annotation that counts. That is no study, but its tasks can still be listed."""

    def __init__(self, task_ids: Sequence[Any] = ()) -> None:
        message = "Nobody has submitted an answer that counts in this export. Export it again once raters have."
        super().__init__([Problem("/file", "no_overlap", message)])
        self.task_ids = task_ids


@dataclass
class Annotations:
    """A row for each time that someone submitted a task."""

    places: Frame  # with no columns: where each row is in its file
    paths: PathParts
    tasks: Coded  # tells the tasks of all the files apart, whatever their ids
    fields: dict[str, Field]  # what `columns` and `where` can name
    id: str | None  # the field that names the task
    rater: str  # the field that names the rater; it is null for an unknown one
    about: list[str]  # the fields that belong to the task, and not to the annotation
    times: list[str] = field(default_factory=list)  # when it was last changed, then any of when it was begun
    shown: list[str] = field(default_factory=list)  # those of `about` that raters saw, where that is known
    whole: dict[str, Field] = field(default_factory=dict)  # those of `about`, with their long texts not abridged
    n_unreached: int = 0  # tasks with no row
    task_ids: Sequence[Any] = ()  # in the order of the files, with those tasks; empty if only rows tell of tasks

    def find(self, name: str, pointer: str) -> str:
        """Find a field by its name, or by that of the object that holds it too, as in "data.language"."""
        field_name = match_name(name, self.fields) or match_name(name.partition(".")[2], self.fields)
        return field_name or find_name(name, self.fields, pointer)

    def columns(self, names: list[str]) -> list[Coded]:
        return [self.fields[name]() for name in names]


@dataclass
class Asked:
    """A question of labels. A cell is a label, a list of them, [] for nothing ticked, or null."""

    cells: Coded
    is_multiple: bool | None = None  # several can be ticked; None where only the answers can show it
    nothing_is_answer: bool = True  # if they can: whether [] is the empty set, unless the caller says
    has_parts: bool = False  # a cell is then {part: answer}, for each item or region of the task
    is_text: bool = False  # what was typed freely
    has_paths: bool = False  # Each label is a path in a tree.
    may_be_text: bool = False  # the export does not say what kind of question it is
    is_doubtful: bool = False  # analysed only when it is asked for by name
    implied: Callable[[], dict[str, Any]] = dict  # such as its levels
    notices: list[Notice] = field(default_factory=list)
    doubts: list[Notice] = field(default_factory=list)  # about what [] means, where the tool has its own words for it


class Models:
    """Counts an export's predictions, by the model that made them."""

    def __init__(self, rules: FileRules) -> None:
        self._named = rules.named_raters
        self.counts: Counter[str] = Counter()

    def counts_as_rater(self, model: str) -> bool:
        """Count one prediction, and tell whether the caller named its model as a rater."""
        self.counts[model] += 1
        return model in self._named

    def notices(self) -> list[Notice]:
        unused = [model for model in self.counts if model not in self._named]
        advice = "A model counts as a rater when `raters`, `gold` or `candidate` names it."
        return left_out(sum(self.counts[model] for model in unused), "prediction", f" by {show_some(unused)}. {advice}")


@dataclass
class Export:
    """All that a tool's reader has to say of its files."""

    title: str  # such as "A Label Studio export"
    annotations: Annotations
    asked: dict[str, Asked] = field(default_factory=dict)
    drawings: dict[str, RegionQuestion] = field(default_factory=dict)
    rankings: dict[str, Coded] = field(default_factory=dict)  # A cell is a `ranking` of a request, or null.
    skipped: dict[str, str] = field(default_factory=dict)  # questions of a kind that is not analysed, and that kind
    headings: dict[str, str] = field(default_factory=dict)  # in a sheet: a column of answers -> its question
    models: list[str] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    remarks: str = ""  # for the summary


def comparable(cell: Any) -> Any:
    """Turn a field's value into a name that is short, and the same in every project that has the task."""
    if type(cell) is str:
        return abridged(_UPLOAD_PREFIX.sub("", cell.strip()))
    if type(cell) is list:
        return abridged(" | ".join(map(str, map(comparable, cell))))
    if type(cell) is float and cell.is_integer():  # as pandas writes the numbers of a column that has a blank
        return int(cell)
    return cell if type(cell) is int else abridged("" if cell is None else str(cell))


def left_out(number: int, noun: str, rest: str = ".") -> list[Notice]:
    return [Notice("answers_left_out", f"Left out {counted(number, noun)}{rest}")] if number else []


def cannot_tell(message: str) -> Notice:
    return Notice("export_incomplete", message)

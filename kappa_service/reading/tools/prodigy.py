"""Prodigy: the JSON Lines of `prodigy db-out`, with a line for each time that someone answered a task."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from datetime import UTC, datetime
from sys import intern
from typing import Annotated, Any

import msgspec

from kappa_service.reading.frame import FILE
from kappa_service.reading.inputs import Inputs
from kappa_service.reading.tables import abridged
from kappa_service.reading.tools.annotations import Asked, Export, Id, cannot_tell, left_out
from kappa_service.reading.tools.collecting import Collector, ExportFiles, beside, has_columns
from kappa_service.reading.tools.listed_regions import listed_drawing, with_regions
from kappa_service.reading.tools.shapes import Label
from kappa_service.study.values import is_label

_VERDICTS = ["accept", "reject"]
_UNREAD = {"relations": "relations", "user_input": "free text"}
# The views in which raters mark regions, and the keys that those may be saved under.
_MANUAL_VIEWS: dict[str | None, tuple[str, ...]] = {
    **dict.fromkeys(("ner_manual", "spans_manual", "pos_manual", "image_manual", "relations"), ("spans",)),
    "audio_manual": ("audio_spans",),
    **dict.fromkeys(("blocks", None), ("spans", "audio_spans")),
}
_UNNAMED_SESSION = re.compile(r"\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d")  # the time at which the server was started


class _Option(msgspec.Struct, gc=False):
    id: Label


class _Settings(msgspec.Struct, gc=False):
    choice_style: str | None = None


class _Example(msgspec.Struct, gc=False):
    input_hash: Id = msgspec.field(name="_input_hash")
    answer: str
    task_hash: Id | None = msgspec.field(name="_task_hash", default=None)
    annotator: Id | None = msgspec.field(name="_annotator_id", default=None)
    session: Id | None = msgspec.field(name="_session_id", default=None)
    view: str | None = msgspec.field(name="_view_id", default=None)
    is_binary: bool | None = msgspec.field(name="_is_binary", default=None)
    timestamp: Annotated[float, msgspec.Meta(ge=0, le=1e11)] | None = msgspec.field(name="_timestamp", default=None)
    label: Label | None = None
    options: list[_Option] | None = None
    accept: list[Label] | None = None
    config: _Settings | None = None
    spans: list[dict[str, Any]] | None = None
    audio_spans: list[dict[str, Any]] | None = None

    @property
    def rater(self) -> Id | None:
        named = self.session if self.annotator is None else self.annotator
        return None if _UNNAMED_SESSION.fullmatch(str(named)) else named

    @property
    def drawn_keys(self) -> tuple[str, ...]:
        """List the keys whose regions are the rater's own work, and not a part of the question."""
        is_question = self.view is None and (self.is_binary or self.options is not None or self.label is not None)
        return () if is_question else _MANUAL_VIEWS.get(self.view, ())

    @property
    def variant(self) -> Hashable:
        """Tell apart the subjects of one input, which can be put with several labels, spans or sets of options."""
        options = frozenset(option.id for option in self.options or ())
        if self.drawn_keys:
            return options
        spans = repr(with_regions(self.spans)) if self.spans else None
        return (self.label, spans, options) if self.label is not None or spans or options else self.task_hash


def recognises(inputs: Inputs) -> bool:
    return not inputs.tables[0].is_sheet and has_columns(inputs.tables[0], "_input_hash", "answer")


def read(inputs: Inputs) -> Export:
    return _Reader(ExportFiles(inputs.required_tables())).export()


class _Reader:
    def __init__(self, files: ExportFiles) -> None:
        self._variants: defaultdict[Id, dict[Hashable, int]] = defaultdict(dict)
        self._option_lists: dict[frozenset[Label], list[Label]] = {}
        self._styles: set[str | None] = set()
        self._skipped: dict[str, str] = {}
        self._left_out: Counter[str] = Counter()
        own_fields = ("_annotator_id", "_session_id", "_timestamp")
        self._collector = Collector(files, "_input_hash", own_fields, times=("_timestamp",))
        self._collector.read_each(self._read, lambda table: table.records())

    def _read(self, record: dict[str, Any]) -> None:
        example = msgspec.convert(record, _Example)
        self._skipped |= {key: kind for key, kind in _UNREAD.items() if record.get(key)}
        answers = self._answers(example)
        if example.answer != "accept" and not (example.answer == "reject" and "answer" in answers):
            self._left_out["rejected answer" if example.answer == "reject" else "ignored answer"] += 1
            return
        variants = self._variants[example.input_hash]
        variant = variants.setdefault(example.variant, len(variants))
        data = {
            key: intern(value) if key == "text" and type(value) is str else abridged(value)
            for key, value in record.items()
            if is_label(value) and key not in ("answer", "user_input") and not key.startswith("_")
        }
        subject = f"{example.input_hash} ({variant + 1})" if variant else example.input_hash
        self._collector.task(subject, beside(data, "meta", record.get("meta")))
        time = None if example.timestamp is None else datetime.fromtimestamp(example.timestamp, UTC).isoformat()
        self._collector.add((example.rater, example.session, time), answers)

    def _answers(self, example: _Example) -> dict[str, Any]:
        answers = {key: with_regions(getattr(example, key) or [], key == "audio_spans") for key in example.drawn_keys}
        if example.options is not None:
            options = [option.id for option in example.options]
            self._option_lists.setdefault(frozenset(options), options)
            self._styles.add(example.config.choice_style if example.config else None)
            answers["accept"] = example.accept or []
        return answers or {"answer": example.answer}

    def export(self) -> Export:
        annotations = self._collector.annotations()
        texts = [annotations.whole[name] for name in annotations.about if name == "text"]
        size = annotations.columns([side for side in ("width", "height") if side in annotations.about])
        annotations.about = []  # a hash of the content names the same input in every file
        export = Export("A Prodigy export", annotations, skipped=self._skipped)
        for name, cells in self._collector.answers().items():
            if name == "answer":
                export.asked[name] = Asked(cells, False, implied=lambda: {"levels": _VERDICTS})
                export.remarks += " The label is whether they accepted or rejected what was shown."
            elif name == "accept":
                is_multiple = True if "multiple" in self._styles else None if None in self._styles else False
                export.asked[name] = Asked(cells, is_multiple, implied=self._implied)
            elif drawing := listed_drawing(name, cells, texts, size if name == "spans" else ()):
                export.drawings[name] = drawing
            elif any(cells.values):
                export.skipped[name] = "regions without bounds"
        export.notices = [notice for kind, number in self._left_out.items() for notice in left_out(number, kind)]
        if annotations.fields[annotations.rater]().values == [None]:
            annotations.rater = FILE
            advice = 'If each session is a rater, set `columns.rater` to "_session_id".'
            export.notices.append(cannot_tell(f"No session has a name, so each file is one rater. {advice}"))
        return export

    def _implied(self) -> dict[str, Any]:
        options, *others = self._option_lists.values()
        levels = {} if others or len(set(options)) < 2 else {"levels": list(dict.fromkeys(options))}
        return levels | ({"multi_label": True} if "multiple" in self._styles else {})

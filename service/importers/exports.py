"""The rules that tools' exports share: a rater's latest answer counts, and predictions only when named."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from schemas.arrays import Ints
from schemas.coded import Coded, encode
from schemas.fields import is_label
from schemas.problems import Notice, Refusal, counted, show_some
from service.importers.files import bad_file
from service.importers.frame import Frame, frame_of_records, is_free_text
from service.importers.long import Keys, source_of
from service.importers.source import Hints, Source

KEYS = Keys(" subject", " rater")  # no tool lets a question's name start with a space


def unanswered() -> Refusal:
    return bad_file("Nobody has answered anything in this export.", "no_overlap")


def left_out(message: str) -> Notice:
    return {"code": "answers_left_out", "message": message}


def cannot_tell(message: str) -> Notice:
    return {"code": "export_incomplete", "message": message}


class Answers:
    """Collects an export's answers, a row for each time that someone answered a subject."""

    def __init__(self, hints: Hints) -> None:
        self._hints = hints
        self._rows: list[dict[str, Any]] = []
        self._about: list[Any] = []  # four values for each row
        self._models: dict[str, int] = {}
        self.skipped: dict[str, str] = {}
        self.notices: list[Notice] = []

    def add(self, number: int, subject: Any, rater: Any, answers: dict[str, Any], time: str = "") -> None:
        self._rows.append(answers)
        self._about += (number, subject, rater, time)

    def add_prediction(self, number: int, subject: Any, model: str, answers: dict[str, Any], time: str = "") -> None:
        self._models[model] = self._models.get(model, 0) + 1
        if model in self._hints.named_raters:
            self.add(number, subject, model, answers, time)

    def read(
        self, items: Iterable[dict[str, Any]], read_item: Callable[[int, dict[str, Any]], None], tool: str
    ) -> None:
        number = 0
        try:
            for number, item in enumerate(items, 1):
                read_item(number, item)
        except (TypeError, KeyError, AttributeError, ValueError):
            raise bad_file(f"Item {number} of the file does not have the form that {tool} exports.") from None

    def source(self, format_name: str, n_subjects: int, kinds_known: bool) -> Source:
        if not self._rows:
            raise unanswered()
        frame = frame_of_records(self._rows, np.fromiter(self._about[::4], np.intp))
        subject, rater, time = (encode(self._about[i::4]) for i in (1, 2, 3))
        names, order = list(frame.columns), text_order(time)
        frame.columns.update({KEYS.subject: subject, KEYS.rater: rater})
        source = export_source(frame, KEYS, order, names, self.skipped, self._hints, format_name, kinds_known)
        if unused := [model for model in self._models if model not in self._hints.named_raters]:
            count = counted(sum(self._models[model] for model in unused), "prediction")
            message = (
                f"Left out {count} by {show_some(unused)}. A model counts as a rater when `raters`, "
                "`gold` or `candidate` names it."
            )
            self.notices.append(left_out(message))
        return replace(source, n_subjects=n_subjects, models=list(self._models), notices=self.notices + source.notices)


def text_order(column: Coded) -> Ints:
    """Each cell's rank as text, which for ISO times is their order in time."""
    texts = [str(value) for value in column.values]
    return np.argsort(sorted(range(len(texts)), key=texts.__getitem__))[column.codes]


def export_source(
    frame: Frame,
    keys: Keys,
    order: Ints,
    names: list[str],
    skipped: dict[str, str],
    hints: Hints,
    format_name: str,
    kinds_known: bool,
) -> Source:
    """`order` rises with time, and ties fall to file order. `names` are the questions."""
    pair = frame.columns[keys.subject].codes * len(frame) + frame.columns[keys.rater].codes
    by_time = np.lexsort((order, pair))
    is_new = pair[by_time][1:] != pair[by_time][:-1]
    kept = np.sort(by_time[np.append(True, is_new) if hints.keep_first else np.append(is_new, True)])
    notices = []
    if n_replaced := len(frame) - len(kept):
        rule, other = ("first", "later") if hints.keep_first else ("latest", "earlier")
        notices.append(
            left_out(
                f"Left out {counted(n_replaced, other + ' answer')}: where a rater answered twice, the {rule} counts."
            )
        )
    frame = frame.take(kept)

    skipped, columns = dict(skipped), dict(frame.columns)
    for name in names:
        values = columns[name].values
        sets = [value for value in values if type(value) is list]
        if not all(value is None or all(map(is_label, value if type(value) is list else [value])) for value in values):
            skipped.setdefault(name, "spans, boxes or other structured answers")
        elif not hints.multi_label and all(len(members) <= 1 for members in sets):
            columns[name] = columns[name].mapped(
                lambda value: next(iter(value), None) if type(value) is list else value
            )
        elif (
            not kinds_known
            and len(sets) > 2
            and len({frozenset(members) for members in sets}) == 1
            and len(sets) >= len(values) - 1
        ):
            skipped.setdefault(name, "a ranking")
    source = source_of(
        replace(frame, columns=columns), keys, hints, [n for n in names if n not in skipped], format_name, sure=True
    )
    for name in list(source.questions):
        if not kinds_known and is_free_text(columns[name]):
            source.doubtful[name], skipped[name] = source.questions.pop(name), "free text"
    return replace(source, skipped=skipped, notices=notices)

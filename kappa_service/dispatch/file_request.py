"""A file and its options as an ordinary request, with any problem pointed back at its row."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache

from kappa_service.analyses.endpoints import ENDPOINTS
from kappa_service.problems import Choice, Problem, Refusal, did_you_mean, refusal, show, show_some
from kappa_service.reading.choices import with_own_columns
from kappa_service.reading.files import Upload, bad_file
from kappa_service.reading.frame import match_name
from kappa_service.reading.headings import has_role
from kappa_service.reading.inputs import Inputs
from kappa_service.reading.options import Options, hints_of, without_file_options
from kappa_service.reading.readers import read_source
from kappa_service.reading.slips import label_choices
from kappa_service.reading.source import ONLY_QUESTION, Hints, Question
from kappa_service.reading.tables import InMemory
from kappa_service.results.base import Answer, Notice, Reading

_TAKE_BOTH = ("report", "batch", "inspect")  # questions of labels, and of regions


class FileRequest:
    """A file, read under the caller's options."""

    def __init__(self, endpoint: str, files: Sequence[Upload | InMemory], options: Options, config: Upload | None):
        self.own, self.hints = options, hints_of(options, endpoint)
        self.inputs = Inputs(files, self.hints, config)
        self.source = source = read_source(self.inputs, endpoint == "regions", endpoint in _TAKE_BOTH)
        regions = source.regions if endpoint == "regions" or endpoint in _TAKE_BOTH else {}
        labels = {} if endpoint == "regions" else source.questions
        self.names = list(labels | regions)
        self._builders: dict[str, Callable[[], Question]] = regions | labels
        self._builders |= {} if endpoint == "regions" else source.doubtful
        self._endpoint = endpoint

    def notices(self) -> list[Notice]:
        skipped = {name: kind for name, kind in self.source.skipped.items() if name not in self.names}
        listed = ", ".join(f"{show(name)} ({kind})" for name, kind in list(skipped.items())[:20])
        message = f"Skipped {listed}: only choices, ratings, numbers and regions are analysed."
        return self.source.notices + ([Notice("questions_skipped", message)] if skipped else [])

    def reading(self, name: str | None = None) -> Reading:
        source, is_named = self.source, name not in (None, ONLY_QUESTION)
        options = with_own_columns(self.own, {"format": source.format} | source.options) | (
            {"question": name} if is_named else {}
        )
        asked = f" The question is {show(name)}." if is_named and len(self._builders) > 1 else ""
        return Reading(source.summary + asked + _about_selection(self.hints), options)

    def question(self, name: str) -> Question:
        return self._builders[name]()

    def keep_only(self, name: str, files: Iterable[Upload | InMemory]) -> None:
        """Reads one question, and lets the files go, so that the analysis can use their memory."""
        question = self.question(name)
        self._builders[name] = lambda: question
        for file in files:
            if isinstance(file, Upload):
                file.release()

    def question_name(self) -> str:
        asked = self.hints.question
        if asked is not None and (found := match_name(asked, self._builders)):
            return found
        if asked is None and (found := self.likely_question()):
            return found
        if asked is None and self.names:
            message = f"The file holds {show_some(self.names)}. Pick one with `question`, or use `batch` for all."
            raise Refusal([Problem("/question", "required", message, choices=tuple(self.question_choices()))])
        raise self._no_such_question(asked)

    def likely_question(self) -> str | None:
        """The only one; or the only one whose labels are the levels."""
        names = [name for name in self.names if name in self.source.questions] or self.names
        if self.source.format == "records" and "label" in names:
            return "label"  # as in JSON, a record's other keys are ignored
        if len(names) > 1 and self.hints.levels is not None:
            names = list(filter(self._fits, names))
        return names[0] if len(names) == 1 else None

    def _fits(self, name: str) -> bool:
        with suppress(Refusal):
            return self.hints.share(self.question(name).labels, self.hints.is_rating) > 0.5
        return True

    def question_choices(self) -> list[Choice]:
        names = sorted(self.names, key=lambda name: not has_role(name, "label"))
        return [Choice(f"The question {show(name)}", {"question": name}) for name in names] + self.source.other_readings

    def _no_such_question(self, asked: str | None) -> Refusal:
        source, pointer = self.source, "/file" if asked is None else "/question"
        other_kind = source.questions if self._endpoint == "regions" else source.regions
        if other := (next(iter(other_kind), None) if asked is None else match_name(asked, other_kind)):
            holds = "labels, not regions" if self._endpoint == "regions" else "regions, such as spans or boxes"
            message = f"{show(other)} holds {holds}. Send it to `report`, which takes both."
            return refusal(pointer, "invalid", message)
        if asked is None:
            reasons = (notice.message for notice in self.notices())
            return bad_file(" ".join(["The file has no question that can be analysed.", *reasons]))
        if asked in source.skipped:
            message = f"{show(asked)} holds {source.skipped[asked]}, which is not analysed."
        elif self.names == [ONLY_QUESTION]:
            message = f"The file has no question {show(asked)}. It holds one, which has no name: leave `question` out."
        else:
            message = f"The file has no question {show(asked)}; {did_you_mean(asked, self.names)}"
        return Refusal([Problem(pointer, "invalid", message, choices=tuple(self.question_choices()) or None)])

    def body(self, endpoint: str, question: Question, defaults: Options, own: Options) -> Options:
        """The request. The caller's options outrank those that the file implies, which the endpoint may not take."""
        known = ENDPOINTS[endpoint].request.fields
        implied = {key: value for key, value in (defaults | question.defaults).items() if key in known}
        if endpoint == "icc":
            implied.pop("scale", None)
        body = implied | without_file_options(self.own) | own
        if type(body.get("missing")) is list and "" not in body["missing"]:
            body["missing"] = [*body["missing"], ""]  # a blank cell is a sheet's null
        for key in body.keys() & question.data.keys():
            raise refusal(f"/{key}", "invalid", f"The file supplies `{key}`; name its column in `columns` instead.")
        return body | question.data

    def answer(self, endpoint: str, name: str, defaults: Options, own: Options | None = None) -> Answer:
        question = self.question(name)
        endpoint = "regions" if self.source.holds_regions(name) else endpoint
        body = self.body(endpoint, question, defaults, own or {})
        with placed(question, body):
            answer = ENDPOINTS[endpoint].answer(body)
        if name != ONLY_QUESTION and "question" in answer.__struct_fields__:
            answer = answer.replace(question=name)
        return warned(answer, self.notices() + question.notices)


def warned(answer: Answer, notices: list[Notice]) -> Answer:
    """A report repeats its headline's warnings, so both get them."""
    primary = getattr(answer, "primary", None)
    changes = {"primary": warned(primary, notices)} if isinstance(primary, Answer) else {}
    return answer.replace(warnings=answer.warnings + notices, **changes)


def _about_selection(hints: Hints) -> str:
    conditions = " and ".join(f"{show(name)} is {show_some(values)}" for name, values in hints.where.items())
    sentences = [f" Only rows where {conditions} count."] if conditions else []
    if "group" in hints.columns:
        sentences.append(
            f" Groups are by {show_some(hints.columns['group'])}{f', a {hints.period} each' * bool(hints.period)}."
        )
    sentences += [f" The {key} is {show(hints.columns[key])}." for key in ("cluster", "round") if key in hints.columns]
    return "".join(sentences)


@contextmanager
def placed(question: Question, body: Options, prefix: str = "") -> Iterator[None]:
    """Turns pointers into the question's data into rows and columns of its file, and adds the ways to settle them."""
    if_repeated, if_unknown = cache(question.if_repeated), cache(lambda: label_choices(question, body))

    def place(problem: Problem) -> Problem:
        steps = problem.pointer.removeprefix(prefix).split("/")[1:]
        if not (problem.pointer.startswith(prefix) and steps and steps[0] in question.data):
            return problem
        if len(steps) < (3 if steps[0] in ("ratings", "counts", "table") else 2):
            return replace(problem, pointer="/file")
        spot = question.locate(steps)
        column = spot.column and spot.column.strip()
        where = [f"file {show(spot.file)}"] if spot.file else []
        where += ([f"row {spot.row}"] if spot.row else []) + ([f"column {show(column)}"] if column else [])
        message = f"{', '.join(where)}: {problem.message}" if where else problem.message
        is_label = not question.of_regions and (steps[0] == "ratings" or steps[-1] == "label")
        choices = if_repeated() if problem.code == "duplicate_rating" else if_unknown() if is_label else []
        message = message[0].upper() + message[1:]
        return Problem("/file", problem.code, message, spot.row, column, spot.excerpt, tuple(choices) or None)

    try:
        yield
    except Refusal as error:
        raise Refusal(map(place, error.problems), error.status) from None

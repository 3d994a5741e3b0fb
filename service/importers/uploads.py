"""An upload in place of JSON data: read the file, run the same analysis, and point any problem at its row."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from schemas.fields import load
from schemas.json_text import count_values, parse_json
from schemas.limits import check_limit
from schemas.problems import Notice, Problem, Refusal, did_you_mean, pointer_to, refusal, refuse_any, show, show_some
from schemas.requests import FileOptions
from schemas.shapes import SHAPES
from service.analyses.batch import result
from service.analyses.context import Answer, notice
from service.analyses.endpoints import ENDPOINTS
from service.importers.files import Upload, bad_file
from service.importers.frame import has_role, match_name
from service.importers.inspection import describe
from service.importers.label_studio import Config, read_config
from service.importers.reading import read_source
from service.importers.source import Hints, Question
from service.stats.budget import admit

Options = dict[str, Any]
Parts = dict[str, list[Upload]]

_FILE_OPTIONS = FileOptions()


class Reading:
    """A file, read under the caller's options."""

    def __init__(self, uploads: list[Upload], options: Options, config: Config | None) -> None:
        self.options = {key: value for key, value in options.items() if key not in _FILE_OPTIONS.fields}
        self.config, self.hints = config or Config(), _hints(options)
        self.source = read_source(uploads, self.hints, config)
        self.source.skipped |= self.config.skipped
        for name in self.config.skipped:
            self.source.questions.pop(name, None)

    def notices(self) -> list[Notice]:
        skipped = self.source.skipped
        listed = ", ".join(f"{show(name)} ({kind})" for name, kind in list(skipped.items())[:20])
        message = f"Skipped {listed}: only choices, ratings and numbers on the whole subject are analysed."
        return self.source.notices + ([notice("questions_skipped", message)] if skipped else [])

    def question_name(self) -> str:
        source, asked = self.source, self.hints.question
        names = list(source.questions)
        if asked is not None and (found := match_name(asked, [*names, *source.doubtful])):
            return found
        if asked is not None and asked in source.skipped:
            raise refusal(
                "/question", "invalid", f"{show(asked)} holds {source.skipped[asked]}, which is not analysed."
            )
        if not names:
            raise bad_file(
                " ".join(["The file has no question that can be analysed.", *(n["message"] for n in self.notices())])
            )
        if len(names) == 1 and (asked is None or source.format in ("doccano", "wide", "counts", "table")):
            return names[0]  # these formats do not name their question
        if asked is not None:
            raise refusal(
                "/question", "invalid", f"The file has no question {show(asked)}; {did_you_mean(asked, names)}"
            )
        if "label" in names and source.format == "records":
            return "label"  # as in JSON, a record's other keys are ignored
        if len(labels := [name for name in names if has_role(name, "label")]) == 1 and self._fits_alone(
            labels[0], names
        ):
            return labels[0]
        raise refusal(
            "/question", "required", f"The file holds {show_some(names)}. Pick one with `question`, or use /v1/batch."
        )

    def _fits_alone(self, name: str, names: list[str]) -> bool:
        hints = self.hints
        return hints.levels is not None and all(
            (hints.share(self.question(other).labels, hints.is_rating) > 0.5) == (other == name) for other in names
        )

    def question(self, name: str) -> Question:
        return (self.source.questions.get(name) or self.source.doubtful[name])()

    def implied(self, name: str, question: Question) -> Options:
        return question.defaults | self.config.questions.get(match_name(name, self.config.questions) or "", {})

    def answer(self, endpoint: str, name: str, own_options: Options | None = None) -> Answer:
        question = self.question(name)
        implied = self.implied(name, question)
        if endpoint == "icc":
            implied.pop("scale", None)
        with _placed(question):
            answer = ENDPOINTS[endpoint].answer(implied | self.options | (own_options or {}) | question.data)
        for part in (answer, answer.get("primary")):
            if part:
                part["warnings"] += self.notices() + question.notices
        is_named = endpoint == "report" and self.source.format not in ("wide", "counts", "table")
        return answer | {"question": name} if is_named else answer


def answer_upload(endpoint: str, parts: Parts) -> Answer:
    files = ["file", "a", "b"] if endpoint == "compare" else ["file"]
    known = [*files, "options", "config"]
    refuse_any(
        Problem(
            pointer_to(name),
            "unknown_field",
            f"{show(name)} is not a part here; {did_you_mean(name, known)} Options go in `options`, as JSON.",
        )
        for name in parts
        if name not in known
    )
    refuse_any(
        Problem(f"/{name}", "invalid", f"Send one `{name}` part.")
        for name in known[-2:]
        if len(parts.get(name, ())) > 1
    )
    if endpoint == "sample-size":
        raise refusal("", "invalid", "sample-size takes no data, so send its request as JSON.")
    options = _options(parts)
    config = read_config(parts["config"][0].text()) if "config" in parts else None
    if endpoint == "compare":
        return _compare(parts, options, config)
    if "file" not in parts:
        raise refusal("/file", "required", "Send the file in a part named `file`.")
    per_question = options.pop("questions", {}) if endpoint == "batch" else {}
    reading = Reading(parts["file"], options, config)
    if endpoint == "inspect":
        return _inspect(reading)
    return (
        _every_question(reading, per_question)
        if endpoint == "batch"
        else reading.answer(endpoint, reading.question_name())
    )


def _options(parts: Parts) -> Options:
    text = parts["options"][0].content if "options" in parts else b""
    admit(count_values(text, pointer="/options"))
    options = parse_json(text, "`options`") if text.strip() else {}
    if type(options) is not dict:
        raise refusal("/options", "invalid", f"Expected a JSON object, not {show(options)}.")
    refuse_any(
        Problem(f"/{shape}", "invalid", f"Send either a file or `{shape}`, not both.")
        for shape in SHAPES
        if shape in options
    )
    if type(options.get("missing")) is list:
        options["missing"].append("")  # a blank cell is a sheet's null
    return {key: value for key, value in options.items() if value is not None}


def _hints(options: Options) -> Hints:
    """Levels and missing values are checked now, since they help to read the file; the rest is checked with the request."""
    given, problems = load(_FILE_OPTIONS, {key: options[key] for key in _FILE_OPTIONS.fields if key in options})
    for key in ("levels", "missing"):
        field = ENDPOINTS["report"].request.fields[key]
        try:
            given |= {key: field.read(options[key])} if key in options else {}  # type: ignore[attr-defined]
        except Refusal as error:
            problems += [problem.under(f"/{key}") for problem in error.problems]
    refuse_any(problems)
    raters = list(map(str, options["raters"])) if type(options.get("raters")) is list else None
    named = [*(raters or ()), *(str(options[key]) for key in ("gold", "candidate") if key in options)]
    return replace(
        Hints(**given),
        question=str(given["question"]) if "question" in given else None,
        multi_label=options.get("multi_label") is True,
        keep_first=options.get("duplicates") == "first",
        raters=raters,
        named_raters=frozenset(named),
    )


@contextmanager
def _placed(question: Question, prefix: str = "") -> Iterator[None]:
    """Turn pointers into the question's data into the rows and columns of its file."""

    def place(problem: Problem) -> Problem:
        steps = problem.pointer.removeprefix(prefix).split("/")[1:]
        if not (problem.pointer.startswith(prefix) and steps and steps[0] in question.data):
            return problem
        if len(steps) < (3 if steps[0] in ("ratings", "counts", "table") else 2):
            return replace(problem, pointer="/file")
        spot = question.locate(steps)
        column = spot.column and spot.column.strip()
        where = f"{f'File {show(spot.file)}, row' if spot.file else 'Row'} {spot.row}, column {show(column)}"
        return Problem("/file", problem.code, f"{where}: {problem.message}", spot.row, column)

    try:
        yield
    except Refusal as error:
        raise Refusal(map(place, error.problems), error.status) from None


def _inspect(reading: Reading) -> Answer:
    source, questions = reading.source, []
    check_limit("batch", len(source.questions), "questions", "Leave some out with `columns`.", "/file")
    for name in source.questions:
        question = reading.question(name)
        questions.append(describe(name, question, reading.implied(name, question), reading.hints))
    return {
        "format": source.format,
        "n_subjects": source.n_subjects,
        "raters": [
            rater
            for rater in source.raters
            if rater not in source.models and (type(rater) is str or abs(rater) < 2**63)
        ],
        "models": source.models,
        "questions": questions,
        "warnings": reading.notices(),
    }


def _every_question(reading: Reading, per_question: Any) -> Answer:
    names = list(reading.source.questions)
    if reading.hints.question is not None or not names:
        names = [reading.question_name()]
    if type(per_question) is not dict or any(type(options) is not dict for options in per_question.values()):
        raise refusal(
            "/questions", "invalid", 'Expected options by question, such as {"tone": {"levels": ["kind", "rude"]}}.'
        )
    refuse_any(
        Problem(
            pointer_to("questions", name),
            "invalid",
            f"The file has no question {show(name)}; {did_you_mean(name, names)}",
        )
        for name in per_question
        if name not in names
    )
    check_limit("batch", len(names), "questions", "Leave some out with `columns`.", "/file")
    results = [result(name, partial(reading.answer, "report", name, per_question.get(name))) for name in names]
    return {"results": results, "warnings": reading.notices()}


def _compare(parts: Parts, options: Options, config: Config | None) -> Answer:
    """Each side reads the part of its own name, or else `file`, with its own `question` or `raters`."""
    body = {key: value for key, value in options.items() if key not in _FILE_OPTIONS.fields}
    questions, notices = [], []
    for name in "ab":
        side = options.get(name, {})
        if type(side) is not dict:
            raise refusal(f"/{name}", "invalid", f"Expected a JSON object, not {show(side)}.")
        if name not in parts and "file" not in parts:
            raise refusal(
                f"/{name}", "required", "Send files in parts named `a` and `b`, or one `file` for both sides."
            )
        reading = Reading(parts.get(name) or parts["file"], options | side, config)
        question = reading.question(asked := reading.question_name())
        body = reading.implied(asked, question) | body
        body[name] = {key: value for key, value in side.items() if key not in _FILE_OPTIONS.fields} | question.data
        questions.append(question)
        notices += [found for found in reading.notices() + question.notices if found not in notices]
    if not ("a" in parts or "b" in parts):
        body.setdefault("paired", True)
    with _placed(questions[0], "/a"), _placed(questions[1], "/b"):
        answer = ENDPOINTS["compare"].answer(body)
    answer["warnings"] += notices
    return answer

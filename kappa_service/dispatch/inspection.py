"""Shows what a file holds and what stands in the way, so that a person can confirm the reading and the levels."""

from contextlib import suppress

from kappa_service.limits import check_limit
from kappa_service.problems import Problem, Refusal
from kappa_service.reading.choices import with_own_columns
from kappa_service.reading.file_reading import FileReading
from kappa_service.reading.frame import as_text, match_name
from kappa_service.reading.layouts.stack import unnested
from kappa_service.reading.remedies import placed
from kappa_service.reading.slips import typed_labels
from kappa_service.reading.source import FileRules, Question, Source
from kappa_service.reading.tables import Table
from kappa_service.results import inspection
from kappa_service.results.base import Reading
from kappa_service.results.problems import Choice, problem_entry
from kappa_service.schemas.bulk import RecordsField
from kappa_service.study.data import Data
from kappa_service.study.kinds.off_scale import may_be_off_scale
from kappa_service.study.labels import LabelReader
from kappa_service.study.options import Options as StudyOptions
from kappa_service.study.shapes import shaped

_ROWS_SHOWN, _COLUMNS_SHOWN, _CHARACTERS_SHOWN = 5, 200, 200
_VALUES_SHOWN = 200
_MOST_CHOICES_FOLLOWED = 4


def inspect(request: FileReading) -> inspection.Inspection:
    """Describe the likeliest reading, which is where each refusal's first choice leads."""
    likeliest, problems, is_read = _likeliest(request)
    described = _with_reading(likeliest, problems) if is_read else _without_reading(likeliest)
    entries = list(map(problem_entry, problems))
    for choice in [*described.choices, *(choice for entry in entries for choice in entry.choices or ())]:
        choice.options = with_own_columns(request.own, choice.options)
    return described.replace(problems=entries)


def _likeliest(request: FileReading) -> tuple[FileReading, list[Problem], bool]:
    """Return the reading that was reached, the first refusal's problems, and whether that reading holds ratings."""
    problems: list[Problem] = []
    for _ in range(_MOST_CHOICES_FOLLOWED):
        try:
            return request, problems, bool(request.source)
        except Refusal as error:
            first = error.problems[0]
            is_shut = first.code == "invalid_file" and not first.choices and not request.inputs.tables
            if not problems and (
                error.status != 422 or first.code == "limit" or is_shut or _is_callers(first, request)
            ):
                raise
            problems = problems or error.problems
            # A layout that is merely possible, in a file with no ratings to be seen, is no likely reading.
            if not first.choices or (first.code == "no_ratings" and "format" in first.choices[0].options):
                break
            request = request.under(first.choices[0])
    return request, problems, False


def _is_callers(problem: Problem, request: FileReading) -> bool:
    """Tell whether a problem lies in an option that the caller sent, and not in the file."""
    return (
        problem.pointer.partition("/")[2].partition("/")[0] in {*request.own, "config"} and problem.code != "required"
    )


def _without_reading(request: FileReading) -> inspection.Inspection:
    tables = request.inputs.tables[:1]
    with suppress(Refusal):
        tables = [unnested(table, request.rules) for table in tables]
    columns, rows = _first_rows(tables, {})
    return inspection.Inspection(
        format=None,
        n_subjects=0,
        raters=[],
        models=[],
        questions=[],
        columns=columns,
        rows=rows,
        fields=[],
        field_values={},
        choices=[],
        problems=[],
        warnings=[],
        reading=Reading("No reading was found.", tables[0].options if tables else {}),
    )


def _with_reading(request: FileReading, problems: list[Problem]) -> inspection.Inspection:
    """Describe a reading and each of its questions. If `problems` is empty, add those of the question that is meant."""
    source, asked = request.source, request.rules.question
    check_limit("batch", len(request.names), "questions", "Leave some out with `columns`.", "/file")
    chosen = request.likely_question() if asked is None else request.question_name()
    questions, notices = [], request.notices()
    for name in dict.fromkeys([*request.names, *([chosen] if chosen else [])]):
        question = None
        try:
            question = request.question(name)
            if name == chosen:
                notices = notices + question.notices
                _check_cells(question, request)
        except Refusal as error:
            is_meant = name == chosen or not source.holds_regions(name)
            if error.status != 422 or (is_meant and _is_callers(error.problems[0], request)):
                raise
            problems += error.problems if name == chosen and not problems else []
        questions.append(_described(name, question, source, request.rules))
    columns, rows = _first_rows(source.tables, _roles(request))
    return inspection.Inspection(
        format=source.format,
        n_subjects=source.n_subjects,
        raters=[r for r in source.raters if r not in source.models and (type(r) is str or abs(r) < 2**63)],
        models=list(source.models),
        questions=questions,
        columns=columns,
        rows=rows,
        fields=source.fields,
        field_values=_field_values(source),
        choices=[] if chosen else [Choice(**vars(choice)) for choice in request.question_choices()],
        problems=[],
        warnings=notices,
        reading=request.reading(chosen if asked is not None else None),
    )


def _field_values(source: Source) -> dict[str, list[str]]:
    columns = ((name, source.cells_of(name)) for name in source.fields[:_COLUMNS_SHOWN] if source.cells_of)
    texts = {name: list(map(as_text, cells.values)) for name, cells in columns if len(cells.values) <= _VALUES_SHOWN}
    return {name: own for name, own in texts.items() if max(map(len, own), default=0) <= _CHARACTERS_SHOWN}


def _check_cells(question: Question, request: FileReading) -> None:
    """Refuse what any analysis would: blank ids; and once the levels are known, other labels and repeated ratings."""
    rules, data = request.rules, {key: question.data[key] for key in ("records", "ratings") if key in question.data}
    if question.of_regions or question.of_votes or not data:
        return
    body = {"multi_label": rules.multi_label, "duplicates": rules.duplicates or "error"} | question.defaults
    body |= {"levels": rules.levels, "missing": rules.missing} | data
    with placed(question, body, "", request.source, rules):
        if "records" in data:
            try:
                body["records"] = RecordsField("").read(data["records"])
            except Refusal as error:
                raise Refusal(problem.under("/records") for problem in error.problems) from None
        if rules.knows_ratings:
            cells = Data.of({key: body[key] for key in data})
            shaped(cells, StudyOptions.of(body | {"scale": None}), LabelReader(rules.levels, rules.missing))


def _roles(request: FileReading) -> dict[str, str]:
    """Give each column's role, as the caller's `gold`, `candidates` and `columns.group` leave it."""
    roles, options = dict(request.source.roles), request.own
    for key, role in (("gold", "gold"), ("candidate", "candidate"), ("candidates", "candidate")):
        names = map(str, options[key] if type(options.get(key)) is list else [options.get(key, "")])
        roles |= {name: role for name in names if roles.get(name) == "raters"}
    columns = request.source.tables[0].names if request.source.tables else []
    return {match_name(name, columns) or name: "group" for name in request.rules.columns.get("group", ())} | roles


def _first_rows(tables: list[Table], roles: dict[str, str]) -> tuple[list[inspection.Column], list[int]]:
    if not tables:
        return [], []
    top = tables[0].top
    shown = range(min(len(top), _ROWS_SHOWN))
    columns = [
        inspection.Column(
            name=name, role=roles.get(name, "ignore"), cells=[as_text(cells[i])[:_CHARACTERS_SHOWN] for i in shown]
        )
        for name, cells in list(top.columns.items())[:_COLUMNS_SHOWN]
    ]
    return columns, top.rows[:_ROWS_SHOWN].tolist()


def _described(name: str, question: Question | None, source: Source, rules: FileRules) -> inspection.Question:
    """Describe a question's labels. One that could not be built has none."""
    implied = question.defaults if question else {}
    is_text = implied.get("scale") == "text" or (rules.needs_text and not source.texts)
    labels, n_labels = typed_labels(question, rules) if question and not (question.of_votes or is_text) else ([], 0)
    n_labels = len(question.labels.values) if question and is_text else n_labels
    rated = [entry.label for entry in labels if not entry.looks_not_rated]
    names = [*implied.get("levels", ()), *(entry.label for entry in labels)]
    are_numbers = rated and all(type(label) in (int, float) for label in rated)
    holds = "text" if is_text else "sets" if implied.get("multi_label") else "numbers" if are_numbers else "labels"
    holds = "regions" if source.holds_regions(name) else "preferences" if source.holds_votes(name) else holds
    return inspection.Question(
        name=name,
        labels=labels,
        n_labels=n_labels,
        multi_label=bool(implied.get("multi_label")),
        levels=implied.get("levels"),
        scale=implied.get("scale"),
        off_scale=list(filter(may_be_off_scale, dict.fromkeys(names))),
        holds=holds,
        of_points=bool(question and question.of_regions and question.data["records"].points),
    )

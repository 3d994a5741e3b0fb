"""What a file holds, so that a person can confirm the reading and the levels."""

from kappa_service.dispatch.file_request import FileRequest
from kappa_service.limits import check_limit
from kappa_service.problems import Refusal
from kappa_service.reading.choices import with_own_columns
from kappa_service.reading.frame import as_text, match_name
from kappa_service.reading.slips import typed_labels
from kappa_service.results import inspection
from kappa_service.results.problems import Choice
from kappa_service.study.labels import as_number

_ROWS_SHOWN, _COLUMNS_SHOWN, _CHARACTERS_SHOWN = 5, 200, 200


def inspect(request: FileRequest) -> inspection.Inspection:
    source, asked = request.source, request.hints.question
    check_limit("batch", len(request.names), "questions", "Leave some out with `columns`.", "/file")
    chosen = request.likely_question() if asked is None else request.question_name()
    names = list(dict.fromkeys([*request.names, *([chosen] if chosen else [])]))
    top = source.top
    shown = range(min(len(top), _ROWS_SHOWN) if top else 0)
    choices = [] if chosen else request.question_choices()
    return inspection.Inspection(
        format=source.format,
        n_subjects=source.n_subjects,
        raters=[r for r in source.raters if r not in source.models and (type(r) is str or abs(r) < 2**63)],
        models=list(source.models),
        questions=[_described(request, name) for name in names],
        columns=[
            inspection.Column(
                name=name, role=_role(request, name), cells=[as_text(cells[i])[:_CHARACTERS_SHOWN] for i in shown]
            )
            for name, cells in (list(top.columns.items())[:_COLUMNS_SHOWN] if top else [])
        ],
        rows=top.rows[:_ROWS_SHOWN].tolist() if top else [],
        fields=source.fields,
        choices=[Choice(choice.label, with_own_columns(request.own, choice.options)) for choice in choices],
        warnings=request.notices(),
        reading=request.reading(chosen if asked is not None else None),
    )


def _role(request: FileRequest, name: str) -> str:
    role, options = request.source.roles.get(name), request.own
    if role == "raters":
        for key, named in (("gold", "gold"), ("candidate", "candidate"), ("candidates", "candidate")):
            if name in map(str, options[key] if type(options.get(key)) is list else [options.get(key, "")]):
                return named
    return role or ("group" if match_name(name, request.hints.columns.get("group", ())) else "ignore")


def _described(request: FileRequest, name: str) -> inspection.Question:
    try:
        question = request.question(name)
    except Refusal as error:
        of_regions = request.source.holds_regions(name)
        first = error.problems[0]
        if (
            not (first.code == "no_overlap" or (of_regions and first.pointer.startswith("/columns")))
            or len(request.names) == 1
        ):
            raise
        return inspection.Question(
            name=name,
            labels=[],
            n_labels=0,
            multi_label=False,
            levels=None,
            scale=None,
            holds="regions" if of_regions else "labels",
        )
    labels, n_labels = typed_labels(question, request.hints)
    implied = question.defaults
    rated = [entry.label for entry in labels if not entry.looks_not_rated]
    holds = (
        "numbers"
        if rated and all(type(label) is not str and as_number(label) is not None for label in rated)
        else "labels"
    )
    if request.source.holds_regions(name):
        holds = "regions"
    elif implied.get("multi_label"):
        holds = "sets"
    return inspection.Question(
        name=name,
        labels=labels,
        n_labels=n_labels,
        multi_label=bool(implied.get("multi_label")),
        levels=implied.get("levels"),
        scale=implied.get("scale"),
        holds=holds,
    )

"""`subjects` on a file: every question is scored, under those of the caller's options that suit it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast

import numpy as np

from kappa_service.analyses.subjects.answer import subjects
from kappa_service.analyses.subjects.questions import OF_REGIONS, Scored, scored
from kappa_service.dispatch.file_request import FileRequest
from kappa_service.limits import LIMITS, check_limit
from kappa_service.problems import (
    Choice,
    Problem,
    Refusal,
    did_you_mean,
    pointer_to,
    refusal,
    refuse_any,
    show,
    show_some,
)
from kappa_service.reading.choices import ask
from kappa_service.reading.frame import cells_that
from kappa_service.reading.options import Options, without_file_options
from kappa_service.reading.remedies import placed
from kappa_service.reading.slips import typed_labels
from kappa_service.reading.source import Question, is_numeric
from kappa_service.reading.tools.annotations import NothingSubmitted, comparable
from kappa_service.results.base import Notice, Reading
from kappa_service.results.subjects import Subjects
from kappa_service.schemas.fields import load
from kappa_service.schemas.subjects import Questions
from kappa_service.study.coded import encode
from kappa_service.study.kinds.base import NUMERIC_SCALES
from kappa_service.study.submissions import Submissions

_OF_LABELS = {"levels", "scale", "weights", "merge", "multi_label", "parents", "off_scale", "distances"}
_OF_SOME_KINDS = _OF_LABELS | OF_REGIONS | {"unit", "tolerance", "missing", "duplicates"}


@np.errstate(all="ignore")  # 0/0 is NaN, and is answered as null.
def every_subject(request: FileRequest, per_question: Any) -> Subjects:
    if type(per_question) is not dict or not all(type(own) is dict or own is False for own in per_question.values()):
        message = 'Expected options by question, such as {"age": {"tolerance": 2}, "comment": false}.'
        raise refusal("/questions", "invalid", message)
    refuse_any(load(Questions.schema, without_file_options(request.own))[1])
    try:
        source = request.source
    except NothingSubmitted as error:
        tasks = Submissions(list(map(comparable, error.task_ids)), encode([]), encode([]))
        return subjects({}, tasks).replace(reading=Reading("Nobody has submitted an answer yet.", {}))
    submissions = _of_picked_raters(source.submissions(), request.rules.raters) if source.submissions else None
    takes_all = request.rules.question is None and (request.names or submissions)
    names = request.names if takes_all else [request.question_name()]
    check_limit("batch", len(names), "questions", "Leave some out with `columns`.", "/file")
    questions = dict(_questions(request, names, per_question))
    if source.is_of_sheets:
        _ask_about_words_for_not_rated(request, questions, per_question)
    withheld, notices = _withheld_options(request, questions, per_question)
    scores = {
        name: _scored(request, name, question, per_question, withheld[name]) for name, question in questions.items()
    }
    notices += request.notices() + [notice for question in questions.values() for notice in question.notices]
    has_all_answers = len(questions) == len(request.names) and not _may_hide_answers(request)
    answer = subjects(scores, submissions, has_all_answers, notices)
    return answer.replace(reading=request.reading(None if takes_all else names[0]))


def _takes_any_label(question: Question, options: Options) -> bool:
    """Tell whether a question holds labels, and the caller has said neither which are levels nor which are missing."""
    holds_labels = not (question.of_regions or question.of_votes) and len(question.labels.values) <= LIMITS.levels
    return holds_labels and options.keys().isdisjoint(("levels", "missing"))


def _ask_about_words_for_not_rated(request: FileRequest, questions: dict[str, Question], per_question: Options) -> None:
    """With no levels to rule out a word such as "n/a", two of them would count as agreement."""
    labels = (
        entry
        for name, question in questions.items()
        if _takes_any_label(question, request.own | per_question.get(name, {}))
        for entry in typed_labels(question, request.rules)[0]
    )
    if words := list(dict.fromkeys(entry.label for entry in labels if entry.looks_not_rated)):
        usual = request.rules.missing
        choices = [Choice("Not rated", {"missing": [*usual, *words]}), Choice("A real answer", {"missing": usual})]
        raise ask(f"{show_some(words)} may mean that no rating was given. Set `missing`.", choices)


def _may_hide_answers(request: FileRequest) -> bool:
    """Say whether an annotation that gives no rating may be anything other than blank."""
    rules = request.rules
    leaves_out = request.source.skipped or rules.columns.keys() & {"label", "ignore"} or "missing" in request.own
    return bool(leaves_out) or rules.unanswered == "not-rated"


def _withheld_options(
    request: FileRequest, questions: dict[str, Question], per_question: Options
) -> tuple[dict[str, set[str]], list[Notice]]:
    """Name for each question the options that are meant for other questions, and warn of any that none will use."""
    suited = {name: _suited_options(question, request) for name, question in questions.items()}
    unsuited = (request.own.keys() & _OF_SOME_KINDS).difference(*suited.values())
    unsuited -= {"missing", "levels", "scale"} if request.source.votes else {"missing"}  # They served to read the file.
    unknown = [name for name in per_question if name not in request.names and name not in request.source.skipped]
    if request.source.submissions is None:
        for name in unknown:
            message = f"The file has no question {show(name)}; {did_you_mean(name, request.names)}"
            raise refusal(pointer_to("questions", name), "invalid", message)
        # Each question takes or refuses an option that seems to suit none.
        return {name: _OF_SOME_KINDS - own - unsuited for name, own in suited.items()}, []
    # One task seldom has answers to all of a project's questions, so in an export this is no error.
    unused = sorted(unsuited - {"duplicates"}) + [f"questions.{name}" for name in unknown if per_question[name]]
    notices = (
        [Notice("options_unused", f"No question that is answered here uses {show_some(unused)}.")] if unused else []
    )
    return {name: _OF_SOME_KINDS - own for name, own in suited.items()}, notices


def _questions(request: FileRequest, names: list[str], per_question: Options) -> Iterator[tuple[str, Question]]:
    """Yield the questions that are wanted, and that somebody has answered."""
    for name in names:
        if (own := per_question.get(name, {})) is False:
            continue
        reading = request
        if request.source.is_of_sheets and own.keys() & {"multi_label", "scale"}:  # These bear on how a cell is read.
            reading = cast(FileRequest, request.under(Choice(name, request.reading().options | own)))
        try:
            # Answers on regions count as regions. Whether they are labels too depends on the other tasks.
            yield name, request.source.regions[name]() if name in request.source.regions else reading.question(name)
        except Refusal as error:
            if error.problems[0].code != "no_overlap":
                raise


def _suited_options(question: Question, request: FileRequest) -> set[str]:
    """Name the options that are meant for a question of this kind, if the caller gives them for the whole file."""
    if question.of_votes:
        return set() if request.source.questions else {"weights"}
    if question.of_regions:
        matching = OF_REGIONS - {"overlap" if question.data["records"].points else "radius"}
        return matching | {"duplicates"} | (set() if request.source.questions else {"levels", "merge"})
    scale, rules = question.implied.get("scale"), request.rules
    if scale == "text":
        return {"unit", "missing", "duplicates"}
    suited = _OF_LABELS | {"missing", "duplicates"} | ({"unit"} if rules.needs_text else set())
    cells = question.labels.values if "tolerance" in request.own and scale is None else [""]
    are_numbers = scale is None and all(is_numeric(cell) or rules.looks_missing(cell) for cell in cells)
    is_on_a_scale = scale in NUMERIC_SCALES or request.own.get("scale") == "ordinal"
    return suited | ({"tolerance"} if is_on_a_scale or are_numbers else set())


def _scored(request: FileRequest, name: str, question: Question, per_question: Options, withheld: set[str]) -> Scored:
    own = per_question.get(name, {})
    paths = [cell for cell in question.labels.values if type(cell) is str and cell] if question.has_paths else []
    body = request.body(
        "subjects",
        question,
        {"levels": paths} if paths and "multi_label" not in question.defaults else {},
        own,
        withheld,
    )
    try:
        with placed(question, body, "", request.source, request.rules):
            fields, problems = load(Questions.schema, body)
            refuse_any(problems)
            return scored(fields)
    except Refusal as error:
        if len(request.names) == 1 and not own:
            raise
        raise Refusal((_of_question(name, problem, per_question) for problem in error.problems), error.status) from None


def _of_question(name: str, problem: Problem, per_question: Options) -> Problem:
    """Name the question, and point a problem with an option, and its choices, at that question's own options."""
    problem = replace(problem, message=f"In the question {show(name)}: {problem.message}")
    if problem.pointer.startswith("/file"):
        return problem
    choices = tuple(
        replace(choice, options={"questions": per_question | {name: per_question.get(name, {}) | choice.options}})
        for choice in problem.choices or ()
    )
    return replace(problem.under(pointer_to("questions", name)), choices=choices or None)


def _of_picked_raters(submissions: Submissions, picked: list[str] | None) -> Submissions:
    if picked is None:
        return submissions
    rows = np.flatnonzero(cells_that(submissions.rater, lambda rater: str(rater) in picked))
    subject, rater = (replace(column, codes=column.codes[rows]) for column in (submissions.subject, submissions.rater))
    return replace(submissions, subject=subject, rater=rater)

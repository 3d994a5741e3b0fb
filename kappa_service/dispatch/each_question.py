"""`batch` on a file: a report for each of its questions."""

from functools import partial
from typing import Any, cast

from kappa_service.analyses.headlines import of_batch
from kappa_service.dispatch.batch import gathered, result
from kappa_service.dispatch.catalogue import analysis_of
from kappa_service.dispatch.file_request import FileRequest
from kappa_service.limits import check_limit
from kappa_service.problems import Choice, Problem, did_you_mean, pointer_to, refusal, refuse_any, show
from kappa_service.results.base import Answer
from kappa_service.results.batch import Batch


def every_question(request: FileRequest, per_question: Any) -> Batch:
    names = request.names if request.names and request.rules.question is None else [request.question_name()]
    if type(per_question) is not dict or any(type(options) is not dict for options in per_question.values()):
        message = 'Expected options by question, such as {"tone": {"levels": ["kind", "rude"]}}.'
        raise refusal("/questions", "invalid", message)
    names = names + [name for name in per_question if name in request.source.texts and name not in names]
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

    def report(name: str) -> Answer:
        own = per_question.get(name, {})
        if own.get("multi_label") is not True or request.question(name).defaults.get("multi_label"):
            return request.answer("report", name, {}, own)
        # Cells are split into sets as they are read, so this question is read again, by the same plan.
        as_sets = cast(FileRequest, request.under(Choice("As sets", request.reading().options | own)))
        return as_sets.answer("report", name, {})

    def with_its_endpoint(name: str) -> tuple[str, Answer]:
        answer = report(name)
        analysis = analysis_of(answer)  # A question may hold regions or preferences.
        return analysis.name if analysis else "report", answer

    # The questions that the options list take each other's places, so that listing them all sets the order.
    listed = iter(per_question)
    names = [next(listed) if name in per_question else name for name in names]
    results = [result(name, partial(with_its_endpoint, name)) for name in names]
    answer = gathered(results)
    return answer.replace(headlines=of_batch(answer), warnings=request.notices(), reading=request.reading())

"""Many analyses in one call, each with its own status."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from kappa_service.analyses.advice.questions import batch_advice
from kappa_service.analyses.judges.criteria import by_criteria
from kappa_service.dispatch.analysis import Analysis
from kappa_service.problems import Refusal, did_you_mean, refusal, refuse_any, show
from kappa_service.results.base import Answer, Name
from kappa_service.results.batch import Batch, BatchResult
from kappa_service.results.problems import problem_document
from kappa_service.schemas.batch import BatchItem
from kappa_service.schemas.fields import load
from kappa_service.study.values import is_name

Analyses = Mapping[str, Analysis[Any, Any]]

_ITEM = BatchItem()


def batch(analyses: Analyses, items: list[Any]) -> Batch:
    return gathered([result(_id(item, i), partial(_answer, analyses, item)) for i, item in enumerate(items)])


def gathered(results: list[BatchResult]) -> Batch:
    return Batch(results=results, advice=batch_advice(results), candidates=by_criteria(results), warnings=[])


def result(name: Name, answer: Callable[[], tuple[str, Answer]]) -> BatchResult:
    """Run one request of a batch. `answer` returns the endpoint that answered, and its answer."""
    try:
        endpoint, body = answer()
    except Refusal as error:
        return BatchResult(id=name, status=error.status, body=problem_document(error))
    return BatchResult(id=name, status=200, endpoint=endpoint, body=body)


def _id(item: Any, position: int) -> Any:
    return item["id"] if type(item) is dict and is_name(item.get("id")) else position


def _answer(analyses: Analyses, document: Any) -> tuple[str, Answer]:
    item, problems = load(_ITEM, document)
    refuse_any(problems)
    name = str(item["endpoint"]).removeprefix("/").removeprefix("v1/")
    if name not in analyses:
        raise refusal("/endpoint", "invalid", f"{show(name)} is not an analysis; {did_you_mean(name, analyses)}")
    return name, analyses[name].answer(item["body"])

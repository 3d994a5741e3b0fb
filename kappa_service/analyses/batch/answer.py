"""Many analyses in one call, each with its own status."""

from collections.abc import Callable
from functools import partial
from typing import Any

from kappa_service.analyses.batch.criteria import by_criteria
from kappa_service.analyses.common.endpoint import Endpoint
from kappa_service.analyses.endpoints import ENDPOINTS
from kappa_service.problems import Refusal, did_you_mean, refusal, refuse_any, show
from kappa_service.results.base import Answer, Name
from kappa_service.results.batch import Batch, BatchResult
from kappa_service.results.problems import problem_document
from kappa_service.schemas.batch import BatchItem, BatchRequest
from kappa_service.schemas.fields import is_name, load

_REQUEST, _ITEM = BatchRequest(), BatchItem()


def batch(body: Any) -> Batch:
    request, problems = load(_REQUEST, body)
    refuse_any(problems)
    items = request["requests"]
    results = [result(_id(item, i), partial(_answer, item)) for i, item in enumerate(items)]
    return Batch(results=results, candidates=by_criteria(results), warnings=[])


def result(name: Name, answer: Callable[[], Answer]) -> BatchResult:
    try:
        return BatchResult(id=name, status=200, body=answer())
    except Refusal as error:
        return BatchResult(id=name, status=error.status, body=problem_document(error))


def _id(item: Any, position: int) -> Any:
    return item["id"] if type(item) is dict and is_name(item.get("id")) else position


def _answer(document: Any) -> Answer:
    item, problems = load(_ITEM, document)
    refuse_any(problems)
    return _endpoint(item).answer(item["body"])


def _endpoint(item: dict[str, Any]) -> Endpoint:
    name = str(item["endpoint"]).removeprefix("/").removeprefix("v1/")
    if name not in ENDPOINTS:
        raise refusal("/endpoint", "invalid", f"{show(name)} is not an analysis; {did_you_mean(name, ENDPOINTS)}")
    return ENDPOINTS[name]

"""Many answers in one."""

from typing import Annotated

from kappa_service.results.advice import AdviceField
from kappa_service.results.base import Answer, Name, Result
from kappa_service.results.judges import CandidateByCriteria
from kappa_service.results.problems import ProblemDocument


class BatchResult(Result, kw_only=True):
    """The spec has a form of it for each type of answer."""

    id: Name
    status: int
    endpoint: str | None = None  # the one that answered, which tells the type of `body`
    body: Answer | ProblemDocument


class Batch(Answer, kw_only=True):
    results: Annotated[list[BatchResult], "In the order of the requests."]
    advice: AdviceField
    candidates: Annotated[list[CandidateByCriteria] | None, "Each candidate on each request that judged any."] = None

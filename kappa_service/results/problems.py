"""A refusal, as the server sends it."""

from http import HTTPStatus
from typing import Annotated, Any

from kappa_service.problems import Problem, Refusal, counted
from kappa_service.results.base import Result
from kappa_service.results.codes import ErrorCode


class Choice(Result):
    label: Annotated[str, "For a person."]
    options: Annotated[dict[str, Any], "Replace these keys in your own options, and send the file again."]
    n_subjects: Annotated[int | None, "The subjects in the file under this reading, rated or not."] = None
    n_raters: Annotated[int | None, "The raters under this reading; absent where it does not say who rated."] = None


class ProblemEntry(Result, kw_only=True):
    pointer: Annotated[str, "A JSON Pointer into the request."]
    code: Annotated[ErrorCode, "Stable; see docs/warnings.md."]
    message: str
    row: Annotated[int | None, "In an uploaded file, counted from 1."] = None
    column: Annotated[str | None, "In an uploaded file."] = None
    excerpt: Annotated[str | None, "The row, as it was read."] = None
    choices: Annotated[list[Choice] | None, "Ways to settle it, the likeliest first."] = None


class ProblemDocument(Result, kw_only=True):
    """RFC 9457."""

    type: str
    title: str
    status: int
    detail: str
    errors: Annotated[list[ProblemEntry], "Up to 20."]


_TITLES = {413: "Content Too Large", 422: "Unprocessable Content", 499: "Client Closed Request"}


def problem_document(error: Refusal) -> ProblemDocument:
    status, problems = error.status, error.problems
    return ProblemDocument(
        type="about:blank",
        title=_TITLES.get(status) or HTTPStatus(status).phrase,
        status=status,
        detail=f"{counted(len(problems), 'problem')} in the request." if status == 422 else problems[0].message,
        errors=list(map(problem_entry, problems)),
    )


def problem_entry(problem: Problem) -> ProblemEntry:
    fields: dict[str, Any] = {"choices": [Choice(**vars(c)) for c in problem.choices or ()] or None}
    return ProblemEntry(**vars(problem) | fields)

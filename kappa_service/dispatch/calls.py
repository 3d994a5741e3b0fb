"""Everything that can be asked for, by name. The server, the library and the command share it."""

from typing import Any, NamedTuple

from marshmallow import Schema

from kappa_service.analyses.batch.answer import batch
from kappa_service.analyses.common.endpoint import Endpoint
from kappa_service.analyses.endpoints import ENDPOINTS
from kappa_service.problems import refusal
from kappa_service.results.base import Answer
from kappa_service.results.batch import Batch
from kappa_service.results.inspection import Inspection
from kappa_service.schemas.batch import BatchRequest


class Description(NamedTuple):
    summary: str
    description: str
    request: Schema | None
    response: type[Answer]


DESCRIPTIONS: dict[str, Endpoint | Description] = ENDPOINTS | {
    "batch": Description(
        "Many analyses at once",
        "Each request has its own status. Given a file, reports on every question in it; "
        "`questions` in its options then holds each question's own options, by name.",
        BatchRequest(),
        Batch,
    ),
    "inspect": Description(
        "What a file holds",
        "How it is read, and its raters, questions and labels, so that a person can confirm the levels.",
        None,
        Inspection,
    ),
}


def answer_request(endpoint: str, body: Any) -> Answer:
    """`body` is used up."""
    if endpoint == "inspect":
        raise refusal("/file", "required", "Send the file as multipart/form-data, in a part named `file`.")
    return batch(body) if endpoint == "batch" else ENDPOINTS[endpoint].answer(body, is_disposable=True)

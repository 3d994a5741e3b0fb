"""One analysis, from the bytes of its request to the bytes of its answer.

It needs no server, so it can run anywhere.
"""

import gzip
from collections.abc import Iterable
from typing import Any

from kappa_service.dispatch.calls import answer_request
from kappa_service.dispatch.uploads import answer_upload
from kappa_service.render.main_list import SHEET_DEFAULTS, WITH_MAIN_LIST, main_list
from kappa_service.render.pictures import HTML, MEDIA_TYPES, PAGE_DEFAULTS, draw
from kappa_service.results.base import Answer, to_json
from kappa_service.schemas.json_text import count_values, parse_json
from kappa_service.service.forms import read_parts
from kappa_service.service.messages import PIECE_BYTES, Job, Reply

JSON, CSV = "application/json", "text/csv"
_WORTH_PACKING = 16_000


def media_types(endpoint: str) -> list[str]:
    """What the endpoint can answer in, beside JSON."""
    return [*MEDIA_TYPES.get(endpoint, ()), *([CSV] if endpoint in WITH_MAIN_LIST else [])]


def run(job: Job, pieces: Iterable[bytes]) -> Reply:
    answer = _answer(job, pieces)
    if job.media_type == JSON:
        content = to_json(answer) + b"\n"
    else:
        content = (main_list(answer) if job.media_type == CSV else draw(answer, job.media_type)).encode()
    if is_gzip := job.may_gzip and len(content) > _WORTH_PACKING:
        content = gzip.compress(content, compresslevel=1, mtime=0)
    return Reply(len(content), is_gzip, (content[i : i + PIECE_BYTES] for i in range(0, len(content), PIECE_BYTES)))


def _answer(job: Job, pieces: Iterable[bytes]) -> Answer:
    defaults = {HTML: PAGE_DEFAULTS, CSV: SHEET_DEFAULTS}.get(job.media_type, {}).get(job.endpoint, {})
    if job.boundary is not None:
        return answer_upload(job.endpoint, read_parts(pieces, job.boundary), defaults)
    return answer_request(job.endpoint, _document(pieces, defaults))


def _document(pieces: Iterable[bytes], defaults: dict[str, Any]) -> Any:
    text = b"".join(pieces)
    count_values(text)
    document = parse_json(text)
    return defaults | document if type(document) is dict else document

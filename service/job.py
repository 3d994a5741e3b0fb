"""One analysis, from the bytes of its request to the bytes of its answer.

It needs no server, so it can run anywhere.
"""

import gzip
from collections.abc import Iterable
from typing import Any

from kappa_service.dispatch.catalogue import ANALYSES, written
from kappa_service.dispatch.uploads import answer_upload
from kappa_service.results.base import Answer
from kappa_service.schemas.json_text import check_value_count, parse_json
from kappa_service.service.forms import read_parts
from kappa_service.service.messages import PIECE_BYTES, Job, Reply

_WORTH_PACKING = 16_000


def run(job: Job, pieces: Iterable[bytes]) -> Reply:
    content = written(_answer(job, pieces), job.media_type)
    if is_gzip := job.may_gzip and len(content) > _WORTH_PACKING:
        content = gzip.compress(content, compresslevel=1, mtime=0)
    return Reply(len(content), is_gzip, (content[i : i + PIECE_BYTES] for i in range(0, len(content), PIECE_BYTES)))


def _answer(job: Job, pieces: Iterable[bytes]) -> Answer:
    analysis = ANALYSES[job.endpoint]
    defaults = analysis.defaults.get(job.media_type, {})
    if job.boundary is not None:
        return answer_upload(job.endpoint, read_parts(pieces, job.boundary), defaults)
    answer: Answer = analysis.answer(_document(pieces, defaults), is_disposable=True)
    return answer


def _document(pieces: Iterable[bytes], defaults: dict[str, Any]) -> Any:
    text = b"".join(pieces)
    check_value_count(text)
    document = parse_json(text)
    return defaults | document if type(document) is dict else document

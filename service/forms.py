"""multipart/form-data, in memory. Flask's parser would write large files to disk, and is ten times as slow."""

import io
from collections.abc import Iterable

from multipart import MultipartError, MultipartSegment, PushMultipartParser
from werkzeug.http import parse_options_header

from kappa_service.limits import check_limit
from kappa_service.problems import refusal
from kappa_service.reading.files import Upload

_OTHER_PARTS = 2  # options and config


def read_parts(pieces: Iterable[bytes], boundary: str) -> dict[str, list[Upload]]:
    """Piece by piece, so that a large file is held once."""
    parts: list[tuple[MultipartSegment, io.BytesIO]] = []
    try:
        with PushMultipartParser(boundary) as parser:
            for event in (event for piece in pieces for event in parser.parse(piece)):
                if isinstance(event, MultipartSegment):
                    parts.append((event, io.BytesIO()))
                    check_limit("files", len(parts) - _OTHER_PARTS, "files", "Join them into one.", "/file", 413)
                elif event:
                    parts[-1][1].write(event)
    except MultipartError:
        raise refusal("", "invalid", "The body is not the multipart/form-data that its header claims.", 400) from None
    uploads: dict[str, list[Upload]] = {}
    for head, content in parts:
        uploads.setdefault(str(head.name), []).append(Upload(_file_name(head), memoryview(content.getvalue())))
    return uploads


def _file_name(head: MultipartSegment) -> str:
    """.NET gives a name that is not ASCII as `filename*` (RFC 8187), which the parser of parts ignores."""
    disposition = head.header("Content-Disposition") or ""
    if (start := disposition.find("; filename*=")) >= 0:
        return parse_options_header(f"form-data{disposition[start:]}")[1].get("filename", "")
    return head.filename or ""

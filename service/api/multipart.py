"""multipart/form-data, kept in memory: Flask's own parser would write large files to disk."""

from werkzeug.sansio.multipart import Data, Epilogue, Field, File, MultipartDecoder

from schemas.limits import check_limit
from schemas.problems import refusal
from service.importers.files import Upload

_OTHER_PARTS = 2  # options and config


def read_parts(body: bytes, boundary: str) -> dict[str, list[Upload]]:
    parts: list[tuple[Field | File, list[bytes]]] = []
    try:
        decoder = MultipartDecoder(boundary.encode())
        decoder.receive_data(body)
        decoder.receive_data(None)
        while not isinstance(event := decoder.next_event(), Epilogue):
            if isinstance(event, Field | File):
                parts.append((event, []))
                check_limit("files", len(parts) - _OTHER_PARTS, "files", "Send one long sheet instead.", "/file", 413)
            elif isinstance(event, Data):
                parts[-1][1].append(event.data)
    except ValueError:
        raise refusal("", "invalid", "The body is not the multipart/form-data that its header claims.", 400) from None
    found: dict[str, list[Upload]] = {}
    for head, pieces in parts:
        found.setdefault(str(head.name), []).append(
            Upload(head.filename if isinstance(head, File) else "", b"".join(pieces))
        )
    return found

"""Paths, open files, frames and lists of dicts, as the files of an upload."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from kappa_service.dispatch.python_columns import as_json, is_table, table_of
from kappa_service.problems import refusal, show
from kappa_service.reading.files import Upload
from kappa_service.reading.tables import Table
from kappa_service.results.base import to_json


def is_file(value: Any) -> bool:
    return isinstance(value, str | os.PathLike) or callable(getattr(value, "read", None))


def sources_in(data: Any) -> list[Upload | Table]:
    """Return what is to be read as an upload is, and nothing for an array. A folder stands for the files in it."""
    if is_table(data):
        return [table_of(data)]
    listed = data if isinstance(data, list | tuple) else [data]
    if listed and all(map(is_file, listed)):
        return list(uploads_of(listed))
    if any(map(_holds_dicts, data.values())) if isinstance(data, Mapping) else _holds_dicts(data):
        return [Upload("", to_json(as_json(data)))]
    return []


def _holds_dicts(value: Any) -> bool:
    return isinstance(value[0] if isinstance(value, list | tuple) and value else value, dict)


def uploads_of(files: Any, pointer: str = "/file") -> list[Upload]:
    with_paths = [pair for place, file in enumerate(files) for pair in _with_paths(file, place)]
    # Folders tell apart ann/export.json and bo/export.json.
    common = os.path.commonpath([path.parent for path, _ in with_paths])
    return [_read(file, path.relative_to(common).as_posix(), pointer) for path, file in with_paths]


def _with_paths(file: Any, place: int) -> list[tuple[Path, Any]]:
    if not isinstance(file, str | os.PathLike):
        name = getattr(file, "name", None)
        return [(Path(os.path.abspath(name if name and isinstance(name, str) else f"file {place + 1}")), file)]
    path = Path(os.path.abspath(os.path.expanduser(file)))
    inside = (member for member in path.rglob("*") if member.is_file()) if os.path.isdir(path) else ()
    shown = sorted(member for member in inside if "/." not in f"/{member.relative_to(path).as_posix()}")
    return [(member, member) for member in shown or [path]]


def _read(file: Any, name: str, pointer: str) -> Upload:
    # A name may be in any encoding. Escapes keep two such names apart, which matters where each file is a rater.
    name = name.encode(errors="backslashreplace").decode().replace("\\udc", "\\x")
    try:
        content = file.read_bytes() if isinstance(file, Path) else file.read()
        return Upload(name, memoryview(content.encode() if isinstance(content, str) else content))
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or ascii(str(error).rstrip("."))[1:-1]
        raise refusal(pointer, "invalid_file", f"{show(name)} cannot be read: {reason}.") from error

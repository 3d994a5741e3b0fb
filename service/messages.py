"""What a worker and its runners send each other."""

import os
import traceback
from collections.abc import Iterable
from typing import NamedTuple

PIECE_BYTES = 1 << 18


class Allowance(NamedTuple):
    """Past either limit a runner ends, which is how its worker learns of it."""

    memory_bytes: int
    processor_seconds: float  # for each job; 0 is no limit
    niceness: int = 5  # so that a quick job gets most of a processor that it shares with two others


class Job(NamedTuple):
    endpoint: str
    boundary: str | None  # set for a multipart body
    media_type: str
    may_gzip: bool


class Reply(NamedTuple):
    size: int
    is_gzip: bool
    pieces: Iterable[bytes]


class Fault(Exception):
    """A bug, by its type and place alone: an exception's own text may quote ratings."""

    @classmethod
    def of(cls, error: BaseException) -> "Fault":
        if isinstance(error, Fault):
            return error
        frames = traceback.extract_tb(error.__traceback__)[-8:]
        return cls(type(error).__name__, *(f"{os.path.basename(f.filename)}:{f.lineno} {f.name}" for f in frames))

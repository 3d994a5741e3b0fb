"""Read a request's body: whole or not at all, and within the room that its worker has."""

import gzip
import zlib
from collections.abc import Iterator
from functools import partial
from typing import IO

from flask import Request
from gunicorn.http.errors import ParseException
from werkzeug.wsgi import LimitedStream

from kappa_service.problems import refusal
from kappa_service.service.caller import Caller, busy
from kappa_service.service.messages import PIECE_BYTES
from kappa_service.service.room import Room
from kappa_service.service.settings import JobLimits


class Body:
    """A body in pieces. It takes room as its bytes arrive, so a small or stalled upload keeps nobody out."""

    def __init__(self, limits: JobLimits, room: Room, caller: Caller) -> None:
        self.pieces: list[bytes] = []
        self.size = 0
        self._limits, self._room, self._caller = limits, room, caller

    def release(self) -> None:
        self.pieces.clear()
        self._room.give_back(self)

    def drain(self) -> Iterator[bytes]:
        """Give up each piece as it is passed on, so that a large body is not held twice."""
        self.pieces.reverse()
        while self.pieces:
            yield self.pieces.pop()
        self.release()

    def read(self, request: Request) -> None:
        declared, encoding = request.content_length, (request.content_encoding or "identity").strip().lower()
        if declared and declared > self._limits.body_bytes:
            raise self._limits.passed("body_bytes", f"{declared:,} bytes in the body", 413)
        if encoding not in ("identity", "gzip", "x-gzip"):
            raise refusal("", "invalid", "The only Content-Encoding understood is gzip.", status=415)
        try:
            if encoding != "identity":  # a stream of empty members would never end, so the packed bytes count too
                self._fill(gzip.GzipFile(fileobj=LimitedStream(request.stream, self._limits.body_bytes, is_max=True)))
                return
            self._fill(request.stream, declared or 0)
            if declared and self.size < declared:
                raise EOFError
        except (BlockingIOError, TimeoutError):
            raise refusal("", "timeout", "The upload stalled before the whole body arrived.", status=408) from None
        except (OSError, EOFError, zlib.error, ParseException):
            message = "The body is cut short, or is not the gzip or chunks that it claims."
            raise refusal("", "invalid", message, status=400) from None

    def _fill(self, stream: IO[bytes] | gzip.GzipFile, expected: int = 0) -> None:
        while piece := stream.read(PIECE_BYTES):
            self.pieces.append(piece)
            self.size += len(piece)
            if self.size > self._limits.body_bytes:
                raise self._limits.passed("body_bytes", "The body, once unpacked, has too many bytes", 413)
            self._caller.check_welcome()
            take_room = partial(self._room.take, self, self.size, max(expected - self.size, 0))
            if not self._caller.wait(take_room, self._limits.seconds):
                raise busy()

"""The caller of a request that has to wait, and the reasons to wait no longer."""

import math
import socket
import time
from collections.abc import Callable

from kappa_service.problems import Refusal, refusal

LAST_START_SECONDS = 3  # for which a stopping worker still starts jobs
_GLANCE_SECONDS = 0.25  # between looks at whether the caller is still there


def busy() -> Refusal:
    return refusal("", "busy", "Too many large requests are waiting. Try again shortly.", status=503)


class Caller:
    _last_start = math.inf

    def __init__(self, connection: socket.socket | None) -> None:
        self._connection = connection

    @classmethod
    def turn_all_away(cls) -> None:
        """Give every request that has not started soon a 503, so that none is cut off when the worker ends."""
        cls._last_start = time.monotonic() + LAST_START_SECONDS

    def check_welcome(self) -> None:
        if time.monotonic() > self._last_start:
            raise refusal("", "busy", "The server is stopping. Send the request again.", status=503)

    def wait(self, is_ready: Callable[[float], object], seconds: float, has_started: bool = False) -> bool:
        """Say whether `is_ready`, which blocks for the seconds that it is given, came true in time."""
        deadline = time.monotonic() + seconds
        while not is_ready(_GLANCE_SECONDS):
            if self._has_hung_up():
                raise refusal("", "cancelled", "The caller hung up, so the job was stopped.", status=499)
            if not has_started:
                self.check_welcome()
            if time.monotonic() > deadline:
                return False
        return True

    def _has_hung_up(self) -> bool:
        try:
            return self._connection is not None and not self._connection.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
        except OSError as error:
            return not isinstance(error, BlockingIOError)

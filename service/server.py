"""gunicorn, set up so that no connection can hold a thread, or the worker's main loop, for long."""

import logging
import os
import resource
import socket
import struct
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, cast

from gunicorn.app.base import BaseApplication
from gunicorn.http.errors import ParseException
from gunicorn.workers.gthread import TConn, ThreadWorker

from kappa_service.problems import refusal
from kappa_service.results.base import to_json
from kappa_service.results.problems import problem_document
from kappa_service.service.app import App
from kappa_service.service.caller import LAST_START_SECONDS, Caller
from kappa_service.service.errors import PROBLEM
from kappa_service.service.lanes import Lanes
from kappa_service.service.settings import Server

_TRANSFER_SECONDS = 180  # for an upload and its answer together, however slowly they trickle
_DRAIN_SECONDS = 2
_SILENT_SECONDS = 600
_CONNECTION_FILES = 2256
_OTHER_FILES = 64  # runners, logs and pages


class _OneWrite:
    """A socket that sends a 200's headers with its body. If a worker died between them, a proxy could not retry."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection, self._headers, self._has_started = connection, b"", False

    def sendall(self, data: bytes) -> None:
        if not self._has_started and data[8:13] == b" 200 ":
            self._headers, self._has_started = data, True
        else:
            data, self._headers = self._headers + data, b""
            self._connection.sendall(data)

    def flush(self) -> None:
        """Send the headers of an answer that has no body."""
        if self._headers:
            self.sendall(b"")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._connection, name)


class Deadlines:
    """Cut off connections that take too long. A socket's own timeout starts again with each byte that trickles."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._deadlines: dict[socket.socket, float] = {}
        threading.Thread(target=self._watch, daemon=True).start()

    @contextmanager
    def watching(self, connection: socket.socket) -> Iterator[None]:
        self._deadlines[connection] = time.monotonic() + self._seconds
        try:
            yield
        finally:
            del self._deadlines[connection]

    def _watch(self) -> None:
        while True:
            time.sleep(1)
            for connection, deadline in self._deadlines.copy().items():
                if deadline < time.monotonic():
                    with suppress(OSError):
                        connection.shutdown(socket.SHUT_RDWR)


class Worker(ThreadWorker):
    """gunicorn has no setting or hook for what these three methods add. The tests hold each to the pinned version."""

    deadlines: Deadlines

    def set_accept_enabled(self, enabled: bool | None) -> None:
        """A stopping worker closes its port at once. Left open, it would queue connections that nobody serves."""
        super().set_accept_enabled(enabled)
        self.alive = self.alive and self.ppid == os.getppid()  # gunicorn leaves this set when the master is killed.
        if not (enabled or self.alive):
            Caller.turn_all_away()
            for listener in self.sockets:
                for _ in range(self.worker_connections - self.nr_conns):  # Closing would reset those in the backlog.
                    self.accept(listener)
                listener.close()
            self.sockets = []

    def handle(self, conn: TConn) -> Any:
        connection, joined = conn.sock, _OneWrite(conn.sock)
        with self.deadlines.watching(connection):
            conn.sock = cast(socket.socket, joined)
            keep_open = super().handle(conn)
            conn.sock = connection
            joined.flush()
            if not keep_open:
                _hang_up(connection)
            return keep_open

    def handle_error(self, req: Any, client: socket.socket, addr: Any, exc: BaseException) -> None:
        """For malformed HTTP, gunicorn would log the bytes that it could not parse, which may be ratings."""
        if not isinstance(exc, ParseException):
            return super().handle_error(req, client, addr, exc)
        body = to_json(
            problem_document(refusal("", "invalid", f"The request is not valid HTTP ({type(exc).__name__}).", 400))
        )
        head = (
            "HTTP/1.1 400 Bad Request\r\nConnection: close\r\n"
            f"Content-Type: {PROBLEM}\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        with suppress(OSError):
            client.sendall(head.encode() + body)
        return None


def _hang_up(connection: socket.socket) -> None:
    """Let the client read its answer before the close. gunicorn would wait in the loop that serves everyone."""
    with suppress(OSError):
        connection.shutdown(socket.SHUT_WR)
        connection.settimeout(_DRAIN_SECONDS)
        deadline = time.monotonic() + _DRAIN_SECONDS
        while connection.recv(1 << 20) and time.monotonic() < deadline:
            pass
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RD)


def _most_files() -> int:
    """Count the files that connections may take, so that a full worker stops accepting and does not die."""
    allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _CONNECTION_FILES + _OTHER_FILES
    if 0 <= allowed < wanted:
        allowed = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, ceiling))
        return max(allowed - _OTHER_FILES, 4)
    return _CONNECTION_FILES


def serve(app: App, server: Server, address: str, on_ready: Callable[[], None]) -> None:
    slots: dict[Worker, int] = {}

    def when_ready(arbiter: Any) -> None:
        # Accepted sockets inherit these, and gunicorn resets Python's own timeouts.
        for listener in arbiter.LISTENERS:
            for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
                listener.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", server.idle_seconds, 0))
            if hasattr(socket, "TCP_DEFER_ACCEPT"):  # Linux keeps a connection to itself until it speaks.
                listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_DEFER_ACCEPT, _SILENT_SECONDS)
        on_ready()

    def pre_fork(arbiter: Any, worker: Worker) -> None:
        free = set(range(app.metrics.n_slots)) - set(slots.values())
        app.metrics.slot = slots[worker] = min(free, default=0)

    def post_worker_init(worker: Worker) -> None:
        app.lanes = Lanes(app.limits, app.room, n_threads)
        worker.deadlines = Deadlines(_TRANSFER_SECONDS + 2 * app.limits.seconds)

    n_files = _most_files()
    n_threads = min(server.threads, n_files // 3)
    options = {
        "bind": address,
        "workers": server.workers,
        "worker_class": Worker,
        "worker_connections": n_files - n_threads,  # gunicorn opens a second file while a thread awaits a request
        "threads": n_threads,
        "keepalive": 75,  # longer than a load balancer's, so that it is the one to close
        "graceful_timeout": LAST_START_SECONDS + app.limits.seconds + 5,
        "sendfile": False,  # it would overtake the headers that _OneWrite holds
        "control_socket_disable": True,
        "loglevel": "warning",
        "when_ready": when_ready,
        "pre_fork": pre_fork,
        "post_worker_init": post_worker_init,
        "child_exit": lambda arbiter, worker: slots.pop(worker, None),
    }

    class Application(BaseApplication):
        def load_config(self) -> None:
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self) -> Any:
            return app

    # A client that stalls in its headers is no fault of the server's.
    logging.getLogger("gunicorn.error").addFilter(
        lambda record: not record.exc_info or record.exc_info[0] is not BlockingIOError
    )
    Application().run()

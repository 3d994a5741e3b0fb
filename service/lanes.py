"""Run jobs so that small requests stay quick and none takes too much.

Each lane has a runner, a process that can be stopped at any moment. Nobody can tell a job's cost from its body, so the
lighter lanes try it, and one that passes their limits starts again in a heavier lane.
"""

import os
import select
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from multiprocessing.connection import Connection

from kappa_service.problems import refusal
from kappa_service.service.body import Body
from kappa_service.service.caller import Caller, busy
from kappa_service.service.messages import Allowance, Fault, Job, Reply
from kappa_service.service.room import SMALL_BYTES, Room
from kappa_service.service.settings import JobLimits
from kappa_service.service.turns import HEAVY, Turns

_LIGHT_BODY_BYTES = 24 << 20
_LIGHTER_LANES = (
    Allowance(350_000_000, processor_seconds=0.15, niceness=0),
    Allowance(450_000_000, processor_seconds=1),
)
_ENVIRONMENT = {
    # By default glibc hands each large array back to the kernel, and the next job pays to fault it in again.
    "MALLOC_MMAP_THRESHOLD_": str(16 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
    # Arrow's own allocator, and glibc's for each thread, reserve far more than they use, which the limit would count.
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "MALLOC_ARENA_MAX": "1",
    "RUST_BACKTRACE": "0",  # a Rust library that is out of memory hangs if it tries to print one
}


class _Ended(Exception):
    """The runner ended before it answered, with this exit code."""


class _Runner:
    """The worker's end of a lane. The keeper is the process that forks the lane's runners, one after another."""

    def __init__(self, keeper: socket.socket, allowance: Allowance) -> None:
        self._keeper, self._allowance = keeper, allowance
        self._is_ready = False
        self._connect()

    def _connect(self) -> int:
        ending, descriptors, _, _ = socket.recv_fds(self._keeper, 16, 1)
        if not descriptors:
            raise ConnectionError("The process that starts runners is gone.")
        self._connection, self._replies = Connection(descriptors[0]), select.poll()
        self._replies.register(self._connection, select.POLLIN)
        self._connection.send(self._allowance)
        self._is_ready = True
        return int(ending)

    def _replace(self) -> int:
        """Start a new runner, and return the exit code of the old one."""
        try:
            self._keeper.sendall(b"!")
            self._connection.close()
            return self._connect()
        except OSError:
            # With no keeper the lane is lost, so gunicorn must replace the worker.
            os.kill(os.getpid(), signal.SIGTERM)
            return -signal.SIGKILL

    def make_ready(self) -> None:
        """Replace a runner that is amid a job or an answer, or that holds on to the memory of a long job."""
        if not self._is_ready:
            self._replace()

    def run(self, job: Job, body: Body, keep_body: bool, caller: Caller, limits: JobLimits) -> Reply:
        if self._replies.poll(0):  # It died while it was idle.
            self._replace()
        self._is_ready = False
        try:
            self._connection.send(job)
            for piece in body.pieces if keep_body else body.drain():
                self._connection.send_bytes(piece)
            self._connection.send_bytes(b"")
            if not caller.wait(lambda seconds: self._replies.poll(1000 * seconds), limits.seconds, has_started=True):
                raise limits.passed("seconds", "The analysis ran out of seconds", 422)
            outcome, is_reusable = self._connection.recv()
        except (EOFError, OSError):
            raise _Ended(self._replace()) from None
        if isinstance(outcome, Reply):
            return outcome._replace(pieces=self._pieces(outcome.size, is_reusable))
        self._is_ready = is_reusable
        raise outcome

    def _pieces(self, size: int, is_reusable: bool) -> Iterator[bytes]:
        while size:
            try:
                piece = self._connection.recv_bytes()
            except (EOFError, OSError):
                raise _Ended(self._replace()) from None
            size -= len(piece)
            yield piece
        self._is_ready = is_reusable


def _start_runners(allowances: list[Allowance]) -> list[_Runner]:
    ours, theirs = zip(*(socket.socketpair() for _ in allowances), strict=True)
    descriptors = [end.fileno() for end in theirs]
    # -P keeps the working directory, and any service.py or numpy.py in it, off the import path.
    command = [sys.executable, "-P", "-m", "kappa_service.service.runner", *map(str, descriptors)]
    subprocess.Popen(command, stdin=subprocess.DEVNULL, pass_fds=descriptors, env=os.environ | _ENVIRONMENT)
    for end in theirs:
        end.close()
    return list(map(_Runner, ours, allowances))


class Lanes:
    def __init__(self, limits: JobLimits, room: Room, n_threads: int) -> None:
        self._limits, self._room = limits, room
        self._turns = Turns([SMALL_BYTES, _LIGHT_BODY_BYTES], most_large_jobs=n_threads // 2)
        lighter = [lane._replace(memory_bytes=min(lane.memory_bytes, limits.memory_bytes)) for lane in _LIGHTER_LANES]
        self._runners = _start_runners([*lighter, Allowance(limits.memory_bytes, processor_seconds=0)])

    def run(self, job: Job, body: Body, caller: Caller, until_sent: ExitStack) -> Reply:
        """Answer a job. What the answer holds, be it room or the heavy lane, is given back by `until_sent`."""
        deadline = time.monotonic() + self._limits.seconds
        with ExitStack() as turn:
            ticket = turn.enter_context(self._turns.ticket(body.size))
            while caller.wait(ticket.is_called.wait, deadline - time.monotonic()):
                assert ticket.lane is not None
                caller.check_welcome()
                runner, is_last_try = self._runners[ticket.lane], ticket.lane == HEAVY
                with ExitStack() as attempt:
                    attempt.callback(runner.make_ready)
                    try:
                        reply = runner.run(job, body, not is_last_try, caller, self._limits)
                        if self._room.take(ticket, reply.size):
                            body.release()
                            return self._held_in_room(reply, ticket, until_sent)
                        if is_last_try:  # The answer stays within the runner's memory until its caller has read it.
                            until_sent.push(turn.pop_all())
                            until_sent.push(attempt.pop_all())
                            return reply
                    except _Ended as ended:
                        if is_last_try:
                            raise self._failure(*ended.args) from None
                self._turns.outgrow(ticket)
        raise busy()

    def _held_in_room(self, reply: Reply, holder: object, until_sent: ExitStack) -> Reply:
        """Take the whole answer from its runner, so that a slow reader does not keep the lane."""
        pieces: list[bytes] = []
        until_sent.callback(self._room.give_back, holder)
        until_sent.callback(pieces.clear)
        pieces += reply.pieces
        return reply._replace(pieces=pieces)

    def _failure(self, exit_code: int) -> Exception:
        if exit_code in (0, -signal.SIGABRT):  # Compiled libraries abort where Python raises MemoryError.
            return self._limits.passed("memory_bytes", "The analysis needs too many bytes of memory", 413)
        if exit_code == -signal.SIGKILL:
            return refusal("", "busy", "The analysis was stopped, most likely for lack of memory.", status=503)
        return Fault("RunnerEnded", exit_code)

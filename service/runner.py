"""The processes that answer a worker's jobs.

Each lane has a keeper, which never sees a rating. It forks a runner, and when the worker asks, kills it and forks the
next. All is imported before the first fork, so a new runner is ready within milliseconds.
"""

import gc
import os
import resource
import signal
import socket
import sys
import time
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection

from kappa_service.problems import Refusal
from kappa_service.service.messages import Allowance, Fault, Job, Reply
from kappa_service.service.settings import set_limits

_LONG_JOB_SECONDS = 0.5  # Only a new process gives back all the memory that such a job took.
_LATE_IMPORTS = (
    "PIL.PngImagePlugin",
    "chardet",
    "kappa_service.stats.regions.polygons",
    "pyarrow.compute",
    "pyarrow.csv",
    "pyarrow.parquet",
    "python_calamine",
    "scipy.optimize",
    "scipy.sparse.csgraph",
    "xlsxwriter",
)
_FIRST_JOB = Job("report", None, "text/html", may_gzip=False), [b'{"levels": [0, 1], "table": [[6, 1], [2, 3]]}']


def main(descriptors: list[int]) -> None:
    for stop in (signal.SIGTERM, signal.SIGINT):  # A graceful shutdown lets the job finish.
        signal.signal(stop, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would put ratings on the disk.
    set_limits(serving=True)
    from kappa_service.service.job import run

    # What is loaded on first use would otherwise count against the time of a small job, in every new runner.
    for module in _LATE_IMPORTS:
        with suppress(ImportError):
            import_module(module)
    run(*_FIRST_JOB)
    # Collecting garbage amid a half-parsed body costs more than parsing it, so that waits until the job is done.
    gc.freeze()
    gc.disable()
    workers = [socket.socket(fileno=descriptor) for descriptor in descriptors]
    worker = workers.pop()
    while workers and not os.fork():
        worker.close()
        worker = workers.pop()
    for other in workers:
        other.close()
    with suppress(OSError):
        _keep(worker)


def _keep(worker: socket.socket) -> None:
    """Only the worker holds the other end of this socket, so it closes however the worker dies."""
    exit_code, is_wanted = 0, True
    while is_wanted:
        ours, theirs = socket.socketpair()
        with ours, theirs:
            socket.send_fds(worker, [b"%d" % exit_code], [theirs.fileno()])
            if not (runner := os.fork()):
                worker.close()
                theirs.close()
                connection = Connection(ours.detach())
                with suppress(BaseException):  # Out of memory, Rust raises no Exception.
                    _serve(connection)
                os._exit(0)
        try:
            is_wanted = bool(worker.recv(1))
        finally:
            os.kill(runner, signal.SIGKILL)  # One that is already ending keeps its own exit code.
            exit_code = os.waitstatus_to_exitcode(os.waitpid(runner, 0)[1])


def _serve(worker: Connection) -> None:
    allowance: Allowance = worker.recv()
    os.nice(allowance.niceness)
    with suppress(OSError, ValueError):  # A tighter limit may be in force.
        resource.setrlimit(resource.RLIMIT_DATA, (allowance.memory_bytes, allowance.memory_bytes))
    while job := worker.recv():
        started = time.process_time()
        signal.setitimer(signal.ITIMER_PROF, allowance.processor_seconds)
        outcome = _outcome(job, worker)
        signal.setitimer(signal.ITIMER_PROF, 0)
        is_reusable = time.process_time() - started < _LONG_JOB_SECONDS
        if isinstance(outcome, Reply):
            worker.send((outcome._replace(pieces=()), is_reusable))
            for piece in outcome.pieces:
                worker.send_bytes(piece)
        else:
            worker.send((outcome, is_reusable))
        gc.collect(0)


def _outcome(job: Job, worker: Connection) -> Reply | Refusal | Fault:
    from kappa_service.service.job import run

    pieces = iter(worker.recv_bytes, b"")
    try:
        return run(job, pieces)
    except Refusal as error:
        return Refusal(error.problems, error.status)  # without the frames that hold the body
    except MemoryError:
        raise
    except Exception as error:
        return Fault.of(error)
    finally:
        for _ in pieces:  # the rest of a body that was refused early
            pass


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])))
    os._exit(0)

"""A line on the terminal that shows that long work is going on."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle

_QUIET_SECONDS = 0.7
_ERASE = "\r\x1b[K"


@contextmanager
def progress(doing: str) -> Iterator[None]:
    """Quick work shows nothing, and nor does a pipe or a log."""
    done, started = threading.Event(), time.monotonic()

    def show() -> None:
        if sys.stderr and sys.stderr.isatty() and not done.wait(_QUIET_SECONDS):
            for mark in cycle("|/-\\"):
                print(
                    f"{_ERASE}{mark} {doing}: {time.monotonic() - started:.0f} s", end="", file=sys.stderr, flush=True
                )
                if done.wait(0.2):
                    break
            print(_ERASE, end="", file=sys.stderr, flush=True)

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()

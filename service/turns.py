"""Which job runs next, and in which lane. Each lane runs one job at a time."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from kappa_service.service.caller import busy

QUICK, LIGHT, HEAVY = range(3)


@dataclass(eq=False)
class Ticket:
    """A job's place in the queue, which it keeps if it has to start again in a heavier lane."""

    body_bytes: int
    lightest_lane: int
    lane: int | None = None
    n_turns_waited: int = 0  # for the quick lane
    is_called: threading.Event = field(default_factory=threading.Event)


class Turns:
    """One queue for all lanes.

    The heaviest free lane chooses first, so that on an idle worker no job has to start twice. A lane takes the oldest
    job that it may. The quick lane alone prefers small bodies, since a body of some kilobytes can hide a long job, and
    a burst of those would otherwise hold up a smaller one.
    """

    def __init__(self, body_limits: Sequence[int], most_large_jobs: int) -> None:
        self._body_limits, self._most_large_jobs = body_limits, most_large_jobs
        self._tickets: list[Ticket] = []
        self._lock = threading.Lock()

    @contextmanager
    def ticket(self, body_bytes: int) -> Iterator[Ticket]:
        ticket = Ticket(body_bytes, QUICK)
        try:
            with self._lock:
                self._tickets.append(ticket)
                self._queue(ticket, sum(body_bytes > limit for limit in self._body_limits))
            yield ticket
        finally:
            with self._lock:
                self._tickets.remove(ticket)
                self._call_next()

    def outgrow(self, ticket: Ticket) -> None:
        """Give up the ticket's lane, and wait for a heavier one."""
        assert ticket.lane is not None
        with self._lock:
            self._queue(ticket, ticket.lane + 1)

    def _queue(self, ticket: Ticket, lightest_lane: int) -> None:
        # Every ticket holds a thread, and some must be left for quick jobs.
        is_newly_large = ticket.lightest_lane == QUICK < lightest_lane
        if is_newly_large and sum(other.lightest_lane > QUICK for other in self._tickets) >= self._most_large_jobs:
            raise busy()
        ticket.lane, ticket.lightest_lane = None, lightest_lane
        ticket.is_called.clear()
        self._call_next()

    def _call_next(self) -> None:
        taken = {ticket.lane for ticket in self._tickets}
        for lane in (HEAVY, LIGHT, QUICK):
            if lane not in taken and (
                waiting := [t for t in self._tickets if t.lane is None and t.lightest_lane <= lane]
            ):
                chosen = _next_in_quick_lane(waiting) if lane == QUICK else waiting[0]
                chosen.lane = lane
                chosen.is_called.set()


def _next_in_quick_lane(waiting: list[Ticket]) -> Ticket:
    """Take the job with the fewest bytes for each turn that it has waited, so that smaller ones cannot starve it."""
    for ticket in waiting:
        ticket.n_turns_waited += 1
    return min(waiting, key=lambda ticket: ticket.body_bytes / ticket.n_turns_waited)

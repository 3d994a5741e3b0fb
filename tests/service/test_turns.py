"""Who gets a lane, and who gets room. Neither depends on a clock."""

from contextlib import ExitStack

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kappa_service.problems import Refusal
from kappa_service.service.room import SMALL_BYTES, Room
from kappa_service.service.turns import HEAVY, LIGHT, QUICK, Turns

MB = 1 << 20


class Queue:
    """Bodies of up to 10 bytes may use the quick lane, and of up to 100 the light one."""

    def __init__(self, *sizes, most_large_jobs=50):
        self.turns, self.tickets, self._exits = Turns([10, 100], most_large_jobs), [], []
        for size in sizes:
            self.join(size)

    def join(self, size):
        stack = ExitStack()
        self.tickets.append(stack.enter_context(self.turns.ticket(size)))
        self._exits.append(stack)

    def leave(self, place):
        del self.tickets[place]
        self._exits.pop(place).close()

    @property
    def lanes(self):
        assert all(ticket.is_called.is_set() == (ticket.lane is not None) for ticket in self.tickets)
        return [ticket.lane for ticket in self.tickets]


def test_a_job_starts_in_the_heaviest_free_lane():
    assert Queue(1, 1, 1, 1).lanes == [HEAVY, LIGHT, QUICK, None]


def test_a_lane_takes_bodies_up_to_its_limit():
    assert Queue(500, 101, 100, 11, 10).lanes == [HEAVY, None, LIGHT, None, QUICK]


def test_the_quick_lane_takes_the_smallest_and_the_others_the_oldest():
    queue = Queue(9, 9, 9, 8, 7, 2, 2)
    for _ in range(3):
        queue.leave(0)
    assert queue.lanes == [HEAVY, LIGHT, QUICK, None]


@pytest.mark.parametrize(("size", "n_ahead"), [(3, 1), (9, 4)])
def test_a_stream_of_smaller_jobs_does_not_starve_a_larger_one(size, n_ahead):
    """It goes once its bytes for each turn, 3 / 2 or 9 / 5, are below a newcomer's 2."""
    queue = Queue(500, 50, 1, size)
    larger = queue.tickets[-1]
    for _ in range(n_ahead + 1):
        assert larger.lane is None
        queue.join(2)
        queue.leave(queue.lanes.index(QUICK))
    assert larger.lane == QUICK


def test_a_job_that_outgrows_its_lane_keeps_its_place():
    queue = Queue(500, 50, 500, 50)
    queue.turns.outgrow(queue.tickets[1])
    assert queue.lanes == [HEAVY, None, None, LIGHT]
    queue.leave(0)
    assert queue.lanes == [HEAVY, None, LIGHT]


def test_large_jobs_cannot_take_every_thread():
    queue = Queue(500, 50, 1, most_large_jobs=2)
    with pytest.raises(Refusal, match="Too many large requests"):
        queue.join(11)
    with pytest.raises(Refusal, match="Too many large requests"):
        queue.turns.outgrow(queue.tickets[2])
    queue.leave(2)
    queue.turns.outgrow(queue.tickets[1])
    queue.join(1)
    assert queue.lanes == [HEAVY, None, LIGHT]


@given(st.lists(st.tuples(st.sampled_from(["join", "join", "leave", "outgrow"]), st.integers(0, 150)), max_size=40))
def test_no_lane_is_shared_or_idle_while_a_job_could_use_it(events):
    queue = Queue()
    for event, number in events:
        if event == "join":
            queue.join(number)
        elif queue.tickets and event == "leave":
            queue.leave(number % len(queue.tickets))
        elif queue.tickets and (ticket := queue.tickets[number % len(queue.tickets)]).lane in (QUICK, LIGHT):
            queue.turns.outgrow(ticket)
        taken = [lane for lane in queue.lanes if lane is not None]
        assert len(taken) == len(set(taken))
        assert all(set(range(t.lightest_lane, 3)) <= set(taken) for t in queue.tickets if t.lane is None)


def upload(room, holder, size, stop_at=None):
    """The megabytes that found room."""
    arrived = 0
    while arrived < (stop_at or size) and room.take(holder, (arrived + 1) * MB, (size - arrived - 1) * MB):
        arrived += 1
    return arrived


def test_large_uploads_leave_room_for_light_bodies():
    room = Room()
    assert [upload(room, caller, 200, stop_at=140) for caller in range(4)] == [140, 80, 0, 0]
    assert upload(room, "light", 24) == 24


def test_a_queue_of_bodies_leaves_room_for_a_lighter_one():
    room = Room()
    assert [upload(room, caller, 10) for caller in range(14)] == [10] * 12 + [0, 0]
    assert upload(room, "lighter", 5) == 5
    assert room.take("small", SMALL_BYTES)


def test_uploads_that_arrive_together_do_not_all_stop_halfway():
    room, arrived = Room(), [0] * 40
    upload(room, "stalled", 500, stop_at=300)
    for _ in range(50):
        for caller, size in enumerate(arrived):
            if size < 10 and room.take(caller, (size + 1) * MB, (9 - size) * MB):
                arrived[caller] += 1
    assert 10 in arrived


def test_answers_share_the_room_and_give_it_back():
    room = Room()
    assert [room.take(reader, 77 * MB) for reader in range(3)] == [True, True, False]
    room.give_back(0)
    assert room.take(2, 77 * MB)


@given(st.lists(st.tuples(st.integers(0, 8), st.integers(0, 150)), max_size=60))
def test_all_but_the_largest_holder_fit_in_128_mib(steps):
    room, held = Room(), dict.fromkeys(range(9), 0)
    for holder, more in steps:
        if not more:
            room.give_back(holder)
            held[holder] = 0
        elif room.take(holder, (held[holder] + more) * MB):
            held[holder] += more
        assert sum(held.values()) - max(held.values()) <= 128

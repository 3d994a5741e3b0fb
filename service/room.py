"""The memory in which a worker holds bodies and answers."""

import ctypes
import threading
from contextlib import suppress

SMALL_BYTES = 512 << 10  # So little needs no room, since the number of threads bounds the sum.
_ROOM_BYTES = 128 << 20
_MOST_LEFT_FREE = 48 << 20
_WORTH_RETURNING = 16 << 20


class Room:
    """The largest holder is not counted and may always grow, so that a body of any size can arrive."""

    def __init__(self) -> None:
        self._sizes: dict[object, int] = {}
        self._changed = threading.Condition()

    def take(self, holder: object, size: int, to_come: int = 0, seconds: float = 0) -> bool:
        """Say whether the holder may have `size` bytes in all, after a wait of at most `seconds`.

        It must leave room for its bytes that are still to come, so that uploads do not all stop halfway, and for as
        much again as its whole size, so that it keeps nobody lighter out.
        """
        left_free = min(size + 2 * to_come, _MOST_LEFT_FREE)

        def fits() -> bool:
            held, others = self._sizes.get(holder, 0), [n for other, n in self._sizes.items() if other is not holder]
            largest = max(others, default=0)
            return held >= min(size, largest) or sum(others) + size - max(size, largest) + left_free <= _ROOM_BYTES

        if size <= SMALL_BYTES:
            return True
        with self._changed:
            if has_room := self._changed.wait_for(fits, seconds):
                self._sizes[holder] = size
            return has_room

    def give_back(self, holder: object) -> None:
        with self._changed:
            if held := self._sizes.pop(holder, 0):
                self._changed.notify_all()
        if held > _WORTH_RETURNING:
            # glibc would keep the freed memory for as long as anything lies above it in the heap.
            with suppress(AttributeError):  # Other C libraries have no such function.
                ctypes.CDLL(None).malloc_trim(0)

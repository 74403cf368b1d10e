"""The date and time, on a machine whose clock may be wrong, as a Pi's is with no battery.

That clock is never set. The host's browser says what time it is, and the difference is kept.
"""

import time
from collections.abc import Callable

import msgspec
from msgspec import Struct

CLOCK = "clock"
"""The setting's name."""
NEAR_ENOUGH = 3600  # seconds


class _Offset(Struct, frozen=True):
    format: int = 1
    seconds: float = 0
    """To be added to the machine's clock."""
    told: float = 0
    """The true time at which that was measured."""


class Calendar:
    def __init__(self, stored: object, store: Callable[[object], None]) -> None:
        self._offset = msgspec.convert(stored or {}, _Offset)
        self._store = store

    def now(self) -> float:
        machine, offset = time.time(), self._offset
        # A slow clock that has leapt past the true time of its measuring has been put right,
        # as a Pi's is when it meets a network.
        put_right = offset.seconds > 0 and machine >= offset.told
        return max(0, machine if put_right else machine + offset.seconds)

    def hear(self, true_time: float) -> None:
        """Take the time from the host's browser."""
        ahead = true_time - time.time()
        seconds = ahead if abs(ahead) > NEAR_ENOUGH else 0
        if abs(time.time() + seconds - self.now()) > 60:
            offset = _Offset(seconds=seconds, told=true_time)
            self._store(msgspec.to_builtins(offset))
            self._offset = offset

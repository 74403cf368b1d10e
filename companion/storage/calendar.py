"""The date and time, on a machine whose clock may be wrong, as a Pi's is with no battery.

That clock is never set. The host's browser says what time it is, and the difference is kept.
"""

import time
from collections.abc import Callable

import msgspec
from msgspec import Struct

CLOCK = "clock"
"""The setting's name."""
NEAR_ENOUGH = 3600  # seconds by which a clock may be off, and still be left to date games
SAME_TIME = 60  # seconds


class _Offset(Struct, frozen=True):
    format: int = 1
    seconds: float = 0
    """To be added to the machine's clock."""
    told: float = 0
    """The true time at which that was measured."""


class Calendar:
    def __init__(self, stored: object, store: Callable[[object], None]) -> None:
        offset = msgspec.convert(stored or {}, _Offset)
        caught_up = offset.seconds > 0 and time.time() >= offset.told
        self._seconds = 0 if caught_up else offset.seconds
        self._booted = _booted()
        self._store = store

    def now(self) -> float:
        """A clock that leaps by about its error has been put right, as on meeting a network."""
        put_right = abs(_booted() - self._booted - self._seconds) < NEAR_ENOUGH
        return max(0, time.time() + (0 if put_right else self._seconds))

    def hear(self, true_time: float) -> None:
        """Take the time from the host's browser."""
        ahead = true_time - time.time()
        seconds = ahead if abs(ahead) > NEAR_ENOUGH else 0
        if abs(time.time() + seconds - self.now()) > SAME_TIME:
            self._seconds, self._booted = seconds, _booted()
            self._store(msgspec.to_builtins(_Offset(seconds=seconds, told=true_time)))


def _booted() -> float:
    """When the machine started, by its own clock. It changes only if that clock is set."""
    return time.time() - time.monotonic()

"""The one clock on which buzzers, touches and frames are timed."""

import time


def now() -> float:
    """Seconds that only rise, and mean the same in every process on this machine.

    `time.monotonic` would not do: on Windows before Python 3.13 it moves in steps of 15.6 ms,
    which turns a close race into a dead heat.
    """
    return time.perf_counter()

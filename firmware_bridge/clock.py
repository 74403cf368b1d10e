"""Widens a board's 32-bit clock and maps it to the host's. Wrap, drift and reset end here."""

from collections import deque
from itertools import count
from statistics import median

from firmware_bridge.events import Stamp
from firmware_bridge.protocol import WRAP

RESTART = 1_000_000  # µs backwards that only a restart explains…
SETTLED = 0.25  # …if the line before came this many seconds earlier
MAX_DRIFT = 0.01  # a ceramic resonator is good to about half of this
FITTED_SLACK = 0.005  # seconds, with a heartbeat: mostly the USB adapter's buffering
BARE_SLACK = 0.025  # seconds, without one
MIN_BEATS = 8

_runs = count(1)


class BoardClock:
    def __init__(self) -> None:
        self.restart()

    def restart(self) -> None:
        self._name = f"board {next(_runs)}"
        self._last: tuple[int, float] | None = None
        self._beats: deque[tuple[float, float]] = deque(maxlen=60)
        self._fit: tuple[float, float] | None = None

    def stamp(self, reading: int, arrived: float, blur: int = 0) -> Stamp:
        micros = self._widened(reading, arrived)
        if self._fit is None:
            return Stamp(self._name, micros, arrived, arrived, blur, BARE_SLACK)
        rate, offset = self._fit
        at = min(arrived, micros / 1e6 * rate + offset)
        slack = FITTED_SLACK if len(self._beats) >= MIN_BEATS else BARE_SLACK
        return Stamp(self._name, micros, at, arrived, blur, slack)

    def beat(self, reading: int, arrived: float) -> None:
        """Fit the rate to the heartbeats, and the offset to the one that was least delayed."""
        seconds = self._widened(reading, arrived) / 1e6
        self._beats.append((seconds, arrived))
        beats, rate = list(self._beats), 1.0
        pairs = zip(beats, beats[len(beats) // 2 :], strict=False)
        slopes = [(y2 - y1) / (x2 - x1) for (x1, y1), (x2, y2) in pairs if x2 > x1]
        if len(beats) >= MIN_BEATS and slopes:
            rate = min(max(median(slopes), 1 - MAX_DRIFT), 1 + MAX_DRIFT)
        self._fit = rate, min(y - x * rate for x, y in beats[-2 * MIN_BEATS :])

    def _widened(self, reading: int, arrived: float) -> int:
        micros = reading
        if self._last:
            last, heard = self._last
            step = (reading - last + WRAP // 2) % WRAP - WRAP // 2
            if step < -RESTART and arrived - heard > SETTLED:
                self.restart()
            else:
                micros = last + step
        self._last = micros, arrived
        return micros

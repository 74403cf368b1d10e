"""One board's lines as timed events, and what the host knows of that board. It opens no port."""

from collections import deque
from collections.abc import Iterator, Mapping

from msgspec import Struct

from calibration.pads import Threshold
from firmware_bridge.clock import BoardClock
from firmware_bridge.events import Buzz, Dice, Event, Hold, Lift, Lost, PutBack, Stamp
from firmware_bridge.protocol import EVENTS, WRAP, Decoder, Line, with_sum

PADS = range(1, 7)
ANALOGUE_BLUR = 2_000  # µs: more than one sweep of the converter over the six pads


class Levels(Struct, frozen=True):
    at: float
    pads: tuple[int, ...]
    pressed: tuple[int, ...]


class Board:
    """Lives as long as its port is wanted, through unplugging and resets."""

    def __init__(self) -> None:
        self.thresholds: Mapping[int, Threshold] = {}
        self.levels: deque[Levels] = deque(maxlen=30)
        self.stuck: set[int] = set()
        self.lost = 0
        self._told: Mapping[int, Threshold] = {}
        self._decoder = Decoder()
        self._dropped_before = 0
        self._confirmed = 0.0
        """Up to when no event is known to be missing."""
        self.heard: float | None = None
        self._fresh()

    @property
    def dropped(self) -> int:
        return self._dropped_before + self._decoder.dropped

    def connected(self, now: float) -> Iterator[Event]:
        self._dropped_before, self._decoder = self.dropped, Decoder()
        yield from self._gap(now)
        self.heard = None
        self._fresh()

    def feed(self, chunk: bytes, now: float) -> Iterator[Event]:
        for line in self._decoder.feed(chunk):
            yield from self._events(line, now)
            self.heard = now

    def orders(self) -> bytes:
        """What to tell a board that listens, once after each start and each change."""
        if not self.listens or self._told == self.thresholds:
            return b""
        self._told = self.thresholds
        return b"".join(
            with_sum(f"ANALOGUE {pad} {limit.up} {limit.down}" if limit else f"SWITCH {pad}")
            for pad in PADS
            for limit in [self.thresholds.get(pad)]
        )

    def _fresh(self) -> None:
        """Opening a port resets most boards, and not every board says so."""
        self._clock = BoardClock()
        self.listens = False
        """Whether it has shown itself to be more than a bare line printer."""
        self.beats = 0
        self.version: int | None = None
        self._count: int | None = None
        self._told = {}
        self.stuck.clear()

    def _gap(self, now: float) -> Iterator[Event]:
        if self.heard is not None:
            yield Lost(self.heard, _host_stamp(now), certain=False)

    def _events(self, line: Line, now: float) -> Iterator[Event]:
        micros = line.micros or 0
        if line.word in EVENTS and self._count is not None:
            self._count += 1
        match line.word, line.numbers:
            case "HELLO", (version,):
                yield from self._gap(now)
                self._fresh()
                self.listens, self.version, self._count, self._confirmed = True, version, 0, now
            case "TICK", (count,):
                self._clock.beat(micros, now)
                missing = 0 if self._count is None else (count - self._count) % WRAP
                if 0 < missing < WRAP // 2:
                    self.lost += missing
                    yield Lost(self._confirmed, self._clock.stamp(micros, now))
                self.listens, self._count, self._confirmed = True, count, now
                self.beats += 1
            case "BUZZ", (seat,):
                self.stuck.discard(seat)
                yield Buzz(seat, self._clock.stamp(micros, now))
            case "HOLD", (seat,):
                yield Hold(seat, self._clock.stamp(micros, now))
            case "STUCK", (seat,):
                self.stuck.add(seat)
            case (("UP" | "DOWN"), (pad,)):
                stamp = self._clock.stamp(micros, now, ANALOGUE_BLUR if pad in self._told else 0)
                yield Lift(pad, stamp) if line.word == "UP" else PutBack(pad, stamp)
            case "DICE", (white, black):
                yield Dice(white, black, self._clock.stamp(micros, now))
            case "LEVELS", (*pads, mask):
                pressed = tuple(seat for seat in range(1, 7) if mask >> (seat - 1) & 1)
                self.stuck &= set(pressed)
                self.levels.append(Levels(now, tuple(pads), pressed))


def _host_stamp(now: float) -> Stamp:
    return Stamp("host", round(now * 1e6), now, now)

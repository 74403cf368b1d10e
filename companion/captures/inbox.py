"""Holds each signal for as long as an earlier one may still be on its way."""

from bisect import insort
from collections.abc import Iterable, Iterator
from functools import cmp_to_key
from itertools import takewhile

from companion.captures.signals import Signal, dead_heat, seconds_between

REORDERING = 0.052  # seconds: a board's lines may come 50 ms out of order
MAX_HELD = 5_000
LOOK_AHEAD = 1.0  # seconds, more than any stamp is unsure by


class Inbox:
    def __init__(self, lag: float = 0.0, held: Iterable[Signal] = ()) -> None:
        self.lag = lag
        """Seconds from a touch until the slowest source can be counted on to have told of it."""
        self._in_order: list[Signal] = []
        self._by_arrival: dict[int, Signal] = {}
        for signal in held:
            self.hold(signal)

    @property
    def held(self) -> list[Signal]:
        return [*self._by_arrival.values()]

    def hold(self, signal: Signal) -> None:
        insort(self._in_order, signal, key=_IN_TIME)
        self._by_arrival[id(signal)] = signal

    def next_arrival(self) -> float:
        """When the signal that has been held longest arrived."""
        return next((s.stamp.arrived for s in self._by_arrival.values()), float("inf"))

    def due(self) -> float | None:
        """When the next signal is to be released."""
        oldest = next(iter(self._by_arrival.values()), None)
        if oldest is None:
            return None
        if len(self._in_order) > MAX_HELD:
            return oldest.stamp.arrived
        return max(oldest.stamp.arrived + REORDERING, oldest.stamp.at + self.lag)

    def release(self, now: float, first_of_a_tie: str) -> Signal | None:
        """The earliest signal, once it or a later one has waited long enough."""
        due = self.due()
        if due is None or due > now:
            return None
        signal = self._in_order[0]
        for kind in (first_of_a_tie, "dice"):  # an order that cannot be told costs nobody a card
            if signal.kind != kind:
                same_clock = (
                    s for s in self.level_with(signal) if s.stamp.clock == signal.stamp.clock
                )
                signal = next((s for s in same_clock if s.kind == kind), signal)
        self._in_order.remove(signal)
        del self._by_arrival[id(signal)]
        return signal

    def level_with(self, signal: Signal) -> Iterator[Signal]:
        """The held signals that cannot be told from this one in time."""
        near = takewhile(
            lambda held: seconds_between(signal.stamp, held.stamp) < LOOK_AHEAD, self._in_order[:64]
        )
        return (held for held in near if dead_heat(signal.stamp, held.stamp))


def _compare(a: Signal, b: Signal) -> int:
    gap = seconds_between(a.stamp, b.stamp)
    return (gap < 0) - (gap > 0)


_IN_TIME = cmp_to_key(_compare)

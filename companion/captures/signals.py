"""What the judge hears, in the table's own names, and how two signals compare in time."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.senses import Heat
from firmware_bridge.events import Stamp

Kind: TypeAlias = Literal[
    "dice", "lift", "buzz", "pick", "back", "hold", "lost", "gap", "rolled", "shown"
]
"""A `pick` is a touch on an animal on a phone, and `rolled` the Farmer's touch that opens the race.
A screen has `shown` its own dice. Signals were `lost`, or may be after a `gap`."""


class Signal(Struct, frozen=True, eq=False, omit_defaults=True):
    kind: Kind
    stamp: Stamp
    player: str = ""
    animal: str = ""
    dice: tuple[int, int] = (0, 0)
    since: float = 0.0
    """From when signals are missing, on the host's clock."""
    delay: float = 0.0
    """Seconds that have been added to `stamp`, to give another player a head start."""

    def delayed(self, delay: float) -> Signal:
        """With that delay in place of its own. With none, it is the signal as it was made."""
        stamp, more = self.stamp, delay - self.delay
        micros = stamp.micros + round(more * 1e6)
        stamp = replace(stamp, micros=micros, at=stamp.at + more, arrived=stamp.arrived + more)
        return replace(self, stamp=stamp, delay=delay)


class Standing(Struct, frozen=True):
    """Where the table stands, as far as the judge needs to know."""

    heat: Heat
    asked: dict[str, tuple[str, ...]] = {}
    """The animals that await the table's word, each with its candidates."""
    replies: dict[str, str] = {}
    """Who the table has said was first, by each tie's topic."""
    undos: int = 0
    pads: bool = False
    """Whether a pad has been heard from in this game."""


def players_of(signals: Iterable[Signal]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(signal.player for signal in signals))


def seconds_between(first: Stamp, second: Stamp) -> float:
    """Negative if `second` came first. One clock is compared with itself wherever it can be."""
    if first.clock == second.clock:
        return (second.micros - first.micros) / 1e6
    return second.at - first.at


def dead_heat(a: Stamp, b: Stamp) -> bool:
    """Whether the two are closer than their inputs can resolve."""
    if a.clock == b.clock:
        return abs(a.micros - b.micros) <= max(a.blur, b.blur)
    return abs(a.at - b.at) <= a.slack + b.slack

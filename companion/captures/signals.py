"""What the judge hears, in the table's own names, and how two signals compare in time."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from msgspec import Struct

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

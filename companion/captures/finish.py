"""The photo finish: one round's signals on a time line, and who was first."""

from collections.abc import Sequence

from msgspec import Struct

from basics.text import Text, t
from companion.captures.signals import Kind, Signal, dead_heat, seconds_between
from firmware_bridge.events import Stamp

MAX_MARKS = 24
LEAD_IN = 1.0  # seconds before the roll in which a false start is still drawn


class Mark(Struct, frozen=True):
    kind: Kind
    player: str
    animal: str
    seconds: float
    """From the roll, or from the first mark where the roll was tapped in."""


class Finish(Struct, frozen=True):
    marks: tuple[Mark, ...] = ()
    from_roll: bool = False
    headline: Text | None = None
    claims: tuple[str, ...] = ()
    """Who has buzzed and has no animal yet, in order."""


def photo_finish(roll: Stamp | None, heard: Sequence[Signal], claims: Sequence[Signal]) -> Finish:
    shown = [signal for signal in heard if signal.kind != "back"]
    if not shown:
        return Finish()
    start = roll or shown[0].stamp
    timed = sorted(((seconds_between(start, s.stamp), s) for s in shown), key=lambda pair: pair[0])
    marks = tuple(Mark(s.kind, s.player, s.animal, at) for at, s in timed if at > -LEAD_IN)
    touches = [s for at, s in timed if s.player and (at >= 0 or roll is None)]
    waiting = tuple(claim.player for claim in claims)
    return Finish(marks[:MAX_MARKS], roll is not None, _headline(touches), waiting)


def milliseconds(seconds: float) -> str:
    """Whole milliseconds, except where that would round a margin away."""
    ms = seconds * 1000
    return f"{ms:.0f}" if abs(ms) >= 10 or ms == 0 else f"{ms:.3f}".rstrip("0").rstrip(".")


def _headline(touches: list[Signal]) -> Text | None:
    if not touches:
        return None
    first = touches[0]
    second = next(
        (s for s in touches if s.player != first.player and s.animal == first.animal), None
    )
    if second is None:
        return t("{name} was first", name=first.player)
    if dead_heat(first.stamp, second.stamp):
        return t("Dead heat between {names}", names=(first.player, second.player))
    margin = milliseconds(seconds_between(first.stamp, second.stamp))
    return t(
        "{name} was first, {ms} ms before {other}",
        name=first.player,
        ms=margin,
        other=second.player,
    )

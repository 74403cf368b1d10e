"""The photo finish: one round's signals on a time line, and who was first to each animal."""

from collections.abc import Callable, Iterator
from itertools import takewhile

from msgspec import Struct

from basics.text import Text, t
from companion.captures.judge import Judge
from companion.captures.rounds import Round
from companion.captures.signals import Kind, Signal, seconds_between

MAX_MARKS = 24
LEAD_IN = 1.0  # seconds before the roll in which a false start is still drawn


class Mark(Struct, frozen=True):
    kind: Kind
    player: str
    animal: str
    seconds: float
    """From the roll, or from the first mark where nothing timed the roll."""


class Finish(Struct, frozen=True):
    marks: tuple[Mark, ...] = ()
    from_roll: bool = False
    headlines: tuple[Text, ...] = ()
    """A line for each animal's race, as it was judged."""
    claims: tuple[str, ...] = ()
    """Who has buzzed and has no animal yet, in order."""
    undisputed: tuple[str, ...] = ()
    """Those of them who come before any dead heat."""
    opened: bool = False
    """The race is on, and the roll's values are still to be entered."""
    touched: tuple[tuple[str, str], ...] = ()
    """Each player with the animals that they hold by a touch on a phone."""
    countdown: int | None = None
    """Seconds until the screen rolls."""
    dealing: bool = False
    """The screen will deal on with no tap."""


def photo_finish(judge: Judge, label: Callable[[str], Text | str]) -> Finish:
    """Of the last round that had a roll."""
    current = judge.round
    opened = bool(current and current.stage == "ready" and current.opening.stamp)
    raced = next((each for each in reversed(judge.rounds) if each.stage == "open"), None)
    shown = [s for s in raced.signals if s.kind in ("buzz", "pick", "lift")] if raced else []
    if raced is None or not shown:
        return Finish(opened=opened)
    start = raced.opening.stamp or shown[0].stamp
    timed = sorted(((seconds_between(start, s.stamp), s) for s in shown), key=lambda pair: pair[0])
    marks = tuple(Mark(s.kind, s.player, s.animal, at) for at, s in timed if at > -LEAD_IN)
    untimed = judge.standing.heat.children
    claims = raced.mode.claims if raced is current else []
    alone = takewhile(lambda claim: len(raced.mode.level_with(claim)) == 1, claims)
    picked = {(s.player, s.animal) for s in raced.counted if s.kind == "pick" and raced is current}
    return Finish(
        marks[:MAX_MARKS],
        raced.opening.stamp is not None,
        (*_races(raced, label, untimed),) or (*_order(raced, claims, untimed),),
        tuple(claim.player for claim in claims),
        tuple(claim.player for claim in alone),
        opened,
        tuple((p, animal) for animal, p in raced.held.items() if (p, animal) in picked),
    )


def milliseconds(seconds: float) -> str:
    """Whole milliseconds, except where that would round a margin away."""
    ms = seconds * 1000
    return f"{ms:.0f}" if abs(ms) >= 10 or ms == 0 else f"{ms:.3f}".rstrip("0").rstrip(".")


def _races(raced: Round, label: Callable[[str], Text | str], untimed: bool) -> Iterator[Text]:
    for animal, players in raced.dead_heats.items():
        yield t(
            "For the {animal}: a dead heat between {names}", animal=label(animal), names=players
        )
    for animal, first in raced.won.items():
        race = _ahead(first, None if untimed else _runner_up(raced, animal, first))
        yield t("For the {animal}: {race}", animal=label(animal), race=race)


def _runner_up(raced: Round, animal: str, first: Signal) -> Signal | None:
    """A buzz names no animal: it was for this one if it won nothing, and no other was lifted."""
    winners = [(won.player, won.stamp) for won in raced.won.values()]
    level = {player for players in raced.dead_heats.values() for player in players}
    rivals = [s for s in raced.counted if (s.kind, s.animal) == (first.kind, first.animal)]
    if first.kind == "buzz":
        rivals = [s for s in rivals if s.player not in level]
        rivals += [s for s in raced.signals if s.kind == "lift" and s.animal != animal]
    later = [s for s in rivals if seconds_between(first.stamp, s.stamp) > 0]
    for signal in sorted(later, key=lambda s: seconds_between(first.stamp, s.stamp)):
        if signal.kind == "lift" or (signal.player, signal.stamp) in winners:
            return None
        if signal.player != first.player:
            return signal
    return None


def _order(raced: Round, claims: list[Signal], untimed: bool) -> Iterator[Text]:
    """Before any animal is known."""
    if not claims:
        return
    if len(level := raced.mode.level_with(claims[0])) > 1:
        yield t("Dead heat between {names}", names=level)
    else:
        timed = claims[1:] and claims[0].player not in raced.mode.put_first and not untimed
        yield _ahead(claims[0], claims[1] if timed else None)


def _ahead(first: Signal, second: Signal | None) -> Text:
    if second is None:
        return t("{name} was first", name=first.player)
    margin = milliseconds(seconds_between(first.stamp, second.stamp))
    return t(
        "{name} was first, {ms} ms before {other}",
        name=first.player,
        ms=margin,
        other=second.player,
    )

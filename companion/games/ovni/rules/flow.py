"""The order of Ovni's phases: what follows once nobody owes anything more."""

from collections.abc import Callable

from msgspec.structs import replace

from companion.games.ovni.rules.contests import (
    FIELD_CREW,
    Stage,
    area_winner,
    turn_order,
    undecided,
)
from companion.games.ovni.rules.pieces import AREA_PLACES, CITIES, DUMMY
from companion.games.ovni.rules.position import Origin, Phase, Position, Round


def advanced(position: Position) -> Position:
    while not position.queue and position.phase != "over":
        position = _AFTER[position.phase](position)
    return position


def command_queue(position: Position) -> tuple[str, ...]:
    """With two players, each follows their first two tokens with one of the dummy's."""
    order = position.round.order
    if DUMMY not in position.held:
        return order * AREA_PLACES
    return (order[0], DUMMY, order[1], DUMMY) * 2 + order * 2


def _enter(position: Position, phase: Phase, queue: tuple[str, ...]) -> Position:
    return replace(position, phase=phase, queue=queue)


def _new_round(position: Position) -> Position:
    areas = ((),) * len(position.area_letters)
    return _ordered(replace(position, round=Round(position.round.number + 1, areas=areas)))


def _ordered(position: Position, stage: Stage | None = None) -> Position:
    stage = stage or position.round.stage
    position = position.in_round(stage=stage)
    if level := undecided(position.own, position.planet_pairs):
        return _enter(position, "nearer", level)
    order = turn_order(stage, position.own, position.planet_pairs)
    position = position.in_round(order=order)
    if stage == "recruitment":
        return _enter(position, "deal", order[:1] * len(position.area_letters))
    settled = position.round.shielded | position.round.field_declined
    able = (p for p in order if position.has(p, "force-field") and p not in settled)
    crewed = tuple(p for p in able if position.held[p].group("military") >= FIELD_CREW)
    return _enter(position, "force-field", crewed)


def _showing(position: Position) -> Position:
    hidden = (token.colour for area in position.round.areas for token in area if not token.face_up)
    return _enter(position, "show", tuple(hidden))


def _resolved(position: Position) -> Position:
    areas, sixes = position.round.areas, dict(position.sixes)
    for colour in (token.colour for area in areas for token in area if token.value == 6):
        sixes[colour] = sixes.get(colour, 0) + 1
    winners = tuple(area_winner([(token.colour, token.value) for token in a]) for a in areas)
    return _enter(replace(position, sixes=sixes).in_round(winners=winners), "recruit", ())


def _awards(position: Position) -> Position:
    """One area at a time, in letter order. Several wins are settled at the first of them."""
    now = position.round
    if now.awarded == len(now.winners):
        losers = (colour for colour in (*now.order, DUMMY) if colour not in now.winners)
        stocked = any(position.stock.values())
        queue = tuple(c for c in losers if c != DUMMY or (DUMMY in position.held and stocked))
        return _enter(position, "energy", queue)
    winner = now.winners[now.awarded]
    position = position.in_round(awarded=now.awarded + 1)
    if winner is None or winner in now.winners[: now.awarded]:
        return position
    if winner != DUMMY and now.winners.count(winner) > 1:
        return _enter(position, "recruit", (winner,))
    return position.recruited(winner, now.cards[now.awarded])


def _end_of_round(position: Position) -> Position:
    if not all(position.stock.values()):
        shown = position.missions_shown or frozenset()
        owing = tuple(player for player in position.players if player not in shown)
        return _enter(replace(position, missions_shown=shown), "missions", owing)
    empty = [city for city in CITIES if city not in position.humans]
    refilled = dict(zip(empty, position.track, strict=False))
    track = position.track[len(refilled) :]
    origins: dict[int, Origin] = position.origins | dict.fromkeys(refilled, "track")
    humans = position.humans | refilled
    return _new_round(replace(position, humans=humans, origins=origins, track=track))


_AFTER: dict[Phase, Callable[[Position], Position]] = {
    "lay-out": lambda p: _enter(p, "abilities", p.players),
    "abilities": lambda p: _enter(p, "aliens", p.players),
    "aliens": lambda p: _enter(p, "dummy-start", p.players if DUMMY in p.held else ()),
    "dummy-start": _new_round,
    "nearer": _ordered,
    "deal": lambda p: _enter(p, "command", command_queue(p)),
    "command": _showing,
    "show": _resolved,
    "recruit": _awards,
    "energy": lambda p: _ordered(p, "actions"),
    "force-field": lambda p: _enter(p, "act", p.round.order),
    "act": _end_of_round,
    "missions": lambda p: _enter(p, "over", ()),
}

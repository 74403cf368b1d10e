"""What is worked out again after a correction: the end, the turn order, and a group's strength.

A correction is no move, so it builds, maps and captures nothing.
"""

from collections import Counter

from msgspec.structs import replace

from companion.games.ovni.rules.acting import strength_of
from companion.games.ovni.rules.contests import turn_order
from companion.games.ovni.rules.flow import command_queue
from companion.games.ovni.rules.position import Position, Round, Turn


def reworked(before: Position, after: Position) -> Position:
    """An empty queue in the result leaves the flow to work out what follows."""
    if after.lighter:
        return after
    after = _turn_reworked(before, after)
    if all(held.aliens == before.held[colour].aliens for colour, held in after.held.items()):
        return after
    now, stocked = after.round, all(after.stock.values())
    if after.phase in ("missions", "over"):
        return replace(after, phase="act", queue=()) if stocked else after
    if not _at_start_of_phase(after):
        return _reordered(after)
    if now.stage == "recruitment" and now.number > 1 and not stocked:
        last = Round(now.number - 1, "actions", after.players)
        return replace(after, round=last, phase="act", queue=())
    return replace(after, phase="nearer", queue=())


def _at_start_of_phase(position: Position) -> bool:
    now = position.round
    if position.phase == "act":
        return now.turn == Turn() and len(position.queue) == len(position.players)
    return position.phase in ("nearer", "force-field") or (
        position.phase == "deal" and not now.cards
    )


def _reordered(position: Position) -> Position:
    """The turn order as the aliens now have it, unless that would take back what has been done."""
    now, queue = position.round, position.queue
    as_they_stood = {player: position.held[player] for player in now.order}
    order = turn_order(now.stage, as_they_stood, position.planet_pairs)
    after = position.in_round(order=order)
    match position.phase:
        case "deal":
            return replace(after, queue=order[:1] * len(queue))
        case "command" if Counter(rest := command_queue(after)[-len(queue) :]) == Counter(queue):
            return replace(after, queue=rest)
        case "act" if now.turn == Turn():
            return replace(after, queue=tuple(sorted(queue, key=order.index)))
        case "act":
            return replace(position, queue=(queue[0], *sorted(queue[1:], key=order.index)))
    return position


def _turn_reworked(before: Position, after: Position) -> Position:
    """The group that is at work was that much stronger or weaker all along."""
    turn, who = after.round.turn, after.mover
    if after.phase != "act" or not turn.groups:
        return after
    more = strength_of(after, who, turn.groups[-1]) - strength_of(before, who, turn.groups[-1])
    mapping = {city: n for city, n in turn.mapping.items() if city in after.held[who].mapped}
    return after.in_round(turn=replace(turn, left=max(0, turn.left + more), mapping=mapping))

"""The turn order at Guide depth: fixed when a phase begins, whatever is counted during it."""

from msgspec.structs import replace

from companion.games.ovni.rules.contests import Stage, turn_order, undecided
from companion.games.ovni.rules.position import Lighter, Position


def begun(position: Position, stage: Stage) -> Lighter:
    order = turn_order(stage, position.own, position.planet_pairs)
    return Lighter("guide", stage, order, position.own)


def taken_over(position: Position, stage: Stage) -> Lighter:
    """The referee's order stands, with those who are still to play at its end."""
    if position.phase == "nearer":
        return begun(position, stage)
    to_come = position.queue if position.phase == "act" else ()
    done = (player for player in position.round.order if player not in to_come)
    return Lighter("guide", stage, (*done, *to_come))


def open_tie(position: Position) -> tuple[str, str] | None:
    """Two players, both still to play in this phase, whom only their planets can part."""
    if not (guided := position.lighter):
        return None
    to_come = guided.order[guided.finished :]
    level = {player: held for player, held in guided.ranked.items() if player in to_come}
    return undecided(level, position.planet_pairs)


def with_ties_broken(position: Position) -> Position:
    """After news of the planets. Whoever has had their turn keeps their place."""
    if not (guided := position.lighter) or not guided.stage or not guided.ranked:
        return position
    done = guided.order[: guided.finished]
    order = turn_order(guided.stage, guided.ranked, position.planet_pairs)
    order = (*done, *(player for player in order if player not in done))
    return replace(position, lighter=replace(guided, order=order))

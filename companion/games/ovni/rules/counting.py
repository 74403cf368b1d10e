"""Ovni's missions at the end, and the counts by which a table is entered or put right."""

from msgspec.structs import replace

from basics.text import t
from companion.engine.fouls import Foul
from companion.games.ovni.rules import calls
from companion.games.ovni.rules.actions import (
    Count,
    CountMission,
    Recount,
    SetCount,
    SetHuman,
    ShowMission,
    UseBox,
)
from companion.games.ovni.rules.holdings import impossible
from companion.games.ovni.rules.humans import abducted
from companion.games.ovni.rules.pieces import HUMANS_IN_BOX, MISSIONS
from companion.games.ovni.rules.position import Position
from companion.games.ovni.rules.reworking import reworked

MAX_ADJUSTMENT = 99


def check_mission(position: Position, move: ShowMission) -> Foul | None:
    if move.card or position.held[move.player].missions:
        return _check_table(with_mission(position, move), move.player) if move.card else None
    what, fix = t("Everyone keeps at least one mission."), t("Show it, done or not.")
    return calls.foul("no-mission", calls.MISSION, move.player, what, fix=fix, may_stand=True)


def mission(position: Position, move: ShowMission) -> Position:
    if move.card:
        position = with_mission(position, move)
    if move.card and len(position.held[move.player].missions) < MISSIONS:
        return position
    shown = frozenset({*(position.missions_shown or ()), move.player})
    return replace(position, missions_shown=shown).next_in_queue()


def check_count(position: Position, move: Count) -> Foul | None:
    after = position.held[move.colour].count(move.counter) + move.by
    least = -MAX_ADJUSTMENT if move.counter == "adjustment" else 0
    if not least <= after <= MAX_ADJUSTMENT:
        what = t("That count cannot be {n}.", n=after)
        return calls.foul("impossible", calls.SET_UP, move.colour, what, fix=calls.LOOK_AGAIN)
    return _check_table(position.plus(move.colour, move.counter, move.by), move.colour)


def count(position: Position, move: Count) -> Position:
    return reworked(position, position.plus(move.colour, move.counter, move.by))


def check_set_count(position: Position, move: SetCount) -> Foul | None:
    return check_count(position, _as_change(position, move))


def set_count(position: Position, move: SetCount) -> Position:
    return count(position, _as_change(position, move))


def _as_change(position: Position, move: SetCount) -> Count:
    now = position.held[move.colour].count(move.counter)
    return Count(move.colour, move.counter, move.to - now)


def check_recount(position: Position, move: Recount) -> Foul | None:
    loss, gain = (
        Count(move.colour, f"aliens.{move.was}", -1),
        Count(move.colour, f"aliens.{move.kind}", 1),
    )
    without = position.plus(move.colour, loss.counter, -1)
    return check_count(position, loss) or check_count(without, gain)


def recount(position: Position, move: Recount) -> Position:
    return reworked(position, exchanged(position, move))


def exchanged(position: Position, move: Recount) -> Position:
    """A pair of builders that never was has built nothing."""
    colour, held = move.colour, position.held[move.colour]
    if move.was == "builder" and held.group("builder") % 2 == 0 and held.platform:
        position = position.plus(colour, "platform", -1)
    return position.plus(colour, f"aliens.{move.was}", -1).gained(colour, move.kind)


def check_counted_mission(position: Position, move: CountMission) -> Foul | None:
    return _check_table(with_mission(position, move), move.player)


def check_human(position: Position, move: SetHuman) -> Foul | None:
    if not move.human or abducted(position, move.human) < HUMANS_IN_BOX:
        return None
    what = t("All three humans of that colour have been abducted.")
    return calls.foul("impossible", calls.SET_UP, position.mover, what, fix=calls.LOOK_AGAIN)


def set_human(position: Position, move: SetHuman) -> Position:
    humans = {city: kind for city, kind in position.humans.items() if city != move.city}
    humans |= {move.city: move.human} if move.human else {}
    origins = {city: origin for city, origin in position.origins.items() if city in humans}
    return replace(position, humans=humans, origins=origins)


def use_box(position: Position, move: UseBox) -> Position:
    position = replace(position, options=replace(position.options, box=move.box))
    return replace(position, queue=()) if position.phase == "nearer" else position


def with_mission(position: Position, move: ShowMission | CountMission) -> Position:
    held = position.held[move.player]
    missions = (*held.missions, move.card) if move.card else ()
    return replace(position, held=position.held | {move.player: replace(held, missions=missions)})


def _check_table(position: Position, who: str) -> Foul | None:
    problem = impossible(position.held)
    if problem is None:
        return None
    return calls.foul("impossible", calls.SET_UP, who, problem, fix=calls.LOOK_AGAIN)

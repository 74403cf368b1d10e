"""A turn's preparation and end, and the ways in which a game of Farms Race ends."""

from msgspec.structs import replace

from basics.text import t
from companion.engine.fouls import Foul
from companion.engine.players import left_of
from companion.games.farms_race.rules import calls
from companion.games.farms_race.rules.actions import Discard, EndTurn, RedoTurn
from companion.games.farms_race.rules.pieces import HAND_LIMIT, NEUTRAL, ROUNDS, TO_WIN
from companion.games.farms_race.rules.position import Herd, Position, Task, Turn
from companion.games.farms_race.rules.scoring import ahead


def begin(position: Position) -> Position:
    """Preparation: turmoil goes, and each building is owed a herd."""
    who = position.task.who
    number = position.turn.round + (who == position.players[0])
    before = replace(position, before_turn=None) if number == 1 else None
    for place, region in position.regions.items():
        rested = tuple(Herd(herd.injured) for herd in region.herds)
        turmoil = region.turmoil and region.owner not in (who, None)
        position = position.with_region(place, herds=rested, turmoil=turmoil)
    owners = {place: region.owner for place, region in position.regions.items()}
    buildings = " ".join(p for p in position.controlled(who) if position.regions[p].building)
    position = replace(position, turn=Turn(who, number, owners), before_turn=before)
    return position.pop().push(Task("place", who, buildings), Task("turn", who))


def place_herds(position: Position) -> Position | None:
    """Only a player who is short of herds has a choice."""
    who, buildings = position.task.who, position.task.region.split()
    spare = position.herds_in_supply(who)
    if 0 < spare < len(buildings):
        return None
    for place in buildings if spare > 0 else ():
        position = position.with_herds(place, who, (Herd(),))
    return position.pop()


def between_moves(position: Position) -> Position | None:
    """Elimination is settled only here, since a player who lost everything may still nuke back."""
    alive = tuple(player for player in position.players if position.controlled(player))
    if position.map.scenario and not alive:
        return replace(position, winners=())
    if not position.map.scenario and len(alive) <= 1:
        return replace(position, winners=alive or ahead(position))
    return None if position.task.who in alive else end_turn(position)


def won_outright(position: Position) -> tuple[str, ...]:
    reached = not position.map.scenario and max(map(position.points, position.players)) >= TO_WIN
    return ahead(position) if reached else ()


def reopened(before: Position, corrected: Position) -> Position:
    """After a correction, a game that was over is judged again. The host's "time ran out" holds."""
    if before.winners is None:
        return corrected
    position = straddling_armory(replace(corrected, winners=None))
    if before.task.kind != "count-up":
        wiped_out = before.turn.round and not any(map(before.controlled, before.players))
        return position if before.winners or wiped_out else corrected
    if before.winners and _neutral_defeated(position):
        return position
    return end_turn(replace(position, tasks=(Task("turn", position.turn.player),)))


def check_discard(position: Position, move: Discard) -> Foul | None:
    hand = position.seats[move.player].hand
    if not hand.may_hold((move.resource,)):
        return calls.cannot_pay(move.player, calls.TURN)
    if hand.size <= HAND_LIMIT or not position.turn.rolled:
        what = t("Discard only after the roll, and only down to seven cards.")
        return calls.foul("discard", calls.TURN, move.player, what, may_stand=True)
    return None


def check_end(position: Position, move: EndTurn) -> Foul | None:
    who = move.player
    if not position.turn.rolled:
        what, fix = t("{name} has not rolled for resources.", name=who), t("Roll first.")
        return calls.foul("no-roll", calls.RESOURCES, who, what, may_stand=True, fix=fix)
    if (n := position.seats[who].hand.size) > HAND_LIMIT:
        what, fix = (
            t("{name} holds {n} resources.", name=who, n=n),
            t("Build, trade or discard down to seven."),
        )
        return calls.foul("hand-limit", calls.TURN, who, what, may_stand=True, fix=fix)
    return None


def end_turn(position: Position) -> Position:
    who, scenario = position.turn.player, position.map.scenario
    for name, own in position.seats.items():
        position = position.with_player(name, spies=own.spies + own.new_spies, new_spies=())
    position = position.pop()
    if scenario and _neutral_defeated(position):
        hiding = (Task("last-spies", player) for player in position.players)
        return position.push(*hiding, Task("count-up"))
    if scenario and who == position.players[-1]:
        if position.turn.round >= ROUNDS[scenario]:
            return replace(position, winners=(), tasks=(Task("count-up"),))
        barns = [
            p
            for p in position.controlled(NEUTRAL)
            if position.regions[p].building in ("barn", "both")
        ]
        if scenario == 3 and barns and position.herds_in_supply(NEUTRAL) > 0:
            position = position.with_herds(barns[0], NEUTRAL, (Herd(),))
    return position.push(Task("begin", left_of(who, position.players)))


def check_redo(position: Position, move: RedoTurn) -> Foul | None:
    if position.before_turn:
        return None
    return calls.foul("redo", calls.TURN, move.player, t("Only a first turn can be played again."))


def redo(position: Position, _: RedoTurn) -> Position:
    """The humans that were flipped are replaced, and so unknown again."""
    assert position.before_turn is not None, "it is checked, and may never stand"
    return replace(position.before_turn, options=position.options)


def straddling_armory(position: Position) -> Position:
    """It falls once both its regions are cleared, and a player holds one of them."""
    straddled = [p for p, tile in position.map.regions.items() if tile.building == "armory"]
    regions = [position.regions[place] for place in straddled]
    cleared = not any(r.owner == NEUTRAL and (r.herds or r.humans) for r in regions)
    if position.map.scenario and cleared and any(region.owner for region in regions):
        for place in set(straddled) & set(position.controlled(NEUTRAL)):
            position = position.with_region(place, building=None)
    return position


def _neutral_defeated(position: Position) -> bool:
    held = [position.regions[place] for place in position.controlled(NEUTRAL)]
    return not any(region.building for region in held) if position.map.scenario == 3 else not held

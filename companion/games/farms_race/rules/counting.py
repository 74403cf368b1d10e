"""The counts that work at every depth, and how a table that drops the moves begins with them."""

from msgspec.structs import replace

from basics.text import t
from companion.engine.actions import Depth
from companion.engine.fouls import Foul
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules import calls
from companion.games.farms_race.rules.economy import with_nukes
from companion.games.farms_race.rules.mutations import mutation_of
from companion.games.farms_race.rules.pieces import BUILDINGS, COUNTED_AS, NEUTRAL, VP_SPIES
from companion.games.farms_race.rules.position import Position

_MOST = {"barns": BUILDINGS["barn"], "armories": BUILDINGS["armory"], "conquests": 99, "nukes": 99}


def at_depth(position: Position, depth: Depth) -> Position:
    """A guided table is taken to have set up: first buildings stand, and two play a scenario."""
    if depth == "guide" and position.depth == "referee" and not position.turn.round:
        for player in (p for p in position.players if not position.controlled(p)):
            position = position.counted(player, _first_building(position, player))
        if len(position.players) == 2 and not position.regions:
            position = set_scenario(position, do.SetScenario(1))
    return replace(position, depth=depth)


def check_tally(position: Position, move: do.Tally) -> Foul | None:
    return check_pieces(tally(position, move), move.player)


def tally(position: Position, move: do.Tally) -> Position:
    if move.counter == "nukes":
        return with_nukes(position, move.player, move.by)
    return position.counted(move.player, move.counter, move.by)


def check_pieces(position: Position, who: str) -> Foul | None:
    """Whether the box has all that a count or a correction has left on the table."""
    players = position.players
    shown = [position.count(player, "vp_spies") for player in players]
    counts = [(position.count(p, key), most) for p in players for key, most in _MOST.items()]
    if min(*shown, *(n for n, _ in counts)) < 0:
        return calls.foul("impossible", calls.TURN, who, t("A count cannot go below 0."))
    if (
        all(n <= most for n, most in counts)
        and sum(shown) <= len(VP_SPIES)
        and all(position.herds_in_supply(owner) >= 0 for owner in (*players, NEUTRAL))
    ):
        return None
    what, fix = t("The box has too few pieces for that."), t("Take one off elsewhere first.")
    return calls.foul("impossible", calls.TURN, who, what, fix=fix)


def set_mutation(position: Position, move: do.SetMutation) -> Position:
    """It holds for a first turn that is played again, too.

    On the guide's VP track, Blue-Blooded's Armory takes the place of the first Barn.
    """
    if position.before_turn:
        position = replace(position, before_turn=set_mutation(position.before_turn, move))
    who, after = move.player, position.with_player(move.player, mutation=move.mutation)
    old, new = _first_building(position, who), _first_building(after, who)
    on_the_track = position.depth == "guide" and not position.controlled(who)
    if on_the_track and position.count(who, old) and not position.count(who, new):
        return after.counted(who, old, -1).counted(who, new)
    return after


def check_scenario(position: Position, _: do.SetScenario) -> Foul | None:
    if position.depth == "referee" or position.regions:
        return calls.foul("scenario", calls.SCENARIOS, "", t("The map says which scenario it is."))
    return _check_two(position)


def set_scenario(position: Position, move: do.SetScenario) -> Position:
    return replace(position, map=replace(position.map, scenario=move.scenario))


def check_time_up(position: Position, _: do.TimeUp) -> Foul | None:
    return _check_two(position)


def _check_two(position: Position) -> Foul | None:
    if len(position.players) == 2:
        return None
    return calls.foul("scenario", calls.SCENARIOS, "", t("A scenario is for two players."))


def _first_building(position: Position, player: str) -> str:
    return COUNTED_AS[mutation_of(position, player).first_building]

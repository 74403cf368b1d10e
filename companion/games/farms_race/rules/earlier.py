"""Where the first release's rules of Farms Race gave another position, for the games it stored."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from companion.engine.actions import Action, Depth
from companion.engine.game import EarlierRules
from companion.games.farms_race.guide import steps as guide
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules import combat, correcting, moves, nukes, repainting
from companion.games.farms_race.rules.pieces import BUILDINGS, NEUTRAL
from companion.games.farms_race.rules.position import Herd, Position

_NOT_CALLED_THEN = ("correct-first", "easy-mode", "scenario", "straddled")


class FirstRelease(EarlierRules[Position]):
    def apply(self, position: Position, action: Action) -> Position:
        effect = _EFFECTS.get(type(action), moves.RULES[type(action)].apply)
        if type(action) in moves.COUNTS:  # nothing followed from a count
            return effect(position, action)
        position = moves.moved_on(position, action)  # in a record without its secrets
        return moves.advanced(moves.made(position, action, effect), _SETTLING)

    def reached(self, position: Position, depth: Depth, step: int) -> Position:
        """The guide began with no building, and played on past a scenario's timer."""
        if guide.out_of_time(position, step):
            position = replace(position, map=replace(position.map, scenario=0))
        return replace(position, depth=depth)

    def allowed(self, position: Position, action: Action) -> bool:
        foul = moves.check(position, action) if type(action) in moves.RULES else None
        rule = foul.rule.partition(".")[2] if foul else None
        if isinstance(action, do.SetHand | do.SetMutation):
            return rule is not None
        if isinstance(action, do.Build) and rule == "piece-limit":  # buildings that were counted
            return position.built(action.player, action.thing) < BUILDINGS[action.thing]
        return rule in _NOT_CALLED_THEN


def _set_herds(position: Position, move: do.SetHerds) -> Position:
    herds = (Herd(),) * move.healthy + (Herd(True),) * move.injured
    owner = (move.player or NEUTRAL) if herds else position.regions[move.region].owner
    return position.with_region(move.region, owner=owner, herds=herds)


def _set_region(position: Position, move: do.SetRegion) -> Position:
    changes = {key: getattr(move, key) for key in ("building", "humans", "turmoil")}
    changes = {key: None if v == "none" else v for key, v in changes.items() if v is not None}
    if position.regions[move.region].owner is None:
        changes.pop("building", None)
    return position.with_region(move.region, **changes)


def _cannot_retaliate(position: Position) -> Position | None:
    seen = position.seats[position.task.who].seen
    return None if nukes.may_retaliate(position, seen) else position.pop()


def _nothing_to_save(position: Position) -> Position | None:
    """A defender could not flee to where the attackers had come from."""
    task, fight, player = position.task, position.fight, position.turn.player
    refuges = combat.refuges(position, task.who)
    if task.who != player:
        refuges = [place for place in refuges if place not in fight.origins]
    return None if task.n and refuges else position.pop()


_EFFECTS: dict[type[Action], Callable[[Position, Any], Position]] = {
    do.Outcome: combat.as_reported,
    do.SetHerds: _set_herds,
    do.SetRegion: _set_region,
    do.SeenRegion: correcting.as_seen,
    do.SetMutation: lambda p, move: p.with_player(move.player, mutation=move.mutation),
    do.UseBox: repainting.with_box,
}
_SETTLING: moves.Settling = moves.SETTLES_ITSELF | {
    "retaliate": _cannot_retaliate,
    "save": _nothing_to_save,
}

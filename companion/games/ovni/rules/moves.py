"""Every action of Ovni in one table: when it is awaited, what judges it, and what it does."""

from collections.abc import Callable
from typing import Any, NamedTuple

from basics.text import t
from companion.engine.actions import Action
from companion.engine.fouls import Foul
from companion.games.ovni.guide.prompts import whose_move
from companion.games.ovni.rules import acting, calls, counting, recruiting, setting_up
from companion.games.ovni.rules import actions as do
from companion.games.ovni.rules.flow import advanced
from companion.games.ovni.rules.position import Phase, Position


class _Rule(NamedTuple):
    phases: tuple[Phase, ...]
    """None for a correction, which may come at any time."""
    check: Callable[[Position, Any], Foul | None] | None
    apply: Callable[[Position, Any], Position]


_DEED = _Rule(("act",), acting.check, acting.apply)

RULES: dict[type[Action], _Rule] = {
    do.LayOut: _Rule(("lay-out",), setting_up.check_lay_out, setting_up.lay_out),
    do.Abilities: _Rule(("abilities",), setting_up.check_abilities, setting_up.abilities),
    do.StartingAliens: _Rule(("aliens",), setting_up.check_aliens, setting_up.aliens),
    do.DummyAlien: _Rule(
        ("dummy-start", "energy"), recruiting.check_energy, recruiting.dummy_alien
    ),
    do.Nearer: _Rule(("nearer",), setting_up.check_nearer, setting_up.nearer),
    do.Deal: _Rule(("deal",), recruiting.check_deal, recruiting.deal),
    do.Command: _Rule(("command",), recruiting.check_command, recruiting.command),
    do.Show: _Rule(("show",), recruiting.check_show, recruiting.show),
    do.Recruit: _Rule(("recruit",), recruiting.check_recruit, recruiting.recruit),
    do.Energy: _Rule(("energy",), recruiting.check_energy, recruiting.energy),
    do.ForceField: _Rule(("force-field",), None, acting.force_field),
    do.Fly: _DEED,
    do.Abduct: _DEED,
    do.Launch: _DEED,
    do.Capture: _DEED,
    do.Destroy: _DEED,
    do.EndTurn: _Rule(("act",), None, lambda position, _: acting.end_turn(position)),
    do.ShowMission: _Rule(("missions",), counting.check_mission, counting.mission),
    do.Count: _Rule((), counting.check_count, counting.count),
    do.SetCount: _Rule((), counting.check_set_count, counting.set_count),
    do.Recount: _Rule((), counting.check_recount, counting.recount),
    do.CountMission: _Rule((), counting.check_counted_mission, counting.with_mission),
    do.SetHuman: _Rule((), counting.check_human, counting.set_human),
    do.UseBox: _Rule((), None, counting.use_box),
}


def check(position: Position, action: Action) -> Foul | None:
    rule, who = RULES[type(action)], getattr(action, "player", position.mover)
    if rule.phases and not position.lighter:
        fix = t("Take it back. {next}", next=whose_move(position))
        if position.phase not in rule.phases:
            what = t("That does not belong in this phase.")
            return calls.foul("phase", t("How to Play"), who, what, fix=fix)
        compared = isinstance(action, do.Nearer)
        if {who, getattr(action, "than", who)} != {
            *(position.queue if compared else [position.mover])
        }:
            return calls.foul(
                "turn", t("How to Play"), who, t("{name} played out of turn.", name=who), fix=fix
            )
    return rule.check(position, action) if rule.check else None


def apply(position: Position, action: Action) -> Position:
    return advanced(RULES[type(action)].apply(position, action))

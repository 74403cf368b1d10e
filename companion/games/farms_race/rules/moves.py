"""Every action of Farms Race in one table, and the tasks that settle themselves."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from msgspec.structs import replace

from basics.text import t
from companion.engine.actions import Action
from companion.engine.fouls import Foul
from companion.games.farms_race.guide.prompts import whose_move
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules import (
    calls,
    combat,
    correcting,
    counting,
    economy,
    marching,
    nukes,
    repainting,
    setting_up,
    spies,
    turns,
)
from companion.games.farms_race.rules.position import Kind, Position
from companion.games.farms_race.rules.scoring import ahead


class _Rule(NamedTuple):
    tasks: tuple[Kind, ...]
    """Those that it answers. With none, it may come at any time."""
    check: Callable[[Position, Any], Foul | None] | None
    apply: Callable[[Position, Any], Position]
    anyone: bool = False
    """Its own check says who may take it."""


MOVES: dict[type[Action], _Rule] = {
    do.UseMap: _Rule(("map",), setting_up.check_map, setting_up.use_map),
    do.Survey: _Rule(("map",), setting_up.check_map, setting_up.survey),
    do.NameTerrain: _Rule(("terrain",), None, setting_up.name_terrain),
    do.LeaveHands: _Rule((), economy.check_leave, lambda p, _: replace(p, hands_followed=False)),
    do.Choose: _Rule(("choose",), setting_up.check_choice, setting_up.choose),
    do.Settle: _Rule(("settle", "place"), setting_up.check_settle, setting_up.settle),
    do.Take: _Rule(("take", "luck"), None, setting_up.take),
    do.March: _Rule(("turn", "declare"), marching.check_march, marching.march),
    do.Fly: _Rule(("turn",), marching.check_flight, marching.fly),
    do.Heal: _Rule(("turn",), marching.check_heal, marching.heal),
    do.Peek: _Rule((), marching.check_peek, lambda p, m: p.with_region(m.region, peeked=m.humans)),
    do.Attack: _Rule(("declare",), None, combat.attack),
    do.Flip: _Rule(("flip",), combat.check_flip, combat.flip),
    do.CombatRoll: _Rule(("fight",), combat.check_roll, combat.roll),
    do.Outcome: _Rule(("fight",), combat.check_outcome, combat.outcome),
    do.Damage: _Rule(("damage",), combat.check_damage, combat.damage),
    do.Retreat: _Rule(("fight",), combat.check_retreat, combat.retreat, anyone=True),
    do.Regenerate: _Rule(("fight",), combat.check_regenerate, combat.regenerate, anyone=True),
    do.Save: _Rule(("save",), combat.check_save, combat.save),
    do.Build: _Rule(("turn", "retaliate"), economy.check_build, economy.build),
    do.Nuke: _Rule(("turn", "retaliate", "free-nuke"), nukes.check_nuke, nukes.nuke),
    do.Play: _Rule((), spies.check_play, spies.play),
    do.Redraw: _Rule(("turn",), spies.check_redraw, spies.redraw),
    do.Seize: _Rule(("seize",), spies.check_seize, spies.seize),
    do.HandOver: _Rule(("hand-over",), spies.check_hand_over, spies.hand_over),
    do.Pass: _Rule(
        ("hack", "retaliate", "steal", "save", "last-spies"), None, lambda p, _: p.pop()
    ),
    do.Roll: _Rule(("turn",), economy.check_roll, economy.roll),
    do.Threw: _Rule(("turn",), economy.check_throw, lambda p, _: p.with_turn(rolled=True)),
    do.Pick: _Rule(("pick",), None, economy.pick),
    do.NukeFirst: _Rule(("steal",), economy.check_nuke_first, economy.nuke_first),
    do.Steal: _Rule(("steal",), economy.check_steal, economy.steal),
    do.Exchange: _Rule(("turn",), economy.check_exchange, economy.exchange),
    do.Trade: _Rule((), economy.check_trade, economy.trade),
    do.Discard: _Rule(("turn",), turns.check_discard, lambda p, m: p.paid(m.player, (m.resource,))),
    do.EndTurn: _Rule(("turn",), turns.check_end, lambda p, _: turns.end_turn(p)),
    do.RedoTurn: _Rule(("turn",), turns.check_redo, turns.redo),
}

COUNTS: dict[type[Action], _Rule] = {
    do.Tally: _Rule((), counting.check_tally, counting.tally),
    do.SetMutation: _Rule((), correcting.check_mutation, counting.set_mutation),
    do.SetNukiest: _Rule((), correcting.check_nukiest, lambda p, m: replace(p, nukiest=m.player)),
    do.SetScenario: _Rule((), counting.check_scenario, counting.set_scenario),
    do.TimeUp: _Rule((), counting.check_time_up, lambda p, _: replace(p, winners=())),
    do.UseBox: _Rule((), None, repainting.use_box),
}
CORRECTIONS: dict[type[Action], _Rule] = COUNTS | {
    do.SetHerds: _Rule((), correcting.check_herds, correcting.set_herds),
    do.SetRegion: _Rule((), correcting.check_region, correcting.set_region),
    do.SetTerrain: _Rule((), None, correcting.set_terrain),
    do.SetHand: _Rule((), correcting.check_hand, correcting.set_hand),
    do.SetSpies: _Rule((), correcting.check_spies, correcting.set_spies),
    do.Unplay: _Rule((), correcting.check_unplay, correcting.unplay),
    do.SetNukes: _Rule((), correcting.check_nukes, correcting.set_nukes),
    do.Regroup: _Rule(("turn",), marching.check_herds, marching.march),
    do.Squat: _Rule(("settle",), setting_up.check_settle, setting_up.settle),
    do.SeenRegion: _Rule((), correcting.check_seen, correcting.seen_region),
    do.SeenTokens: _Rule((), correcting.check_nukes, correcting.seen_tokens),
}
RULES = MOVES | CORRECTIONS

Settling: TypeAlias = dict[Kind, Callable[[Position], Position | None]]

SETTLES_ITSELF: Settling = {
    "begin": turns.begin,
    "place": turns.place_herds,
    "turn": turns.between_moves,
    "fight": combat.finished,
    "damage": combat.obvious_damage,
    "save": combat.nothing_to_save,
    "blast": nukes.blast,
    "retaliate": nukes.cannot_retaliate,
    "free-nuke": nukes.no_free_target,
    "hand-over": spies.obvious_hand_over,
    "last-spies": lambda p: None if p.seats[p.task.who].spies else p.pop(),
    "count-up": lambda p: replace(p, winners=ahead(p)),
}
_LEAVE_THE_TURN_UNBEGUN: tuple[type[Action], ...] = (
    do.Fly,
    do.Trade,
    do.Peek,
    do.Settle,
    do.EndTurn,
    do.RedoTurn,
    *CORRECTIONS,
)


def check(position: Position, action: Action) -> Foul | None:
    return check_in_order(moved_on(position, action), action)


def check_in_order(position: Position, action: Action) -> Foul | None:
    """With no chance let go on the way."""
    rule, task = RULES[type(action)], position.task
    if rule.tasks and position.winners is not None:
        return calls.not_now(getattr(action, "player", ""))
    who = getattr(action, "player", task.who)
    if rule.tasks and (task.kind not in rule.tasks or (who != task.who and not rule.anyone)):
        fix = t("Take it back. {next}", next=whose_move(position))
        return replace(calls.not_now(who), fix=fix)
    named = [
        getattr(action, "region", None),
        getattr(action, "source", None),
        *getattr(action, "to", ()),
    ]
    if unknown := {place for place in named if place} - {*position.regions}:
        return calls.foul(
            "no-region", calls.TURN, who, t("The map has no region {place}.", place=min(unknown))
        )
    return rule.check(position, action) if rule.check else None


def apply(position: Position, action: Action) -> Position:
    rule = RULES[type(action)]
    if position.depth != "referee" or isinstance(action, do.TimeUp | do.UseBox):
        return rule.apply(position, action)
    if type(action) not in CORRECTIONS:
        return advanced(made(moved_on(position, action), action, rule.apply))
    after = advanced(turns.reopened(position, made(position, action, rule.apply)))
    if position.winners and {*position.winners} < {*(after.winners or ())}:
        return replace(after, winners=position.winners)  # level on VP, but they were first
    return after


def moved_on(position: Position, action: Action) -> Position:
    """A record or a script that goes on with the turn has let a doubtful retaliation go by."""
    while nukes.open_for_secrecy(position) and _belongs_to_later(position, action):
        position = advanced(position.pop())
    return position


def _belongs_to_later(position: Position, action: Action) -> bool:
    tasks, own = RULES[type(action)].tasks, getattr(action, "player", None) == position.task.who
    if isinstance(action, do.Play):
        return not own and not spies.SPIES[action.card].timely(position, action.player)
    return bool(tasks) and not (own and "retaliate" in tasks)


def made(
    position: Position, action: Action, effect: Callable[[Position, Any], Position]
) -> Position:
    """The action alone, before anything has followed from it."""
    if position.on_turn(getattr(action, "player", "")):
        if not isinstance(action, _LEAVE_THE_TURN_UNBEGUN):
            position = position.with_turn(begun=True)
        if RULES[type(action)].tasks:
            position = replace(position, just_hurt=frozenset())
    return effect(position, action)


def advanced(position: Position, settling: Settling = SETTLES_ITSELF) -> Position:
    """All that follows by itself, from a move and from a correction alike."""
    while position.winners is None:
        position = economy.unfollowed(turns.straddling_armory(position))
        if winners := turns.won_outright(position):
            return replace(position, winners=winners)
        settle = settling.get(position.task.kind)
        after = settle(position) if settle else None
        if after is None:
            break
        position = after
    return position

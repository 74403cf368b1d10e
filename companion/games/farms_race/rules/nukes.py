"""Nukes, one at a time, with Hacking and retaliation. Both chances open on public facts alone."""

from basics.text import t
from companion.engine.fouls import Foul
from companion.games.farms_race.rules import calls
from companion.games.farms_race.rules.actions import Nuke
from companion.games.farms_race.rules.combat import NUKED
from companion.games.farms_race.rules.hands import Hand
from companion.games.farms_race.rules.marching import check_lock
from companion.games.farms_race.rules.mutations import mutation_of
from companion.games.farms_race.rules.pieces import NEUTRAL
from companion.games.farms_race.rules.position import FACE_DOWN, Herd, Position, Task


def in_range(position: Position, player: str) -> list[str]:
    """Whoever nukes back also reaches the neighbours of the region that was hit."""
    hit = [position.task.region] if position.task.kind == "retaliate" else []
    return position.bordering([*position.controlled(player), *hit])


def check_target(position: Position, who: str, place: str) -> Foul | None:
    if place not in in_range(position, who):
        what = t("{place} is not next to a region of {name}.", place=place, name=who)
        return calls.foul("out-of-range", calls.NUKES, who, what, may_stand=True)
    return check_lock(position, who, place)


def check_nuke(position: Position, move: Nuke) -> Foul | None:
    if position.task.kind != "free-nuke" and not position.seats[move.player].unspent:
        what, fix = t("{name} has no unspent nuke.", name=move.player), t("Build one first.")
        return calls.foul("no-nuke", calls.NUKES, move.player, what, fix=fix)
    return check_target(position, move.player, move.region)


def nuke(position: Position, move: Nuke) -> Position:
    who = move.player
    if position.task.kind == "free-nuke":
        return launch(position.pop(), who, move.region)
    return launch(
        position.with_player(who, unspent=position.seats[who].unspent - 1), who, move.region
    )


def launch(position: Position, who: str, place: str, damage: int = 0) -> Position:
    """A nuke with no `damage` of its own deals one to every unit."""
    victim, blast = position.regions[place].owner, Task("blast", who, place, damage)
    if not victim or victim == who:
        return position.push(blast)
    position = position.push(blast, Task("retaliate", victim, place))
    region, harmed = position.regions[place], not mutation_of(position, victim).nuke_proof
    may_hack = harmed and position.seats[victim].spies and (region.herds or region.humans)
    return position.push(Task("hack", victim, place, other=who)) if may_hack else position


def blast(position: Position) -> Position:
    task, region = position.task, position.regions[position.task.region]
    if task.n and region.humans == FACE_DOWN:
        return position.push(Task("flip", task.who, task.region))
    position = position.with_turn(nuked=position.turn.nuked | {task.region}).pop()
    if mutation_of(position, region.owner).nuke_proof:
        return position
    if task.n:
        return position.push(Task("damage", region.owner or NEUTRAL, task.region, task.n, NUKED))
    left = tuple(Herd(True, herd.acted) for herd in region.herds if not herd.injured)
    position = position.hurt(region.owner if region.herds else None)
    return position.with_region(task.region, herds=left, humans=0, peeked=None)


def may_retaliate(position: Position, hand: Hand) -> bool:
    """Whether the victim may have a nuke, a Pocket Nuke, or in this hand the price of one."""
    own = position.seats[position.task.who]
    affords = mutation_of(position, position.task.who).affords(hand, "nuke")
    return bool(own.unspent or own.spies or affords)


def cannot_retaliate(position: Position) -> Position | None:
    hand = position.hand_in_sight(position.task.who)
    return None if may_retaliate(position, hand) else position.pop()


def open_for_secrecy(position: Position) -> bool:
    """Whether a chance to nuke back is open only because a hand on a phone might pay for it."""
    asked = position.task.kind == "retaliate" and position.options.hands == "app"
    return asked and not may_retaliate(position, Hand())


def no_free_target(position: Position) -> Position | None:
    targets = (
        place for place in in_range(position, position.task.who) if not position.locked(place)
    )
    return None if any(targets) else position.pop()

"""Herds on the map: moving, flying, healing, and taking a region."""

from msgspec.structs import replace

from basics.text import t
from companion.engine.fouls import Foul
from companion.games.farms_race.rules import calls
from companion.games.farms_race.rules.actions import Fly, Heal, March, Peek
from companion.games.farms_race.rules.mutations import mutation_of
from companion.games.farms_race.rules.pieces import NEUTRAL
from companion.games.farms_race.rules.position import FACE_DOWN, Combat, Herd, Herds, Position, Task


def defended(position: Position, player: str, place: str) -> bool:
    region = position.regions[place]
    if region.owner == player:
        return False
    return bool(
        region.herds or (region.humans and not mutation_of(position, player).befriends_humans)
    )


def check_march(position: Position, move: March) -> Foul | None:
    who, there, turn = move.player, move.region, position.turn
    if foul := check_herds(position, move):
        return foul
    if position.combat and there != position.combat.region:
        what = t("First settle the attack on {place}.", place=position.combat.region)
        return calls.foul("one-action", calls.ACTIONS, who, what)
    if turn.rolled:
        return calls.foul(
            "after-roll",
            calls.ACTIONS,
            who,
            t("Herds act before the resource roll."),
            may_stand=True,
        )
    if there not in position.map.neighbours(move.source):
        what = t("{a} and {b} are not neighbours.", a=move.source, b=there)
        return calls.foul("not-adjacent", calls.ACTIONS, who, what, may_stand=True)
    if any(herd.acted for herd in _movers(position, move)[0]):
        return calls.foul(
            "acted",
            calls.ACTIONS,
            who,
            t("A herd moves or heals only once a turn."),
            may_stand=True,
        )
    if there in turn.attacked and position.regions[there].owner != who:
        what = t("{place} has already been attacked this turn.", place=there)
        return calls.foul("attacked-twice", calls.COMBAT, who, what, may_stand=True)
    return check_lock(position, who, there)


def check_lock(position: Position, who: str, place: str) -> Foul | None:
    if not position.locked(place):
        return None
    what = t("{place} is locked until the neutral herds in front of it are dead.", place=place)
    return calls.foul("locked", calls.SCENARIOS, who, what, may_stand=True)


def march(position: Position, move: March) -> Position:
    who, there = move.player, move.region
    movers, rest = _movers(position, move)
    movers = tuple(Herd(herd.injured, acted=True) for herd in movers)
    position = position.with_region(move.source, herds=rest)
    if not defended(position, who, there):
        return occupy(position, there, movers)
    if position.combat is None:
        combat = Combat(there, position.regions[there].owner)
        position = replace(position, combat=combat).push(Task("declare", who))
    origins = (*position.fight.origins, *[move.source] * len(movers))
    return position.with_combat(
        herds=(*sorted(position.fight.herds + movers),), origins=(*sorted(origins),)
    )


def occupy(position: Position, place: str, herds: Herds) -> Position:
    """The player on turn enters an undefended region, and conquers it if it was another's."""
    who, region, former = position.turn.player, position.regions[place], position.turn.owners[place]
    if region.owner != who:
        position = position.with_region(place, building=None, peeked=None, prize=0)
        position = position.counted(who, "conquests", region.prize)
    if former not in (None, NEUTRAL, who) and not position.map.scenario:
        position = position.counted(who, "conquests", 0 if region.turmoil else 1)
        position = position.with_region(place, turmoil=True)
        position = position.with_turn(owners=position.turn.owners | {place: None})
    return position.with_herds(place, who, herds)


def check_flight(position: Position, move: Fly) -> Foul | None:
    who, there = move.player, position.regions[move.region]
    if foul := check_herds(position, move):
        return foul
    if position.turn.owners[move.region] != who or there.owner not in (who, None):
        return calls.foul(
            "not-yours", calls.MUTATIONS, who, t("Herds fly only between your own regions.")
        )
    if not mutation_of(position, who).flies or position.turn.begun:
        what = t("Only Flying may do that, at the end of its preparation.")
        return calls.foul("mutation", calls.MUTATIONS, who, what, may_stand=True)
    return None


def fly(position: Position, move: Fly) -> Position:
    movers, rest = _movers(position, move)
    return position.with_region(move.source, herds=rest).with_herds(
        move.region, move.player, movers
    )


def check_heal(position: Position, move: Heal) -> Foul | None:
    who, region = move.player, position.regions[move.region]
    if region.owner != who or not any(herd.injured for herd in region.herds):
        what = t("{name} has no such herd in {place}.", name=who, place=move.region)
        return calls.foul("no-herd", calls.ACTIONS, who, what)
    if position.turn.rolled:
        return calls.foul(
            "after-roll",
            calls.ACTIONS,
            who,
            t("Herds act before the resource roll."),
            may_stand=True,
        )
    if Herd(injured=True) not in region.herds:
        return calls.foul(
            "acted",
            calls.ACTIONS,
            who,
            t("A herd moves or heals only once a turn."),
            may_stand=True,
        )
    return None


def heal(position: Position, move: Heal) -> Position:
    herds = list(position.regions[move.region].herds)
    herds.remove(next(herd for herd in herds if herd.injured))
    return position.with_region(move.region, herds=(*herds, Herd(acted=True)))


def check_peek(position: Position, move: Peek) -> Foul | None:
    who, region = move.player, position.regions[move.region]
    if mutation_of(position, who).befriends_humans and (region.owner, region.humans) == (
        who,
        FACE_DOWN,
    ):
        return None
    what = t("Only Adorable may peek, and only at its own humans.")
    return calls.foul(
        "peek", calls.MUTATIONS, who, what, fix=t("Replace that token with a random one.")
    )


def _movers(position: Position, move: March) -> tuple[Herds, Herds]:
    """The herds that go, those that have not acted first, and those that stay."""
    herds = position.regions[move.source].herds
    healthy, injured = (tuple(h for h in herds if h.injured == hurt) for hurt in (False, True))
    going = healthy[: move.healthy] + injured[: move.injured]
    return going, healthy[move.healthy :] + injured[move.injured :]


def check_herds(position: Position, move: March) -> Foul | None:
    own = position.regions[move.source].owner == move.player and move.source != move.region
    if own and len(_movers(position, move)[0]) == move.healthy + move.injured > 0:
        return None
    what = t("{name} has no such herd in {place}.", name=move.player, place=move.source)
    return calls.foul("no-herd", calls.ACTIONS, move.player, what)

"""Ovni's second phase: activating groups to fly, abduct, launch and attack."""

from itertools import pairwise
from typing import TypeAlias, TypeVar

from msgspec.structs import replace

from basics.text import Text, t
from companion.engine.fouls import Foul
from companion.games.ovni.rules import calls
from companion.games.ovni.rules.actions import Abduct, Capture, Destroy, Fly, ForceField, Launch
from companion.games.ovni.rules.contests import strength
from companion.games.ovni.rules.holdings import controls
from companion.games.ovni.rules.humans import fits_its_origin, human_in, unaccounted
from companion.games.ovni.rules.pieces import GROUPS, HUMANS, Alien, called
from companion.games.ovni.rules.position import Position, Turn

T = TypeVar("T")

Deed: TypeAlias = Fly | Abduct | Launch | Capture | Destroy

_GROUP: dict[type, tuple[Alien, Text]] = {
    Fly: ("pilot", calls.PILOTS),
    Abduct: ("abductor", calls.ABDUCTORS),
    Launch: ("builder", calls.BUILDERS),
    Capture: ("military", calls.MILITARY),
    Destroy: ("military", calls.MILITARY),
}


def force_field(position: Position, move: ForceField) -> Position:
    now, who = position.round, {move.player}
    if not move.raised:
        return position.in_round(field_declined=now.field_declined | who).next_in_queue()
    fields = position.in_round(shielded=now.shielded | who, in_field=now.in_field | who)
    return fields.next_in_queue()


def end_turn(position: Position) -> Position:
    return position.in_round(turn=Turn()).next_in_queue()


def groups_allowed(position: Position, player: str) -> int:
    return 3 if player in position.round.third_group else 2


def activated(position: Position, player: str, group: Alien) -> Turn:
    """A group is activated by its first deed, and its strength is fixed then."""
    turn = position.round.turn
    if turn.groups[-1:] == (group,):
        return turn
    return replace(turn, groups=(*turn.groups, group), left=strength_of(position, player, group))


def strength_of(position: Position, player: str, group: Alien) -> int:
    abilities, in_field = position.abilities.get(player, ()), player in position.round.in_field
    return strength(group, position.held[player], abilities, in_field)


def check(position: Position, deed: Deed) -> Foul | None:
    """What cannot happen at all comes before what the host could let stand."""
    foul = _check_deed(position, deed)
    return foul if foul and not foul.may_stand else _check_group(position, deed) or foul


def apply(position: Position, deed: Deed) -> Position:
    who, turn = deed.player, activated(position, deed.player, _GROUP[type(deed)][0])
    position = position.in_round(turn=replace(turn, left=max(0, turn.left - _cost(deed))))
    match deed:
        case Fly(path=path):
            flown = position.flown | {(min(step), max(step)) for step in pairwise(path)}
            position = replace(position, flown=flown).plus(who, f"ufos.{path[0]}", -1)
            return _arrived(position, who, path[-1])
        case Launch(city=city):
            return _arrived(position.plus(who, "platform", -1), who, city)
        case Abduct():
            return _abducted(position, deed)
        case Capture(target=target, kind=kind):
            position = position.plus(target, f"aliens.{kind}", -1).gained(who, kind)
            position = position.plus(who, f"captured.{kind}")
        case Destroy(target=target, city=city):
            position = position.plus(target, f"ufos.{city}", -1)
    return position.in_round(turn=replace(position.round.turn, attacked=deed.target))


def _abducted(position: Position, move: Abduct) -> Position:
    """With a swap, it is the neighbour's human that is taken, and the city's moves next door."""
    source = move.swap or move.city

    def left(by_city: dict[int, T]) -> dict[int, T]:
        rest = {city: x for city, x in by_city.items() if city not in (move.city, source)}
        swapped = source != move.city and move.city in by_city
        return rest | ({source: by_city[move.city]} if swapped else {})

    kind, origin = move.human or position.humans[source], position.origins.get(source)
    taken = (*position.taken, (kind, origin)) if origin else position.taken
    humans, origins = left(position.humans), left(position.origins)
    position = replace(position, humans=humans, origins=origins, taken=taken)
    return position.plus(move.player, f"humans.{kind}")


def _cost(deed: Deed) -> int:
    return len(deed.path) - 1 if isinstance(deed, Fly) else 1


def _arrived(position: Position, player: str, city: int) -> Position:
    """The first to map a city needs two UFOs there, and the others three."""
    position = position.plus(player, f"ufos.{city}")
    first = all(city not in held.mapped for held in position.held.values())
    needed = 2 if first or position.has(player, "free-mapping") else 3
    held, turn = position.held[player], position.round.turn
    if city in held.mapped or held.ufos[city] < needed:
        return position
    position = position.in_round(turn=replace(turn, mapping=turn.mapping | {city: needed}))
    return position.plus(player, f"mapped.{city}")


def _check_group(position: Position, deed: Deed) -> Foul | None:
    who, (group, section) = deed.player, _GROUP[type(deed)]
    before, turn = position.round.turn, activated(position, who, group)
    if group in before.groups[:-1] and turn is not before:
        what = t("{name} has already finished with the {group}.", name=who, group=GROUPS[group])
        return calls.foul("group-twice", calls.ACTIONS, who, what, may_stand=True)
    if turn is not before and len(turn.groups) > (most := groups_allowed(position, who)):
        what = t("{name} may activate only {n} groups this round.", name=who, n=most)
        return calls.foul("too-many-groups", calls.ACTIONS, who, what, may_stand=True)
    if _cost(deed) > turn.left:
        what = t("The {group} of {name} are too few for that.", name=who, group=GROUPS[group])
        return calls.foul("too-weak", section, who, what, may_stand=True)
    return None


def _check_deed(position: Position, deed: Deed) -> Foul | None:
    match deed:
        case Fly():
            return _check_flight(position, deed)
        case Abduct():
            return _check_abduction(position, deed)
        case Launch(who) if not position.held[who].platform:
            what = t("The platform of {name} is empty.", name=who)
            return calls.foul("platform-empty", calls.BUILDERS, who, what)
        case Capture() | Destroy():
            return _check_attack(position, deed)
    return None


def _check_flight(position: Position, move: Fly) -> Foul | None:
    who, start, box = move.player, move.path[0], position.box
    there = position.held[who].ufos.get(start, 0)
    if not there:
        what = t("{name} has no UFO over {city}.", name=who, city=box.city(start))
        return calls.foul("no-ufo", calls.PILOTS, who, what)
    if there <= position.round.turn.mapping.get(start, 0):
        what = t("The UFOs that mapped {city} stay put this round.", city=box.city(start))
        return calls.foul("mapping", calls.PILOTS, who, what, may_stand=True)
    for a, b in pairwise(move.path):
        if not box.may_link(a, b):
            return _not_linked(position, calls.PILOTS, who, a, b)
    return None


def _check_abduction(position: Position, move: Abduct) -> Foul | None:
    who, box, source = move.player, position.box, move.swap or move.city
    for city in (move.city, source):
        if city not in position.humans:
            what = t("There is no human in {city}.", city=box.city(city))
            return calls.foul("no-human", calls.ABDUCTORS, who, what)
    known = human_in(position, source)
    fits = move.human and unaccounted(position, move.human) > 0
    if not (fits if known == "unknown" else move.human in (None, known)):
        what = t("Say which human it is: one of a colour that is still on the board.")
        if known != "unknown":
            what = t("The human in {city} is: {kind}.", city=box.city(source), kind=HUMANS[known])
        return calls.foul("which-human", calls.ABDUCTORS, who, what, fix=calls.LOOK_AGAIN)
    if known == "unknown" and move.human and not fits_its_origin(position, source, move.human):
        what = t(
            "The human in {city} cannot be of that colour ({kind}): "
            "two of each start in the cities, and the third on the track.",
            city=box.city(source),
            kind=HUMANS[move.human],
        )
        return calls.foul(
            "which-human", calls.SET_UP, who, what, fix=calls.LOOK_AGAIN, may_stand=True
        )
    if not controls(who, move.city, position.held):
        what = t("{name} has no majority over {city}.", name=who, city=box.city(move.city))
        return calls.foul("no-majority", calls.ABDUCTORS, who, what, may_stand=True)
    if move.swap and not position.has(who, "swap-humans"):
        what = t("{name} lacks the ability to swap humans.", name=who)
        return calls.foul("no-ability", calls.ABILITY, who, what, may_stand=True)
    if move.swap and not box.may_link(move.city, move.swap):
        return _not_linked(position, calls.ABILITY, who, move.city, move.swap)
    return None


def _check_attack(position: Position, move: Capture | Destroy) -> Foul | None:
    who, target, victim = move.player, called(move.target), position.held[move.target]
    if move.target == who:
        return calls.foul("own-colour", calls.MILITARY, who, t("Only an opponent can be attacked."))
    if isinstance(move, Destroy):
        city = position.box.city(move.city)
        if not victim.ufos.get(move.city):
            what = t("{name} has no UFO over {city}.", name=target, city=city)
            return calls.foul("no-ufo", calls.MILITARY, who, what)
        if not position.held[who].ufos.get(move.city):
            what = t("{name} has no UFO over {city}.", name=who, city=city)
            return calls.foul("out-of-reach", calls.MILITARY, who, what, may_stand=True)
    elif victim.group(move.kind) <= victim.captured.get(move.kind, 0):
        what = t("There is no such alien to take: a captured one cannot be captured again.")
        return calls.foul("captured-already", calls.MILITARY, who, what)
    elif victim.group(move.kind) == 1:
        what = t("A player’s only alien of a kind cannot be captured.")
        return calls.foul("last-of-a-kind", calls.MILITARY, who, what, may_stand=True)
    if move.target in position.round.shielded:
        what = t("A force field protects {name} this round.", name=target)
        return calls.foul("force-field", calls.MILITARY, who, what, may_stand=True)
    if move.target == position.round.turn.attacked:
        what = t("{name} cannot be attacked twice in a row.", name=target)
        return calls.foul("same-target", calls.MILITARY, who, what, may_stand=True)
    return None


def _not_linked(position: Position, section: Text, who: str, a: int, b: int) -> Foul:
    what = t("{a} and {b} are not neighbours.", a=position.box.city(a), b=position.box.city(b))
    return calls.foul("not-linked", section, who, what, may_stand=a != b)

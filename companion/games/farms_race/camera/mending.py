"""Where no move explains a place, the record takes it as it lies, on somebody's word."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from companion.engine.actions import Action, Overrule
from companion.games.farms_race.camera import dice, fights, kinds
from companion.games.farms_race.camera.look import Look, Step
from companion.games.farms_race.camera.memory import Debt, Memory
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules.moves import apply, check
from companion.games.farms_race.rules.mutations import mutation_of
from companion.games.farms_race.rules.pieces import NEUTRAL, Building
from companion.games.farms_race.rules.position import Position

# Seconds for which a place must have been amiss in the same way.
PLAYED_PAST = 2.5  # once a later move has been made
STRANGE = 5.0
HALF_DONE = 10.0  # a piece may be in a hand, a move taken back, or a fight still on


def questions(look: Look) -> Iterator[Step]:
    """One place at a time. After the roll, what others do is the start of the next turn."""
    position = look.position
    for place, action in _as_seen(look):
        own = getattr(action, "player", None) in (look.who, None)
        if _late_wound(look, place):
            yield Step(action, look.memory)
            return
        if _due(look, place) and (own or not position.turn.rolled):
            debts = tuple(
                replace(debt, rule="") if _in_doubt(look, debt, place) else debt
                for debt in look.memory.debts
                if debt.place != place
            )
            yield Step(action, replace(look.memory, debts=debts), sure=False)
            return


def corrections(look: Look) -> Iterator[Action]:
    """Whatever is still open is closed first, since the map is corrected between moves."""
    while look.clear and look.position.turn.round and look.position.winners is None:
        owed = [debt for debt in look.memory.debts if not (debt.overdue and debt.rule)]
        look = Look(look.position, replace(look.memory, debts=tuple(owed)), look.seen)
        action = fights.closing(look) or next((action for _, action in _as_seen(look)), None)
        if action is None:
            return
        foul = check(look.position, action)  # such as more damage than Easy Mode allows
        yield Overrule(action) if foul and foul.may_stand else action
        look = Look(apply(look.position, action), look.memory, look.seen)


def excused(look: Look, *places: str) -> Memory:
    """The record is right about these places, or else about all."""
    memory = look.memory
    known, debts = dict(memory.known), list(memory.debts)
    for place in places or look.patches:
        patch = look.patches[place]
        missing = [*patch.missing.elements()]
        for token in patch.spare:
            real = replace(token, kind=missing.pop(), sure=True) if missing else None
            known[look.raw[token]] = real
        debts += [Debt("", "", place, kind) for kind in missing]
    if places:
        return replace(memory, known=known, debts=tuple(debts))
    debts = [replace(debt, rule="") if debt.overdue else debt for debt in debts]
    old = memory.old | {*look.seen.tokens}
    memory = replace(memory, known=known, debts=tuple(debts), old=old, volleys=())
    return dice.dealt_with(memory, look.seen)


def place_of(action: Action) -> str | None:
    """The place that a question of `questions` is about."""
    if isinstance(action, do.SeenTokens):
        return kinds.purse(action.player)
    return action.region if isinstance(action, do.SeenRegion) else None


def _late_wound(look: Look, place: str) -> bool:
    """Whether the victors of a combat have only now been turned over."""
    patch, (healthy, injured) = look.patches[place], kinds.herd_kinds(look.position, look.who)
    turned = Counter({healthy: len(look.spare(place, injured))})
    fought = place in look.position.turn.attacked and look.amiss.keys() == {place}
    return fought and patch.missing == turned and len(patch.spare) == turned.total()


def _due(look: Look, place: str) -> bool:
    lasted = look.lasted(place)
    if look.taken_back or any(_contested(look, other) for other in look.amiss):
        return lasted >= HALF_DONE
    if look.played_past(place):
        return lasted >= PLAYED_PAST
    return lasted >= (STRANGE if any(patch.spare for patch in look.amiss.values()) else HALF_DONE)


def _in_doubt(look: Look, debt: Debt, place: str) -> bool:
    """Whether what was missed in that place may have been its payment, or its undoing."""
    attacked = place in look.position.turn.attacked or look.position.regions.get(place) is None
    herd_came = any(t.kind == debt.kind or not t.sure for t in look.patches[place].spare)
    return herd_came or (debt.kind == kinds.PRIZE and attacked)


def _contested(look: Look, place: str) -> bool:
    present = {kind.partition(" ")[0] for kind in look.found(place) if kind.endswith(kinds.SIDES)}
    return len(present) > 1


def _as_seen(look: Look) -> Iterator[tuple[str, Action]]:
    """Pieces are added before any are taken off, so that nobody is eliminated on the way."""
    position = look.position
    for place in sorted(look.amiss, key=lambda place: not look.patches[place].spare):
        found, owner = look.found(place), place.removeprefix(kinds.purse(""))
        action: Action
        if place in position.regions:
            action = _region(position, place, found)
        else:
            action = do.SeenTokens(owner, found[kinds.PRIZE], found[kinds.NUKE], found[kinds.SPENT])
        if _contested(look, place) or check(position, action):
            continue
        if kinds.recorded(apply(position, action))[place] != look.record[place]:
            yield place, action


def _region(position: Position, place: str, found: Counter[str]) -> do.SeenRegion:
    def held(owner: str) -> tuple[int, ...]:
        return tuple(found[kinds.piece(position, owner, form)] for form in kinds.FORMS)

    owner = max((NEUTRAL, *position.players), key=lambda p: (sum(held(p)[:2]), sum(held(p))))
    healthy, injured, barns, armories = held(owner)
    building: Building | None = "armory" if armories else "barn" if barns else None
    if owner == position.regions[place].owner == NEUTRAL:
        building = position.regions[place].building
    humans = next((n for n, kind in kinds.HUMANS.items() if found[kind]), 0)
    if any(held(owner)) and not mutation_of(position, owner).befriends_humans:
        humans = 0  # their token was left lying: the record never has both
    turmoil = bool(found[kinds.TURMOIL])
    return do.SeenRegion(place, owner or None, healthy, injured, building, humans, turmoil)

"""Where table and record differ, and making either of them count."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from basics.text import Text, t
from companion.rules.actions import Action
from companion.rules.farms_race import actions as do
from companion.rules.farms_race import combat
from companion.rules.farms_race.moves import apply, check
from companion.rules.farms_race.pieces import NEUTRAL
from companion.rules.farms_race.position import Position, strength
from companion.rules.farms_race.sight import dice, fights, kinds
from companion.rules.farms_race.sight.look import Look
from companion.rules.farms_race.sight.memory import Debt, Memory
from companion.rules.senses import Difference
from vision.sighting import DICE_ZONE, TILE_ZONE, Token

CHANCES = ("hack", "retaliate", "steal", "save")
_BUILT: tuple[Literal["none", "barn", "armory"], ...] = "none", "barn", "armory"


def differences(look: Look) -> Iterator[Difference]:
    position, seen = look.position, look.seen
    if position.regions and look.memory.grid is None and TILE_ZONE not in seen.hidden:
        yield Difference(t("I cannot find this map among the tiles."), grace=20)
    if not look.clear or not position.turn.round:
        return
    if damage := fights.reading(look):
        yield Difference(damage, grace=0)
        return
    if hint := _hint(look):
        yield Difference(hint, grace=3)
    owed = {debt.place for debt in look.memory.debts if debt.overdue and debt.rule}
    for place, patch in look.patches.items():
        fighting = position.combat and position.combat.region == place
        humans = {*patch.missing, *(token.kind for token in patch.spare)} <= {
            *kinds.HUMANS.values()
        }
        if place in owed or (place in look.amiss and not (fighting and humans)):
            found, recorded = _found(look, place), look.record[place]
            what = t(
                "{place}: the record has {recorded}, and I see {seen}.",
                place=place.removeprefix("/"),
                recorded=_in_words(recorded - found),
                seen=_in_words(found - recorded),
            )
            yield Difference(what, tuple(patch.spare or patch.tokens), grace=4)


def played_on(look: Look) -> bool:
    """Whether another player has new herds, and this one's turn has not been ended."""
    position = look.position
    return (
        look.clear
        and position.turn.rolled
        and any(
            look.spare(place, kinds.piece(position, region.owner, "herd"))
            and not look.patches[place].missing
            for place, region in position.regions.items()
            if region.building and region.owner not in (look.who, NEUTRAL)
        )
    )


def corrections(look: Look) -> Iterator[Action]:
    """Whatever is still open is closed first, since the map is corrected between moves."""
    position = look.position
    if not look.clear or not position.turn.round:
        return
    found = {place: _found(look, place) for place in look.patches}
    if position.combat and _contested(position, found[position.combat.region]):
        return
    while position.winners is None and (
        action := _closing(position) or _correction(position, found)
    ):
        yield action
        position = apply(position, action)


def excused(look: Look) -> Memory:
    memory = look.memory
    known, debts = (
        dict(memory.known),
        [replace(d, rule="") if d.overdue else d for d in memory.debts],
    )
    for place, patch in look.patches.items():
        missing = [*patch.missing.elements()]
        for token in patch.spare:
            known[look.raw[token]] = (
                replace(token, kind=missing.pop(), sure=True) if missing else None
            )
        debts += [Debt("", "", place, kind) for kind in missing]
    old = memory.old | {*look.seen.tokens}
    memory = replace(memory, known=known, debts=tuple(debts), old=old, volleys=())
    return dice.dealt_with(memory, look.seen)


def _hint(look: Look) -> Text | None:
    position, name = look.position, look.position.task.who
    own = kinds.purse(name)
    if played_on(look):
        return t("{name}: end your turn, on a phone or with your buzzer.", name=look.who)
    if not position.turn.rolled and dice.thrown(look.memory, look.seen, DICE_ZONE):
        return t("I cannot read the resource dice: tap them in.")
    if own in look.patches and look.spare(own, kinds.SPENT) and position.seats[name].unspent:
        return t("{name}: tap where the nuke went.", name=name)
    built = [kinds.piece(position, name, form) for form in ("barn", "armory")]
    if position.hands_followed and any(look.spare(p, *built, kinds.NUKE) for p in look.patches):
        return t("{name}: pay for that on your phone.", name=name)
    return None


def _found(look: Look, place: str) -> Counter[str]:
    """What is there, and what is owed but not forgotten."""
    patch = look.patches[place]
    found = Counter(_kind(look, place, token) for token in patch.tokens)
    for debt in look.memory.debts:
        if debt.place == place and not (debt.overdue and debt.rule):
            found[debt.kind] += debt.by
    del found[""]
    return +found


def _kind(look: Look, place: str, token: Token) -> str:
    return look.patches[place].guessed.get(token) or (
        token.kind if look.raw[token].sure or token.sure else ""
    )


def _in_words(pieces: Counter[str]) -> Text | tuple[Text, ...]:
    neutral = t("neutral herd")
    names = (t("{n} × {piece}", n=n, piece=kinds.KINDS.get(k, neutral)) for k, n in pieces.items())
    return tuple(names) or t("nothing more")


def _contested(position: Position, found: Counter[str]) -> bool:
    own = sum(found[kind] for kind in kinds.herd_kinds(position, position.turn.player))
    theirs = (*kinds.herd_kinds(position, position.fight.defender), *kinds.HUMANS.values())
    return bool(own) and any(found[kind] for kind in theirs)


def _closing(position: Position) -> Action | None:
    task = position.task
    if task.kind in CHANCES:
        return do.Pass(task.who)
    if task.kind == "declare":
        return do.Attack(task.who)
    if task.kind == "flip":
        return next(flip for flip in map(do.Flip, (2, 3, 1)) if not check(position, flip))
    if task.kind == "fight":
        defenders = combat.sides(position)[1]
        return do.Outcome((0, 0), defenders[:2], defenders.humans)
    return do.Damage(task.who, *combat.ways_to_take(position)[0]) if task.kind == "damage" else None


def _correction(position: Position, found: dict[str, Counter[str]]) -> Action | None:
    """Pieces are added before any are taken off, so that nobody is eliminated on the way."""
    wanted = [a for place in position.regions for a in _of_region(position, place, found[place])]
    wanted.sort(key=lambda a: not (isinstance(a, do.SetHerds) and a.healthy + a.injured))
    for player in (p for p in position.players if kinds.purse(p) in found):
        own = found[kinds.purse(player)]
        counts: dict[do.Counter, int] = {
            "conquests": own[kinds.PRIZE],
            "nukes": own[kinds.NUKE] + own[kinds.SPENT],
        }
        for counter, n in counts.items():
            if by := n - position.count(player, counter):
                wanted.append(do.Tally(player, counter, by))
    return next((action for action in wanted if not check(position, action)), None)


def _of_region(position: Position, place: str, found: Counter[str]) -> Iterator[Action]:
    region = position.regions[place]

    def held(owner: str) -> tuple[int, int, int]:
        healthy, injured, barns, armories = (
            found[kinds.piece(position, owner, f)] for f in kinds.FORMS
        )
        return healthy, injured, 2 if armories else min(barns, 1)

    owner = max((*position.players, NEUTRAL), key=lambda p: (sum(held(p)[:2]), held(p)[2]))
    healthy, injured, built = held(owner)
    building = _BUILT[built]
    if region.owner != owner and healthy + injured + built:
        yield do.SetHerds(place, owner or None, max(healthy, not injured), injured)
    elif region.owner != NEUTRAL and (region.building or "none") != building:
        yield do.SetRegion(place, building)
    elif strength(region.herds) != (healthy, injured):
        yield do.SetHerds(place, region.owner or None, healthy, injured)
    humans = next((n for n, kind in kinds.HUMANS.items() if found[kind]), 0)
    if (region.humans, region.turmoil) != (humans, bool(found[kinds.TURMOIL])):
        yield do.SetRegion(place, humans=humans, turmoil=bool(found[kinds.TURMOIL]))

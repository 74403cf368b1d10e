"""Buildings and nukes. What they cost is never judged: the camera sees no hand."""

from collections.abc import Iterator

from companion.games.farms_race.camera import kinds
from companion.games.farms_race.camera.look import Look, Step
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules import combat, nukes
from companion.games.farms_race.rules.mutations import mutation_of
from companion.games.farms_race.rules.pieces import COSTS, Thing
from companion.games.farms_race.rules.position import strength
from companion.games.farms_race.rules.sums import Side


def buildings(look: Look) -> Iterator[Step]:
    position, who = look.position, look.who
    barn, armory = (kinds.piece(position, who, form) for form in ("barn", "armory"))
    for place in position.controlled(who):
        for token in look.spare(place, barn):
            yield look.step(purchase(look, who, "barn", place), pieces=[token])
        for token in look.spare(place, armory) if look.patches[place].missing[barn] else ():
            yield look.step(purchase(look, who, "armory", place), pieces=[token])


def doubtful_buildings(look: Look) -> Iterator[Step]:
    """A guess is enough where nothing but that piece could have come."""
    position, who = look.position, look.who
    for place in position.controlled(who):
        for token in look.strays(place)[:1]:
            plain = token.kind == kinds.piece(position, who, "barn") and not look.amiss
            yield look.step(purchase(look, who, "barn", place), plain, [token])
        guessed = look.patches[place].guessed if not position.regions[place].building else ()
        for token in guessed:  # taken for a herd that has gone, which would lose the barn for good
            if token.kind == kinds.piece(position, who, "barn") and look.fresh(token):
                yield look.step(purchase(look, who, "barn", place), False, [token])
        for token in look.stand_ins(place, kinds.piece(position, who, "barn")):
            yield look.step(purchase(look, who, "armory", place), False, [token])


def purchase(look: Look, who: str, thing: Thing, place: str | None = None) -> do.Build:
    """Deranged pays with any cards. Which ones matters only where the app holds them."""
    wild = mutation_of(look.position, who).any_cards(thing)
    unseen = wild and not look.position.hands_followed
    return do.Build(who, thing, place, (*COSTS[thing], "wheat") if unseen else None)


def arsenal(look: Look) -> Iterator[Step]:
    """A nuke is bought when its token comes, and launched when it is turned and a region is hit."""
    position, who = look.position, look.position.task.who
    own = kinds.purse(who)
    if position.task.kind == "free-nuke":
        yield from _blasts(look, who)
    elif own in look.patches:
        come = look.spare(own, kinds.NUKE, kinds.SPENT)
        if (
            len(come)
            > look.patches[own].missing[kinds.NUKE] + look.patches[own].missing[kinds.SPENT]
        ):
            yield look.step(purchase(look, who, "nuke"))
        elif look.spare(own, kinds.SPENT) or look.stand_ins(own, kinds.NUKE):
            yield from _blasts(look, who)


def doubtful_nukes(look: Look) -> Iterator[Step]:
    who = look.position.task.who
    for token in look.strays(kinds.purse(who))[:1] if kinds.purse(who) in look.patches else ():
        yield look.step(purchase(look, who, "nuke"), False, [token])


def doubtful_blasts(look: Look) -> Iterator[Step]:
    """A nuke is owed, play has gone on, and a doubtful thing lies where a unit did."""
    for place, patch in look.patches.items() if look.amiss else ():
        if place in look.position.regions and any(map(look.fresh, patch.guessed)):
            yield look.step(do.Nuke(look.position.task.who, place), False)


def shared_out(look: Look) -> Iterator[Step]:
    """The damage of a Pocket Nuke."""
    task = look.position.task
    for way in combat.ways_to_take(look.position):
        if _left(look, task.region, way):
            yield look.step(do.Damage(task.who, *way))
            return


def blasted(look: Look, place: str) -> bool:
    """Whether every unit there has just taken one damage."""
    patch, region = look.patches[place], look.position.regions[place]
    touched = patch.missing or any(map(look.fresh, patch.guessed))
    units = region.herds or region.humans
    return bool(units and touched) and _left(look, place, Side(0, strength(region.herds)[0]))


def _blasts(look: Look, who: str) -> Iterator[Step]:
    hit = [place for place in look.position.regions if blasted(look, place)]
    legal = [place for place in hit if not nukes.check_target(look.position, who, place)]
    for place in legal or hit:
        pieces = look.patches[place].spare
        sure = len(legal or hit) == 1
        yield Step(do.Nuke(who, place), look.memory, sure, tuple(pieces))


def _left(look: Look, place: str, side: Side) -> bool:
    position, region = look.position, look.position.regions[place]
    wanted = kinds.herds(position, region.owner, side.healthy, side.injured)
    among = kinds.herd_kinds(position, region.owner)
    return look.shows(place, wanted, among if side.humans else (*among, *kinds.HUMANS.values()))

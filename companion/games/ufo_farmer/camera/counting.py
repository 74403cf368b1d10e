"""Counts UFO Farmer's pieces against the record, and says how to make the two agree."""

from collections import Counter
from collections.abc import Iterator

from basics.text import Text, t, tn
from basics.typed import fold
from companion.engine.actions import Action, Overrule
from companion.engine.fouls import Foul
from companion.engine.players import clockwise
from companion.engine.senses import Difference, Lapse
from companion.games.ufo_farmer.camera.picture import FIELD, Picture, base_zone, herd
from companion.games.ufo_farmer.camera.prizes import round_unseen, unreturned
from companion.games.ufo_farmer.camera.ships import covering
from companion.games.ufo_farmer.guide.prompts import set_up_advice
from companion.games.ufo_farmer.rules.actions import Capture, Cover, RestartRound, SetBase, Settle
from companion.games.ufo_farmer.rules.checks import check
from companion.games.ufo_farmer.rules.pieces import ANIMALS, NAMES, PRIZES, Prize
from companion.games.ufo_farmer.rules.position import Position, apply
from vision.sighting import Token

# Seconds for which each must have been seen.
MISCOUNT_AFTER = 1.5  # a word while the table is being laid
MISSING_AFTER = 4.0  # longer than it takes to pick an animal up and look at it
SPARE_SHIP_AFTER = 1.0

NEARLY_LAID = 4  # animals too many or too few: with more, people are still counting them out

_PREPARATION = t("Game Preparation")


def unplayed(position: Position) -> bool:
    untouched = not position.ships and position.phase == "cover"
    return position.round == 1 and untouched and not any(position.bases.values())


def lapse(picture: Picture) -> Lapse | None:
    position = picture.position
    if not picture.all_clear or round_unseen(picture):
        return None
    if spare := _spare_ships(picture):
        what = t("There is one ship too many in play.")
        fix = t("Everyone has {n} ships: put the other in the box.", n=position.ships_each)
        foul = Foul("ufo-farmer.too-many-ships", _PREPARATION, (), what, fix)
        return Lapse(foul, MISSING_AFTER if unplayed(position) else SPARE_SHIP_AFTER, spare)
    if miscount := _miscount(picture):
        foul = Foul("ufo-farmer.set-up", _PREPARATION, (), miscount, set_up_advice(position))
        return Lapse(foul, MISSING_AFTER) if abs(picture.short) <= NEARLY_LAID else None
    if (picture.in_step and picture.vanished) or unreturned(picture):
        # Its species goes unsaid: by elimination, that could tell what a ship covers.
        what = t("An animal has left the game.")
        fix = t("Put it back on the field, with nothing on top of it.")
        foul = Foul("ufo-farmer.missing", t("Game End"), (), what, fix)
        return Lapse(
            foul, MISSING_AFTER, picture.round.shown.get(picture.who, (*picture.vanished,))
        )
    return None


def differences(picture: Picture) -> Iterator[Difference]:
    if picture.all_clear and (miscount := _miscount(picture)):
        yield Difference(miscount, grace=MISCOUNT_AFTER)
    elif picture.all_clear and picture.in_step and picture.short > 0 and not picture.vanished:
        what = t("I count too few animals. Is one hidden, or is a base not as I have it?")
        yield Difference(what, grace=MISSING_AFTER, undoes=False)
    yield from _ship_differences(picture)
    for player in picture.position.playing:
        choosing = picture.revealing and picture.position.turns[player].kept is None
        if not picture.clear(base_zone(player)) or (choosing and not picture.cleared(player)):
            continue
        for animal, count in _recounted(picture, player).items():
            what = t(
                "The base of {name}, {animal}: I see {n}, where I expect {due}.",
                name=player,
                animal=NAMES[animal],
                n=count,
                due=picture.position.bases[player].count(animal),
            )
            yield Difference(what, tuple(t for t in picture.bases[player] if t.kind == animal))


def accept(picture: Picture) -> Iterator[Action]:
    position = picture.position
    changes = sorted(  # what a base gives up comes first, for another base may need it
        (count - position.bases[player].count(animal), player, animal, count)
        for player in position.playing
        for animal, count in _recounted(picture, player).items()
    )
    actions: list[Action] = [SetBase(*change[1:]) for change in changes]
    won = sum(change[0] for change in changes)
    under_ships = picture.short + len(position.ships) - won - len(picture.afloat)
    if picture.revealing:
        cleared = all(map(picture.cleared, position.playing))
        actions += [Settle({})] if cleared and under_ships < position.ships_each else []
    elif picture.new or picture.gone or any(picture.surplus(p) > 0 for p in position.playing):
        actions += _round_so_far(picture, capturing=under_ships > 0)
    for action in actions:
        foul = check(position, action)
        if foul is None or foul.may_stand:
            position = apply(position, action)
            yield Overrule(action) if foul else action


def _ship_differences(picture: Picture) -> Iterator[Difference]:
    ships, due = len(picture.afloat), len(picture.position.ships_on_table)
    if picture.clear(FIELD) and ships != due and (covering(picture) or not picture.revealing):
        what = tn(
            "I see {n} ship on the field, where I expect {due}.",
            "I see {n} ships on the field, where I expect {due}.",
            ships,
            due=due,
        )
        was_at = (spot.token for n, spot in picture.round.spots.items() if n in picture.gone)
        yield Difference(what, (*picture.new, *was_at))
    for player, own in picture.waiting.items():
        if picture.clear(fold(player)) and picture.surplus(player) > 0 and not picture.revealing:
            what = tn(
                "I see {n} ship in front of {name}, where I expect {due}.",
                "I see {n} ships in front of {name}, where I expect {due}.",
                len(own),
                name=player,
                due=picture.due(player),
            )
            yield Difference(what, tuple(own))


def _round_so_far(picture: Picture, capturing: bool) -> Iterator[Action]:
    """The round again from its start, up to the ships that each player now has."""
    position, each = picture.position, picture.position.ships_each
    yield RestartRound(position.starter)
    turns = [(n, p) for n in range(each) for p in clockwise(position.playing, position.starter)]
    covers = [p for n, p in turns if capturing or n < each - len(picture.waiting[p])]
    yield from (Cover(player, ship) for ship, player in enumerate(covers, 1))
    takers = [p for n, p in turns if capturing and n < len(picture.waiting[p])]
    yield from (Capture(player, ship, unsure=True) for ship, player in enumerate(takers, 1))


def _recounted(picture: Picture, player: str) -> dict[Prize, int]:
    """The species of which a base holds another number than the record says, with that number.

    A pile hides animals, so a base has fewer only if the field has them and no other base may.
    """
    bases = picture.position.bases
    recorded = Counter(bases[player])
    counts = recorded | herd(picture.bases[player])
    if escaped := herd(picture.field) - picture.position.table:
        lost = {p: escaped & (Counter(bases[p]) - herd(picture.bases[p])) for p in bases}
        if [p for p in lost if lost[p]] == [player]:
            counts -= lost[player]
    return {animal: counts[animal] for animal in PRIZES if counts[animal] != recorded[animal]}


def _spare_ships(picture: Picture) -> tuple[Token, ...]:
    """The ships that are likeliest to be beyond the fleet, if there are too many."""
    waiting = [ship for own in picture.waiting.values() for ship in own if ship.zone and ship.sure]
    ships = len(picture.found) + len(covering(picture)) + len(waiting)
    if ships <= picture.position.fleet or picture.revealing:
        return ()
    crowded = (own for player, own in picture.waiting.items() if picture.surplus(player) > 0)
    return (*picture.new, *(ship for own in crowded for ship in own))


def _miscount(picture: Picture) -> Text | None:
    """What is wrong with the animals, if their number has changed before the first move."""
    doubtful = sum(not animal.sure for animal in picture.field)  # each may be no animal at all
    wrong = picture.vanished or picture.short > 0 or picture.short + doubtful < 0
    if not (wrong and picture.in_step and unplayed(picture.position)):
        return None
    laid, due = Counter(animal.kind for animal in picture.field), picture.position.table
    counts = tuple(
        t("{animal} {n} (not {due})", animal=NAMES[animal], n=laid[animal], due=due[animal])
        for animal in ANIMALS
        if laid[animal] != due[animal]
    )
    return t("The animals are not as the game begins. I count {counts}.", counts=counts)

"""Counts UFO Farmer's pieces against the record, and says how to make the two agree."""

from collections import Counter
from collections.abc import Iterator

from basics.text import Text, t, tn
from basics.typed import fold
from companion.engine.actions import Action, Overrule
from companion.engine.fouls import Foul
from companion.engine.places import near
from companion.engine.players import clockwise
from companion.engine.senses import Difference, Lapse
from companion.games.ufo_farmer.camera.keeps import unreturned
from companion.games.ufo_farmer.camera.look import FIELD, Look, base_zone, herd
from companion.games.ufo_farmer.camera.ships import covering
from companion.games.ufo_farmer.guide.prompts import set_up_advice
from companion.games.ufo_farmer.rules.actions import Capture, Cover, RestartRound, SetBase, Settle
from companion.games.ufo_farmer.rules.checks import check
from companion.games.ufo_farmer.rules.pieces import (
    ANIMALS,
    NAMES,
    PRIZES,
    Animal,
    Prize,
    starting_animals,
)
from companion.games.ufo_farmer.rules.position import Position, apply
from vision.sighting import Token

# Seconds for which each must have been seen.
MISCOUNT_AFTER = 1.5  # a word while the table is being laid
SET_UP_AFTER = 4.0
MISSING_AFTER = 4.0  # longer than it takes to pick an animal up and look at it
SPARE_SHIP_AFTER = 1.0

NEARLY_LAID = 4  # animals too many or too few: with more, people are still counting them out

_PREPARATION = t("Game Preparation")


def unplayed(position: Position) -> bool:
    untouched = not position.ships and position.phase == "cover"
    return position.round == 1 and untouched and not any(position.bases.values())


def setting_up(look: Look) -> bool:
    return unplayed(look.position)


def lapse(look: Look) -> Lapse | None:
    memory, position = look.memory, look.position
    if spare := _spare_ships(look):
        what = t("There is one ship too many in play.")
        fix = t("Everyone has {n} ships: put the other in the box.", n=position.ships_each)
        foul = Foul("ufo-farmer.too-many-ships", _PREPARATION, (), what, fix)
        return Lapse(foul, SET_UP_AFTER if setting_up(look) else SPARE_SHIP_AFTER, spare)
    if not look.all_clear:
        return None
    doubtful = sum(not animal.sure for animal in look.field)  # each may be no animal at all
    if memory.short and memory.laid is not None and not 0 < -memory.short <= doubtful:
        if abs(memory.short) > NEARLY_LAID and setting_up(look):
            return None
        what = _miscount(look, memory.laid)
        foul = Foul("ufo-farmer.set-up", _PREPARATION, (), what, set_up_advice(position))
        return Lapse(foul, SET_UP_AFTER if setting_up(look) else 0)
    if (look.lost > 0 and _seen_to_go(look)) or unreturned(look):
        # Its species goes unsaid: by elimination, that could tell what a ship covers.
        what = t("An animal has left the game.")
        fix = t("Put it back on the field, with nothing on top of it.")
        foul = Foul("ufo-farmer.missing", t("Game End"), (), what, fix)
        return Lapse(foul, MISSING_AFTER, memory.vanished or look.shown(look.who))
    return None


def differences(look: Look) -> Iterator[Difference]:
    position, memory = look.position, look.memory
    if setting_up(look) and memory.laid and look.all_clear:
        yield Difference(_miscount(look, memory.laid), grace=MISCOUNT_AFTER)
    elif look.lost > 0 and look.all_clear and not _seen_to_go(look):
        what = t("I count too few animals. Is one hidden, or is a base not as I have it?")
        yield Difference(what, grace=MISSING_AFTER, undoes=False)
    ships, due = len(look.afloat), len(position.ships_on_table)
    if (
        look.clear(FIELD)
        and ships != due
        and (look.phase in ("cover", "capture") or covering(look))
    ):
        text = tn(
            "I see {n} ship on the field, where I expect {due}.",
            "I see {n} ships on the field, where I expect {due}.",
            ships,
            due=due,
        )
        spots = look.round.spots
        was_at = (spots[n].token for n in look.gone if n in spots and spots[n].token.kind)
        yield Difference(text, (*look.new, *was_at))
    for player, turn in position.turns.items():
        own = look.waiting[player]
        if (
            look.phase in ("cover", "capture")
            and look.clear(fold(player))
            and look.surplus(player) > 0
        ):
            text = tn(
                "I see {n} ship in front of {name}, where I expect {due}.",
                "I see {n} ships in front of {name}, where I expect {due}.",
                len(own),
                name=player,
                due=len(own) - look.surplus(player),
            )
            yield Difference(text, tuple(own))
        choosing = look.phase in ("reveal", "keep") and turn.kept is None
        if look.clear(base_zone(player)) and not (choosing and not look.cleared(player)):
            yield from _base_differences(look, player)


def accept(look: Look) -> Iterator[Action]:
    position = look.position
    counts = [(p, a, n) for p in position.players for a, n in _recounted(look, p).items()]
    counts.sort(key=lambda c: c[2] - position.bases[c[0]].count(c[1]))  # supply before demand
    actions: list[Action] = [SetBase(*count) for count in counts]
    won = sum(n - position.bases[player].count(animal) for player, animal, n in counts)
    under_ships = look.out_of_sight - look.short - won - len(look.afloat)
    if look.phase in ("reveal", "keep"):
        cleared = all(map(look.cleared, position.players))
        actions += [Settle({})] if cleared and under_ships < position.ships_each else []
    elif look.new or look.gone or any(look.surplus(p) > 0 for p in position.players):
        actions += _replayed(look, under_ships > 0)
    for action in actions:
        foul = check(position, action)
        if foul is None or foul.may_stand:
            position = apply(position, action)
            yield Overrule(action) if foul else action


def _replayed(look: Look, capturing: bool) -> Iterator[Action]:
    """The round again from its start, up to the ships that each player now has."""
    position, each = look.position, look.position.ships_each
    order = clockwise(position.players, position.starter)
    yield RestartRound(position.starter)
    turns = [(n, player) for n in range(each) for player in order]
    covers = [p for n, p in turns if capturing or n < each - len(look.waiting[p])]
    yield from (Cover(player, ship) for ship, player in enumerate(covers, 1))
    takers = [p for n, p in turns if capturing and n < len(look.waiting[p])]
    yield from (Capture(player, ship, unsure=True) for ship, player in enumerate(takers, 1))


def _recounted(look: Look, player: str) -> dict[Prize, int]:
    """The herds that are not as recorded. One is smaller only if the field has the rest."""
    seen, recorded = herd(look.bases[player]), Counter(look.position.bases[player])
    escaped = herd(look.field) - look.position.table
    holders = [p for p, base in look.bases.items() if escaped & _hidden(look, p, base)]
    counts = (recorded | seen) - (escaped & (recorded - seen) if holders == [player] else Counter())
    return {animal: counts[animal] for animal in PRIZES if counts[animal] != recorded[animal]}


def _hidden(look: Look, player: str, base: list[Token]) -> Counter[Animal]:
    return Counter(look.position.bases[player]) - herd(base)


def _base_differences(look: Look, player: str) -> Iterator[Difference]:
    for animal, count in _recounted(look, player).items():
        text = t(
            "The base of {name}, {animal}: I see {n}, where I expect {due}.",
            name=player,
            animal=NAMES[animal],
            n=count,
            due=look.position.bases[player].count(animal),
        )
        yield Difference(text, look.in_base(player, [animal]))


def _seen_to_go(look: Look) -> bool:
    """Whether an animal has left a bare place. If not, it may be the record that is at fault."""
    bare = any(not near(animal, look.seen.tokens) for animal in look.memory.vanished)
    belated = any(map(look.touched, look.memory.inferred))  # it may have gone on a pile, as a prize
    return bare and not belated and look.short > look.memory.carried


def _spare_ships(look: Look) -> tuple[Token, ...]:
    """The ships that are likeliest to be beyond the fleet, if there are too many."""
    waiting = {
        p: [ship for ship in own if ship.zone and ship.sure] for p, own in look.waiting.items()
    }
    ships = len(look.found) + len(covering(look)) + sum(map(len, waiting.values()))
    if not look.all_clear or ships <= look.position.fleet or look.phase in ("reveal", "keep"):
        return ()
    return (*look.new, *(s for p, own in waiting.items() if look.surplus(p) > 0 for s in own))


def _miscount(look: Look, laid: Counter[Animal]) -> Text:
    due = starting_animals(len(look.position.players))
    counts = tuple(
        t("{animal} {n} (not {due})", animal=NAMES[animal], n=laid[animal], due=due[animal])
        for animal in ANIMALS
        if laid[animal] != due[animal]
    )
    return t("The animals are not as the game begins. I count {counts}.", counts=counts)

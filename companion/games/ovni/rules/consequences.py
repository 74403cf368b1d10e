"""What came of an action in Ovni, and what the table must now do about it."""

from collections import Counter
from collections.abc import Iterator

from basics.text import Text, t, tn
from companion.engine.actions import Action
from companion.games.ovni.guide.prompts import kinds_in_words
from companion.games.ovni.rules import actions as do
from companion.games.ovni.rules.pieces import ALIENS, DUMMY, GROUPS, Alien, called
from companion.games.ovni.rules.position import Position
from companion.games.ovni.rules.recruiting import six_is_spent

_ENDED = "missions", "over"


def consequences(before: Position, action: Action, after: Position) -> tuple[Text, ...]:
    if after.lighter:
        guided = (*_new_pair(before, after), *_last_round(before, after))
        return guided if after.lighter.depth == "guide" else ()
    return (
        *_of_the_move(before, action, after),
        *_last_round(before, after),
        *_end_of_round(before, after),
        *_turn_order(before, after),
    )


def _of_the_move(before: Position, action: Action, after: Position) -> Iterator[Text]:
    match action:
        case do.Show() if after.round.winners:
            yield from _areas(before, after)
            for colour in after.held:
                if six_is_spent(after, colour) and not six_is_spent(before, colour):
                    yield t("The 6 of {name} goes back in the box.", name=called(colour))
        case do.Recruit(name, kinds):
            yield from _recruits(before, after, name, kinds)
            yield from _areas(before, after)
        case do.Abilities(name) | do.StartingAliens(name) | do.Energy(name) | do.Recount(name):
            yield from _builds(before, after, name)
        case do.Capture(name):
            yield t("{name} puts a capture token on that alien.", name=name)
            yield from _builds(before, after, name)
        case do.Destroy(_, target):
            yield t("That UFO goes back to the reserve of {name}.", name=called(target))
        case do.Fly(name) | do.Launch(name):
            for city in {*after.held[name].mapped} - {*before.held[name].mapped}:
                where = after.box.city(city)
                yield t("{name} maps {city}: put a mapping token there.", name=name, city=where)


def _areas(before: Position, after: Position) -> Iterator[Text]:
    """All winners are named at once. Their aliens may wait for a pick in an earlier area."""
    now = after.round
    for index, (area, winner) in enumerate(zip(after.area_letters, now.winners, strict=True)):
        if winner and before.round.awarded <= index < now.awarded and _takes_card(after, index):
            yield from _recruits(before, after, winner, now.cards[index], area)
        elif winner and not before.round.winners:
            yield t("{name} wins area {area}.", name=called(winner), area=area)
        elif not before.round.winners:
            yield t("Nobody wins area {area}.", area=area)


def _takes_card(position: Position, index: int) -> bool:
    """A player with several wins picks instead, and the dummy takes only its first."""
    winners = position.round.winners
    if winners[index] == DUMMY:
        return winners.index(DUMMY) == index
    return winners.count(winners[index]) == 1


def _recruits(
    before: Position, after: Position, colour: str, due: tuple[Alien, ...], area: str = ""
) -> Iterator[Text]:
    name, got = called(colour), Counter(after.held[colour].aliens)
    got.subtract(before.held[colour].aliens)
    aliens = kinds_in_words(sorted(got.elements())) or t("nothing")
    if area:
        yield t("{name} wins area {area} and takes {aliens}.", name=name, area=area, aliens=aliens)
    else:
        yield t("{name} takes {aliens}.", name=name, aliens=aliens)
    if lost := kinds_in_words((Counter(due) - got).elements()):
        yield t("The stock is short, so {name} goes without {aliens}.", name=name, aliens=lost)
    yield from _builds(before, after, colour)


def _builds(before: Position, after: Position, colour: str) -> Iterator[Text]:
    was, now = before.held[colour], after.held[colour]
    built = now.platform - was.platform
    if built > 0:
        yield tn(
            "{name} builds {n} UFO: put it on the platform.",
            "{name} builds {n} UFOs: put them on the platform.",
            built,
            name=colour,
        )
    if built < 0:
        yield t("{name} takes a UFO off the platform.", name=colour)
    elif colour != DUMMY and now.group("builder") // 2 - was.group("builder") // 2 > built:
        yield t("{name} loses a build: the platform is full, or the reserve empty.", name=colour)


def _new_pair(before: Position, after: Position) -> Iterator[Text]:
    """The guide counts aliens and no UFOs, so it cannot tell whether the platform has room."""
    for name in after.players:
        if after.held[name].group("builder") // 2 > before.held[name].group("builder") // 2:
            yield t("{name} builds a UFO, if the platform has room.", name=name)


def _last_round(before: Position, after: Position) -> Iterator[Text]:
    out = tuple(GROUPS[kind] for kind in ALIENS if not after.stock[kind])
    was_last = not all(before.stock.values())
    if out and after.phase in _ENDED and before.phase not in _ENDED:
        yield t("The stock has no {groups} left, so the game ends.", groups=out)
    elif out and not was_last:
        yield t("The stock has no {groups} left: this is the last round.", groups=out)
    elif was_last and not out:
        yield t("The stock has not run out after all, so play goes on.")


def _end_of_round(before: Position, after: Position) -> Iterator[Text]:
    now = before.round
    if after.round.number <= now.number:
        return
    if refilled := sorted(after.humans.keys() - before.humans.keys()):
        cities = tuple(map(after.box.numbered, refilled))
        yield t("Put the next humans of the track in {cities}.", cities=cities)
    if now.shielded or now.third_group:
        yield t("Take back energy cards and force fields.")


def _turn_order(before: Position, after: Position) -> Iterator[Text]:
    if after.phase not in ("deal", "command", "force-field", "act"):
        return
    was, now = before.round, after.round
    begins = before.phase == "nearer" or (was.number, was.stage) != (now.number, now.stage)
    if not begins and before.phase == after.phase == "act":
        if after.queue != before.queue[-len(after.queue) :]:
            yield t("Still to play: {names}.", names=after.queue)
    elif begins or was.order != now.order:
        yield t("The turn order is {names}.", names=now.order)

"""Which draws, rolls, captures and penalties would explain the capture game's table."""

from collections.abc import Iterator
from itertools import product
from typing import TypeAlias

from msgspec.structs import replace

from companion.engine.actions import Action, Overrule
from companion.engine.costs import DOUBTFUL, EVIDENT, FOUL, MARGIN, runner_up
from companion.engine.places import near
from companion.engine.senses import Candidate
from companion.games.reflex_capture.camera.cards import CIRCLE, Reading, card_kind
from companion.games.reflex_capture.camera.endings import endings
from companion.games.reflex_capture.camera.picture import Memory, Picture, Shown
from companion.games.reflex_capture.rules.actions import (
    PIPS,
    Capture,
    Card,
    Draw,
    Drop,
    Forfeit,
    Roll,
)

Candidates: TypeAlias = Iterator[Candidate[Memory]]

MAX_ANSWERS = 6

# Seconds.
JUDGED = 0.4  # after a throw: the judge of captures takes it first, to time the race from it
EARLY = 0.5  # by which a card may be read later than the throw that followed it
TIDIED = 1.5  # of stillness that end a last round, once its cards are taken and its animals back
QUIET = 8.0  # of stillness that end it otherwise


def moves(picture: Picture) -> list[Candidate[Memory]]:
    if picture.position.phase == "roll":
        return [*_rolls(picture)]
    if picture.position.phase != "capture":
        return [*_cards(picture)]
    over = picture.returned - picture.memory.astray or picture.drawn or _played_out(picture)
    return [*_drops(picture)] or [*_captures(picture)] or [*(endings(picture) if over else ())]


def rolled(picture: Picture, shown: Shown | None) -> bool:
    """True if dice have been thrown since that card was laid."""
    throw, opened = picture.seen.throw, picture.memory.opened[1]
    return bool(throw and shown and throw.rested > max(shown.seconds - EARLY, opened))


def dice_unmoved(picture: Picture) -> bool:
    """True if both dice are known to lie as they did when this round's card was laid."""
    shown = picture.memory.shown
    before = [die for die in shown.dice if die.sure] if shown else []
    unmoved = len(before) >= 2 and all(any(map(die.lies_as, picture.seen.dice)) for die in before)
    return picture.clear and unmoved and not rolled(picture, shown)


def _cards(picture: Picture) -> Candidates:
    """A card that comes back as a penalty goes before a draw."""
    position = picture.position
    if not position.owed:
        for reading in picture.drawn[:1]:
            yield from _draws(picture, reading)
        return
    penalties = [(reading, _forfeits(picture, reading)) for reading in picture.new]
    for reading, forfeits in sorted(penalties, key=lambda p: min(p[1].values(), default=0))[:1]:
        # The last round may be wrongly recorded, and the debt with it.
        disputed = picture.gone or picture.memory.disputed == position.round - 1
        as_draw = reading.by_chance + (0 if disputed else FOUL)
        reference = runner_up([as_draw, *forfeits.values()])
        for forfeit in sorted(forfeits, key=forfeits.__getitem__)[:MAX_ANSWERS]:
            cost = forfeits[forfeit] - reference
            yield _laid(picture.memory, forfeit, forfeit.card, reading, cost)
        if reading in picture.drawn:
            draw = next(_draws(picture, reading))  # which card it is makes no difference to a foul
            if disputed:
                cost = max(DOUBTFUL, as_draw - reference)
                yield replace(draw, action=Overrule(draw.action), cost=cost)
            else:
                yield replace(draw, cost=reading.by_chance - reference)


def _forfeits(picture: Picture, reading: Reading) -> dict[Forfeit, float]:
    position = picture.position
    piles = picture.from_piles(reading).items()
    forfeits = {Forfeit(*won): cost for won, cost in piles if won[0] in position.owed}
    for player in (p for p in position.owed if None in position.piles[p]):  # faces unknown
        unknown = {Forfeit(player, c): reading.by_chance + reading.cost(c) for c in reading.faces()}
        forfeits = unknown | forfeits
    return forfeits


def _draws(picture: Picture, reading: Reading) -> Candidates:
    """The likeliest face, without a question if there is a guess at every part of it."""
    position, memory, seen = picture.position, picture.memory, picture.seen
    dealt = {*position.circle, *(card for pile in position.piles.values() for card in pile)}
    faces = [card for card in reading.faces() if card not in dealt] or reading.faces()
    guessed = len(faces) == 1 or (picture.clear and not reading.unread)
    astray = frozenset((*picture.gone, *picture.returned))
    shown = memory.coming or Shown(seen.since, seen.dice)
    memory = replace(memory, astray=astray, shown=shown, coming=None)
    for card in faces[: 1 if guessed else MAX_ANSWERS]:
        cost = EVIDENT if guessed else DOUBTFUL
        yield _laid(memory, Draw(position.farmer, card), card, reading, cost)


def _laid(
    memory: Memory, action: Action, card: Card, reading: Reading, cost: float
) -> Candidate[Memory]:
    readings = memory.readings | {card: reading}
    memory = replace(memory, readings=readings, lying=memory.lying | {card})
    token = replace(reading.token, kind=card_kind(card.animal))
    return Candidate(action, memory, cost=cost, pieces=(token,))


def _rolls(picture: Picture) -> Candidates:
    seen, memory = picture.seen, picture.memory
    throw = seen.throw if rolled(picture, memory.shown) else None
    if throw and all(die.sure for die in throw.dice) and not rolled(picture, memory.coming):
        if seen.seconds - throw.rested >= JUDGED:
            yield Candidate(Roll(throw.dice[0].value, throw.dice[1].value), memory, cost=EVIDENT)
    elif dice_unmoved(picture):
        for animal, players in picture.grabs.items():  # these are false starts
            cost = picture.cost_of(animal) if len(players) == 1 else DOUBTFUL
            pieces = (picture.animals[animal],)
            yield Candidate(Capture(players[0], animal), memory, cost=cost, pieces=pieces)
    elif roll := _as_they_lie(picture):
        yield Candidate(roll, memory, cost=EVIDENT)
    elif picture.drawn or (memory.grabbed and _played_out(picture)):
        guess = [die.value for die in throw.dice] if throw else [0, 0]

        def misfit(dice: tuple[int, int]) -> tuple[int, int]:
            activated = (card for card in picture.position.circle if card.activated_by(*dice))
            won = {card for card in activated if card.animal in memory.of_this_round}
            return len(won ^ picture.collected), (dice[0] != guess[0]) + (dice[1] != guess[1])

        dice = min(product(PIPS, PIPS), key=misfit)  # nobody saw it, but the cards tell
        cost = DOUBTFUL if misfit(dice)[0] else EVIDENT
        yield Candidate(Roll(*dice, unseen=True), memory, cost=cost)


def _as_they_lie(picture: Picture) -> Roll | None:
    """A throw that went unseen, if nobody has reached for an animal and scattered the dice."""
    seen, shown = picture.seen, picture.memory.shown
    dice = {die.colour: die for die in seen.dice if die.sure}
    calm = not (seen.hidden or picture.memory.grabbed or picture.grabs or picture.memory.coming)
    if not (shown and calm and seen.lasted >= TIDIED and dice.keys() == {"white", "black"}):
        return None
    moved = not any(die.lies_at(old) for die in dice.values() for old in shown.dice)
    return Roll(dice["white"].value, dice["black"].value) if moved and shown.dice else None


def _drops(picture: Picture) -> Candidates:
    """A capture was of a misread piece, if the hand leaves and its animal has not stirred."""
    memory = picture.memory
    for animal, player in picture.position.held.items() if picture.clear else ():
        now, was = picture.animals.get(animal), memory.animals.get(animal)
        unmoved = now and was and now.zone in CIRCLE and (now.x, now.y) == (was.x, was.y)
        if unmoved and animal in memory.counted and near(memory.counted[animal], picture.things):
            yield Candidate(Drop(player, animal), memory, cost=EVIDENT)


def _captures(picture: Picture) -> Candidates:
    memory, held, throw = picture.memory, picture.position.held, picture.seen.throw
    timed = throw if rolled(picture, memory.shown) and not memory.coming else None
    for animal, grab in memory.of_this_round.items():
        too_soon = timed and grab.seconds < timed.rested - EARLY
        if animal not in held and not too_soon and grab.player in picture.position.racers:
            rest = {other: each for other, each in memory.grabbed.items() if other != animal}
            noted = replace(memory, grabbed=rest)
            yield Candidate(Capture(grab.player, animal), noted, cost=EVIDENT)
            return
    grabs = {} if memory.coming else picture.grabs
    costs = {
        animal: picture.cost_of(animal) if len(players) == 1 else DOUBTFUL
        for animal, players in grabs.items()
        if held.get(animal) not in players
    }
    # One at a time, the plainest first: their order changes nothing.
    for animal in sorted(costs, key=lambda animal: (animal in held, costs[animal]))[:1]:
        token = picture.animals[animal]
        noted = replace(memory, counted=memory.counted | {animal: token})
        for player in grabs[animal] if picture.clear or costs[animal] <= -MARGIN else ():
            pieces = (replace(token, kind=animal),)
            yield Candidate(Capture(player, animal), noted, cost=costs[animal], pieces=pieces)


def _played_out(picture: Picture) -> bool:
    """True if a round that no draw need follow is evidently over."""
    position, seen = picture.position, picture.seen
    if seen.hidden or (position.deck and position.main_scores is None):
        return False
    number, since = picture.memory.opened
    open_for = seen.seconds - since if number == position.round else 0
    quiet = seen.lasted if position.phase == "roll" else min(seen.lasted, open_for)
    tidied = (position.held or picture.memory.grabbed) and picture.gone and not picture.in_front
    return quiet >= (TIDIED if tidied else QUIET)

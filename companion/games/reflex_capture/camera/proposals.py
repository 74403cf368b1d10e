"""Which draws, rolls, captures and penalties would explain the capture game's table."""

from collections.abc import Collection, Iterator
from itertools import product
from typing import TypeAlias

from msgspec.structs import replace

from companion.engine.actions import Action, Overrule
from companion.engine.senses import Candidate
from companion.games.reflex_capture.camera import guesses
from companion.games.reflex_capture.camera.look import (
    CIRCLE,
    Look,
    Memory,
    Reading,
    Shown,
    card_kind,
)
from companion.games.reflex_capture.rules.actions import (
    PIPS,
    Capture,
    Card,
    Draw,
    Drop,
    EndRound,
    Forfeit,
    Reread,
    Roll,
)
from companion.games.reflex_capture.rules.position import apply

Candidates: TypeAlias = Iterator[Candidate[Memory]]

MAX_ANSWERS = 6

# Seconds.
JUDGED = 0.4  # after a throw: the judge of captures takes it first, to time the race from it
EARLY = 0.5  # by which a card may be read later than the throw that followed it
TIDIED = 1.5  # of stillness that end a last round, once its cards are taken and its animals back
QUIET = 8.0  # of stillness that end it otherwise


def moves(look: Look) -> Candidates:
    phase = look.position.phase
    if rereads := [*guesses.better_looks(look)]:
        yield from rereads
    elif phase == "roll":
        yield from _rolls(look)
    elif phase == "capture":
        yield from [*_untaken(look)] or [*_captures(look)] or _endings(look)
    else:
        yield from _cards(look)


def rolled(look: Look, shown: Shown | None) -> bool:
    """Whether dice have been thrown since that card was laid."""
    throw = look.seen.throw
    if throw is None or shown is None:
        return False
    return throw.rested > max(shown.seconds - EARLY, look.memory.opened[1])


def dice_unmoved(look: Look) -> bool:
    """Whether both dice are known to lie as they did when this round's card was laid."""
    shown = look.memory.shown
    before = [die for die in shown.dice if die.sure] if shown else []
    unmoved = len(before) >= 2 and all(any(map(die.lies_as, look.seen.dice)) for die in before)
    return look.clear and unmoved and not rolled(look, shown)


def drawn(look: Look) -> list[Reading]:
    """The new cards that may be from the deck, and leave few enough readings to ask about."""
    animals = look.position.options.animals
    won = [card for pile in look.position.piles.values() for card in pile if card]
    return [
        reading
        for reading in look.new
        if sum(map(bool, reading.guess)) > 1
        and len(reading.options(animals)) <= MAX_ANSWERS**2
        and not (all(reading.sure) and any(not reading.errors(card) for card in won))
    ]


def returned(look: Look, reading: Reading, players: tuple[str, ...]) -> list[tuple[str, Card]]:
    """The cards in these players' piles that the reading may be."""
    piles = [(p, card) for p in players for card in look.position.piles[p] if card]
    exact = [(p, c) for p, c in piles if not look.errors(reading, c) and sum(reading.sure) > 1]
    exact = [(p, c) for p, c in exact if reading.guess == (c.animal, c.white, c.black)] or exact
    by_dice = [(p, card) for p, card in piles if (card.white, card.black) == reading.guess[1:]]
    return exact or by_dice


def _cards(look: Look) -> Candidates:
    position = look.position
    for reading in look.new if position.owed else ():
        found = returned(look, reading, (*position.owed,))
        if not found and (unknown := [p for p in position.owed if None in position.piles[p]]):
            found = [(unknown[0], card) for card in reading.options(position.options.animals)]
        sure = len(found) == 1
        if not found and any(reading.guess):  # too little of it is read to rule these out
            owed = ((p, card) for p in position.owed for card in position.piles[p] if card)
            found = [(player, card) for player, card in owed if not look.errors(reading, card)]
        for player, card in found[:MAX_ANSWERS]:
            memory = _laid(look, card, reading)
            yield Candidate(Forfeit(player, card), memory, sure, (reading.token,))
        if found:
            return
    for reading in drawn(look)[:1]:
        yield from _draws(look, reading)


def _draws(look: Look, reading: Reading) -> Candidates:
    position = look.position
    seen_before = {*position.circle, *(card for pile in position.piles.values() for card in pile)}
    cards = reading.options(position.options.animals)
    cards = [card for card in cards if card not in seen_before] or cards
    guessed = len(cards) > 1 and all(reading.guess) and look.clear and not position.owed
    for card in cards[: 1 if guessed else MAX_ANSWERS]:
        astray = frozenset({*look.gone, *look.put_back})
        shown = look.memory.coming or Shown(look.seen.since, look.seen.dice)
        memory = replace(_laid(look, card, reading), astray=astray, shown=shown, coming=None)
        if guessed:
            memory = replace(memory, guesses=memory.guesses | {card: tuple(cards)})
        token = replace(reading.token, kind=card_kind(card.animal))
        draw = Draw(position.farmer, card)
        disputed = look.gone or look.memory.disputed == position.round - 1
        if position.owed and disputed:  # the last round is wrongly recorded, so may the debt be
            yield Candidate(Overrule(draw), memory, False, (token,))
        elif position.owed:  # which card it is makes no difference to the foul
            yield Candidate(draw, memory, not returned(look, reading, position.racers), (token,))
        else:
            yield Candidate(draw, memory, guessed or len(cards) == 1, (token,))


def _laid(look: Look, card: Card, reading: Reading) -> Memory:
    return replace(look.memory, cards=look.memory.cards | {card: reading.token})


def _rolls(look: Look) -> Candidates:
    throw, memory = look.seen.throw, look.memory
    next_rounds = rolled(look, memory.coming)
    if throw and rolled(look, memory.shown) and all(d.sure for d in throw.dice) and not next_rounds:
        if look.seen.seconds - throw.rested >= JUDGED:
            yield Candidate(Roll(throw.dice[0].value, throw.dice[1].value), memory)
    elif dice_unmoved(look):
        for animal, players in look.grabs.items():
            if len(players) == 1 and animal not in look.doubtful:
                yield Candidate(Capture(players[0], animal), memory, pieces=(look.animals[animal],))
    elif roll := _as_they_lie(look):
        yield Candidate(roll, memory)
    elif drawn(look) or (memory.grabbed and _over(look)):
        roll, fits = _unseen_roll(look, memory.of_this_round)
        yield Candidate(roll, memory, fits)


def _as_they_lie(look: Look) -> Roll | None:
    """A throw that went unseen, if nobody has reached for an animal and scattered the dice."""
    seen, shown = look.seen, look.memory.shown
    dice = {die.colour: die for die in seen.dice if die.sure}
    calm = not (seen.hidden or look.memory.grabbed or look.grabs or look.memory.coming)
    if not (shown and calm and seen.lasted >= TIDIED and dice.keys() == {"white", "black"}):
        return None
    moved = not any(die.lies_at(old) for die in dice.values() for old in shown.dice)
    return Roll(dice["white"].value, dice["black"].value) if moved and shown.dice else None


def _unseen_roll(look: Look, taken: Collection[str]) -> tuple[Roll, bool]:
    """The roll that best fits the cards that were collected, and whether it fits them exactly."""
    throw = look.seen.throw
    guess = (
        [die.value for die in throw.dice] if throw and rolled(look, look.memory.shown) else [0, 0]
    )

    def misfit(dice: tuple[int, int]) -> tuple[int, int]:
        won = {c for c in look.position.circle if c.activated_by(*dice) and c.animal in taken}
        return len(won ^ look.collected), (dice[0] != guess[0]) + (dice[1] != guess[1])

    dice = min(product(PIPS, PIPS), key=misfit)
    return Roll(*dice, unseen=True), not misfit(dice)[0]


def _untaken(look: Look) -> Candidates:
    """A capture was of a misread piece, if the hand leaves and its animal has not stirred."""
    for token in look.memory.ousted if look.clear else ():
        double = look.memory.counted.get(token.kind)
        unmoved = token in look.seen.tokens and double in look.seen.tokens
        if unmoved and token.zone in CIRCLE and token.kind in look.position.held:
            yield Candidate(Drop(look.position.held[token.kind], token.kind), look.memory)


def _captures(look: Look) -> Candidates:
    memory, held, throw = look.memory, look.position.held, look.seen.throw
    for animal, grab in memory.of_this_round.items():
        timed = throw and rolled(look, memory.shown) and not memory.coming
        too_soon = throw and timed and grab.seconds < throw.rested - EARLY
        if animal not in held and not too_soon and grab.player in look.position.racers:
            rest = {other: each for other, each in memory.grabbed.items() if other != animal}
            yield Candidate(Capture(grab.player, animal), replace(memory, grabbed=rest))
            return
    grabs = {} if memory.coming else look.grabs
    taken = {
        animal: players for animal, players in grabs.items() if held.get(animal) not in players
    }
    # One at a time, the plainest first: their order changes nothing.
    for animal in sorted(taken, key=lambda a: (a in held, a in look.doubtful, len(taken[a])))[:1]:
        token, players = look.animals[animal], taken[animal]
        sure = len(players) == 1 and animal not in look.doubtful
        noted = replace(memory, counted=memory.counted | {animal: token})
        if sure or (animal not in held and look.clear):
            for player in players:
                yield Candidate(
                    Capture(player, animal), noted, sure, (replace(token, kind=animal),)
                )


def _endings(look: Look) -> Candidates:
    """The next card ends a round. If other cards were taken than were won, the table is asked."""
    position, memory = look.position, look.memory
    put_back = {c: p for c, p in look.put_back.items() if c not in memory.astray}
    if not (look.new or _over(look)):
        return
    after = apply(position, EndRound())
    owed_back = any(returned(look, reading, (*after.owed,)) for reading in look.new)
    if not (drawn(look) or put_back or owed_back or _over(look)):
        return
    if rereads := guesses.at_the_end(look):
        yield from rereads
        return
    won = {card for cards in after.last.won.values() for card in cards}
    idle = [animal for animals in after.last.wrong.values() for animal in animals]
    doubts: list[Action] = []
    for card in sorted(look.collected & {*after.last.escaped}):
        doubts += [Reread(card, animal) for animal in idle or position.held]
        doubts += [Capture(player, card.animal) for player in position.racers]
    reshuffled = position.main_scores is None and not position.deck  # for a tie-break
    unowed = [p for p in put_back.values() if p not in after.owed and not reshuffled]
    if look.collected - won or (unowed and won - look.collected):
        roll, fits = _unseen_roll(look, position.held)
        doubts += [roll] if fits else []
    for card in sorted(won - look.collected) if unowed else ():  # its capture was a wrong one
        doubts += [Reread(card, a) for a in position.options.animals if a not in position.held]
    for player in unowed[:1]:  # a wrong capture that went unseen
        untaken = {*position.held, *(card.animal for card in after.last.escaped)}
        doubts += [Capture(player, a) for a in position.options.animals if a not in untaken]
    yield from (Candidate(action, memory, False) for action in doubts[:MAX_ANSWERS])
    yield Candidate(EndRound(), guesses.ended(look), not doubts)


def _over(look: Look) -> bool:
    """Whether a round that no draw need follow has evidently been played out."""
    position, seen = look.position, look.seen
    if seen.hidden or (position.deck and position.main_scores is None):
        return False
    number, since = look.memory.opened
    open_for = seen.seconds - since if number == position.round else 0
    quiet = seen.lasted if position.phase == "roll" else min(seen.lasted, open_for)
    tidied = (position.held or look.memory.grabbed) and look.gone and not look.in_front
    return quiet >= (TIDIED if tidied else QUIET)

"""Settles a card that was read with doubt, without stopping a game of speed to ask.

Its likeliest reading goes into the record. A better look, or whether the card is taken when a
round ends, then rules out other readings. People are asked only if a score hangs on those left.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from companion.engine.senses import Candidate
from companion.games.reflex_capture.camera.look import Look, Memory
from companion.games.reflex_capture.rules.actions import Card, EndRound, Reread
from companion.games.reflex_capture.rules.position import Position, apply


def narrowed(look: Look) -> dict[Card, tuple[Card, ...]]:
    """The guesses, less the readings that this picture rules out."""
    guesses = dict(look.memory.guesses)
    for card, options in guesses.items():
        if reading := look.readings.get(card):
            guesses[card] = tuple(o for o in options if not reading.errors(o)) or options
    return guesses


def better_looks(look: Look) -> Iterator[Candidate[Memory]]:
    for card, options in narrowed(look).items():
        if card in look.position.circle and card not in options:
            yield _reread(look, card, options[0], options)
            return


def at_the_end(look: Look) -> list[Candidate[Memory]]:
    """What must be put right, or asked, before the round's cards are counted."""
    for card in look.position.circle:
        if not (options := _fitting(look, card)):
            continue
        ends = {option: _ended(look.position, card, option) for option in options}
        fewest = min(map(_wrong, ends.values()))
        best = [option for option in options if _wrong(ends[option]) == fewest]
        if card not in best:  # so it is misread, and one wrong capture more is no less likely
            best += [option for option in options if _wrong(ends[option]) == fewest + 1]
        by_score = {tuple(ends[option].counts.values()): option for option in reversed(best)}
        if len(by_score) > 1:
            rivals = [option for option in best if option in by_score.values()]
            asked = [_reread(look, card, option, (option,)) for option in rivals]
            return [replace(candidate, sure=False) for candidate in asked]
        if card not in best:
            return [_reread(look, card, best[0], options)]
    return []


def ended(look: Look) -> Memory:
    """The memory with which the next round begins."""
    memory = look.memory
    fits = {card: _fitting(look, card) for card in look.position.circle}
    guesses = memory.guesses | {card: options for card, options in fits.items() if options}
    later = {a: grab for a, grab in memory.grabbed.items() if a not in memory.of_this_round}
    return replace(memory, grabbed=later, shown=None, guesses=guesses)


def _fitting(look: Look, card: Card) -> tuple[Card, ...]:
    """The readings with which the card would have been won if, and only if, it has been taken."""
    dice, held = look.position.dice, look.position.held
    return tuple(
        option
        for option in look.memory.guesses.get(card, ())
        if bool(dice and option.activated_by(*dice) and option.animal in held)
        == (card in look.collected)
    )


def _ended(position: Position, card: Card, option: Card) -> Position:
    return apply(apply(position, _correction(card, option)), EndRound())


def _wrong(ended: Position) -> int:
    return sum(map(len, ended.last.wrong.values()))


def _correction(card: Card, option: Card) -> Reread:
    return Reread(card, option.animal, option.white, option.black)


def _reread(look: Look, card: Card, option: Card, left: tuple[Card, ...]) -> Candidate[Memory]:
    memory = look.memory
    cards = {option if known == card else known: at for known, at in memory.cards.items()}
    guesses = {known: others for known, others in memory.guesses.items() if known != card}
    noted = replace(memory, cards=cards, guesses=guesses | {option: left})
    return Candidate(_correction(card, option), noted)

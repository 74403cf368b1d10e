"""Which of two dice plays white and which black, and what the owner's answers say about them.

A lesson holds how one throw's dice looked and were read, and what people said that they showed.
"""

from collections.abc import Sequence
from math import dist, exp, log
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from vision.sighting import SURE, Die, Guess, chance

MAX_LESSONS = 200

# In CIELAB.
CLEARLY_LIGHTER = 20
SAME_TINT = 25
TOLD_APART = 12  # by which one way round must fit a lesson's two dice better than the other

RAREST = 0.001  # a probability below this counts as this
SAME_READING = 2.5  # between the logs of two readings' probabilities
# The reader's own word counts as TRUST / its doubt lessons, and MAX_TRUST at most.
TRUST = 0.12
MAX_TRUST = 25

Tint = tuple[int, int, int]
Chances = Annotated[tuple[float, ...], Meta(min_length=7, max_length=7)]
"""Of no die at all, then of each value."""


class Example(Struct, frozen=True):
    tint: Tint
    read: Chances
    value: Annotated[int, Meta(ge=1, le=6)]


class Lesson(Struct, frozen=True):
    white: Example
    black: Example


class OwnDice(Struct, frozen=True):
    format: Literal[1] = 1
    lessons: tuple[Lesson, ...] = ()

    def plus(self, lesson: Lesson) -> "OwnDice":
        return replace(self, lessons=(*self.lessons, lesson)[-MAX_LESSONS:])


class Pair(NamedTuple):
    """Two dice as the camera gave them."""

    white: Die
    black: Die
    certain: bool
    """Whether these are the two, and this way round."""


def paired(dice: Sequence[Die], own: OwnDice) -> Pair | None:
    """`None` for fewer than two. Of more, a white and a black one, or else the likeliest two."""
    whites, blacks = ([d for d in dice if d.colour == colour] for colour in ("white", "black"))
    if len(whites) == len(blacks) == 1:
        return Pair(whites[0], blacks[0], True)
    if len(dice) < 2:
        return None
    likeliest = sorted(dice, key=lambda die: chance(die.odds, None))[:2]
    light, dark = sorted(likeliest, key=_lightness, reverse=True)
    for lesson in reversed(own.lessons):
        straight, swapped = _misfit(lesson, light, dark), _misfit(lesson, dark, light)
        if min(straight, swapped) <= SAME_TINT and abs(straight - swapped) >= TOLD_APART:
            white, black = (light, dark) if straight < swapped else (dark, light)
            return Pair(white, black, len(dice) == 2)
    alike = light.colour == dark.colour != "other"
    clear = _lightness(light) - _lightness(dark) >= CLEARLY_LIGHTER and not alike
    return Pair(light, dark, len(dice) == 2 and (clear or light.value == dark.value))


def named(pair: Pair, own: OwnDice) -> tuple[Die, Die]:
    """As a white and a black die, each read again in the light of the lessons."""
    white = _reread(pair.white, "white", [lesson.white for lesson in own.lessons])
    black = _reread(pair.black, "black", [lesson.black for lesson in own.lessons])
    if pair.certain:
        return white, black
    return replace(white, sure=False), replace(black, sure=False)


def lesson_from(pair: Pair, white: int, black: int) -> Lesson | None:
    """What it teaches that this pair showed these values. `None` if that is not clear."""
    first, second, certain = pair
    by_name = (first.colour, second.colour) == ("white", "black")
    straight = (first.value == white) + (second.value == black)
    swapped = (first.value == black) + (second.value == white)
    if swapped == 2 > straight:
        if by_name:
            return None  # a slip of the finger
        first, second = second, first
    elif not (by_name or straight > swapped or (certain and straight == swapped == 0)):
        return None
    if first.tint is None or second.tint is None:
        return None
    return Lesson(
        Example(first.tint, _chances(first), white), Example(second.tint, _chances(second), black)
    )


def _reread(die: Die, colour: Literal["white", "black"], examples: list[Example]) -> Die:
    """Each lesson votes for its value, as far as its die looked and was read like this one."""
    if not die.odds:
        return replace(die, colour=colour)
    read = _chances(die)
    trust = min(MAX_TRUST, TRUST / max(RAREST, 1 - max(read)))
    votes, total = [trust * probability for probability in read], trust
    for example in examples:
        if die.tint and dist(example.tint, die.tint) <= SAME_TINT:
            weight = exp(-((dist(_logs(example.read), _logs(read)) / SAME_READING) ** 2) / 2)
            votes[example.value] += weight
            total += weight
    value = max(range(1, 7), key=votes.__getitem__)
    guesses = (Guess(f"{colour} {n}" if n else None, vote / total) for n, vote in enumerate(votes))
    odds = sorted((g for g in guesses if g.probability), key=lambda guess: -guess.probability)
    sure = votes[value] / total >= SURE
    return replace(die, value=value, colour=colour, sure=sure, odds=tuple(odds))


def _chances(die: Die) -> tuple[float, ...]:
    """Whatever its colour is called."""
    chances = [0.0] * 7
    for guess in die.odds:
        chances[int(guess.kind[-1]) if guess.kind else 0] += guess.probability
    return tuple(chances)


def _logs(chances: Sequence[float]) -> list[float]:
    return [log(max(RAREST, probability)) for probability in chances]


def _lightness(die: Die) -> int:
    return die.tint[0] if die.tint else {"white": 90, "other": 50, "black": 10}[die.colour]


def _misfit(lesson: Lesson, white: Die, black: Die) -> float:
    if white.tint is None or black.tint is None:
        return float("inf")
    return max(dist(lesson.white.tint, white.tint), dist(lesson.black.tint, black.tint))

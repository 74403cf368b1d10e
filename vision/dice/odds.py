"""Turns the scores of the two dice networks into probabilities."""

from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from vision.networks import Floats, softmax
from vision.sighting import SURE, Box, Die, Guess

COLOURS: tuple[Literal["white", "black", "other"], ...] = ("white", "black", "other")
MAX_GUESSES = 5
UNLIKELY = 0.001

# Fitted on rendered scenes by `python -m training.dice_odds`.
PRESENCE = 0.79, 0.83, -1.03  # the weights of the finder's score and the reader's, and a constant
VALUE_TEMPERATURE = 0.97
COLOUR_TEMPERATURE = 1.05


class Reading(NamedTuple):
    present: float
    """The probability that there is a die. The others are of its value and colour, if so."""
    values: Floats
    colours: Floats


def calibrated(finder_score: float, reader_scores: Floats) -> Reading:
    evidence = np.dot(PRESENCE, (finder_score, presence_score(reader_scores), 1))
    return Reading(
        float(1 / (1 + np.exp(-evidence))),
        softmax(reader_scores[1:7] / VALUE_TEMPERATURE),
        softmax(reader_scores[7:] / COLOUR_TEMPERATURE),
    )


def presence_score(reader_scores: Floats) -> float:
    """The reader's logit of a die of any value, against none."""
    return float(np.logaddexp.reduce(reader_scores[1:7]) - reader_scores[0])


def as_die(reading: Reading, box: Box, tint: tuple[int, int, int]) -> Die:
    faces = reading.present * np.outer(reading.colours, reading.values)
    guesses = [Guess(f"{COLOURS[c]} {v + 1}", float(p)) for (c, v), p in np.ndenumerate(faces)]
    odds = _likeliest([*guesses, Guess(None, 1 - reading.present)])
    value, colour = int(reading.values.argmax()) + 1, COLOURS[reading.colours.argmax()]
    return Die(value, colour, box, bool(faces.max() >= SURE), odds, tint)


def doubted(die: Die) -> Die:
    """A die that is as likely to be printed on a card as to be real."""
    faces = [Guess(guess.kind, guess.probability / 2) for guess in die.odds if guess.kind]
    nothing = (1 + sum(guess.probability for guess in die.odds if not guess.kind)) / 2
    return replace(die, sure=False, odds=_likeliest([*faces, Guess(None, nothing)]))


def _likeliest(guesses: list[Guess]) -> tuple[Guess, ...]:
    """Rounded down, so that they never add up to more than 1. "Nothing" is always listed."""
    best_first = sorted(guesses, key=lambda guess: -guess.probability)
    faces = [g for g in best_first if g.kind and g.probability >= UNLIKELY][: MAX_GUESSES - 1]
    listed = (guess for guess in best_first if guess in faces or guess.kind is None)
    return tuple(Guess(guess.kind, int(guess.probability * 10_000) / 10_000) for guess in listed)

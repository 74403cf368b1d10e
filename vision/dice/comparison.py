"""Corrects the reading of each die by the others in its picture.

Dice on one table are of about one size, and those that look alike are of one colour, however the
light tints them.
"""

from math import dist, exp
from typing import NamedTuple

import numpy as np

from vision.dice.odds import Reading
from vision.dice.places import Place
from vision.networks import softmax
from vision.sighting import SURE

SAME_SIZE = 1.5  # times
SAME_TINT = 15  # in CIELAB
PLAIN_COLOUR = 0.99  # the probability from which a die's own colour stands

# Times the odds of there being a die.
ODD_SIZE = 0.125  # it is in doubt, and has the size of no plain die
TWIN = 4  # it has the size and the tint of another, plain die


class Found(NamedTuple):
    place: Place
    reading: Reading
    tint: tuple[int, int, int]


def compared(found: list[Found]) -> list[Found]:
    plain = [each for each in found if each.reading.present >= SURE]
    if not plain:
        return found
    return [_coloured(_weighed(each, plain), plain) for each in found]


def _weighed(die: Found, plain: list[Found]) -> Found:
    sized = [
        each for each in plain if 1 / SAME_SIZE <= die.place.size / each.place.size <= SAME_SIZE
    ]
    twin = any(each is not die and dist(die.tint, each.tint) <= SAME_TINT for each in sized)
    there = die.reading.present * (TWIN if twin else 1 if sized else ODD_SIZE)
    present = there / (there + 1 - die.reading.present)
    return die._replace(reading=die.reading._replace(present=present))


def _coloured(die: Found, plain: list[Found]) -> Found:
    """A mean of the scores and not their sum: under one lamp, the reader errs alike on all."""
    if die.reading.colours.max() >= PLAIN_COLOUR:
        return die
    voters = [die, *(other for other in plain if other.place != die.place)]
    weights = [exp(-((dist(die.tint, voter.tint) / SAME_TINT) ** 2) / 2) for voter in voters]
    scores = np.log(np.maximum([voter.reading.colours for voter in voters], 1e-6))
    colours = softmax(np.average(scores, axis=0, weights=weights))
    return die._replace(reading=die.reading._replace(colours=colours))

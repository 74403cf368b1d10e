"""Finds dice with one small network and reads each with another. See `training/dice.py`."""

from collections.abc import Iterator
from math import hypot
from pathlib import Path

import cv2
import numpy as np

from vision.dice.comparison import Found, compared
from vision.dice.odds import Reading, as_die, calibrated, presence_score
from vision.dice.places import STRIDE, USUAL_SIZE, Place, crop, place_at
from vision.networks import Floats, boxed, padded, peaks, resized, run, softmax
from vision.pictures import Picture
from vision.sighting import Die

FINDER = Path(__file__).with_name("finder.onnx")
READER = Path(__file__).with_name("reader.onnx")

MAX_PIXELS = 4_500_000  # a larger photo is searched at a smaller scale
MAX_CANDIDATES = 300
PYRAMID_STEP = 0.55
SAME_DIE = 0.55  # die sizes between two centres
BODY = 0.55  # of a crop's width: the middle, which is all die
ZOOMS = 0.95, 1.05
HOPELESS = -1.5  # the reader's logit of a die, below which one look is enough

# The finder's scores.
WORTH_A_LOOK = -1.9
EXPECTED = 1.0  # stands in for its score where a card's layout says that a die should be

# Probabilities that there is a die at all.
FOUND = 0.5
FOUND_AS_PARTNER = 0.15


def read_faces(picture: Picture) -> list[Die]:
    """The top face of every die, real or printed, from the top of the picture down."""
    readings = {place: calibrated(place.score, scores) for place, scores in candidates(picture)}
    likely = [place for place, reading in readings.items() if reading.present >= FOUND]
    places = apart(sorted(likely, key=lambda place: -readings[place].present), SAME_DIE)
    found = compared([_found(picture, place, readings[place]) for place in places])
    dice = [_die(picture, each) for each in found if each.reading.present >= FOUND]
    return sorted(dice, key=lambda die: (die.box[1], die.box[0]))


def candidates(picture: Picture) -> list[tuple[Place, Floats]]:
    """Each place that the finder marks, with the reader's scores for it."""
    places = sorted(_places(picture), reverse=True)[:MAX_CANDIDATES]
    return [(place, _scores(picture, place)) for place in apart(places, SAME_DIE / 2, alike=True)]


def partner(picture: Picture, like: Die, centres: list[tuple[float, float]]) -> list[Die]:
    """A die of that size and the other colour, at one of these places, if any shows one.

    A white die that is printed on light paper has too little outline for the finder.
    """
    places = [Place(EXPECTED, x, y, *like.box[2:]) for x, y in centres]
    if not places:
        return []
    (scores,) = run(READER, [crop(picture, place) for place in places])
    odds = softmax(scores[:, :7])[:, 1:].max(1)
    place = places[int(odds.argmax())]
    die = _die(picture, _found(picture, place, calibrated(place.score, _scores(picture, place))))
    other = {die.colour, like.colour} == {"white", "black"}
    return [die] if other and odds.max() >= FOUND_AS_PARTNER else []


def apart(best_first: list[Place], sizes: float, alike: bool = False) -> list[Place]:
    """Without those that are too near a better one. With `alike`, one of about their size."""

    def clash(a: Place, b: Place) -> bool:
        across, down = (a.x - b.x) / max(a.width, b.width), (a.y - b.y) / max(a.height, b.height)
        return hypot(across, down) <= sizes and not (alike and not 0.7 < a.size / b.size < 1 / 0.7)

    kept: list[Place] = []
    for place in best_first:
        if not any(clash(place, better) for better in kept):
            kept.append(place)
    return kept


def _places(picture: Picture) -> Iterator[Place]:
    height, width = picture.shape[:2]
    scale = min(1.0, (MAX_PIXELS / (height * width)) ** 0.5)
    while min(height, width) * scale >= USUAL_SIZE / 2:
        (cells,) = run(FINDER, [padded(resized(picture, scale), 4 * STRIDE)])[0]
        for row, column in peaks(cells[0], WORTH_A_LOOK).tolist():
            place = place_at(cells[:, row, column].tolist(), row, column, scale)
            if 0 <= place.x < width and 0 <= place.y < height:
                yield place
        scale *= PYRAMID_STEP


def _scores(picture: Picture, place: Place) -> Floats:
    """The mean of four looks: mirrored or not, and at two distances. One if it shows no die."""
    near = crop(picture, place, ZOOMS[0])
    (first,) = run(READER, [near])
    if presence_score(first[0]) < HOPELESS:
        return np.asarray(first[0])
    far = crop(picture, place, ZOOMS[1])
    (rest,) = run(READER, [far, *(np.ascontiguousarray(c[:, ::-1]) for c in (near, far))])
    return np.asarray(np.vstack([first, rest]).mean(0))


def _found(picture: Picture, place: Place, reading: Reading) -> Found:
    body = cv2.cvtColor(crop(picture, place, BODY), cv2.COLOR_BGR2Lab)
    light, a, b = np.median(body, axis=(0, 1)).tolist()
    return Found(place, reading, (round(light / 2.55), round(a - 128), round(b - 128)))


def _die(picture: Picture, found: Found) -> Die:
    return as_die(found.reading, boxed(picture, *found.place[1:])[0], found.tint)

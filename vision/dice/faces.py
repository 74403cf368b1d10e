"""Finds dice with one small network and reads each with another. See `training/dice.py`."""

from collections.abc import Iterator
from math import dist
from pathlib import Path
from typing import Literal, NamedTuple

import cv2
import numpy as np

from vision.networks import boxed, padded, peaks, resized, run, softmax
from vision.pictures import Picture
from vision.sighting import Die

FINDER = Path(__file__).with_name("finder.onnx")
READER = Path(__file__).with_name("reader.onnx")

# As the networks were trained.
STRIDE = 8
USUAL_SIZE = 32  # pixels
CROP = 64  # pixels
CONTEXT = 1.45  # die sizes
COLOURS: tuple[Literal["white", "black", "other"], ...] = ("white", "black", "other")

MAX_PIXELS = 4_500_000  # a larger photo is searched at a smaller scale
MAX_CANDIDATES = 300
PYRAMID_STEP = 0.55
SAME_DIE = 0.55  # die sizes between two centres

# Probabilities.
WORTH_A_LOOK = 0.15
FOUND = 0.3  # that it is a die at all, by both networks together
SURELY_FOUND = 0.45
SURELY_READ = 0.95


class _Place(NamedTuple):
    odds: float
    x: float
    y: float
    width: float
    height: float

    @property
    def size(self) -> float:
        return (self.width + self.height) / 2


def read_faces(picture: Picture) -> list[Die]:
    """The top face of every die, real or printed, from the top of the picture down."""
    places = sorted(_places(picture), reverse=True)[:MAX_CANDIDATES]
    read_places = [_read(picture, place) for place in _apart(places, SAME_DIE / 2)]
    dice = {place: die for place, die in read_places if place.odds >= FOUND}
    kept = [dice[place] for place in _apart(sorted(dice, reverse=True), SAME_DIE)]
    return sorted(kept, key=lambda die: (die.box[1], die.box[0]))


def partner(picture: Picture, like: Die, centres: list[tuple[float, float]]) -> list[Die]:
    """A die of that size and the other colour, at one of these places, if any shows one.

    A white die that is printed on light paper has too little outline for the finder.
    """
    places = [_Place(1.0, x, y, *like.box[2:]) for x, y in centres]
    if not places:
        return []
    (scores,) = run(READER, [_crop(picture, place, CONTEXT) for place in places])
    odds = softmax(scores[:, :7])[:, 1:].max(1)
    _, die = _read(picture, places[int(odds.argmax())])
    other = {die.colour, like.colour} == {"white", "black"}
    return [die] if other and odds.max() >= WORTH_A_LOOK else []


def _places(picture: Picture) -> Iterator[_Place]:
    height, width = picture.shape[:2]
    scale = min(1.0, (MAX_PIXELS / (height * width)) ** 0.5)
    while min(height, width) * scale >= USUAL_SIZE / 2:
        (cells,) = run(FINDER, [padded(resized(picture, scale), 4 * STRIDE)])[0]
        heat = 1 / (1 + np.exp(-cells[0].clip(-30, 30)))
        for row, column in peaks(heat, WORTH_A_LOOK):
            dx, dy, log_width, log_height = cells[1:, row, column].tolist()
            x, y = (column + 0.5 + dx) * STRIDE / scale, (row + 0.5 + dy) * STRIDE / scale
            w, h = np.exp([log_width, log_height]) * USUAL_SIZE / scale
            if 0 <= x < width and 0 <= y < height:
                yield _Place(float(heat[row, column]), float(x), float(y), float(w), float(h))
        scale *= PYRAMID_STEP


def _apart(best_first: list[_Place], sizes: float) -> list[_Place]:
    kept: list[_Place] = []
    for place in best_first:
        if all(dist(place[1:3], k[1:3]) > sizes * max(place.size, k.size) for k in kept):
            kept.append(place)
    return kept


def _read(picture: Picture, place: _Place) -> tuple[_Place, Die]:
    """Four looks, mirrored and at two distances, which must agree for the reading to be sure."""
    crops = [_crop(picture, place, CONTEXT * zoom) for zoom in (0.93, 1.07)]
    (scores,) = run(READER, [*crops, *(np.ascontiguousarray(c[:, ::-1]) for c in crops)])
    values, colours = softmax(scores[:, :7]).mean(0), softmax(scores[:, 7:]).mean(0)
    value, odds = int(values[1:].argmax()) + 1, place.odds * float(1 - values[0])
    sure = bool(odds >= SURELY_FOUND and values[value] >= SURELY_READ)
    die = Die(value, COLOURS[colours.argmax()], boxed(picture, *place[1:])[0], sure)
    return place._replace(odds=odds), die


def _crop(picture: Picture, place: _Place, sizes: float) -> Picture:
    side = max(2, round(place.size * sizes))
    patch = np.asarray(
        cv2.getRectSubPix(picture, (side, side), (place.x - 0.5, place.y - 0.5)), np.uint8
    )
    return resized(patch, CROP / side)

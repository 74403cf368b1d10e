"""Tells dice that are printed on a card from real ones, which may have landed on it.

A printed die lies inside a card, square to its edges, and casts no shadow or is one of a row.
Where cards are in play, a neat pair is printed even if no edges are found round it.
"""

from itertools import combinations

import cv2
import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from vision.dice.card_edges import UNIT, Outline, around, card_around, slopes
from vision.dice.faces import read_faces
from vision.pictures import Picture
from vision.sighting import Die

SQUARE = 7  # degrees
IN_A_ROW = 0.12  # die widths off the line
SAME_SIZE = 1.15  # times
PAIR = 2.6  # die widths between two centres, at most
RING = 0.62, 0.8  # die widths from the centre: where a shadow would be
SHADE = 0.9  # of the paper's brightness
SHADED = 0.15  # of the ring


class Card(Struct, frozen=True):
    corners: tuple[tuple[float, float], ...]
    dice: tuple[Die, ...]
    edged: bool = True
    """If not, the corners are those of its dice, and it may be two that were put side by side."""


class _Face(Struct, frozen=True):
    die: Die
    x: float
    y: float
    width: float
    angle: float


def read_cards(picture: Picture) -> list[Card]:
    """The cards that show printed dice."""
    return sorted_out(picture, read_faces(picture))[1]


def sorted_out(
    picture: Picture, dice: list[Die], among_cards: bool = False
) -> tuple[list[Die], list[Card]]:
    """Real dice, and cards. A die that may be either counts as real, and is not sure."""
    faces = [_measured(picture, die) for die in dice]
    free, on_cards, doubtful, cards = list(faces), [], [], []
    for face in faces:
        if face in on_cards or not (outline := card_around(picture, face.x, face.y, face.width)):
            continue
        on_it = [other for other in free if outline.holds(other.x, other.y)]
        on_cards += on_it
        square = [f for f in on_it if _square(f, outline.angle)]
        flat = [f for f in on_it if not _casts_a_shadow(picture, f, faces, outline)]
        rows = {f for two in combinations(square, 2) if _in_a_row(*two, outline.angle) for f in two}
        if printed := [f for f in square if f in (rows or flat)]:
            cards.append(Card(outline.corners, tuple(f.die for f in printed)))
            free = [f for f in free if f not in printed]
        else:
            doubtful += flat
    for a, b in combinations(free, 2) if among_cards else ():
        if a in free and b in free and _a_neat_pair(a, b):
            cards.append(Card(_round_both(a.die, b.die), (a.die, b.die), edged=False))
            free = [f for f in free if f not in (a, b)]
    return [replace(f.die, sure=False) if f in doubtful else f.die for f in free], cards


def _measured(picture: Picture, die: Die) -> _Face:
    left, top, w, h = die.box
    x, y, size = left + w / 2, top + h / 2, (w + h) / 2
    across, down = slopes(around(picture, x, y, size / 3, 1.8))
    turn = (across + 1j * down) ** 4 / (across**2 + down**2 + 25) ** 1.5  # a square's four sides
    angle = float(np.angle(turn.sum())) / 4
    width = size / (1 + 0.7 * (abs(np.cos(angle)) + abs(np.sin(angle)) - 1))  # round corners
    return _Face(die, x, y, float(width), float(np.degrees(angle)))


def _square(face: _Face, angle: float) -> bool:
    return abs((face.angle - angle + 45) % 90 - 45) <= SQUARE


def _a_neat_pair(a: _Face, b: _Face) -> bool:
    way = complex(a.x - b.x, a.y - b.y)
    angle = float(np.degrees(np.angle(way)))
    close = abs(way) <= PAIR * a.width and a.die.colour != b.die.colour
    return close and _square(a, angle) and _square(b, angle) and _in_a_row(a, b, angle)


def _round_both(*dice: Die) -> tuple[tuple[float, float], ...]:
    boxes = np.array([die.box for die in dice])
    left, top = boxes[:, :2].min(0).tolist()
    right, bottom = (boxes[:, :2] + boxes[:, 2:]).max(0).tolist()
    return (left, top), (right, top), (right, bottom), (left, bottom)


def _in_a_row(a: _Face, b: _Face, angle: float) -> bool:
    way = complex(a.x - b.x, a.y - b.y) * np.exp(-1j * np.radians(angle))
    alike = 1 / SAME_SIZE <= a.width / b.width <= SAME_SIZE
    return alike and bool(min(abs(way.real), abs(way.imag)) <= IN_A_ROW * a.width)


def _casts_a_shadow(picture: Picture, face: _Face, faces: list[_Face], card: Outline) -> bool:
    grey = cv2.cvtColor(around(picture, face.x, face.y, face.width / 2, 2.5), cv2.COLOR_BGR2GRAY)
    rows, columns = (np.indices(grey.shape) - (len(grey) - 1) / 2) * face.width / 2 / UNIT
    places = columns + face.x + 1j * (rows + face.y)

    def away(other: _Face) -> NDArray[np.float64]:
        way = (places - complex(other.x, other.y)) * np.exp(-1j * np.radians(other.angle))
        return np.asarray(np.maximum(abs(way.real), abs(way.imag)) / other.width)

    ring = (away(face) <= RING[1]) & (np.min([away(f) for f in faces], axis=0) >= RING[0])
    light = grey[ring][[card.holds(place.real, place.imag) for place in places[ring]]]
    return bool(light.size and (light < SHADE * np.median(light)).mean() >= SHADED)

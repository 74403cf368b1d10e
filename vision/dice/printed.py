"""Tells dice that are printed on a card from real ones, which may have landed on it.

A printed die lies inside a card, square to its edges, and casts no shadow or is one of a row.
"""

from itertools import combinations

import cv2
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from vision.dice.card_edges import UNIT, Outline, around, card_around, slopes
from vision.dice.faces import partner
from vision.dice.odds import doubted
from vision.pictures import Picture
from vision.sighting import Die

SQUARE = 7  # degrees
IN_A_ROW = 0.12  # die widths off the line
APART = 1.1, 2.3  # die widths between the centres of a card's dice
SAME_SIZE = 1.15  # times
RING = 0.62, 0.8  # die widths from the centre: where a shadow would be
SHADE = 0.9  # of the paper's brightness
SHADED = 0.15  # of the ring


class Card(Struct, frozen=True):
    corners: tuple[tuple[float, float], ...]
    dice: tuple[Die, ...]


class _Face(Struct, frozen=True):
    die: Die
    x: float
    y: float
    width: float
    angle: float


def sorted_out(picture: Picture, dice: list[Die]) -> tuple[list[Die], list[Card]]:
    """Real dice, and cards. A die that may be either counts as real, and is not sure."""
    faces = [_measured(picture, die) for die in dice]
    free, on_cards, doubtful, cards = list(faces), [], [], []
    for face in faces:
        if face in on_cards or not (outline := card_around(picture, face.x, face.y, face.width)):
            continue
        on_it = [other for other in free if outline.holds(other.x, other.y)]
        on_cards += on_it
        square = [f for f in on_it if abs((f.angle - outline.angle + 45) % 90 - 45) <= SQUARE]
        flat = [f for f in on_it if not _casts_a_shadow(picture, f, faces, outline)]
        rows = {f for pair in combinations(square, 2) if _in_a_row(*pair, outline) for f in pair}
        if printed := [f for f in square if f in (rows or flat)]:
            missed = partner(picture, face.die, _in_line(face, outline)) if on_it == [face] else []
            cards.append(Card(outline.corners, (*(f.die for f in printed), *missed)))
            free = [f for f in free if f not in printed]
        else:
            doubtful += flat
    return [doubted(f.die) if f in doubtful else f.die for f in free], cards


def _measured(picture: Picture, die: Die) -> _Face:
    left, top, w, h = die.box
    x, y, size = left + w / 2, top + h / 2, (w + h) / 2
    across, down = slopes(around(picture, x, y, size / 3, 1.8))
    turn = (across + 1j * down) ** 4 / (across**2 + down**2 + 25) ** 1.5  # a square's four sides
    angle = float(np.angle(turn.sum())) / 4
    width = size / (1 + 0.7 * (abs(np.cos(angle)) + abs(np.sin(angle)) - 1))  # round corners
    return _Face(die, x, y, float(width), float(np.degrees(angle)))


def _in_line(face: _Face, card: Outline) -> list[tuple[float, float]]:
    """Where on the card a second die of its row may be."""
    ways = np.exp(1j * np.radians(card.angle + 90 * np.arange(4)))
    places = complex(face.x, face.y) + face.width * np.outer(np.linspace(*APART, 11), ways).ravel()
    return [(at.real, at.imag) for at in places.tolist() if card.holds(at.real, at.imag)]


def _in_a_row(a: _Face, b: _Face, card: Outline) -> bool:
    way = complex(a.x - b.x, a.y - b.y) * np.exp(-1j * np.radians(card.angle))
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

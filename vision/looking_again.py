"""Fresh looks at places on a still table: those that were asked for, and doubtful pieces."""

from collections.abc import Callable, Iterable
from math import dist, inf

import cv2
import numpy as np
from msgspec.structs import replace

from calibration.zones import Point
from vision.odds import likeliest
from vision.pictures import Picture
from vision.pieces.piece_set import CONTEXT, PieceSet
from vision.sighting import Odds, Piece, Token

OWN_LOOKS = 3  # that a doubtful piece gets without being asked for, the first one included
AT_ONCE = 4  # places a frame, so that the watching keeps up
PAUSE = 0.1  # seconds between two frames that are looked at afresh
MOST_WAITING = 64  # places: beyond that, the oldest is forgotten
MISSED = 0.1  # the probability that a piece is there although a look has not found it

# How far a fresh look differs from the picture, at most.
TURN = 14  # degrees
ZOOM = 0.08
# Steps for turn, zoom and two shifts whose multiples never repeat, and fill their ranges evenly.
_STEPS = 1.1673 ** -np.arange(1, 5)


class Requests:
    """Decides which places are looked at next. They are in the unit of reported tokens."""

    def __init__(self) -> None:
        self._asked: list[Point] = []
        self._last = -inf

    def ask(self, places: Iterable[Point]) -> None:
        self._asked = [*dict.fromkeys([*self._asked, *places])][-MOST_WAITING:]

    def due(self, tokens: Iterable[Token], seconds: float) -> bool:
        return seconds - self._last >= PAUSE and bool(self._asked or doubtful(tokens))

    def put_off(self, seconds: float) -> None:
        """Something was just read, and the next look is to be at a later frame."""
        self._last = seconds

    def take(self, clear: Callable[[Point], bool]) -> list[Point]:
        """The next asked places that are in clear view. The others go on waiting."""
        taken = [*filter(clear, self._asked)][:AT_ONCE]
        self._asked = [place for place in self._asked if place not in taken]
        return taken


def doubtful(tokens: Iterable[Token]) -> list[Token]:
    """Those that are owed another look, the least looked at first."""
    owed = (token for token in tokens if not token.sure and token.looks < OWN_LOOKS)
    return sorted(owed, key=lambda token: token.looks)


def not_found(kind: str) -> Odds:
    """What a look says that finds no piece where one of this kind may be."""
    return likeliest({kind: MISSED, None: 1 - MISSED})


def fresh_look(
    pieces: PieceSet, picture: Picture, size: float, place: Point, largest: float, number: int
) -> list[Piece]:
    """The pieces within a width of a place, in a picture that is turned, zoomed and shifted.

    Each `number` gives another view. `size` is the set's usual size here, and pieces that are
    larger than `largest` are not looked for.
    """
    reach = round(size + CONTEXT * largest)
    left, top = (max(0, round(value) - reach) for value in place)
    around = picture[top : round(place[1]) + reach, left : round(place[0]) + reach]
    x, y = place[0] - left, place[1] - top
    turn, zoom, across, down = 2 * ((0.5 + number * _STEPS) % 1) - 1
    move = cv2.getRotationMatrix2D((x, y), TURN * turn, 1 + ZOOM * zoom)
    move[:, 2] += np.array([across, down]) * size / 10
    turned = cv2.warpAffine(around, move, around.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    back = cv2.invertAffineTransform(move)

    def in_picture(x: float, y: float) -> Point:
        across, down = (back @ (x, y, 1)).tolist()
        return left + across, top + down

    def put_back(piece: Piece) -> Piece:
        x, y, w, h = piece.box
        across, down = in_picture(x + w / 2, y + h / 2)
        return replace(piece, box=(round(across - w / 2), round(down - h / 2), w, h))

    found = pieces.find(
        np.asarray(turned, np.uint8),
        size,
        lambda x, y, own: dist(in_picture(x, y), place) <= max(size, own / 2),
        largest=largest,
    )
    return [*map(put_back, found)]

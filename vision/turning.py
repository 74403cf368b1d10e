"""Undoes the turns that a phone's browser gives its picture, so that the set-up holds.

A browser turns the picture with the screen, and a phone that lies nearly flat may turn its screen
without being touched. The screen's angle says which way it went. The angle and the picture do not
change at the same instant, so the picture before has the last word.
"""

from io import BytesIO

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from PIL import Image

from basics.errors import BadInput
from basics.text import t
from calibration.plane import Size

MAX_PIXELS = 1920 * 1080
MIN_SIDE = 32  # pixels
CELLS = 32  # along each side of the thumbnails that are compared
SAME_VIEW = 0.6  # correlation of two thumbnails
CLEARLY_BETTER = 0.05  # correlation: a bare table or a chequered board looks alike both ways up

Thumbnail = NDArray[np.float32]


class Attitude(Struct, frozen=True):
    screen: int = 0
    """Quarter turns of the phone, anticlockwise, as its browser tells them."""
    turns: int = 0
    """Quarter turns, clockwise, that its pictures are given here."""


class Turner:
    def __init__(self, attitude: Attitude) -> None:
        self.attitude = attitude
        self._last: Thumbnail | None = None

    def turns_for(self, jpeg: bytes, screen: int, shape: Size | None) -> int:
        """With no `shape` to keep, nothing is set up yet, and the picture stays upright."""
        size, thumbnail = _glance(jpeg)
        turns = 0
        if shape:
            turns = (self.attitude.turns + screen - self.attitude.screen) % 4
            if _is_wide(size[::-1] if turns % 2 else size) != _is_wide(shape):
                turns = (turns + (size[0] != size[1])) % 4
            turns = self._nearest_to_last(thumbnail, turns)
        self.attitude, self._last = Attitude(screen, turns), np.rot90(thumbnail, -turns)
        return turns

    def _nearest_to_last(self, thumbnail: Thumbnail, expected: int) -> int:
        """Of the two turns that give the right shape."""
        if self._last is None:
            return expected
        opposite = (expected + 2) % 4
        alike, more = (np.mean(np.rot90(thumbnail, -n) * self._last) for n in (expected, opposite))
        return opposite if more > max(SAME_VIEW, alike + CLEARLY_BETTER) else expected


def _is_wide(size: Size) -> bool:
    return size[0] > size[1]


def _glance(jpeg: bytes) -> tuple[Size, Thumbnail]:
    """The picture's size, and a thumbnail whose mean is 0 and whose spread is at most 1."""
    try:
        with Image.open(BytesIO(jpeg), formats=["JPEG"]) as image:
            size = image.size
            if size[0] * size[1] > MAX_PIXELS or min(size) < MIN_SIDE:
                raise ValueError(size)
            image.draft("RGB", (CELLS, CELLS))  # decodes at an eighth of the size
            small = image.convert("RGB").resize((CELLS, CELLS), Image.Resampling.BOX)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise BadInput(t("A frame must be a whole JPEG picture of at most 1920 × 1080.")) from None
    cells = np.asarray(small, np.float32)
    cells = cells - cells.mean((0, 1))
    return size, np.asarray(cells / max(float(cells.std()), 1.0), np.float32)

"""The cheap gate before recognition: where a small copy of the picture moves, or has changed."""

from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.networks import Floats
from vision.pictures import Picture

Mask: TypeAlias = NDArray[np.bool_]

SETTLE = 0.24  # seconds without motion
CHANGE = 20  # of 255, in any one colour


def thumbnail(picture: Picture, cell: int) -> Floats:
    """One pixel for each square of `cell` pixels."""
    rows, columns = max(1, picture.shape[0] // cell), max(1, picture.shape[1] // cell)
    whole = picture[: rows * cell, : columns * cell]
    return cv2.resize(whole, (columns, rows), interpolation=cv2.INTER_AREA).astype(np.float32)


def exposed_like(now: Floats, before: Floats) -> Floats:
    """The picture with a change of exposure or of the lamp's colour taken out."""
    gain = np.median((before[::3, ::3] + 4) / (now[::3, ::3] + 4), axis=(0, 1))
    return np.asarray((now + 4) * gain - 4, np.float32)


def changed(now: Floats, before: Floats) -> Mask:
    blue, green, red = cv2.split(cv2.absdiff(now, before))
    return np.asarray(cv2.max(cv2.max(blue, green), red) > CHANGE)


def grown(mask: Mask, cells: int) -> Mask:
    return np.asarray(
        cv2.dilate(mask.astype(np.uint8), np.ones((2 * cells + 1,) * 2, np.uint8)) > 0
    )


class Motion:
    """Each cell is compared with itself when it last moved, so that a slow slide counts too."""

    def __init__(self, first: Floats) -> None:
        self._anchor = first.copy()
        self._moved = np.full(first.shape[:2], -np.inf)

    def moving(self, now: Floats, seconds: float) -> Mask:
        stirred = changed(now, self._anchor)
        self._anchor[stirred], self._moved[stirred] = now[stirred], seconds
        return self._moved > seconds - SETTLE

    @property
    def last(self) -> float:
        return float(self._moved.max())

"""Tells whether the camera itself is at rest, as against in somebody's hand."""

import cv2
import numpy as np

from vision.bumps import may_be_bumped
from vision.motion import changed
from vision.networks import Floats
from vision.pictures import Picture

CELLS = 240  # across the picture
MOSTLY = 0.5  # of the cells: a blurred picture has no edges to go by
AT_REST = 0.6  # seconds


class Steadiness:
    def __init__(self) -> None:
        self._last: Floats | None = None
        self._shaken = float("-inf")

    def at_rest(self, picture: Picture, seconds: float) -> bool:
        step = max(1, max(picture.shape[:2]) // (2 * CELLS))
        points = np.ascontiguousarray(picture[::step, ::step])
        small = cv2.resize(points, None, None, 0.5, 0.5, cv2.INTER_AREA).astype(np.float32)
        if self._last is not None and self._last.shape == small.shape:
            different = changed(small, self._last)
            if different.mean() > MOSTLY or may_be_bumped(self._last, different):
                self._shaken = seconds
        self._last = small
        return seconds - self._shaken >= AT_REST

"""Tells what the camera itself is doing: trembling with the table, or hunting for its focus."""

from typing import TypeAlias

import cv2
import numpy as np

from vision.motion import Mask
from vision.networks import Floats
from vision.pictures import Picture

Tremor: TypeAlias = tuple[float, float] | None
"""How far across and down the whole picture has gone, if only by a little."""

LANDMARKS = 32
MIN_LANDMARKS = 5
SAME = 0.6  # correlation: a landmark with less has gone, or is covered
BLURRED = 0.6  # of the landmarks' sharpness
# In pixels.
PATCH = 28
MOST = 4.0  # more is a bump
LEAST = 0.2  # less changes no cell
AGREED = 0.4  # between one landmark's shift and the usual one


class Landmarks:
    """The sharpest corners of a picture. `small` is its thumbnail, with cells of this size."""

    def __init__(self, picture: Picture, small: Floats, cell: int) -> None:
        grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
        corners = cv2.goodFeaturesToTrack(grey, LANDMARKS, 0.02, max(grey.shape) / 24)
        centres = np.zeros((0, 2)) if corners is None else (corners[:, 0] + 0.5) * cell
        places = (centres - PATCH / 2).astype(int)
        inside = (places >= 0) & (places + PATCH <= picture.shape[1::-1])
        self._places = places[inside.all(1)].tolist()
        self._strip = self._cut(picture) if len(self._places) >= MIN_LANDMARKS else None

    def compare(self, picture: Picture) -> tuple[Tremor, bool]:
        """The picture's tremor, and whether it is out of focus."""
        if self._strip is None:
            return None, False
        strip = self._cut(picture)
        old, new = (s.reshape(-1, PATCH, PATCH) - np.float32(128) for s in (self._strip, strip))
        there = (old * new).mean((1, 2)) > SAME * old.std((1, 2)) * new.std((1, 2))
        sharpness = (_sharpness(new) / _sharpness(old))[there]
        blurred = len(sharpness) >= MIN_LANDMARKS and np.median(sharpness) < BLURRED
        return self._tremor(self._strip, strip, there), bool(blurred)

    def _tremor(self, before: Picture, now: Picture, there: Mask) -> Tremor:
        rows = np.arange(len(self._places)) * PATCH
        start = np.column_stack([0 * rows, rows]).astype(np.float32) + PATCH // 2
        end, found, _ = cv2.calcOpticalFlowPyrLK(
            before, now, start, start.copy(), winSize=(17, 17), maxLevel=0
        )
        shifts = np.asarray(end - start)[there & (found[:, 0] > 0)]
        if len(shifts) < MIN_LANDMARKS:
            return None
        across, down = np.median(shifts, axis=0).tolist()
        agreeing = np.hypot(*(shifts - (across, down)).T) <= AGREED
        slight = LEAST <= np.hypot(across, down) <= MOST
        return (
            (across, down)
            if slight and agreeing.sum() >= max(MIN_LANDMARKS, len(shifts) / 2)
            else None
        )

    def _cut(self, picture: Picture) -> Picture:
        """One patch under another, each with its own light taken out."""
        patches = np.array([picture[y : y + PATCH, x : x + PATCH] for x, y in self._places])
        grey = patches @ np.array([0.2, 0.5, 0.3], np.float32)
        grey -= grey.mean((1, 2), keepdims=True)
        grey *= 40 / (grey.std((1, 2), keepdims=True) + 1)
        return np.asarray((grey + 128).clip(0, 255).reshape(-1, PATCH), np.uint8)


def _sharpness(patches: Floats) -> Floats:
    steps = [(np.diff(patches, axis=axis) ** 2).mean((1, 2)) for axis in (1, 2)]
    return np.asarray(steps[0] + steps[1] + 1, np.float32)


def shifted_back(picture: Picture, tremor: Tremor) -> Picture:
    if tremor is None:
        return picture
    height, width = picture.shape[:2]
    centre = (width - 1) / 2 + tremor[0], (height - 1) / 2 + tremor[1]
    return np.asarray(cv2.getRectSubPix(picture, (width, height), centre), np.uint8)

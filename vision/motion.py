"""The cheap gates before recognition: whether a picture stirs at all, and where."""

from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.networks import Floats
from vision.pictures import Picture

Mask: TypeAlias = NDArray[np.bool_]

SETTLE = 0.19  # seconds without motion
CHANGE = 20  # of 255, in any one colour
STIRRED = 4  # of a sentry's points
FLICKER = 2  # cells side by side: compression makes as many change slightly, with nothing moving
EDGES = 0.1  # of the cells
AGREED = 0.35  # of those
BAND = 0.15  # of a row's brightness
DARK = 4  # times dimmer: the lens is covered, or the lights are out
ONE_LIGHT = 0.08  # in the log of the brightness: cells this alike have had the same change of light


def thumbnail(picture: Picture, cell: int) -> Floats:
    """One pixel for each square of `cell` pixels."""
    rows, columns = max(1, picture.shape[0] // cell), max(1, picture.shape[1] // cell)
    whole = picture[: rows * cell, : columns * cell]
    if cell % 2 == 0 and min(picture.shape[:2]) >= cell:  # halving is far quicker than the rest
        whole = np.asarray(cv2.resize(whole, None, None, 0.5, 0.5, cv2.INTER_AREA), np.uint8)
    return cv2.resize(whole, (columns, rows), interpolation=cv2.INTER_AREA).astype(np.float32)


def exposed_like(now: Floats, before: Floats) -> Floats:
    """The picture with a change of exposure or of the lamp's colour taken out.

    That is judged on the largest group of edges that changed alike. Plain areas would not do:
    a plain sleeve over a plain table looks just like another lamp.
    """
    old, new = (np.ascontiguousarray(picture[::3, ::3]) + 4 for picture in (before, now))
    sharpness = cv2.morphologyEx(old[..., 1], cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    ratios = (old / new.clip(1))[sharpness >= np.quantile(sharpness, 1 - EDGES)]
    brightness = np.log(ratios[:, 1].clip(0.001))
    order = np.sort(brightness)
    low = order[(np.searchsorted(order, order + ONE_LIGHT) - np.arange(len(order))).argmax()]
    alike = np.abs(brightness - low - ONE_LIGHT / 2) <= ONE_LIGHT * 0.51
    if alike.mean() < AGREED or low > np.log(DARK):
        return now
    gain = np.median(ratios[alike], axis=0)
    mapping = np.column_stack([np.diag(gain), 4 * gain - 4])
    return _unbanded(np.asarray(cv2.transform(now, mapping), np.float32), before)


def _unbanded(now: Floats, before: Floats) -> Floats:
    """A lamp that flickers with the mains makes whole rows a little lighter or darker."""
    ratios = np.sort((before[:, ::4, 1] + 4) / (now[:, ::4, 1] + 4).clip(1), axis=1)
    low, usual, high = (ratios[:, ratios.shape[1] * quarter // 4] for quarter in (1, 2, 3))
    banded = (high - low < ONE_LIGHT / 2) & (np.abs(usual - 1) < BAND)
    return np.asarray(now * np.where(banded, usual, 1)[:, None, None], np.float32)


def changed(now: Floats | Picture, before: Floats | Picture, by: int = CHANGE) -> Mask:
    return np.asarray(cv2.inRange(cv2.absdiff(now, before), (0, 0, 0), (by,) * 3) == 0)


def grown(mask: Mask, cells: int) -> Mask:
    return np.asarray(
        cv2.dilate(mask.astype(np.uint8), np.ones((2 * cells + 1,) * 2, np.uint8)) > 0
    )


def regions(mask: Mask) -> list[Mask]:
    count, numbers = cv2.connectedComponents(mask.astype(np.uint8))
    return [np.asarray(numbers == number) for number in range(1, count)]


class Sentry:
    """Looks at a grid of single points: nearly free, and enough to notice a hand."""

    def __init__(self, picture: Picture, step: int) -> None:
        self._size = max(1, picture.shape[1] // step), max(1, picture.shape[0] // step)
        self._posted = self._points(picture)

    def stirred(self, picture: Picture) -> bool:
        """Whether the picture differs from the one on which it was posted."""
        return int(np.count_nonzero(changed(self._points(picture), self._posted))) >= STIRRED

    def _points(self, picture: Picture) -> Picture:
        points = cv2.resize(picture, self._size, interpolation=cv2.INTER_NEAREST)
        return np.asarray(cv2.blur(points, (3, 3)), np.uint8)


class Motion:
    """Compares with the last picture in which anything moved, so that a slow slide counts too.

    An older one would not do: once a lamp has changed part of it, no one exposure fits the rest.
    """

    def __init__(self, first: Floats) -> None:
        self._anchor = first.copy()
        self._moved = np.full(first.shape[:2], -np.inf)

    def moving(self, raw: Floats, seconds: float) -> Mask:
        now = exposed_like(raw, self._anchor)
        stirred = changed(now, self._anchor)
        together = cv2.boxFilter(stirred.astype(np.uint8), -1, (3, 3), normalize=False) > FLICKER
        stirred &= together | changed(now, self._anchor, 2 * CHANGE)
        if stirred.any():
            self._anchor, self._moved[stirred] = raw.copy(), seconds
        return self._moved > seconds - SETTLE

    @property
    def last(self) -> float:
        return float(self._moved.max())

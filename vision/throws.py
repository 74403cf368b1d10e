"""Tells when dice have been thrown into their zone and have come to rest."""

from math import dist

import numpy as np
from msgspec.structs import replace

from calibration.zones import Polygon, Zones
from vision.dice.reader import read_dice
from vision.motion import Motion, thumbnail
from vision.pictures import Picture
from vision.sighting import Die, Throw

CELLS = 64  # across the zone's longer side
MARGIN = 0.1  # of that side, so that a die on the border is read whole
UNMOVED = 0.25  # die widths


class DiceTray:
    def __init__(self, outline: Polygon) -> None:
        self._zone = Zones({"dice": outline})
        low, high = np.min(outline, 0), np.max(outline, 0)
        side = float((high - low).max())
        self._left, self._top = (max(0, round(v - MARGIN * side)) for v in low)
        self._right, self._bottom = (max(0, round(v + MARGIN * side)) for v in high)
        self._cell = max(2, round(side / CELLS))
        self._motion: Motion | None = None
        self._stirred = False
        self._resting: list[Die] = []

    def see(self, picture: Picture, seconds: float) -> Throw | None:
        tray = picture[self._top : self._bottom, self._left : self._right]
        if min(tray.shape[:2]) < self._cell:
            return None
        small = thumbnail(tray, self._cell)
        if self._motion is None:  # dice that lie there from the start were not thrown
            self._motion, self._resting = Motion(small), self._read(tray)
        if self._motion.moving(small, seconds).any():
            self._stirred = True
        elif self._stirred:
            self._stirred, dice = False, self._read(tray)
            # A hand that passes over the dice, or knocks one of them, has not thrown them.
            if len(dice) >= 2 and not any(_same(a, b) for a in dice for b in self._resting):
                self._resting = dice
                return Throw(tuple(dice), self._motion.last)
            if len(dice) >= 2:
                self._resting = dice
        return None

    def _read(self, tray: Picture) -> list[Die]:
        dice = [
            replace(die, box=(die.box[0] + self._left, die.box[1] + self._top, *die.box[2:]))
            for die in read_dice(np.ascontiguousarray(tray))
        ]
        return [die for die in dice if self._zone.at(*_centre(die))]


def _centre(die: Die) -> tuple[float, float]:
    x, y, w, h = die.box
    return x + w / 2, y + h / 2


def _same(a: Die, b: Die) -> bool:
    alike = (a.value, a.colour) == (b.value, b.colour)
    return alike and dist(_centre(a), _centre(b)) <= UNMOVED * a.box[2]

"""Tells when dice have been thrown into their zone and have come to rest, however briefly."""

from collections import deque
from math import dist

import cv2
import numpy as np
from msgspec.structs import replace

from calibration.zones import Polygon, Zones
from vision.dice.reader import read_dice
from vision.motion import Mask, Motion, Sentry, changed, grown, regions, thumbnail
from vision.networks import Floats
from vision.pictures import Picture
from vision.sighting import Die, Throw

CELLS = 96  # across the zone's longer side
MARGIN = 0.1  # of that side, so that a die on the border is read whole
LARGEST = 0.4  # of that side: a larger thing is no pair of dice
UNMOVED = 0.25  # die widths
GLIMPSE = 0.06  # seconds of stillness in which a die can be read
TRIES = 3  # readings of dice that are not plain, before the zone is still again


class Window:
    """The part of the picture around a zone."""

    def __init__(self, outline: Polygon) -> None:
        self.zone = Zones({"zone": outline})
        low, high = np.min(outline, 0), np.max(outline, 0)
        self.side = float((high - low).max())
        self.left, self.top = (max(0, round(v - MARGIN * self.side)) for v in low)
        self._right, self._bottom = (max(0, round(v + MARGIN * self.side)) for v in high)

    def of(self, picture: Picture) -> Picture:
        return picture[self.top : self._bottom, self.left : self._right]

    def placed(self, die: Die) -> Die:
        """In the whole picture."""
        return replace(die, box=(die.box[0] + self.left, die.box[1] + self.top, *die.box[2:]))


class DiceTray:
    def __init__(self, outline: Polygon) -> None:
        self.lying: tuple[Die, ...] = ()
        """What the zone held when it was last still."""
        self._window = Window(outline)
        self._cell = max(2, round(self._window.side / CELLS))
        self._motion: Motion | None = None
        self._sentry: Sentry | None = None
        self._recent: deque[tuple[float, Floats]] = deque(maxlen=16)
        self._resting: list[Die] = []
        self._glimpsed: Throw | None = None

    def see(self, picture: Picture, seconds: float) -> Throw | None:
        tray = self._window.of(picture)
        if min(tray.shape[:2]) < self._cell or (self._sentry and not self._sentry.stirred(tray)):
            return None
        small = thumbnail(tray, self._cell)
        if self._motion is None:  # dice that lie there from the start were not thrown
            self._motion = Motion(small)
            self._resting = self._settle(tray, small)
            return None
        if self._motion.moving(small, seconds).any():
            self._sentry = None
            return self._glimpse(tray, small, seconds)
        if self._sentry:  # only the light has drifted
            self._sentry = Sentry(tray, self._cell)
            return None
        glimpsed, dice = self._glimpsed, self._settle(tray, small)
        if glimpsed and not all(any(_near(a, b) for b in dice) for a in glimpsed.dice):
            self._resting = dice  # hands have scattered them since
            return glimpsed
        return self._thrown(dice, glimpsed.rested if glimpsed else self._motion.last)

    def _settle(self, tray: Picture, small: Floats) -> list[Die]:
        self._still, self._tried = small, np.zeros(small.shape[:2], np.uint8)
        self._sentry, self._glimpsed = Sentry(tray, self._cell), None
        self._recent.clear()
        dice = self._read(tray)
        self.lying = tuple(dice)
        return dice

    def _glimpse(self, tray: Picture, small: Floats, seconds: float) -> Throw | None:
        """Reads dice that have stopped, while hands are already on their way."""
        earlier = next((old for old in reversed(self._recent) if seconds - old[0] >= GLIMPSE), None)
        self._recent.append((seconds, small))
        if earlier is None:
            return None
        stirring = changed(small, earlier[1])
        self._tried[stirring] = 0
        stopped = np.zeros_like(stirring)
        for thing in regions(grown(changed(small, self._still), 1)):
            if not (thing & stirring).any() and self._may_be_dice(thing):
                stopped |= thing
        if not (stopped & (self._tried < TRIES)).any():
            return None
        dice = [die for die in self._read(tray) if stopped[self._cell_of(die)]]
        plain = all(die.sure for die in dice)
        self._tried[stopped] += TRIES if plain else 1
        if len(dice) >= 2 and plain and not self._scattered(dice):
            self._glimpsed = None
            return self._thrown(dice, earlier[0])
        if len(dice) >= 2 and self._glimpsed is None and self._all_moved(dice):
            self._glimpsed = Throw(tuple(dice), earlier[0])
        return None

    def _scattered(self, dice: list[Die]) -> bool:
        first = self._glimpsed.dice if self._glimpsed else ()
        return not all(any(_near(a, b) for b in dice) for a in first)

    def _thrown(self, dice: list[Die], rested: float) -> Throw | None:
        """A hand that passes over the dice, or knocks one of them, has not thrown them."""
        if len(dice) < 2:
            return None
        thrown, self._resting = self._all_moved(dice), dice
        return Throw(tuple(dice), rested) if thrown else None

    def _all_moved(self, dice: list[Die]) -> bool:
        return not any(_near(a, b) and a.value == b.value for a in dice for b in self._resting)

    def _may_be_dice(self, thing: Mask) -> bool:
        *_, width, height = cv2.boundingRect(thing.astype(np.uint8))
        return max(width, height) * self._cell <= LARGEST * self._window.side

    def _cell_of(self, die: Die) -> tuple[int, int]:
        (x, y), rows, columns = _centre(die), len(self._tried), len(self._tried[0])
        row, column = (y - self._window.top) // self._cell, (x - self._window.left) // self._cell
        return min(int(row), rows - 1), min(int(column), columns - 1)

    def _read(self, tray: Picture) -> list[Die]:
        dice = map(self._window.placed, read_dice(np.ascontiguousarray(tray)))
        return [die for die in dice if self._window.zone.at(*_centre(die))]


def _centre(die: Die) -> tuple[float, float]:
    x, y, w, h = die.box
    return x + w / 2, y + h / 2


def _near(a: Die, b: Die) -> bool:
    return a.colour == b.colour and dist(_centre(a), _centre(b)) <= UNMOVED * a.box[2]

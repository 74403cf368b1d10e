"""Tells when dice have been thrown into their zone and have come to rest, however briefly."""

from collections import deque

import cv2
import numpy as np

from calibration.zones import Polygon
from vision.dice_window import CELLS, DiceWindow, centre, corners
from vision.motion import Mask, Motion, Sentry, changed, exposed_like, grown, regions, thumbnail
from vision.networks import Floats
from vision.pictures import Picture
from vision.sighting import Die, Throw

LARGEST = 0.4  # of the zone's longer side: a larger thing is no pair of dice
GLIMPSE = 0.06  # seconds of stillness in which a die can be read
TRIES = 3  # readings of dice that are not plain, before the zone is still again
UNREAD_AFTER = 1.0  # seconds in which the rest of a throw may yet be found
SMALLEST = 3  # cells across a die
ALIKE = 1.7  # times: between the sides of the patches that two dice and their shadows change


class DiceTray:
    def __init__(self, outline: Polygon, any_number: bool = False) -> None:
        """A pair is read as soon as it lies, hands or no hands. With `any_number` of dice there
        is no telling whether more are rolling, so they are read once the whole zone is still."""
        self._any_number = any_number
        self.printed: tuple[Die, ...] = ()
        """Those that are known to be on cards, however real they may look."""
        self._lying: list[Die] = []
        self._window = DiceWindow(outline)
        self._cell = self._window.cell
        self._motion: Motion | None = None
        self._still: Floats = np.zeros((1, 1, 3), np.float32)
        self._sentry: Sentry | None = None
        self._recent: deque[tuple[float, Floats]] = deque(maxlen=16)
        self._resting: list[Die] = []
        self._glimpsed: Throw | None = None
        self._unread: Throw | None = None
        """A throw of which fewer than two dice have been found so far."""
        self._die_width: int | None = None

    @property
    def lying(self) -> tuple[Die, ...]:
        """What the zone held when it was last still."""
        return tuple(filter(self._is_real, self._lying))

    def see(self, picture: Picture, seconds: float) -> Throw | None:
        throw = self._whole_throw(picture, seconds)
        if throw is None and self._unread and seconds - self._unread.rested >= UNREAD_AFTER:
            throw = None if self._glimpsed else self._unread
        if throw:
            self._unread = None
        return throw

    def _whole_throw(self, picture: Picture, seconds: float) -> Throw | None:
        tray = self._window.of(picture)
        if min(tray.shape[:2]) < self._cell or (self._sentry and not self._sentry.stirred(tray)):
            return None
        raw = thumbnail(tray, self._cell)
        if self._motion is None:  # dice that lie there from the start were not thrown
            self._resting = self._settle(picture, raw)
            return None
        if self._motion.moving(raw, seconds).any():
            self._sentry = None
            if self._any_number:
                return None
            return self._glimpse(picture, exposed_like(raw, self._still), seconds)
        if self._sentry:  # only the light has drifted
            self._sentry = Sentry(tray, self._cell)
            return None
        glimpsed, rested = self._glimpsed, self._motion.last
        before, known = self._still, [*self._resting, *self._lying]
        dice = self._settle(picture, raw)
        if len(dice) >= 2:
            self._unread, self._die_width = None, dice[0].box[2]
        elif not self._any_number and self._landed(dice, known, before):
            self._unread = Throw(tuple(dice), rested)
        if glimpsed and _scattered(glimpsed, dice):
            self._resting = dice  # hands have scattered them since
            return glimpsed
        return self._thrown(dice, glimpsed.rested if glimpsed else rested)

    def _settle(self, picture: Picture, small: Floats) -> list[Die]:
        self._still, self._tried = small, np.zeros(small.shape[:2], np.uint8)
        window, self._motion = self._window, Motion(small)
        self._sentry, self._glimpsed = Sentry(window.of(picture), self._cell), None
        self._recent.clear()
        window.read_changes(picture, [corners(die) for die in window.dice if not die.sure])
        self._lying = self._in_zone()
        return self._lying

    def _glimpse(self, picture: Picture, small: Floats, seconds: float) -> Throw | None:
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
        self._window.read(picture, stopped)
        dice = [
            d for d in self._in_zone() if stopped[self._window.cell_at(centre(d), stopped.shape)]
        ]
        plain = all(die.sure for die in dice)
        self._tried[stopped] += TRIES if plain else 1
        if len(dice) >= 2 and plain and not _scattered(self._glimpsed, dice):
            self._glimpsed = None
            return self._thrown(dice, earlier[0])
        if self._glimpsed is None and len(moved := self._moved(dice)) >= 2:
            self._glimpsed = Throw(tuple(moved), earlier[0])
        return None

    def _thrown(self, dice: list[Die], rested: float) -> Throw | None:
        """A hand that passes over the dice, or knocks one of them, has not thrown them."""
        if len(dice) < 2:
            return None
        moved = self._moved(dice)
        others = (die for die in self._in_zone() if die in self._resting and die not in dice)
        self._resting = [*dice, *others]
        return Throw(tuple(moved), rested) if len(moved) >= 2 else None

    def _moved(self, dice: list[Die]) -> list[Die]:
        """A spare die that lies in the zone is no part of a throw."""
        return [die for die in dice if not any(map(die.lies_as, self._resting))]

    def _landed(self, dice: list[Die], known: list[Die], before: Floats) -> bool:
        """Whether one die lies in a new place, or else two new things that may be dice."""
        if dice:
            return not any(map(dice[0].lies_at, known))
        now, table = exposed_like(self._still, before), np.median(before, (0, 1))
        stands_out = np.abs(now - table).sum(2) - np.abs(before - table).sum(2)
        things = regions(changed(now, before) & (stands_out > 0))
        boxes = (cv2.boundingRect(thing.astype(np.uint8)) for thing in things)
        sides = [side for *_, w, h in boxes if max(w, h) >= SMALLEST for side in (w, h)]
        if len(sides) != 4 or max(sides) > LARGEST * CELLS / 2:
            return False
        sides += [round(self._die_width / self._cell)] if self._die_width else []
        return max(sides) <= ALIKE * min(sides)

    def _may_be_dice(self, thing: Mask) -> bool:
        *_, width, height = cv2.boundingRect(thing.astype(np.uint8))
        return max(width, height) <= LARGEST * CELLS

    def _in_zone(self) -> list[Die]:
        dice = (die for die in self._window.dice if self._window.zone.at(*centre(die)))
        return sorted(filter(self._is_real, dice), key=lambda die: die.box[1::-1])

    def _is_real(self, die: Die) -> bool:
        return not any(map(die.lies_as, self.printed))


def _scattered(glimpsed: Throw | None, dice: list[Die]) -> bool:
    first = glimpsed.dice if glimpsed else ()
    return not all(any(map(die.lies_at, dice)) for die in first)

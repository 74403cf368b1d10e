"""Tells an arm from the table by what it does to the picture, whatever its colour.

Light and shadow leave the table's lines and print where they were, and keep close to its colours.
An arm wipes them out, and it is unlike the table round it. No skin colour is assumed,
so sleeves, gloves and heads count too. Everything here works on thumbnails.
"""

import cv2
import numpy as np

from vision.changes import has_come
from vision.motion import Mask, changed, grown, regions
from vision.networks import Floats

WINDOW = 5  # cells across, in which print is compared: about one piece
FAINT = 10  # of 255: a change that counts only where the print has gone too
# In the log of the brightness.
PRINT = 0.02  # less is noise
TINT = 0.1  # between the colour that changed most and the one that changed least
UNLIKE = 0.03  # by which one picture's colours must be further from the table's to decide
# Correlations, between the print now and before.
WIPED = 0.35
SHOWS = 0.7
ONLY_LIGHT = 0.8

MOSTLY_WIPED = 0.4  # of a shape's cells
STRANGER, PLAINLY_STRANGER = 1.5, 2.0  # times as far from the table's colours
SMOOTHER = 1.5  # times less print
NEARBY = 18  # cells: three pieces
SAMPLES = 300  # cells


class Comparison:
    """Two thumbnails of one view, with the same exposure."""

    def __init__(self, now: Floats, before: Floats) -> None:
        self._now, self._before = now, before
        self._logs = [np.log(picture.clip(0) + 12) for picture in (now, before)]
        greys = [cv2.transform(log, np.full((1, 3), 1 / 3)) for log in self._logs]
        self._new, self._old = (grey - cv2.blur(grey, (3, 3)) for grey in greys)
        new, old, shared = (
            cv2.blur(a * b, (WINDOW, WINDOW))
            for a, b in ((self._new, self._new), (self._old, self._old), (self._new, self._old))
        )
        printed = old > PRINT**2
        shows = printed & (shared > SHOWS * np.sqrt(np.abs(new * old))) & (shared > old / 2)
        self._wiped = printed & (shared < WIPED * old)
        blue, green, red = cv2.split(self._logs[0] - self._logs[1])
        tinted = np.maximum.reduce([abs(blue - green), abs(green - red), abs(red - blue)]) > TINT
        self._changed = changed(now, before)
        solid = (self._wiped & changed(now, before, FAINT)) | (tinted & self._changed & ~shows)
        self._solid = ~grown(~grown(solid, 1), 1)

    def things(self, within: Mask, pieces: Mask, least: float) -> list[Mask]:
        """The solid things that have come `within` some cells.

        Each has at `least` so many cells that the `pieces`, past or present, do not explain.
        """
        plump = grown(~grown(~(self._solid & within), 1), 1)
        shapes = regions(plump) if (plump & ~pieces).sum() >= least else []
        large = (shape for shape in shapes if (shape & ~pieces).sum() >= least)
        return [shape for shape in large if self._is_a_thing(shape) and self._came(shape, pieces)]

    def only_light(self, shape: Mask) -> bool:
        """Whether every line in a shape and on its border is as it was, with none added."""
        new, old = (grain[grown(shape, 1)] for grain in (self._new, self._old))
        noise = (PRINT / 2) ** 2
        spread = np.sqrt(((new * new).mean() + noise) * ((old * old).mean() + noise))
        return bool((new * old).mean() > ONLY_LIGHT * spread)

    def plainly_went(self, shape: Mask) -> bool:
        """Whether a shape is the table coming back from under something."""
        now, before = self._strangeness(shape)
        return before > PLAINLY_STRANGER * now + UNLIKE

    def _is_a_thing(self, shape: Mask) -> bool:
        """A deep shadow or a lamp of another colour tints the table too, but wipes little out."""
        return bool(self._wiped[shape].mean() >= MOSTLY_WIPED)

    def _came(self, shape: Mask, pieces: Mask) -> bool:
        """As against went. On a printed board, the sharper border is often the board's own."""
        now, before = self._strangeness(shape & ~pieces)
        if max(now, before) > STRANGER * min(now, before) + UNLIKE:
            return now > before
        inside = ~grown(~shape, 1) & ~pieces
        if inside.any():
            new, old = (
                np.abs(grain[inside]).mean() + PRINT / 2 for grain in (self._new, self._old)
            )
            if max(new, old) > SMOOTHER * min(new, old):
                return bool(new < old)
        return now >= before and has_come(self._now, self._before, shape)

    def _strangeness(self, shape: Mask) -> tuple[float, float]:
        """How far a shape's colours are from any on the unchanged table nearby, now and before."""
        around = grown(shape, NEARBY) & ~grown(shape | self._changed, 1)
        if not around.any():
            return 0, 0
        now, before = (_distance(log[shape], log[around]) for log in self._logs)
        return now, before


def _distance(colours: Floats, others: Floats) -> float:
    """The usual distance to the few nearest of the others: one stray cell proves nothing."""
    ours, theirs = (c[:: 1 + len(c) // SAMPLES] for c in (colours, others))
    distances = np.sort(np.linalg.norm(ours[:, None] - theirs, axis=2), axis=1)
    return float(np.median(distances[:, len(theirs) // 30]))

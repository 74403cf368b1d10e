"""UFO Farmer's printed stand-ins, from a phone at a slant: python -m tests.benchmarks.slant

The phone is 72 cm from the middle of an 80 by 45 cm table, and films in 1080p. Pieces are read
with the kit's ready-taught set, and with one that was taught from a picture at that slant.
"""

from collections import Counter
from math import cos, radians, sin

import numpy as np

from companion.games.registry import GAMES
from companion.setup.kit.contents import kit_of
from companion.setup.kit.lessons import stand_in_lessons
from tests.calibration.rig import DOTS, TABLE, seen_at
from tests.companion.setup.printed import FULL_HD, cut_out, marks, strewn
from vision.pieces.lessons import Label, Lesson
from vision.pieces.piece_set import teach
from vision.pieces.scale import find_at_any_size

DISTANCE = 720  # mm
FOCAL = 1250  # pixels: 75 degrees across the picture
SEEDS = 100, 101


def view_at(degrees):
    tilt, (width, depth) = radians(degrees), TABLE
    corners = []
    for x, y in np.multiply([(-1, -1), (1, -1), (1, 1), (-1, 1)], (width / 2, depth / 2)):
        away = DISTANCE - y * sin(tilt)
        corners.append(0.5 + FOCAL * np.array([x, y * cos(tilt)]) / away / FULL_HD)
    return tuple(map(tuple, corners))


def whole_table(seed, view):
    """Every place is filled, from the far edge to the near."""
    pieces = cut_out("ufo-farmer")
    room = round(max(np.hypot(*piece.shape[:2]) for _, piece in pieces))
    count = (TABLE[0] * DOTS // room) * (TABLE[1] * DOTS // room)
    kinds, pictures = zip(*(pieces * count)[:count], strict=True)
    return kinds, pictures, *strewn(pictures, seed, view=view)


def lesson_at(view):
    kinds, pictures, picture, places = whole_table(0, view)
    grid = np.mgrid[: TABLE[0] : 5, : TABLE[1] : 5].reshape(2, -1).T
    seen, labels = seen_at(grid, view) * FULL_HD, []
    for kind, piece, place in zip(kinds, pictures, places, strict=True):
        at, half = grid[np.hypot(*(seen - place).T).argmin()], piece.shape[0] / DOTS / 2
        size = np.ptp(seen_at(at + half * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]), view), 0)
        box = *(place - size * FULL_HD / 2), *(size * FULL_HD)
        labels.append(Label(kind, tuple(round(float(n)) for n in box)))
    return Lesson(picture, tuple(labels))


def measured(pieces, view):
    counts = Counter()
    for seed in SEEDS:
        kinds, _, picture, places = whole_table(seed, view)
        counts.update(marks(find_at_any_size(pieces, picture)[0], kinds, places), pieces=len(kinds))
    return dict(counts)


if __name__ == "__main__":
    ready = teach(stand_in_lessons(kit_of(GAMES["ufo-farmer"])))
    for degrees in 0, 30, 45:
        print(f"{degrees}°, ready-taught: {measured(ready, view_at(degrees))}", flush=True)
    print(f"45°, taught there: {measured(teach([lesson_at(view_at(45))]), view_at(45))}")

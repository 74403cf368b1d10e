"""Looks for the four straight edges of a card around a point. It may touch another."""

from itertools import product
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.networks import Floats, resized
from vision.pictures import Picture

UNIT = 12  # pixels: the picture is scaled until a die is this wide
# In die widths.
REACH = 7
NARROWEST, WIDEST = 2.1, 5.2  # a card's shorter side: anything wider is a mat or a tray
LONGEST = 1.9  # times the shorter side
EDGE = 7  # of 255 a pixel, in any one colour
SEEN = 0.7  # of each side, at least
SAME_CARD = 1.3  # times the area
LINES = 5  # tried on each side
RUNS_ON = 0.25, 1.25  # die widths past a corner, where a card's side has ended
RULED = 5  # of the sides' eight ends: where so many run on, it is a check in a cloth


class Outline(NamedTuple):
    corners: tuple[tuple[float, float], ...]
    angle: float
    """Of its sides, in degrees from 0 to 90."""

    def holds(self, x: float, y: float) -> bool:
        return bool(cv2.pointPolygonTest(np.array(self.corners, np.float32), (x, y), False) > 0)


def around(picture: Picture, x: float, y: float, width: float, reach: float) -> Floats:
    """What lies within `reach` dice of a point, at `UNIT` pixels a die."""
    side = max(2, round(2 * reach * width))
    patch = np.asarray(cv2.getRectSubPix(picture, (side, side), (x - 0.5, y - 0.5)), np.uint8)
    return resized(patch, 2 * reach * UNIT / side).astype(np.float32)


def slopes(patch: Floats) -> tuple[Floats, Floats]:
    """Across and down, in whichever colour changes most."""
    across, down = (cv2.Scharr(patch, -1, dx, 1 - dx, scale=1 / 32) for dx in (1, 0))
    best = (across**2 + down**2).argmax(2)[..., None]
    x, y = (np.take_along_axis(slope, best, 2)[..., 0] for slope in (across, down))
    return np.asarray(x, np.float32), np.asarray(y, np.float32)


def card_around(picture: Picture, x: float, y: float, width: float) -> Outline | None:
    """The smallest card that holds a die of this width whole."""
    patch, found = around(picture, x, y, width, REACH), []
    middle = (len(patch) - 1) / 2
    for angle in _directions(patch):
        turn = cv2.getRotationMatrix2D((middle, middle), angle, 1)
        upright = cv2.warpAffine(patch, turn, patch.shape[:2], borderMode=cv2.BORDER_REPLICATE)
        if rectangle := _rectangle(np.asarray(upright, np.float32)):
            seen, box, ruled = rectangle
            left, top, right, bottom = np.array(box) - middle
            corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
            placed = corners @ turn[:, :2] * width / UNIT + (x, y)
            outline = Outline(tuple((x, y) for x, y in placed.tolist()), angle)
            found.append(((right - left) * (bottom - top), seen, ruled, outline))
    # One card also passes at a few degrees off, where its sides are seen less well.
    same = [each[1:] for each in found if each[0] <= SAME_CARD * min(found)[0]]
    return max(same)[2] if same and not max(same)[1] else None


def _directions(patch: Floats) -> list[int]:
    """The three commonest directions of edges near the middle."""
    near = (REACH - 3) * UNIT
    across, down = slopes(patch[near:-near, near:-near])
    degrees = np.degrees(np.arctan2(down, across)).round().astype(int) % 90
    counts = np.bincount(degrees.ravel(), np.hypot(across, down).clip(0, 4 * EDGE).ravel() ** 2, 90)
    smooth = np.convolve(np.tile(counts, 3), [1, 2, 3, 4, 3, 2, 1], "same")[90:180]
    return sorted(_crests(smooth), key=lambda angle: -smooth[angle])[:3]


def _rectangle(patch: Floats) -> tuple[float, tuple[int, int, int, int], bool] | None:
    """How well the smallest one's sides are seen, where they are, and whether they run on."""
    across, down = slopes(patch)
    upright, level = _edges(across, down), _edges(down.T, across.T)
    (lefts, rights), (tops, bottoms) = _lines(upright), _lines(level)
    boxes = []
    for left, right, top, bottom in product(lefts, rights, tops, bottoms):
        short, long = sorted((right - left, bottom - top))
        if NARROWEST <= short / UNIT <= WIDEST and long <= LONGEST * short:
            sides = upright[top:bottom, [left, right]], level[left:right, [top, bottom]]
            if min(side.mean(0).min() for side in sides) >= SEEN:
                seen = float(sum(side.mean() for side in sides))
                boxes.append((short * long, seen, (left, top, right, bottom)))
    if not boxes:
        return None
    _, seen, (left, top, right, bottom) = min(boxes)
    ends = _running_on(upright[:, [left, right]], top, bottom)
    ends += _running_on(level[:, [top, bottom]], left, right)
    return seen, (left, top, right, bottom), ends >= RULED


def _running_on(lines: Floats, start: int, end: int) -> int:
    """At how many of their four ends two sides go on past the corner."""
    near, far = (round(widths * UNIT) for widths in RUNS_ON)
    beyond = lines[max(0, start - far) : max(0, start - near)], lines[end + near : end + far]
    return sum(int((part.mean(0) > 0.5).sum()) for part in beyond if part.size)


def _edges(across: Floats, down: Floats) -> Floats:
    """Where an upright edge runs, give or take a pixel."""
    edges = (np.abs(across) > np.maximum(EDGE, 2.5 * np.abs(down))).astype(np.float32)
    return np.asarray(np.maximum(edges, 0.95 * cv2.dilate(edges, np.ones((1, 3)))), np.float32)


def _lines(edges: NDArray[np.floating]) -> tuple[list[int], list[int]]:
    """Columns with an edge that runs past the middle, nearest first, on the left and the right."""
    middle = len(edges) // 2
    halves = edges[middle - 3 * UNIT // 2 : middle], edges[middle : middle + 3 * UNIT // 2]
    seen = np.convolve(np.maximum(*(half.mean(0) for half in halves)), [0.25, 0.5, 0.25], "same")
    crests = [column for column in _crests(seen) if seen[column] >= SEEN]
    clear = 0.55 * UNIT
    lefts = [column for column in reversed(crests) if column < middle - clear]
    return lefts[:LINES], [column for column in crests if column > middle + clear][:LINES]


def _crests(values: NDArray[np.number]) -> list[int]:
    tops = (values >= np.roll(values, 1)) & (values > np.roll(values, -1))
    return [int(index) for index in np.flatnonzero(tops)]

"""Boxes pieces for a lesson: those put on a table that was empty, or one that is tapped."""

from statistics import median

import cv2
import numpy as np
from numpy.typing import NDArray

from basics.errors import BadInput
from basics.text import t
from calibration.checks import mask_of
from calibration.plane import WHOLE
from calibration.zones import Polygon
from vision.motion import Mask, changed, exposed_like, thumbnail
from vision.networks import Floats
from vision.pictures import Picture
from vision.pieces.lessons import Label, Lesson
from vision.sighting import Box

CELLS = 640  # across the picture
SMALLEST = 1 / 100  # of the picture's width
LARGEST = 1 / 3
ALIKE = 1.7  # times the usual area: anything more is two pieces, or no piece
DEEPEST_SHADE = 0.35  # of the light that there was
TINT = 0.16  # between the logs of what a shadow leaves of each colour
SOLID = 0.3  # of a patch: with less, it is a piece that is as grey as a shadow
UNTOUCHED = 0.04  # of a piece's box may differ between two pictures

# In piece widths, around its box.
SHADOW = 0.7
KEPT = 1.5

AROUND_A_TAP = 96  # pixels across the copy in which a tapped piece is cut out
CLOSE_UPS = 8
REACHES = (0.9, 1.5, 2.4)  # times the expected size, from the tap

_Outline = NDArray[np.int32]


def shown(
    empty: Picture,
    picture: Picture,
    kind: str,
    table: Polygon = WHOLE,
    earlier: Lesson | None = None,
) -> Lesson:
    """The pieces of an `earlier` lesson are left out, and so is what moves beside the table."""
    if empty.shape != picture.shape:
        raise BadInput(t("The camera has changed. Begin again with the empty table."))
    height, width = picture.shape[:2]
    cell = max(1, round(width / CELLS))
    before = thumbnail(empty, cell)
    now = exposed_like(thumbnail(picture, cell), before)
    inside, new = mask_of(table, before), changed(now, before)
    if earlier and earlier.labels:
        beside = np.zeros_like(new)
        for label in earlier.labels:
            beside[_around(label, SHADOW, cell)] = True
        new &= ~beside | changed(now, exposed_like(thumbnail(earlier.picture, cell), before))
    blobs = [
        (cv2.contourArea(outline), (x * cell, y * cell, w * cell, h * cell))
        for outline in _things(new, new & ~_shaded(now, before), SMALLEST * width / cell)
        for x, y, w, h in [cv2.boundingRect(outline)]
        if inside[outline[:, 0, 1], outline[:, 0, 0]].any()
    ]
    if not blobs:
        raise BadInput(t("I see nothing new on the table."))
    for _, (x, y, w, h) in blobs:
        at_the_edge = min(x, y, width - x - w, height - y - h) < 2 * cell
        if at_the_edge or max(w, h) > LARGEST * width:
            raise BadInput(t("Take your hands away, and keep the pieces inside the picture."))
    usual = median(area for area, _ in blobs)
    if not all(usual / ALIKE <= area <= usual * ALIKE for area, _ in blobs):
        raise BadInput(t("Show only this kind, with room between the pieces."))
    return Lesson(picture, tuple(Label(kind, box) for _, box in blobs))


def still_there(lesson: Lesson, picture: Picture) -> Lesson:
    """The lesson with those of its pieces that lie in a later picture just as they did."""
    if lesson.picture.shape != picture.shape:
        return Lesson(picture, ())
    cell = max(1, round(picture.shape[1] / CELLS))
    before = thumbnail(lesson.picture, cell)
    new = changed(exposed_like(thumbnail(picture, cell), before), before)
    labels = (label for label in lesson.labels if new[_around(label, 0, cell)].mean() < UNTOUCHED)
    return Lesson(lesson.picture, tuple(labels))


def cut_down(lesson: Lesson) -> Lesson:
    """Without the table that lies far from every piece."""
    rows, columns = zip(*(_around(label, KEPT, 1) for label in lesson.labels), strict=True)
    top, left = (min(span.start for span in spans) for spans in (rows, columns))
    bottom, right = (max(span.stop for span in spans) for spans in (rows, columns))
    labels = (Label(x.kind, (x.box[0] - left, x.box[1] - top, *x.box[2:])) for x in lesson.labels)
    return Lesson(lesson.picture[top:bottom, left:right].copy(), tuple(labels))


def tapped(picture: Picture, x: float, y: float, size: float) -> Box:
    """The piece under a tap. Where its edge cannot be found, a square of the expected size."""
    cv2.setRNGSeed(0)
    for reach in REACHES:
        side = 2 * round(reach * size)
        around = cv2.getRectSubPix(picture, (side, side), (x, y))
        small = cv2.resize(around, (AROUND_A_TAP,) * 2, interpolation=cv2.INTER_AREA)
        if box := _cut_out(np.asarray(small, np.uint8)):
            left, top, w, h = (value * side / AROUND_A_TAP for value in box)
            return round(x - side / 2 + left), round(y - side / 2 + top), round(w), round(h)
    return round(x - size / 2), round(y - size / 2), round(size), round(size)


def close_ups(lesson: Lesson) -> Picture:
    """The first few pieces side by side, for people to see what was taken for one."""
    boxes = [label.box for label in lesson.labels[:CLOSE_UPS]]
    crops = [lesson.picture[y : y + h, x : x + w] for x, y, w, h in boxes]
    side = AROUND_A_TAP
    return np.hstack([cv2.resize(c, (max(1, side * c.shape[1] // len(c)), side)) for c in crops])


def _around(label: Label, widths: float, cell: int) -> tuple[slice, slice]:
    (x, y, w, h), margin = label.box, round(widths * label.size)
    rows = slice(max(0, y - margin) // cell, (y + h + margin) // cell + 1)
    return rows, slice(max(0, x - margin) // cell, (x + w + margin) // cell + 1)


def _cut_out(around: Picture) -> Box | None:
    """What lies in the middle and is unlike the rim, unless it reaches the rim."""
    centre, rim = (AROUND_A_TAP // 2,) * 2, AROUND_A_TAP // 16
    mask = np.full(around.shape[:2], cv2.GC_BGD, np.uint8)
    mask[rim:-rim, rim:-rim] = cv2.GC_PR_FGD
    cv2.circle(mask, centre, rim // 2, cv2.GC_FGD, -1)
    models = np.zeros((2, 1, 65))
    cv2.grabCut(around, mask, (0, 0, 1, 1), models[0], models[1], 3, cv2.GC_INIT_WITH_MASK)
    for outline in _outlines(mask % 2 == 1, 3 * rim):
        x, y, w, h = cv2.boundingRect(outline)
        clear = min(x, y) > rim and max(x + w, y + h) < AROUND_A_TAP - rim
        if clear and cv2.pointPolygonTest(outline, centre, False) >= 0:
            return x, y, w, h
    return None


def _shaded(now: Floats, before: Floats) -> Mask:
    """Where the table is darker, and still of its own colour."""
    left = np.log((np.maximum(now, 0) + 8) / (before + 8))
    darker = (left.max(2) < 0) & (left.min(2) > np.log(DEEPEST_SHADE))
    return np.asarray(darker & (np.ptp(left, axis=2) < TINT))


def _things(new: Mask, solid: Mask, smallest: float) -> list[_Outline]:
    """Outlines without their shadows. Only if nothing else is new is a shadow's grey a piece."""
    things: list[_Outline] = []
    grey: list[_Outline] = []
    for patch in _outlines(new, smallest):
        within = np.zeros(new.shape, np.uint8)
        cv2.fillPoly(within, [patch], 1)
        parts = _outlines(solid & (within > 0), smallest)
        _, _, w, h = cv2.boundingRect(patch)
        compact = max(w, h) < min(2 * min(w, h), LARGEST * new.shape[1] / 2)
        if compact and sum(map(cv2.contourArea, parts)) < SOLID * cv2.contourArea(patch):
            (things if parts else grey).append(patch)
        else:
            things += parts
    return things or grey


def _outlines(mask: Mask, smallest: float) -> list[_Outline]:
    whole = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    outlines, _ = cv2.findContours(whole, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return [np.asarray(o, np.int32) for o in outlines if min(cv2.minAreaRect(o)[1]) >= smallest]

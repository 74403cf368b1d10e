"""Lifts the boxed pieces out of their lessons."""

from collections.abc import Sequence

import cv2
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from vision.networks import Floats
from vision.pictures import Picture
from vision.pieces.lessons import Label, Lesson

MAX_CUT_OUTS = 180


class CutOut(Struct, frozen=True, eq=False):
    lesson: Lesson
    label: Label
    picture: Picture
    cover: Floats
    outline: Floats
    """Its convex hull, around its own centre."""


def cut_outs(lessons: Sequence[Lesson]) -> list[CutOut]:
    """Of a kind that was shown very often, examples from the newest back to the oldest."""
    by_kind: dict[str, list[tuple[Lesson, Label]]] = {}
    for lesson in reversed(lessons):
        for label in lesson.labels:
            if label.kind:
                by_kind.setdefault(label.kind, []).append((lesson, label))
    cv2.setRNGSeed(0)
    most = max(1, MAX_CUT_OUTS // len(by_kind))
    return [
        _cut_out(*shown[index])
        for shown in by_kind.values()
        for index in np.linspace(0, len(shown) - 1, min(most, len(shown))).round().astype(int)
    ]


def _cut_out(lesson: Lesson, label: Label) -> CutOut:
    """The piece without the table around it, or where that fails the oval in its box."""
    x, y, w, h = label.box
    margin = max(4, min(w, h) // 4)
    size, centre = (w + 2 * margin, h + 2 * margin), (x + (w - 1) / 2, y + (h - 1) / 2)
    patch = np.asarray(cv2.getRectSubPix(lesson.picture, size, centre), np.uint8)
    middle = size[0] // 2, size[1] // 2
    mask = np.full(patch.shape[:2], cv2.GC_BGD, np.uint8)
    mask[margin:-margin, margin:-margin] = cv2.GC_PR_BGD
    cv2.ellipse(mask, middle, (w // 2, h // 2), 0, 0, 360, cv2.GC_PR_FGD, -1)
    oval = mask == cv2.GC_PR_FGD
    cv2.ellipse(mask, middle, (w // 6, h // 6), 0, 0, 360, cv2.GC_FGD, -1)
    models = np.zeros((2, 1, 65))
    cv2.grabCut(patch, mask, (0, 0, 1, 1), models[0], models[1], 1, cv2.GC_INIT_WITH_MASK)
    outline = _largest_outline(mask % 2 == 1)
    _, _, found_w, found_h = cv2.boundingRect(outline)
    if found_w < 0.65 * w or found_h < 0.75 * h:
        outline = _largest_outline(oval)
    cover = np.zeros(mask.shape, np.float32)
    cv2.fillPoly(cover, [outline], 1)
    around = (cv2.convexHull(outline)[:, 0] - np.array(size) / 2).astype(np.float32)
    return CutOut(lesson, label, patch, np.asarray(cv2.GaussianBlur(cover, (3, 3), 0.6)), around)


def _largest_outline(mask: NDArray[np.bool_]) -> NDArray[np.int32]:
    outlines, _ = cv2.findContours(
        mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    return np.asarray(max(outlines, key=cv2.contourArea), np.int32)

"""Outlines the piece under a tap."""

import cv2
import numpy as np

from vision.pictures import Picture
from vision.pieces.spotting import Outline, spot_at

AROUND = 96  # pixels across the copy in which the piece is cut out
REACHES = 0.9, 1.5, 2.4  # times the expected size, from the tap


def tapped(picture: Picture, x: float, y: float, size: float, reach: float = 4) -> Outline:
    """Where no edge is found within `reach` times the expected size, a circle of that size."""
    if (outline := spot_at(picture, x, y, size, max(reach, 1.2) * size)) is not None:
        return outline
    cv2.setRNGSeed(0)
    for side in (2 * round(each * size) for each in REACHES if each <= reach):
        around = cv2.getRectSubPix(picture, (side, side), (x, y))
        small = cv2.resize(around, (AROUND,) * 2, interpolation=cv2.INTER_AREA)
        if (outline := _cut_out(np.asarray(small, np.uint8))) is not None:
            placed = (outline - (AROUND - 1) / 2) * side / AROUND + (x, y)
            return np.asarray(placed.round(), np.int32)
    circle = cv2.ellipse2Poly((round(x), round(y)), (round(size / 2),) * 2, 0, 0, 360, 15)
    return np.array(circle, np.int32)


def _cut_out(around: Picture) -> Outline | None:
    """What lies in the middle and is unlike the rim, unless it reaches the rim."""
    centre, rim = (AROUND // 2,) * 2, AROUND // 16
    mask = np.full(around.shape[:2], cv2.GC_BGD, np.uint8)
    mask[rim:-rim, rim:-rim] = cv2.GC_PR_FGD
    cv2.circle(mask, centre, rim // 2, cv2.GC_FGD, -1)
    models = np.zeros((2, 1, 65))
    cv2.grabCut(around, mask, (0, 0, 1, 1), models[0], models[1], 3, cv2.GC_INIT_WITH_MASK)
    whole = cv2.morphologyEx(mask % 2, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    for outline in cv2.findContours(whole, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, w, h = cv2.boundingRect(outline)
        clear = min(x, y) > rim and max(x + w, y + h) < AROUND - rim
        if clear and min(w, h) >= 3 * rim and cv2.pointPolygonTest(outline, centre, False) >= 0:
            return np.asarray(outline, np.int32).reshape(-1, 2)
    return None

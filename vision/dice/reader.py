"""Finds dice as plain squares with round holes in them."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.sighting import Die

MIN_DIE_PIXELS = 20
PIP_AREA = (0.008, 0.12)  # of the face
GREY_LEVELS = (200, 50, 170, 80, 128)


def read(picture: NDArray[np.uint8]) -> list[Die]:
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    dice: list[Die] = []
    for level in GREY_LEVELS:
        light = level >= 128
        mask = (grey > level if light else grey < level).astype(np.uint8)
        outlines, tree = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
        for index, outline in enumerate(outlines):
            short, long = sorted(cv2.minAreaRect(outline)[1])
            area = cv2.contourArea(outline)
            if tree[0, index, 3] >= 0 or short < MIN_DIE_PIXELS or area < 0.82 * long**2:
                continue
            holes = [cv2.contourArea(outlines[i]) for i in np.flatnonzero(tree[0, :, 3] == index)]
            pips = sum(PIP_AREA[0] < hole / area < PIP_AREA[1] for hole in holes)
            x, y, w, h = cv2.boundingRect(outline)
            seen = any(abs(d.box[0] - x) < w / 2 and abs(d.box[1] - y) < h / 2 for d in dice)
            if 1 <= pips <= 6 and not seen:
                colour = "white" if light else "black"
                dice.append(Die(pips, colour, (x, y, w, h), pips == len(holes)))  # type: ignore[arg-type]
    return sorted(dice, key=lambda die: (die.box[1], die.box[0]))

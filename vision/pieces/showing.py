"""Makes a lesson from pieces of one kind that were put on a table which was empty before."""

from statistics import median

import cv2
import numpy as np

from basics.errors import BadInput
from basics.text import t
from vision.motion import changed, exposed_like, thumbnail
from vision.pictures import Picture
from vision.pieces.lessons import Label, Lesson

CELLS = 640  # across the picture
SMALLEST = 1 / 100  # of the picture's width
LARGEST = 1 / 3
ALIKE = 1.7  # times the usual area: anything more is two pieces, or no piece


def shown(empty: Picture, picture: Picture, kind: str) -> Lesson:
    if empty.shape != picture.shape:
        raise BadInput(t("The camera has changed. Begin again with the empty table."))
    height, width = picture.shape[:2]
    cell = max(1, round(width / CELLS))
    before = thumbnail(empty, cell)
    new = changed(exposed_like(thumbnail(picture, cell), before), before).astype(np.uint8)
    whole = cv2.morphologyEx(new, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    outlines, _ = cv2.findContours(whole, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    blobs = [
        (cv2.contourArea(outline), (x * cell, y * cell, w * cell, h * cell))
        for outline in outlines
        for x, y, w, h in [cv2.boundingRect(outline)]
        if min(w, h) * cell >= SMALLEST * width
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

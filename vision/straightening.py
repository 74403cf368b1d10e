"""Undoes the perspective of a zone that is a rectangle on the table, seen at a slant."""

from collections.abc import Iterator
from math import dist

import cv2
import numpy as np

from calibration.plane import Size
from calibration.zones import Polygon, sides
from vision.networks import Floats

KEYSTONE = 1.12  # a side that is this much longer than its opposite shows a slant
FOCAL_LENGTHS = 0.6, 0.8, 1.05  # in picture widths: a wide phone to a narrow webcam

_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)


def views_from_above(outline: Polygon, picture: Size) -> Iterator[tuple[Floats, Size]]:
    """Homographies from the picture to a rectangle, with its size. None if there is no slant.

    The rectangle's proportions depend on the lens, which is unknown, so each guess has one.
    """
    if len(outline) != len(_SQUARE):
        return
    edges = [dist(a, b) for a, b in sides(outline)]
    corners = np.array(outline, np.float32)
    slanted = any(max(edges[n::2]) > KEYSTONE * min(edges[n::2]) for n in (0, 1))
    if not (slanted and min(edges) and cv2.isContourConvex(corners)):
        return
    if cv2.contourArea(corners, oriented=True) < 0:  # or the view would be mirrored
        corners = corners[::-1]
    corners = np.roll(corners, -int(corners.sum(1).argmin()), 0)  # the top left comes first
    to_picture = cv2.getPerspectiveTransform(_SQUARE, corners)
    for focal in np.array(FOCAL_LENGTHS) * max(picture):
        lens = np.array([(focal, 0, picture[0] / 2), (0, focal, picture[1] / 2), (0, 0, 1)])
        lengths = np.linalg.norm(np.linalg.solve(lens, to_picture)[:, :2], axis=0)
        width, height = np.maximum(1, np.rint(lengths / lengths.max() * max(edges))).tolist()
        matrix = np.diag([width, height, 1]) @ np.linalg.inv(to_picture)
        yield matrix.astype(np.float32), (int(width), int(height))


def moved(points: list[tuple[float, float]], matrix: Floats) -> list[tuple[float, float]]:
    if not points:
        return []
    return [
        (x, y) for x, y in cv2.perspectiveTransform(np.array([points], float), matrix)[0].tolist()
    ]

"""Notices that the camera was knocked, and works out how the picture has moved."""

from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.motion import CHANGE, Mask, grown
from vision.networks import Floats, resized
from vision.pictures import Picture

Move: TypeAlias = NDArray[np.float64]
"""A homography."""

EDGES_CHANGED = 0.35  # of all the sharp edges in the picture
WIDTH = 960  # pixels, for finding landmarks
MIN_LANDMARKS = 10
NOISE = 0.7  # pixels at that width
RESIZED = 2.0  # times the picture's area, at most
# The share of the picture that the landmarks must span.
FOR_A_SHIFT = 0.06
FOR_A_TILT = 0.3


def may_be_bumped(before: Floats, different: Mask) -> bool:
    grey = cv2.cvtColor(before, cv2.COLOR_BGR2GRAY)
    edges = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > 2 * CHANGE
    return bool((edges & grown(different, 1)).sum() > EDGES_CHANGED * edges.sum())


def bump(before: Picture, now: Picture) -> Move | None:
    """Where each point of the table has gone, if the whole of it has moved."""
    scale = min(1.0, WIDTH / now.shape[1])
    finder = cv2.SIFT.create(1500, 3, 0.015, 10, 1.6)
    greys = [cv2.cvtColor(resized(p, scale), cv2.COLOR_BGR2GRAY) for p in (before, now)]
    (old, old_looks), (new, new_looks) = (finder.detectAndCompute(grey, None) for grey in greys)
    if min(len(old), len(new)) < MIN_LANDMARKS:
        return None
    pairs = cv2.BFMatcher().knnMatch(old_looks, new_looks, k=2)
    plain = [best for best, second in pairs if best.distance < 0.85 * second.distance]
    if len(plain) < MIN_LANDMARKS:
        return None
    source = np.array([old[pair.queryIdx].pt for pair in plain], np.float32)
    target = np.array([new[pair.trainIdx].pt for pair in plain], np.float32)
    tilt, fits = cv2.findHomography(source, target, cv2.USAC_MAGSAC, 3 * NOISE)
    if tilt is None or fits.sum() < MIN_LANDMARKS:
        return None
    source, target = source[fits[:, 0] > 0], target[fits[:, 0] > 0]
    span = cv2.contourArea(cv2.convexHull(source)) / greys[0].size
    if span < FOR_A_SHIFT or np.median(np.linalg.norm(target - source, axis=1)) < NOISE:
        return None
    if span < FOR_A_TILT:
        shift, _ = cv2.estimateAffinePartial2D(source, target)
        tilt = np.zeros((3, 3)) if shift is None else np.vstack([shift, [0, 0, 1]])
    if not plausible(np.asarray(tilt, np.float64), *greys[0].shape):
        return None
    zoom = np.diag([scale, scale, 1])
    return np.asarray(np.linalg.inv(zoom) @ tilt @ zoom, np.float64)


def plausible(move: Move, height: int, width: int) -> bool:
    """Pieces that look alike can be matched into a move that folds the picture up."""
    corners = np.array([(0, 0, 1), (width, 0, 1), (width, height, 1), (0, height, 1)]) @ move.T
    if not (corners[:, 2] > 0).all():
        return False
    outline = (corners[:, :2] / corners[:, 2:]).astype(np.float32)
    area = cv2.contourArea(outline, oriented=True) / (width * height)
    return bool(cv2.isContourConvex(outline) and 1 / RESIZED < area < RESIZED)


def moved(point: tuple[float, float], move: Move) -> tuple[float, float]:
    x, y, depth = (move @ (*point, 1)).tolist()
    return x / depth, y / depth

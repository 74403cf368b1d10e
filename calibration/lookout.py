"""Notices that the camera has moved or changed, and works out where the table is now."""

from math import dist

import cv2
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from basics.errors import BadInput
from calibration.plane import Plane, require_table
from calibration.tags import ENOUGH_TAGS, Pixels, corner_tags, grey, is_mirrored, size_of
from calibration.zones import Polygon, area, middle

EVERY = 1.0  # seconds
GLANCE = 120  # cells across the picture
CHANGE = 16  # of 255
STIRRED = 4  # cells
MOVED = 0.004  # of the picture

# Without tags, whatever is on the table serves as landmarks.
LANDMARK_WIDTH = 640  # pixels
AGREEING = 30  # landmarks
SPREAD = 0.25  # of the picture's area, so that a board being slid is not taken for a bump
PATIENCE = 5  # looks, after which a table that has changed too much is learned afresh

_Landmarks = tuple[NDArray[np.float32], Pixels]


class Lookout:
    """While the picture stays as it was, it costs one small comparison a second."""

    def __init__(self) -> None:
        self._known: tuple[Plane, tuple[int, ...]] | None = None
        self._looked = float("-inf")
        self._glance = np.zeros((0, 0), np.uint8)
        self._landmarks: _Landmarks | None = None
        self._lost = 0

    def see(self, plane: Plane, camera: str, picture: Pixels, seconds: float) -> Plane:
        """The plane as it is now. One that cannot be mended comes back as it was."""
        is_new = self._known != (plane, picture.shape)
        if not is_new and seconds - self._looked < EVERY:
            return plane
        self._known, self._looked, glance = (plane, picture.shape), seconds, _glance(picture)
        if is_new:
            self._landmarks = None
        elif np.count_nonzero(cv2.absdiff(glance, self._glance) > CHANGE) < STIRRED:
            return plane
        self._glance = glance
        fits = plane.fits(camera, size_of(picture))
        if plane.tags:
            tags = corner_tags(picture)
            if is_mirrored(picture, tags):
                return replace(plane, mirrored=not plane.mirrored)
            mended = _by_tags(plane, tags, fits)
        else:
            mended = self._by_landmarks(plane, picture) if fits else None
        if mended or fits:
            return replace(mended or plane, camera=camera, size=size_of(picture))
        return plane

    def _by_landmarks(self, plane: Plane, picture: Pixels) -> Plane | None:
        now = _landmarks(picture)
        pairs = self._landmarks and now and _agreeing(self._landmarks, now)
        if not pairs:
            self._lost += 1
            if self._landmarks is None or self._lost >= PATIENCE:
                self._landmarks, self._lost = now, 0
            return None
        self._lost = 0
        before, after = pairs
        if np.median(np.linalg.norm(np.subtract(before, after), axis=1)) <= MOVED:
            return None
        return _carried(plane, plane, before, after)


def _glance(picture: Pixels) -> Pixels:
    step = max(1, picture.shape[1] // (3 * GLANCE))
    green = np.ascontiguousarray(picture[::step, ::step, 1])
    return np.asarray(cv2.resize(green, (GLANCE, GLANCE), interpolation=cv2.INTER_AREA), np.uint8)


def _by_tags(plane: Plane, seen: dict[int, Polygon], fits: bool) -> Plane | None:
    known = dict(plane.tags)
    if len(seen) < ENOUGH_TAGS:
        return None
    moved = [n for n in seen if dist(middle(seen[n]), middle(known[n])) > MOVED]
    if fits and not moved:
        return None
    if fits and len(seen) - len(moved) >= 2:  # someone has nudged a tag, not the camera
        return replace(plane, tags=tuple((known | {n: seen[n] for n in moved}).items()))
    before, after = (tuple(p for n in seen for p in tags[n]) for tags in (known, seen))
    return _carried(plane, plane if fits else replace(plane, lens=None), before, after)


def _carried(old: Plane, new: Plane, before: Polygon, after: Polygon) -> Plane | None:
    """`new`, with the corners and tags of `old` moved as the points have moved."""
    sources = np.array([old.straightened(point) for point in before])
    move, _ = cv2.findHomography(sources, np.array([new.straightened(point) for point in after]))
    if move is None:
        return None

    def carry(polygon: Polygon) -> Polygon:
        points = np.array([[old.straightened(point) for point in polygon]])
        return tuple(
            new.bent((x, y)) for x, y in cv2.perspectiveTransform(points, move)[0].tolist()
        )

    try:
        require_table(corners := carry(old.corners))
    except BadInput:
        return None
    return replace(new, corners=corners, tags=tuple((n, carry(tag)) for n, tag in old.tags))


def _landmarks(picture: Pixels) -> _Landmarks | None:
    width, height = size_of(picture)
    size = LANDMARK_WIDTH, max(1, LANDMARK_WIDTH * height // width)
    small = cv2.resize(grey(picture), size, interpolation=cv2.INTER_AREA)
    finder = cv2.ORB.create(600, nlevels=2, edgeThreshold=19, fastThreshold=10)
    points, looks = finder.detectAndCompute(small, None)
    if len(points) < AGREEING:
        return None
    return (np.array([p.pt for p in points]) / size).astype(np.float32), np.asarray(looks, np.uint8)


def _agreeing(before: _Landmarks, now: _Landmarks) -> tuple[Polygon, Polygon] | None:
    """The landmarks that have moved as one, or not at all, if they are all over the picture."""
    matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(before[1], now[1])
    if len(matches) < AGREEING:
        return None
    old, new = before[0][[m.queryIdx for m in matches]], now[0][[m.trainIdx for m in matches]]
    move, agree = cv2.findHomography(old, new, cv2.RANSAC, MOVED)
    if move is None or agree.sum() < max(AGREEING, len(matches) / 3):
        return None
    old, new = old[agree.ravel() > 0], new[agree.ravel() > 0]
    if area(_polygon(cv2.convexHull(old).reshape(-1, 2))) < SPREAD:
        return None
    return _polygon(old), _polygon(new)


def _polygon(points: cv2.typing.MatLike) -> Polygon:
    return tuple((x, y) for x, y in points.tolist())

"""Lays the taught pieces over a found one, to tell apart kinds that differ only in their print."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.networks import Floats
from vision.pictures import Picture
from vision.pieces.cut_outs import CutOut

SPAN = 1.6  # piece sizes across a portrait
# Pixels across a portrait: as it is kept and compared, as it is fitted, as it is searched for.
FULL, HALF, ROUGH = 96, 48, 24
ANGLES = range(0, 360, 15)
ZOOMS = 1.15 ** np.arange(-3, 4)
SHIFT = 2  # rough pixels, each way
FITS = 3  # poses that are fitted, for each kind
MAX_SLIDE = 0.13  # portrait widths
SAME_PRINT = 0.8
MAX_COMPARED = 4
PRINT = 0.09  # portrait widths: slower changes than this are light and shade
GRAIN = 0.04  # of the brightness: less contrast than this is no print

_STOP = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_COUNT, 15, 0.002)
_BACKWARDS = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP


def portrait(picture: Picture, x: float, y: float, size: float, pixels: int = FULL) -> Picture:
    """What lies round a point, at the scale of the portraits."""
    side = max(2, round(size * SPAN * pixels / FULL))
    patch = cv2.getRectSubPix(picture, (side, side), (x - 0.5, y - 0.5))
    method = cv2.INTER_AREA if side > pixels else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(patch, (pixels, pixels), interpolation=method), np.uint8)


class Portraits:
    """Taught pieces as squares of blue, green, red and cover, each with its kind's number."""

    def __init__(self, faces: Picture, kinds: NDArray[np.intp]) -> None:
        self.faces, self.kinds = faces, kinds
        self._uniform: dict[int, bool] = {}

    def uniform(self, kind: int) -> bool:
        """Whether the pieces of this kind all bear one print, as tokens do."""
        if kind not in self._uniform:
            own = self.faces[self.kinds == kind]
            first, others = Portraits(own[:1], np.zeros(1, np.intp)), own[1:][-MAX_COMPARED:]
            fits = [first.likeness_of(face, [0])[0] for face in others]
            self._uniform[kind] = bool(fits and min(fits) >= SAME_PRINT)
        return self._uniform[kind]

    def parts(self, a: int, b: int) -> bool:
        """Whether the print tells these two kinds apart."""
        fits = (self.likeness_of(f, (a, b)) for f in self.faces[self.kinds == a][:MAX_COMPARED])
        return all(own >= SAME_PRINT > other for own, other in fits)

    def likeness_of(self, face: Picture, kinds: Sequence[int]) -> Floats:
        picture = np.ascontiguousarray(face[..., :3])
        return self.likeness(picture, FULL / 2, FULL / 2, FULL / SPAN, kinds)

    @staticmethod
    def of(
        pieces: Sequence[CutOut], originals: Sequence[Picture], kinds: Sequence[str], size: float
    ) -> Portraits:
        """`originals` are the pieces' lessons at their own, perhaps finer, resolution."""
        faces = []
        for piece, original in zip(pieces, originals, strict=True):
            zoom, (x, y, w, h) = original.shape[1] / piece.lesson.picture.shape[1], piece.label.box
            face = portrait(original, (x + w / 2) * zoom, (y + h / 2) * zoom, size * zoom)
            cover = np.zeros((FULL, FULL), np.uint8)
            outline = piece.outline * FULL / (SPAN * size) + FULL / 2
            cv2.fillPoly(cover, [cv2.convexHull(outline.round().astype(np.int32))], 1)
            faces.append(np.dstack([face, cv2.erode(cover, np.ones((5, 5), np.uint8))]))
        return Portraits(np.array(faces), np.array([kinds.index(p.label.kind) for p in pieces]))

    def likeness(
        self, picture: Picture, x: float, y: float, size: float, kinds: Sequence[int]
    ) -> Floats:
        """For each of these kinds, how well its best portrait fits there: 1 is a perfect fit."""
        around = portrait(picture, x, y, size, 2 * FULL).astype(np.float32)
        half = _grey(around, FULL)
        poses, windows = _windows(half)
        found = []
        for kind in kinds:
            own = np.flatnonzero(self.kinds == kind)
            turned, covers = (part[own].reshape(-1, ROUGH**2).T for part in self._turned)
            mean_squares = (windows @ covers) ** 2 / covers.sum(0).clip(1)
            spread = np.sqrt((windows**2 @ covers - mean_squares).clip(0) + 1)
            rough = windows @ turned / spread
            best = rough.max(0).reshape(len(own), -1)
            crest = (best >= np.roll(best, 1, 1)) & (best >= np.roll(best, -1, 1))
            fits = [0.0]
            for index in np.argsort(-(best + 2 * crest), axis=None)[:FITS]:
                face, angle = divmod(int(index), len(ANGLES))
                pose = poses[rough[:, index].argmax()] @ _turn(ANGLES[angle], HALF)
                fits.append(_fit(self.faces[own[face]], around, half, pose))
            found.append(max(fits))
        return np.array(found, np.float32)

    @cached_property
    def _turned(self) -> tuple[Floats, Floats]:
        """Every portrait at every angle, small, with no mean and unit length; and their covers."""
        sheets = [
            np.dstack([_grey(face[..., :3], HALF), _smaller(face[..., 3].astype(np.float32), HALF)])
            for face in self.faces
        ]
        turns = [_turn(angle, HALF)[:2] for angle in ANGLES]
        each = [_smaller(cv2.warpAffine(s, t, (HALF, HALF)), ROUGH) for s in sheets for t in turns]
        both = np.array(each).reshape(len(sheets), len(ANGLES), -1, 2)
        grey, covers = both[..., 0], (both[..., 1] > 0.7).astype(np.float32)
        mean = (grey * covers).sum(-1, keepdims=True) / covers.sum(-1, keepdims=True).clip(1)
        grey = (grey - mean) * covers
        return grey / (np.linalg.norm(grey, axis=-1, keepdims=True) + 1), covers


def _windows(half: Floats) -> tuple[list[NDArray[np.float64]], Floats]:
    """The middle of a picture at each zoom and shift: where it lies in `half`, and its pixels."""
    poses, windows = [], []
    side = HALF + 4 * SHIFT
    for zoom in ZOOMS:
        origin = (FULL - 1) / 2 - zoom * (side - 1) / 2
        view = np.array([[zoom, 0, origin], [0, zoom, origin], [0, 0, 1]])
        seen = cv2.warpAffine(half, view[:2], (side, side), flags=_BACKWARDS)
        rough = _smaller(seen, side // 2)
        for row, column in np.ndindex(2 * SHIFT + 1, 2 * SHIFT + 1):
            windows.append(rough[row : row + ROUGH, column : column + ROUGH].ravel())
            poses.append(view @ np.array([[1, 0, 2 * column], [0, 1, 2 * row], [0, 0, 1]]))
    return poses, np.array(windows) - half.mean()


def _fit(face: Picture, around: Floats, half: Floats, pose: NDArray[np.float64]) -> float:
    """Slide a portrait until it fits best, and correlate the print of the two."""
    colours, cover = face[..., :3].astype(np.float32), face[..., 3].astype(np.float32)
    seen = cv2.warpPerspective(half, pose, (HALF, HALF), flags=_BACKWARDS)
    mask = (_smaller(cover, HALF) > 0.7).astype(np.float32)
    slide = _slide(_print(seen, mask), _print(_grey(colours, HALF), mask), mask.astype(np.uint8))
    double = np.array([[2, 0, 0.5], [0, 2, 0.5], [0, 0, 1]])
    fitted = double @ pose @ np.linalg.inv(double @ slide)
    laid = cv2.warpPerspective(around, fitted, (FULL, FULL), flags=_BACKWARDS)
    ours, theirs = (cv2.GaussianBlur(_print(p, cover), (0, 0), 0.9) for p in (colours, laid))
    floor = GRAIN**2 * 3 * cover.sum()
    return float(
        (ours * theirs).sum() / np.sqrt(((ours**2).sum() + floor) * ((theirs**2).sum() + floor))
    )


def _slide(seen: Floats, face: Floats, mask: Picture) -> NDArray[np.generic]:
    """The small change of perspective that lays one over the other, or none if there is none."""
    start = np.eye(3, dtype=np.float32)
    try:
        _, slide = cv2.findTransformECC(
            seen, face, start.copy(), cv2.MOTION_HOMOGRAPHY, _STOP, mask, 3
        )
    except cv2.error:  # nothing to get hold of
        return start
    corners = np.array([[(1, 1), (1, 3), (3, 1), (3, 3)]], np.float32) * HALF / 4
    moved = np.abs(cv2.perspectiveTransform(corners, slide) - corners).max()
    return slide if moved <= MAX_SLIDE * HALF else start


def _print(picture: NDArray[np.generic], cover: Floats) -> Floats:
    """Each pixel against its surroundings on the piece, which takes light and shade out."""
    values = np.asarray(picture, np.float32)
    side = 2 * round(1.7 * PRINT * len(cover)) + 1
    weights = cv2.blur(cover, (side, side)) + 1e-3
    if values.ndim == 3:
        cover, weights = cover[..., None], weights[..., None]
    local = cv2.blur(values * cover, (side, side)) / weights
    return np.asarray((values - local) / (local + 20) * cover, np.float32)


def _turn(angle: float, side: int) -> NDArray[np.float64]:
    turn = cv2.getRotationMatrix2D(((side - 1) / 2,) * 2, float(angle), 1)
    return np.vstack([turn, [0, 0, 1]])


def _grey(picture: NDArray[np.generic], side: int) -> Floats:
    return _smaller(cv2.cvtColor(np.asarray(picture, np.float32), cv2.COLOR_BGR2GRAY), side)


def _smaller(picture: NDArray[np.generic], side: int) -> Floats:
    small = cv2.resize(np.asarray(picture, np.float32), (side, side), interpolation=cv2.INTER_AREA)
    return np.asarray(small, np.float32)

"""Lays the taught pieces over a found one, to tell apart kinds that differ only in their print."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np
from msgspec import Struct
from numpy.lib.stride_tricks import sliding_window_view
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
OTHER_COLOUR = 0.3  # in the log of any one channel
MAX_COMPARED = 4
PRINT = 0.09  # portrait widths: slower changes than this are light and shade
GRAIN = 0.04  # of the brightness: less contrast than this is no print
RIM = 19  # pixels: a print is what lies half of this inside a portrait's edge

_VIEW = HALF + 4 * SHIFT  # pixels across what the windows of one zoom are cut from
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
        self._plain: dict[int, bool] = {}
        self._twins: dict[tuple[int, int], bool] = {}
        self._ready: dict[int, _Face] = {}

    def examples(self, kind: int) -> int:
        return int((self.kinds == kind).sum())

    def plain(self, kind: int) -> bool:
        """Whether this kind has no print, so that only its edge and the table would be fitted."""
        if kind not in self._plain:
            contrasts = [*map(_contrast, self.faces[self.kinds == kind][:MAX_COMPARED])]
            self._plain[kind] = bool(np.median(contrasts) < GRAIN)
        return self._plain[kind]

    def colour_gaps(
        self, picture: Picture, x: float, y: float, size: float, kinds: Sequence[int]
    ) -> dict[int, float]:
        """For each of these kinds, how far the colour there is from its nearest portrait's."""
        seen = _paint(portrait(picture, x, y, size))
        faces = {kind: self.faces[self.kinds == kind][:MAX_COMPARED] for kind in kinds}
        return {
            kind: min(float(np.sqrt(((_paint(face) - seen) ** 2).mean())) for face in own)
            for kind, own in faces.items()
        }

    def uniform(self, kind: int) -> bool:
        """Whether the pieces of this kind all bear one print, as tokens do."""
        if kind not in self._uniform:
            own = self.faces[self.kinds == kind]
            first, others = Portraits(own[:1], np.zeros(1, np.intp)), own[1:][-MAX_COMPARED:]
            same = (first.likeness_of(face, [0])[0] >= SAME_PRINT for face in others)
            self._uniform[kind] = len(others) > 0 and all(same)
        return self._uniform[kind]

    def varied(self, kind: int) -> bool:
        """Whether several pieces of this kind were shown, and they bear no one print."""
        return self.examples(kind) > 1 and not self.uniform(kind)

    def twins(self, a: int, b: int) -> bool:
        """Whether two kinds have one print in two colours, so that its fit cannot part them."""
        pair = min(a, b), max(a, b)
        if pair not in self._twins:
            first, second = (self.faces[np.argmax(self.kinds == kind)] for kind in pair)
            colours = [cv2.mean(face[..., :3], face[..., 3].copy())[:3] for face in (first, second)]
            fits = (self.likeness_of(f, [k])[0] for f, k in ((first, pair[1]), (second, pair[0])))
            coloured = np.ptp(np.log(np.add(colours, 20)), axis=0).max() > OTHER_COLOUR
            self._twins[pair] = bool(coloured and any(fit >= SAME_PRINT for fit in fits))
        return self._twins[pair]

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
        windows = _windows(half)
        found = [
            max([0.0, *(_fit(face, around, half, pose) for face, pose in self._poses(windows, k))])
            for k in kinds
        ]
        return np.array(found, np.float32)

    def _poses(self, windows: Floats, kind: int) -> list[tuple[_Face, NDArray[np.float64]]]:
        """The few portraits of a kind that roughly fit best, and where each would lie."""
        own = np.flatnonzero(self.kinds == kind)
        turned, covers = (part[own].reshape(-1, ROUGH**2).T for part in self._turned)
        mean_squares = (windows @ covers) ** 2 / covers.sum(0).clip(1)
        spread = np.sqrt((windows**2 @ covers - mean_squares).clip(0) + 1)
        rough = windows @ turned / spread
        best = rough.max(0).reshape(len(own), len(ANGLES))
        crest = (best >= np.roll(best, 1, 1)) & (best >= np.roll(best, -1, 1))
        poses = []
        for index in np.argsort(-(best + 2 * crest), axis=None)[:FITS]:
            face, angle = divmod(int(index), len(ANGLES))
            pose = _window_pose(int(rough[:, index].argmax())) @ _turn(ANGLES[angle], HALF)
            poses.append((self._face(own[face]), pose))
        return poses

    def _face(self, index: int) -> _Face:
        if index not in self._ready:
            self._ready[index] = _Face.of(self.faces[index])
        return self._ready[index]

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


class _Cover:
    """Where a portrait shows its piece."""

    def __init__(self, cover: Floats, channels: int) -> None:
        self._blur = (2 * round(1.7 * PRINT * len(cover)) + 1,) * 2
        self.cover = np.asarray(cv2.merge([cover] * channels), np.float32)
        self._weights = cv2.blur(self.cover, self._blur) + 1e-3

    def print_of(self, picture: NDArray[np.generic]) -> Floats:
        """Each pixel against its surroundings on the piece, which takes light and shade out."""
        values = np.asarray(picture, np.float32)
        local = cv2.blur(values * self.cover, self._blur) / self._weights
        return np.asarray((values - local) / (local + 20) * self.cover, np.float32)


class _Face(Struct, frozen=True):
    """A portrait's cover and print: small and grey to be fitted, and in full to be compared."""

    half_cover: _Cover
    half_print: Floats
    cover: _Cover
    print: Floats

    @staticmethod
    def of(face: Picture) -> _Face:
        colours, cover = face[..., :3].astype(np.float32), face[..., 3].astype(np.float32)
        half, full = _Cover((_smaller(cover, HALF) > 0.7).astype(np.float32), 1), _Cover(cover, 3)
        return _Face(half, half.print_of(_grey(colours, HALF)), full, _soft(full.print_of(colours)))


def _paint(face: Picture) -> NDArray[np.float64]:
    """The log of the colour in a portrait's middle."""
    middle = face[FULL // 2 - RIM // 2 :, FULL // 2 - RIM // 2 :, :3][:RIM, :RIM]
    return np.asarray(np.log(np.median(middle, (0, 1)) + 20))


def _contrast(face: Picture) -> float:
    """The strength of a portrait's print, well inside its edge."""
    inside = cv2.erode(
        face[..., 3].copy(), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (RIM, RIM))
    )
    cover = _Cover(inside.astype(np.float32), 3)
    return float(
        np.sqrt((_soft(cover.print_of(face[..., :3])) ** 2).sum() / (cover.cover.sum() + 1))
    )


def _windows(half: Floats) -> Floats:
    """The pixels of the middle of a picture, at each zoom and shift."""
    seen = (cv2.warpAffine(half, _view(z)[:2], (_VIEW, _VIEW), flags=_BACKWARDS) for z in ZOOMS)
    rough = np.array([_smaller(each, _VIEW // 2) for each in seen]) - half.mean()
    return np.asarray(sliding_window_view(rough, (1, ROUGH, ROUGH)).reshape(-1, ROUGH**2))


def _view(zoom: float) -> NDArray[np.float64]:
    origin = (FULL - 1) / 2 - zoom * (_VIEW - 1) / 2
    return np.array([[zoom, 0, origin], [0, zoom, origin], [0, 0, 1]])


def _window_pose(window: int) -> NDArray[np.float64]:
    """Where one of the windows lies in the picture."""
    zoom, row, column = np.unravel_index(window, (len(ZOOMS), 2 * SHIFT + 1, 2 * SHIFT + 1))
    return np.asarray(_view(ZOOMS[zoom]) @ [[1, 0, 2 * column], [0, 1, 2 * row], [0, 0, 1]])


def _fit(face: _Face, around: Floats, half: Floats, pose: NDArray[np.float64]) -> float:
    """Slide a portrait until it fits best, and correlate the print of the two."""
    seen = cv2.warpPerspective(half, pose, (HALF, HALF), flags=_BACKWARDS)
    mask = face.half_cover.cover.astype(np.uint8)
    slide = _slide(face.half_cover.print_of(seen), face.half_print, mask)
    double = np.array([[2, 0, 0.5], [0, 2, 0.5], [0, 0, 1]])
    fitted = double @ pose @ np.linalg.inv(double @ slide)
    laid = cv2.warpPerspective(around, fitted, (FULL, FULL), flags=_BACKWARDS)
    ours, theirs = face.print.ravel(), _soft(face.cover.print_of(laid)).ravel()
    floor = GRAIN**2 * face.cover.cover.sum()
    return float(ours @ theirs / np.sqrt((ours @ ours + floor) * (theirs @ theirs + floor)))


def _soft(picture: Floats) -> Floats:
    return np.asarray(cv2.GaussianBlur(picture, (0, 0), 0.9), np.float32)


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


def _turn(angle: float, side: int) -> NDArray[np.float64]:
    turn = cv2.getRotationMatrix2D(((side - 1) / 2,) * 2, float(angle), 1)
    return np.vstack([turn, [0, 0, 1]])


def _grey(picture: NDArray[np.generic], side: int) -> Floats:
    return _smaller(cv2.cvtColor(np.asarray(picture, np.float32), cv2.COLOR_BGR2GRAY), side)


def _smaller(picture: NDArray[np.generic], side: int) -> Floats:
    small = cv2.resize(np.asarray(picture, np.float32), (side, side), interpolation=cv2.INTER_AREA)
    return np.asarray(small, np.float32)

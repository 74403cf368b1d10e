"""A taught set of pieces, and finding them in a picture."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from math import dist, sqrt
from statistics import median

import cv2
import numpy as np
from msgspec import Struct

from vision.networks import Floats, peaks, resized
from vision.pictures import Picture
from vision.pieces.features import STRIDE, describe
from vision.pieces.head import CENTRE, Head, learn
from vision.pieces.lessons import Label, Lesson
from vision.pieces.rehearsal import TILE, rehearse
from vision.sighting import Piece

WORKING_SIZES = (48, 96)  # pixels: pictures are scaled until a piece is within this range
PRACTICE_PIXELS = 14_000_000
SEARCH_TILE = 1024  # pixels: a larger picture is searched in parts, which bounds the memory
SAME_PIECE = 0.6  # of the narrower side, between two centres
LOOK = 2.2  # piece sizes across a second look
ANGLES = (0, 70, 145, 215, 290)

# Probabilities.
WORTH_A_LOOK = 0.35
FOUND = 0.7  # on average over the looks
SURE = 0.8  # of one kind, in every look


class PieceSet(Struct, frozen=True, eq=False):
    lessons: tuple[Lesson, ...]
    size: float
    """The usual piece's size in the lessons, in pixels."""
    head: Head

    @property
    def kinds(self) -> list[str]:
        return _kinds(self.lessons)

    def find(
        self,
        picture: Picture,
        size: float | None = None,
        wanted: Callable[[float, float], bool] = lambda x, y: True,
    ) -> list[Piece]:
        """The pieces in a picture where the usual one is `size` pixels, or as it was taught."""
        size = size or self.size
        working = _working(self.size)
        scaled, scale = resized(picture, working / size), working / size
        kinds, (height, width) = self.kinds, picture.shape[:2]
        kept: list[tuple[tuple[float, float], float, Piece]] = []
        for _, x, y, shape in sorted(self._peaks(scaled), key=lambda peak: -peak[0]):
            centre, (w, h) = (x / scale, y / scale), (shape * size).tolist()
            if not wanted(*centre):  # spares the second look
                continue
            if any(dist(centre, c) <= SAME_PIECE * min(w, h, narrow) for c, narrow, _ in kept):
                continue
            looks = self._turned_looks(scaled, x, y)
            kind, found = int(looks[:, 1:].sum(0).argmax()), 1 - looks[:, 0]
            if found.mean() >= FOUND:
                left, top = max(0, round(centre[0] - w / 2)), max(0, round(centre[1] - h / 2))
                right, bottom = min(width, centre[0] + w / 2), min(height, centre[1] + h / 2)
                box = left, top, round(right - left), round(bottom - top)
                sure = bool(looks[:, kind + 1].min() >= SURE)
                kept.append((centre, min(w, h), Piece(kinds[kind], box, sure)))
        return sorted((piece for *_, piece in kept), key=lambda piece: piece.box[1::-1])

    def _peaks(self, picture: Picture) -> Iterator[tuple[float, float, float, Floats]]:
        """Each likely centre: its odds, its place, and its box in piece sizes."""
        working = _working(self.size)
        odds, shapes = self._survey(picture, working)
        piece = 1 - odds[..., 0]
        heat = np.asarray(cv2.GaussianBlur(piece, (0, 0), 0.12 * working / STRIDE), np.float32)
        reach = max(1, round(CENTRE * working / STRIDE))
        for row, column in peaks(heat, WORTH_A_LOOK):
            top, left = max(0, row - reach), max(0, column - reach)
            around = piece[top : row + reach + 1, left : column + reach + 1]
            middle = (np.indices(around.shape) * around).sum((1, 2)) / around.sum()
            y, x = (middle + np.array([top, left]) + 1 / 4) * STRIDE
            if x < picture.shape[1] and y < picture.shape[0]:
                yield float(heat[row, column]), x, y, shapes[row, column]

    def _turned_looks(self, picture: Picture, x: float, y: float) -> Floats:
        """The odds of table and of each kind at several angles: a guess fails at some of them."""
        working = _working(self.size)
        cells = 2 * round(LOOK * working / STRIDE / 2)
        middle, looks = (cells // 2 + 1 / 4) * STRIDE, []
        for angle in ANGLES:
            turn = cv2.getRotationMatrix2D((float(x), float(y)), angle, 1)
            turn[:, 2] += middle - np.array([x, y])
            crop = cv2.warpAffine(
                picture, turn, (cells * STRIDE,) * 2, borderMode=cv2.BORDER_REPLICATE
            )
            looks.append(describe(np.asarray(crop, np.uint8), working)[cells // 2, cells // 2])
        return self.head.judge(np.array(looks))[0]

    def _survey(self, picture: Picture, working: float) -> tuple[Floats, Floats]:
        rows, columns = (-(-side // STRIDE) for side in picture.shape[:2])
        odds = np.zeros((rows, columns, len(self.kinds) + 1), np.float32)
        shapes = np.zeros((rows, columns, 2), np.float32)
        step, margin = SEARCH_TILE // STRIDE, 2 * round(0.7 * working / STRIDE)
        for row, column in np.ndindex(-(-rows // step), -(-columns // step)):
            top, left = row * step, column * step
            y, x = max(0, top - margin), max(0, left - margin)
            bottom, right = min(rows, top + step), min(columns, left + step)
            part = picture[
                y * STRIDE : (bottom + margin) * STRIDE, x * STRIDE : (right + margin) * STRIDE
            ]
            judged = self.head.judge(describe(part, working))
            for whole, cells in zip((odds, shapes), judged, strict=True):
                whole[top:bottom, left:right] = cells[top - y : bottom - y, left - x : right - x]
        return odds, shapes


def teach(lessons: Sequence[Lesson]) -> PieceSet:
    size = median(sqrt(x.box[2] * x.box[3]) for lesson in lessons for x in lesson.labels if x.kind)
    working = _working(size)
    scaled = [_scaled(lesson, working / size) for lesson in lessons]
    practice = rehearse(scaled, working, round(PRACTICE_PIXELS / (TILE * working) ** 2))
    return PieceSet(tuple(lessons), size, learn(practice, _kinds(lessons), working))


def _kinds(lessons: Sequence[Lesson]) -> list[str]:
    return sorted({label.kind for lesson in lessons for label in lesson.labels if label.kind})


def _working(size: float) -> float:
    return min(max(size, WORKING_SIZES[0]), WORKING_SIZES[1])


def _scaled(lesson: Lesson, scale: float) -> Lesson:
    labels = []
    for label in lesson.labels:
        x, y, w, h = (round(value * scale) for value in label.box)
        labels.append(Label(label.kind, (x, y, max(6, w), max(6, h))))
    return Lesson(resized(lesson.picture, scale), tuple(labels))

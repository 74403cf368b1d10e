"""Makes many practice pictures from a few lessons: turned, crowded, relit, and on other tables."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import TypeAlias

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from vision.networks import resized
from vision.pictures import Picture
from vision.pieces.cut_outs import CutOut
from vision.pieces.lessons import Label, Lesson
from vision.pieces.surroundings import other_table, relit, stray_thing

TILE = 5  # piece sizes across one practice picture
LURE_CELLS = 4  # across a piece
UPRIGHT = 0.5  # the share of pictures whose pieces are left nearly as they were shown
# Between two centres, in the pieces' widths and heights.
APART = 0.92
OVERLAPPING = 0.5

_Move: TypeAlias = NDArray[np.float64]
_DIAMOND = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)], np.float32) * 0.55


def rehearse(
    lessons: Sequence[Lesson], pieces: Sequence[CutOut], size: float, pixels: int
) -> Iterator[Lesson]:
    rng, side = np.random.default_rng(len(lessons)), 16 * round(TILE * size / 16)
    by_kind: dict[str, list[CutOut]] = {}
    for piece in pieces:
        by_kind.setdefault(piece.label.kind, []).append(piece)
    kinds = list(by_kind.values())
    areas = np.array([lesson.picture.size for lesson in lessons])
    lures = {lesson: _lures(lesson, size) for lesson in lessons}
    tables = {x: np.median(x.picture[::8, ::8], axis=(0, 1)).tolist() for x in lessons}
    for index in range(pixels // side**2):
        upright = rng.random() < UPRIGHT
        if index % 2:
            lesson = lessons[rng.choice(len(lessons), p=areas / areas.sum())]
            move = _move(
                _aim(lesson, lures[lesson], rng),
                rng.uniform(0.3 * side, 0.7 * side, 2),
                upright,
                rng,
            )
            picture, labels = _window(lesson, move, pieces, side, tables[lesson])
        else:
            picture, labels = other_table(side, size, rng), []
        for _ in range(rng.choice([0, 1, 4])):
            layer, shows = stray_thing(side, size, rng)
            if not any(_part(shows, label).any() for label in labels):
                cv2.copyTo(layer, shows.view(np.uint8), picture)
        nearest = OVERLAPPING if rng.random() < 0.5 else APART
        places = _places(side, size, rng.choice([0, 0, 6, 18]) if index % 2 else 22, rng)
        kind = kinds[rng.integers(len(kinds))]
        for place in places:
            if rng.random() < 0.6:  # like pieces often stand together
                kind = kinds[rng.integers(len(kinds))]
            piece = kind[rng.integers(len(kind))]
            move = _move(np.array(piece.cover.shape[::-1]) / 2, place, upright, rng)
            _put_down(picture, labels, piece, move, nearest, rng)
        yield Lesson(relit(picture, rng), tuple(labels))


def _places(side: int, size: float, count: int, rng: Generator) -> NDArray[np.float64]:
    """Some of them in clumps. From the top down, as nearer pieces hide those behind them."""
    places = rng.uniform(0, side, (count, 2))
    for index in np.flatnonzero(rng.random(count) < 0.4):
        places[index] = places[index - 1] + rng.normal(0, 0.7 * size, 2)
    return places[places[:, 1].argsort()]


def _move(
    source: NDArray[np.floating], target: NDArray[np.floating], upright: bool, rng: Generator
) -> _Move:
    angle = rng.normal(0, 6) if upright else rng.uniform(0, 360)
    turn = cv2.getRotationMatrix2D((0, 0), angle, float(np.exp(rng.normal(0, 0.14))))[:, :2]
    turn = turn @ (np.eye(2) + rng.normal(0, 0.04, (2, 2)))
    return np.column_stack([turn, target - turn @ source])


def _moved(label: Label, piece: CutOut | None, centre: NDArray[np.floating], move: _Move) -> Label:
    """The box keeps the room that its teacher left around the piece."""
    outline = _DIAMOND * label.box[2:] if piece is None else piece.outline
    across, down = move[:, :2] @ outline.T
    room = (label.box[2] / _span(outline[:, 0]) + label.box[3] / _span(outline[:, 1])) / 2
    width, height = _span(across) * room, _span(down) * room
    x, y = (move @ (*centre, 1)).tolist()
    box = round(x - width / 2), round(y - height / 2), round(width) + 1, round(height) + 1
    return Label(label.kind, box)


def _span(values: NDArray[np.floating]) -> float:
    return float(values.max() - values.min())


def _lures(lesson: Lesson, size: float) -> NDArray[np.float64]:
    """A map of what stands out although it is no piece, as a running total of its cells."""
    small = resized(lesson.picture, LURE_CELLS / size).astype(np.float32)
    contrast = np.abs(small - cv2.blur(small, (2 * LURE_CELLS + 1,) * 2)).max(2)
    for x, y, w, h in (np.array(label.box) * LURE_CELLS / size for label in lesson.labels):
        contrast[max(0, int(y) - 2) : int(y + h) + 3, max(0, int(x) - 2) : int(x + w) + 3] = 0
    return np.cumsum(contrast**3 + 1, dtype=float).reshape(contrast.shape)


def _aim(lesson: Lesson, lures: NDArray[np.float64], rng: Generator) -> NDArray[np.float64]:
    """At a piece, at something that might be taken for one, or anywhere."""
    size, chance = np.array(lesson.picture.shape[1::-1]), rng.random()
    if lesson.labels and chance < 0.35:
        return _centre(lesson.labels[rng.integers(len(lesson.labels))])
    if chance < 0.85:
        odds = lures.ravel()
        row, column = divmod(int(odds.searchsorted(rng.random() * odds[-1])), lures.shape[1])
        return np.asarray(size * (column, row) / lures.shape[::-1])
    return rng.uniform(0, size)


def _window(
    lesson: Lesson, move: _Move, pieces: Sequence[CutOut], side: int, table: list[float]
) -> tuple[Picture, list[Label]]:
    """A part of a lesson, with the labels in and near it. Beyond its edge is the table's colour."""
    picture = cv2.warpAffine(lesson.picture, move, (side, side), borderValue=table)
    own = {piece.label: piece for piece in pieces if piece.lesson is lesson}
    boxes = np.array([label.box for label in lesson.labels]).reshape(-1, 4)
    centres = (boxes[:, :2] + boxes[:, 2:] / 2) @ move[:, :2].T + move[:, 2]
    near = np.abs(centres - side / 2).max(1) < side / 2 + 2 * boxes[:, 2:].max(1)
    labels = [_moved(x, own.get(x), _centre(x), move) for x in compress(lesson.labels, near)]
    return np.asarray(picture, np.uint8), labels


def _centre(label: Label) -> NDArray[np.float64]:
    x, y, w, h = label.box
    return np.array([x + w / 2, y + h / 2])


def _part(mask: NDArray[np.bool_], label: Label) -> NDArray[np.bool_]:
    x, y, w, h = label.box
    return mask[max(0, y) : max(0, y + h), max(0, x) : max(0, x + w)]


def _put_down(
    picture: Picture,
    labels: list[Label],
    piece: CutOut,
    move: _Move,
    nearest: float,
    rng: Generator,
) -> None:
    label = _moved(piece.label, piece, np.array(piece.cover.shape[::-1]) / 2, move)
    centre = _centre(label)
    if labels:
        boxes = np.array([other.box for other in labels])
        room = (boxes[:, 2:] + label.box[2:]) / 2
        if np.hypot(*((boxes[:, :2] + boxes[:, 2:] / 2 - centre) / room).T).min() < nearest:
            return
    reach = 0.7 * max(label.box[2:])
    left, top = (max(0, int(value - reach)) for value in centre)
    right, bottom = (max(0, int(value + reach)) for value in centre)
    under = picture[top:bottom, left:right]
    if under.size == 0:
        return
    move[:, 2] -= left, top
    size = under.shape[1], under.shape[0]
    cover = cv2.warpAffine(piece.cover, move, size)
    face = cv2.convertScaleAbs(cv2.warpAffine(piece.picture, move, size), None, rng.normal(1, 0.06))
    move[:, 2] += rng.normal(0, 0.05 * label.box[2], 2)
    shadow = cv2.blur(cv2.warpAffine(piece.cover, move, size), (5, 5)) * rng.uniform(0, 0.4)
    shaded = cv2.blendLinear(under, np.zeros_like(under), 1 - shadow, shadow)
    under[:] = cv2.blendLinear(shaded, face, 1 - cover, cover)
    labels.append(label)

"""Makes many practice pictures from a few lessons: turned, crowded, relit, and on other tables."""

from collections.abc import Iterator, Sequence
from itertools import compress, product
from math import ceil, cos, exp, hypot, radians, sin
from typing import TypeAlias, TypeVar

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from vision.networks import resized
from vision.pictures import Picture
from vision.pieces.cut_outs import CutOut
from vision.pieces.lessons import Label, Lesson
from vision.pieces.surroundings import other_table, own_light, relit, strew

TILE = 6  # piece sizes across one practice picture
LURE_CELLS = 4  # across a piece
CROWD = 50  # pieces that are tried on a made-up table
PASTED = 0, 10, 25, 40  # and on a part of a lesson
REAL = 0.6  # the share of pictures that show a part of a lesson
ZOOM = 0.12  # the usual change of a piece's size
UPRIGHT = 0.5  # the share of pictures whose pieces are left nearly as they were shown
# Between two centres, in the pieces' widths and heights.
APART = 0.92
OVERLAPPING = 0.5

T = TypeVar("T")
_Move: TypeAlias = NDArray[np.float64]
_DIAMOND = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)], np.float32) * 0.55


def practice_side(size: float) -> int:
    """Pixels across a practice picture, for pieces of this size."""
    return 16 * round(TILE * size / 16)


def rehearse(
    lessons: Sequence[Lesson], pieces: Sequence[CutOut], size: float, count: int
) -> Iterator[Lesson]:
    """`count` practice pictures, in which the usual piece is `size` pixels."""
    rng, side = np.random.default_rng(len(lessons)), practice_side(size)
    by_kind: dict[str, list[CutOut]] = {}
    for piece in pieces:
        by_kind.setdefault(piece.label.kind, []).append(piece)
    kinds = list(by_kind.values())
    areas = np.array([lesson.picture.size for lesson in lessons])
    lures = {lesson: _lures(lesson, size) for lesson in lessons}
    tables = {x: np.median(x.picture[::8, ::8], axis=(0, 1)).tolist() for x in lessons}
    shown: dict[str, list[tuple[Lesson, Label]]] = {}
    for lesson in lessons:
        for label in (label for label in lesson.labels if label.kind):
            shown.setdefault(label.kind, []).append((lesson, label))
    examples = [*shown.values()]
    # The more pieces the lessons have, the more there is to learn from them where they lie.
    at_a_piece = np.interp(sum(map(len, examples)), (10, 200), (0.25, 0.7))
    for index in range(count):
        upright = rng.random() < UPRIGHT
        if real := int((index + 1) * REAL) > int(index * REAL):
            if rng.random() < at_a_piece:
                lesson, label = _one_of(_one_of(examples, rng), rng)
                aim = _centre(label)
            else:
                lesson = lessons[rng.choice(len(lessons), p=areas / areas.sum())]
                aim = _aim(lesson, lures[lesson], rng)
            move = _move(aim, rng.uniform(0.3 * side, 0.7 * side, 2), upright, rng)
            picture, labels = _window(lesson, move, pieces, side, tables[lesson])
        else:
            picture, labels = other_table(side, size, rng), []
        things = _one_of((0, 0, 1, 3) if real else (0, 2, 4, 6), rng)
        strew(picture, things, size, [label.box for label in labels], rng)
        nearest = OVERLAPPING if rng.random() < 0.5 else APART
        pasted = _one_of(PASTED, rng) if real else CROWD - 5 * things
        kind = _one_of(kinds, rng)
        for place in _places(side, size, pasted, rng):
            if rng.random() < 0.6:  # like pieces often stand together
                kind = _one_of(kinds, rng)
            piece = _one_of(kind, rng)
            move = _move(np.array(piece.cover.shape[::-1]) / 2, place, upright, rng)
            _put_down(picture, labels, piece, move, nearest, rng)
        yield Lesson(relit(picture, rng), tuple(labels))


def as_shown(lessons: Sequence[Lesson], size: float, most: int) -> list[Lesson]:
    """The lessons cut up like practice pictures, and otherwise unchanged: at `most` so many."""
    side = practice_side(size)
    corners = [
        (lesson, left, top)
        for lesson in lessons
        if min(lesson.picture.shape[:2]) >= side
        for top, left in product(*(_starts(length, side) for length in lesson.picture.shape[:2]))
    ]
    parts = []
    for index in np.random.default_rng(0).permutation(len(corners))[:most]:
        lesson, left, top = corners[index]
        labels = (
            Label(x.kind, (x.box[0] - left, x.box[1] - top, *x.box[2:])) for x in lesson.labels
        )
        picture = lesson.picture[top : top + side, left : left + side].copy()
        parts.append(Lesson(picture, tuple(labels)))
    return parts


def _starts(length: int, side: int) -> list[int]:
    return [round(start) for start in np.linspace(0, length - side, ceil(length / side))]


def _one_of(things: Sequence[T], rng: Generator) -> T:
    return things[int(rng.random() * len(things))]


def _places(side: int, size: float, count: int, rng: Generator) -> NDArray[np.float64]:
    """Some of them in clumps. From the top down, as nearer pieces hide those behind them."""
    places = rng.uniform(0, side, (count, 2))
    for index in np.flatnonzero(rng.random(count) < 0.4):
        places[index] = places[index - 1] + rng.normal(0, 0.7 * size, 2)
    return places[places[:, 1].argsort()]


def _move(
    source: NDArray[np.floating], target: NDArray[np.floating], upright: bool, rng: Generator
) -> _Move:
    angle = radians(rng.normal(0, 6) if upright else rng.uniform(0, 360))
    zoom = exp(rng.normal(0, ZOOM))
    along, across = zoom * cos(angle), zoom * sin(angle)
    move = np.array([[along, across, 0], [-across, along, 0]]) + rng.normal(0, 0.04, (2, 3))
    move[:, 2] = target - move[:, :2] @ source
    return np.asarray(move)


def _moved(label: Label, piece: CutOut | None, centre: NDArray[np.floating], move: _Move) -> Label:
    """The box keeps the room that its teacher left around the piece."""
    outline = _DIAMOND * label.box[2:] if piece is None else piece.outline
    was, now = _spans(outline), _spans(outline @ move[:, :2].T)
    room = (label.box[2] / was[0] + label.box[3] / was[1]) / 2
    width, height = now[0] * room, now[1] * room
    x, y = (move @ (*centre, 1)).tolist()
    box = round(x - width / 2), round(y - height / 2), max(1, round(width)), max(1, round(height))
    return Label(label.kind, box)


def _spans(points: NDArray[np.floating]) -> list[float]:
    return [max(values) - min(values) for values in points.T.tolist()]


def _lures(lesson: Lesson, size: float) -> NDArray[np.float64]:
    """A map of what stands out although it is no piece, as a running total of its cells."""
    small = resized(lesson.picture, LURE_CELLS / size).astype(np.float32)
    contrast = np.abs(small - cv2.blur(small, (2 * LURE_CELLS + 1,) * 2)).max(2)
    for x, y, w, h in (np.array(label.box) * LURE_CELLS / size for label in lesson.labels):
        contrast[max(0, int(y) - 2) : int(y + h) + 3, max(0, int(x) - 2) : int(x + w) + 3] = 0
    return np.cumsum(contrast**3 + 1, dtype=float).reshape(contrast.shape)


def _aim(lesson: Lesson, lures: NDArray[np.float64], rng: Generator) -> NDArray[np.float64]:
    """At something that might be taken for a piece, or anywhere."""
    size = np.array(lesson.picture.shape[1::-1])
    if rng.random() < 0.75:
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
    x, y, w, h = label.box
    for left, top, across, down in (other.box for other in labels):
        sideways = (2 * (left - x) + across - w) / (across + w)
        if hypot(sideways, (2 * (top - y) + down - h) / (down + h)) < nearest:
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
    face = cv2.transform(cv2.warpAffine(piece.picture, move, size), own_light(rng))
    move[:, 2] += rng.normal(0, 0.05 * label.box[2], 2)
    shadow = cv2.blur(cv2.warpAffine(piece.cover, move, size), (5, 5)) * rng.uniform(0, 0.4)
    shaded = cv2.blendLinear(under, np.zeros_like(under), 1 - shadow, shadow)
    under[:] = cv2.blendLinear(shaded, face, 1 - cover, cover)
    labels.append(label)

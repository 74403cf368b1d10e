"""Makes many practice pictures from a few lessons: turned, relit, and on other tables."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import cv2
import numpy as np
from msgspec import Struct
from numpy.random import Generator
from numpy.typing import NDArray

from vision.networks import Floats
from vision.pictures import Picture
from vision.pieces.lessons import Label, Lesson

TILE = 5  # piece sizes across one practice picture
MAX_CUT_OUTS = 150
UPRIGHT = 0.3  # the share of pieces that are left nearly as they were shown

_Move: TypeAlias = NDArray[np.float64]


class _CutOut(Struct, frozen=True):
    kind: str
    picture: Picture
    cover: Floats
    outline: Floats
    """Around its own centre."""


def rehearse(lessons: Sequence[Lesson], size: float, count: int) -> Iterator[Lesson]:
    rng, side = np.random.default_rng(0), 16 * round(TILE * size / 16)
    cv2.setRNGSeed(0)
    shown = [(lesson, label) for lesson in lessons for label in lesson.labels if label.kind]
    by_kind: dict[str, list[_CutOut]] = {label.kind: [] for _, label in shown}
    outlines: dict[Label, Floats] = {}
    for lesson, label in shown:
        if len(by_kind[label.kind]) <= MAX_CUT_OUTS // len(by_kind):
            by_kind[label.kind].append(_cut_out(lesson.picture, label))
            outlines[label] = by_kind[label.kind][-1].outline
    kinds = list(by_kind.values())
    for index in range(count):
        if index % 2:
            picture, labels = _window(lessons[int(rng.integers(len(lessons)))], outlines, side, rng)
        else:
            picture, labels = _other_table(side, size, rng), []
        for _ in range(rng.choice([0, 2, 5])):
            _not_a_piece(picture, labels, size, rng)
        for _ in range(rng.choice([0, 8, 30]) if index % 2 else 30):
            cut_outs = kinds[rng.integers(len(kinds))]
            _put_down(picture, labels, cut_outs[rng.integers(len(cut_outs))], rng)
        yield Lesson(_relit(picture, rng), tuple(labels))


def _cut_out(picture: Picture, label: Label) -> _CutOut:
    """The piece without the table around it, or where that fails the oval in its box."""
    x, y, w, h = label.box
    margin = max(4, min(w, h) // 4)
    size, centre = (w + 2 * margin, h + 2 * margin), (x + (w - 1) / 2, y + (h - 1) / 2)
    patch = np.asarray(cv2.getRectSubPix(picture, size, centre), np.uint8)
    middle = size[0] // 2, size[1] // 2
    mask = np.full(patch.shape[:2], cv2.GC_BGD, np.uint8)
    mask[margin:-margin, margin:-margin] = cv2.GC_PR_BGD
    cv2.ellipse(mask, middle, (w // 2, h // 2), 0, 0, 360, cv2.GC_PR_FGD, -1)
    oval = mask == cv2.GC_PR_FGD
    cv2.ellipse(mask, middle, (w // 6, h // 6), 0, 0, 360, cv2.GC_FGD, -1)
    models = np.zeros((2, 1, 65))
    cv2.grabCut(patch, mask, (0, 0, 1, 1), models[0], models[1], 2, cv2.GC_INIT_WITH_MASK)
    outline = _largest_outline(mask % 2 == 1)
    _, _, found_w, found_h = cv2.boundingRect(outline)
    if found_w < 0.75 * w or found_h < 0.75 * h:
        outline = _largest_outline(oval)
    cover = np.zeros(mask.shape, np.float32)
    cv2.fillPoly(cover, [outline], 1)
    around = (outline[:, 0] - np.array(size) / 2).astype(np.float32)
    return _CutOut(label.kind, patch, np.asarray(cv2.GaussianBlur(cover, (3, 3), 0.6)), around)


def _largest_outline(mask: NDArray[np.bool_]) -> NDArray[np.int32]:
    outlines, _ = cv2.findContours(
        mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    return np.asarray(max(outlines, key=cv2.contourArea), np.int32)


def _move(source: Sequence[float], target: Sequence[float], rng: Generator) -> _Move:
    angle = rng.normal(0, 8) if rng.random() < UPRIGHT else rng.uniform(0, 360)
    turn = cv2.getRotationMatrix2D((0, 0), angle, float(np.exp(rng.normal(0, 0.12))))[:, :2]
    turn = turn @ (np.eye(2) + rng.normal(0, 0.04, (2, 2)))
    return np.column_stack([turn, target - turn @ np.asarray(source)])


def _moved(kind: str, outline: NDArray[np.floating], move: _Move) -> Label:
    points = outline @ move[:, :2].T + move[:, 2]
    (left, top), (right, bottom) = points.min(0), points.max(0)
    return Label(kind, (round(left), round(top), round(right - left) + 1, round(bottom - top) + 1))


def _window(
    lesson: Lesson, outlines: dict[Label, Floats], side: int, rng: Generator
) -> tuple[Picture, list[Label]]:
    height, width = lesson.picture.shape[:2]
    centre = rng.uniform(0, (width, height))
    if lesson.labels and rng.random() < 0.6:
        centre = _centre(lesson.labels[rng.integers(len(lesson.labels))])
    move = _move(centre.tolist(), rng.uniform(0.3 * side, 0.7 * side, 2).tolist(), rng)
    table = np.median(lesson.picture[::8, ::8], axis=(0, 1)).tolist()
    picture = cv2.warpAffine(lesson.picture, move, (side, side), borderValue=table)
    labels = []
    for label in lesson.labels:
        diamond = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)], np.float32) * label.box[2:] * 0.55
        labels.append(_moved(label.kind, outlines.get(label, diamond) + _centre(label), move))
    return np.asarray(picture, np.uint8), labels


def _centre(label: Label) -> NDArray[np.float64]:
    x, y, w, h = label.box
    return np.array([x + w / 2, y + h / 2])


def _colour(rng: Generator) -> list[float]:
    grey = rng.uniform(15, 245)
    return list(grey + (rng.uniform(0, 255, 3) - grey) * rng.choice([0.1, 0.5, 1]))


def _noise(side: int, cells: Sequence[int], rng: Generator) -> Floats:
    coarse = rng.standard_normal(tuple(cells), dtype=np.float32)
    return np.asarray(cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC), np.float32)[
        ..., None
    ]


def _other_table(side: int, size: float, rng: Generator) -> Picture:
    grain = sum(_noise(side, (2 ** rng.uniform(1, 7, 2)).astype(int).tolist(), rng) for _ in "abc")
    table = np.clip(_colour(rng) + grain * rng.choice([0, 3, 8, 16]), 0, 255).astype(np.uint8)
    for _ in range(rng.choice([0, 2, 6])):
        corner, other = (rng.integers(-side // 2, side * 3 // 2, 2).tolist() for _ in "ab")
        cv2.rectangle(table, corner, other, _colour(rng), int(rng.choice([-1, 1, 2, size // 12])))
    return np.asarray(table, np.uint8)


def _not_a_piece(picture: Picture, labels: list[Label], size: float, rng: Generator) -> None:
    """An arm, a mug, a phone or some writing, where it hides no piece."""
    side = len(picture)
    layer, mask = picture.copy(), np.zeros((side, side), np.uint8)
    at, kind = rng.integers(0, side, 2), rng.integers(4)
    skin = list(np.array([150, 175, 225]) * rng.uniform(0.35, 1.1) + rng.normal(0, 10, 3))
    reach = int(size * rng.uniform(0.75, 1.5))
    if kind == 0:
        cv2.line(mask, at.tolist(), rng.integers(-side, 2 * side, 2).tolist(), 1, reach)
        for tip in at + rng.normal(0, size * 0.7, (rng.integers(6), 2)).astype(int):
            cv2.line(mask, at.tolist(), tip.tolist(), 1, max(2, reach // 4))
    elif kind == 1:
        cv2.circle(mask, at.tolist(), reach, 1, int(rng.choice([-1, 2, reach // 5 + 1])))
    elif kind == 2:
        corners = cv2.boxPoints((at.tolist(), (reach * 1.4, reach * 3), rng.uniform(0, 180)))
        cv2.fillPoly(mask, [corners.astype(np.int32)], 1)
    else:
        word = "".join(map(chr, rng.integers(97, 123, 5)))
        cv2.putText(mask, word, at.tolist(), 0, size * rng.uniform(0.005, 0.015), 255, 2)
    layer[mask > 0] = np.clip(skin if kind == 0 else _colour(rng), 0, 255)
    for x, y, w, h in (label.box for label in labels):
        if mask[max(0, y) : max(0, y + h), max(0, x) : max(0, x + w)].any():
            return
    picture[:] = layer


def _put_down(picture: Picture, labels: list[Label], piece: _CutOut, rng: Generator) -> None:
    side, (height, width) = len(picture), piece.cover.shape
    place = rng.uniform(0, side, 2)
    move = _move((width / 2, height / 2), place.tolist(), rng)
    label = _moved(piece.kind, piece.outline + np.array([width / 2, height / 2]), move)
    for other in labels:
        room = (np.array(other.box[2:]) + label.box[2:]) / 2
        if np.hypot(*((_centre(other) - _centre(label)) / room)) < 0.92:
            return
    cover = cv2.warpAffine(piece.cover, move, (side, side))
    face = cv2.warpAffine(piece.picture, move, (side, side))
    move[:, 2] += rng.normal(0, 0.04 * width, 2)
    shadow = cv2.blur(cv2.warpAffine(piece.cover, move, (side, side)), (5, 5)) * rng.uniform(0, 0.4)
    under = cv2.blendLinear(picture, np.zeros_like(picture), 1 - shadow, shadow)
    picture[:] = cv2.blendLinear(under, face, 1 - cover, cover)
    labels.append(label)


def _relit(picture: Picture, rng: Generator) -> Picture:
    side = len(picture)
    lamp = np.exp(rng.normal(-0.05, 0.18) + rng.normal(0, 0.08) * np.array([-1, 0, 1]))
    lit = picture * lamp.astype(np.float32) * (1 + 0.08 * _noise(side, (3, 3), rng))
    lit = cv2.GaussianBlur(lit + rng.uniform(-10, 20), (0, 0), rng.uniform(0.1, 1.1))
    lit += rng.standard_normal((side, side, 1), dtype=np.float32) * rng.choice([0, 1, 4])
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 100))]
    _, jpeg = cv2.imencode(".jpg", lit.clip(0, 255).astype(np.uint8), quality)
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), np.uint8)

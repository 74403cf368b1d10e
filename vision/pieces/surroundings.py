"""What practice pictures have besides pieces: other tables, things lying about, and other light."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from vision.networks import Floats
from vision.pictures import Picture
from vision.sighting import Box

PRINTED = 0.35  # the share of stray things that are printed cards
DULL = 0.16  # the usual share of a piece's saturation that comes or goes
GLOSS = 7  # of 255
SKIN = np.array([150, 175, 225])


def other_table(side: int, size: float, rng: Generator) -> Picture:
    """Plain, grained like wood, rough like cloth, or printed like a board."""
    shapes = (2 ** rng.uniform(1, 7.5, (3, 2))).astype(int)
    if rng.random() < 0.4:
        shapes[:, 1] = shapes[:, 0]
    grain = np.add.reduce([_noise(side, cells.tolist(), rng) for cells in shapes])
    table = _painted(grain * np.float32(rng.choice([0, 3, 8, 16, 28])), _colour(rng))
    for _ in range(rng.choice([0, 0, 2, 8])):
        corners = cv2.boxPoints(
            (rng.uniform(0, side, 2).tolist(), rng.uniform(size, side, 2).tolist(), _angle(rng))
        )
        width = int(rng.choice([-1, 1, 2, size // 12]))
        cv2.drawContours(table, [corners.astype(np.int32)], 0, _colour(rng), width, cv2.LINE_AA)
    return table


def strew(picture: Picture, count: int, size: float, avoid: Sequence[Box], rng: Generator) -> None:
    """Lay things on a picture, except where they would touch one of these boxes."""
    paint = other_table(len(picture), size, rng) if count else picture
    for _ in range(count):
        if rng.random() < PRINTED:
            layer, mask = _printed_card(len(picture), size, rng)
        else:
            layer, mask = _stray_thing(paint, size, rng)
        parts = (mask[max(0, y) : max(0, y + h), max(0, x) : max(0, x + w)] for x, y, w, h in avoid)
        if not any(part.any() for part in parts):
            cv2.copyTo(layer, mask, picture)


def _printed_card(side: int, size: float, rng: Generator) -> tuple[Picture, Picture]:
    """A card, a note or a box lid, with marks smaller than a piece: a layer, and its mask."""
    width, height = (size * rng.uniform(1.3, 3.2, 2)).astype(int).tolist()
    paper = (rng.uniform(190, 255) + rng.normal(0, 6, 3)).tolist()
    card = np.empty((height, width, 3), np.uint8)
    cv2.rectangle(card, (0, 0), (width, height), paper if rng.random() < 0.7 else _colour(rng), -1)
    inks = [_colour(rng), _colour(rng), rng.uniform(0, 70, 3).tolist()]
    if rng.random() < 0.5:
        inks = [inks[rng.integers(3)]]
    radius, corners = size * rng.uniform(0.06, 0.2), int(rng.integers(3, 9))
    step = radius * rng.uniform(1.5, 5)
    places = np.mgrid[step / 2 : width : step, step / 2 : height : step].reshape(2, -1).T
    places = places[rng.random(len(places)) < 0.75]
    places += rng.normal(0, step * rng.uniform(0, 0.25), places.shape)
    rays = np.exp(2j * np.pi * np.arange(corners) / corners) * rng.uniform(0.5, 1.3, corners)
    marks = (places[:, None] + radius * np.column_stack([rays.real, rays.imag])).astype(np.int32)
    for number, ink in enumerate(inks):
        cv2.fillPoly(card, [*marks[number :: len(inks)]], ink, cv2.LINE_AA)
    move = cv2.getRotationMatrix2D((width / 2, height / 2), 2 * _angle(rng), 1)
    move[:, 2] += rng.uniform(0, side, 2) - (width / 2, height / 2)
    layer = cv2.warpAffine(card, move, (side, side), borderMode=cv2.BORDER_REPLICATE)
    mask = cv2.warpAffine(np.ones((height, width), np.uint8), move, (side, side))
    return np.asarray(layer, np.uint8), np.asarray(mask, np.uint8)


def _stray_thing(paint: Picture, size: float, rng: Generator) -> tuple[Picture, Picture]:
    """An arm, a mug, a phone, a pen or some writing: a layer, and its mask."""
    side = len(paint)
    mask, layer = np.zeros((side, side), np.uint8), paint[..., rng.permutation(3)].copy()
    at, kind = rng.integers(0, side, 2), rng.integers(6)
    reach = int(size * rng.uniform(0.7, 1.5))
    if kind == 0:
        cv2.line(mask, at.tolist(), rng.integers(-side, 2 * side, 2).tolist(), 1, reach)
        for tip in at + rng.normal(0, size * 0.7, (rng.integers(6), 2)).astype(int):
            cv2.line(mask, at.tolist(), tip.tolist(), 1, max(2, reach // 4))
        skin = SKIN * rng.uniform(0.35, 1.1) + rng.normal(0, 10, 3)
        layer = _painted(0.07 * skin.mean() * _noise(side, (8, 8), rng), skin.tolist())
    elif kind == 1:
        cv2.circle(mask, at.tolist(), reach, 1, -1)
        cv2.circle(layer, at.tolist(), int(reach * rng.uniform(0.5, 0.9)), _colour(rng), -1)
    elif kind == 2:
        corners = cv2.boxPoints((at.tolist(), (reach * 1.4, reach * 3), _angle(rng)))
        cv2.fillPoly(mask, [corners.astype(np.int32)], 1)
    elif kind == 3:
        bends = at + rng.normal(0, size, (rng.integers(2, 5), 2)).cumsum(0)
        cv2.polylines(mask, [bends.astype(np.int32)], False, 1, int(rng.uniform(1, size / 4)))
    elif kind == 4:  # crumbs
        for crumb in at + rng.normal(0, size * 0.6, (rng.integers(1, 12), 2)).astype(int):
            cv2.circle(mask, crumb.tolist(), int(rng.uniform(1, size / 7)), 1, -1)
    else:
        word = "".join(map(chr, rng.integers(97, 123, 5)))
        cv2.putText(mask, word, at.tolist(), 0, size * rng.uniform(0.005, 0.015), 255, 2)
    return layer, mask


def own_light(rng: Generator) -> NDArray[np.float64]:
    """A colour transform for one piece. A lamp may dull its paint, and gloss adds white to it."""
    dull = np.clip(rng.normal(0.05, DULL), -0.2, 0.5)
    mixed = (1 - dull) * np.eye(3) + dull / 3
    gains = rng.normal(1, 0.07) * rng.normal(1, 0.04, (3, 1))
    return np.column_stack([gains * mixed, np.full(3, rng.exponential(GLOSS) - GLOSS / 2)])


def relit(picture: Picture, rng: Generator) -> Picture:
    """Another lamp, a hard shadow, glare, blur, noise and compression."""
    side = len(picture)
    lamp = np.exp(rng.normal(-0.03, 0.2) + rng.normal(0.03, 0.13) * np.array([-1, 0, 1]))
    light = 1 + 0.08 * _noise(side, (3, 3), rng)
    if rng.random() < 0.3:
        edge = (_noise(side, (3, 3), rng) * rng.uniform(2, 30)).clip(0, 1)
        light *= 1 - edge * rng.uniform(0.2, 0.6)
    lift = rng.uniform(-12, 20)
    gains = zip(cv2.split(picture), lamp.astype(np.float32), strict=True)
    lit = [channel * (light * gain) + lift for channel, gain in gains]
    if rng.random() < 0.15:
        glare = (_noise(side, (5, 5), rng) - 0.5).clip(0, 1) * rng.uniform(20, 80)
        lit = [channel + glare for channel in lit]
    blur = rng.uniform(0.1, 1.1)
    noise = rng.standard_normal((side, side), dtype=np.float32) * int(rng.choice([0, 1, 4]))
    lit = [cv2.GaussianBlur(channel, (0, 0), blur) + noise for channel in lit]
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 100))]
    _, jpeg = cv2.imencode(".jpg", _bytes(lit), quality)
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), np.uint8)


def _painted(grain: NDArray[np.floating], colour: Sequence[float]) -> Picture:
    return _bytes([grain + np.float32(value) for value in colour])


def _bytes(channels: Sequence[NDArray[np.floating]]) -> Picture:
    """Colours are worked on one at a time, which NumPy does several times faster."""
    return np.asarray(cv2.merge([each.clip(0, 255).astype(np.uint8) for each in channels]))


def _angle(rng: Generator) -> float:
    return float(rng.uniform(0, 180))


def _colour(rng: Generator) -> list[float]:
    grey = rng.uniform(15, 245)
    return list(grey + (rng.uniform(0, 255, 3) - grey) * rng.choice([0.1, 0.5, 1]))


def _noise(side: int, cells: Sequence[int], rng: Generator) -> Floats:
    coarse = rng.standard_normal(tuple(cells), dtype=np.float32)
    fine = cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC)
    return np.asarray(fine, np.float32)

"""Scatters rendered dice over made-up tables, among things that are not dice."""

import string
from typing import TypeAlias

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from training.dice_sprites import SIDE, VIEW, Sprites

SCENE = 256  # pixels
MAX_DICE = 24

Canvas: TypeAlias = NDArray[np.uint8]


def scene(seed: int, sprites: Sprites) -> tuple[Canvas, NDArray[np.float32]]:
    """A picture, and for each die its centre x and y, width, height, value and colour."""
    rng = np.random.default_rng(seed)
    picture = _surface(rng)
    if rng.random() < 0.4:
        mask = np.zeros((SCENE, SCENE), np.uint8)
        cv2.circle(mask, _point(rng), int(rng.integers(60, 260)), 1, -1)
        picture[mask > 0] = _surface(rng)[mask > 0]
    for _ in range(int(rng.choice([0, 3, 8, 20, 50]))):
        _clutter(picture, rng)
    if rng.random() < 0.5:
        picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.4, 1.2))
    dice = _scatter(picture, rng, sprites)
    return _photographed(picture, rng), dice


def _colour(rng: Generator) -> tuple[float, ...]:
    grey = rng.choice([rng.uniform(0, 255), rng.uniform(0, 50), rng.uniform(200, 255)])
    return tuple(grey + (rng.uniform(0, 255, 3) - grey) * rng.choice([0.05, 0.3, 1]))


def _point(rng: Generator) -> tuple[int, int]:
    return int(rng.integers(SCENE)), int(rng.integers(SCENE))


def _noise(rng: Generator, rows: int, columns: int) -> NDArray[np.float32]:
    small = rng.standard_normal((rows, columns), dtype=np.float32)
    return cv2.resize(small, (SCENE, SCENE), interpolation=cv2.INTER_CUBIC)


def _surface(rng: Generator) -> Canvas:
    """Plain, grained like wood, woven like cloth, or printed with blotches."""
    cells = (2 ** rng.uniform(1, 7.5, (3, 2))).astype(int)
    grain = sum(_noise(rng, *shape) * rng.random() for shape in cells)
    if rng.random() < 0.3:
        wave = np.sin(np.arange(SCENE, dtype=np.float32) * rng.uniform(0.1, 2))
        grain = grain * 0.4 + wave[:, None] * wave if rng.random() < 0.6 else grain + wave
    turn = cv2.getRotationMatrix2D((SCENE / 2, SCENE / 2), rng.uniform(0, 180), 1)
    grain = cv2.warpAffine(grain, turn, (SCENE, SCENE), borderMode=cv2.BORDER_REFLECT)[..., None]
    base = np.float32(_colour(rng))
    if rng.random() < 0.25:
        mix = np.clip((grain - rng.uniform(-0.5, 1)) * rng.uniform(1, 8), 0, 1)
        return (base * (1 - mix) + np.float32(_colour(rng)) * mix).astype(np.uint8)
    return np.clip(base + grain * rng.choice([0, 3, 8, 20, 35]), 0, 255).astype(np.uint8)


def _clutter(picture: Canvas, rng: Generator) -> None:
    at, colour, size = _point(rng), _colour(rng), int(2 ** rng.uniform(1.5, 6))
    thickness = int(rng.choice([-1, -1, 1, 2, 4]))
    kind, smooth = rng.integers(8), cv2.LINE_AA
    if kind == 0:
        cv2.line(picture, at, _point(rng), colour, int(rng.integers(1, 16)), smooth)
    elif kind == 1:
        axes = size, max(1, int(size * rng.choice([1, rng.random()])))
        cv2.ellipse(picture, at, axes, rng.uniform(0, 180), 0, 360, colour, thickness, smooth)
    elif kind == 2:  # buttons, eyelets and coins
        cv2.circle(picture, at, size // 2 + 4, colour, -1, smooth)
        ink = _colour(rng)
        for spot in rng.normal(0, size / 7, (rng.integers(4), 2)).astype(int):
            cv2.circle(picture, (at[0] + spot[0], at[1] + spot[1]), size // 9 + 1, ink, -1, smooth)
    elif kind == 3:
        corners = (np.array(at) + rng.normal(0, size, (rng.integers(3, 8), 2))).astype(np.int32)
        cv2.fillPoly(picture, [corners], colour, smooth)
    elif kind == 4:
        words = "".join(rng.choice(list(string.printable[:75]), rng.integers(1, 9)))
        font, weight = int(rng.integers(5)), int(rng.integers(1, 4))
        cv2.putText(picture, words, at, font, rng.uniform(0.3, 2.2), colour, weight, smooth)
    elif kind == 5:  # polka dots and perforations
        step, angle = int(rng.integers(7, 36)), rng.uniform(0, np.pi)
        across = np.array([np.cos(angle), np.sin(angle)]) * step
        radius, (rows, columns) = max(1, int(step * rng.uniform(0.12, 0.4))), rng.integers(1, 9, 2)
        for row, column in np.ndindex(rows, columns):
            x, y = at + across * column + across[::-1] * (-row, row)
            cv2.circle(picture, (int(x), int(y)), radius, colour, -1, smooth)
    else:  # boxes, and keys with a letter on them
        shape = (size + 8, (size + 8) * (1 if kind == 6 else rng.uniform(0.2, 3)))
        corners = cv2.boxPoints((at, shape, rng.uniform(0, 90))).astype(np.int32)
        cv2.fillPoly(picture, [corners], colour, smooth)
        if rng.random() < 0.6:
            letter, corner = (
                str(rng.choice(list(string.printable[:62]))),
                np.subtract(at, size // 4),
            )
            origin = int(corner[0]), int(corner[1]) + size // 2
            cv2.putText(picture, letter, origin, 0, size / 40, _colour(rng), 2, smooth)


def _scatter(picture: Canvas, rng: Generator, sprites: Sprites) -> NDArray[np.float32]:
    edge = 2 ** rng.choice([rng.uniform(3.9, 5.6), rng.uniform(5.6, 7.4)], p=[0.8, 0.2])
    count = int(rng.choice([0, 2, 5, 10, MAX_DICE], p=[0.08, 0.22, 0.3, 0.25, 0.15]))
    crowding, shadow = rng.choice([0, 0.5, 0.9]), rng.normal(0, edge * 0.2, 2)
    places: list[NDArray[np.float64]] = []
    for _ in range(count * 2):
        place = rng.uniform(0, SCENE, 2)
        if places and rng.random() < crowding:
            angle = rng.uniform(0, 2 * np.pi)
            beside = np.array([np.cos(angle), np.sin(angle)]) * edge * rng.uniform(1.05, 1.4)
            place = places[rng.integers(len(places))] + beside
        clear = all(np.hypot(*(place - other)) > edge * 1.04 for other in places)
        if clear and len(places) < count and np.all((place > 0) & (place < SCENE)):
            places.append(place)
    pool = np.arange(len(sprites.values))
    if rng.random() < 0.5:  # dice of one set
        some = rng.choice(pool, 600)
        tints = sprites.pictures[some, SIDE // 2 - 20 : SIDE // 2 + 20 : 4, SIDE // 3, :3].mean(1)
        pool = some[np.argsort(np.abs(tints - tints[0]).sum(1))[:30]]
    chosen = [int(rng.choice(pool)) for _ in places]
    layers = [
        _placed(sprites, index, place, edge * rng.uniform(0.92, 1.08), rng)
        for index, place in zip(chosen, places, strict=True)
    ]
    if layers:
        cover = np.max([layer[..., 3] for layer in layers], axis=0)
        cast = cv2.warpAffine(cover, np.c_[np.eye(2), shadow], (SCENE, SCENE))
        cast = cv2.blur(np.maximum(cast, cover), (int(edge * rng.uniform(0, 0.5)) + 1,) * 2)
        picture[:] = picture * (1 - cast[..., None] * np.float32(rng.uniform(0, 0.75) / 255))
    dice = np.zeros((MAX_DICE, 6), np.float32)
    for row, (index, layer) in enumerate(zip(chosen, layers, strict=True)):
        x, y, w, h = cv2.boundingRect((layer[..., 3] > 127).astype(np.uint8))
        part, under = layer[y : y + h, x : x + w], picture[y : y + h, x : x + w]
        under[:] = np.minimum(under * (1 - part[..., 3:] / np.float32(255)) + part[..., :3], 255)
        cut = min(*places[row], *(SCENE - places[row])) < edge * 0.5
        value = -1 if cut else sprites.values[index]  # -1 is neither rewarded nor punished
        dice[row] = x + w / 2, y + h / 2, w, h, value, sprites.colours[index]
    return dice


def _placed(
    sprites: Sprites, index: int, place: NDArray[np.float64], edge: float, rng: Generator
) -> Canvas:
    side = max(8, round(edge * VIEW))
    sprite = cv2.resize(sprites.pictures[index], (side, side), interpolation=cv2.INTER_AREA)
    angle = rng.normal(0, 8) if sprites.upright[index] else rng.uniform(0, 360)
    move = cv2.getRotationMatrix2D((side / 2, side / 2), angle, 1)
    move[:, 2] += place - side / 2
    return cv2.warpAffine(sprite, move, (SCENE, SCENE))


def _photographed(picture: Canvas, rng: Generator) -> Canvas:
    """Uneven light, a hard shadow, blur, sharpening, noise and compression."""
    light = 1 + _noise(rng, 3, 3) * rng.uniform(0, 0.2)
    if rng.random() < 0.3:
        edge = np.clip(_noise(rng, 3, 3) * rng.uniform(2, 30), 0, 1)
        light = light * (1 - edge * rng.uniform(0.2, 0.65))
    photo = picture * light[..., None].astype(np.float32)
    if rng.random() < 0.7:
        photo = cv2.GaussianBlur(photo, (0, 0), rng.uniform(0.3, 1.15), sigmaY=rng.uniform(0.3, 1))
    if rng.random() < 0.25:
        photo += (photo - cv2.GaussianBlur(photo, (0, 0), 1.5)) * rng.uniform(0.3, 1.5)
    photo += rng.standard_normal((SCENE, SCENE, 1), dtype=np.float32) * rng.choice([0, 2, 4, 8])
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 100))]
    return cv2.imdecode(cv2.imencode(".jpg", photo.clip(0, 255).astype(np.uint8), quality)[1], 1)

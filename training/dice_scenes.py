"""Scatters rendered dice over made-up tables, among things that are not dice."""

import string
from collections.abc import Iterator
from typing import TypeAlias

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from training.dice_shapes import VIEW
from training.dice_sprites import SET, Sprite, Workshop

SCENE = 192  # pixels
MAX_DICE = 16
UNSCORED = -1  # in place of the value of a die that is cut off or too faint
SETS_IN_USE = 400
BLANKS_IN_USE = 150
FAINT = 7  # of 255: a die whose middle varies less than this cannot be made out

Canvas: TypeAlias = NDArray[np.uint8]
Scene: TypeAlias = tuple[Canvas, NDArray[np.float32]]
"""A picture, and for each die its centre x and y, width, height, value and colour."""


def scenes(seed: int) -> Iterator[Scene]:
    """Scenes without end. The sets of dice in them are replaced little by little."""
    rng = np.random.default_rng(seed)
    workshop = Workshop(rng)
    sets = [workshop.dice_set() for _ in range(SETS_IN_USE)]
    blanks = [workshop.blank() for _ in range(BLANKS_IN_USE)]
    while True:
        sets, blanks = [*sets[1:], workshop.dice_set()], [*blanks[1:], workshop.blank()]
        yield from (_scene(rng, sets, blanks) for _ in range(4))


def _scene(rng: Generator, sets: list[list[Sprite]], blanks: list[Sprite]) -> Scene:
    picture = _surface(rng)
    if rng.random() < 0.4:
        mask = np.zeros((SCENE, SCENE), np.uint8)
        cv2.circle(mask, _point(rng), int(rng.integers(45, 200)), 1, -1)
        cv2.copyTo(_surface(rng), mask, picture)
    for _ in range(int(rng.choice([0, 0, 3, 8]))):
        _trinket(picture, rng, blanks[rng.integers(len(blanks))])
    for _ in range(int(rng.choice([0, 0, 2, 6]))):
        _motif(picture, rng)
    for _ in range(int(rng.choice([0, 0, 3, 6, 14, 30]))):
        _clutter(picture, rng)
    for _ in range(int(rng.choice([0, 1, 2, 4]))):
        _creature(picture, rng)
    if rng.random() < 0.5:
        picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.4, 1.2))
    edge = 2 ** (rng.uniform(4.05, 5.5) if rng.random() < 0.85 else rng.uniform(5.5, 7.2))
    dice = _scatter(picture, rng, sets, edge)
    photo = _photographed(picture, rng, edge)
    for die in dice:
        middle = cv2.getRectSubPix(photo, (int(die[2] * 0.6), int(die[3] * 0.6)), die[:2].tolist())
        if die[4] > 0 and cv2.meanStdDev(cv2.blur(middle, (3, 3)))[1].max() < FAINT:
            die[4] = UNSCORED
    return photo, dice


def _colour(rng: Generator) -> tuple[float, ...]:
    grey = rng.choice([rng.uniform(0, 255), rng.uniform(0, 50), rng.uniform(200, 255)])
    return tuple(grey + (rng.uniform(0, 255, 3) - grey) * rng.choice([0.05, 0.3, 1]))


def _point(rng: Generator) -> tuple[int, int]:
    return int(rng.integers(SCENE)), int(rng.integers(SCENE))


def _noise(rng: Generator, rows: int, columns: int) -> NDArray[np.float32]:
    small = rng.standard_normal((rows, columns), dtype=np.float32)
    return cv2.resize(small, (SCENE, SCENE), interpolation=cv2.INTER_CUBIC)


def _surface(rng: Generator) -> Canvas:
    """Felt, plain, grained like wood, woven like cloth, glittering, flecked, or blotched."""
    if rng.random() < 0.3:
        nap = 1 + _noise(rng, 4, 4) * 0.08 + _noise(rng, 96, 96) * rng.uniform(0, 0.06)
        dye = rng.random(3) ** 2 * rng.uniform(30, 230) + rng.uniform(0, 30)
        return np.clip(cv2.merge([nap * float(part) for part in dye]), 0, 255).astype(np.uint8)
    if rng.random() < 0.14:  # glitter, dust, or the glints on a rough surface
        grit = _noise(rng, *rng.integers(25, 130) + rng.integers(12, size=2))
        glints = np.maximum(grit - rng.uniform(0, 2.8), 0) * rng.uniform(30, 160) + grit * 4
        sign, dim = rng.choice([1, 1, -1]), rng.uniform(0.2, 1)
        parts = [glints * float(sign) + float(part * dim) for part in _colour(rng)]
        return np.clip(cv2.merge(parts), 0, 255).astype(np.uint8)
    if rng.random() < 0.12:
        tufts = int(rng.integers(25, 110))
        flecks = _noise(rng, tufts, tufts) * rng.uniform(15, 50)
        yarns = [flecks + _noise(rng, tufts // 2, tufts // 2) * 12 + part for part in _colour(rng)]
        return np.clip(cv2.merge(yarns), 0, 255).astype(np.uint8)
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


def _trinket(picture: Canvas, rng: Generator, blank: Sprite) -> None:
    """Something solid and glossy that is no die."""
    scale = rng.uniform(0.25, 0.8) * np.array([1, rng.choice([1, rng.uniform(1, 5)])])
    move = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), 1)
    move[:, :2] *= scale
    move[:, 2] = _point(rng) - move[:, :2].sum(1) * len(blank.picture) / 2
    layer = cv2.warpAffine(blank.picture, move, (SCENE, SCENE))
    behind = cv2.multiply(picture, cv2.merge([255 - layer[..., 3]] * 3), scale=1 / 255)
    picture[:] = cv2.add(behind, cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR))


def _motif(picture: Canvas, rng: Generator) -> None:
    """Ragged patches one inside another: embroidery, a printed figure, or a knot in wood."""
    at, size = np.array(_point(rng)), rng.uniform(10, 40)
    ways = np.exp(2j * np.pi * np.arange(14) / 14)
    squash, turn = rng.uniform(0.5, 1), np.exp(1j * rng.uniform(0, np.pi))
    under, mask = picture.copy(), np.zeros((SCENE, SCENE), np.uint8)
    for _ in range(rng.integers(1, 4)):
        rim = (ways.real + 1j * squash * ways.imag) * turn * size
        rim *= 1 + rng.normal(0, rng.uniform(0, 0.25), len(ways))
        corners = (at + np.c_[rim.real, rim.imag]).astype(np.int32)
        cv2.fillPoly(under, [corners], _colour(rng), cv2.LINE_AA)
        cv2.fillPoly(mask, [corners], 1)
        at, size = at + rng.normal(0, size / 8, 2), size * rng.uniform(0.4, 0.8)
    threads = _noise(rng, *rng.integers(25, 110, 2)) * rng.uniform(0, 35)
    stitched = cv2.add(under, cv2.merge([threads] * 3), dtype=cv2.CV_8U)
    bold = rng.uniform(0.4, 1)
    cv2.copyTo(cv2.addWeighted(stitched, bold, picture, 1 - bold, 0), mask, picture)


def _creature(picture: Canvas, rng: Generator) -> None:
    """A drawn face, as on the cards and tokens of many games. Its eyes are no pips."""
    at, size = complex(*_point(rng)), rng.uniform(11, 30)
    turn = np.exp(1j * (rng.uniform(0, 2 * np.pi) if rng.random() < 0.7 else 0))

    def oval(centre: complex, across: float, down: float, colour: tuple[float, ...]) -> None:
        place = at + centre * turn * size
        box = (place.real, place.imag), (2 * across * size, 2 * down * size), np.angle(turn, True)
        cv2.ellipse(picture, box, colour, -1, cv2.LINE_AA)

    def pale() -> tuple[float, ...]:
        return tuple(255 - rng.uniform(0, 150, 3) * rng.choice([0.1, 0.6, 1]))

    if rng.random() < 0.7:  # the token or the card
        oval(0, *[rng.choice([rng.uniform(1.25, 1.6), 2.5])] * 2, pale())
    ear, ear_size = complex(rng.uniform(0.4, 1), -rng.uniform(0.4, 1)), rng.uniform(0.15, 0.45, 2)
    ear_colour = _colour(rng)
    for side in ear, -ear.conjugate():
        oval(side, *ear_size, ear_colour)
    oval(0, rng.uniform(0.85, 1.1), 1, pale() if rng.random() < 0.7 else _colour(rng))
    muzzle = rng.uniform(0.2, 0.6), rng.uniform(0.15, 0.4)
    oval(1j * rng.uniform(0.3, 0.6), *muzzle, pale() if rng.random() < 0.5 else _colour(rng))
    eye, pupil = complex(rng.uniform(0.28, 0.5), -rng.uniform(0.1, 0.4)), rng.uniform(0.09, 0.18)
    ink = tuple(rng.uniform(0, 60, 3))
    for side in eye, -eye.conjugate():
        oval(side, pupil, pupil, ink)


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


def _scatter(
    picture: Canvas, rng: Generator, sets: list[list[Sprite]], edge: float
) -> NDArray[np.float32]:
    stretch = np.ones(2)
    if rng.random() < 0.3:  # video whose pixels are not square, or the corner of a wide lens
        stretch = (rng.uniform(1.1, 1.95) ** np.array([0.5, -0.5]))[rng.permutation(2)]
    places = _places(rng, edge, stretch)
    if rng.random() < 0.25:  # dice of one set
        sprites = [sets[rng.integers(len(sets))][n] for n in rng.permutation(SET)][: len(places)]
    else:
        sprites = [sets[rng.integers(len(sets))][rng.integers(SET)] for _ in places]
    layers = [_placed(sprite, stretch * edge * rng.uniform(0.88, 1.12), rng) for sprite in sprites]
    margin = max((len(layer) for layer in layers), default=0)
    table = np.pad(picture, ((margin, margin), (margin, margin), (0, 0)))
    cover = np.zeros(table.shape[:2], np.uint8)
    dice, windows = np.zeros((len(layers), 6), np.float32), []
    for row, (sprite, layer, place) in enumerate(zip(sprites, layers, places, strict=False)):
        left, top = (place - len(layer) / 2).astype(int) + margin
        windows.append(np.s_[top : top + len(layer), left : left + len(layer)])
        cover[windows[-1]] = np.maximum(cover[windows[-1]], layer[..., 3])
        x, y, w, h = cv2.boundingRect((layer[..., 3] > 110).astype(np.uint8))
        cut = (np.minimum(place, SCENE - place) < stretch * edge * 0.4).any()
        centre = left - margin + x + w / 2, top - margin + y + h / 2
        dice[row] = *centre, w, h, UNSCORED if cut else sprite.value, sprite.colour
    scene = np.s_[margin : margin + SCENE, margin : margin + SCENE]
    table[scene] = _shaded(picture, cover[scene], edge, rng)
    for layer, window in zip(layers, windows, strict=True):
        shown = table[window] * (1 - layer[..., 3:] / np.float32(255))
        table[window] = np.minimum(shown + layer[..., :3], 255)
    picture[:] = table[scene]
    return dice


def _places(rng: Generator, edge: float, stretch: NDArray[np.float64]) -> list[NDArray[np.float64]]:
    """Centres of dice, apart or touching, from the back of the table to the front."""
    count = int(rng.choice([0, 2, 5, 10, MAX_DICE], p=[0.15, 0.15, 0.2, 0.27, 0.23]))
    crowding = rng.choice([0, 0.5, 0.9])
    places: list[NDArray[np.float64]] = []
    for _ in range(count * 2):
        place = rng.uniform(0.05, 0.95, 2) * SCENE
        if places and rng.random() < crowding:
            angle = rng.uniform(0, 2 * np.pi)
            beside = np.array([np.cos(angle), np.sin(angle)]) * edge * rng.uniform(1.05, 1.4)
            place = places[rng.integers(len(places))] + beside * stretch
        clear = not places or np.hypot(*((places - place) / stretch).T).min() > edge * 1.04
        if clear and len(places) < count and place.min() > 0 and place.max() < SCENE:
            places.append(place)
    return sorted(places, key=lambda place: place[1])


def _placed(sprite: Sprite, edges: NDArray[np.float64], rng: Generator) -> Canvas:
    """Turned, and scaled so that the die's edge measures so many pixels across and down."""
    side = max(8, round(edges.max() * VIEW))
    picture = cv2.resize(sprite.picture, (side, side), interpolation=cv2.INTER_AREA)
    angle = rng.normal(0, 8) if sprite.upright else rng.uniform(0, 360)
    move = cv2.getRotationMatrix2D((0, 0), angle, 1) * (edges / edges.max())[:, None]
    move[:, :2] += rng.normal(0, 0.025, (2, 2))
    move[:, 2] = (1 - move[:, :2].sum(1)) * (side - 1) / 2
    return np.asarray(cv2.warpAffine(picture, move, (side, side)), np.uint8)


def _shaded(picture: Canvas, cover: Canvas, edge: float, rng: Generator) -> NDArray[np.float32]:
    """With the shadows that one or two lamps cast of the dice."""
    table = picture.astype(np.float32)
    for _ in range(rng.integers(1, 3)):
        way = np.c_[np.eye(2), rng.normal(0, edge * 0.22, 2)]
        cast = np.maximum(cv2.warpAffine(cover, way, (SCENE, SCENE)), cover)
        cast = cv2.blur(cast, (int(edge * rng.uniform(0, 0.5)) + 1,) * 2)
        depth = rng.uniform(0, 0.65) * rng.uniform(0.8, 1.2, 3) / 255
        table *= cv2.merge([1 - cast * np.float32(channel) for channel in depth])
    return table


def _photographed(picture: Canvas, rng: Generator, edge: float) -> Canvas:
    """Uneven and tinted light, a hard shadow, blur, few pixels, noise and compression."""
    light = (1 + _noise(rng, 3, 3) * rng.uniform(0, 0.2)) * (1.3 - rng.random() ** 2 * 0.9)
    if rng.random() < 0.3:
        shadow = np.clip(_noise(rng, 3, 3) * rng.uniform(2, 30), 0, 1)
        light = light * (1 - shadow * rng.uniform(0.2, 0.65))
    tint = 1 + rng.uniform(-0.28, 0.28, 3) * rng.random()
    photo = picture * cv2.merge([light * float(channel) for channel in tint])
    if rng.random() < 0.6:
        blur = rng.uniform(0.3, max(0.6, edge / 30), 2)
        photo = cv2.GaussianBlur(photo, (0, 0), blur[0], sigmaY=blur[1])
    side = SCENE
    if rng.random() < 0.35:
        side = min(SCENE, round(SCENE * rng.uniform(13, 28) / edge))
        photo = cv2.resize(photo, (side, side), interpolation=cv2.INTER_AREA)
    if rng.random() < 0.35:
        photo += (photo - cv2.GaussianBlur(photo, (0, 0), 1.3)) * rng.uniform(0.3, 1.3)
    photo += rng.standard_normal((side, side, 1), dtype=np.float32) * int(rng.choice([0, 2, 3, 7]))
    haze = rng.random() ** 3 * 0.2
    curve = (np.linspace(0, 1, 256) ** rng.uniform(0.7, 1.4) * (1 - haze) + haze) * 255
    developed = cv2.LUT(photo.clip(0, 255).astype(np.uint8), curve.astype(np.uint8))
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 100))]
    kept = np.asarray(cv2.imdecode(cv2.imencode(".jpg", developed, quality)[1], 1))
    return np.asarray(cv2.resize(kept, (SCENE, SCENE), interpolation=cv2.INTER_CUBIC), np.uint8)

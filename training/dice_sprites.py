"""Paints and lights single dice: plain, marbled, speckled, clear, or flat as in a drawing.

Colours are columns of blue, green and red from 0 to 1.
"""

import colorsys
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from training.dice_shapes import PIXEL, SIDE, Floats, Shape, Spots, column, shape, unit

WHITE, BLACK, OTHER = range(3)
SET = 6  # dice that are made alike
MATERIALS = {"plain": 0.42, "marbled": 0.28, "speckled": 0.05, "clear": 0.17, "drawn": 0.08}

# Each value's pips on a 3 by 3 grid, and the values on the faces beside it.
_PIPS = ["", "4", "08", "048", "0268", "02468", "012678"]
_HAS_PIP = np.array([[str(cell) in pips for cell in range(9)] for pips in _PIPS])
_SIDES = {1: (2, 3), 2: (1, 3), 3: (1, 2), 4: (1, 2), 5: (1, 3), 6: (2, 3)}


@dataclass
class Sprite:
    picture: NDArray[np.uint8]
    """Blue, green, red and cover, premultiplied."""
    value: int
    """0 is a blank cube, which is no die."""
    colour: int
    upright: bool


@dataclass
class _Make:
    """What the dice of one set have in common."""

    material: str
    colour: int
    body: Floats
    vein: Floats
    ink: Floats
    metallic: bool
    red_pips: bool
    spacing: Floats
    """For each value, from the middle to the outer pips: across a six's rows, then along them."""
    radius: Floats
    sunken: float


class Workshop:
    """Makes sets of dice. A shape costs more than its paint, so shapes are used again."""

    def __init__(self, rng: Generator) -> None:
        self._rng = rng
        self._solid = [shape(rng, flat=False) for _ in range(300)]
        self._flat = [shape(rng, flat=True) for _ in range(30)]

    def dice_set(self) -> list[Sprite]:
        rng, make = self._rng, _make(self._rng)
        self._solid[rng.integers(len(self._solid))] = shape(rng, flat=False)
        shapes = self._flat if make.material == "drawn" else self._solid
        values = rng.choice(7, SET, p=[0.028] + [0.162] * 6).tolist()
        return [_sprite(rng, shapes[rng.integers(len(shapes))], make, value) for value in values]

    def blank(self) -> Sprite:
        """A cube with no pips, to be stretched into a bead, a pen or a counter."""
        rng = self._rng
        return _sprite(rng, self._solid[rng.integers(len(self._solid))], _make(rng), 0)


def _make(rng: Generator) -> _Make:
    material = str(rng.choice(list(MATERIALS), p=list(MATERIALS.values())))
    shares = {"plain": (0.33, 0.3, 0.37), "drawn": (0.45, 0.4, 0.15), "clear": (0.04, 0.1, 0.86)}
    colour = int(rng.choice(3, p=shares.get(material, (0.12, 0.13, 0.75))))
    body = _body(rng, colour)
    if colour == OTHER and rng.random() < 0.45:
        vein = _body(rng, int(rng.choice(3, p=(0.3, 0.3, 0.4))))
    elif colour == WHITE:
        vein = body * rng.uniform(0.45, 0.9)
    else:  # pearl
        vein = body * rng.uniform(0.3, 1.2) + rng.uniform(0, 0.4 if colour == OTHER else 0.25)
    bright = float((body * column(0.1, 0.6, 0.3)).sum())
    dark_pips = colour == WHITE or rng.random() < (bright - 0.4) * 1.8
    ink = _body(rng, BLACK if dark_pips else WHITE)
    fancy, metallic = material in ("marbled", "speckled"), False
    if material != "drawn" and rng.random() < (0.45 if fancy else 0.1 * (not dark_pips)):
        gold = _hsv(rng.uniform(0.07, 0.14), rng.uniform(0.3, 0.7), rng.uniform(0.65, 0.95))
        ink, metallic = gold, True
    elif rng.random() < (0.18 if fancy or colour == WHITE else 0.05):
        hue = rng.uniform(-0.06, 0.02) % 1 if rng.random() < 0.5 else rng.random()
        painted = _hsv(hue, rng.uniform(0.6, 1), rng.uniform(0.5, 0.85))
        ink = painted if np.abs(painted - body).max() > 0.4 else ink
    apart = rng.uniform(0.36, 0.6)
    spacing = np.full((7, 2), apart, np.float32)
    spacing[2:4] *= rng.uniform(0.85, 1.08)
    if rng.random() < 0.7:  # a six's two rows are often closer than the ends of a row
        spacing[6] = apart * rng.uniform(0.65, 1), min(0.65, apart * rng.uniform(1, 1.3))
    widest = min(spacing[6, 1] * 0.48, spacing[6, 0] * 0.8)
    radius = np.full(7, min(rng.uniform(0.13, 0.27), widest), np.float32)
    radius[1] *= rng.uniform(1.1, 2) if rng.random() < 0.25 else 1
    red_pips = colour == WHITE and rng.random() < 0.1
    sunken = rng.uniform(0.5 * metallic, 1.2)
    return _Make(material, colour, body, vein, ink, metallic, red_pips, spacing, radius, sunken)


def _hsv(hue: float, saturation: float, value: float) -> Floats:
    return column(*colorsys.hsv_to_rgb(hue, saturation, value)[::-1])


def _body(rng: Generator, colour: int) -> Floats:
    if colour == WHITE:
        return _hsv(rng.uniform(0.08, 0.16), rng.random() ** 2 * 0.25, rng.uniform(0.78, 1))
    if colour == BLACK:
        return _hsv(rng.random(), rng.uniform(0, 0.5), rng.uniform(0.02, 0.24))
    if rng.random() < 0.15:
        return _hsv(rng.random(), rng.uniform(0.35, 0.6), rng.uniform(0.65, 1))
    return _hsv(rng.random(), rng.uniform(0.65, 1), rng.uniform(0.35, 1))


def _sprite(rng: Generator, form: Shape, make: _Make, value: int) -> Sprite:
    faces, turns = _faces(rng, value), rng.integers(2, size=6).astype(bool)
    pip, dent = _pips(form.front, faces, turns, make)
    body, solid = _pattern(rng, form, make), np.ones_like(pip)
    if make.material == "clear":
        ghost, _ = _pips(form.behind, faces, turns, make)
        edges = np.maximum(np.abs(form.behind.u), np.abs(form.behind.v)) ** 6
        body = body * rng.uniform(0.45, 1.1, 6).astype(np.float32)[form.behind.face]
        body = body * (1 + edges * rng.uniform(-0.5, 0.6))
        seen_through = make.ink * (make.body * 0.9 + rng.uniform(0, 0.25))
        body = body + (seen_through - body) * ghost * rng.uniform(0.1, 0.9)
        solid = 1 - (1 - pip) * rng.uniform(0, 0.4)
    ink = make.ink
    if make.red_pips:
        ink = np.where(np.isin(faces, (1, 4))[form.front.face], column(0.1, 0.1, 0.75), ink)
    paint = body + (ink - body) * pip
    if make.material != "drawn":
        paint = _lit(rng, form, make, paint, pip, dent)
    elif rng.random() < 0.5:
        outline = form.normal[2] < rng.uniform(0.6, 0.95)
        paint = np.where(outline, np.float32(rng.uniform(0, 0.6)), paint)
    picture = np.zeros((SIDE, SIDE, 4), np.uint8)
    picture[form.shown] = (
        np.vstack([paint.clip(0, 1), pip * 0 + 1]) * (form.cover * solid * 255)
    ).T
    return Sprite(picture, value, make.colour, form.upright)


def _faces(rng: Generator, top: int) -> NDArray[np.intp]:
    """The values, in the order of `Spots.face`."""
    if top == 0:
        return np.zeros(6, np.intp)
    a, b = (7 - side if rng.random() < 0.5 else side for side in rng.permutation(_SIDES[top]))
    return np.array([a, 7 - a, b, 7 - b, top, 7 - top])


def _pips(
    spots: Spots, faces: NDArray[np.intp], turns: NDArray[np.bool_], make: _Make
) -> tuple[Floats, Floats]:
    """How much of each pixel is pip, and how the pip's hollow tilts the surface there."""
    value, turned = faces[spots.face], turns[spots.face]
    place = np.where(turned, [spots.v, -spots.u], [spots.u, spots.v])
    spacing, radius = make.spacing.T[:, value], make.radius[value]
    cell = np.rint(place / spacing).clip(-1, 1) * (value > 1)
    offset = place - cell * spacing
    has = _HAS_PIP[value, (cell[0] * 3 + cell[1] + 4).astype(np.intp)]
    pip = ((radius - np.hypot(*offset)) / PIXEL + 0.5).clip(0, 1) * has
    tilt = -np.where(turned, [-offset[1], offset[0]], offset) / radius * pip
    dent, axis, pixel = np.zeros((3, len(pip)), np.float32), spots.face // 2, np.arange(len(pip))
    dent[(axis + 1) % 3, pixel], dent[(axis + 2) % 3, pixel] = tilt
    return pip, dent


def _pattern(rng: Generator, form: Shape, make: _Make) -> Floats:
    """The body's colour at each pixel."""

    def waves(frequency: float) -> Floats:
        ways = rng.standard_normal((5, 3), dtype=np.float32) * frequency
        return np.asarray(np.sin(ways @ form.point + rng.random((5, 1), np.float32) * 7).sum(0))

    if make.material == "marbled":
        swirl = waves(rng.uniform(0.5, 2.5))
        if rng.random() < 0.6:
            swirl = np.sin(swirl * rng.uniform(0.7, 2.5) + waves(5) * rng.uniform(0, 0.6))
        mix = swirl * rng.uniform(0.3, 1.5) + rng.uniform(0, 0.5)
    elif make.material == "speckled":
        mix = waves(rng.uniform(7, 18)) - rng.uniform(0, 1)
    else:
        return make.body
    return np.asarray(make.body + (make.vein - make.body) * mix.clip(0, 1))


def _lit(
    rng: Generator, form: Shape, make: _Make, paint: Floats, pip: Floats, dent: Floats
) -> Floats:
    """Under two lamps, each of its own tint, and mirroring the table at a glancing angle."""

    def tint() -> Floats:
        return 1 + column(*rng.normal(0, 0.07, 3))

    normal = unit(form.normal + dent * make.sunken)
    ambient, gloss = rng.uniform(0.25, 0.85), rng.random() < 0.8
    light, shine = ambient * tint(), np.zeros_like(paint)
    curved = 1 - np.float32(0.75) * (np.abs(normal).max(0) > 0.995)
    for _ in range(2):
        lamp, colour = unit(column(*rng.uniform(-1, 1, 2), rng.uniform(0.25, 1.4))), tint()
        strength = (1 - ambient) * rng.uniform(0.3, 0.9)
        light = light + colour * strength * np.maximum((normal * lamp).sum(0), 0)
        mirror = (normal * unit(lamp + form.towards)).sum(0)
        glint = np.exp(np.maximum((mirror - 1) * rng.uniform(15, 200), -20))
        shine += colour * (glint * curved * rng.uniform(0, 0.9) * gloss)
        if make.metallic:
            light = light * (1 + pip * (np.maximum(mirror, 0) ** 6 - 0.4) * 0.55)
    light = light * (1 - rng.uniform(0, 0.55) * (1 - form.point[2]) / 2)
    glancing = (1 - (form.normal * form.towards).sum(0).clip(0, 1)) ** 2
    shine += tint() ** 2 * (glancing * rng.random() ** 2 * 0.8 + rng.uniform(0, 0.06)) * gloss
    return np.asarray(paint * light + shine)

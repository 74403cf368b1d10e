"""The geometry of a rendered die: a rounded cube, ray marched from a random slant.

Lengths are in half edges of the die, whose top face lies at z = 1.
"""

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

SIDE = 88  # pixels
VIEW = 1.75  # half of the picture's width
PIXEL = 2 * VIEW / SIDE
STEEP = math.radians(40)  # beyond this slant only "up" in the picture tells the top face
REFRACTION = 1.5  # of acrylic

Floats: TypeAlias = NDArray[np.float32]


@dataclass
class Spots:
    """Places on the cube's faces."""

    face: NDArray[np.intp]
    """0 and 1 are across x, 2 and 3 across y, 4 is the top and 5 the bottom."""
    u: Floats
    v: Floats


@dataclass
class Shape:
    """Each array but `shown` and `towards` has a column for each pixel that shows the die."""

    shown: NDArray[np.bool_]
    cover: Floats
    point: Floats
    normal: Floats
    front: Spots
    behind: Spots
    """What the pixel shows of the far faces, if the die is clear."""
    towards: Floats
    """The way to the camera."""
    upright: bool
    """Whether the picture must be kept the right way up."""


def shape(rng: Generator, flat: bool) -> Shape:
    """A `flat` die is seen from straight above, as in a drawing."""
    slant = rng.uniform(STEEP, 0.98) if rng.random() < 0.1 else rng.random() ** 1.1 * STEEP
    slant, spin = slant * (not flat), rng.uniform(0, 2 * math.pi)
    rounding = rng.uniform(0.03, 0.45)
    ball = rng.uniform(1.33, 1.6) if rng.random() < 0.5 else 2.0  # corners turned off on a lathe

    def distance(p: Floats) -> Floats:
        q = np.abs(p) - (1 - rounding)
        box = length(np.maximum(q, 0)) + np.minimum(q.max(0), 0) - rounding
        return np.asarray(np.maximum(box, length(p) - ball))

    lean, across = math.sin(slant), (math.cos(spin), math.sin(spin))
    towards = column(lean * across[0], lean * across[1], math.cos(slant))
    right = column(-across[1], across[0], 0)
    line = (np.arange(SIDE, dtype=np.float32) + 0.5) * PIXEL - VIEW
    x, y = (axis.ravel() for axis in np.meshgrid(line, line))
    point = right * x - np.cross(towards, right, axis=0) * y + 1.75 * towards
    nearest, gap = point, np.full_like(x, 9)
    for _ in range(12):
        step = distance(point)
        nearest, gap = np.where(step < gap, point, nearest), np.minimum(gap, step)
        point = point - towards * np.maximum(step, 0.02) * (step > 0.002)
    shown = gap < PIXEL
    point = np.ascontiguousarray(nearest[:, shown])
    nudges = np.eye(3, dtype=np.float32)[..., None] * 0.02
    normal = unit(np.array([distance(point + d) - distance(point - d) for d in nudges]))
    cover = np.clip(1 - gap[shown] / PIXEL, 0, 1)
    upright = slant > STEEP or (slant > 0.4 and rng.random() < 0.35)
    behind = _spots(_through(point, normal, towards))
    return Shape(
        shown.reshape(SIDE, SIDE), cover, point, normal, _spots(point), behind, towards, upright
    )


def column(*values: float) -> Floats:
    return np.array(values, np.float32)[:, None]


def length(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt((vectors * vectors).sum(0)))


def unit(vectors: Floats) -> Floats:
    return vectors / (length(vectors) + np.float32(1e-6))


def _through(point: Floats, normal: Floats, towards: Floats) -> Floats:
    """Where each ray meets the cube again, once it has been bent on its way in."""
    facing = (normal * towards).sum(0)
    inside = np.sqrt(1 - (1 - facing**2) / REFRACTION**2)
    ray = (facing / REFRACTION - inside) * normal - towards / REFRACTION
    ray = np.where(np.abs(ray) < 1e-4, np.float32(1e-4), ray)
    return np.asarray(point + ray * ((np.sign(ray) - point) / ray).min(0))


def _spots(point: Floats) -> Spots:
    axis, pixel = np.abs(point).argmax(0), np.arange(point.shape[1])
    face = 2 * axis + (point[axis, pixel] < 0)
    return Spots(face, point[(axis + 1) % 3, pixel], point[(axis + 2) % 3, pixel])

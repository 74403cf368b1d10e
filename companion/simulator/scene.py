"""A table top as a camera above it would see it, with stand-in pieces."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache
from typing import TypeAlias

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

Point: TypeAlias = tuple[float, float]
Rectangle: TypeAlias = tuple[int, int, int, int]
"""Left, top, right and bottom."""

WIDTH, HEIGHT = 1280, 720
TOKEN = 44  # pixels across
SHIP = 58
DIE = 46

_FINE = 4  # sprites are drawn this much larger, then scaled down
_INK = "#2b2233"
_PIPS = ["4", "08", "048", "0268", "02468", "012678"]
# Each animal's disc, head, ears and muzzle, and its ears' width and height in head widths.
_FACES = {
    "horse": ("#f6d365", "#9a5b2e", "#5e3418", "#d9a574", 0.25, 0.45),
    "sheep": ("#8fd18a", "#fbf7ee", "#4a4250", "#4a4250", 0.45, 0.22),
    "rabbit": ("#f5a9c4", "#d8d2cc", "#d8d2cc", "#e8738f", 0.22, 0.75),
    "cow": ("#86c5f0", "#fbf7ee", _INK, "#f2a0a8", 0.4, 0.35),
    "wolf": ("#c9433d", "#6f7482", "#3c404b", "#e6e6e6", 0.32, 0.5),
    "pig": ("#fff0c2", "#f5a3b5", "#e57f98", "#e57f98", 0.35, 0.35),
    "hen": ("#c6e8ff", "#fff6e0", "#e23d3d", "#f6a623", 0.2, 0.3),
    "dog": ("#e0d0ff", "#c98d4f", "#6b4220", "#f3dcb8", 0.35, 0.6),
    "cat": ("#c9f2df", "#f3a23a", "#c9741a", "#fff1dc", 0.3, 0.4),
}


@dataclass(eq=False)
class Thing:
    kind: str
    """An animal, `ship`, or a die such as `white 3`."""
    at: Point
    angle: int = 0

    @property
    def box(self) -> tuple[int, int, int, int]:
        size = SHIP if self.kind == "ship" else TOKEN
        return round(self.at[0] - size / 2), round(self.at[1] - size / 2), size, size


@dataclass
class Scene:
    mats: dict[str, Rectangle]
    things: list[Thing] = field(default_factory=list)
    """From the bottom up."""
    hand: tuple[Point, Point] | None = None
    """The shoulder and the palm."""

    def picture(self) -> Image.Image:
        table = _table(tuple(self.mats.values())).copy()
        for thing in self.things:
            sprite = _sprite(thing.kind, thing.angle)
            left, top = (round(value - sprite.width / 2) for value in thing.at)
            table.paste(sprite, (left, top), sprite)
        if self.hand:
            (x, y), pen = self.hand[1], ImageDraw.Draw(table)
            pen.line(self.hand, "#dda582", 62)
            pen.ellipse((x - 48, y - 48, x + 48, y + 48), "#e6b291")
        return table

    def zones(self) -> dict[str, list[Point]]:
        return {
            name: [(left, top), (right, top), (right, bottom), (left, bottom)]
            for name, (left, top, right, bottom) in self.mats.items()
        }


@cache
def _table(mats: tuple[Rectangle, ...]) -> Image.Image:
    grain = np.random.default_rng(0).normal(0, 7, (HEIGHT // 4, 8)).astype(np.float32)
    planks = np.asarray(Image.fromarray(grain).resize((WIDTH, HEIGHT), Image.Resampling.BICUBIC))
    table = Image.fromarray((planks[..., None] + (168, 124, 82)).clip(0, 255).astype(np.uint8))
    for index, mat in enumerate(mats):
        cloth = "#3f7d4e" if index == 0 else "#54657f" if index % 2 else "#7a5f86"
        ImageDraw.Draw(table).rounded_rectangle(mat, 16, cloth)
    return table


@cache
def _sprite(kind: str, angle: int) -> Image.Image:
    side = 80 * _FINE
    sprite = Image.new("RGBA", (side, side))
    pen = ImageDraw.Draw(sprite)

    def oval(x: float, y: float, width: float, height: float, colour: str) -> None:
        corners = (x - width / 2, y - height / 2, x + width / 2, y + height / 2)
        pen.ellipse([side / 2 + value * _FINE for value in corners], colour)

    if kind == "ship":
        oval(0, 0, SHIP, SHIP, "#b9c2d0")
        oval(0, 0, SHIP * 0.5, SHIP * 0.5, "#55d6c8")
        for turn in np.arange(8) * np.pi / 4:
            oval(np.cos(turn) * SHIP * 0.38, np.sin(turn) * SHIP * 0.38, 6, 6, "#ffe066")
    elif kind in _FACES:
        disc, head, ears, muzzle, ear_width, ear_height = _FACES[kind]
        oval(0, 0, TOKEN, TOKEN, disc)
        for x in (-8, 8):
            oval(x, -9, 26 * ear_width, 26 * ear_height, ears)
        oval(0, 2, 26, 26, head)
        oval(0, 8, 14, 10, muzzle)
        for x in (-5, 5):
            oval(x, -1, 3.5, 3.5, _INK)
    else:
        colour, value = kind.split()
        body, pip = ("#f7f5ee", _INK) if colour == "white" else ("#1d1b20", "#f7f5ee")
        low, high = (side / 2 + sign * DIE / 2 * _FINE for sign in (-1, 1))
        pen.rounded_rectangle((low, low, high, high), 8 * _FINE, body)
        for cell in map(int, _PIPS[int(value) - 1]):
            oval((cell % 3 - 1) * DIE / 4, (cell // 3 - 1) * DIE / 4, 8.5, 8.5, pip)
    sprite = sprite.rotate(angle, Image.Resampling.BILINEAR).reduce(_FINE)
    shadow = Image.new("RGBA", sprite.size)
    shadow.paste((0, 0, 0, 90), (2, 3), sprite)
    return Image.alpha_composite(shadow.filter(ImageFilter.GaussianBlur(2)), sprite)

"""A table top from straight above, with stand-in pieces. `film` makes a webcam's view of it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, lru_cache
from math import atan2, cos, dist, sin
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
CARD = 85, 119
ARM = 62
PALM = 84

FINE = 4  # sprites are drawn this much larger, then scaled down
_PRINTED_DIE = 24
_SKINS = ("#e6b291", "#8d5a3b", "#c68e62", "#f1c9ae")
_SLEEVES = ("#b8433c", "#3d62a8", "#e8e2d4", "#34383f")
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
    """An animal, `ship`, a die such as `white 3`, a card such as `pig card 3 5`, or its `back`."""
    at: Point
    angle: int = 0
    scale: float = 1.0
    drawing: Callable[[str], Image.Image] | None = None
    """Draws a kind upright, `FINE` times too large, for a game that brings its own pieces."""

    @property
    def name(self) -> str:
        """What the camera is taught to call it."""
        return " ".join(self.kind.split()[:2])

    @property
    def box(self) -> tuple[int, int, int, int]:
        width = height = (SHIP if self.kind == "ship" else TOKEN) * self.scale
        if "card" in self.kind or self.kind == "back":
            across, along = (abs(turn(np.radians(self.angle))) for turn in (cos, sin))
            width, height = CARD[0] * across + CARD[1] * along, CARD[0] * along + CARD[1] * across
        left, top = self.at[0] - width / 2, self.at[1] - height / 2
        return round(left), round(top), round(width), round(height)


@dataclass(frozen=True)
class Arm:
    shoulder: Point
    palm: Point
    seat: int = 0
    width: int = ARM
    """Of the sleeve."""

    def covers(self, at: Point, margin: float) -> bool:
        x, y = self.shoulder
        dx, dy = self.palm[0] - x, self.palm[1] - y
        share = min(1, max(0, ((at[0] - x) * dx + (at[1] - y) * dy) / (dx**2 + dy**2 or 1)))
        return dist(at, (x + share * dx, y + share * dy)) <= max(self.width, PALM) / 2 + margin


@dataclass
class Scene:
    mats: dict[str, Rectangle]
    things: list[Thing] = field(default_factory=list)
    """From the bottom up."""
    hand: tuple[Point, Point] | None = None
    """The shoulder and the palm of one more arm."""
    arms: list[Arm] = field(default_factory=list)
    lamp: bool = False
    bumped: bool = False
    ground: Image.Image | None = None
    """In place of the plain table and its mats."""
    tiles: dict[tuple[int, int], tuple[Point, str]] = field(default_factory=dict)
    """Laid hexagons by axial cell, each with its centre and look. `ground` shows them."""

    def picture(self) -> Image.Image:
        table = (self.ground or table_top(tuple(self.mats.values()))).copy()
        for thing in self.things:
            sprite = _sprite(thing.kind, thing.angle, thing.scale, thing.drawing or _upright)
            left, top = (round(value - sprite.width / 2) for value in thing.at)
            table.paste(sprite, (left, top), sprite)
        if arms := [*self.arms, *([Arm(*self.hand)] if self.hand else [])]:
            draw_arms(table, arms)
        return table

    def zones(self) -> dict[str, list[Point]]:
        return {
            name: [(left, top), (right, top), (right, bottom), (left, bottom)]
            for name, (left, top, right, bottom) in self.mats.items()
        }


@cache
def table_top(mats: tuple[Rectangle, ...]) -> Image.Image:
    grain = np.random.default_rng(0).normal(0, 7, (HEIGHT // 4, 8)).astype(np.float32)
    planks = np.asarray(Image.fromarray(grain).resize((WIDTH, HEIGHT), Image.Resampling.BICUBIC))
    table = Image.fromarray((planks[..., None] + (168, 124, 82)).clip(0, 255).astype(np.uint8))
    for index, mat in enumerate(mats):
        cloth = "#3f7d4e" if index == 0 else "#54657f" if index % 2 else "#7a5f86"
        ImageDraw.Draw(table).rounded_rectangle(mat, 16, cloth)
    return table


def draw_arms(table: Image.Image, arms: list[Arm]) -> None:
    """Drawn at half size and enlarged, since a hand is nearer than the focus, and moving."""
    layer = Image.new("RGBA", (WIDTH // 2, HEIGHT // 2))
    pen = ImageDraw.Draw(layer)

    def limb(start: Point, end: Point, width: float, colour: str | tuple[int, ...]) -> None:
        pen.line([value / 2 for value in (*start, *end)], colour, round(width / 2))
        pen.circle((end[0] / 2, end[1] / 2), width / 4, colour)

    for arm in arms:
        (x, y), (left, top) = arm.palm, arm.shoulder
        limb((left + 14, top + 20), (x + 14, y + 20), max(arm.width, PALM), (0, 0, 0, 70))
    for arm in arms:
        (x, y), (left, top) = arm.palm, arm.shoulder
        heading, skin = atan2(y - top, x - left), _SKINS[arm.seat % len(_SKINS)]
        wrist, cuff = ((x - cos(heading) * back, y - sin(heading) * back) for back in (14, 110))
        limb(arm.shoulder, wrist, ARM, skin)
        for spread in (-1.1, -0.45, -0.15, 0.15, 0.45):
            way = heading + spread
            limb(wrist, (wrist[0] + cos(way) * 58, wrist[1] + sin(way) * 58), 16, skin)
        limb(arm.shoulder, cuff, arm.width + 8, _SLEEVES[arm.seat % len(_SLEEVES)])
    if box := layer.getbbox():
        part = layer.crop(box)
        part = part.resize((part.width * 2, part.height * 2), Image.Resampling.BILINEAR)
        table.paste(part, (box[0] * 2, box[1] * 2), part)


@lru_cache(1024)
def _sprite(
    kind: str, angle: int, scale: float, drawing: Callable[[str], Image.Image]
) -> Image.Image:
    sprite = drawing(kind).rotate(angle, Image.Resampling.BILINEAR)
    side = round(sprite.width * scale / FINE)
    return shadowed(sprite.resize((side, side), Image.Resampling.BOX))


def shadowed(sprite: Image.Image) -> Image.Image:
    shadow = Image.new("RGBA", sprite.size)
    shadow.paste((0, 0, 0, 90), (2, 3), sprite)
    return Image.alpha_composite(shadow.filter(ImageFilter.GaussianBlur(2)), sprite)


@cache
def _upright(kind: str) -> Image.Image:
    name, *rest = kind.split()
    is_card = name == "back" or "card" in rest
    side = (160 if is_card else 80) * FINE
    sprite = Image.new("RGBA", (side, side))
    pen = ImageDraw.Draw(sprite)

    def corners(x: float, y: float, width: float, height: float) -> list[float]:
        around = (x - width / 2, y - height / 2, x + width / 2, y + height / 2)
        return [side / 2 + value * FINE for value in around]

    def oval(x: float, y: float, width: float, height: float, colour: str) -> None:
        pen.ellipse(corners(x, y, width, height), colour)

    def face(y: float, zoom: float) -> None:
        _, head, ears, muzzle, ear_width, ear_height = _FACES[name]
        for x in (-8, 8):
            oval(x * zoom, y - 9 * zoom, 26 * ear_width * zoom, 26 * ear_height * zoom, ears)
        oval(0, y + 2 * zoom, 26 * zoom, 26 * zoom, head)
        oval(0, y + 8 * zoom, 14 * zoom, 10 * zoom, muzzle)
        for x in (-5, 5):
            oval(x * zoom, y - zoom, 3.5 * zoom, 3.5 * zoom, _INK)

    def die(x: float, y: float, size: float, colour: str, value: str) -> None:
        body, pip = ("#f7f5ee", _INK) if colour == "white" else ("#1d1b20", "#f7f5ee")
        edge = _INK if is_card else None
        pen.rounded_rectangle(corners(x, y, size, size), size / 5.75 * FINE, body, edge, FINE)
        for cell in map(int, _PIPS[int(value) - 1]):
            across, down = (cell % 3 - 1) * size / 4, (cell // 3 - 1) * size / 4
            oval(x + across, y + down, size * 0.185, size * 0.185, pip)

    if is_card:
        pen.rounded_rectangle(corners(0, 0, *CARD), 6 * FINE, "#fbf7ee")
        ground = "#8a3d52" if name == "back" else _FACES[name][0]
        pen.rounded_rectangle(corners(0, 0, CARD[0] - 8, CARD[1] - 8), 4 * FINE, ground)
    if "card" in rest:
        face(-18, 1.6)
        for x, colour, value in zip((-18, 18), ("white", "black"), rest[1:], strict=True):
            die(x, 34, _PRINTED_DIE, colour, value)
    elif name == "ship":
        oval(0, 0, SHIP, SHIP, "#b9c2d0")
        oval(0, 0, SHIP * 0.5, SHIP * 0.5, "#55d6c8")
        for turn in np.arange(8) * np.pi / 4:
            oval(np.cos(turn) * SHIP * 0.38, np.sin(turn) * SHIP * 0.38, 6, 6, "#ffe066")
    elif name in _FACES:
        oval(0, 0, TOKEN, TOKEN, _FACES[name][0])
        face(0, 1)
    elif rest:
        die(0, 0, DIE, name, rest[0])
    return sprite

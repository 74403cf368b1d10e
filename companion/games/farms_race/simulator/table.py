"""Stand-in tiles and pieces for Farms Race, of our own drawing, and where they lie."""

import random
from functools import cache
from math import cos, sin, sqrt, tau

from PIL import Image, ImageDraw, ImageFont

from companion.games.farms_race.rules.maps import COLUMNS, Map
from companion.simulator.scene import (
    FINE,
    HEIGHT,
    TOKEN,
    WIDTH,
    Point,
    Rectangle,
    Scene,
    Thing,
    table_top,
)

TILE = 144  # pixels between centres: if that is 85 mm, a piece is 19
PIECE = 32

SPOTS: tuple[Point, ...] = (
    (0, 0),
    *((37 * cos(tau * n / 6), 37 * sin(tau * n / 6)) for n in range(6)),
    *((63 * sin(tau * n / 6), 63 * cos(tau * n / 6)) for n in range(6)),
)
"""Where pieces fit on a tile."""

_INK, _PAPER = "#2b2233", "#fbf7ee"
_GROUNDS = {
    "wheat": "#e3c65c",
    "wood": "#4f9552",
    "brick": "#c2603f",
    "plutonium": "#69b8b0",
    "weapons": "#8b8fa3",
}
_COATS = {"cow": "#2f6fd6", "sheep": "#f4f1e6", "pig": "#f283b6", "hen": "#f59a23"}
_CORNERS = {"wheat": 3, "wood": 4, "brick": 4, "plutonium": 6, "weapons": 5}


def laid(layout: Map, players: tuple[str, ...]) -> Scene:
    scene = Scene(_mats(players), ground=_ground(layout, _mats(players)))
    for place, at in centres(layout).items():
        row = int(place[1]) - 1
        scene.tiles[COLUMNS.index(place[0]) - row // 2, row] = at, layout.regions[place].terrain
    return scene


def _mats(players: tuple[str, ...]) -> dict[str, Rectangle]:
    own = (8, 8, 252, 150), (1028, 8, 1272, 150), (1028, 570, 1272, 712), (8, 570, 252, 712)
    return {
        "tiles": (262, 4, 1018, 716),
        "dice": (20, 260, 240, 460),
        "attack": (1028, 185, 1272, 345),
        "defence": (1028, 375, 1272, 535),
        **{player.lower(): mat for player, mat in zip(players, own, strict=False)},
    }


def centres(layout: Map) -> dict[str, Point]:
    spots = {
        place: (
            (COLUMNS.index(place[0]) + (int(place[1]) % 2 == 0) / 2) * TILE,
            int(place[1]) * TILE * sqrt(3) / 2,
        )
        for place in layout.regions
    }
    left, top = ((min(values) + max(values)) / 2 for values in zip(*spots.values(), strict=True))
    return {p: (x - left + WIDTH / 2, y - top + HEIGHT / 2) for p, (x, y) in spots.items()}


def piece(kind: str, at: Point, angle: int = 0) -> Thing:
    return Thing(kind, at, angle, PIECE / TOKEN, _upright)


def _ground(layout: Map, zones: dict[str, Rectangle]) -> Image.Image:
    """The table with its mats, and the tiles as hands lay them: each a little out of true."""
    table = table_top(tuple(zones.values())[1:]).resize((2 * WIDTH, 2 * HEIGHT))
    pen, chance = ImageDraw.Draw(table), random.Random(0)
    for place, (x, y) in centres(layout).items():
        terrain = layout.regions[place].terrain
        at = 2 * x + chance.uniform(-3, 3), 2 * y + chance.uniform(-3, 3)
        turn, radius = 30 + chance.uniform(-1.5, 1.5), 2 * TILE / sqrt(3) - 3
        pen.regular_polygon((at, radius), 6, turn, _GROUNDS[terrain], "#3a3428", 3)
        for _ in range(14):
            spot = at[0] + chance.uniform(-90, 90), at[1] + chance.uniform(-90, 90)
            pen.regular_polygon((spot, 9), _CORNERS[terrain], 0, None, "#5a5340", 1)
    return table.resize((WIDTH, HEIGHT), Image.Resampling.BOX)


@cache
def _upright(kind: str) -> Image.Image:
    first, _, last = kind.partition(" ")
    side, half = (TOKEN + 20) * FINE, TOKEN * FINE / 2
    sprite = Image.new("RGBA", (side, side))
    pen, middle = ImageDraw.Draw(sprite), (side / 2, side / 2)

    def shape(corners: int, size: float, colour: str, edge: str | None = None) -> None:
        pen.regular_polygon((middle, half * size), corners, 0, colour, edge, FINE)

    def write(text: str, colour: str) -> None:
        pen.text(middle, text, colour, ImageFont.load_default(half * 1.4), "mm", stroke_width=3)

    if last == "die":
        combat = first in ("gun", "farmer", "blank")
        shape(4, 1.2, _INK if combat else _PAPER)
        if first in _GROUNDS:
            shape(_CORNERS[first], 0.8, _GROUNDS[first], _INK)
        else:
            write(
                {"gun": "X", "farmer": "O", "any": "?"}.get(first, ""), _PAPER if combat else _INK
            )
    elif last in ("barn", "armory"):
        shape(5 if last == "barn" else 4, 1.1 if last == "barn" else 1.25, _COATS[first], _INK)
        shape(
            4 if last == "barn" else 3,
            0.45 if last == "barn" else 0.75,
            "#7a4a22" if last == "barn" else _INK,
        )
    elif first in _COATS:
        shape(32, 1, _COATS[first], _INK)
        if last == "injured":
            write("+", "#d11f2f")
            pen.circle(middle, half * 0.8, None, "#d11f2f", 2 * FINE)
        for x in (-0.35, 0.35) if last == "herd" else ():
            pen.circle((middle[0] + x * half, middle[1] - 0.2 * half), 0.17 * half, _INK)
    elif first == "humans":
        shape(32, 1, "#efd9b4" if last else "#54397a", _INK)
        write(last or "H", _INK if last else _PAPER)
    elif kind == "turmoil":
        shape(6, 1.05, "#d11f2f", _PAPER)
        write("!", _PAPER)
    else:
        shape(32, 1, {"vp": "#ffd23f", "nuke": "#9be33a", "spent": "#47423f"}[first], _INK)
        shape(
            *{"vp": (5, 0.55, _PAPER), "nuke": (3, 0.7, _INK), "spent": (8, 0.5, "#f2662b")}[first]
        )
    return sprite

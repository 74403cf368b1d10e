"""Stand-in pieces for Ovni, of our own drawing. A 21 mm token is 30 pixels across."""

from dataclasses import dataclass
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from companion.simulator.scene import FINE, Point, Thing

CARD = "trio"
PRINTED_AT = (-33, 0, 33)  # pixels from the middle of an alien card to its three pictures

_SIZES = {
    "mapping": (24, 24),
    "human": (28, 28),
    "back": (33, 33),
    "command": (33, 33),
    "printed": (27, 27),
    "energy": (56, 84),
    CARD: (106, 66),
}
_TOKEN = 30, 30
_INK, _PAPER = "#231d2e", "#f7f3e8"
_PAINTS = {"antaris": "#d8352f", "eris": "#2f6fd6", "luxor": "#f2c81e", "magnon": "#2fa84f"}
_COATS = {
    "politician": "#1d1b20",
    "scientist": "#f4f1e6",
    "athlete": "#f2862b",
    "artist": "#c08be0",
    "religious": "#8b9099",
    "gifted": "#7a4a22",
}
# Each alien's ground, its head's corners, and where its eyes are.
_ALIENS = {
    "pilot": ("#7fd8f0", 32, (-3.5, 3.5)),
    "abductor": ("#e86fc0", 3, (0,)),
    "builder": ("#f5b35a", 4, (-4, 0, 4)),
    "military": ("#5d6b3a", 5, (-3.5, 3.5)),
}


@dataclass(eq=False)
class Piece(Thing):
    """An alien card is a `trio` and its three kinds. A `printed` alien marks a picture on one."""

    @property
    def name(self) -> str:
        return CARD if self.kind.startswith(CARD) else self.kind.replace("printed", "alien")

    @property
    def box(self) -> tuple[int, int, int, int]:
        width, height = _size(self.kind)
        return round(self.at[0] - width / 2), round(self.at[1] - height / 2), width, height


def piece(kind: str, at: Point, angle: int = 0) -> Piece:
    """Cards lie about square to the table, and tokens any way round."""
    askew = angle % 7 - 3 + 180 * (angle % 2) if max(_size(kind)) > 2 * _TOKEN[0] else angle
    return Piece(kind, at, askew, drawing=_upright)


def pictures_on(card: Thing) -> list[Piece]:
    (x, y), way = card.at, -1 if card.angle > 90 else 1
    kinds = zip(card.kind.split()[1:], PRINTED_AT, strict=True)
    return [piece(f"printed {kind}", (x + way * across, y)) for kind, across in kinds]


def _size(kind: str) -> tuple[int, int]:
    return _SIZES.get(kind.split()[0], _TOKEN)


class _Pen:
    """Draws in pixels of the table, from the middle of a sprite."""

    def __init__(self, side: int) -> None:
        self.sprite = Image.new("RGBA", (side * FINE, side * FINE))
        self._draw, self._middle = ImageDraw.Draw(self.sprite), side * FINE / 2

    def shape(self, corners: int, radius: float, colour: str, x: float = 0, y: float = 0) -> None:
        self._draw.regular_polygon((self._at(x, y), radius * FINE), corners, 0, colour)

    def disc(self, radius: float, colour: str, x: float = 0, y: float = 0) -> None:
        self._draw.circle(self._at(x, y), radius * FINE, colour)

    def slab(self, width: float, height: float, colour: str, x: float = 0, y: float = 0) -> None:
        corners = self._at(x - width / 2, y - height / 2), self._at(x + width / 2, y + height / 2)
        self._draw.rounded_rectangle(corners, min(4, width / 4, height / 4) * FINE, colour)

    def write(self, text: str, size: float, colour: str) -> None:
        font = ImageFont.load_default(size * FINE)
        self._draw.text(self._at(0, 0), text, colour, font, "mm", stroke_width=2)

    def alien(self, kind: str, radius: float, x: float = 0) -> None:
        ground, corners, eyes = _ALIENS[kind]
        self.disc(radius, ground, x)
        self.shape(corners, radius * 0.74, "#b7f07a", x)
        for eye in eyes:
            self.disc(2, _INK, x + eye, -1)

    def _at(self, x: float, y: float) -> Point:
        return self._middle + x * FINE, self._middle + y * FINE


@cache
def _upright(kind: str) -> Image.Image:
    (width, height), pen = _size(kind), _Pen(max(_size(kind)) + 18)
    radius = width / 2
    match kind.split():
        case ["alien", name]:
            pen.disc(radius, _INK)
            pen.alien(name, radius - 1.5)
        case ["trio", *names]:
            pen.slab(width, height, _PAPER)
            pen.slab(width - 6, height - 6, "#cfc6e8")
            for name, x in zip(names, PRINTED_AT, strict=True):
                pen.alien(name, _SIZES["printed"][0] / 2, x)
        case ["human", name]:
            pen.disc(6.5, _COATS[name], y=-7.5)
            pen.slab(width, 9, _COATS[name])
            pen.slab(19, 14, _COATS[name], y=7)
        case ["ufo", planet]:
            pen.disc(radius, _PAINTS[planet])
            pen.disc(8, _INK)
            pen.disc(6.5, "#bfe9f2")
        case ["mapping", planet]:
            pen.slab(width, height, _PAINTS[planet])
            pen.slab(width - 6, 3, _PAPER)
            pen.slab(3, height - 6, _PAPER)
        case ["back", planet]:
            pen.shape(8, radius + 0.5, _PAINTS[planet])
        case ["command", planet, value]:
            pen.shape(8, radius + 0.5, _PAINTS[planet])
            pen.disc(11, _PAPER)
            pen.write(value, 23, _INK)
        case ["captured"]:
            pen.disc(radius, "#3b3f4a")
            for x in (-7, 0, 7):
                pen.slab(2.5, 22, "#d9dde6", x)
        case ["energy"]:
            pen.slab(width, height, _PAPER)
            pen.slab(width - 6, height - 6, "#17b8a6")
            pen.shape(3, 20, "#fff27a")
    return pen.sprite

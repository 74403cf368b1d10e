"""Lessons in the stand-in pieces, rendered from the very drawings that are printed."""

from math import ceil, hypot, sqrt

import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter

from basics.errors import BadInput
from basics.text import t
from calibration.tags import CORNER_TAG_MM, CORNER_TAGS
from companion.engine.kit import Kit
from companion.engine.shapes import INK, WHITE, Drawing, Shape, bounds, oblong, placed
from companion.setup.kit.sheets import tag
from vision.pieces.lessons import Label, Lesson

FINE = 3  # times: drawn this much larger, then scaled down
SCALES = 1.0, 4.0  # pixels to the mm
USUAL_SCALE = 1.6
EACH = 2  # of a kind, in each lesson

# A table's colour, and how strong and how bright the print looks on it.
_SETTINGS = (
    ("#a87c52", 0.9, 0.95),
    ("#3f7d4e", 0.7, 0.85),
    ("#e6e4de", 0.6, 0.9),
    ("#3a3640", 1.0, 1.0),
)


def stand_in_lessons(kit: Kit, pixels_per_mm: float | None = None) -> list[Lesson]:
    if not kit.stand_ins:
        raise BadInput(t("This game’s kit has no paper pieces."))
    rng, scale = np.random.default_rng(0), float(np.clip(pixels_per_mm or USUAL_SCALE, *SCALES))
    by_kind: dict[str, list[Drawing]] = {}
    for kind, drawing in kit.stand_ins:
        if kind:
            by_kind.setdefault(kind, []).append(drawing)
    room = 1.25 * max(hypot(*bounds(drawings[0])[2:]) for drawings in by_kind.values())
    lessons = []
    for number, (table, colour, light) in enumerate(_SETTINGS):
        corner = (Shape(oblong(0, 0, room, room), WHITE), *tag(CORNER_TAGS[number], CORNER_TAG_MM))
        things = [
            (kind, drawings[(number * EACH + n) % len(drawings)])
            for kind, drawings in by_kind.items()
            for n in range(EACH)
        ]
        across = ceil(sqrt(len(things) + 1))
        shapes, labels = list(placed(corner, (room * scale,) * 2, scale)), []
        for place, index in enumerate(rng.permutation(len(things)), 1):
            kind, drawing = things[index]
            x, y = (place % across + 1) * room * scale, (place // across + 1) * room * scale
            shapes += (piece := placed(drawing, (x, y), scale, rng.uniform(0, 360)))
            left, top, width, height = map(round, bounds(piece))
            labels.append(Label(kind, (left, top, width, height)))
        image = rendered(tuple(shapes), (round((across + 1) * room * scale),) * 2, table)
        image = ImageEnhance.Brightness(ImageEnhance.Color(image).enhance(colour)).enhance(light)
        seen = np.asarray(image.filter(ImageFilter.GaussianBlur(0.5)))
        lessons.append(Lesson(np.ascontiguousarray(seen[..., ::-1]), tuple(labels)))
    return lessons


def rendered(drawing: Drawing, size: tuple[int, int], ground: str) -> Image.Image:
    image = Image.new("RGB", (size[0] * FINE, size[1] * FINE), ground)
    pen = ImageDraw.Draw(image)
    for points, fill, line in placed(drawing, (0, 0), FINE):
        if fill:
            pen.polygon(points, fill)
        if line:
            pen.line((*points, *points[:2]), INK, max(1, round(line)), "curve")
    return image.reduce(FINE)

"""The kit as a PDF. Everything lies within the part of the page that A4 and Letter share."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.units import mm
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from basics.text import Text, t
from calibration import lens
from calibration.tags import CELLS, CORNER_TAG_MM, CORNER_TAGS, pattern
from companion.engine.game import Game
from companion.engine.shapes import BLACK, INK, WHITE, Drawing, Shape, bounds, oblong, placed
from companion.setup.kit.contents import kit_of
from companion.setup.layout import slots_of
from vision.stickers import sticker_numbers

PAPERS = {"a4": A4, "letter": LETTER}

# In mm.
WIDTH, HEIGHT = 190, 262
HEAD = 20
FOOT = 6
GAP = 2
STICKER = 16.0
SQUARE = 23.0  # of the lens board
MAT = 186, 114
RULER = 50


class _Item(NamedTuple):
    drawing: Drawing
    caption: Text | None = None
    type_size: float = 4.0


def kit_pdf(game: Game[Any], paper: str) -> bytes:
    file = BytesIO()
    page = Canvas(file, PAPERS[paper], invariant=True)
    name = t("Table Referee print kit: {game}", game=game.title).say()
    page.setTitle(name)
    sheets = [
        (title, advice, s) for title, advice, items in _sections(game) for s in _packed(items)
    ]
    for number, (title, advice, sheet) in enumerate(sheets, 1):
        page.translate((PAPERS[paper][0] - WIDTH * mm) / 2, (PAPERS[paper][1] + HEIGHT * mm) / 2)
        page.scale(mm, mm)
        _frame(page, f"{name} · {number}/{len(sheets)}", title, advice)
        left, _, width, _ = bounds(tuple(shape for item in sheet for shape in item.drawing))
        page.translate((WIDTH - width) / 2 - left, 0)
        for item in sheet:
            _print(page, item)
        page.showPage()
    page.save()
    return file.getvalue()


def tag(number: int, width: float) -> Drawing:
    cell, middle = width / CELLS, (CELLS - 1) / 2
    return tuple(
        Shape(oblong((x - middle) * cell, (y - middle) * cell, cell, cell), BLACK)
        for y, x in np.argwhere(pattern(number)).tolist()
    )


def _sections(game: Game[Any]) -> Iterator[tuple[Text, Text, list[_Item]]]:
    kit = kit_of(game)
    yield (
        t("Corner tags"),
        t("Cut along the lines. Tape one down flat at each corner of the play, any way round."),
        [_Item(_cut_out(n, CORNER_TAG_MM, 12), t("Corner {n}", n=n + 1), 3) for n in CORNER_TAGS],
    )
    if kit.assembly:
        yield t("Paper pieces"), kit.assembly, [_Item(drawing) for _, drawing in kit.stand_ins]
    yield (
        t("Table mats"),
        t("Optional. They show the players where things go: drag each outline onto its mat."),
        [_Item((Shape(oblong(0, 0, *MAT, 8), None, 0.8),), label, 5) for label in _mats(game)],
    )
    numbers = sticker_numbers(names := game.camera_model.kinds if game.camera_model else {})
    yield (
        t("Stickers"),
        t("Only for pieces that the camera confuses. Stick one flat on top, with its white edge."),
        [
            _Item(_cut_out(numbers[kind], STICKER, 2.9), names[kind], 1.8)
            for kind, copies in kit.stickers
            for _ in range(copies)
        ],
    )
    yield (
        t("Lens board"),
        t("Optional, for a camera that bends straight edges. Glue it to something flat."),
        [_Item(_lens_board())],
    )


def _mats(game: Game[Any]) -> list[Text]:
    names = [t("Player {n}", n=n + 1) for n in range(max(game.player_counts))]
    slots = slots_of(game, tuple(name.say() for name in names))
    wanted = kit_of(game).mats
    return [slot.label for slot in slots if any(fnmatchcase(slot.stored, p) for p in wanted)]


def _cut_out(number: int, width: float, margin: float) -> Drawing:
    side = width + 2 * margin
    return (Shape(oblong(0, 0, side, side), WHITE, 0.08), *tag(number, width))


def _lens_board() -> Drawing:
    (columns, rows), numbers = lens.CHARUCO, iter(lens.CHARUCO_TAGS)
    shapes: list[Shape] = []
    for row, column in np.ndindex(rows, columns):
        at = column * SQUARE, row * SQUARE
        if (row + column) % 2:
            shapes += placed(tag(next(numbers), lens.CHARUCO_TAG * SQUARE), at)
        else:
            shapes.append(Shape(oblong(*at, SQUARE, SQUARE), BLACK))
    return tuple(shapes)


def _packed(items: Sequence[_Item]) -> list[list[_Item]]:
    """In rows, on as many sheets as it takes."""
    sheets: list[list[_Item]] = []
    x, y, row = 0.0, float(HEIGHT), 0.0
    for item in items:
        left, top, width, height = bounds(item.drawing)
        if x + width > WIDTH:
            x, y, row = 0, y + row + GAP, 0
        if y + height > HEIGHT - FOOT:
            sheets.append([])
            x, y, row = 0, HEAD, 0
        sheets[-1].append(item._replace(drawing=placed(item.drawing, (x - left, y - top))))
        x, row = x + width + GAP, max(row, height)
    return sheets


def _frame(page: Canvas, name: str, title: Text, advice: Text) -> None:
    page.setFont("Helvetica-Bold", 6)
    page.drawString(0, -6, title.say())
    page.setFont("Helvetica", 3.3)
    for n, line in enumerate(simpleSplit(advice.say(), "Helvetica", 3.3, WIDTH)):
        page.drawString(0, -11.5 - 4.2 * n, line)
    page.setFont("Helvetica", 2.6)
    page.drawRightString(WIDTH, -6, name)
    check = t("Print at actual size (100%): this bar is then {n} mm long.", n=RULER)
    page.drawString(RULER + 3, -HEIGHT, check.say())
    page.rect(0, -HEIGHT, RULER, 1.5, stroke=0, fill=1)


def _print(page: Canvas, item: _Item) -> None:
    page.setStrokeColor(HexColor(INK))
    page.setLineJoin(1)
    path = page.beginPath()
    for shape, following in zip(item.drawing, (*item.drawing[1:], None), strict=True):
        path.moveTo(shape.points[0][0], -shape.points[0][1])
        for x, y in shape.points[1:]:
            path.lineTo(x, -y)
        path.close()
        if not shape.line and following and following[1:] == shape[1:]:
            continue  # a tag's cells are filled as one, or seams would show between them
        page.setFillColor(HexColor(shape.fill or WHITE))
        page.setLineWidth(shape.line)
        page.drawPath(path, int(shape.line > 0), int(bool(shape.fill)))
        path = page.beginPath()
    if item.caption:
        left, top, width, height = bounds(item.drawing)
        page.setFillColor(HexColor("#666666"))
        page.setFont("Helvetica", item.type_size)
        base = top + height - 0.4 * item.type_size**1.3
        page.drawCentredString(left + width / 2, -base, item.caption.say())

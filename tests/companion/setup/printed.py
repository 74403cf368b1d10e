"""The kit as a printer gives it: rasterised, cut out, laid on a table and filmed."""

from collections import Counter
from functools import cache
from math import dist

import cv2
import numpy as np
import pypdfium2 as pdfium

from calibration.plane import WHOLE
from calibration.zones import Zones
from companion.games.reflex_capture.rules.box import stand_in_deck
from companion.games.registry import GAMES
from companion.setup.kit.contents import kit_of
from companion.setup.kit.lessons import stand_in_lessons
from companion.setup.kit.sheets import kit_pdf
from tests.calibration.rig import DOTS, filmed, seen_at, top
from vision.pictures import decode_photo, to_jpeg
from vision.pieces.piece_set import PRACTICE_PIXELS, teach
from vision.sighting import Readers
from vision.watcher import Watcher

FULL_HD = 1920, 1080
FARTHER = ((0.14, 0.17), (0.86, 0.15), (0.88, 0.87), (0.12, 0.85))
"""About 1.75 pixels to the mm at full HD."""


def pages(game, title, paper="a4", dots=DOTS):
    return [
        np.ascontiguousarray(page.render(dots * 25.4 / 72).to_numpy()[..., :3])
        for page in pdfium.PdfDocument(kit_pdf(GAMES[game], paper))
        if page.get_textpage().get_text_range().startswith(title)
    ]


def inked(sheet):
    """Duller than on a screen."""
    return (0.8 * sheet + 0.2 * sheet.mean(2, keepdims=True)) * 0.85 + 15


def under_a_warm_lamp(table, **how):
    picture = filmed((table * (0.85, 0.95, 1)).clip(0, 255).astype(np.uint8), **how)
    return decode_photo(to_jpeg(picture, quality=80))


@cache
def ready_taught(game):
    """With less than the usual practice, to keep the tests short."""
    lessons = stand_in_lessons(kit_of(GAMES[game]))
    return teach(lessons, pixels=PRACTICE_PIXELS * len(lessons[0].labels) // 48)


@cache
def cut_out(game):
    """Each stand-in's kind, and its picture with a fourth channel for its shape."""
    pieces = []
    for sheet in pages(game, "Paper pieces"):
        ink = (sheet.min(2) < 235).astype(np.uint8)
        outlines, _ = cv2.findContours(ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        shapes = cv2.drawContours(np.zeros_like(ink), outlines, -1, 1, -1)
        boxes = [box for box in map(cv2.boundingRect, outlines) if min(box[2:]) > 25 * DOTS]
        rows = [min(b[1] for b in boxes if abs(b[1] - box[1]) < 5 * DOTS) for box in boxes]
        for _, (x, y, w, h) in sorted(zip(rows, boxes, strict=True)):
            pieces.append(np.dstack([inked(sheet), shapes])[y : y + h, x : x + w])
    kinds = [kind for kind, _ in kit_of(GAMES[game]).stand_ins]
    return [(kind, piece) for kind, piece in zip(kinds, pieces, strict=True) if kind]


def strewn(pieces, seed, ground=None, view=FARTHER, size=FULL_HD):
    """The picture, and where each piece lies in it. Each is turned, and casts a shadow."""
    rng, table = np.random.default_rng(seed), top(()).astype(np.float32)
    table[:] = table if ground is None else ground
    table *= 1 + cv2.resize(rng.normal(0, 0.05, (200, 12)), table.shape[1::-1])[..., None]
    room = round(max(np.hypot(*piece.shape[:2]) for piece in pieces))
    cells = [*np.ndindex(len(table) // room, len(table[0]) // room)]
    places = []
    for piece, (row, column) in zip(pieces, rng.permutation(cells[: len(pieces)]), strict=True):
        turn = cv2.getRotationMatrix2D(np.divide(piece.shape[1::-1], 2), rng.uniform(0, 360), 1)
        turn[:, 2] += (room - np.array(piece.shape[1::-1])) / 2
        turned = cv2.warpAffine(piece.astype(np.float32), turn, (room, room))
        cell, shape = table[row * room :, column * room :][:room, :room], turned[..., 3:]
        cell *= 1 - 0.3 * np.roll(shape, (3, 2), (0, 1))
        cell += (turned[..., :3] - cell) * shape
        places.append(((column + 0.5) * room / DOTS, (row + 0.5) * room / DOTS))
    return under_a_warm_lamp(table, view=view, size=size), seen_at(places, view) * size


def centre(box):
    return box[0] + box[2] / 2, box[1] + box[3] / 2


def marks(found, kinds, places):
    """How many pieces were found right and sure, right, or wrongly."""
    counts = Counter()
    for piece in found:
        at = centre(piece.box)
        kind, place = min(zip(kinds, places, strict=True), key=lambda it: dist(it[1], at))
        right = kind == piece.kind and dist(place, at) < piece.box[2] / 3
        counts.update(right=right, sure=right and piece.sure, wrong=not right)
    return counts


def close_up(picture, places):
    """Only the part with pieces in it, which is quicker to search."""
    left, top = (places.min(0) - 90).clip(0).astype(int)
    right, bottom = (places.max(0) + 90).astype(int)
    return picture[top:bottom, left:right].copy(), places - (left, top)


def cards_read(pieces, seed, every=1, **how):
    """For each stand-in card: its animal and dice as printed, and as the live camera reads them."""
    printed = [(f"{a} card", *dice) for a, deck in stand_in_deck().items() for dice in deck]
    cards = [piece for kind, piece in cut_out("reflex-capture") if kind.endswith(" card")]
    picture, places = close_up(*strewn(cards[::every], seed, **how))
    zones = Zones({"circle": WHOLE}).stretched(*picture.shape[1::-1])
    watcher = Watcher(zones, pieces, Readers(cards="circle"))
    (seen,) = watcher.see(picture, 0)

    def read(place):
        for face in seen.faces:
            if dist(place, (face.token.x, face.token.y)) < face.token.size / 2:
                dice = {die.colour: die.value for die in face.dice if die.sure}
                return face.token.kind, dice.get("white"), dice.get("black")
        return None

    return printed[::every], [*map(read, places)]

"""A simulated owner's table while the camera is taught: the pieces, laid out as the page asks."""

import random
from collections.abc import Sequence
from itertools import product

from companion.games.farms_race.simulator import table as farms_table
from companion.games.ovni.rules.pieces import ALIENS
from companion.games.ovni.simulator import art as ovni_art
from companion.simulator.scene import HEIGHT, TOKEN, WIDTH, Point, Scene, Thing
from companion.simulator.script import Script

Asked = Sequence[Sequence[tuple[str, int]]]
"""Rows of kinds, each with its number of copies."""

GAP = 24  # pixels between two pieces
WOBBLE = 5  # pixels by which a hand misses a place
_CAPTURE_ANIMAL = 60 / TOKEN


def bare(script: Script) -> Scene:
    """The script's table, with its board or mats and no pieces."""
    return Scene(script.scene.mats, ground=script.scene.ground)


def laid_out(script: Script, asked: Asked, chance: random.Random) -> Scene:
    """In rows across the board, if there is one."""
    rows = [[t for kind, n in row for t in _copies(script, kind, n, chance)] for row in asked]
    heights = [max(thing.box[3] for thing in row) + GAP for row in rows]
    widest = max(sum(thing.box[2] + GAP for thing in row) for row in rows)
    left, y = chance.uniform(20, max(20, WIDTH - 20 - widest)), (HEIGHT - sum(heights)) / 2
    for row, height in zip(rows, heights, strict=True):
        x = left
        for thing in row:
            width = thing.box[2] + GAP
            thing.at = _wobbled((x + width / 2, y + height / 2), chance)
            x += width
        y += height
    return _scene(script, [thing for row in rows for thing in row])


def strewn(script: Script, asked: Asked, chance: random.Random) -> Scene:
    """In no order, by an owner who did not read the page."""
    things = [t for row in asked for kind, n in row for t in _copies(script, kind, n, chance)]
    placed: list[Thing] = []
    spots = [*product(range(70, WIDTH - 60, 10), range(80, HEIGHT - 70, 10))]
    for thing in sorted(things, key=lambda thing: -thing.box[2]):
        for thing.at in chance.sample(spots, len(spots)):
            if all(_clear(thing, other) for other in placed):
                break
        placed.append(thing)
    return _scene(script, placed)


def turned_over(script: Script, scene: Scene, asked: Asked, chance: random.Random) -> Scene:
    """The same table, with commands or dice turned to the faces that are asked for."""
    things = [thing for thing in scene.things if not thing.kind.startswith("printed")]
    turned: list[Thing] = []
    for kind, copies in (lot for row in asked for lot in row):
        for new in _copies(script, kind, copies, chance):
            old = next(t for t in things if _has_face(t.kind, kind) and t not in turned)
            new.at, things[things.index(old)] = _wobbled(old.at, chance), new
            turned.append(new)
    return _scene(script, things)


def _has_face(kind: str, face: str) -> bool:
    if face.startswith("back "):
        return kind.startswith(face.replace("back", "command"))
    return kind.endswith(" die") and kind.split()[0] not in ("gun", "farmer", "blank")


def _copies(script: Script, kind: str, copies: int, chance: random.Random) -> list[Thing]:
    game, angles = script.match.game.id, [chance.randrange(360) for _ in range(copies)]
    if kind == ovni_art.CARD:
        faces = (" ".join((kind, *([*ALIENS] * 3)[n : n + 3])) for n in range(copies))
        return [ovni_art.piece(f, (0, 0), angle) for f, angle in zip(faces, angles, strict=True)]
    if game in ("ovni", "farms-race"):
        piece = ovni_art.piece if game == "ovni" else farms_table.piece
        return [piece(kind, (0, 0), angle) for angle in angles]
    if kind.endswith(" card"):
        deck = [thing.kind for thing in script.scene.things if thing.name == kind]
        faces = (face for face in chance.sample(deck, copies))
        return [
            Thing(f, (0, 0), a % 20 - 10 + a % 2 * 180) for f, a in zip(faces, angles, strict=True)
        ]
    scale = _CAPTURE_ANIMAL if game == "reflex-capture" else 1
    return [Thing(kind, (0, 0), angle, scale) for angle in angles]


def _scene(script: Script, things: list[Thing]) -> Scene:
    cards = (thing for thing in things if thing.name == ovni_art.CARD)
    printed = [picture for card in cards for picture in ovni_art.pictures_on(card)]
    return Scene(script.scene.mats, [*things, *printed], ground=script.scene.ground)


def _wobbled(at: Point, chance: random.Random) -> Point:
    return at[0] + chance.uniform(-WOBBLE, WOBBLE), at[1] + chance.uniform(-WOBBLE, WOBBLE)


def _clear(a: Thing, b: Thing) -> bool:
    return any(abs(a.at[n] - b.at[n]) > (a.box[2 + n] + b.box[2 + n] + GAP) / 2 for n in (0, 1))

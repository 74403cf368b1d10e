"""A simulated owner's table while the camera is taught: the pieces, laid out as the page asks."""

import random
from collections.abc import Sequence
from itertools import product

from companion.simulator.cast import Cast
from companion.simulator.casts import CASTS
from companion.simulator.scene import HEIGHT, WIDTH, Point, Scene, Thing
from companion.simulator.script import Script

Asked = Sequence[Sequence[tuple[str, int]]]
"""Rows of kinds, each with its number of copies."""

GAP = 24  # pixels between two pieces
WOBBLE = 5  # pixels by which a hand misses a place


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
    """The same table, with tokens or dice turned to the faces that are asked for."""
    things = [thing for thing in scene.things if not thing.kind.startswith("printed")]
    has_face = _cast(script).has_face
    turned: list[Thing] = []
    for kind, copies in (lot for row in asked for lot in row):
        for new in _copies(script, kind, copies, chance):
            old = next(t for t in things if has_face(t.kind, kind) and t not in turned)
            new.at, things[things.index(old)] = _wobbled(old.at, chance), new
            turned.append(new)
    return _scene(script, things)


def _cast(script: Script) -> Cast:
    return CASTS[script.match.game.id]


def _copies(script: Script, kind: str, copies: int, chance: random.Random) -> list[Thing]:
    angles = [chance.randrange(360) for _ in range(copies)]
    return _cast(script).pieces(script, kind, angles, chance)


def _scene(script: Script, things: list[Thing]) -> Scene:
    printed = [picture for thing in things for picture in _cast(script).printed_on(thing)]
    return Scene(script.scene.mats, [*things, *printed], ground=script.scene.ground)


def _wobbled(at: Point, chance: random.Random) -> Point:
    return at[0] + chance.uniform(-WOBBLE, WOBBLE), at[1] + chance.uniform(-WOBBLE, WOBBLE)


def _clear(a: Thing, b: Thing) -> bool:
    return any(abs(a.at[n] - b.at[n]) > (a.box[2 + n] + b.box[2 + n] + GAP) / 2 for n in (0, 1))

"""The zones that a game needs, and a first layout of them that goes by their names alone."""

from collections.abc import Sequence
from itertools import product
from math import ceil, sqrt
from typing import Any, NamedTuple

from basics.text import Text, t
from calibration.zones import Point, Polygon
from companion.rules.game import Game
from companion.setup.settings import Layout
from vision.sighting import DICE_ZONE

SIDES = 4
# In fractions of the table, which is wider than it is deep.
DEPTH = 0.17, 0.22  # of a seat's strip, at an end and at a long side
GAP = 0.012
BOARD = 0.75  # of the middle
FEW = 5  # shared zones: more are laid out as a grid

_Span = tuple[float, float]


class Slot(NamedTuple):
    stored: str
    """Its name by seat."""
    name: str
    """Its name in this game."""
    label: Text


def seat(number: int) -> str:
    return f"seat {number + 1}"


def slots_of(game: Game[Any], players: tuple[str, ...]) -> list[Slot]:
    slots = [Slot(DICE_ZONE, DICE_ZONE, t("Where the dice land"))] if game.race else []
    if game.eyes:
        stored = game.eyes.zones(tuple(map(seat, range(len(players)))))
        named = game.eyes.zones(players).items()
        slots += [Slot(slot, *zone) for slot, zone in zip(stored, named, strict=False)]
    return list({slot.stored: slot for slot in slots}.values())


def laid_out(names: Sequence[str], turns: int = 0) -> Layout:
    """Seats go clockwise from the near side, or so many sides on. The rest share the middle."""
    seats: dict[str, list[str]] = {}
    for name in names:
        if name.startswith("seat "):
            seats.setdefault(name.split("/")[0], []).append(name)
    sides: dict[int, list[str]] = {}
    for index, own in enumerate(seats.values()):
        sides.setdefault((index * SIDES // len(seats) + turns) % SIDES, []).extend(own)
    near, left, far, right = (DEPTH[1 - n % 2] * (n in sides) for n in range(SIDES))
    layout = {}
    for side, own in sides.items():
        # A strip stops short of the corners, where the tags lie.
        end, depth = DEPTH[side % 2], DEPTH[1 - side % 2]
        for name, span in zip(own, _shared((end, 1 - end), len(own)), strict=True):
            layout[name] = tuple(_turned(p, side) for p in _box(span, (1 - depth, 1)))
    across, down = (left + GAP, 1 - right - GAP), (far + GAP, 1 - near - GAP)
    shared = [name for name in names if name not in layout]
    if DICE_ZONE in shared and len(shared) <= 2:  # dice are thrown among the pieces
        shared.remove(DICE_ZONE)
        layout[DICE_ZONE] = _box(_inset(across), _inset(down))
    if 1 < len(shared) <= FEW:  # a board, and some places beside it
        edge = across[0] + BOARD * (across[1] - across[0])
        layout[shared.pop(0)] = _box((across[0], edge), down)
        across, columns = (edge + GAP, across[1]), 1
    else:
        columns = max(1, ceil(sqrt(len(shared))))
    rows = _shared(down, ceil(len(shared) / columns))
    for name, (row, column) in zip(shared, product(rows, _shared(across, columns)), strict=False):
        layout[name] = _box(column, row)
    return {name: layout[name] for name in names}


def _shared(span: _Span, parts: int) -> list[_Span]:
    step = (span[1] - span[0] + GAP) / max(1, parts)
    return [(span[0] + n * step, span[0] + (n + 1) * step - GAP) for n in range(parts)]


def _inset(span: _Span) -> _Span:
    margin = (span[1] - span[0]) / 8
    return span[0] + margin, span[1] - margin


def _box(across: _Span, down: _Span) -> Polygon:
    (left, right), (top, bottom) = across, down
    return (left, top), (right, top), (right, bottom), (left, bottom)


def _turned(point: Point, quarters: int) -> Point:
    x, y = point
    for _ in range(quarters):
        x, y = 1 - y, x
    return x, y

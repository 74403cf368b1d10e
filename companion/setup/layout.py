"""The zones that a game needs, and a first layout of them that goes by their names alone."""

from collections.abc import Sequence
from itertools import product
from math import ceil, sqrt
from typing import Any, NamedTuple

from msgspec import Struct

from basics.text import Text, t
from calibration.plane import Plane
from calibration.zones import Point, Polygon, Zones, middle
from companion.engine.game import Game
from companion.engine.match import Match
from companion.setup.settings import Layout
from vision.sighting import DICE_ZONE

SIDES = 4
# In fractions of the table, which is wider than it is deep.
DEPTH = 0.17, 0.22  # of a seat's strip, at an end and at a long side
GAP = 0.012
BOARD = 0.75  # of the middle
FRONT = 0.4  # of a seat's depth, where it has other zones behind its first
FEW = 5  # shared zones: more are laid out as a grid

_Span = tuple[float, float]


class ZoneSlot(NamedTuple):
    """A zone that the game needs, whether or not it has been drawn."""

    stored: str
    """Its name by seat."""
    name: str
    """Its name in this game."""
    label: Text


class LayoutDraft(Struct, frozen=True):
    """What a page needs to have zones placed on a picture. Outlines are in fractions of it."""

    placed: Layout
    proposals: list[Layout]
    """The usual layout, with the first player at each side in turn. Printed boards have none."""
    parts: Layout | None
    """As `seat_parts`. On printed boards, the first that is placed shows it for the others."""
    corners: Polygon
    """The table's, so that a box is drawn square on the table, at whatever slant it is seen."""


def drafted(match: Match, slots: Sequence[ZoneSlot], placed: Layout, plane: Plane) -> LayoutDraft:
    names, free = [slot.stored for slot in slots], not has_boards(match)
    proposals = [laid_out(names, turns) for turns in range(SIDES) if free]
    placed, *proposals = (
        {name: plane.in_picture(layout[name]) for name in names if name in layout}
        for layout in (placed, *proposals)
    )
    return LayoutDraft(placed, proposals, seat_parts(names) if free else None, plane.corners)


def has_boards(match: Match) -> bool:
    return bool(match.game.camera_model and match.game.camera_model.boards)


def seat(number: int) -> str:
    return f"seat {number + 1}"


def is_seated(name: str) -> bool:
    return name.startswith("seat ")


def slots_of(game: Game[Any], players: tuple[str, ...]) -> list[ZoneSlot]:
    slots = []
    if game.camera_model:
        stored = game.camera_model.zones(tuple(map(seat, range(len(players)))))
        named = game.camera_model.zones(players).items()
        slots = [ZoneSlot(slot, *zone) for slot, zone in zip(stored, named, strict=False)]
    if game.race and not any(slot.stored in (game.readers.cards, DICE_ZONE) for slot in slots):
        slots.insert(0, ZoneSlot(DICE_ZONE, DICE_ZONE, t("Where the dice land")))
    return slots


def dice_zone(layout: Layout, card_zone: str | None) -> Polygon | None:
    """Where the dice of a race count: among the cards, unless a place outside them is stored."""
    cards, own = layout.get(card_zone or ""), layout.get(DICE_ZONE)
    if cards and own and Zones({"cards": cards}).at(*middle(own)):
        return cards
    return own or cards


def seat_parts(names: Sequence[str]) -> Layout:
    """How a box that is drawn for a seat is shared, with its player at the bottom.

    The keys are what follows the seat's own name, such as `/base`.
    """
    parts = [name.removeprefix(seat(0)) for name in names if name.split("/")[0] == seat(0)]
    behind = _shared((FRONT + GAP, 1), len(parts) - 1)
    rows = [(0, FRONT), *behind] if behind else [(0.0, 1.0)]
    return {part: _box((0, 1), row) for part, row in zip(parts, rows, strict=False)}


def laid_out(names: Sequence[str], turns: int = 0) -> Layout:
    """Seats go clockwise from the near side, or so many sides on.

    The rest share the middle, in the same way for any number of seats.
    """
    seats: dict[str, list[str]] = {}
    for name in names:
        if is_seated(name):
            seats.setdefault(name.split("/")[0], []).append(name)
    sides: dict[int, list[str]] = {}
    for index, own in enumerate(seats.values()):
        sides.setdefault((index * SIDES // len(seats) + turns) % SIDES, []).extend(own)
    layout = {}
    for side, own in sides.items():
        # A strip stops short of the corners, where the tags lie.
        end, depth = DEPTH[side % 2], DEPTH[1 - side % 2]
        for name, span in zip(own, _shared((end, 1 - end), len(own)), strict=True):
            layout[name] = tuple(_turned(p, side) for p in _box(span, (1 - depth, 1)))
    across, down = ((depth + GAP, 1 - depth - GAP) for depth in DEPTH)
    shared = [name for name in names if name not in layout]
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


def _box(across: _Span, down: _Span) -> Polygon:
    (left, right), (top, bottom) = across, down
    return (left, top), (right, top), (right, bottom), (left, bottom)


def _turned(point: Point, quarters: int) -> Point:
    x, y = point
    for _ in range(quarters):
        x, y = 1 - y, x
    return x, y

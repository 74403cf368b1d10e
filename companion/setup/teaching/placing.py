"""Names pieces by where they lie: their reading order is aligned with the plan's.

Owners lay more copies or fewer, pieces are missed, and other things are taken for pieces. So this
is a sequence alignment, in which each departure from the plan has a cost and the cheapest wins.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from companion.engine.kit import Rows
from companion.setup.teaching.draft import Found
from vision.networks import Floats

TURNS = range(4)  # the camera may look from any side
SAME_ROW = 0.6  # piece sizes, between the centres of two neighbours
STRAYS_IN_A_ROW = 12
ONE_OF_EACH = 0.75  # of the pieces that were asked for: with fewer, that may be what was laid
FEW = 8  # pieces are too few to show the slope of their rows

# Costs.
STRAY = 1.6  # a thing that the plan has no place for
NO_COPY = 0.5  # a copy fewer than the plan has, or one more
NO_KIND = 1.5
ROW_END = 1.2  # a row ends where the plan's goes on, or the reverse
GAP = 0.6  # a piece is passed over where there is no room for one, or the reverse
LOOKS = 2.5  # at most: neighbours of one kind are unlike, or those of two are alike
SIZE = 3.0  # for each natural log by which a size is further off than `SIZE_LEEWAY`
OTHER_TURN = 0.3

SIZE_LEEWAY = 0.25
ALIKE, UNLIKE = 0.6, 1.3  # differences of looks, between which they say nothing
FOLLOWED = 0.42  # cost for each piece, up to which the plan was evidently followed


class Placed(NamedTuple):
    kinds: list[str]
    """Empty for a piece that has no place."""
    turn: int
    cost: float
    followed: bool


def place(pieces: Sequence[Found], apart: Floats, rows: Rows, turn: int | None) -> Placed:
    """`apart` has the differences of their looks, and `turn` is that of an earlier picture."""
    plans = [rows]
    if len(pieces) < ONE_OF_EACH * sum(lot.copies for row in rows for lot in row):
        plans.append(tuple(tuple(replace(lot, copies=1) for lot in row) for row in rows))
    tries = [_aligned(pieces, apart, plan, each) for plan in plans for each in TURNS]
    return min(tries, key=lambda each: each.cost + OTHER_TURN * (each.turn != (turn or 0)))


def _upright(pieces: Sequence[Found], turn: int) -> NDArray[np.complex128]:
    """The centres, turned until the rows are level."""
    centres = np.array([complex(*piece.centre) for piece in pieces])
    slope = 0.0
    if len(pieces) > FEW:
        steps = centres[:, None] - centres
        nearest = np.take_along_axis(steps, np.abs(steps).argsort(1)[:, 1:3], 1)
        slope = float(np.angle(np.exp(4j * np.angle(nearest)).sum())) / 4
    return np.asarray(centres * np.exp(-1j * (slope + turn * np.pi / 2)))


def _reading_order(at: NDArray[np.complex128], sizes: NDArray[np.float64]) -> list[list[int]]:
    """Each row is followed from the left, piece by piece, since a slant bends and tilts it."""
    rows: list[list[int]] = []
    for n in at.real.argsort().tolist():
        offs = [
            abs(at[n].imag - at[row[-3:]].imag.mean()) / np.sqrt(sizes[n] * sizes[row[-1]])
            for row in rows
        ]
        if offs and min(offs) < SAME_ROW:
            rows[int(np.argmin(offs))].append(n)
        else:
            rows.append([n])
    return sorted(rows, key=lambda row: at[row].imag.mean())


def _aligned(pieces: Sequence[Found], apart: Floats, rows: Rows, turn: int) -> Placed:
    at, sizes = _upright(pieces, turn), np.array([piece.size for piece in pieces])
    lines = _reading_order(at, sizes)
    order = [n for line in lines for n in line]
    line_of = {n: number for number, line in enumerate(lines) for n in line}

    # A slot is the place of one copy. The matrices run from the slot before to the slot after.
    slots = [(r, lot) for r, row in enumerate(rows) for lot in row for _ in range(lot.copies)]
    lots = [lot for row in rows for lot in row]
    row_of, lot_of = np.array([(r, lots.index(lot)) for r, lot in slots]).T
    slot = np.arange(len(slots))
    passed, kinds_on = slot - slot[:, None] - 1, lot_of - lot_of[:, None]
    steps = NO_COPY * np.abs(passed) + NO_KIND * (kinds_on - 1).clip(0)
    steps[passed < -1] = inf
    steps[slot, slot] += [STRAY / 2 * (lot.copies == 1) for _, lot in slots]
    same_row, varied = row_of == row_of[:, None], np.array([lot.varied for _, lot in slots])
    wanted = np.array([lot.size for _, lot in slots])
    off = np.log(sizes[:, None] / np.median(sizes) / (wanted / np.median(wanted)))
    misfits = (SIZE * (np.abs(off) - SIZE_LEEWAY * (1 + varied))).clip(0)

    def room(a: int, b: int) -> float:
        return float(at[b].real - at[a].real - (sizes[a] + sizes[b]) / 2)

    rooms = [room(a, b) for line in lines for a, b in pairwise(line)]
    usual_room = max(0, np.median(rooms or [0]))

    # In a grainy or slanted photo, even copies differ.
    unlike_from = max(UNLIKE, 1.6 * np.median(np.sort(apart, 1)[:, :2].max(1)))

    def step(a: int, b: int) -> NDArray[np.float64]:
        costs = steps + ROW_END * (same_row != (line_of[a] == line_of[b]))
        unlike, alike = 3 * (apart[a, b] - unlike_from), 5 * (ALIKE - apart[a, b])
        same = np.clip(unlike, 0, LOOKS) * np.where(varied, 0.3, 1)
        costs = costs + np.where(kinds_on == 0, same, np.clip(alike, 0, LOOKS))
        if line_of[a] == line_of[b]:
            fits = max(0, room(a, b) - usual_room) / (usual_room + min(sizes[a], sizes[b]))
            costs = costs + GAP * np.abs(passed.clip(0) - fits).clip(0.3, 1.5) - 0.3 * GAP
        return np.asarray(costs)

    # The least cost of giving the nth piece in the order each slot, and how that came about.
    least = np.zeros((len(order), len(slots)))
    came: list[list[tuple[int, int] | None]] = []
    for n, piece in enumerate(order):
        least[n] = n * STRAY + NO_COPY * slot + NO_KIND * lot_of
        came.append([None] * len(slots))
        for m in range(max(0, n - STRAYS_IN_A_ROW), n):
            costs = least[m][:, None] + step(order[m], piece) + (n - m - 1) * STRAY
            for better in np.flatnonzero(costs.min(0) < least[n]):
                least[n, better] = costs[:, better].min()
                came[n][better] = m, int(costs[:, better].argmin())
        least[n] += misfits[piece]
    totals = least + NO_COPY * slot[::-1] + NO_KIND * (lot_of[-1] - lot_of)
    totals += STRAY * np.arange(len(order))[::-1, None]

    kinds = [""] * len(pieces)
    link: tuple[int, int] | None = divmod(int(totals.argmin()), len(slots))
    while link:
        kinds[order[link[0]]] = slots[link[1]][1].kind
        link = came[link[0]][link[1]]
    strays, cost = kinds.count(""), float(totals.min())
    followed = cost - 0.8 * STRAY * strays <= FOLLOWED * (len(pieces) - strays)
    return Placed(kinds, turn, cost, followed)

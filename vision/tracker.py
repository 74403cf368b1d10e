"""Follows taught pieces from frame to frame, and recognises only what has changed."""

from itertools import count
from math import dist

import cv2
import numpy as np
from msgspec import Struct

from calibration.zones import Zones
from vision.motion import SETTLE, Mask, Motion, changed, exposed_like, grown, thumbnail
from vision.networks import Floats
from vision.pictures import Picture
from vision.pieces.piece_set import PieceSet
from vision.pieces.scale import find_at_any_size
from vision.sighting import Piece, Sighting, Token

CELLS = 6  # of the thumbnail, across one piece

# In piece widths.
NUDGE = 0.5
CONTEXT = 1.5  # around a change, for the recogniser to see
FOOTPRINT = 0.8  # from a piece's centre, with its shadow
FOREIGN = 0.9  # squared: more unexplained change than this is something that is no piece

# In seconds.
REPEAT = 0.25
FURNITURE = 3.0  # after which a thing that stands by itself, such as a mug, is part of the table
ARM = 20.0  # the same for a thing that reaches in from the picture's edge


class _Obstacle(Struct):
    cells: Mask
    since: float


class Tracker:
    """Starts from a first picture; `see` takes each later one."""

    def __init__(self, zones: Zones, pieces: PieceSet, first: Picture, seconds: float) -> None:
        self._zones, self._pieces, self._ids = zones, pieces, count(1)
        found, self._size = find_at_any_size(pieces, first)
        self._cell = max(2, round(self._size / CELLS))
        self._settled = thumbnail(first, self._cell)
        """The table as it was when each cell was last recognised."""
        self._motion = Motion(self._settled)
        self._masks = _masks(zones, self._settled.shape[:2], self._cell)
        self._obstacles: list[_Obstacle] = []
        self._tokens = [self._token(piece, 0, 0, []) for piece in found]
        self._last = Sighting(float("-inf"), seconds, tuple(self._tokens))

    def see(self, picture: Picture, seconds: float) -> Sighting | None:
        """A sighting whenever the table looks different, and every so often while it does not."""
        small = exposed_like(thumbnail(picture, self._cell), self._settled)
        moving = self._motion.moving(small, seconds)
        different = changed(small, self._settled)
        self._obstacles = [o for o in self._obstacles if not (o.cells & moving).any()]
        unsettled = np.zeros_like(moving)
        patches, patch_of = cv2.connectedComponents(grown(different | moving, 2).astype(np.uint8))
        for number in range(1, patches):
            patch = np.asarray(patch_of == number)
            if (patch & moving).any() or not self._settle(picture, small, patch, seconds):
                unsettled |= patch & (different | moving)
        hidden = frozenset(n for n, mask in self._masks.items() if (mask & unsettled).sum() > CELLS)
        last, tokens = self._last, tuple(self._tokens)
        if (tokens, hidden) != (last.tokens, last.hidden):
            self._last = Sighting(seconds, max(seconds - SETTLE, last.seconds), tokens, hidden)
        elif seconds - last.seconds >= REPEAT:
            self._last = Sighting(seconds, last.since, tokens, hidden)
        return None if self._last is last else self._last

    def _settle(self, picture: Picture, small: Floats, patch: Mask, seconds: float) -> bool:
        """Take in a change that has come to rest, unless something that is no piece made it."""
        change = patch & changed(small, self._settled)
        obstacle = next((o for o in self._obstacles if (o.cells & patch).any()), None)
        reaches_in = patch[[0, -1]].any() or patch[:, [0, -1]].any()
        if obstacle and seconds - obstacle.since < (ARM if reaches_in else FURNITURE):
            return False
        area = grown(patch, CELLS // 3)
        before = [token for token in self._tokens if self._within(token.x, token.y, area)]
        after = self._look(picture, area)
        unexplained = change & ~self._footprints([*before, *after])
        still_there = {token.id for token in before} <= {token.id for token in after}
        only_light = still_there and len(before) >= 4
        foreign = unexplained.sum() > FOREIGN * CELLS**2 and not only_light
        if obstacle:
            self._obstacles = [other for other in self._obstacles if other is not obstacle]
        elif foreign and _outline(small, unexplained) > _outline(self._settled, unexplained):
            self._obstacles.append(_Obstacle(patch, seconds))
            return False
        kept = [token for token in self._tokens if token not in before]
        ids = {token.id for token in kept}
        self._tokens = sorted([*kept, *(t for t in after if t.id not in ids)], key=lambda t: t.id)
        self._settled[patch] = small[patch]
        return True

    def _look(self, picture: Picture, area: Mask) -> list[Token]:
        x, y, w, h = (value * self._cell for value in cv2.boundingRect(area.astype(np.uint8)))
        margin = round(CONTEXT * self._size)
        left, top = max(0, x - margin), max(0, y - margin)
        part = picture[top : y + h + margin, left : x + w + margin]
        unclaimed = list(self._tokens)
        found = self._pieces.find(
            part, self._size, lambda x, y: self._within(left + x, top + y, area)
        )
        return [self._token(piece, left, top, unclaimed) for piece in found]

    def _token(self, piece: Piece, left: int, top: int, unclaimed: list[Token]) -> Token:
        x, y, w, h = piece.box
        at = left + x + w / 2, top + y + h / 2
        near = [t for t in unclaimed if dist(at, (t.x, t.y)) <= NUDGE * self._size]
        known = next((token for token in near if token.kind == piece.kind), None)
        if known:
            unclaimed.remove(known)
        number = known.id if known else next(self._ids)
        return Token(number, piece.kind, self._zones.at(*at), *at, (w + h) / 2, piece.sure)

    def _within(self, x: float, y: float, area: Mask) -> bool:
        rows, columns = area.shape
        row, column = int(y // self._cell), int(x // self._cell)
        return bool(area[min(row, rows - 1), min(column, columns - 1)])

    def _footprints(self, tokens: list[Token]) -> Mask:
        mask = np.zeros(self._settled.shape[:2], np.uint8)
        for token in tokens:
            centre = int(token.x // self._cell), int(token.y // self._cell)
            cv2.circle(mask, centre, round(FOOTPRINT * token.size / self._cell), 1, -1)
        return mask > 0


def _masks(zones: Zones, shape: tuple[int, ...], cell: int) -> dict[str, Mask]:
    masks = {}
    for name, polygon in zones.zones.items():
        mask = np.zeros(shape, np.uint8)
        cv2.fillPoly(mask, [(np.array(polygon) // cell).astype(np.int32)], 1)
        masks[name] = mask > 0
    return masks


def _outline(small: Floats, shape: Mask) -> float:
    """How sharp the picture is along a shape's border: sharper once a thing has come than gone."""
    border = grown(shape, 1) & grown(~shape, 1)
    edges = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return float(edges[border].sum())

"""The table as it was last recognised, and how a change that has come to rest is taken in."""

from itertools import count, product
from math import dist
from typing import Literal

import cv2
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from calibration.zones import Point
from vision.arms import Comparison
from vision.bumps import Move, moved
from vision.changes import fades_out, has_come, keeps_its_grain, likeness, looks_the_same
from vision.colours import like_its_peers, recoloured
from vision.looking_again import fresh_look, not_found
from vision.motion import Mask, changed, grown, regions, thumbnail
from vision.networks import Floats
from vision.odds import in_doubt, pooled, with_odds
from vision.pictures import Picture
from vision.pieces.piece_set import PieceSet
from vision.pieces.scale import CONVINCING, find_at_any_size
from vision.pieces.white_balance import balanced
from vision.sighting import Box, Piece, Token, chance

CELLS = 6  # of the thumbnail, across one piece
FEWEST_CELLS = 4.5  # and across the smallest

# In piece widths.
NUDGE = 0.5
REACH = 2  # from the picture's edge: an arm that covers no piece must come further
STACKED = 1.9  # a piece this much larger is one to stand on
CORE = 0.35  # from a piece's centre
BODY = 0.6  # the same, to its outline
FOOTPRINT = 0.8  # the same, with its shadow
OVERLAPPING = 2 / 3  # between centres: pieces side by side are further apart, even at a slant
SHOWS = 0.15  # of its area: a piece that comes changes at least this much
# In piece areas, of change that no piece explains.
STRANGE = 0.45  # may be a piece that is not recognised
FOREIGN = 1.3  # is something else
LARGE = 25  # of any change

# Likeness of a piece's face to what it was.
UNCHANGED = 0.85
STILL_THERE = 0.55

PART = 0.85  # times: two pieces of one kind, side by side, differ less in size
MISJUDGED = 1.3  # times: a piece may be this much larger than it was found to be
PLAINLY = 1.5  # times as sharp a border


class Reading(Struct, frozen=True):
    """What a patch of the picture holds now."""

    tokens: list[Token]
    """The whole table's."""
    foreign: Mask
    """Where something has come that is no piece, such as a hand."""
    covers: bool
    """Whether that may lie over pieces."""


class Settled:
    """Places are in the pixels of the picture as it is now. Tokens have no zone yet."""

    def __init__(self, pieces: PieceSet, first: Picture) -> None:
        self.pieces, self._ids, self._fresh_looks = pieces, count(1), count(1)
        self._once_sure: set[int] = set()
        """The ids of the tokens that have been sure."""
        found, self.size = find_at_any_size(pieces, first)
        smallest = pieces.smallest(pieces.finders[0]) * self.size / pieces.size
        self.cell = 2 * max(1, round(min(self.size / CELLS, smallest / FEWEST_CELLS) / 2))
        self.tokens = self._named([*map(_token, found)], [])
        self.refresh(first, thumbnail(first, self.cell))
        self._bare = np.zeros_like(first)
        """Each place as it last was with no piece on it, or black."""
        self._copy(first, self._bare, ~self._discs(self.tokens, FOOTPRINT))

    def refresh(self, picture: Picture, small: Floats) -> None:
        """Nothing has changed but the light."""
        self.picture, self.small = picture.copy(), small.copy()

    def follow(self, move: Move, picture: Picture, small: Floats) -> None:
        """The camera was bumped. What has come into view is taken as it is."""
        rows, columns = self.small.shape[:2]
        scale = np.diag([self.cell, self.cell, 1])
        within = np.linalg.inv(scale) @ move @ scale
        known = cv2.warpPerspective(np.ones((rows, columns), np.uint8), within, (columns, rows))
        size, edge = (picture.shape[1], picture.shape[0]), cv2.BORDER_REPLICATE
        before = np.asarray(
            cv2.warpPerspective(self.picture, move, size, borderMode=edge), np.uint8
        )
        self.refresh(before, thumbnail(before, self.cell))
        self._bare = np.asarray(cv2.warpPerspective(self._bare, move, size), np.uint8)
        places = [moved((token.x, token.y), move) for token in self.tokens]
        tokens = [replace(t, x=x, y=y) for t, (x, y) in zip(self.tokens, places, strict=True)]
        self.take(picture, small, grown(np.asarray(known == 0), 1), tokens)

    def take(self, picture: Picture, small: Floats, patch: Mask, tokens: list[Token]) -> None:
        self._once_sure = {t.id for t in (*self.tokens, *tokens) if t.sure} | self._once_sure
        self._once_sure &= {token.id for token in tokens}
        self.tokens, self.small[patch] = tokens, small[patch]
        self._copy(picture, self.picture, patch)
        self._copy(picture, self._bare, patch & ~self._discs(tokens, FOOTPRINT))

    def read(self, picture: Picture, small: Floats, patch: Mask) -> Reading:
        change = patch & changed(small, self.small)
        touched = [t for t in self.tokens if (self._discs([t], CORE) & change).any()]
        alike = {t: likeness(picture, self.picture, t.x, t.y, t.size) for t in touched}
        alike |= {t: 0.0 for t in touched if recoloured(t, small, self.small, self.cell)}
        doubted = [t for t in touched if alike[t] < UNCHANGED or not (t.kind and t.sure)]
        kept = [token for token in self.tokens if token not in doubted]
        reach = self.cell * (change.sum() / SHOWS) ** 0.5
        largest = max([reach, *(STACKED * token.size for token in doubted)])
        lifted = [t for t in doubted if looks_the_same(picture, self._bare, t.x, t.y, t.size)]
        found: list[Token] = []
        if lifted != doubted or (change & ~self._discs(lifted, FOOTPRINT)).any():
            found = self._look(picture, patch | self._discs(doubted, CORE), kept, largest)
        found = [like_its_peers(token, [*kept, *found], small, self.cell) for token in found]
        found = self._named(found, doubted)
        known = {t.id: t for t in doubted if t.sure and alike[t] >= STILL_THERE}
        found = [t if t.sure else known.get(t.id, t) for t in found]  # a shadow has crossed it
        missed = [t for t in doubted if not _beside(t.x, t.y, t.size, found, NUDGE)]
        found += [_unconfirmed(t) for t in missed if alike[t] >= STILL_THERE]
        stayed = [token for token in touched if token not in missed]

        covers, foreign = False, np.zeros_like(patch)
        unexplained = change & ~self._discs([*touched, *found], FOOTPRINT)
        bodies = self._discs([*touched, *found], BODY)
        if (change & ~bodies).sum() < STRANGE * self._area:
            return Reading(sorted([*kept, *found], key=lambda token: token.id), foreign, covers)
        comparison, lost = Comparison(small, self.small), self._discs(missed, FOOTPRINT)
        # A piece that has only turned doubtful where it stood may be half under the arm.
        dimmed = {t.id for t in touched if t.sure} & {t.id for t in found if not t.sure}
        explained = self._discs([t for t in (*touched, *found) if t.id not in dimmed], BODY)
        for shape in comparison.things(patch, bodies, SHOWS * self._area):
            over, rest = bool((lost & shape).any()), shape & ~explained
            # Round the table, people shift about all the time. That hides nothing.
            area = (rest if over else _inner(rest, REACH)).sum() / self._area
            if shape.sum() > _inner(shape, 1).sum() and area >= (STRANGE if over else FOREIGN):
                foreign, covers = foreign | shape, covers or over
        for shape in regions(unexplained):
            if (area := shape.sum() / self._area) < STRANGE:
                continue
            under, through = (sum(self._amid(t, shape) for t in ts) for ts in (missed, stayed))
            if through > under or keeps_its_grain(small, self.small, shape):
                continue
            if comparison.only_light(shape) or comparison.plainly_went(shape):
                continue
            if area >= FOREIGN and not under and fades_out(small, self.small, shape):
                continue
            if area < FOREIGN and has_come(small, self.small, shape):
                found += self._named(self._stranger(shape), [])
            elif area >= FOREIGN and (under or has_come(small, self.small, shape)):
                foreign |= shape
                covers = covers or bool((lost & grown(shape, 1)).any())
        return Reading(sorted([*kept, *found], key=lambda token: token.id), foreign, covers)

    def look_again(self, picture: Picture, place: Point, asked: bool) -> None:
        """Add a fresh look to the odds of the tokens at a place.

        Only a look that was `asked` for may find a piece where none was known.
        """
        reach = BODY if asked else 0
        here = [t for t in self.tokens if dist((t.x, t.y), place) <= reach * t.size]
        any_size = self.pieces.finders[-1].size * self.size / self.pieces.size
        largest = max(self.size, MISJUDGED * max((t.size for t in here), default=any_size))
        number, picture = next(self._fresh_looks), self._in_taught_light(picture)
        found = [*map(_token, fresh_look(self.pieces, picture, self.size, place, largest, number))]
        found = [like_its_peers(token, self.tokens, self.small, self.cell) for token in found]
        tokens = [token for token in self.tokens if token not in here]
        found = [new for new in found if not any(_one_piece(new, other) for other in tokens)]
        for old in here:
            same = [new for new in found if _beside(new.x, new.y, new.size, [old], NUDGE)]
            tokens += self._revised(old, min(same, key=lambda t: _between(t, old), default=None))
        for new in found if asked else ():
            if not _beside(new.x, new.y, new.size, [*self.tokens, *tokens], OVERLAPPING):
                tokens += self._revised(replace(new, odds=not_found(new.kind)), new)
        self.tokens = sorted(tokens, key=lambda token: token.id)

    def _revised(self, old: Token, new: Token | None) -> list[Token]:
        """The token after a look that found `new` in its place, or none if it was a phantom."""
        counted = replace(old, looks=old.looks + 1)
        if old.sure and old.id:
            self._once_sure.add(old.id)
        if not old.odds:  # a thing that was not recognised
            return self._named([replace(new, looks=counted.looks)], []) if new else [counted]
        odds = pooled(old.odds, old.looks, new.odds if new else not_found(old.kind))
        if chance(odds, None) > 1 / 2:
            # A piece that was sure, and whose face has not changed, is only hard to see now.
            return [in_doubt(counted)] if old.id in self._once_sure else []
        return self._named([with_odds(counted, odds)], [old])

    def at_a_glance(
        self, picture: Picture, small: Floats, change: Mask
    ) -> Literal["small", "light", "gone", "sleeve", "cover", "unclear"]:
        """What most of a change is, with no piece recognised. A cover is a sleeve over pieces."""
        shape = max(regions(change), key=np.count_nonzero)
        if shape.sum() < LARGE * self._area:
            return "small"
        comparison = Comparison(small, self.small)
        bodies = self._discs(self.tokens, BODY)
        if arms := comparison.things(grown(change, 2), bodies, LARGE * self._area):
            shape = max(arms, key=np.count_nonzero)
        elif (
            fades_out(small, self.small, shape)
            or keeps_its_grain(small, self.small, shape)
            or comparison.only_light(shape)
        ):
            return "light"
        elif comparison.plainly_went(shape) or has_come(self.small, small, shape, PLAINLY):
            return "gone"  # such as an arm that was there when the lamp was switched on
        # A doubtful piece may have been the finger of a hand that has now gone.
        beneath = [t for t in self.tokens if (t.sure or arms) and self.within(t.x, t.y, shape)]
        faces = (likeness(picture, self.picture, t.x, t.y, t.size) for t in beneath)
        through = sum(alike >= STILL_THERE for alike in faces)
        if 2 * through > len(beneath):
            return "unclear"  # a shadow, or an arm with much of one
        if beneath:
            return "cover"
        return "sleeve" if arms or has_come(small, self.small, shape, PLAINLY) else "unclear"

    def beside(self, reading: Reading, obstacle: Mask) -> list[Token]:
        """The reading's tokens, except that those in the obstacle's cells stay as they were."""
        tokens = [token for token in reading.tokens if not self.within(token.x, token.y, obstacle)]
        tokens += [token for token in self.tokens if self.within(token.x, token.y, obstacle)]
        return [*{token.id: token for token in sorted(tokens, key=lambda t: t.id)}.values()]

    def _copy(self, source: Picture, target: Picture, cells: Mask) -> None:
        x, y, w, h = cv2.boundingRect(cells.astype(np.uint8))
        mask = cells[y : y + h, x : x + w].repeat(self.cell, 0).repeat(self.cell, 1)
        part = np.s_[y * self.cell : (y + h) * self.cell, x * self.cell : (x + w) * self.cell]
        np.copyto(target[part], source[part], where=mask[..., None])

    def within(self, x: float, y: float, cells: Mask) -> bool:
        row, column = int(y // self.cell), int(x // self.cell)
        return bool(cells[min(row, cells.shape[0] - 1), min(column, cells.shape[1] - 1)])

    @property
    def _area(self) -> float:
        return (self.size / self.cell) ** 2

    def _look(self, picture: Picture, patch: Mask, kept: list[Token], most: float) -> list[Token]:
        """For pieces of at most this size."""

        def wanted(x: float, y: float, size: float) -> bool:
            return self.within(x, y, patch) and not _beside(x, y, size, kept, CORE)

        found: list[Token] = []
        pieces = self.pieces.find(
            self._in_taught_light(picture), self.size, wanted, self._box(patch), most
        )
        for new in sorted(map(_token, pieces), key=lambda token: not token.sure):
            alike = [token for token in (*kept, *found) if token.kind == new.kind]
            # A plain face has two centres, and a standing piece shows its foot beside its head.
            surer = [] if new.sure else [token for token in alike if token.sure]
            same = any(_one_piece(new, old) for old in alike)
            if not (same or _beside(new.x, new.y, new.size, surer, OVERLAPPING)):
                found.append(new)
        # A doubtful piece where the table looks bare is something that is printed on it.
        return [
            t for t in found if t.sure or not looks_the_same(picture, self._bare, t.x, t.y, t.size)
        ]

    def _in_taught_light(self, picture: Picture) -> Picture:
        """The sure pieces show how the light differs from that of the lessons."""
        boxes = [_square(token) for token in self.tokens if token.sure]
        if len(boxes) < CONVINCING:
            return picture
        return balanced(picture, self.pieces.white_balance.gains(picture, boxes))

    def _box(self, shape: Mask) -> Box:
        x, y, w, h = (value * self.cell for value in cv2.boundingRect(shape.astype(np.uint8)))
        return x, y, w, h

    def _named(self, found: list[Token], before: list[Token]) -> list[Token]:
        """Nearest first, a token keeps the id of one of its kind that was about there."""
        ids: dict[Token, int] = {}
        for new, old in sorted(product(found, before), key=lambda pair: _between(*pair)):
            free = new not in ids and old.id not in ids.values()
            if free and new.kind == old.kind and _between(new, old) <= NUDGE * old.size:
                ids[new] = old.id
        return [replace(token, id=ids.get(token) or next(self._ids)) for token in found]

    def _stranger(self, shape: Mask) -> list[Token]:
        """A token of no kind, if the shape could be a piece's."""
        box = self._box(shape)
        plump = shape.sum() * self.cell**2 >= max(box[2:]) ** 2 / 2
        return [_token(Piece("", box, False))] if plump else []

    def _amid(self, token: Token, shape: Mask) -> bool:
        ring = self._discs([token], FOOTPRINT + 0.35) & ~self._discs([token], FOOTPRINT)
        return bool((ring & shape).sum() > ring.sum() / 4)

    def _discs(self, tokens: list[Token], widths: float) -> Mask:
        mask = np.zeros(self.small.shape[:2], np.uint8)
        for token in tokens:
            centre = int(token.x // self.cell), int(token.y // self.cell)
            cv2.circle(mask, centre, round(widths * token.size / self.cell), 1, -1)
        return mask > 0


def _inner(cells: Mask, widths: int) -> Mask:
    """Without a rim of about so many piece widths at the picture's edge."""
    rim = widths * CELLS
    return cells[rim:-rim, rim:-rim]


def _token(piece: Piece) -> Token:
    x, y, w, h = piece.box
    return Token(
        0, piece.kind, None, x + w / 2, y + h / 2, (w + h) / 2, piece.sure, odds=piece.odds
    )


def _square(token: Token) -> Box:
    side = round(token.size)
    return round(token.x - side / 2), round(token.y - side / 2), side, side


def _unconfirmed(token: Token) -> Token:
    """A token that was not found again, although its face looks much as it did."""
    return in_doubt(token) if token.kind else token


def _one_piece(a: Token, b: Token) -> bool:
    """Of one kind and in one place, or the smaller is a part of the other, such as its head."""
    small, large = sorted((a.size, b.size))
    return a.kind == b.kind and _between(a, b) <= (BODY if small < PART * large else CORE) * large


def _between(a: Token, b: Token) -> float:
    return dist((a.x, a.y), (b.x, b.y))


def _beside(x: float, y: float, size: float, tokens: list[Token], widths: float) -> bool:
    """Whether a token of about this size is there. One may well stand on a far larger one."""
    alike = (t for t in tokens if 1 / STACKED < t.size / size < STACKED)
    return any(dist((x, y), (t.x, t.y)) <= widths * size for t in alike)

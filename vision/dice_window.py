"""The dice and cards in one zone, read again only where the picture has changed."""

from collections.abc import Iterable

import cv2
import numpy as np
from msgspec.structs import replace

from calibration.zones import Point, Polygon, Zones
from vision.dice.faces import read_faces
from vision.dice.printed import Card, sorted_out
from vision.motion import Mask, changed, exposed_like, grown, regions, thumbnail
from vision.networks import Floats
from vision.pictures import Picture
from vision.sighting import Die

CELLS = 96  # across the zone's longer side
MARGIN = 0.1  # of that side, so that a die on the border is read whole
BESIDE = 3.0  # die widths: as far as a card reaches from a die on it
# In cells.
CONTEXT = 5  # round a change, for the finder to see
SPECK = 3  # no die changes so few


class DiceWindow:
    """Places are in the whole picture's pixels. Masks are of the window's thumbnail."""

    def __init__(self, outline: Polygon) -> None:
        self.zone = Zones({"zone": outline})
        low, high = np.min(outline, 0), np.max(outline, 0)
        side = float((high - low).max())
        self.cell = max(2, round(side / CELLS))
        self.dice: list[Die] = []
        self.cards: list[Card] = []
        self._left, self._top = (max(0, round(v - MARGIN * side)) for v in low)
        self._right, self._bottom = (max(0, round(v + MARGIN * side)) for v in high)
        self._read: Floats | None = None
        """Each cell as it was when it was last read."""

    def of(self, picture: Picture) -> Picture:
        return picture[self._top : self._bottom, self._left : self._right]

    def cell_at(self, at: Point, shape: tuple[int, ...]) -> tuple[int, int]:
        row, column = (at[1] - self._top) // self.cell, (at[0] - self._left) // self.cell
        return min(max(0, int(row)), shape[0] - 1), min(max(0, int(column)), shape[1] - 1)

    def read_changes(self, picture: Picture, also: Iterable[Iterable[Point]] = ()) -> None:
        """`also` is outlines to read again even if they look the same."""
        small = thumbnail(self.of(picture), self.cell)
        stale = np.ones(small.shape[:2], bool)
        if self._read is not None:
            change = changed(exposed_like(small, self._read), self._read)
            patches = (p for p in regions(grown(change, 1)) if (p & change).sum() > SPECK)
            stale = np.any([self.mask(also, stale.shape), *patches], axis=0)
        self._read = small
        self.read(picture, stale)

    def read(self, picture: Picture, stale: Mask) -> None:
        """A card or a die that is touched is read again whole."""

        def touched(outline: Iterable[Point]) -> bool:
            return bool((self.mask([outline], stale.shape) & stale).any())

        cards = [card for card in self.cards if touched(card.corners)]
        dice = [die for die in self.dice if touched(corners(die))]
        outlines = [*(card.corners for card in cards), *map(corners, dice)]
        area = stale | self.mask(outlines, stale.shape)
        found = [die for patch in regions(area) for die in self._faces(picture, patch)]
        dice += [die for die in self.dice if any(map(die.lies_at, found))]
        # These may turn out to be printed, now that a hand has left the rest of their card.
        loose = (die for die in self.dice if die not in dice and not self._on_a_card(die))
        beside = [die for die in loose if touched(corners(die, BESIDE))]
        real, printed = sorted_out(picture, sorted(found + beside, key=lambda d: d.box[1::-1]))
        lost = (card for card in cards if not any(_printed_on(printed, die) for die in card.dice))
        covered = [card for card in lost if any(_printed_on([card], die) for die in real)]
        self.dice = [die for die in self.dice if die not in dice + beside]
        self.dice += [die for die in real if not _printed_on(covered, die)]
        self.cards = [card for card in self.cards if card not in cards] + covered + printed
        if self._read is not None and area.any():
            now = exposed_like(thumbnail(self.of(picture), self.cell), self._read)
            self._read[stale] = now[stale]

    def mask(self, outlines: Iterable[Iterable[Point]], shape: tuple[int, ...]) -> Mask:
        mask = np.zeros(shape[:2], np.uint8)
        for outline in outlines:
            cells = [self.cell_at(corner, shape)[::-1] for corner in outline]
            cv2.fillConvexPoly(mask, np.array(cells, np.int32), 1)
        return mask > 0

    def _on_a_card(self, die: Die) -> bool:
        return any(Zones({"card": card.corners}).at(*centre(die)) for card in self.cards)

    def _faces(self, picture: Picture, patch: Mask) -> list[Die]:
        box = cv2.boundingRect(grown(patch, CONTEXT).astype(np.uint8))
        x, y, w, h = (value * self.cell for value in box)
        part = np.ascontiguousarray(self.of(picture)[y : y + h, x : x + w])
        left, top = self._left + x, self._top + y
        faces = (
            replace(die, box=(left + die.box[0], top + die.box[1], *die.box[2:]))
            for die in read_faces(part)
        )
        return [die for die in faces if patch[self.cell_at(centre(die), patch.shape)]]


def centre(die: Die) -> Point:
    x, y, w, h = die.box
    return x + w / 2, y + h / 2


def corners(die: Die, margin: float = 0.0) -> Polygon:
    """The margin is in die widths."""
    x, y, w, h = die.box
    left, top, right, bottom = (
        x - margin * w,
        y - margin * h,
        x + w * (1 + margin),
        y + h * (1 + margin),
    )
    return (left, top), (right, top), (right, bottom), (left, bottom)


def _printed_on(cards: list[Card], die: Die) -> bool:
    return any(die.lies_as(printed) for card in cards for printed in card.dice)

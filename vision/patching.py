"""Turns pictures into the frames of a recording, which hold only what has changed, and back."""

from collections.abc import Iterator

import cv2
import numpy as np

from basics.errors import BadInput
from basics.text import t
from calibration.zones import Zones
from vision.motion import SETTLE, Mask, changed, grown, thumbnail
from vision.pictures import Picture, decode_photo, to_jpeg
from vision.recorded import Frame, Patch, View

MARGIN = 0.05  # of the zones' extent, so that a piece on a border is kept whole
BLOCK = 16  # pixels: patches follow JPEG's own grid, so that they leave no seams
CELL = 8  # pixels that are averaged before comparing, which takes out the sensor's noise
VISIBLE = 8  # of 255, in any one colour of a cell
SHORTEST_GAP = 0.06  # seconds between frames
MOVING_QUALITY, STILL_QUALITY = 75, 92
MAX_PIXELS = 40_000_000


class Encoder:
    """What moves is kept coarsely, and once more in full quality when it has come to rest."""

    def __init__(self) -> None:
        self._zones: Zones | None = None
        self._take, self._seconds = 0, 0.0

    def frames(self, take: int, zones: Zones, picture: Picture, seconds: float) -> Iterator[Frame]:
        """This picture's frame, if one is due. A new take or new zones start a new view."""
        if not take:
            self._take = 0
        elif take != self._take or zones is not self._zones:
            self._take, self._zones, self._seconds = take, zones, seconds
            yield self._first(zones, picture, seconds)
        elif seconds - self._seconds >= SHORTEST_GAP:
            self._seconds = seconds
            yield Frame(take, seconds, self._changes(picture[self._crop], seconds))

    def _first(self, zones: Zones, picture: Picture, seconds: float) -> Frame:
        corners = np.array([corner for polygon in zones.zones.values() for corner in polygon])
        margin, size = MARGIN * np.ptp(corners, axis=0).max(), np.array(picture.shape[1::-1])
        left, top = map(int, (corners.min(0) - margin).clip(0, size - 1))
        right, bottom = map(int, (corners.max(0) + margin + 1).clip(1, size))
        self._crop = np.s_[top:bottom, left:right]
        part = picture[self._crop]
        self._kept = _cells(part)
        # When each block last changed, while it is kept only coarsely.
        self._coarse_since = np.full(_blocks(self._kept[..., 0] > 0).shape, np.inf)
        moved = {
            name: tuple((x - left, y - top) for x, y in polygon)
            for name, polygon in zones.zones.items()
        }
        whole = Patch(0, 0, to_jpeg(part, quality=STILL_QUALITY))
        return Frame(self._take, seconds, (whole,), View(right - left, bottom - top, Zones(moved)))

    def _changes(self, part: Picture, seconds: float) -> tuple[Patch, ...]:
        cells, patches = _cells(part), []
        moving = grown(_blocks(changed(cells, self._kept, VISIBLE)), 1)
        self._coarse_since[moving] = seconds
        rested = self._coarse_since <= seconds - SETTLE / 2  # before the tracker reads it
        self._coarse_since[rested] = np.inf
        for blocks, quality in ((moving, MOVING_QUALITY), (rested, STILL_QUALITY)):
            if blocks.any():
                patches.append(_patch(part, blocks, quality))
                np.copyto(self._kept, cells, where=_enlarged(blocks, BLOCK // CELL))
        return tuple(patches)


class Decoder:
    def __init__(self, view: View) -> None:
        if min(view.width, view.height) < 1 or view.width * view.height > MAX_PIXELS:
            raise BadInput(t("The photo is damaged or cut short."))
        self._picture: Picture = np.zeros((view.height, view.width, 3), np.uint8)

    def picture(self, patches: tuple[Patch, ...]) -> Picture:
        if patches:
            self._picture = self._picture.copy()  # a watcher may have kept the last one
        for patch in patches:
            new = decode_photo(patch.jpeg)
            place = self._picture[patch.y :, patch.x :][: new.shape[0], : new.shape[1]]
            rows, columns = (-(-side // BLOCK) for side in new.shape[:2])
            used = np.ones((rows, columns), bool)
            if patch.blocks is not None:
                bits = np.unpackbits(np.frombuffer(patch.blocks, np.uint8), count=rows * columns)
                used = bits.reshape(rows, columns) > 0
            fits = np.s_[: place.shape[0], : place.shape[1]]
            np.copyto(place, new[fits], where=_enlarged(used, BLOCK)[fits])
        return self._picture


def _cells(part: Picture) -> Picture:
    height, width = part.shape[:2]
    whole = cv2.copyMakeBorder(part, 0, -height % BLOCK, 0, -width % BLOCK, cv2.BORDER_REPLICATE)
    return thumbnail(np.asarray(whole, np.uint8), CELL).astype(np.uint8)


def _blocks(cells: Mask) -> Mask:
    """The blocks that hold any of these cells."""
    side = BLOCK // CELL
    return np.asarray(cells.reshape(-1, side, cells.shape[1] // side, side).any((1, 3)))


def _enlarged(blocks: Mask, side: int) -> Mask:
    """A mask for a colour picture in which each block is that many pixels across."""
    return blocks.repeat(side, 0).repeat(side, 1)[..., None]


def _patch(part: Picture, blocks: Mask, quality: int) -> Patch:
    """Unused blocks are black, which costs nothing, but for a rim: JPEG's colours bleed."""
    rimmed = grown(blocks, 1)
    x, y, width, height = cv2.boundingRect(rimmed.astype(np.uint8))
    box = np.s_[y : y + height, x : x + width]
    area = part[y * BLOCK : (y + height) * BLOCK, x * BLOCK : (x + width) * BLOCK]
    shown = area * _enlarged(rimmed[box], BLOCK)[: area.shape[0], : area.shape[1]]
    jpeg = to_jpeg(shown, quality=quality)
    return Patch(x * BLOCK, y * BLOCK, jpeg, np.packbits(blocks[box]).tobytes())

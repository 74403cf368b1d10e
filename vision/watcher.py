"""Frames in; sightings of pieces and throws of dice out."""

from collections.abc import Iterable, Iterator

import numpy as np
from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import t
from calibration.zones import Point, Zones
from vision.motion import SETTLE
from vision.networks import resized
from vision.pictures import Picture, to_jpeg
from vision.pieces.piece_set import PieceSet
from vision.pieces.scale import CONVINCING
from vision.sighting import DICE_ZONE, NO_READERS, Photo, Readers, Sighting, Throw, Token, bordered
from vision.spread import Spread
from vision.throws import DiceTray
from vision.tiles import TileWatch
from vision.tracker import Tracker

BLANK = 3  # of 255: a picture with less spread than this is a camera that is still starting
PHOTO_WIDTH = 960  # pixels
HAND_AT_REST = 0.5  # seconds, after which a picture with a hand in it is worth keeping
RESIZE_AFTER = 1.0  # seconds for which a table that was bare must have lain still


class Watcher:
    def __init__(
        self, zones: Zones, pieces: PieceSet | None, readers: Readers = NO_READERS
    ) -> None:
        self.zones, self._pieces, self._readers = zones, pieces, readers
        self._shape: tuple[int, ...] = ()
        self._tracker: Tracker | None = None
        self._tray: DiceTray | None = None
        self._spread: Spread | None = None
        self._tiles: TileWatch | None = None
        self._bordered: dict[Token, Token] = {}
        self._pictured: Sighting | None = None
        self._unsized: float | None = None
        """When the pieces' size was guessed, until enough of them have borne it out."""

    def relearn(self, pieces: PieceSet) -> None:
        """Use an improved set from now on, without losing track of the table."""
        self._pieces = pieces
        if self._tracker:
            self._tracker.pieces = pieces

    def look_again(self, places: Iterable[Point]) -> None:
        """Look afresh at these places, in a later picture. `Sighting.looked` then lists them."""
        if self._tracker:
            self._tracker.look_again(places)

    def place_now(self, token: Token) -> tuple[float, float]:
        return self._tracker.place_now(token) if self._tracker else (token.x, token.y)

    def see(self, picture: Picture, seconds: float) -> Iterator[Sighting | Throw]:
        if picture.shape != self._shape:
            if picture[::16, ::16].std((0, 1)).max() < BLANK and self._pieces:
                return
            self._start(picture, seconds)
        tracker, unsteadied = self._tracker, picture
        sighting = tracker.see(picture, seconds) if tracker else None
        if tracker and (sighting or self._tray):
            picture = tracker.steadied(picture)
        faces = self._spread.see(picture, sighting) if sighting and self._spread else ()
        if sighting and self._tray:
            self._tray.printed = tuple(die for face in faces for die in face.dice)
        throw = self._tray.see(picture, seconds) if self._tray else None
        if sighting:
            yield self._filled_in(replace(sighting, faces=faces), picture)
        if throw:
            yield throw
        if sighting and self._unsized is not None:
            if sum(token.sure for token in sighting.tokens) >= CONVINCING:
                self._unsized = None
            elif (
                sighting.since > self._unsized
                and sighting.lasted >= RESIZE_AFTER
                and not sighting.hidden  # or an arm would be taken for the table
            ):
                self._start(unsteadied, seconds)

    def _start(self, picture: Picture, seconds: float) -> None:
        earlier = self._tracker if picture.shape == self._shape else None
        self._shape, self._pictured = picture.shape, None
        if outline := self.zones.zones.get(DICE_ZONE):
            self._tray = DiceTray(outline)
        if self._pieces:
            self._tracker = (
                earlier.afresh(picture, seconds)
                if earlier
                else Tracker(self.zones, self._pieces, picture, seconds)
            )
            self._unsized = seconds
            cards, tiles, zones = self._readers.cards, self._readers.tiles, self.zones.zones
            self._spread = Spread(zones[cards], cards) if cards and cards in zones else None
            self._tiles = TileWatch(zones[tiles], tiles) if tiles and tiles in zones else None

    def _filled_in(self, seen: Sighting, picture: Picture) -> Sighting:
        known = self._bordered
        self._bordered = {t: known.get(t) or bordered(t, self.zones) for t in seen.tokens}
        seen = replace(seen, tokens=tuple(self._bordered.values()))
        tiles = self._tiles.see(picture, seen) if self._tiles else ()
        seen = replace(seen, tiles=tiles, dice=self._tray.lying if self._tray else ())
        if self._pictured and self._pictured.since == seen.since:
            return replace(seen, photo=self._pictured.photo)
        if seen.hidden and seen.lasted < HAND_AT_REST:
            return seen
        small = resized(picture, min(1, PHOTO_WIDTH / picture.shape[1]))
        self._pictured = replace(seen, photo=Photo(to_jpeg(small), picture.shape[1], self.zones))
        return self._pictured


def watch_frames(
    frames: Iterable[tuple[Picture, float]], watcher: Watcher
) -> Iterator[Sighting | Throw]:
    for number, frame in enumerate(lingering(frames)):
        if number == 0:
            check_zones(watcher.zones, frame[0])
        yield from watcher.see(*frame)


def lingering(frames: Iterable[tuple[Picture, float]]) -> Iterator[tuple[Picture, float]]:
    """With the last picture once more, a little later: the last move may end with the footage."""
    last = None
    for last in frames:
        yield last
    if last:
        yield last[0], last[1] + 2 * SETTLE


def check_zones(zones: Zones, picture: Picture) -> None:
    height, width = picture.shape[:2]
    for name, polygon in zones.zones.items():
        if np.any(np.min(polygon, 0) >= (width, height)) or np.any(np.max(polygon, 0) <= 1):
            raise BadInput(
                t(
                    "The zone “{name}” lies outside the video, which is {w} × {h} pixels.",
                    name=name,
                    w=width,
                    h=height,
                )
            )

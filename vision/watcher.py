"""Frames in; sightings of pieces and throws of dice out."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from basics.errors import BadInput
from basics.text import t
from calibration.zones import Zones
from vision.motion import SETTLE
from vision.pictures import Picture
from vision.pieces.piece_set import PieceSet
from vision.sighting import DICE_ZONE, Sighting, Throw
from vision.sources import video_frames
from vision.throws import DiceTray
from vision.tracker import Tracker

BLANK = 3  # of 255: a picture with less spread than this is a camera that is still starting


class Watcher:
    def __init__(self, zones: Zones, pieces: PieceSet | None) -> None:
        self._zones, self._pieces = zones, pieces
        self._shape: tuple[int, ...] = ()
        self._tracker: Tracker | None = None
        self._tray: DiceTray | None = None

    def see(self, picture: Picture, seconds: float) -> Iterator[Sighting | Throw]:
        if picture.shape != self._shape:
            if picture[::16, ::16].std((0, 1)).max() < BLANK and self._pieces:
                return
            self._start(picture, seconds)
        if self._tray and (throw := self._tray.see(picture, seconds)):
            yield throw
        if self._tracker and (sighting := self._tracker.see(picture, seconds)):
            yield sighting

    def _start(self, picture: Picture, seconds: float) -> None:
        self._shape = picture.shape
        if outline := self._zones.zones.get(DICE_ZONE):
            self._tray = DiceTray(outline)
        if self._pieces:
            self._tracker = Tracker(self._zones, self._pieces, picture, seconds)


def watch_video(path: Path, zones: Zones, pieces: PieceSet) -> Iterator[Sighting | Throw]:
    watcher, last = Watcher(zones, pieces), None
    for frame in video_frames(path):
        if last is None:
            _check_zones(zones, frame[0])
        last = frame
        yield from watcher.see(*frame)
    if last:  # the last move may end with the video
        yield from watcher.see(last[0], last[1] + 2 * SETTLE)


def _check_zones(zones: Zones, picture: Picture) -> None:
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

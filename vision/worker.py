"""The work of a camera's own process: frames in, and reports out through a pipe."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from math import dist
from multiprocessing.connection import Connection

import cv2
import numpy as np

from basics.text import t
from calibration.lookout import Lookout
from calibration.tags import size_of
from vision.devices import is_file, where_now
from vision.orders import Mended, Orders, Ready, Shot, Task, Trouble
from vision.patching import Encoder
from vision.phone import is_phone
from vision.phone_frames import phone_frames
from vision.pictures import Picture, to_jpeg
from vision.pieces.kept import opened
from vision.recorded import Frame
from vision.sighting import Sighting, Throw
from vision.sources import live_frames
from vision.steadiness import Steadiness
from vision.watcher import Watcher

ASK_EVERY = 0.15  # seconds
PREVIEW_WIDTH = 960
SNAPSHOT_QUALITY = 95
FOLLOWED_BUMP = 0.06  # of the picture: the tracker follows one this small by itself


class Worker:
    def __init__(self, pipe: Connection, identity: str) -> None:
        self._pipe, self._identity, self._lookout = pipe, identity, Lookout()
        self._begun, self._latest = Task(), Task()
        self._watcher: Watcher | None = None
        self._size, self._edition = (0, 0), 0
        self._encoder, self._steadiness = Encoder(), Steadiness()
        self._aside = ThreadPoolExecutor(1)
        self._starting: Future[tuple[Watcher, list[Sighting | Throw]]] | None = None
        """The first look at a table takes seconds, in which previews must go on."""

    def work(self, source: str, name: str, small: bool) -> Trouble:
        asked = float("-inf")
        for picture, seconds in self._frames(source, name, small):
            orders: Orders | None = None
            if seconds - asked >= ASK_EVERY or size_of(picture) != self._size:
                asked = seconds
                self._pipe.send(Ready(size_of(picture)))
                orders = self._pipe.recv()
            if (orders.task if orders else self._latest).mirrored:
                picture = np.asarray(cv2.flip(picture, 1), np.uint8)
            if orders:
                self._obey(orders, picture, seconds)
            for seen in self._seen(picture, seconds):
                self._pipe.send((self._begun, seen))
        if is_file(source):
            return Trouble(t("The video has ended."), final=True)
        return Trouble(t("The camera stopped sending pictures."))

    def _frames(self, source: str, name: str, small: bool) -> Iterator[tuple[Picture, float]]:
        if is_phone(source):
            return phone_frames(self._pipe)
        return live_frames(where_now(source, name), small)

    def _seen(self, picture: Picture, seconds: float) -> Iterator[Sighting | Throw | Frame]:
        if self._starting and self._starting.done():
            (self._watcher, first), self._starting = self._starting.result(), None
            yield from first
        if self._watcher:
            take, zones = self._latest.take, self._watcher.zones
            yield from self._encoder.frames(take, zones, picture, seconds)
            yield from self._watcher.see(picture, seconds)

    def _obey(self, orders: Orders, picture: Picture, seconds: float) -> None:
        if orders.preview:
            self._pipe.send(Shot(to_jpeg(_reduced(picture)), seconds))
        if orders.snapshot:
            self._pipe.send(Shot(to_jpeg(picture, quality=SNAPSHOT_QUALITY), seconds, whole=True))
        task, size = orders.task, size_of(picture)
        if size != self._size or not _carries_on(self._begun, self._latest, task):
            if self._starting:
                self._starting.cancel()
            self._watcher = self._starting = None
            self._begun, self._size, self._lookout = task, size, Lookout()
        elif self._watcher and task.pieces and task.edition != self._edition:
            self._watcher.relearn(opened(task.pieces))
            self._edition = task.edition
        self._latest = task
        if self._watcher:
            self._watcher.look_again(orders.look_again)
        if task.plane and not self._steadiness.at_rest(picture, seconds):
            return  # a phone that is picked up must not drag the table's place along with it
        plane = task.plane and self._lookout.see(task.plane, self._identity, picture, seconds)
        if task.plane and plane and plane != task.plane:
            self._pipe.send(Mended(task.plane, plane))
        elif task.zones.zones and not (self._watcher or self._starting):  # the zones are true now
            self._begun, self._edition = task, task.edition
            self._starting = self._aside.submit(_first_look, task, picture, seconds)


def _first_look(
    task: Task, picture: Picture, seconds: float
) -> tuple[Watcher, list[Sighting | Throw]]:
    pieces = opened(task.pieces) if task.pieces else None
    watcher = Watcher(task.zones.stretched(*size_of(picture)), pieces, task.readers)
    return watcher, [*watcher.see(picture, seconds)]


def _carries_on(begun: Task, latest: Task, task: Task) -> bool:
    """Starting afresh forgets where each piece lay, so a bump is left to the tracker."""
    if (task.name, task.pieces, task.mirrored) != (begun.name, begun.pieces, begun.mirrored):
        return False
    if task.zones == latest.zones:
        return True
    if not (task.pieces and task.plane and latest.plane) or task.plane == latest.plane:
        return False
    return max(map(dist, task.plane.corners, latest.plane.corners)) < FOLLOWED_BUMP


def _reduced(picture: Picture) -> Picture:
    scale = min(1.0, PREVIEW_WIDTH / picture.shape[1])
    return np.asarray(cv2.resize(picture, None, None, scale, scale, cv2.INTER_AREA), np.uint8)

"""A camera in a child process, which is started again whenever it dies."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from msgspec import Struct

from basics.errors import BadInput
from basics.text import Text, t
from calibration.zones import Zones
from vision.sighting import Sighting, Throw

# Seconds.
RESTART = 2.0
START = 25.0
FROZEN = 60.0  # of silence; teaching a set again is the longest that it may be busy
PREVIEW_EVERY = 0.15
PREVIEW_FOR = 3.0
IDLE_PREVIEW_EVERY = 2.0

PREVIEW_WIDTH = 960
SNAPSHOT_QUALITY = 95

_log = logging.getLogger(__name__)


class Task(Struct, frozen=True):
    """What to look for. Any change starts the watching afresh."""

    name: str = ""
    zones: Zones = Zones({})
    """In fractions of the picture's width and height."""
    pieces: Path | None = None


class _Preview(Struct, frozen=True):
    jpeg: bytes
    whole: bool = False


class _Trouble(Struct, frozen=True):
    text: Text
    final: bool = False


class Camera:
    def __init__(
        self,
        source: str,
        task: Callable[[], Task],
        on_seen: Callable[[Task, Sighting | Throw], None],
    ) -> None:
        self.source = source
        self.trouble: Text | None = None
        self.working = False
        self._task, self._on_seen = task, on_seen
        self._jpeg: bytes | None = None
        self._preview_asked = float("-inf")
        self._snapshots: list[Future[bytes]] = []
        self._tried, self._stopped = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def require_pictures(self) -> None:
        """Wait for the first picture; if none comes, stop and say why."""
        self._tried.wait(START)
        if self._jpeg is None:
            self.stop()
            raise BadInput(self.trouble or t("The camera gave no picture in time."))

    def stop(self) -> None:
        self._stopped.set()
        if self._thread.is_alive():
            self._thread.join()

    def preview(self) -> bytes | None:
        """The latest picture. Fresh ones come for as long as someone keeps asking."""
        self._preview_asked = time.monotonic()
        return self._jpeg

    def snapshot(self) -> bytes:
        """A fresh picture at the camera's full size."""
        self._snapshots.append(wanted := Future[bytes]())
        try:
            return wanted.result(START)
        except TimeoutError:
            raise BadInput(self.trouble or t("The camera gave no picture in time.")) from None

    def _run(self) -> None:
        context = multiprocessing.get_context("spawn")
        while not self._stopped.is_set():
            ours, theirs = context.Pipe()
            child = context.Process(target=_child, args=(self.source, theirs), daemon=True)
            child.start()
            theirs.close()
            final = False
            with ours, suppress(EOFError, OSError):
                final = self._talk(ours)
            child.kill()
            child.join()
            self.working, self.trouble = False, self.trouble or t("The camera has stopped.")
            self._tried.set()
            if final or self._stopped.wait(RESTART):
                return

    def _talk(self, pipe: Connection) -> bool:
        """Answers each preview with the child's orders. True if it is not to be restarted."""
        heard = time.monotonic()
        while not self._stopped.is_set() and time.monotonic() - heard < FROZEN:
            if not pipe.poll(0.1):
                continue
            heard = time.monotonic()
            match pipe.recv():
                case _Trouble(text, final):
                    self.trouble = text
                    return bool(final)
                case _Preview(jpeg, True):
                    while self._snapshots:
                        self._snapshots.pop().set_result(jpeg)
                case _Preview(jpeg):
                    self._jpeg, self.working, self.trouble = jpeg or self._jpeg, True, None
                    self._tried.set()
                    watched = heard - self._preview_asked < PREVIEW_FOR
                    pipe.send((self._task(), watched, bool(self._snapshots)))
                case task, seen:
                    try:
                        self._on_seen(task, seen)
                    except Exception:
                        _log.exception("A sighting could not be handled")
        return False


def _child(source: str, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends it
    if hasattr(os, "nice"):
        os.nice(5)  # a buzzer's verdict goes first
    with suppress(EOFError, OSError):
        try:
            pipe.send(_watch(source, pipe))
        except BadInput as error:
            pipe.send(_Trouble(error.text))
    os._exit(0)  # a thread may be stuck inside the camera's driver


def _watch(source: str, pipe: Connection) -> _Trouble:
    from vision.pictures import to_jpeg
    from vision.pieces.storage import load
    from vision.sources import is_file, live_frames
    from vision.watcher import Watcher

    task, watcher, wanted, shape = Task(), None, True, (0, 0)
    asked = shown = float("-inf")
    for picture, seconds in live_frames(source):
        if seconds - asked >= PREVIEW_EVERY:
            show = wanted or seconds - shown >= IDLE_PREVIEW_EVERY
            pipe.send(_Preview(to_jpeg(picture, PREVIEW_WIDTH) if show else b""))
            asked, shown = seconds, seconds if show else shown
            new_task, wanted, snapshot = pipe.recv()
            if snapshot:
                pipe.send(_Preview(to_jpeg(picture, quality=SNAPSHOT_QUALITY), whole=True))
            if (new_task, picture.shape[:2]) != (task, shape):
                task, shape = new_task, picture.shape[:2]
                pieces = load(task.pieces) if task.pieces else None
                watcher = Watcher(task.zones.stretched(shape[1], shape[0]), pieces)
        for seen in watcher.see(picture, seconds) if watcher else ():
            pipe.send((task, seen))
    if is_file(source):
        return _Trouble(t("The video has ended."), final=True)
    return _Trouble(t("The camera stopped sending pictures."))

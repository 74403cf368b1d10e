"""A camera in a child process, which is started again whenever it dies."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection

from basics.errors import BadInput
from basics.text import Text, t
from calibration.plane import Size
from vision.orders import Mended, Orders, Ready, Shot, Task, Trouble
from vision.recorded import Frame
from vision.sighting import Sighting, Throw

__all__ = ["Camera", "Task"]

# Seconds.
RESTART = 2.0
START = 25.0
FROZEN = 60.0  # of silence
FRESH = 0.4  # an older picture could show what has since been covered
PREVIEW_WAIT = 3.0
PREVIEW_FOR = 1.0

_log = logging.getLogger(__name__)


class Camera:
    def __init__(
        self,
        source: str,
        task: Callable[[], Task] = Task,
        on_seen: Callable[[Task, Sighting | Throw | Frame], None] = lambda task, seen: None,
        on_mended: Callable[[Mended], None] = lambda mended: None,
        name: str = "",
        small: bool = False,
    ) -> None:
        """A webcam with a `name` is found by it, wherever it is plugged in."""
        self.source, self.name, self._small = source, name, small
        self.identity = name or source.split("@")[-1]  # an address may hold a password
        self.trouble: Text | None = None
        self.working = False
        self.size: Size | None = None
        self._task, self._on_seen, self._on_mended = task, on_seen, on_mended
        self._shots: dict[bool, Shot] = {}
        self._arrival = threading.Condition()
        self._preview_asked = float("-inf")
        self._awaiting_snapshot = 0
        self._tried, self._stopped = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def require_pictures(self) -> None:
        """Wait for the first picture; if none comes, stop and say why."""
        self._tried.wait(START)
        if self.size is None:
            self.stop()
            raise BadInput(self.trouble or t("The camera gave no picture in time."))

    def stop(self) -> None:
        self._stopped.set()
        if self._thread.is_alive():
            self._thread.join()
        self._shots.clear()

    def preview(self) -> bytes | None:
        """A small picture of this moment, or none. They are made only while someone asks."""
        self._preview_asked = time.monotonic()
        return self._shot(False, self._preview_asked - FRESH, PREVIEW_WAIT)

    def snapshot(self) -> bytes:
        """A picture at the camera's full size, taken after it was asked for."""
        with self._arrival:
            self._awaiting_snapshot += 1
            jpeg = self._shot(True, time.monotonic(), START)
            self._awaiting_snapshot -= 1
        if jpeg is None:
            raise BadInput(self.trouble or t("The camera gave no picture in time."))
        return jpeg

    def _shot(self, whole: bool, after: float, patience: float) -> bytes | None:
        def fresh() -> bytes | None:
            shot = self._shots.get(whole)
            return shot.jpeg if shot and shot.taken >= after else None

        with self._arrival:
            self._arrival.wait_for(lambda: fresh() or self.trouble, patience)
            return fresh()

    def _run(self) -> None:
        context = multiprocessing.get_context("spawn")
        while not self._stopped.is_set():
            ours, theirs = context.Pipe()
            given = theirs, self.identity, self.source, self.name, self._small
            child = context.Process(target=_child, args=given, daemon=True)
            child.start()
            theirs.close()
            final = False
            with ours, suppress(EOFError, OSError):
                final = self._talk(ours)
            child.kill()
            child.join()
            with self._arrival:
                self.working, self.trouble = False, self.trouble or t("The camera has stopped.")
                self._arrival.notify_all()
            self._tried.set()
            if final or self._stopped.wait(RESTART):
                return

    def _talk(self, pipe: Connection) -> bool:
        """Hears the child out. True if it is not to be restarted."""
        heard = time.monotonic()
        while not self._stopped.is_set() and time.monotonic() - heard < FROZEN:
            if not pipe.poll(0.1):
                continue
            heard = time.monotonic()
            match report := pipe.recv():
                case Trouble(text, final):
                    self.trouble = text
                    return bool(final)
                case Shot():
                    with self._arrival:
                        self._shots[report.whole] = report
                        self._arrival.notify_all()
                case Ready(size):
                    self.size, self.working, self.trouble = size, True, None
                    self._tried.set()
                    watched = heard - self._preview_asked < PREVIEW_FOR
                    pipe.send(Orders(self._task(), watched, self._awaiting_snapshot > 0))
                case _:
                    self._pass_on(report)
        return False

    def _pass_on(self, report: Mended | tuple[Task, Sighting | Throw | Frame]) -> None:
        try:
            if isinstance(report, Mended):
                self._on_mended(report)
            else:
                self._on_seen(*report)
        except Exception:
            _log.exception("A sighting could not be handled")


def _child(pipe: Connection, identity: str, source: str, name: str, small: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends it
    if hasattr(os, "nice"):
        os.nice(5)  # a buzzer's verdict goes first
    from vision.shift import Shift  # loads OpenCV

    with suppress(EOFError, OSError):
        try:
            pipe.send(Shift(pipe, identity).work(source, name, small))
        except BadInput as error:
            pipe.send(Trouble(error.text))
    os._exit(0)  # a thread may be stuck inside the camera's driver

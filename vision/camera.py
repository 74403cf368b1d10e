"""A camera in a child process, which is started again whenever it dies."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from multiprocessing.connection import Connection

from basics import clock
from basics.errors import BadInput
from basics.text import Text, t
from calibration.plane import Size
from calibration.zones import Point
from vision.orders import Mended, Orders, Ready, Shot, Task, Trouble, WantsFrame
from vision.phone import Inbox, is_phone
from vision.recorded import Frame
from vision.sighting import Sighting, Throw

__all__ = ["Camera", "Task"]

# Seconds.
RESTART = 2.0
START = 25.0
SILENT = 15.0  # after which the screens are told that the process does not answer
FROZEN = 60.0  # of silence, after which it is started again
POLL = 0.1
FRESH = 0.4  # an older picture could show what has since been covered
PREVIEW_WAIT = 3.0
PREVIEW_FOR = 1.0

_STOPPED = t("The camera has stopped. It is starting again.")
_SILENT = t("The camera does not answer. Tap the moves in until it is back.")
_NOT_FOLLOWED = t("The referee could not follow what the camera saw. It keeps trying.")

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
        self.inbox = Inbox(source) if is_phone(source) else None
        """Where a phone's frames are put."""
        self.trouble: Text | None = self.inbox.silence() if self.inbox else None
        self.working = False
        self.size: Size | None = None
        self._task, self._on_seen, self._on_mended = task, on_seen, on_mended
        self._unhandled: str | None = None
        """The name of the task whose last sighting could not be handled."""
        self._shots: dict[bool, Shot] = {}
        self._arrival = threading.Condition()
        self._preview_asked = float("-inf")
        self._awaiting_snapshot = 0
        self._to_look_at: set[Point] = set()
        self._tried, self._stopped = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def require_pictures(self) -> None:
        """Wait for the first picture; if none comes, stop and say why."""
        self._tried.wait(START)
        if self.size is None:
            trouble = self.trouble or t("The camera gave no picture in time.")
            self.stop()
            raise BadInput(trouble)

    def stop(self) -> None:
        self._stopped.set()
        if self._thread.is_alive():
            self._thread.join()
        self._shots.clear()

    def preview(self) -> bytes | None:
        """A small picture of this moment, or none. They are made only while someone asks."""
        self._preview_asked = clock.now()
        return self._shot(False, self._preview_asked - FRESH, PREVIEW_WAIT)

    def snapshot(self) -> bytes:
        """A picture at the camera's full size, taken after it was asked for."""
        with self._arrival:
            self._awaiting_snapshot += 1
            jpeg = self._shot(True, clock.now(), START)
            self._awaiting_snapshot -= 1
        if jpeg is None:
            raise BadInput(self.trouble or t("The camera gave no picture in time."))
        return jpeg

    def look_again(self, places: Iterable[Point]) -> None:
        """Have these places looked at afresh. A later sighting lists them in `looked`."""
        with self._arrival:
            self._to_look_at.update(places)

    def _shot(self, whole: bool, after: float, patience: float) -> bytes | None:
        def fresh() -> bytes | None:
            shot = self._shots.get(whole)
            return shot.jpeg if shot and shot.taken >= after else None

        with self._arrival:
            self._arrival.wait_for(lambda: fresh() or self.trouble, patience)
            return fresh()

    def _run(self) -> None:
        """Nothing ends this but `stop`, or the end of a video."""
        while not self._stopped.is_set():
            try:
                trouble = self._run_child()
            except BadInput as error:  # such as a full disk, met while the task was worked out
                trouble = Trouble(error.text)
            except Exception:
                _log.exception("The camera has stopped")
                trouble = Trouble(_STOPPED)
            self._report(trouble.text)
            self._tried.set()
            if trouble.final or self._stopped.wait(RESTART):
                return

    def _run_child(self) -> Trouble:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        given = theirs, self.identity, self.source, self.name, self._small
        child = context.Process(target=_child, args=given, daemon=True)
        with ours:
            with theirs:
                child.start()
            try:
                return self._talk(ours)
            except (EOFError, ConnectionError):
                return Trouble(_STOPPED)
            finally:
                child.kill()
                child.join()

    def _talk(self, pipe: Connection) -> Trouble:
        """Hears the child out, and returns what ended it."""
        heard = clock.now()
        while not self._stopped.is_set() and clock.now() - heard < FROZEN:
            if not pipe.poll(POLL):
                if self.working and clock.now() - heard > SILENT:
                    self._report(_SILENT)
                continue
            match report := pipe.recv():
                case Trouble():
                    return report
                case Shot():
                    with self._arrival:
                        self._shots[report.whole] = report
                        self._arrival.notify_all()
                case Ready(size):
                    self.size, task = size, self._task()
                    self._report(_NOT_FOLLOWED if task.name == self._unhandled else None)
                    self._tried.set()
                    watched = clock.now() - self._preview_asked < PREVIEW_FOR
                    with self._arrival:
                        places, self._to_look_at = tuple(self._to_look_at), set()
                    pipe.send(Orders(task, watched, self._awaiting_snapshot > 0, places))
                case WantsFrame(with_picture) if self.inbox:
                    news = self.inbox.take(POLL, with_picture)
                    if silence := self.inbox.silence():
                        self._report(silence)
                    pipe.send(news)
                case _:
                    self._pass_on(report)
            heard = clock.now()
        return Trouble(_STOPPED)

    def _report(self, trouble: Text | None) -> None:
        with self._arrival:
            self.working, self.trouble = trouble is None, trouble
            self._arrival.notify_all()

    def _pass_on(self, report: Mended | tuple[Task, Sighting | Throw | Frame]) -> None:
        """A fault here does not stop the watching, but shows until a sighting gets through."""
        try:
            if isinstance(report, Mended):
                self._on_mended(report)
            else:
                self._on_seen(*report)
                if not isinstance(report[1], Frame):
                    self._unhandled = None
        except Exception:
            _log.exception("A sighting could not be handled")
            if not isinstance(report, Mended):
                self._unhandled = report[0].name


def _child(pipe: Connection, identity: str, source: str, name: str, small: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends it
    if hasattr(os, "nice"):
        os.nice(5)  # a buzzer's verdict goes first
    from vision.worker import Worker  # loads OpenCV

    with suppress(EOFError, OSError):
        try:
            pipe.send(Worker(pipe, identity).work(source, name, small))
        except BadInput as error:
            pipe.send(Trouble(error.text))
    os._exit(0)  # a thread may be stuck inside the camera's driver

"""Keeps what the camera sees of a game, and what people tap, once the host has asked for it."""

import secrets
import shutil
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from basics.errors import BadInput
from basics.files import write_whole
from basics.text import Text, t
from companion.engine.actions import as_json
from companion.following.set_up import has_begun
from companion.play.table import Table
from companion.recording.file import (
    FIRST_LINE,
    Changed,
    Entry,
    RecordingStart,
    Said,
    Seen,
    Taught,
    Word,
    entries,
    packed,
)
from vision.recorded import Frame

FOLDER = "recordings"
MAX_MEGABYTES = 500  # of one recording
SPARE_MEGABYTES = 300  # of the disk, which are left for saving games
BREAK = 1.0  # seconds that stand for the time in which recording was off

_FULL = t("The recording has reached its limit of {n} MB, and has stopped.", n=MAX_MEGABYTES)
_NO_ROOM = t("The disk is nearly full, so the recording has stopped.")


class _Take:
    """A recording from when it was switched on, or the referee started, until it stops."""

    def __init__(self, path: Path) -> None:
        self.path, self.number = path, 1 + secrets.randbelow(2**31)
        self.actions: list[dict[str, Any]] = []
        """The game's record, as far as the file tells of it."""
        self.pieces = b""
        self.seconds = 0.0
        """Of the file's last frame."""
        self.origin: float | None = None
        """What the camera's clock showed at the recording's second 0."""
        self.begun = False
        self.rev: int | None = None
        self.shown: tuple[object, object] = None, None
        """The question and the foul that were before the table at that `rev`."""
        with path.open("r+b") as file:
            for entry in entries(file):
                self._note(entry)
            file.truncate()  # an entry that a crash cut short

    def add(self, entry: Entry) -> None:
        raw = packed(entry)
        if self.path.stat().st_size + len(raw) > MAX_MEGABYTES * 10**6:
            raise BadInput(_FULL)
        if shutil.disk_usage(self.path).free < SPARE_MEGABYTES * 10**6:
            raise BadInput(_NO_ROOM)
        with self.path.open("ab") as file:
            file.write(raw)
        self._note(entry)

    def catch_up(self, table: Table, by_camera: bool = False) -> None:
        """Writes down whatever has happened at the table since this was last called."""
        if not self.begun and has_begun(table):
            self.begun = True
            if not by_camera:
                self.add(Said("begin"))
        shown = next(iter(table.questions), None), table.call
        if (table.rev, shown) == (self.rev, self.shown):
            return
        actions = [*map(as_json, table.actions())]
        if actions != self.actions:
            kept = _in_common(actions, self.actions)
            self.add(Changed(kept, actions[kept:], "camera" if by_camera else "tap"))
        elif not by_camera:
            if self.shown[0] and self.shown[0] not in table.questions:
                self.add(Said("decline"))
            if self.shown[1] and not table.call:
                self.add(Said("dismiss"))
        self.rev, self.shown = table.rev, shown

    def _note(self, entry: Entry) -> None:
        match entry:
            case RecordingStart():
                self.actions = [*entry.actions]
            case Changed():
                self.actions[entry.kept :] = entry.actions
            case Taught():
                self.pieces = entry.pieces
            case Seen():
                self.seconds = max(self.seconds, entry.frame.seconds)


class Recorder:
    """A game's file is `ID.recording`, and an empty `ID.on` beside it outlasts a restart.

    The table's lock is always taken before the recorder's own.
    """

    def __init__(self, data: Path) -> None:
        self._folder = data / FOLDER
        self._lock = threading.RLock()
        self._on = {marker.stem for marker in self._folder.glob("*.on")}
        self._takes: dict[str, _Take] = {}
        self.troubles: dict[str, Text] = {}
        """By game, why its recording stopped by itself."""

    def is_on(self, game: str) -> bool:
        return game in self._on

    def file(self, game: str) -> Path:
        return self._folder / f"{game}.recording"

    def games(self) -> list[str]:
        """Those that have a recording, the latest first."""
        with self._lock:
            files = sorted(self._folder.glob("*.recording"), key=lambda f: -f.stat().st_mtime)
        return [file.stem for file in files]

    def switch_on(self, table: Table) -> None:
        with table.lock, self._lock:
            if not self.file(table.id).exists():
                start = RecordingStart(table.header.as_json(), [*map(as_json, table.actions())])
                write_whole(self.file(table.id), FIRST_LINE + packed(start), parents=True)
            write_whole(self._marker(table.id), b"")
            self._on.add(table.id)
            self.troubles.pop(table.id, None)
            table.refresh()

    def switch_off(self, table: Table) -> None:
        """The last taps are written first: no frame follows the one that ends a game."""
        with self._writing(table):
            self._stop(table.id)
            table.refresh()

    def erase(self, game: str) -> None:
        with self._lock:
            self._stop(game)
            self.troubles.pop(game, None)
            try:
                self.file(game).unlink(missing_ok=True)
            except OSError:
                raise BadInput(t("Cannot erase {file}.", file=str(self.file(game)))) from None

    def erase_unless(self, is_kept: Callable[[str], object]) -> None:
        """A game that is erased for good takes its recording with it."""
        for game in self.games():
            if not is_kept(game):
                self.erase(game)

    def take(self, table: Table) -> int:
        """What the camera is to mark its frames with, or 0 if it is to send none."""
        if not self.is_on(table.id):
            return 0
        with self._writing(table) as take:
            return take.number if take else 0

    def keep(self, table: Table, camera: str, frame: Frame, pieces: Path | None) -> None:
        with self._writing(table) as take:
            if take is None or frame.take != take.number:
                return
            if frame.view and pieces and (taught := pieces.read_bytes()) != take.pieces:
                take.add(Taught(taught))
            if take.origin is None:
                take.origin = frame.seconds - (take.seconds + BREAK if take.seconds else 0)
            take.add(Seen(camera, replace(frame, take=0, seconds=frame.seconds - take.origin)))

    def note(self, table: Table, word: Word) -> None:
        with self._writing(table) as take:
            if take:
                take.add(Said(word))

    @contextmanager
    def camera_acting(self, table: Table) -> Iterator[None]:
        """What happens at the table inside this block is the camera's doing, and no tap."""
        with table.lock:
            self.take(table)
            try:
                yield
            finally:
                with self._writing(table, by_camera=True):
                    pass

    @contextmanager
    def _writing(self, table: Table, by_camera: bool = False) -> Iterator[_Take | None]:
        """The game's take, up to date, if it is being recorded. A failure only ends the take."""
        with table.lock, self._lock:
            take = None
            with self._stopping_on_failure(table):
                if table.id in self._on:
                    if table.id not in self._takes:
                        self._takes[table.id] = _Take(self.file(table.id))
                    self._takes[table.id].catch_up(table, by_camera)
                    take = self._takes[table.id]
            with self._stopping_on_failure(table):
                yield take

    @contextmanager
    def _stopping_on_failure(self, table: Table) -> Iterator[None]:
        try:
            yield
        except (BadInput, OSError) as error:
            unwritten = t("The recording could not be written, and has stopped.")
            self.troubles[table.id] = error.text if isinstance(error, BadInput) else unwritten
            self._stop(table.id)
            table.refresh()

    def _stop(self, game: str) -> None:
        self._on.discard(game)
        self._takes.pop(game, None)
        with suppress(OSError):  # on a disk that refuses, the next start stops it again
            self._marker(game).unlink()

    def _marker(self, game: str) -> Path:
        return self._folder / f"{game}.on"


def _in_common(ours: Sequence[object], theirs: Sequence[object]) -> int:
    """How many items the two begin with alike."""
    differing = (n for n, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b)
    return next(differing, min(len(ours), len(theirs)))

"""One machine's referee: its games, its judge, and whatever camera and boards it has."""

from __future__ import annotations

import tempfile
import threading
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import IO

from basics.clock import now
from basics.errors import BadInput
from basics.text import Text
from companion.backups import backup, restoring
from companion.captures.desk import Desk
from companion.captures.feed import BoardFeed
from companion.captures.wiring import served
from companion.engine.actions import Action
from companion.following import turns
from companion.following.feed import CameraFeed
from companion.play import seats
from companion.play.boxes import Boxes
from companion.play.questions import Call
from companion.play.table import UNGUARDED, Fouled, Request, Table
from companion.play.tables import Tables
from companion.storage.claim import claimed
from companion.storage.journal import Journal
from companion.storage.records import Header
from companion.storage.rescue import open_journal


class Referee:
    def __init__(
        self,
        folder: Path | None,
        ports: Sequence[str] = (),
        clock: Callable[[], float] = now,
    ) -> None:
        """Without a folder, nothing is kept."""
        self.clock, self._ports = clock, ports
        self._running = False
        self._camera: str | None = None
        self._refitting = threading.Lock()
        self.damage: Text | None
        """What to tell the owner, if the database was found damaged at this start."""
        with ExitStack() as held:
            self.folder = folder or Path(held.enter_context(tempfile.TemporaryDirectory()))
            held.enter_context(claimed(self.folder))
            self.journal, self.damage = open_journal(folder) if folder else (Journal(None), None)
            held.enter_context(closing(self.journal))
            self.tables = Tables(self.journal)
            self.boxes = Boxes(self.folder)
            self.desk = Desk(clock)
            self.boards, self.camera_feed = self._senses(self.tables)
            self.boards.buzzed = self._buzzed
            self.tables.listeners.append(self.desk.wake)
            self.tables.on_open += [self.desk.resume, turns.resume]
            self.tables.sensors.bind_after_upgrade()
            self._held = held.pop_all()

    def start(self, camera: str | None = None) -> None:
        self._running, self._camera = True, camera
        self.desk.start()
        self.boards.bridge.start()
        self.camera_feed.start(camera)

    def close(self) -> None:
        with self._held:
            self.camera_feed.stop()
            self.boards.bridge.stop()
            self.desk.stop()

    def new_game(self, header: Header) -> Table:
        """A game that is about to be played, as against one that is imported."""
        table = self.tables.start(self.boxes.copied_into(header))
        self.take_sensors(table)
        seats.reserve(self.tables, table)
        self.tables.lobby.put_on(table)
        return table

    def take_sensors(self, table: Table) -> None:
        before = self.tables.sensors.camera, self.tables.sensors.boards
        self.tables.sensors.take(table, with_camera=self.camera_feed.camera is not None)
        for each in {table, *filter(None, before)}:
            each.refresh()

    def act(
        self, table: Table, action: Action, request: Request, with_forced: bool = False
    ) -> None:
        """A tap, or a script's action."""
        with table.lock:
            if table.is_repeat(request):
                return
            if self.camera_feed.relay.turns.holds(table, action, request):
                self.camera_feed.recorder.note(table, "end-turn")
                return
            self.desk.before(table, action)
            if self.desk.counts_down(table, action):
                return
            if foul := self.desk.objection(table, action):
                table.call_foul(Call(foul, action, sensed=False))
                raise Fouled(foul)
            table.act(action, Request(id=request.id), with_forced=with_forced)
            self.desk.after(table, action)

    def restore(self, file: IO[bytes], preferred: Collection[str] = ()) -> restoring.Restored:
        def try_out(trial: Journal) -> object:
            return self._senses(Tables(trial))

        with self._refitting:
            self.tables.sensors.forget_deleted()
            before = self.journal.settings()
            try:
                return restoring.restore(self.journal, self.folder, file, try_out, preferred)
            finally:
                self.tables.catch_up()
                after = self.journal.settings()
                if after.get("wiring") != before.get("wiring"):
                    self.boards.wiring = self._senses(self.tables)[0].wiring
                    self.boards.bridge.set_thresholds(self.boards.wiring.thresholds)
                if preferred or after.get("camera") != before.get("camera"):
                    self.camera_feed.stop()
                    self._open_camera_feed()

    def erase_pictures(self) -> None:
        """Erases the pictures on disk, and all that the camera's side holds in memory."""
        with self._refitting:
            self.camera_feed.stop()
            try:
                backup.erase_pictures(self.folder)
            finally:
                self._open_camera_feed()

    def _buzzed(self, buzzer: int) -> None:
        """Under the camera, a player's own buzzer ends their turn."""
        if table := self.boards.table:
            with table.lock, suppress(Fouled, BadInput):  # the table has been told
                who = served(self.boards.wiring.buzzers, buzzer, table.match.players)
                end = turns.ending(table.match)
                if end and end.player == who and self.camera_feed.relay.turns.watches(table):
                    self.act(table, end, UNGUARDED)

    def _senses(self, tables: Tables) -> tuple[BoardFeed, CameraFeed]:
        boards = BoardFeed(tables, self.desk, self._ports, self.clock)
        return boards, CameraFeed(tables, self.desk, self.folder, self.clock)

    def _open_camera_feed(self) -> None:
        paused = self.camera_feed.paused
        self.camera_feed = CameraFeed(self.tables, self.desk, self.folder, self.clock)
        self.camera_feed.paused = paused
        if self._running:
            with suppress(BadInput):  # the camera that the command named has gone since
                self.camera_feed.start(self._camera)

"""One machine's referee: its games, its judge, and whatever camera and boards it has."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from companion.boxes import Boxes
from companion.captures.desk import Desk
from companion.captures.feed import BoardFeed
from companion.following.feed import CameraFeed
from companion.journal import Journal
from companion.rules.actions import Action
from companion.rules.records import Header
from companion.table import Request, Table
from companion.tables import Tables


class Referee:
    def __init__(
        self,
        folder: Path | None,
        ports: Sequence[str] = (),
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """Without a folder, nothing is kept."""
        self.clock = clock
        self.journal = Journal(folder)
        self.tables = Tables(self.journal)
        self.boxes = Boxes(folder or Path())
        self.desk = Desk(clock)
        self.boards = BoardFeed(self.tables, self.desk, ports, clock)
        self.eyes = CameraFeed(self.tables, self.desk, folder or Path(), clock)
        self.tables.listeners.append(self.desk.wake)

    def start(self, camera: str | None = None) -> None:
        self.desk.start()
        self.boards.bridge.start()
        self.eyes.start(camera)

    def close(self) -> None:
        self.eyes.stop()
        self.boards.bridge.stop()
        self.desk.stop()
        self.journal.close()

    def new_game(self, header: Header) -> Table:
        return self.tables.start(self.boxes.copied_into(header))

    def act(
        self, table: Table, action: Action, request: Request, with_forced: bool = False
    ) -> None:
        """A tap, or a script's action."""
        with table.lock:
            if not table.is_repeat(request):
                self.desk.before(table, action)
                table.act(action, Request(id=request.id), with_forced=with_forced)
                self.desk.rule(table, self.clock())

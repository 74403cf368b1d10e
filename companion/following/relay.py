"""Carries what the camera sees to the table that it serves."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import partial
from typing import Any

from msgspec.structs import replace

from companion.captures.desk import Desk
from companion.captures.throws import Throws
from companion.engine.senses import CameraModel
from companion.following.follower import Follower
from companion.following.readings import LookAgain, no_camera
from companion.following.set_up import LIVE, Start, has_begun
from companion.following.state import Helpers
from companion.following.turns import TurnEnds
from companion.play.table import Table
from companion.storage.journal import Journal, NotSaved
from vision.sighting import Sighting, Throw, Token


class Relay:
    def __init__(
        self,
        desk: Desk,
        clock: Callable[[], float],
        start: Start = LIVE,
        journal: Journal | None = None,
    ) -> None:
        self.confirmed: Callable[[list[Token]], None] = lambda tokens: None
        """Hears what doubtful pieces really were, under the table's lock: it must not block."""
        self.look_again: LookAgain = no_camera
        self.acting: Callable[[Table], AbstractContextManager[object]] = lambda table: table.lock
        """Holds the table's lock around whatever the camera does to it."""
        self.search_seconds = float("inf")
        """Only a live table sets a limit, so that footage gives the same record on any machine."""
        self.turns = TurnEnds(clock)
        self._desk, self._clock, self._start = desk, clock, start
        self._follower: Follower | None = None
        self.throws = Throws(desk, clock, journal)

    def following(self, table: Table) -> Follower | None:
        follower = self._follower
        return follower if follower and follower.table is table else None

    def see(self, table: Table, seen: Sighting | Throw) -> None:
        with suppress(NotSaved):  # the table has been told, and the next sighting tries again
            if isinstance(seen, Throw):
                with self.acting(table):
                    follower = self.following(table)
                    behind = follower is not None and follower.in_doubt
                    self.throws.see(table, seen, follower is not None, behind)
            elif model := table.match.game.camera_model:
                self._follower = self.following(table) or self._new_follower(table, model)
                seen = self.throws.added_to(table, seen)
                with self.acting(table):
                    # Until then a buzzer ends no turn. A video's taps include its set-up choices.
                    attended = self._start.filmed or has_begun(table)
                    seen = self.turns.marked(table, seen) if attended else seen
                self._follower.see(seen)

    def _new_follower(self, table: Table, model: CameraModel[Any, Any]) -> Follower:
        helpers = Helpers(
            partial(self._desk.before, table),
            lambda: self._desk.finish(table).undisputed,
            lambda tokens: self.confirmed(tokens),
            lambda places: self.look_again(places),
            partial(self.acting, table),
            lambda: self.search_seconds,
        )
        return Follower(table, model, helpers, replace(self._start, left_over=self._left_over()))

    def _left_over(self) -> tuple[Token, ...]:
        """The pieces of the game that was followed last, as they lay when it was last seen."""
        last = self._follower
        return last.seen.tokens if last and last.begun and last.seen else ()

"""What the parts of a follower share: the table, the game's memory, and the way to the lock."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from msgspec import Struct

from companion.engine.actions import Action
from companion.engine.match import Match
from companion.engine.senses import CameraModel
from companion.following.asking import Asker
from companion.following.notices import Notices
from companion.following.readings import LookAgain, Readings, no_camera
from companion.following.reviser import Reviser
from companion.following.revision import Moment
from companion.following.set_up import SetUp, Start
from companion.following.step import Stepper
from companion.following.whistle import Whistle
from companion.play.table import Table
from vision.sighting import Sighting, Token


class Helpers(Struct, frozen=True):
    """What the rest of the referee does for a follower. Each is called under the table's lock."""

    before: Callable[[Action], None] = lambda action: None
    """Delivers what other sensors still hold, if this action would overtake it."""
    claims: Callable[[], Sequence[str]] = tuple
    """The players who have buzzed for a piece, in order."""
    confirmed: Callable[[list[Token]], None] = lambda tokens: None
    """Hears what doubtful pieces really were."""
    look_again: LookAgain = no_camera
    acting: Callable[[], AbstractContextManager[object]] = nullcontext
    """Encloses whatever the camera does to the table."""
    search_seconds: Callable[[], float] = lambda: float("inf")
    """The limit on one search for a misreading, beside its limit in steps."""


class Snapshot(Struct, frozen=True):
    """All that the pure code needs of the table, taken under its lock."""

    rev: int
    match: Match
    moment: Moment
    stepper: Stepper


class FollowerState:
    """Changed only under the table's lock."""

    def __init__(
        self, table: Table, model: CameraModel[Any, Any], helpers: Helpers, start: Start
    ) -> None:
        self.table, self.model, self.helpers = table, model, helpers
        self.set_up, self.readings = SetUp(table, model, start), Readings()
        self.asker, self.notices = Asker(table), Notices(table)
        self.whistle, self.reviser = Whistle(table), Reviser(table)
        self.seen: Sighting | None = None
        """The last sighting, without the spare pieces beside the game."""
        self.memory = model.blank
        self.memories: dict[int, Any] = {}
        """The memory as it last was at each length of the record, for an undo to go back to."""
        self.overruled: object = None
        """The `layout` of a table that people told the camera to leave. It is not followed."""
        self.withheld: object = None
        """The `layout` of a table with a piece read anew, whose revision waits for a reveal."""
        self._acting = False

    @property
    def begun(self) -> bool:
        return self.set_up.over

    def snapshot(self, seen: Sighting) -> Snapshot:
        table, propose = self.table, self.model.propose if self.begun else self.set_up.choices
        moment = self.reviser.moment(self.memory, seen, self.helpers.claims())
        return Snapshot(table.rev, table.match, moment, Stepper(self.model, propose, table.chance))

    def still_holds(self, snapshot: Snapshot) -> bool:
        """False if people did something while the follower was thinking."""
        return self.table.rev == snapshot.rev and self.memory is snapshot.moment.memory

    def excuse(self, seen: Sighting) -> None:
        """From now on, the game takes nothing on this table to be amiss."""
        self.memory = self.model.excuse(self.table.match.position, self.memory, seen)

    @contextmanager
    def as_camera(self) -> Iterator[None]:
        """Holds the table's lock. What is done inside is the camera's, unless it is `as_person`."""
        with self.table.lock:
            acting = nullcontext() if self._acting else self.helpers.acting()
            with acting, self._someone_acting():
                yield

    @contextmanager
    def as_person(self) -> Iterator[None]:
        """Holds the table's lock. What is done inside counts as tapped in."""
        with self.table.lock, self._someone_acting():
            yield

    @contextmanager
    def _someone_acting(self) -> Iterator[None]:
        nested, self._acting = self._acting, True
        try:
            yield
        finally:
            self._acting = nested


def layout(seen: Sighting) -> object:
    """What stays the same while hands come and go, and while pieces are looked at again."""
    tokens = (*seen.tokens, *(face.token for face in seen.faces))
    return [(token.kind, token.x, token.y) for token in tokens]

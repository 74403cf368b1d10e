"""Which game the camera serves, and which the boards serve. Only `take` gives them to a game."""

import threading
from collections.abc import Callable
from contextlib import suppress

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from basics.errors import BadInput
from companion.engine.match import Match
from companion.engine.turns import TurnCameraModel
from companion.games.registry import GAMES
from companion.play.table import Table
from companion.storage.journal import Journal, NotSaved

FORMAT = 1
SETTING = "sensors"


class _Binding(Struct, frozen=True):
    """For each sensor, the game that took it last. It outlasts the game's end, for an undo."""

    format: int = FORMAT
    camera: str | None = None
    boards: str | None = None


class Sensors:
    def __init__(self, journal: Journal, table_called: Callable[[str], Table | None]) -> None:
        self._journal, self._table_called = journal, table_called
        self._lock = threading.Lock()
        self._binding = msgspec.convert(journal.setting(SETTING, FORMAT) or {}, _Binding)

    @property
    def camera(self) -> Table | None:
        """The game that the camera serves now."""
        return self._served(self._binding.camera, uses_camera)

    @property
    def boards(self) -> Table | None:
        """The game that the boards serve now."""
        return self._served(self._binding.boards, uses_boards)

    def take(self, table: Table, with_camera: bool) -> None:
        """Give the game the sensors that it can use, and leave the others where they are.

        Buzzers end turns only under a camera. With none, such a game takes only idle boards.
        """
        match, taken = table.match, {}
        if uses_camera(match):
            taken["camera"] = table.id
        if uses_boards(match) and (match.game.race or with_camera or self.boards is None):
            taken["boards"] = table.id
        with self._lock:
            self._keep(replace(self._binding, **taken))

    def forget_deleted(self) -> None:
        """Before a backup is restored, so that a game that it brings back does not get them."""
        bound = {"camera": self._binding.camera, "boards": self._binding.boards}
        gone = [name for name, game in bound.items() if game and not self._table_called(game)]
        with self._lock:
            self._keep(replace(self._binding, **dict.fromkeys(gone)))

    def bind_after_upgrade(self) -> None:
        """The first release stored no binding: each served the newest game that could use it."""
        if self._journal.setting(SETTING, FORMAT) is None:
            camera = self._newest(uses_camera, [*GAMES])
            races = [kind for kind, game in GAMES.items() if game.race]
            self._binding = _Binding(FORMAT, camera, self._newest(uses_boards, races) or camera)
            with suppress(NotSaved):  # a full disk must not stop the start
                self._journal.set_setting(SETTING, msgspec.to_builtins(self._binding))

    def _newest(self, uses: Callable[[Match], bool], kinds: list[str]) -> str | None:
        for stored in self._journal.each_game("unfinished"):
            with suppress(BadInput):  # a game that cannot be opened is not being played
                if stored.header["game"] in kinds and self._served(stored.id, uses):
                    return stored.id
        return None

    def _served(self, game: str | None, uses: Callable[[Match], bool]) -> Table | None:
        table = self._table_called(game) if game else None
        return table if table and uses(table.match) else None

    def _keep(self, binding: _Binding) -> None:
        if binding != self._binding:
            self._journal.set_setting(SETTING, msgspec.to_builtins(binding))
            self._binding = binding


def uses_camera(match: Match) -> bool:
    if match.heat and match.heat.dealer != "table":
        return False  # the cards and dice are on the screen
    return match.refereed and bool(match.game.camera_model or match.game.race)


def uses_boards(match: Match) -> bool:
    if match.game.race:
        return match.depth != "score" and not match.over
    return match.refereed and isinstance(match.game.camera_model, TurnCameraModel)

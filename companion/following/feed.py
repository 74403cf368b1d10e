"""Points the camera at the game that it serves."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from basics.errors import BadInput
from basics.files import write_whole
from basics.text import Text, t
from calibration.zones import Polygon, Zones
from companion.captures.desk import Desk
from companion.following.relay import Relay
from companion.following.teaching import Teaching
from companion.rules.game import Game
from companion.table import Table
from companion.tables import Tables
from vision.camera import Camera, Task
from vision.sighting import DICE_ZONE, Sighting, Throw

FORMAT = 1


class CameraSettings(Struct, frozen=True):
    format: int = FORMAT
    source: str | None = None
    zones: dict[str, dict[str, Polygon]] = {}
    """By game, named for seats so that they outlast the players. In fractions of the picture."""


class CameraFeed:
    def __init__(
        self, tables: Tables, desk: Desk, folder: Path, clock: Callable[[], float]
    ) -> None:
        self._tables, self._folder = tables, folder
        self.settings = msgspec.convert(
            tables.journal.setting("camera", FORMAT) or {}, CameraSettings
        )
        self.camera: Camera | None = None
        self.paused = False
        self.teaching = Teaching()
        self._lessons = 0
        self.relay = Relay(desk, clock)

    @property
    def table(self) -> Table | None:
        return self._tables.newest_unfinished(lambda game: game.eyes or game.race)

    def start(self, source: str | None) -> None:
        """A camera that is asked for must work. One that is merely remembered may come later."""
        if source is not None:
            self.choose(source, remember=False)
        elif self.settings.source is not None:
            self.camera = Camera(self.settings.source, self._task, self._see)
            self.camera.start()

    def stop(self) -> None:
        if self.camera:
            self.camera.stop()
        self.camera = None

    def choose(self, source: str | None, remember: bool = True) -> None:
        if self.camera and self.camera.source == source:
            self.stop()  # a webcam opens only once
        camera = None if source is None else Camera(source, self._task, self._see)
        if camera:
            camera.start()
            camera.require_pictures()
        self.stop()
        self.camera = camera
        if remember:
            self._save(replace(self.settings, source=source))

    def zones(self, table: Table) -> dict[str, tuple[Text, Polygon | None]]:
        """Each zone that the game needs, by its stored name: its label, and where it is drawn."""
        drawn = self.settings.zones.get(table.match.game.id, {})
        return {slot: (label, drawn.get(slot)) for slot, _, label in _slots(table)}

    def draw(self, table: Table, zones: Zones) -> None:
        if unknown := zones.zones.keys() - self.zones(table).keys():
            raise BadInput(t("This game has no zone “{name}”.", name=min(unknown)))
        game, drawn = table.match.game.id, self.settings.zones
        self._save(replace(self.settings, zones={**drawn, game: drawn.get(game, {}) | zones.zones}))

    def pieces_file(self, game: Game[Any]) -> Path:
        return self._folder / f"{game.id}.pieces"

    def use_pieces(self, game: Game[Any], raw: bytes) -> None:
        from vision.pieces.storage import unpack  # loads OpenCV

        require_kinds(game, unpack(raw).kinds)
        write_whole(self.pieces_file(game), raw)
        self._lessons += 1

    def show(self, game: Game[Any], kind: str | None) -> None:
        """Take what is on the table now as a lesson in one kind, or as the empty table."""
        if self.camera is None or not self.camera.working:
            raise BadInput(t("No camera is running."))
        if kind is not None and kind not in _kinds(game):
            raise BadInput(
                t("“{word}” is not one of: {known}.", word=kind[:60], known=_kinds(game))
            )
        self.teaching.show(self.camera.snapshot(), kind)

    def learn(self, game: Game[Any]) -> None:
        if not game.eyes:
            raise BadInput(t("The camera cannot follow the whole of {game} yet.", game=game.id))
        self.teaching.learn(_kinds(game), self.pieces_file(game))
        self._lessons += 1

    def lacks(self, table: Table) -> Text | None:
        """Why a working camera is not following this game."""
        game = table.match.game
        if self.table is not table:
            return t("The camera serves a newer game.")
        if self.paused or (game.eyes and self.teaching.begun):
            return t("The camera is paused.")
        if not all(polygon for _, polygon in self.zones(table).values()):
            return t("The camera needs its zones drawn.")
        if game.eyes and not self.pieces_file(game).exists():
            return t("The camera has not been taught the pieces.")
        return None

    def _save(self, settings: CameraSettings) -> None:
        self._tables.journal.set_setting("camera", msgspec.to_builtins(settings))
        self.settings = settings

    def _task(self) -> Task:
        table = self.table
        if table is None or not table.match.refereed or self.lacks(table):
            return Task()
        game = table.match.game
        zones = Zones({name: self.settings.zones[game.id][slot] for slot, name, _ in _slots(table)})
        pieces = self.pieces_file(game) if game.eyes else None
        return Task(f"{table.id} {self._lessons}", zones, pieces)

    def _see(self, task: Task, seen: Sighting | Throw) -> None:
        table = self.table
        if table is not None and task == self._task():
            self.relay.see(table, seen)


def _kinds(game: Game[Any]) -> tuple[str, ...]:
    return tuple(game.eyes.kinds) if game.eyes else ()


def require_kinds(game: Game[Any], taught: list[str]) -> None:
    if missing := tuple(k for k in _kinds(game) if k not in taught):
        raise BadInput(t("The set of pieces lacks {kinds}: teach those too.", kinds=missing))


def _slots(table: Table) -> list[tuple[str, str, Text]]:
    """Each zone's stored name, its name in this game, and its label."""
    game, players = table.match.game, table.match.players
    slots = [(DICE_ZONE, DICE_ZONE, t("Where the dice land"))] if game.race else []
    if game.eyes:
        stored = game.eyes.zones(tuple(f"seat {n + 1}" for n in range(len(players))))
        named = game.eyes.zones(players).items()
        slots += [(slot, name, label) for slot, (name, label) in zip(stored, named, strict=False)]
    return slots

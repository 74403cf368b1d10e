"""Points the cameras at the game that they serve."""

import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from math import dist
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import Text, t
from calibration.plane import WHOLE, Plane
from calibration.zones import Polygon, Zones
from companion.captures.desk import Desk
from companion.engine.game import Game
from companion.engine.places import Place
from companion.following.relay import Relay
from companion.play.table import Table
from companion.play.tables import Tables
from companion.recording.recorder import Recorder
from companion.setup.calibrator import Calibrator
from companion.setup.cameras import Cameras
from companion.setup.layout import ZoneSlot, dice_zone, slots_of
from companion.setup.sets import Sets
from companion.setup.settings import Role, Saved
from companion.setup.teaching.store import Teaching
from companion.storage.journal import NotSaved
from vision.camera import Camera
from vision.devices import Device
from vision.orders import Task
from vision.recorded import Frame
from vision.sighting import DICE_ZONE, Sighting, Throw, Token

UNMOVED = 0.25  # piece widths
SEARCH_SECONDS = 0.5  # for which a search for a misreading may hold up the next picture

_log = logging.getLogger(__name__)


class CameraFeed:
    def __init__(
        self, tables: Tables, desk: Desk, folder: Path, clock: Callable[[], float]
    ) -> None:
        self._tables = tables
        saved = Saved(tables.journal)
        self.cameras = Cameras(saved, self._camera)
        self.calibrator = Calibrator(saved, self.cameras)
        self.sets = Sets(folder)
        self.teaching = Teaching(folder)
        self.recorder = Recorder(folder)
        self.paused = False
        self.relay = Relay(desk, clock, journal=tables.journal)
        self.relay.confirmed, self.relay.look_again = self._confirmed, self._look_again
        self.relay.acting, self.relay.search_seconds = self.recorder.camera_acting, SEARCH_SECONDS
        self._last: tuple[Task, Sighting] | None = None

    @property
    def camera(self) -> Camera | None:
        """The camera over the table, or else the one for dice."""
        return self.cameras.running.get("table") or self.cameras.running.get("dice")

    @property
    def table(self) -> Table | None:
        return self._tables.sensors.camera

    def start(self, source: str | None) -> None:
        self.cameras.start(source)

    def stop(self) -> None:
        self.cameras.stop()
        self.sets.close()
        self.teaching.close()

    def zones(self, table: Table) -> dict[str, tuple[Text, Polygon | None]]:
        """Each zone that the game needs, by its stored name: its label, and where it is drawn."""
        drawn = self.calibrator.layout(table.match) if self.calibrator.holds else {}
        return {
            slot: (label, self.calibrator.plane.in_picture(drawn[slot]) if slot in drawn else None)
            for slot, _, label in self._slots(table)
        }

    def draw(self, table: Table, zones: Zones) -> None:
        self.calibrator.draw(table.match, zones.zones)

    def pieces_file(self, game: Game[Any]) -> Path:
        return self.sets.file(game)

    def lacks(self, table: Table) -> Text | None:
        """Why a working camera is not following this game."""
        if idle := self._idle(table):
            return idle
        game, lack = table.match.game, self._lacks_for_pieces(table)
        if game.race and (game.camera_model is None or game.camera_model.optional):
            dice = self.cameras.running.get("dice")
            if dice:
                return dice.trouble
            cards = table.match.game.readers.cards
            if self.calibrator.holds and dice_zone(self.calibrator.layout(table.match), cards):
                return None
        return lack

    def _idle(self, table: Table) -> Text | None:
        if self.table is not table:
            return t("The camera does not serve this game.")
        if self.teaching.begun(table.match.game.id):
            return t("The camera is being taught the pieces.")
        return t("The camera is paused.") if self.paused else None

    def _lacks_for_pieces(self, table: Table) -> Text | None:
        drawn = self.calibrator.layout(table.match)
        if not self.calibrator.holds:
            return t("The camera or its picture has changed: mark the table again.")
        if not all(slot.stored in drawn for slot in self._slots(table)):
            return t("Show the camera where things go on the table.")
        if not self.sets.known(table.match.game):
            return t("The camera has not been taught the pieces.")
        if self.sets.missing(table.match):
            return t("The camera has not been taught all the pieces.")
        return None

    def _slots(self, table: Table) -> list[ZoneSlot]:
        """The zones of the camera over the table."""
        slots = slots_of(table.match.game, table.match.players)
        apart = table.match.game.race and "dice" in self.cameras.running
        return [slot for slot in slots if not (apart and slot.stored == DICE_ZONE)]

    def _camera(self, role: Role, device: Device) -> Camera:
        task, see = partial(self._orders, role), partial(self._see, role)
        return Camera(device.source, task, see, self.calibrator.mend, device.name)

    def _orders(self, role: Role) -> Task:
        """What to look for, whether to record it, and which way round the picture is."""
        table, mirrored = self.table, role == "table" and self.calibrator.mirrored
        take = self.recorder.take(table) if table else 0
        return replace(self._task(role), take=take, mirrored=mirrored)

    def _task(self, role: Role) -> Task:
        table, plane = self.table, self.calibrator.plane
        # The first camera adopts a plane that names none, but only once something is drawn on it.
        kept = plane if role == "table" and (plane.camera or self._has_zones(table)) else None
        if table is None or not table.match.refereed or self._idle(table):
            return Task(plane=kept)
        game, drawn = table.match.game, self.calibrator.layout(table.match)
        if role == "dice":
            return Task(table.id, Zones({DICE_ZONE: WHOLE})) if game.race else Task()
        if not self.calibrator.holds:
            return Task(plane=kept)
        whole = game.camera_model and not self._lacks_for_pieces(table)
        zones = {s.name: plane.outline(drawn[s.stored]) for s in self._slots(table) if whole}
        tray = dice_zone(drawn, game.readers.cards)
        if game.race and "dice" not in self.cameras.running and tray:
            zones = {DICE_ZONE: plane.outline(tray), **zones}
        name = f"{table.id} {self.calibrator.edits} {self.sets.taught}"
        pieces = self.pieces_file(game) if whole else None
        return Task(name, Zones(zones), pieces, self.sets.improved, kept, readers=game.readers)

    def _has_zones(self, table: Table | None) -> bool:
        return bool(table and self.calibrator.layout(table.match))

    def _see(self, role: Role, task: Task, seen: Sighting | Throw | Frame) -> None:
        table = self.table
        if isinstance(seen, Frame):
            if table is not None:
                self.recorder.keep(table, role, seen, task.pieces)
        elif table is not None and task.name == self._task(role).name:
            if role == "table" and isinstance(seen, Sighting):
                self._last = task, seen
            # If it is not saved, the table has been told, and the next sighting tries again.
            with suppress(NotSaved):
                self.relay.see(table, seen)

    def _look_again(self, places: Sequence[Place]) -> bool:
        if camera := self.cameras.running.get("table"):
            camera.look_again(places)
        return camera is not None

    def _confirmed(self, tokens: list[Token]) -> None:
        if table := self.table:
            work = partial(self._improve, table.match.game, tokens)
            threading.Thread(target=work, name="improving", daemon=True).start()

    def _improve(self, game: Game[Any], tokens: list[Token]) -> None:
        from vision.pieces.lessons import Label

        try:
            picture = self.calibrator.picture()
            if self._last is None:
                return
            (task, seen), (height, width), labels = self._last, picture.shape[:2], []
            for token in tokens:
                if _in_sight(token, seen):  # else it would learn the ship or hand that covers it
                    # The tracker gives places as they were before any bump.
                    place = (task.plane or Plane()).on_table(((token.x / width, token.y / height),))
                    ((x, y),), size = self.calibrator.plane.in_picture(place), round(token.size)
                    left, top = round(x * width - size / 2), round(y * height - size / 2)
                    if 0 <= left <= width - size and 0 <= top <= height - size:
                        labels.append(Label(token.kind, (left, top, size, size)))
            if labels:
                self.sets.improve(game, picture, labels)
        except BadInput as error:
            _log.warning("The pieces were not improved: %s", error.text)


def _in_sight(token: Token, seen: Sighting) -> bool:
    return token.zone not in seen.hidden and any(
        other.id == token.id
        and dist((other.x, other.y), (token.x, token.y)) <= UNMOVED * token.size
        for other in seen.tokens
    )

"""Which cameras are used, where the table is in the picture, and each game's zones on it."""

import threading
from collections.abc import Callable
from typing import Any, Literal, TypeAlias

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from calibration.plane import Plane
from calibration.zones import Polygon
from companion.storage.journal import Journal
from vision.devices import Device

FORMAT = 3

Role: TypeAlias = Literal["table", "dice"]
Layout: TypeAlias = dict[str, Polygon]
"""Zones named for seats, so that they outlast the players."""


class CameraSettings(Struct, frozen=True):
    format: int = FORMAT
    cameras: dict[Role, Device] = {}
    plane: Plane = Plane()
    zones: dict[str, Layout] = {}
    """On the table, under `GAME/PLAYERS`, or under `GAME` for any number of players."""


class _Format1(Struct):
    """Its zones are in fractions of the picture, which is the table until corners are marked."""

    source: str | None = None
    zones: dict[str, Layout] = {}


def read_settings(stored: dict[str, Any]) -> CameraSettings:
    """From any format so far. Format 2 lacks only the plane's `mirrored`."""
    if stored.get("format", 1) > 1:
        return replace(msgspec.convert(stored, CameraSettings), format=FORMAT)
    old = msgspec.convert(stored, _Format1)
    if old.source is None:
        return CameraSettings(zones=old.zones)
    return CameraSettings(cameras={"table": Device(old.source, "")}, zones=old.zones)


def is_blank(stored: dict[str, Any]) -> bool:
    """Whether these settings hold nobody's work: no zones, no corners and no lens correction."""
    settings = read_settings(stored)
    return not (any(settings.zones.values()) or settings.plane.marked or settings.plane.lens)


class Saved:
    """The settings in force. Pages and the camera both change them."""

    def __init__(self, journal: Journal) -> None:
        self._journal, self._lock = journal, threading.Lock()
        self.now = read_settings(journal.setting("camera", FORMAT) or {"format": FORMAT})

    def change(self, how: Callable[[CameraSettings], CameraSettings]) -> None:
        with self._lock:
            if (settings := how(self.now)) != self.now:
                self._journal.set_setting("camera", msgspec.to_builtins(settings))
                self.now = settings

"""The sets that the referee keeps in its data folder. OpenCV is loaded only to open one."""

from __future__ import annotations

import zipfile
import zlib
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

if TYPE_CHECKING:
    from vision.pieces.piece_set import PieceSet


class _Label(Struct):
    kind: str


class _Contents(Struct):
    method: int = 0
    labels: list[list[_Label]] = []


def kinds_in(path: Path) -> frozenset[str]:
    """Quick enough for every frame. A set that is missing or damaged has none."""
    try:
        status = path.stat()
    except OSError:
        return frozenset()
    return _kinds(path, (status.st_ino, status.st_mtime_ns, status.st_size))


def opened(path: Path) -> PieceSet:
    """An earlier version's set has to be taught again. It is saved, so that this happens once."""
    from vision.pieces import storage

    pieces = storage.load(path)
    if _contents(path).method < storage.METHOD:
        storage.save(pieces, path)
    return pieces


@lru_cache(16)
def _kinds(path: Path, _version: tuple[int, ...]) -> frozenset[str]:
    return frozenset(x.kind for labels in _contents(path).labels for x in labels if x.kind)


def _contents(path: Path) -> _Contents:
    try:
        with zipfile.ZipFile(path) as archive:
            return msgspec.json.decode(archive.read("set.json"), type=_Contents)
    except (OSError, zipfile.BadZipFile, zlib.error, EOFError, KeyError, msgspec.DecodeError):
        return _Contents()

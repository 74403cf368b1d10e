"""A taught set as one file: a zip of its lessons, with what was learned from them as a cache."""

import json
import zipfile
import zlib
from io import BytesIO
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import astuple

from basics.errors import BadInput, about
from basics.files import read_bytes, write_whole
from basics.text import t
from vision.pictures import decode_photo, to_jpeg
from vision.pieces.finder import Finder
from vision.pieces.head import Head
from vision.pieces.lessons import Label, Lesson
from vision.pieces.likeness import Portraits
from vision.pieces.piece_set import PieceSet, teach

FORMAT = 1
METHOD = 4
"""Raise this when features or head change: sets are then taught again from their lessons."""
MAX_SET_BYTES = 256 * 2**20
LESSON_QUALITY = 97

_ARRAYS = (*Head.__struct_fields__, "faces", "kinds")


class _Contents(Struct):
    format: int
    method: int
    labels: list[tuple[Label, ...]]
    finders: list[tuple[tuple[str, ...], Annotated[float, Meta(ge=1)]]] = []
    """Each one's kinds and size. Part of the cache."""


def save(pieces: PieceSet, path: Path) -> None:
    labels = [lesson.labels for lesson in pieces.lessons]
    contents = _Contents(FORMAT, METHOD, labels, [(f.kinds, f.size) for f in pieces.finders])
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(zipfile.ZipInfo("set.json"), msgspec.json.encode(contents))
        for index, lesson in enumerate(pieces.lessons):
            jpeg = to_jpeg(lesson.picture, None, LESSON_QUALITY)
            archive.writestr(zipfile.ZipInfo(f"lessons/{index}.jpg"), jpeg)
        for index, finder in enumerate(pieces.finders):
            arrays = *astuple(finder.head), finder.portraits.faces, finder.portraits.kinds
            for name, array in zip(_cached(index), arrays, strict=True):
                with archive.open(zipfile.ZipInfo(name), "w") as file:
                    np.save(file, array)
    write_whole(path, packed.getvalue())


def load(path: Path) -> PieceSet:
    raw = read_bytes(path, MAX_SET_BYTES)
    with about(str(path)):
        return unpack(raw)


def unpack(raw: bytes) -> PieceSet:
    try:
        with zipfile.ZipFile(BytesIO(raw)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_SET_BYTES:
                raise ValueError("too large")
            return _unpacked(archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError):
        raise BadInput(t("This is not a set of pieces: make one with the teach command.")) from None


def _unpacked(archive: zipfile.ZipFile) -> PieceSet:
    described = archive.read("set.json")
    if json.loads(described)["format"] > FORMAT:
        raise BadInput(t("This set was saved by a newer version: update Table Referee."))
    contents = msgspec.json.decode(described, type=_Contents)
    lessons = tuple(
        Lesson(decode_photo(archive.read(f"lessons/{index}.jpg")), labels)
        for index, labels in enumerate(contents.labels)
    )
    needed = {name for index in range(len(contents.finders) or 1) for name in _cached(index)}
    if contents.method != METHOD or not needed <= set(archive.namelist()):
        return teach(lessons)
    finders = []
    for index, (kinds, size) in enumerate(contents.finders):
        *head, faces, numbers = (np.load(BytesIO(archive.read(name))) for name in _cached(index))
        finders.append(Finder(kinds, size, Head(*head), Portraits(faces, numbers)))
    return PieceSet(lessons, tuple(finders))


def _cached(finder: int) -> list[str]:
    return [f"cache/{finder}/{name}.npy" for name in _ARRAYS]

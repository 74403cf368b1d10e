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
from vision.pieces.head import Head
from vision.pieces.lessons import Label, Lesson
from vision.pieces.likeness import Portraits
from vision.pieces.piece_set import PieceSet, teach

FORMAT = 1
METHOD = 2
"""Raise this when features or head change: sets are then taught again from their lessons."""
MAX_SET_BYTES = 256 * 2**20
LESSON_QUALITY = 97

_CACHED = [f"cache/{name}.npy" for name in (*Head.__struct_fields__, "faces", "kinds")]


class _Contents(Struct):
    format: int
    method: int
    size: Annotated[float, Meta(ge=1)]
    labels: list[tuple[Label, ...]]


def save(pieces: PieceSet, path: Path) -> None:
    contents = _Contents(FORMAT, METHOD, pieces.size, [lesson.labels for lesson in pieces.lessons])
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("set.json", msgspec.json.encode(contents))
        for index, lesson in enumerate(pieces.lessons):
            archive.writestr(f"lessons/{index}.jpg", to_jpeg(lesson.picture, None, LESSON_QUALITY))
        portraits = pieces.portraits.faces, pieces.portraits.kinds
        for name, weights in zip(_CACHED, (*astuple(pieces.head), *portraits), strict=True):
            with archive.open(name, "w") as file:
                np.save(file, weights)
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
        raise BadInput(t("This is not a set of pieces: make one with “referee teach”.")) from None


def _unpacked(archive: zipfile.ZipFile) -> PieceSet:
    described = archive.read("set.json")
    if json.loads(described)["format"] > FORMAT:
        raise BadInput(t("This set was saved by a newer version: update Table Referee."))
    contents = msgspec.json.decode(described, type=_Contents)
    lessons = tuple(
        Lesson(decode_photo(archive.read(f"lessons/{index}.jpg")), labels)
        for index, labels in enumerate(contents.labels)
    )
    if contents.method != METHOD or not set(_CACHED) <= set(archive.namelist()):
        return teach(lessons)
    *head, faces, kinds = (np.load(BytesIO(archive.read(name))) for name in _CACHED)
    return PieceSet(lessons, contents.size, Head(*head), Portraits(faces, kinds))

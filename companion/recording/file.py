"""A recording as one file, which only ever grows at its end, so that a crash costs one entry.

It is the line `Table Referee recording 1`, with the format's number, and then the entries. Each
is its length and its CRC-32, both four bytes and big-endian, and then that much MessagePack.
"""

import re
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, Literal, TypeAlias

import msgspec
from msgspec import Struct

from basics.errors import BadInput, Newer
from basics.text import t
from vision.recorded import Frame

FORMAT = 1
FIRST_LINE = b"Table Referee recording %d\n" % FORMAT
MAX_ENTRY = 300 * 2**20  # a taught set is the largest

_ANY_FIRST_LINE = re.compile(rb"Table Referee recording (\d{1,9})\n")
_LENGTH_AND_SUM = struct.Struct(">II")

Word: TypeAlias = Literal["begin", "end-turn", "decline", "dismiss", "excuse"]
"""A tap that journals nothing: the host begins play, a player ends a turn that the camera is to
check, a question is declined, a foul is dismissed, or a difference on the table is let be."""


class RecordingStart(Struct, frozen=True, tag="start"):
    """The first entry."""

    header: dict[str, Any]
    actions: list[dict[str, Any]]
    """Those that were in force when recording was switched on."""


class Taught(Struct, frozen=True, tag="taught"):
    """The set of pieces that is in use from the next new view on, as its file's bytes."""

    pieces: bytes


class Seen(Struct, frozen=True, tag="seen"):
    camera: str
    frame: Frame
    """Its seconds count from the start of the recording. Other entries go by the last frame's."""


class Changed(Struct, frozen=True, tag="changed"):
    """The game's record was cut back to `kept` actions, and these were added."""

    kept: int
    actions: list[dict[str, Any]]
    by: Literal["camera", "tap"]
    """A buzzer or a pad counts as a tap. The camera's own are kept only for comparing."""


class Said(Struct, frozen=True, tag="said"):
    word: Word


Entry: TypeAlias = RecordingStart | Taught | Seen | Changed | Said

_decoder: msgspec.msgpack.Decoder[Entry] = msgspec.msgpack.Decoder(Entry)


def packed(entry: Entry) -> bytes:
    body = msgspec.msgpack.encode(entry)
    return _LENGTH_AND_SUM.pack(len(body), zlib.crc32(body)) + body


def is_recording(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return bool(_ANY_FIRST_LINE.fullmatch(file.readline(100)))
    except OSError:
        return False  # whoever reads it next says why


def entries(file: IO[bytes]) -> Iterator[Entry]:
    """Up to the end, or to the first that is not whole. The file is left just before that one."""
    if not (first_line := _ANY_FIRST_LINE.fullmatch(file.readline(100))):
        raise BadInput(t("This recording is damaged from its start."))
    if int(first_line[1]) > FORMAT:
        raise Newer(t("This recording was saved by a newer version: update Table Referee."))
    while True:
        start = file.tell()
        if (entry := _next_entry(file)) is None:
            file.seek(start)
            return
        yield entry


def _next_entry(file: IO[bytes]) -> Entry | None:
    try:
        length, checksum = _LENGTH_AND_SUM.unpack(file.read(_LENGTH_AND_SUM.size))
        body = file.read(length) if length <= MAX_ENTRY else b""
        return _decoder.decode(body) if zlib.crc32(body) == checksum else None
    except (struct.error, msgspec.DecodeError):
        return None

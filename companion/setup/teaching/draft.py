"""Teaching that has not been learned yet, and its file: a zip of the pictures and `draft.json`."""

import json
import zipfile
import zlib
from io import BytesIO
from pathlib import Path
from typing import Literal, TypeAlias

import msgspec
from msgspec import Struct

from basics.errors import BadInput, Newer
from basics.files import write_whole
from basics.text import t
from companion.engine.kit import Rows
from vision.sighting import Box

FORMAT = 1
NO_PIECE = "-"
"""In place of a kind, for something that is to be learned as table."""

Purpose: TypeAlias = Literal["play", "count"]
Moment: TypeAlias = tuple[tuple[str, int], ...]
"""Games with secrets, each with its revision."""


class Shot(Struct, frozen=True):
    """One picture."""

    size: tuple[int, int]
    asked: Rows
    is_own: bool
    """True if the table's camera took it."""
    moment: Moment = ()
    turn: int | None = None
    """Quarter turns from the plan to the picture, if the pieces lie as the plan has them."""
    stayed: tuple[int, ...] = ()
    """The pieces of the camera's earlier pictures that lie in this one just as they did."""


class Found(Struct, frozen=True):
    """A piece, or what was taken for one."""

    shot: int
    outline: tuple[tuple[int, int], ...]
    on: int | None = None
    """The number of the card on which it is printed."""
    placed: str = ""
    """The kind that the plan has in its place, or a guess that the owner has let stand."""
    told: str = ""
    """The kind that the owner gave it."""
    kind: str = ""
    """The owner's word, or else the best guess. Empty if there is neither."""
    group: int = 0
    """Shared by pieces that look alike."""

    @property
    def box(self) -> Box:
        xs, ys = zip(*self.outline, strict=True)
        return min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1

    @property
    def size(self) -> float:
        return float((self.box[2] * self.box[3]) ** 0.5)

    @property
    def centre(self) -> tuple[float, float]:
        x, y, w, h = self.box
        return x + w / 2, y + h / 2

    def holds(self, x: float, y: float) -> bool:
        left, top, w, h = self.box
        return left <= x <= left + w and top <= y <= top + h


class Draft(Struct, frozen=True):
    shots: tuple[Shot, ...] = ()
    pieces: tuple[Found, ...] = ()
    """A piece's number is its place here."""
    jpegs: tuple[bytes, ...] = ()
    """One for each shot."""
    format: int = FORMAT

    @property
    def kinds(self) -> set[str]:
        return {piece.kind for piece in self.pieces} - {"", NO_PIECE}

    @property
    def stamp(self) -> int:
        """Changes whenever the pieces' pictures do."""
        return hash(tuple(piece.outline for piece in self.pieces))

    def on_shot(self, shot: int) -> list[int]:
        """The numbers of the pieces that a picture shows."""
        own = (n for n, piece in enumerate(self.pieces) if piece.shot == shot)
        return [*self.shots[shot].stayed, *own]

    def is_shown(self, piece: Found, printed: dict[str, tuple[str, ...]]) -> bool:
        """Print is no piece, unless it is on a kind of card whose pictures are read."""
        card = self.pieces[piece.on].kind if piece.on is not None else None
        return card is None or bool(piece.told or printed.get(card))


def save(draft: Draft, path: Path) -> None:
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        described = msgspec.json.encode(msgspec.structs.replace(draft, jpegs=()))
        archive.writestr(zipfile.ZipInfo("draft.json"), described)
        for number, jpeg in enumerate(draft.jpegs):
            archive.writestr(zipfile.ZipInfo(f"{number}.jpg"), jpeg)
    write_whole(path, packed.getvalue())


def load(path: Path) -> Draft:
    try:
        with zipfile.ZipFile(path) as archive:
            described = archive.read("draft.json")
            if json.loads(described)["format"] > FORMAT:
                raise Newer(t("A newer version began this teaching: update Table Referee."))
            draft = msgspec.json.decode(described, type=Draft)
            jpegs = tuple(archive.read(f"{number}.jpg") for number in range(len(draft.shots)))
            return msgspec.structs.replace(draft, jpegs=jpegs)
    except FileNotFoundError:
        return Draft()
    except (OSError, zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError):
        raise BadInput(t("The teaching that was begun cannot be read. Begin again.")) from None

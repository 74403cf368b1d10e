"""Everything in one zip file. `restoring` takes it in again."""

import re
import shutil
import time
import zipfile
import zlib
from pathlib import Path
from typing import IO, Annotated, Any

import msgspec
from msgspec import Meta, Struct

from basics.errors import BadInput
from basics.text import t
from companion.storage.journal import OF_THIS_MACHINE, Journal
from companion.storage.rows import LAST_DATE, StoredGame, WholeGame

FORMAT = 2
MAX_BACKUP = 256 * 2**20
MAX_UNPACKED = 2**30
MOST_UNPRESSED = 64 * 2**20
"""Games up to this size are not compressed, so a bad byte costs one, and not all that follow."""
PICTURES = "pictures"
RECORDINGS = "recordings"
"""The folder of what the camera saw. It is erased with the pictures, and never backed up."""

CONTENTS, GAMES_FILE, FILES = "backup.json", "games.jsonl", "files/"
_NAME = r"\w[\w .+-]*"
KEPT = re.compile(rf"{_NAME}\.(toml|pieces)|{PICTURES}(/{_NAME})+")
_ZIP_EPOCH = (1980, 1, 1, 0, 0, 0)  # a zip file has no earlier date


class Version(Struct):
    format: Annotated[int, Meta(ge=1)]


class Title(Struct, frozen=True, array_like=True):
    """Enough to name a game whose own line cannot be read."""

    id: str
    game: str
    players: tuple[str, ...]
    started: Annotated[float, Meta(ge=0, le=LAST_DATE)]


class Contents(Version):
    settings: dict[str, Any]
    games: list[Title] = []


class SealedGame(WholeGame, frozen=True):
    checksum: int | None = None
    """Of the rest. Format 1 has none."""


def write_backup(journal: Journal, folder: Path, out: IO[bytes]) -> None:
    """All but what belongs to the machine, such as the host's key."""
    settings = {name: v for name, v in journal.settings().items() if name not in OF_THIS_MACHINE}
    now, titles = journal.now(), []
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        member = _member(GAMES_FILE, now)
        if journal.size() < MOST_UNPRESSED:
            member.compress_type = zipfile.ZIP_STORED
        with archive.open(member, "w") as games:
            for stored in journal.each_game("all"):
                if whole := journal.whole(stored.id):
                    sealed = SealedGame(**msgspec.structs.asdict(whole), checksum=checksum(whole))
                    games.write(msgspec.json.encode(sealed) + b"\n")
                    titles.append(title(stored))
        contents = msgspec.json.encode(Contents(FORMAT, settings, titles))
        archive.writestr(_member(CONTENTS, now), contents)
        for file in sorted(folder.rglob("*")):
            name = file.relative_to(folder).as_posix()
            if KEPT.fullmatch(name) and file.is_file():
                archive.write(file, FILES + name)
    if out.tell() > MAX_BACKUP or unpacked_size(archive) > MAX_UNPACKED:  # it would not restore
        raise BadInput(t("That is too much for one file: stop the referee and copy its folder."))


def checksum(whole: WholeGame) -> int:
    return zlib.crc32(msgspec.json.encode((whole.game, whole.lines, whole.seats, whole.pending)))


def title(game: StoredGame) -> Title:
    return Title(game.id, game.header["game"], tuple(game.header["players"]), game.started)


def unpacked_size(archive: zipfile.ZipFile) -> int:
    return sum(member.file_size for member in archive.infolist())


def erase_pictures(folder: Path) -> None:
    try:
        for file in folder.glob("*.pieces"):
            file.unlink()
        for place in (folder / PICTURES, folder / RECORDINGS, *folder.glob(".writing-*")):
            if place.exists():
                shutil.rmtree(place)
    except OSError as error:
        raise BadInput(t("Cannot erase {file}.", file=str(error.filename))) from None


def _member(name: str, now: float) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(name, max(time.localtime(now)[:6], _ZIP_EPOCH))
    member.compress_type = zipfile.ZIP_DEFLATED
    return member

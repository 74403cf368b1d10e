"""Everything in one zip file, and back again beside whatever is there."""

import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import IO, Annotated, Any

import msgspec
from msgspec import Meta, Struct

from basics.errors import BadInput, about
from basics.files import MAX_TEXT_BYTES, decode, parse_json, write_whole
from basics.text import t
from companion.boxes import parse_box
from companion.journal import OF_THIS_MACHINE, Journal
from companion.rules.games import GAMES
from companion.storage.checking import checked
from companion.storage.database import NEWER
from companion.storage.rows import WholeGame

FORMAT = 1
MAX_BACKUP = 256 * 2**20
MAX_UNPACKED = 2**30
BATCH = 20  # games that are written in one go, while every table waits
PICTURES = "pictures"
RECORDINGS = "recordings"
"""The folder of what the camera saw. It is erased with the pictures, and never backed up."""

_CONTENTS, _GAMES, _FILES = "backup.json", "games.jsonl", "files/"
_NAME = r"\w[\w .+-]*"
_KEPT = re.compile(rf"{_NAME}\.(toml|pieces)|{PICTURES}(/{_NAME})+")
_NOT_A_BACKUP = t("This is not a backup of Table Referee, or it is damaged or cut short.")


class _Version(Struct):
    format: Annotated[int, Meta(ge=1)]


class _Contents(_Version):
    settings: dict[str, Any]


class Restored(Struct, frozen=True):
    games: list[str]
    """The ids of those that were added, or that the backup knew more of."""
    known: int
    """How many were here already."""
    added: list[str]
    """Settings and files."""
    kept: list[str]
    """Those of which this machine has another, which stays."""


def write_backup(journal: Journal, folder: Path, out: IO[bytes]) -> None:
    """All but the host's key, which belongs to the machine."""
    settings = {
        name: value for name, value in journal.settings().items() if name not in OF_THIS_MACHINE
    }
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr(_CONTENTS, msgspec.json.encode(_Contents(FORMAT, settings)))
        with archive.open(_GAMES, "w") as games:
            for stored in journal.each_game("all"):
                if whole := journal.whole(stored.id):
                    games.write(msgspec.json.encode(whole) + b"\n")
        for file in sorted(folder.rglob("*")):
            name = file.relative_to(folder).as_posix()
            if _KEPT.fullmatch(name) and file.is_file():
                archive.write(file, _FILES + name)


def restore(
    journal: Journal, folder: Path, backup: IO[bytes], try_out: Callable[[Journal], object]
) -> Restored:
    """It is all read once before anything is written. `try_out` may refuse its settings."""
    try:
        with zipfile.ZipFile(backup) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise BadInput(t("It unpacks to more than {n} MB.", n=MAX_UNPACKED // 2**20))
            settings = _settings(archive, try_out)
            files = _files(archive)
            total = sum(1 for _ in _games(archive))
            return _take_in(journal, folder, archive, settings, files, total)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError):
        raise BadInput(_NOT_A_BACKUP) from None
    except (RuntimeError, OSError):  # a password, another method, or an offset before the start
        raise BadInput(_NOT_A_BACKUP) from None


def erase_pictures(folder: Path) -> None:
    try:
        for file in folder.glob("*.pieces"):
            file.unlink()
        for place in (folder / PICTURES, folder / RECORDINGS, *folder.glob(".writing-*")):
            if place.exists():
                shutil.rmtree(place)
    except OSError as error:
        raise BadInput(t("Cannot erase {file}.", file=str(error.filename))) from None


def _settings(archive: zipfile.ZipFile, try_out: Callable[[Journal], object]) -> dict[str, Any]:
    raw = parse_json(decode(_small(archive, _CONTENTS)))
    if msgspec.convert(raw, _Version).format > FORMAT:
        raise BadInput(NEWER)
    settings = msgspec.convert(raw, _Contents).settings
    settings.pop("key", None)
    with closing(Journal(None)) as trial:
        trial.set_settings(settings)
        trial.secret()
        try_out(trial)
    return settings


def _files(archive: zipfile.ZipFile) -> list[str]:
    names = [name.removeprefix(_FILES) for name in archive.namelist() if name.startswith(_FILES)]
    names = [name for name in names if name and not name.endswith("/")]
    if not all(map(_KEPT.fullmatch, names)) or archive.testzip():
        raise BadInput(_NOT_A_BACKUP)
    for game in GAMES.values():
        if game.box and (name := f"{game.id}.toml") in names:
            with about(name):
                parse_box(game.id, _small(archive, _FILES + name))
    return names


def _games(archive: zipfile.ZipFile) -> Iterator[WholeGame]:
    with archive.open(_GAMES) as games:
        while line := games.readline(MAX_TEXT_BYTES):
            yield checked(line)


def _small(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > MAX_TEXT_BYTES:
        raise BadInput(_NOT_A_BACKUP)
    return archive.read(name)


def _take_in(
    journal: Journal,
    folder: Path,
    archive: zipfile.ZipFile,
    settings: dict[str, Any],
    files: list[str],
    total: int,
) -> Restored:
    """Each step can be done twice, so a restore that was cut short is finished by another."""
    own = journal.settings()
    new = {name: value for name, value in settings.items() if name not in own}
    journal.set_settings(new)
    added = [*new]
    kept = [name for name in settings if name in own and own[name] != settings[name]]
    for name in files:
        file, content = folder / name, archive.read(_FILES + name)
        if not file.exists():
            write_whole(file, content, parents=True)
            added.append(name)
        elif not file.is_file() or file.read_bytes() != content:
            kept.append(name)
    changed: list[str] = []
    with archive.open(_GAMES) as lines:
        while batch := [msgspec.json.decode(x, type=WholeGame) for x in islice(lines, BATCH)]:
            changed += journal.merge(batch)
    return Restored(changed, total - len(changed), added, kept)

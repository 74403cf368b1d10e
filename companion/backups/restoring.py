"""A backup, taken in beside whatever is there. What is whole is restored, and the rest is named."""

import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, suppress
from copy import copy
from itertools import islice
from pathlib import Path
from typing import IO, Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from basics.errors import BadInput, Newer
from basics.files import write_whole
from basics.text import Text, t
from companion.backups import backup
from companion.backups.backup import CONTENTS, FILES, GAMES_FILE, KEPT, Contents, SealedGame
from companion.games.registry import GAMES
from companion.play import roster
from companion.play.boxes import parse_box
from companion.setup.settings import is_blank
from companion.storage.checking import check
from companion.storage.journal import OF_THIS_MACHINE, Journal
from companion.storage.rows import FIRST_RULES, WholeGame
from companion.storage.titles import in_a_few_words

BATCH = 20  # games that are written in one go, while every table waits

_HIDDEN = re.compile(r"(^|/)(__MACOSX/|\.\w)")
_NOT_A_BACKUP = t("This is not a backup of Table Referee, or it is damaged or cut short.")
# A RuntimeError is a password or another method, and an OSError an offset before the start.
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, OSError, ValueError)
_BAD_VALUE = (BadInput, LookupError, TypeError, ValueError, RecursionError)


class Restored(Struct):
    games: list[str] = []
    """The ids of those that were added, or that the backup knew more of."""
    known: int = 0
    """How many were here already."""
    added: list[str] = []
    """Settings and files."""
    kept: list[str] = []
    """Those of which this machine has another, which stays."""
    damaged: list[str] = []
    """Those that could not be read."""
    lost: list[Text] = []
    """The games that could not be read."""


class _Archive(zipfile.ZipFile):
    """A Mac unpacks what it downloads. Zipped again, it is in a folder, among hidden files."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        shown = {m.filename: m for m in self.infolist() if not _HIDDEN.search(m.filename)}
        folder = next((name for name in shown if name.endswith(CONTENTS)), "")[: -len(CONTENTS)]
        self.members = {name.removeprefix(folder): member for name, member in shown.items()}

    def content(self, name: str) -> bytes:
        return self.read(self.members[name])


def restore(
    journal: Journal,
    folder: Path,
    file: IO[bytes],
    try_out: Callable[[Journal], object],
    preferred: Collection[str] = (),
) -> Restored:
    """`try_out` raises on settings that cannot be used. The `preferred` replace this machine's.

    It is all read before anything is written. Each step can be done twice, so a restore that was
    cut short is finished by another.
    """
    done = Restored()
    try:
        archive = _Archive(file)
        contents = _contents(archive, done)
    except (*_BAD_ZIP, RecursionError):
        raise BadInput(_NOT_A_BACKUP) from None
    with archive:
        settings = _usable_settings(contents.settings, try_out, done)
        files = _readable_files(archive, done)
        whole = _whole_games(archive, contents, done)
        if CONTENTS in done.damaged and not whole:
            raise BadInput(_NOT_A_BACKUP)
        _take_settings(journal, settings, preferred, done)
        _take_files(folder, archive, files, preferred, done)
        lines = (line for n, line in enumerate(_lines(archive, contents)) if n in whole)
        while batch := [_game(line, contents)[0] for line in islice(lines, BATCH)]:
            done.games += journal.merge(batch)
        done.known = len(whole) - len(done.games)
        return done


def _contents(archive: _Archive, done: Restored) -> Contents:
    if backup.unpacked_size(archive) > backup.MAX_UNPACKED:
        raise BadInput(t("It unpacks to more than {n} MB.", n=backup.MAX_UNPACKED // 2**20))
    try:
        raw = archive.content(CONTENTS)
    except (zipfile.BadZipFile, zlib.error):  # the games may still have their own checksums
        done.damaged.append(CONTENTS)
        return Contents(backup.FORMAT, {})
    if msgspec.json.decode(raw, type=backup.Version).format > backup.FORMAT:
        raise Newer
    return msgspec.json.decode(raw, type=Contents)


def _usable_settings(
    settings: dict[str, Any], try_out: Callable[[Journal], object], done: Restored
) -> dict[str, Any]:
    usable = {name: value for name, value in settings.items() if name not in OF_THIS_MACHINE}
    for name in [name for name in usable if not name.startswith("game:")]:
        try:
            with closing(Journal(None)) as trial:
                trial.set_setting(name, usable[name])
                trial.secret()
                try_out(trial)
        except _BAD_VALUE as error:
            _refuse_if_newer(error)
            done.damaged.append(name)
            del usable[name]
    return usable


def _readable_files(archive: _Archive, done: Restored) -> list[str]:
    members = (name for name in archive.members if name.startswith(FILES))
    names = [name.removeprefix(FILES) for name in members if not name.endswith("/")]
    if not all(map(KEPT.fullmatch, names)):
        raise BadInput(_NOT_A_BACKUP)
    boxes = {f"{game.id}.toml": game.id for game in GAMES.values() if game.box}
    for name in names:
        try:
            content = archive.content(FILES + name)
            if name in boxes:
                parse_box(boxes[name], content)
        except (BadInput, *_BAD_ZIP) as error:
            _refuse_if_newer(error)
            done.damaged.append(name)
    return [name for name in names if name not in done.damaged]


def _whole_games(archive: _Archive, contents: Contents, done: Restored) -> set[int]:
    """The line numbers, from 0, of the games that can be restored."""
    whole, unread = set(), {title.id: title for title in contents.games}
    for number, line in enumerate(_lines(archive, contents)):
        try:
            game, sealed = _game(line, contents)
            check(game, sealed)
        except _BAD_VALUE as error:
            _refuse_if_newer(error)
            if not contents.games:
                done.lost.append(_named_by_itself(line, number))
        else:
            whole.add(number)
            unread.pop(game.game.id, None)
    done.lost += [in_a_few_words(g.game, g.players, g.started) for g in unread.values()]
    return whole


def _lines(archive: _Archive, contents: Contents) -> Iterator[bytes]:
    """As far as they can be read."""
    try:
        member = copy(archive.members[GAMES_FILE])
        if contents.format > 1:  # each game has a checksum, so one bad byte need not cost them all
            del member.CRC
        with archive.open(member) as lines:
            yield from (line for line in lines if not line.isspace())
    except _BAD_ZIP:
        if contents.format == 1:
            raise BadInput(_NOT_A_BACKUP) from None


def _game(line: bytes, contents: Contents) -> tuple[WholeGame, bool]:
    """The game on this line, and whether a checksum vouches for it."""
    read = msgspec.json.decode(line, type=SealedGame)
    whole = WholeGame(read.game, read.lines, read.seats, read.pending)
    if contents.format == 1:
        lines = [replace(line, rules=FIRST_RULES) for line in whole.lines]
        return replace(whole, game=replace(whole.game, rules=FIRST_RULES), lines=lines), False
    if read.checksum != backup.checksum(whole):
        raise ValueError("the checksum differs")
    return whole, True


def _named_by_itself(line: bytes, number: int) -> Text:
    with suppress(*_BAD_VALUE):
        title = backup.title(msgspec.json.decode(line, type=WholeGame).game)
        return in_a_few_words(title.game, title.players, title.started)
    return t("the game on line {n}", n=number + 1)


def _refuse_if_newer(error: Exception) -> None:
    """A newer backup is refused whole, since an updated referee could read all of it."""
    if isinstance(error, Newer):
        raise error


def _take_settings(
    journal: Journal, settings: dict[str, Any], preferred: Collection[str], done: Restored
) -> None:
    own = journal.settings()
    differing = {name: value for name, value in settings.items() if own.get(name) != value}
    if "camera" in own and "camera" in differing:
        if is_blank(differing["camera"]):
            del differing["camera"]
        elif is_blank(own["camera"]):
            del own["camera"]
    taken = {name: v for name, v in differing.items() if name not in own or name in preferred}
    if roster.SETTING in differing and roster.SETTING not in taken:
        both = roster.combined(own[roster.SETTING], differing[roster.SETTING])
        if both != own[roster.SETTING]:
            taken[roster.SETTING] = both
        if all(player in both["players"] for player in differing[roster.SETTING]["players"]):
            del differing[roster.SETTING]
    journal.set_settings(taken)
    done.added += taken
    done.kept += [name for name in differing if name not in taken]


def _take_files(
    folder: Path,
    archive: _Archive,
    names: list[str],
    preferred: Collection[str],
    done: Restored,
) -> None:
    for name in names:
        file, content = folder / name, archive.content(FILES + name)
        if file.is_file() and file.read_bytes() == content:
            continue
        if not file.exists() or name in preferred:
            write_whole(file, content, parents=True)
            done.added.append(name)
        else:
            done.kept.append(name)

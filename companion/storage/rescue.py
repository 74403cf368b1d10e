"""A damaged database is set aside as it is, and whatever can be read of it goes into a new one."""

import json
import shutil
import sqlite3
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import Text, t, tn
from companion.storage import rows
from companion.storage.checking import check
from companion.storage.database import FILE_NAME, Damaged, cannot_keep
from companion.storage.journal import Journal
from companion.storage.rows import Line, StoredGame, WholeGame
from companion.storage.titles import first_few, in_a_few_words

MAX_GAP = 5000  # rows in a row that are missing or unreadable, after which none is expected

_UNREADABLE = (sqlite3.Error, BadInput, LookupError, TypeError, ValueError)


def open_journal(folder: Path) -> tuple[Journal, Text | None]:
    """The journal, and what to tell the owner if it had to be rescued. Claim the folder first."""
    with suppress(Damaged):
        return Journal(folder), None
    try:
        aside = _set_aside(folder)
        journal = Journal(folder)
        rescued, lost = _rescue(aside, journal)
    except OSError as error:
        raise cannot_keep(folder / FILE_NAME, error) from None
    told = tn(
        "The database was damaged. It is set aside in {folder}, and {n} game was rescued from it."
        " Restore a backup for anything that is missing.",
        "The database was damaged. It is set aside in {folder}, and {n} games were rescued from it."
        " Restore a backup for anything that is missing.",
        rescued,
        folder=str(aside),
    )
    if lost:
        told = t("{told} Not rescued: {games}.", told=told, games=first_few(lost))
    return journal, told


def _set_aside(folder: Path) -> Path:
    aside = Path(tempfile.mkdtemp(prefix=time.strftime("damaged-%Y-%m-%d-"), dir=folder))
    for name in (FILE_NAME + end for end in ("-shm", "-wal", "-journal", "")):
        with suppress(FileNotFoundError):
            (folder / name).rename(aside / name)
    return aside


def _rescue(aside: Path, journal: Journal) -> tuple[int, list[Text]]:
    """How many games it saved, and which it did not. Opening may change a file, so it is copied."""
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(aside, scratch, dirs_exist_ok=True)
        with closing(sqlite3.connect(Path(scratch, FILE_NAME))) as db:
            with suppress(sqlite3.Error):
                db.execute("PRAGMA writable_schema = ON")  # reads a file that was cut short
            settings = {}
            for name, value in _rows(db, "name, value", "settings"):
                with suppress(*_UNREADABLE):
                    settings[name] = json.loads(value)
            journal.set_settings(settings)
            rescued = journal.merge(_games(db))
            return len(rescued), [*_names(db, but={*rescued})]


def _games(db: sqlite3.Connection) -> Iterator[WholeGame]:
    """The games that have all their lines. The index may be damaged, so it is only a hint."""
    lines, seats = defaultdict(list), defaultdict[str, dict[str, str]](dict)
    for row in _rows(db, "*", "lines"):
        lines[row[0]].append(row)
    for game, player, token in _rows(db, "game, player, token", "seats"):
        seats[game][player] = token
    all_read = _count(db, "NOT INDEXED") == sum(map(len, lines.values()))
    for number, game in _rows(db, "rowid, id", "games"):
        with suppress(*_UNREADABLE):
            stored = rows.read_games(db, "WHERE rowid = ?", number)[0]
            own = [rows.line_of(*row[1:6]) for row in lines[game]]
            if (indexed := _count(db, "WHERE game = ?", game)) is None:
                complete = all_read or len({line.rev for line in own}) == stored.rev
            else:
                complete = len(own) >= indexed
            if complete and _checksums_hold(db, number, lines[game]):
                stored = _mended(stored, own)
                check(whole := WholeGame(stored, own, seats[game], _pending(db, game)))
                yield whole


def _mended(game: StoredGame, lines: list[Line]) -> StoredGame:
    """Repairs a wrong date or count of changes, so that a game with whole moves is kept."""
    dates = {name: getattr(game, name) for name in ("started", "ended", "deleted", "sequence")}
    wrong = {name: 0 for name, date in dates.items() if date and not 0 <= date <= rows.LAST_DATE}
    return replace(game, rev=max([game.rev, *(line.rev for line in lines)]), **wrong)


def _checksums_hold(db: sqlite3.Connection, number: int, lines: list[tuple[Any, ...]]) -> bool:
    """True too for a game in an older format, which has no checksums."""
    cursor = db.execute("SELECT * FROM games WHERE rowid = ?", (number,))
    game = dict(zip((column[0] for column in cursor.description), cursor.fetchone(), strict=True))
    if "checksum" not in game:
        return True
    sealed = (game[column] for column in ("id", "header", "result", "rules"))
    return game["checksum"] == rows.checksum(*sealed) and all(
        line[6] == rows.checksum(*line[:3], line[5]) for line in lines
    )


def _pending(db: sqlite3.Connection, game: str) -> dict[str, Any]:
    with suppress(*_UNREADABLE):
        return rows.read_pending(db, game)
    return {}


def _names(db: sqlite3.Connection, but: set[str]) -> Iterator[Text]:
    for game, header, started in _rows(db, "id, header, started", "games"):
        if game not in but:
            with suppress(*_UNREADABLE, OverflowError, OSError):
                read = json.loads(header)
                yield in_a_few_words(read["game"], read["players"], started)


def _count(db: sqlite3.Connection, clause: str, *values: object) -> int | None:
    with suppress(*_UNREADABLE):
        return int(db.execute(f"SELECT count(*) FROM lines {clause}", values).fetchone()[0])
    return None


def _rows(db: sqlite3.Connection, columns: str, table: str) -> Iterator[tuple[Any, ...]]:
    """One at a time, so that a bad page costs only its own rows."""
    number = last = 0
    while (number := number + 1) - last < MAX_GAP:
        row = None
        with suppress(*_UNREADABLE):
            query = f"SELECT rowid, {columns} FROM {table} WHERE rowid >= ? ORDER BY rowid LIMIT 1"
            if (row := db.execute(query, (number,)).fetchone()) is None:
                return
        if row and row[0] >= number:
            number = last = row[0]
            yield row[1:]

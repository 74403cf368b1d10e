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

import msgspec

from basics.errors import BadInput
from basics.text import Text, tn
from companion.journal import Journal
from companion.storage.checking import checked
from companion.storage.database import FILE_NAME, Damaged, cannot_keep
from companion.storage.rows import Line, WholeGame, read_games, value_of

MAX_GAP = 5000  # rows in a row that are missing or unreadable, after which none is expected

_UNREADABLE = (sqlite3.Error, BadInput, LookupError, TypeError, ValueError)


def open_journal(folder: Path) -> tuple[Journal, Text | None]:
    """The journal, and what to tell the owner if it had to be rescued. Claim the folder first."""
    with suppress(Damaged):
        return Journal(folder), None
    try:
        aside = _set_aside(folder)
        journal = Journal(folder)
        rescued = _rescue(aside, journal)
    except OSError as error:
        raise cannot_keep(folder / FILE_NAME, error) from None
    return journal, tn(
        "The database was damaged. It is set aside in {folder}, and {n} game was rescued from it."
        " Restore a backup for anything that is missing.",
        "The database was damaged. It is set aside in {folder}, and {n} games were rescued from it."
        " Restore a backup for anything that is missing.",
        rescued,
        folder=str(aside),
    )


def _set_aside(folder: Path) -> Path:
    aside = Path(tempfile.mkdtemp(prefix=time.strftime("damaged-%Y-%m-%d-"), dir=folder))
    for name in (FILE_NAME + end for end in ("-shm", "-wal", "-journal", "")):
        with suppress(FileNotFoundError):
            (folder / name).rename(aside / name)
    return aside


def _rescue(aside: Path, journal: Journal) -> int:
    """From a copy, since opening a database may change it."""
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
            return len(journal.merge(_games(db)))


def _games(db: sqlite3.Connection) -> Iterator[WholeGame]:
    """Those that have all their lines. The index is only a witness, as it may be what is hurt."""
    lines, seats = defaultdict(list), defaultdict[str, dict[str, str]](dict)
    for game, *line in _rows(db, "game, rev, action, request, reaction", "lines"):
        lines[game].append(line)
    for game, player, token in _rows(db, "game, player, token", "seats"):
        seats[game][player] = token
    all_read = _count(db, "NOT INDEXED") == sum(map(len, lines.values()))
    for number, game in _rows(db, "rowid, id", "games"):
        with suppress(*_UNREADABLE):
            stored = read_games(db, "WHERE rowid = ?", number)[0]
            own = [Line(rev, value_of(action), *rest) for rev, action, *rest in lines[game]]
            if (indexed := _count(db, "WHERE game = ?", game)) is None:
                whole = all_read or len({line.rev for line in own}) == stored.rev
            else:
                whole = len(own) >= indexed
            if whole:
                yield checked(msgspec.json.encode(WholeGame(stored, own, seats[game])))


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

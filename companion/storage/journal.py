"""Everything that is stored, in one SQLite file. A write returns only once it is on disk."""

import json
import secrets
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeAlias

from basics.errors import BadInput, Newer
from basics.text import t
from companion.storage import database, merging, rows, standings
from companion.storage.calendar import CLOCK, Calendar
from companion.storage.database import FILE_NAME as FILE_NAME
from companion.storage.rows import Line as Line
from companion.storage.rows import StoredGame as StoredGame
from companion.storage.rows import WholeGame

Shelf: TypeAlias = Literal["all", "kept", "finished", "unfinished", "deleted"]

OF_THIS_MACHINE = ("key", CLOCK, "sensors", "address", "evening", "tvs")
"""The settings that mean nothing on another machine, and so stay out of backups."""
BATCH = 200  # games that are read in one go, while every table waits

_SHELVES: dict[Shelf, str] = {
    "all": "TRUE",
    "kept": "deleted IS NULL",
    "finished": "deleted IS NULL AND result IS NOT NULL",
    "unfinished": "deleted IS NULL AND result IS NULL",
    "deleted": "deleted IS NOT NULL",
}


class NotSaved(BadInput):
    """The disk refused. Nothing was changed."""


class Journal:
    def __init__(self, folder: Path | None) -> None:
        """Without a folder, nothing outlasts the process."""
        self._file = folder / FILE_NAME if folder else None
        self._lock = threading.Lock()
        self._db = database.open_database(self._file)
        self._seats: dict[str, dict[str, str]] = {}
        """Every screen asks for these, and should not wait for another table's write."""
        self._pending: dict[str, dict[str, Any]] = {}
        """A cache, for the same reason as the seats."""
        self._secret: bytes | None = None
        self.calendar = Calendar(self.setting(CLOCK), partial(self.set_setting, CLOCK))

    def now(self) -> float:
        """Unix time, by which games and certificates are dated."""
        return self.calendar.now()

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def merge(self, games: Iterable[WholeGame]) -> list[str]:
        """Take in what is new of these games, all or none. Returns the ids that it changed."""
        with self._writing() as db:
            self._pending.clear()
            return [changed for whole in games if (changed := merging.merge(db, whole))]

    def games(
        self, shelf: Shelf = "kept", limit: int = -1, before: str = "", kind: str = ""
    ) -> list[StoredGame]:
        """Newest first, from the one after the game `before`."""
        older = "(sequence, id) < (SELECT sequence, id FROM games WHERE id = ?)"
        tests = {test: value for test, value in ((older, before), ("kind = ?", kind)) if value}
        where = " AND ".join([_SHELVES[shelf], *tests])
        clause = f"WHERE {where} ORDER BY sequence DESC, id DESC LIMIT ?"
        with self._reading() as db:
            return rows.read_games(db, clause, *tests.values(), limit)

    def each_game(self, shelf: Shelf) -> Iterator[StoredGame]:
        before = ""
        while batch := self.games(shelf, BATCH, before):
            yield from batch
            before = batch[-1].id

    def size(self) -> int:
        """In bytes."""
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        with self._reading() as db:
            return int(db.execute(query).fetchone()[0])

    def game(self, game: str) -> StoredGame | None:
        """Deleted games are found too."""
        with self._reading() as db:
            return next(iter(rows.read_games(db, "WHERE id = ?", game)), None)

    def whole(self, game: str) -> WholeGame | None:
        with self._reading() as db, suppress(LookupError):
            return rows.read_whole(db, game)
        return None

    def lines(self, game: str) -> list[Line]:
        with self._reading() as db:
            return rows.read_lines(db, game)

    def append(
        self,
        game: str,
        rev: int,
        lines: Sequence[Line],
        result: object,
        pending: Mapping[str, Any] | None = None,
    ) -> bool:
        """Add lines to the game, unless it has changed since `rev`.

        `pending` holds changes as for `set_pending`, which are saved with the lines or not at all.
        """
        with self._writing() as db:
            if not _raise_rev(db, game, rev):
                return False
            rows.write_lines(db, game, lines)
            self._write_pending(db, game, pending or {})
            if db.execute(
                "UPDATE games SET result = :result, ended = iif(:result IS NULL, NULL, :now)"
                " WHERE id = :game AND result IS NOT :result",
                {"result": rows.text_of(result), "now": self.now(), "game": game},
            ).rowcount:
                rows.seal(db, game)
                standings.count(db, rows.read_whole(db, game))
            return True

    def raise_rev(self, game: str, rev: int, pending: Mapping[str, Any] | None = None) -> bool:
        """As `append`, for a change that leaves no line: a question, or a sensor's call."""
        with self._writing() as db:
            if raised := _raise_rev(db, game, rev):
                self._write_pending(db, game, pending or {})
            return raised

    def pending(self, game: str) -> dict[str, Any]:
        """What the game is waiting on, by name."""
        if (pending := self._pending.get(game)) is None:
            with self._reading() as db:
                pending = self._pending[game] = rows.read_pending(db, game)
        return dict(pending)

    def set_pending(self, game: str, name: str, value: object) -> None:
        """`None` takes it away."""
        with self._writing() as db:
            self._write_pending(db, game, {name: value})

    def set_deleted(self, game: str, deleted: bool) -> None:
        with self._writing() as db:
            when = self.now() if deleted else None
            if db.execute("UPDATE games SET deleted = ? WHERE id = ?", (when, game)).rowcount:
                standings.count(db, rows.read_whole(db, game))

    def erase_deleted(self) -> None:
        deleted = "SELECT id FROM games WHERE deleted IS NOT NULL"
        with self._writing() as db:
            db.execute("PRAGMA secure_delete = ON")
            db.execute(
                f"DELETE FROM settings WHERE name IN (SELECT 'game:' || id FROM ({deleted}))"
            )
            for table in ("lines", "seats", "pending"):
                db.execute(f"DELETE FROM {table} WHERE game IN ({deleted})")
            db.execute("DELETE FROM games WHERE deleted IS NOT NULL")
            self._seats.clear()
            self._pending.clear()
        with self._reading() as db:
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # the log still holds their names

    def players(
        self, limit: int, skip: int = 0, kind: str = "", aliases: Mapping[str, str] | None = None
    ) -> list[standings.Standing]:
        with self._reading() as db:
            return standings.of_players(db, limit, skip, kind, aliases)

    def reactions(self, game: str) -> dict[str, standings.Reactions]:
        """By player, in a finished game."""
        with self._reading() as db:
            return standings.of_game(db, game)

    def seats(self, game: str) -> dict[str, str]:
        if (seats := self._seats.get(game)) is None:
            with self._reading() as db:
                seats = self._seats[game] = rows.read_seats(db, game)
        return dict(seats)

    def set_seat(self, game: str, player: str, token: str | None) -> None:
        with self._writing() as db:
            self._seats.pop(game, None)
            db.execute("DELETE FROM seats WHERE game = ? AND player = ?", (game, player))
            if token:
                db.execute("INSERT INTO seats VALUES (?, ?, ?)", (game, player, token))

    def setting(self, name: str, newest_format: int = 1) -> Any:
        with self._reading() as db:
            row = db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        value = rows.value_of(row[0]) if row else None
        if isinstance(value, dict) and value.get("format", 1) > newest_format:
            raise Newer().within(str(self._file or name))
        return value

    def set_setting(self, name: str, value: object) -> None:
        self.set_settings({name: value})

    def settings(self) -> dict[str, Any]:
        with self._reading() as db:
            return {name: json.loads(value) for name, value in db.execute("SELECT * FROM settings")}

    def set_settings(self, settings: dict[str, Any]) -> None:
        with self._writing() as db:
            texts = [(name, json.dumps(value)) for name, value in settings.items()]
            db.executemany("REPLACE INTO settings VALUES (?, ?)", texts)

    def secret(self) -> bytes:
        """Made once, and never shown to anyone."""
        if self._secret is None:
            with self._writing() as db:
                made = json.dumps(secrets.token_hex(32))
                db.execute("INSERT OR IGNORE INTO settings VALUES ('secret', ?)", (made,))
            self._secret = bytes.fromhex(self.setting("secret"))
        return self._secret

    def _write_pending(self, db: sqlite3.Connection, game: str, changes: Mapping[str, Any]) -> None:
        if changes:
            self._pending.pop(game, None)
            rows.write_pending(db, game, changes)

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._reading() as db, db:
            if self._file:
                self._file.stat()
                database.require_writable(self._file)
            yield db

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                yield self._db
        except (OSError, sqlite3.Error) as error:
            why = database.why(self._file, error)
            raise NotSaved(t("That was not saved: {why}, then try again.", why=why)) from None


def _raise_rev(db: sqlite3.Connection, game: str, rev: int) -> bool:
    query = "UPDATE games SET rev = rev + 1 WHERE id = ? AND rev = ? AND deleted IS NULL"
    return bool(db.execute(query, (game, rev)).rowcount)

"""Everything that is stored, in one SQLite file. A write returns only once it is on disk."""

import json
import secrets
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec import Struct

from basics.errors import BadInput
from basics.text import t

FORMAT = 1
FILE_NAME = "referee.sqlite"

_NEWER = t("It was saved by a newer version: update Table Referee.")
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS games (
    id TEXT PRIMARY KEY,
    header TEXT NOT NULL,
    started REAL NOT NULL,  -- Unix time
    invite TEXT NOT NULL,
    rev INTEGER NOT NULL DEFAULT 0,
    result TEXT             -- scores and winners, once the game is over
);
CREATE TABLE IF NOT EXISTS lines (  -- only ever appended to
    game TEXT NOT NULL REFERENCES games,
    rev INTEGER NOT NULL,   -- shared by the lines of one tap, which are undone together
    action TEXT,            -- NULL is an undo
    request TEXT,
    reaction REAL           -- seconds from the roll to this capture
);
CREATE INDEX IF NOT EXISTS lines_by_game ON lines (game);
CREATE TABLE IF NOT EXISTS seats (
    game TEXT NOT NULL REFERENCES games,
    player TEXT NOT NULL,
    token TEXT NOT NULL,
    PRIMARY KEY (game, player)
);
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class NotSaved(BadInput):
    """The disk refused. Nothing was changed."""


class Line(Struct, frozen=True):
    rev: int
    action: dict[str, Any] | None
    request: str | None = None
    reaction: float | None = None


class StoredGame(Struct, frozen=True):
    id: str
    header: dict[str, Any]
    started: float
    invite: str
    rev: int = 0
    result: dict[str, Any] | None = None


class Journal:
    def __init__(self, folder: Path | None) -> None:
        """Without a folder, nothing outlasts the process."""
        self._path = folder / FILE_NAME if folder else ":memory:"
        self._lock = threading.Lock()
        try:
            if folder:
                folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            self._db = sqlite3.connect(self._path, check_same_thread=False)
            version = self._db.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT:
                self._db.close()
                raise BadInput(_NEWER).within(str(self._path))
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute("PRAGMA synchronous = FULL")
            self._db.executescript(_SCHEMA)
        except (OSError, sqlite3.Error) as error:
            why = getattr(error, "strerror", None) or str(error)
            raise BadInput(
                t("Cannot keep games in {file}: {why}.", file=str(self._path), why=why.lower())
            ) from None

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def add_game(self, game: StoredGame) -> None:
        with self._transaction() as db:
            db.execute(
                "INSERT INTO games (id, header, started, invite) VALUES (?, ?, ?, ?)",
                (game.id, _text(game.header), game.started, game.invite),
            )

    def games(self) -> list[StoredGame]:
        """Newest first."""
        return self._games("ORDER BY rowid DESC")

    def game(self, game: str) -> StoredGame | None:
        return next(iter(self._games("WHERE id = ?", game)), None)

    def lines(self, game: str) -> list[Line]:
        query = "SELECT rev, action, request, reaction FROM lines WHERE game = ? ORDER BY rowid"
        with self._transaction() as db:
            return [Line(r[0], _value(r[1]), *r[2:]) for r in db.execute(query, (game,))]

    def append(self, game: str, rev: int, lines: Sequence[Line], result: object) -> bool:
        """Move the game on from `rev`, unless another process has done so already."""
        with self._transaction() as db:
            moved = db.execute(
                "UPDATE games SET rev = rev + 1, result = ? WHERE id = ? AND rev = ?",
                (_text(result), game, rev),
            )
            if moved.rowcount:
                rows = [(game, x.rev, _text(x.action), x.request, x.reaction) for x in lines]
                db.executemany("INSERT INTO lines VALUES (?, ?, ?, ?, ?)", rows)
            return bool(moved.rowcount)

    def seats(self, game: str) -> dict[str, str]:
        with self._transaction() as db:
            return dict(db.execute("SELECT player, token FROM seats WHERE game = ?", (game,)))

    def set_seat(self, game: str, player: str, token: str | None) -> None:
        with self._transaction() as db:
            db.execute("DELETE FROM seats WHERE game = ? AND player = ?", (game, player))
            if token:
                db.execute("INSERT INTO seats VALUES (?, ?, ?)", (game, player, token))

    def setting(self, name: str, newest_format: int = 1) -> Any:
        with self._transaction() as db:
            row = db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        value = _value(row[0]) if row else None
        if isinstance(value, dict) and value["format"] > newest_format:
            raise BadInput(_NEWER).within(str(self._path))
        return value

    def set_setting(self, name: str, value: object) -> None:
        with self._transaction() as db:
            db.execute("REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))

    def secret(self) -> bytes:
        """Made once, and never shown to anyone."""
        with self._transaction() as db:
            made = json.dumps(secrets.token_hex(32))
            db.execute("INSERT OR IGNORE INTO settings VALUES ('secret', ?)", (made,))
        return bytes.fromhex(self.setting("secret"))

    def _games(self, clause: str, *values: str) -> list[StoredGame]:
        query = f"SELECT id, header, started, invite, rev, result FROM games {clause}"
        with self._transaction() as db:
            return [
                StoredGame(game, _value(header), started, invite, rev, _value(result))
                for game, header, started, invite, rev, result in db.execute(query, values)
            ]

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._db:
                yield self._db
        except sqlite3.Error as error:
            raise NotSaved(
                t("Cannot use {file}: {why}.", file=str(self._path), why=str(error))
            ) from None


def _text(value: object) -> str | None:
    return None if value is None else json.dumps(value, ensure_ascii=False)


def _value(text: str | None) -> Any:
    return None if text is None else json.loads(text)

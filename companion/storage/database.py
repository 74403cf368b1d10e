"""The SQLite file: opening it, bringing an older one up to date, and saying why it refuses."""

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from basics.errors import BadInput, Newer
from basics.text import Text, t
from companion.storage import rows, standings
from companion.storage.checking import check
from companion.storage.rows import WholeGame, read_whole

FORMAT = 3
FILE_NAME = "referee.sqlite"

LITTLE_ROOM = 2**20  # bytes

_FIRST = """
CREATE TABLE games (
    id TEXT PRIMARY KEY,
    header TEXT NOT NULL,
    started REAL NOT NULL,  -- Unix time
    invite TEXT NOT NULL,
    rev INTEGER NOT NULL DEFAULT 0,
    result TEXT             -- scores and winners, once the game is over
);
CREATE TABLE lines (        -- only ever appended to
    game TEXT NOT NULL REFERENCES games,
    rev INTEGER NOT NULL,   -- shared by the lines of one tap, which are undone together
    action TEXT,            -- NULL is an undo
    request TEXT,
    reaction REAL           -- seconds from the roll to this capture
);
CREATE INDEX lines_by_game ON lines (game);
CREATE TABLE seats (
    game TEXT NOT NULL REFERENCES games,
    player TEXT NOT NULL,
    token TEXT NOT NULL,
    PRIMARY KEY (game, player)
);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
"""
_SECOND = """
ALTER TABLE games ADD kind TEXT;
ALTER TABLE games ADD ended REAL;
ALTER TABLE games ADD deleted REAL;
ALTER TABLE games ADD sequence REAL;
UPDATE games SET kind = json_extract(header, '$.game'), sequence = latest + number * 1e-5
    FROM (SELECT rowid AS number, max(started) OVER (ORDER BY rowid) AS latest FROM games)
    WHERE games.rowid = number;
CREATE INDEX games_in_order ON games (sequence, id);
CREATE INDEX kept_games ON games (sequence, id) WHERE deleted IS NULL;
CREATE INDEX deleted_games ON games (sequence, id) WHERE deleted IS NOT NULL;
CREATE INDEX games_by_kind ON games (kind, sequence, id) WHERE deleted IS NULL;
CREATE INDEX finished_games ON games (sequence, id) WHERE deleted IS NULL AND result IS NOT NULL;
CREATE INDEX unfinished_games ON games (sequence, id) WHERE deleted IS NULL AND result IS NULL;
CREATE INDEX unfinished_by_kind ON games (kind, sequence, id)
    WHERE deleted IS NULL AND result IS NULL;
"""
_THIRD = """
ALTER TABLE games ADD rules INTEGER NOT NULL DEFAULT 1;  -- their edition, when it was stored
ALTER TABLE lines ADD rules INTEGER NOT NULL DEFAULT 1;
ALTER TABLE games ADD checksum INTEGER;
ALTER TABLE lines ADD checksum INTEGER;
UPDATE games SET checksum = checksum(id, header, result, rules);
UPDATE lines SET checksum = checksum(game, rev, action, rules);
CREATE TABLE pending (      -- what a game is waiting on: questions, claims, touches
    game TEXT NOT NULL REFERENCES games,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (game, name)
);
"""
_STEPS = (_FIRST, _SECOND + standings.SCHEMA, _THIRD)
"""Each leads from the format before it. A released step is never edited."""

_UNREADABLE = """
SELECT 1 FROM games WHERE NOT json_valid(header) OR NOT json_valid(coalesce(result, 0))
UNION ALL SELECT 1 FROM lines WHERE NOT json_valid(coalesce(action, 0))
UNION ALL SELECT 1 FROM settings WHERE NOT json_valid(value)
"""
_ALTERED = f"""
SELECT 1 FROM games WHERE checksum IS NOT checksum(id, header, result, rules)
    OR rev < (SELECT max(rev) FROM lines WHERE game = id)
    OR min(started, sequence, coalesce(ended, 0), coalesce(deleted, 0)) < 0
    OR max(started, sequence, coalesce(ended, 0), coalesce(deleted, 0)) > {rows.LAST_DATE}
UNION ALL SELECT 1 FROM lines WHERE checksum IS NOT checksum(game, rev, action, rules)
UNION ALL SELECT 1 FROM settings WHERE NOT json_valid(value)
UNION ALL SELECT 1 FROM pending WHERE NOT json_valid(value)
"""


class Damaged(BadInput):
    """The file is no sound database. It has not been changed."""


def open_database(file: Path | None) -> sqlite3.Connection:
    """Without a file, it is in memory."""
    try:
        if file:
            file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            inspect(file)
            require_writable(file)
        db = sqlite3.connect(file or ":memory:", check_same_thread=False)
        try:
            _prepare(db)
        except BaseException:
            db.close()
            raise
    except (OSError, sqlite3.Error) as error:
        raise cannot_keep(file, error) from None
    return db


def inspect(file: Path) -> None:
    """Refuse a file that is newer or damaged, by reading alone."""
    log = file.with_name(f"{file.name}-wal")
    logged = log.exists() and log.stat().st_size > 0
    damaged = Damaged(t("{file} is damaged, or is not a database.", file=str(file)))
    if not file.exists() or not file.stat().st_size:
        if logged:  # SQLite would throw the log away
            raise damaged
        return
    address = f"{file.absolute().as_uri()}?{'mode=ro' if logged else 'immutable=1'}"
    try:
        with closing(sqlite3.connect(address, uri=True)) as db:
            if (version := _version(db)) > FORMAT:
                raise Newer().within(str(file))
            if db.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
                raise damaged
            if version and not _is_sound(db, version):
                raise damaged
    except UnicodeDecodeError:
        raise damaged from None
    except sqlite3.Error as error:
        if _is_damage(error) or _code(error) == sqlite3.SQLITE_ERROR:
            raise damaged from None


def _is_sound(db: sqlite3.Connection, version: int) -> bool:
    """Lines from before there were checksums are parsed instead, this once, as they are sealed."""
    rows.add_checksum_function(db)
    if version >= rows.FIRST_SEALED:
        return db.execute(_ALTERED).fetchone() is None
    if db.execute(_UNREADABLE).fetchone():
        return False
    try:
        for (game,) in db.execute("SELECT id FROM games").fetchall():
            check(
                WholeGame(rows.read_games(db, "WHERE id = ?", game)[0], rows.read_lines(db, game))
            )
    except Newer:
        raise
    except (BadInput, LookupError, ValueError):
        return False
    return True


def require_writable(file: Path) -> None:
    """An open file takes writes even when its folder is gone, and they would be lost."""
    if not all(os.access(path, os.W_OK) for path in (file.parent, file) if path.exists()):
        raise PermissionError("read-only")


def cannot_keep(file: Path | None, error: Exception) -> BadInput:
    return BadInput(t("Cannot keep games in {file}: {why}.", file=str(file), why=why(file, error)))


def why(file: Path | None, error: Exception) -> Text | str:
    """The cause and its cure. SQLite calls most troubles an I/O error."""
    if _is_damage(error):
        return t("the database is damaged; restart the referee, which rescues what it can")
    if isinstance(error, FileNotFoundError):
        return t("the data folder is gone; put it back")
    if isinstance(error, PermissionError) or _code(error) == sqlite3.SQLITE_READONLY:
        return t("the data folder is read-only; make it writable")
    full = _code(error) == sqlite3.SQLITE_FULL
    with suppress(OSError):
        full = full or bool(file and shutil.disk_usage(file.parent).free < LITTLE_ROOM)
    if full:
        return t("the disk is full; make some room")
    if _code(error) == sqlite3.SQLITE_IOERR:
        return t("the disk refuses to write; see that it has room and is not read-only")
    return (getattr(error, "strerror", None) or str(error)).lower()


def _prepare(db: sqlite3.Connection) -> None:
    if (version := _version(db)) > FORMAT:
        raise Newer
    rows.add_checksum_function(db)
    db.execute("PRAGMA journal_mode = WAL")
    db.execute("PRAGMA synchronous = FULL")
    if version < FORMAT:
        with db:
            db.executescript(f"BEGIN IMMEDIATE; {''.join(_STEPS[version:])}")
            for (game,) in db.execute("SELECT id FROM games WHERE result NOT NULL").fetchall():
                standings.count(db, read_whole(db, game))
            db.execute(f"PRAGMA user_version = {FORMAT}")


def _version(db: sqlite3.Connection) -> int:
    return max(0, int(db.execute("PRAGMA user_version").fetchone()[0]))


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _is_damage(error: Exception) -> bool:
    return _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

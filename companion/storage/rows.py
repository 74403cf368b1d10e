"""A game as it is stored, to and from the database's rows."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, TypeAlias

from msgspec import Meta, Struct

from companion.engine.actions import tag
from companion.engine.box_changes import EditBox

LAST_DATE = 2**35

_Count: TypeAlias = Annotated[int, Meta(ge=0, le=2**53)]
_Time: TypeAlias = Annotated[float, Meta(ge=0, le=LAST_DATE)]
"""Unix time."""

FIRST_RULES, RULES = 1, 2
"""Editions of the rules. What was stored under the first is folded with `Game.earlier`."""
FIRST_SEALED = 3
"""The first format of the database in which games and lines have checksums."""
_Rules: TypeAlias = Annotated[int, Meta(ge=FIRST_RULES, le=RULES)]


class Line(Struct, frozen=True, array_like=True):
    rev: _Count
    action: dict[str, Any] | None
    request: str | None = None
    reaction: Annotated[float, Meta(ge=-1e9, le=1e9)] | None = None
    rules: _Rules = RULES


class StoredGame(Struct, frozen=True):
    id: Annotated[str, Meta(pattern=r"\A[0-9a-f]{8}\Z")]
    header: dict[str, Any]
    started: _Time
    invite: Annotated[str, Meta(min_length=8)]
    rev: _Count = 0
    result: dict[str, Any] | None = None
    ended: _Time | None = None
    deleted: _Time | None = None
    sequence: _Time | None = None
    """Orders the games. It is `started`, but for a clock that was set back, as a Pi's may be."""
    rules: _Rules = RULES


class WholeGame(Struct, frozen=True):
    game: StoredGame
    lines: list[Line]
    seats: dict[str, str] = {}
    pending: dict[str, Any] = {}


def in_force(lines: Iterable[Line]) -> list[Line]:
    """The lines that no undo has taken back. An undo passes over edits of the box data."""
    kept: list[Line] = []
    for line in lines:
        if line.action is not None:
            kept.append(line)
            continue
        end = len(kept)
        while end and (kept[end - 1].action or {}).get("do") == tag(EditBox):
            end -= 1
        first = end
        while first and kept[first - 1].rev == kept[end - 1].rev:
            first -= 1
        del kept[first:end]
    return kept


def read_games(db: sqlite3.Connection, clause: str, *values: object) -> list[StoredGame]:
    """From a database of any format."""
    rows = db.execute(f"SELECT * FROM games {clause}", values)
    names, games = [column[0] for column in rows.description], []
    for row in rows:
        fields = dict(zip(names, row, strict=True))
        fields = {"rules": FIRST_RULES} | fields
        for column in ("kind", "checksum"):
            fields.pop(column, None)
        fields.update(header=value_of(fields["header"]), result=value_of(fields["result"]))
        games.append(StoredGame(**fields))
    return games


def read_lines(db: sqlite3.Connection, game: str) -> list[Line]:
    """From a database of any format."""
    query = "SELECT * FROM lines WHERE game = ? ORDER BY rowid"
    return [line_of(*row[1:6]) for row in db.execute(query, (game,))]


def line_of(
    rev: int,
    action: str | None,
    request: str | None,
    reaction: float | None,
    rules: int = FIRST_RULES,
) -> Line:
    return Line(rev, value_of(action), request, reaction, rules)


def read_seats(db: sqlite3.Connection, game: str) -> dict[str, str]:
    return dict(db.execute("SELECT player, token FROM seats WHERE game = ?", (game,)))


def read_pending(db: sqlite3.Connection, game: str) -> dict[str, Any]:
    rows = db.execute("SELECT name, value FROM pending WHERE game = ?", (game,))
    return {name: value_of(value) for name, value in rows}


def read_whole(db: sqlite3.Connection, game: str) -> WholeGame:
    """Raises `LookupError` if there is no such game."""
    stored = read_games(db, "WHERE id = ?", game)[0]
    return WholeGame(stored, read_lines(db, game), read_seats(db, game), read_pending(db, game))


def write_game(db: sqlite3.Connection, game: StoredGame) -> None:
    """Without a `sequence`, it becomes the newest."""
    (newest,) = db.execute("SELECT coalesce(max(sequence), 0) FROM games").fetchone()
    sequence = max(game.started, newest + 1e-5) if game.sequence is None else game.sequence
    first = game.id, text_of(game.header), game.started, game.invite, game.rev, text_of(game.result)
    db.execute(
        "INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
        (*first, game.header["game"], game.ended, game.deleted, sequence, game.rules),
    )
    seal(db, game.id)


def seal(db: sqlite3.Connection, game: str) -> None:
    """Renews the game's checksum, after its result has changed."""
    query = "UPDATE games SET checksum = checksum(id, header, result, rules) WHERE id = ?"
    db.execute(query, (game,))


def write_lines(db: sqlite3.Connection, game: str, lines: Iterable[Line]) -> None:
    rows = [(game, x.rev, text_of(x.action), x.request, x.reaction, x.rules) for x in lines]
    sealed = [(*row, checksum(*row[:3], row[5])) for row in rows]
    db.executemany("INSERT INTO lines VALUES (?, ?, ?, ?, ?, ?, ?)", sealed)


def write_pending(db: sqlite3.Connection, game: str, changes: Mapping[str, Any]) -> None:
    """A value of `None` takes its name away. Names that are not given stay as they are."""
    for name, value in changes.items():
        db.execute("DELETE FROM pending WHERE game = ? AND name = ?", (game, name))
        if value is not None:
            db.execute("INSERT INTO pending VALUES (?, ?, ?)", (game, name, text_of(value)))


def checksum(*columns: object) -> int:
    """CRC-32 of the columns as text, with a line break between them."""
    return zlib.crc32("\n".join(map(str, columns)).encode())


def add_checksum_function(db: sqlite3.Connection) -> None:
    db.create_function("checksum", -1, checksum, deterministic=True)


def text_of(value: object) -> str | None:
    return None if value is None else json.dumps(value, ensure_ascii=False)


def value_of(text: str | None) -> Any:
    return None if text is None else json.loads(text)

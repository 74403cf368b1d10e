"""Each player's wins and reaction times.

The totals over all games are kept up to date, so that reading them is cheap. Those of one kind of
game, or of players who have several names, are added up when they are asked for.
"""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from statistics import median
from typing import NamedTuple

from msgspec import Struct

from basics.typed import fold
from companion.storage.rows import WholeGame, in_force

SCHEMA = """
CREATE TABLE places (       -- a player in a finished game that is not deleted
    game TEXT NOT NULL REFERENCES games,
    player TEXT NOT NULL,   -- the name, folded
    name TEXT NOT NULL,
    won INTEGER NOT NULL,
    fastest REAL,           -- seconds
    typical REAL,
    timed INTEGER NOT NULL, -- captures
    PRIMARY KEY (game, player)
);
CREATE INDEX fastest_places ON places (player, fastest) WHERE fastest IS NOT NULL;
CREATE TABLE players (
    player TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    played INTEGER NOT NULL,
    won INTEGER NOT NULL,
    timed INTEGER NOT NULL,
    seconds REAL NOT NULL   -- the sum of timed * typical
);
CREATE INDEX best_players ON players (won DESC, played, player);
CREATE TRIGGER counted AFTER INSERT ON places BEGIN
    INSERT INTO players
    VALUES (new.player, new.name, 1, new.won, new.timed, new.timed * coalesce(new.typical, 0))
    ON CONFLICT (player) DO UPDATE SET name = new.name, played = played + 1, won = won + new.won,
        timed = timed + new.timed, seconds = seconds + excluded.seconds;
END;
CREATE TRIGGER uncounted AFTER DELETE ON places BEGIN
    UPDATE players SET played = played - 1, won = won - old.won, timed = timed - old.timed,
        seconds = seconds - old.timed * coalesce(old.typical, 0) WHERE player = old.player;
    DELETE FROM players WHERE player = old.player AND played = 0;
END;
"""
_FROM_TOTALS = """
SELECT name, played, won, timed, seconds, (
    SELECT min(fastest) FROM places WHERE player = players.player AND fastest IS NOT NULL
) FROM players ORDER BY won DESC, played, player LIMIT :limit OFFSET :skip
"""
_FROM_PLACES = """
WITH aliases AS MATERIALIZED (
    SELECT key AS alias, json_extract(value, '$[0]') AS owner, json_extract(value, '$[1]') AS name
    FROM json_each(:aliases)
)
SELECT coalesce(max(aliases.name), max(players.name)),
    count(DISTINCT game) AS games_played, count(DISTINCT iif(places.won, game, NULL)) AS games_won,
    sum(places.timed), total(places.timed * typical), min(fastest)
FROM places JOIN games ON id = game JOIN players USING (player) LEFT JOIN aliases ON alias = player
WHERE :kind IN ('', kind) GROUP BY coalesce(owner, player)
ORDER BY games_won DESC, games_played, coalesce(owner, player) LIMIT :limit OFFSET :skip
"""


class Reactions(NamedTuple):
    """Seconds from the roll to a capture, and how many captures were timed."""

    fastest: float
    typical: float
    timed: int


class Standing(Struct, frozen=True):
    name: str
    played: int
    won: int
    reactions: Reactions | None


def reactions(captures: Iterable[tuple[str, float]]) -> dict[str, Reactions]:
    """Of one game, by player. The typical time is the median."""
    times: dict[str, list[float]] = {}
    for player, seconds in captures:
        times.setdefault(player, []).append(seconds)
    return {player: Reactions(min(own), median(own), len(own)) for player, own in times.items()}


def uncount(db: sqlite3.Connection, game: str) -> None:
    db.execute("DELETE FROM places WHERE game = ?", (game,))


def count(db: sqlite3.Connection, whole: WholeGame) -> None:
    """Make the totals agree with the game as it now stands."""
    game = whole.game
    uncount(db, game.id)
    if game.result is None or game.deleted is not None:
        return
    timed = reactions(
        (str(line.action.get("player")), line.reaction)
        for line in in_force(whole.lines)
        if line.action and line.reaction is not None
    )
    rows = [
        (game.id, fold(name), name, name in game.result["winners"], *timed.get(name, _UNTIMED))
        for name in game.header["players"]
    ]
    db.executemany("INSERT INTO places VALUES (?, ?, ?, ?, ?, ?, ?)", rows)


def of_players(
    db: sqlite3.Connection,
    limit: int,
    skip: int,
    kind: str = "",
    aliases: Mapping[str, str] | None = None,
) -> list[Standing]:
    """Most wins first, in one kind of game or in all.

    `aliases` maps a folded name to the name of the player whom its games count for. The typical
    time is each game's median, averaged over the captures.
    """
    query = _FROM_PLACES if kind or aliases else _FROM_TOTALS
    owners = {alias: (fold(name), name) for alias, name in (aliases or {}).items()}
    values = {"limit": limit, "skip": skip, "kind": kind, "aliases": json.dumps(owners)}
    return [
        Standing(name, played, won, Reactions(fastest, seconds / timed, timed) if timed else None)
        for name, played, won, timed, seconds, fastest in db.execute(query, values)
    ]


def of_game(db: sqlite3.Connection, game: str) -> dict[str, Reactions]:
    query = "SELECT name, fastest, typical, timed FROM places WHERE game = ? AND timed"
    return {name: Reactions(*times) for name, *times in db.execute(query, (game,))}


_UNTIMED = (None, None, 0)

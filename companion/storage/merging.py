"""Taking in a game that may be here already, at an earlier or a later point, losing no move."""

import sqlite3
from hashlib import sha256

from msgspec.structs import replace

from companion.storage import rows, standings
from companion.storage.rows import WholeGame


def merge(db: sqlite3.Connection, theirs: WholeGame) -> str | None:
    """The id of the game that was added or changed, if any was."""
    game = theirs.game
    try:
        ours = rows.read_whole(db, game.id)
    except LookupError:
        return _add(db, theirs)
    shared = min(len(ours.lines), len(theirs.lines))
    same_start = (ours.game.header, ours.game.started) == (game.header, game.started)
    if not same_start or ours.lines[:shared] != theirs.lines[:shared]:
        # Both copies were played on. The second gets a derived id, which a later merge finds.
        other = sha256(game.id.encode()).hexdigest()[: len(game.id)]
        return merge(db, WholeGame(replace(game, id=other), theirs.lines, pending=theirs.pending))
    further = theirs.lines[shared:]
    revived = ours.game.deleted is not None and game.deleted is None
    if not further and not revived:
        return None
    if further:
        rows.write_lines(db, game.id, further)
        rows.write_pending(db, game.id, dict.fromkeys(ours.pending) | theirs.pending)
        db.execute(
            "UPDATE games SET rev = max(rev + 1, ?), result = ?, ended = ? WHERE id = ?",
            (game.rev, rows.text_of(game.result), game.ended, game.id),
        )
        rows.seal(db, game.id)
    if revived:
        db.execute("UPDATE games SET deleted = NULL WHERE id = ?", (game.id,))
    standings.count(db, rows.read_whole(db, game.id))
    return game.id


def _add(db: sqlite3.Connection, whole: WholeGame) -> str:
    game = whole.game.id
    rows.write_game(db, whole.game)
    rows.write_lines(db, game, whole.lines)
    db.executemany("INSERT INTO seats VALUES (?, ?, ?)", [(game, *s) for s in whole.seats.items()])
    rows.write_pending(db, game, whole.pending)
    standings.count(db, whole)
    return game

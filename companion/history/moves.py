"""A game move by move, as the whole table knew it at the time."""

from msgspec import Struct

from basics.text import Text
from companion.table import Table


class Move(Struct, frozen=True):
    words: Text
    scores: dict[str, int]
    """After it."""
    gains: dict[str, int]
    """Of those whose score it changed."""
    reaction: float | None


def moves(table: Table) -> list[Move]:
    with table.lock:
        entries, before = [*table.entries], table.after(0).result.scores
    told = []
    for entry in entries:
        scores = entry.match.result.scores
        gains = {name: n - before[name] for name, n in scores.items() if n != before[name]}
        told.append(Move(entry.match.tell(entry.action), scores, gains, entry.reaction))
        before = scores
    return told

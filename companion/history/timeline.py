"""A game move by move, as the whole table knew it at the time."""

from msgspec import Struct

from basics.text import Text
from companion.play.table import Table


class TimelineRow(Struct, frozen=True):
    words: Text
    scores: dict[str, int]
    """After it."""
    gains: dict[str, int]
    """Of those whose score it changed."""
    reaction: float | None
    consequences: tuple[Text, ...]


def moves(table: Table) -> list[TimelineRow]:
    with table.lock:
        entries, before = [*table.entries], table.after(0)
    told = []
    for entry in entries:
        scores, had = entry.match.result.scores, before.result.scores
        gains = {name: n - had[name] for name, n in scores.items() if n != had[name]}
        came = before.consequences(entry.action, entry.match)
        told.append(
            TimelineRow(entry.match.tell(entry.action), scores, gains, entry.reaction, came)
        )
        before = entry.match
    return told


def last_consequences(table: Table) -> list[Text]:
    """Of the last tap, with any actions that it implied or forced."""
    with table.lock:
        entries, came = table.entries, list[Text]()
        for index in reversed(range(len(entries))):
            if entries[index].rev != entries[-1].rev:
                break
            came[:0] = table.after(index).consequences(entries[index].action, entries[index].match)
        return came

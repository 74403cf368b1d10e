"""Results and moves as CSV, in the reader's language."""

import csv
from collections.abc import Iterable, Sequence
from io import StringIO

from basics.text import Text, t
from companion.history.summary import summaries
from companion.history.timeline import moves
from companion.play.table import Table
from companion.storage.journal import Journal

_FORMULA_STARTS = tuple("=+-@\t\r＝＋－＠")


def results_csv(journal: Journal, separator: str) -> bytes:
    """A row for each player of each finished game."""
    heads = (t("Date"), t("Game"), "ID", t("Player"), t("Seat"), t("Points"), t("Place"), t("Won"))
    tails = (t("Minutes"), t("House rules"), t("Fastest (ms)"), t("Typical (ms)"), t("Timed"))
    rows: list[Sequence[object]] = [(*heads, *tails)]
    for play in summaries(journal.each_game("finished")):
        about = (f"{play.started:%Y-%m-%d %H:%M}", play.game.title, f"#{play.id}")
        rules, reactions = " · ".join(map(str, play.house_rules)), journal.reactions(play.id)
        for seat, name in enumerate(play.players, 1):
            place = (name, seat, play.scores[name], play.rank(name), int(name in play.winners))
            fastest, typical, timed = reactions.get(name, (None, None, 0))
            rows.append((*about, *place, play.minutes, rules, _ms(fastest), _ms(typical), timed))
    return _written(rows, separator)


def moves_csv(table: Table, separator: str) -> bytes:
    """A row for each move, with each player's score after it."""
    players = table.header.players
    rows = (
        (number, move.words, _ms(move.reaction), *(move.scores[name] for name in players))
        for number, move in enumerate(moves(table), 1)
    )
    return _written(
        [(t("No."), t("What happened"), t("Reaction (ms)"), *players), *rows], separator
    )


def _ms(seconds: float | None) -> int | None:
    return None if seconds is None else round(seconds * 1000)


def _written(rows: Iterable[Sequence[object]], separator: str) -> bytes:
    """With a byte order mark, without which Excel garbles accents."""
    text = StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if not isinstance(value, str | Text):
        return value
    return f"'{value}" if str(value).startswith(_FORMULA_STARTS) else str(value)

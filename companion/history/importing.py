"""A record becomes a game of this machine, once."""

import threading
from collections.abc import Iterable

from companion.engine.actions import Action
from companion.engine.match import played
from companion.play.table import Table
from companion.play.tables import Tables
from companion.storage import records
from companion.storage.rows import in_force

_IMPORTED = "imported"

_one_at_a_time = threading.Lock()


def take_in(tables: Tables, judged: records.Judged) -> tuple[Table, bool]:
    """The game, and whether it is new here."""
    with _one_at_a_time:
        if known := _known(tables, judged):
            return known, False
        table = tables.start(judged.header, judged.actions)
        if not table.match.over:
            tables.journal.set_pending(table.id, _IMPORTED, {"format": 1})
        return table, True


def _known(tables: Tables, judged: records.Judged) -> Table | None:
    """The stored game with these moves. An unfinished one played here is imported as a copy."""
    journal, header = tables.journal, judged.header
    readings = [_moves(judged.written), _moves(judged.actions)]
    for stored in journal.games(kind=header.game):
        if tuple(stored.header["players"]) != header.players:
            continue
        if not stored.result and _IMPORTED not in journal.pending(stored.id):
            continue
        lines = [line.action for line in in_force(journal.lines(stored.id))]
        if len(lines) not in map(len, readings) or (table := tables.get(stored.id)) is None:
            continue
        if table.header != header:
            continue
        whole = [records.parse_line(line, table.after(0)) for line in lines]
        public = records.judge(table.record()).written
        if _moves(whole) in readings or _moves(public) in readings:
            return table
    return None


def _moves(actions: Iterable[Action]) -> list[Action]:
    """The moves in a form that is the same whichever release exported them."""
    return [played(action) for action in actions]

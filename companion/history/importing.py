"""A record becomes a game of this machine, once."""

import threading

from companion.rules import records
from companion.storage.folding import outcome
from companion.table import Table
from companion.tables import Tables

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
    """An unfinished game that was played here is no match: its record is a way to try a copy."""
    journal, text = tables.journal, records.write(judged.header, judged.actions)
    for stored in journal.games_like(judged.header.as_json(), outcome(judged.match)):
        if (stored.result or _IMPORTED in journal.pending(stored.id)) and (
            table := tables.get(stored.id)
        ):
            whole = records.write(table.header, [entry.action for entry in table.entries])
            if text in (whole, table.record()):
                return table
    return None

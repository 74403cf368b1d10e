"""A final count that is being entered. It outlasts a reload, a restart and an undo."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from companion.engine.results import Tally
from companion.play.questions import FINAL_COUNT
from companion.play.table import Table
from companion.storage.journal import Journal

FORMAT = 1
_NAME = "counts"


def enter(journal: Journal, table: Table, counts: Mapping[str, Mapping[str, int]]) -> None:
    """Shows the counts on every screen, and withdraws any question about the earlier ones."""
    with table.lock:
        keep(journal, table, counts)
        for question in [asked for asked in table.questions if asked.topic == FINAL_COUNT]:
            table.withdraw(question)
        table.refresh()


def keep(journal: Journal, table: Table, counts: Mapping[str, Mapping[str, int]]) -> None:
    """By player and tally. Counts that are not given stay as they are."""
    with table.lock:
        so_far = _entered(journal, table)
        merged = {name: so_far.get(name, {}) | {**own} for name, own in counts.items()}
        journal.set_pending(table.id, _NAME, {"format": FORMAT, "players": so_far | merged})


def forget(journal: Journal, table: Table) -> None:
    """Drops the entered counts: after further play, the record is a better start for a count."""
    if _entered(journal, table):
        journal.set_pending(table.id, _NAME, None)


def kept(journal: Journal, table: Table, tallies: Iterable[Tally]) -> tuple[Tally, ...]:
    """The tallies, with what has been entered in place of what the referee knew."""
    entered = _entered(journal, table)

    def counts(tally: Tally) -> dict[str, int]:
        return {name: entered.get(name, {}).get(tally.key, n) for name, n in tally.counts.items()}

    return tuple(replace(tally, counts=counts(tally)) for tally in tallies)


def _entered(journal: Journal, table: Table) -> dict[str, dict[str, int]]:
    return dict(journal.pending(table.id).get(_NAME, {}).get("players", {}))

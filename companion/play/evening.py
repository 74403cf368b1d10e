"""What is kept with a game but is no part of its record: gentle mode, and its rematch."""

from weakref import WeakKeyDictionary

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from basics.text import t
from basics.typed import fold
from companion.engine.leaving import who_left
from companion.play import seats
from companion.play.table import Stale, Table
from companion.referee import Referee
from companion.storage.records import Header

FORMAT = 1


class Evening(Struct, frozen=True):
    format: int = FORMAT
    gentle: bool = False
    """Fouls are called softly, for children."""
    rematch: str | None = None


_known: WeakKeyDictionary[Table, Evening] = WeakKeyDictionary()
"""A cache: every redraw of every screen reads these, and must not wait for the disk."""


def evening(referee: Referee, table: Table) -> Evening:
    with table.lock:
        if table not in _known:
            stored = referee.journal.setting(f"game:{table.id}", FORMAT)
            at_first = Evening(gentle=table.match.game.for_children(table.header.options))
            _known[table] = msgspec.convert(stored, Evening) if stored else at_first
        return _known[table]


def set_gentle(referee: Referee, table: Table, gentle: bool) -> None:
    with table.lock:
        _keep(referee, table, replace(evening(referee, table), gentle=gentle))


def rematch_of(referee: Referee, table: Table) -> Table | None:
    game = evening(referee, table).rematch
    return referee.tables.get(game) if game and table.match.over else None


def rematch(referee: Referee, table: Table) -> Table:
    """The same game with the same seats, less any that were left. Started only once."""
    with table.lock:
        if not table.match.over:
            raise Stale(t("This game is not over yet."))
        if started := rematch_of(referee, table):
            return started
        names = _names_for_rematch(referee, table)
        header = _with_todays_box(referee, table)
        options = table.match.game.for_rematch(header.options, names)
        header = replace(header, players=tuple(names.values()), options=options)
        again, before = referee.new_game(header), evening(referee, table)
        seats.copy_to_rematch(referee.tables, table, again, names)
        set_gentle(referee, again, before.gentle)
        _keep(referee, table, replace(before, rematch=again.id))
        return again


def _names_for_rematch(referee: Referee, table: Table) -> dict[str, str]:
    """The present name of each player who stayed, unless two would then be alike."""
    left = who_left(entry.action for entry in table.entries)
    stayed = [player for player in table.match.players if player not in left]
    names = {player: referee.tables.roster.present_name(player) for player in stayed}
    distinct = len({fold(name) for name in names.values()}) == len(stayed)
    return names if distinct else {player: player for player in stayed}


def _with_todays_box(referee: Referee, table: Table) -> Header:
    """Box data that was entered during the game serves its rematch too."""
    header, rules = replace(table.header, earlier=False), table.match.game.box
    if rules is None or (box := referee.boxes.load(header.game)) == rules.kind():
        return header
    return replace(header, options=replace(header.options, box=box))


def _keep(referee: Referee, table: Table, changed: Evening) -> None:
    referee.journal.set_setting(f"game:{table.id}", msgspec.to_builtins(changed))
    _known[table] = changed
    table.refresh()

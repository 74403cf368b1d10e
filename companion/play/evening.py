"""What belongs to an evening at a table and not to a game's record: its manner, and its rematch."""

from weakref import WeakKeyDictionary

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from basics.text import t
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
"""Every redraw of every screen asks, and must not wait for the disk."""


def evening(referee: Referee, table: Table) -> Evening:
    with table.lock:
        if table not in _known:
            stored = referee.journal.setting(f"game:{table.id}", FORMAT)
            _known[table] = msgspec.convert(stored or {}, Evening)
        return _known[table]


def set_gentle(referee: Referee, table: Table, gentle: bool) -> None:
    with table.lock:
        _keep(referee, table, replace(evening(referee, table), gentle=gentle))


def rematch_of(referee: Referee, table: Table) -> Table | None:
    game = evening(referee, table).rematch
    return referee.tables.get(game) if game and table.match.over else None


def rematch(referee: Referee, table: Table) -> Table:
    """The same game with the same seats, which buzzers and zones go by. Started only once."""
    with table.lock:
        if not table.match.over:
            raise Stale(t("This game is not over yet."))
        if started := rematch_of(referee, table):
            return started
        again, before = referee.new_game(_with_todays_box(referee, table)), evening(referee, table)
        for player, token in referee.journal.seats(table.id).items():
            referee.journal.set_seat(again.id, player, token)
        set_gentle(referee, again, before.gentle)
        _keep(referee, table, replace(before, rematch=again.id))
        return again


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

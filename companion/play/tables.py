"""All the games on this machine, and who sits at them."""

import secrets
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from weakref import WeakValueDictionary

from msgspec.structs import replace

from basics.text import t
from companion.engine.actions import Action, as_json
from companion.games.registry import GAMES
from companion.play.lobby import Lobby
from companion.play.roster import Roster
from companion.play.sensors import Sensors
from companion.play.table import Stale, Table
from companion.play.tvs import Tvs
from companion.storage.folding import outcome
from companion.storage.journal import Journal, Line, StoredGame
from companion.storage.records import Header
from companion.storage.rows import WholeGame

KEPT_OPEN = 128  # games that stay in memory with no screen on them


class Tables:
    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self.listeners: list[Callable[[], None]] = []
        """Called after any change to any game, perhaps under its lock: they must only wake."""
        self.on_open: list[Callable[[Table], None]] = []
        """Called with each game that is read from the journal, before anyone else has it."""
        self._lock = threading.Lock()
        self._open = WeakValueDictionary[str, Table]()
        self._recent = OrderedDict[str, Table]()
        self.sensors = Sensors(journal, self.get)
        self.roster = Roster(journal)
        self.lobby = Lobby(journal, self.roster, self.get)
        self.tvs = Tvs(journal)

    def start(self, header: Header, played: Sequence[Action] = ()) -> Table:
        """A new game, or one whose actions so far have been judged already."""
        match = header.start()
        for action in played:
            match = match.apply(action)
        stored = StoredGame(
            secrets.token_hex(4), header.as_json(), self.journal.now(), secrets.token_urlsafe(9)
        )
        lines = [Line(rev, as_json(action)) for rev, action in enumerate(played, 1)]
        whole = WholeGame(replace(stored, rev=len(lines), result=outcome(match)), lines)
        table = self.get(*self.journal.merge([whole]))
        assert table is not None, "nobody knows its id yet, so nobody has deleted it"
        self._changed()
        return table

    def get(self, game: str) -> Table | None:
        with self._lock:
            table = self._open.get(game)
            if table is None and (stored := self.journal.game(game)) and stored.deleted is None:
                if stored.header["game"] not in GAMES:  # its package has been removed
                    return None
                table = self._open[game] = Table(self.journal, stored, self._changed)
                for opened in self.on_open:
                    opened(table)
            if table is None or table.deleted:
                return None
            self._recent[game] = table
            self._recent.move_to_end(game)
            if len(self._recent) > KEPT_OPEN:
                self._recent.popitem(last=False)
            return table

    def set_deleted(self, game: str, deleted: bool) -> None:
        self.journal.set_deleted(game, deleted)
        self.catch_up()

    def catch_up(self) -> None:
        """Bring the open games into line with the journal, after a change from outside them."""
        with self._lock:
            tables = [*self._open.values()]
        for table in tables:
            table.catch_up()
        self.roster.reload()
        self.lobby.refresh()
        self._changed()

    def take_seat(self, table: Table, player: str, token: str) -> None:
        """The token proves the seat from now on."""
        with table.lock:
            if player in self.journal.seats(table.id):
                raise Stale(t("{name} is seated already. The host can free the seat.", name=player))
            self.journal.set_seat(table.id, player, token)
            table.refresh()

    def free_seat(self, table: Table, player: str) -> None:
        self.journal.set_seat(table.id, player, None)
        table.refresh()

    def seat_of(self, table: Table, token: str) -> str | None:
        seats = self.journal.seats(table.id).items()
        return next((p for p, own in seats if same_secret(own, token)), None)

    def _changed(self) -> None:
        for listener in self.listeners:
            listener()


def same_secret(known: str, given: str) -> bool:
    return secrets.compare_digest(known.encode(), given.encode(errors="replace"))

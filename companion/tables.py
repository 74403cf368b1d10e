"""All the games on this machine, and who sits at them."""

import secrets
import threading
import time
from collections.abc import Callable
from typing import Any

from basics.text import t
from companion.journal import Journal, StoredGame
from companion.rules.game import Game
from companion.rules.games import GAMES
from companion.rules.records import Header
from companion.table import Stale, Table


class Tables:
    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self.listeners: list[Callable[[], None]] = []
        """Called after any change to any game, perhaps under its lock: they must only wake."""
        self._lock = threading.Lock()
        self._open: dict[str, Table] = {}
        self._newest_first = [
            (stored.id, stored.header["game"], stored.result is not None)
            for stored in journal.games()
        ]

    def start(self, header: Header) -> Table:
        stored = StoredGame(
            secrets.token_hex(4), header.as_json(), time.time(), secrets.token_urlsafe(9)
        )
        table = Table(self.journal, stored, self._changed)
        with self._lock:
            self.journal.add_game(stored)
            self._open[stored.id] = table
            self._newest_first = [(stored.id, header.game, False), *self._newest_first]
        self._changed()
        return table

    def get(self, game: str) -> Table | None:
        with self._lock:
            if game not in self._open and (stored := self.journal.game(game)):
                self._open[game] = Table(self.journal, stored, self._changed)
            return self._open.get(game)

    def newest_unfinished(self, wanted: Callable[[Game[Any]], object]) -> Table | None:
        """The game that a sensor serves."""
        for game, kind, was_over in self._newest_first:
            if kind in GAMES and wanted(GAMES[kind]) and (game in self._open or not was_over):
                table = self.get(game)
                if table and table.result is None:
                    return table
        return None

    def take_seat(self, table: Table, player: str) -> str:
        """The token that proves the seat from now on."""
        with table.lock:
            if player in self.journal.seats(table.id):
                raise Stale(t("{name} is seated already. The host can free the seat.", name=player))
            token = secrets.token_urlsafe(16)
            self.journal.set_seat(table.id, player, token)
            table.refresh()
        return token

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

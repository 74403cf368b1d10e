"""This evening: which game is on, and the phones that have joined, each with its player.

An evening ends when the host ends it, or after `EVENING` with no play. Nothing in it outlasts it.
"""

import secrets
import threading
from collections.abc import Callable
from contextlib import suppress

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from basics.text import t
from basics.typed import fold
from companion.play.roster import Roster
from companion.play.table import Stale, Table
from companion.storage.journal import Journal, NotSaved

FORMAT = 1
SETTING = "evening"
EVENING = 12 * 3600  # seconds
RENEWAL = 3600  # seconds between two writes that only say that play goes on
MAX_GAMES = 100
MAX_PHONES = 256


class Phone(Struct, frozen=True):
    player: str | None = None
    only_watches: bool = False
    game: str | None = None
    """The last game in which this phone had a seat."""


class _Evening(Struct, frozen=True):
    format: int = FORMAT
    invite: str = field(default_factory=lambda: secrets.token_urlsafe(9))
    active: float | None = None
    """When something last happened, in Unix time."""
    games: tuple[str, ...] = ()
    """The last is the one that is on."""
    phones: dict[str, Phone] = {}


class Lobby:
    """A phone is known by an id that only its own cookie gives."""

    def __init__(
        self, journal: Journal, roster: Roster, table_called: Callable[[str], Table | None]
    ) -> None:
        self._journal, self._roster, self._table_called = journal, roster, table_called
        self._changed = threading.Condition()
        self._stored = msgspec.convert(journal.setting(SETTING, FORMAT) or {}, _Evening)
        self.version = 0
        """Rises with anything that a lobby's screen might show."""
        self.result_put_away: tuple[str, int] | None = None
        """The id and `rev` of the finished game that the host has moved on from."""

    @property
    def invite(self) -> str:
        return self._evening.invite

    @property
    def phones(self) -> dict[str, Phone]:
        return self._evening.phones

    @property
    def games(self) -> tuple[str, ...]:
        return self._evening.games

    @property
    def table(self) -> Table | None:
        """The game that is on. It may be over."""
        return self._table_called(games[-1]) if (games := self.games) else None

    @property
    def playing(self) -> Table | None:
        """The game that is on, unless it is over."""
        return table if (table := self.table) and not table.match.over else None

    def phone_of(self, player: str) -> str | None:
        """A renamed player keeps their phone. A merge gives no phone another's name."""
        key, phones = self._key(player), self.phones.items()
        own = (id for id, phone in phones if phone.player and self._key(phone.player) == key)
        return next(own, None)

    def next_game(self, game: str, seat: str | None, is_phone: bool) -> Table | None:
        """Where a screen that shows this game should go.

        A game that is not over may be another table's, so the host's screens stay on it, and so
        do phones, unless their players are wanted in the new one.
        """
        if game not in self.games[:-1] or (playing := self.playing) is None:
            return None
        if (table := self._table_called(game)) is None or table.match.over:
            return playing
        own = {self._key(name) for name in ((seat,) if seat else table.match.players)}
        wanted = own & {self._key(name) for name in playing.match.players}
        return playing if is_phone and wanted else None

    def put_on(self, table: Table) -> None:
        with self._changed:
            earlier = [game for game in self.games if game != table.id]
            self._keep(games=(*earlier, table.id)[-MAX_GAMES:])
        for each in filter(None, (table, *map(self._table_called, earlier[-1:]))):
            each.refresh()

    def note_move(self, table: Table) -> None:
        """A move keeps the evening going, and puts its game on if none is being played."""
        if self.playing is None and self.table is not table and not table.match.over:
            self.put_on(table)
        elif self._journal.now() - (self._evening.active or 0) > RENEWAL:
            with self._changed:
                self._keep()

    def put_result_away(self) -> None:
        if (table := self.table) and table.match.over:
            self.result_put_away = table.id, table.rev
            table.refresh()

    def join(self, phone: str, only_watches: bool = False) -> None:
        """A phone that has joined before loses nothing by a spectators' link."""
        with self._changed:
            known = self.phones.get(phone)
            if known is None or (known.only_watches and not only_watches):
                self._set(phone, Phone(only_watches=only_watches))

    def claim(self, phone: str, player: str) -> None:
        """The phone's owner says who they are, before any game."""
        with self._changed:
            if self.phone_of(player) not in (None, phone):
                raise Stale(t("{name} has joined already, on another phone.", name=player))
            self.link(phone, player)

    def link(self, phone: str, player: str, game: str | None = None) -> None:
        """From now on this phone is the player's, and no other is."""
        with self._changed:
            if (other := self.phone_of(player)) and other != phone:
                self.unlink(other)
            self._set(phone, Phone(player, game=game))

    def unlink(self, phone: str) -> None:
        """The phone stays in the evening, but belongs to no player."""
        with self._changed:
            if (known := self.phones.get(phone)) and known.player:
                self._set(phone, Phone())

    def send_away(self, phone: str) -> None:
        with self._changed:
            self._keep(phones={id: known for id, known in self.phones.items() if id != phone})

    def change_invite(self) -> None:
        with self._changed:
            self._keep(invite=_Evening().invite)

    def end(self) -> None:
        table = self.table
        with self._changed:
            self._stored = _Evening()
            self._keep()
        if table:
            table.refresh()

    def refresh(self) -> None:
        """Wake every screen that shows the lobby."""
        with self._changed:
            self.version += 1
            self._changed.notify_all()

    def wait(self, version: int, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self.version != version, seconds)

    @property
    def _evening(self) -> _Evening:
        if self._has_lapsed():
            with self._changed:
                if self._has_lapsed():
                    self._stored = _Evening()
                    self.refresh()
        return self._stored

    def _key(self, player: str) -> str:
        return fold(self._roster.present_name(player))

    def _has_lapsed(self) -> bool:
        active = self._stored.active
        return active is not None and self._journal.now() - active > EVENING

    def _set(self, phone: str, known: Phone) -> None:
        """With too many phones, the oldest one that belongs to no player is dropped."""
        phones = self.phones | {phone: known}
        if len(phones) > MAX_PHONES:
            del phones[min(phones, key=lambda id: phones[id].player is not None)]
        self._keep(phones=phones)

    def _keep(self, **changes: object) -> None:
        self._stored = replace(self._evening, active=self._journal.now(), **changes)
        with suppress(NotSaved):  # a full disk must not keep a phone or the TV out
            self._journal.set_setting(SETTING, msgspec.to_builtins(self._stored))
        self.refresh()

"""Which phone sits in which seat, and how it keeps its player's seat from game to game.

A seat shows its player's secrets. So a phone is seated only as the player that it joined as,
and a seat that the host frees or stands in at is carried to no later game.
"""

import hmac

from basics.text import t
from companion.play import disclosures
from companion.play.table import Stale, Table
from companion.play.tables import Tables


def seat_token(phone: str, table: Table) -> str:
    """A phone's token differs in each game, so that one from a backup opens no later game."""
    return hmac.new(phone.encode(), table.id.encode(), "sha256").hexdigest()[:32]


def reserve(tables: Tables, table: Table) -> None:
    """Seat the evening's phones in a new game, before anyone else can take their seats.

    A phone that sits in an unfinished game is left there: it takes its seat if it comes over.
    """
    for player in table.match.players:
        phone = tables.lobby.phone_of(player) or ""
        if known := tables.lobby.phones.get(phone):
            last = tables.get(known.game) if known.game else None
            if last is None or last.match.over:
                tables.take_seat(table, player, seat_token(phone, table))
                tables.lobby.link(phone, player, table.id)


def copy_to_rematch(tables: Tables, table: Table, again: Table, names: dict[str, str]) -> None:
    """Keep the seats that no phone of this evening holds, as in a game from an earlier one.

    `names` gives each player's name in the rematch.
    """
    of_this_evening = {seat_token(phone, table) for phone in tables.lobby.phones}
    for player, token in tables.journal.seats(table.id).items():
        kept = token not in of_this_evening and not disclosures.was_freed(
            tables.journal, table, player
        )
        if kept and player in names and names[player] not in tables.journal.seats(again.id):
            tables.take_seat(again, names[player], token)


def resume(tables: Tables, table: Table, phone: str) -> None:
    """Give a phone that comes over to this game its player's seat, if that is free."""
    with table.lock:
        own = (player for player in table.match.players if tables.lobby.phone_of(player) == phone)
        player = next(own, None)
        if player and not disclosures.was_freed(tables.journal, table, player):
            seated = tables.seat_of(table, seat_token(phone, table))
            if not seated and player not in tables.journal.seats(table.id):
                take(tables, table, phone, player)


def take(
    tables: Tables,
    table: Table,
    phone: str,
    player: str,
    by_host: bool = False,
    leaving: str | None = None,
) -> None:
    """`leaving` is the seat that the host gives up, to stand in for a phone that has died."""
    journal, lobby = tables.journal, tables.lobby
    with table.lock:
        is_another_players = (known := lobby.phones.get(phone)) and known.player
        if is_another_players and not by_host and lobby.phone_of(player) not in (None, phone):
            raise Stale(t("{name} has joined already, on another phone.", name=player))
        tables.take_seat(table, player, seat_token(phone, table))
        if leaving:
            disclosures.disclose(journal, table, "freed", leaving)
            tables.free_seat(table, leaving)
        if taken_over := disclosures.was_freed(journal, table, player):
            disclosures.announce(journal, table, "seat", player)
        elif table.entries and table.match.refereed:
            table.tell(t("{name} has taken their seat.", name=player))
        if by_host and (leaving or taken_over or lobby.phone_of(player) not in (None, phone)):
            lobby.unlink(phone)
        elif table.id in lobby.games:
            lobby.link(phone, player, table.id)


def send_away(tables: Tables, phone: str) -> None:
    """The phone is no longer part of the evening, and loses its seat in the game that is on."""
    table = tables.lobby.playing
    if table and (player := tables.seat_of(table, seat_token(phone, table))):
        free(tables, table, player)
    tables.lobby.send_away(phone)


def free(tables: Tables, table: Table, player: str) -> None:
    with table.lock:
        if (token := tables.journal.seats(table.id).get(player)) is None:
            return
        disclosures.announce(tables.journal, table, "freed", player)
        tables.free_seat(table, player)
        for phone in tables.lobby.phones:
            if seat_token(phone, table) == token:
                tables.lobby.unlink(phone)

"""A stored game from outside, checked before it is let in."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from basics.errors import BadInput
from basics.text import t
from companion.rules import records
from companion.storage.rows import WholeGame, in_force


class _Result(Struct, forbid_unknown_fields=True):
    scores: dict[str, Annotated[int, Meta(ge=-(2**53), le=2**53)]]
    winners: list[str]


def checked(encoded: bytes) -> WholeGame:
    """Only an unfinished game is played through: years of finished ones would take minutes."""
    damaged = BadInput(t("A game in it is damaged."))
    try:
        whole = msgspec.json.decode(encoded, type=WholeGame)
        game = whole.game
        result = msgspec.convert(game.result, _Result | None)
    except (ValueError, RecursionError):
        raise damaged from None
    header = records.parse_header(game.header)
    players, spelled = [*header.players], (game.header.get("game"), game.header.get("players"))
    if spelled != (header.game, players) or not whole.seats.keys() <= {*players}:
        raise damaged
    if result and not {*result.winners} <= result.scores.keys() == {*players}:
        raise damaged
    if any(line.rev > game.rev for line in whole.lines):
        raise damaged
    if result is None:
        start = match = header.start()
        for line in in_force(whole.lines):
            try:
                match = match.apply(records.parse_line(line.action, start))
            except (LookupError, ValueError, TypeError, AttributeError, AssertionError):
                raise damaged from None
    return whole

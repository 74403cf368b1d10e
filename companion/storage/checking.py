"""A stored game from outside, checked before it is let in."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from basics.errors import BadInput
from basics.text import t
from companion.engine.players import distinct
from companion.games.registry import GAMES
from companion.storage import records
from companion.storage.folding import Folded, fold, header_of
from companion.storage.rows import WholeGame

_DAMAGED = t("A game in it is damaged.")


class _Result(Struct, forbid_unknown_fields=True):
    scores: dict[str, Annotated[int, Meta(ge=-(2**53), le=2**53)]]
    winners: list[str]


def check(whole: WholeGame, sealed: bool = False) -> None:
    """Raises `BadInput`. A `sealed` game has the checksums that it was written with.

    Only an unfinished game is played through: years of finished ones would take minutes.
    The moves of a game that is not installed cannot be checked, and are taken as they are.
    """
    game = whole.game
    with _as_damage():
        msgspec.convert(msgspec.to_builtins(whole), WholeGame)
        result = msgspec.convert(game.result, _Result | None)
        header = msgspec.convert(game.header, records.Header)
        if installed := header.game in GAMES:
            header = header_of(game)
    players, spelled = (
        [*distinct(header.players)],
        (game.header.get("game"), game.header.get("players")),
    )
    if spelled != (header.game, players) or not whole.seats.keys() <= {*players}:
        raise BadInput(_DAMAGED)
    if result and not {*result.winners} <= result.scores.keys() == {*players}:
        raise BadInput(_DAMAGED)
    if any(line.rev > game.rev for line in whole.lines):
        raise BadInput(_DAMAGED)
    if not installed:
        return
    if result is None:
        played_through(whole)
    elif not sealed:
        with _as_damage():
            start = header.start()
            for action in filter(None, (line.action for line in whole.lines)):
                records.parse_line(action, start)


def played_through(whole: WholeGame) -> list[Folded]:
    """Raises `BadInput`."""
    with _as_damage():
        return fold(header_of(whole.game).start(), whole.lines, whole.game.result)


@contextmanager
def _as_damage() -> Iterator[None]:
    """Reports an error in the rules as damage: they assume that each stored line was legal."""
    try:
        yield
    except BadInput:
        raise
    except (LookupError, ValueError, TypeError, AttributeError, AssertionError, RecursionError):
        raise BadInput(_DAMAGED) from None

"""A player who leaves between rounds, in a game that the rest can play on."""

from collections.abc import Iterable
from typing import Protocol

from basics.text import Text, t
from companion.engine.actions import Action, Move
from companion.engine.fouls import Foul
from companion.engine.players import clockwise

MUST_REMAIN = 2


class Leave(Move, frozen=True, tag="leave"):
    """A game that lets players leave lists this among both its `corrections` and its `counts`."""


class Seating(Protocol):
    @property
    def players(self) -> tuple[str, ...]: ...

    @property
    def playing(self) -> tuple[str, ...]:
        """The players who have not left, in seating order."""


def first_playing(position: Seating, player: str) -> str:
    """This player, or if they have left, the next to their left who has not."""
    return next(name for name in clockwise(position.players, player) if name in position.playing)


def next_playing(position: Seating, player: str) -> str:
    return first_playing(position, clockwise(position.players, player)[1])


def who_left(actions: Iterable[Action]) -> tuple[str, ...]:
    return tuple(action.player for action in actions if isinstance(action, Leave))


def has_left(game: str, player: str) -> Foul:
    what = t("{name} has left this game.", name=player)
    return _foul(game, "left", what, t("The others play on. To bring them back, undo."))


def check_leave(game: str, position: Seating, move: Leave, wait: Text | None) -> Foul | None:
    """`wait` says what must happen first, if the game is not between rounds."""
    if move.player not in position.playing:
        return has_left(game, move.player)
    if len(position.playing) <= MUST_REMAIN:
        what = t("Two players must stay in the game.")
        return _foul(game, "too-few-players", what, t("To stop now, skip to the final count."))
    if wait:
        return _foul(game, "leave", t("A player can leave only between rounds."), wait)
    return None


def tell_leave(move: Leave) -> Text:
    return t("{name} left the game", name=move.player)


def _foul(game: str, rule: str, what: Text, fix: Text) -> Foul:
    return Foul(f"{game}.{rule}", t("Table Referee"), (), what, fix)

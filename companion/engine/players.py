"""Players' names and their clockwise order."""

import unicodedata
from collections.abc import Iterable

from basics.errors import BadInput
from basics.text import t
from basics.typed import fold, tidy

MAX_NAME = 40  # characters


def seated(names: Iterable[str], allowed: range) -> tuple[str, ...]:
    """The names as they are shown, if that many may play and no two are alike."""
    players = distinct(names)
    if len(players) not in allowed:
        raise BadInput(
            t(
                "This game is for {least} to {most} players, not {n}.",
                least=allowed[0],
                most=allowed[-1],
                n=len(players),
            )
        )
    return players


def distinct(typed: Iterable[str]) -> tuple[str, ...]:
    """Tidied names, of players or of pieces."""
    names: dict[str, str] = {}
    for name in map(tidy, typed):
        if not name:
            raise BadInput(t("A name is empty."))
        if len(name) > MAX_NAME:
            raise BadInput(t("“{name}…” is longer than {n} letters.", name=name[:20], n=MAX_NAME))
        if any(unicodedata.category(letter) == "Cc" for letter in name):
            raise BadInput(t("The name {name} holds a control character.", name=ascii(name)))
        if fold(name) in names:
            raise BadInput(t("The name “{name}” is used twice: each needs its own.", name=name))
        names[fold(name)] = name
    return tuple(names.values())


def named(typed: str, players: tuple[str, ...]) -> str:
    for name in players:
        if fold(name) == fold(typed):
            return name
    raise BadInput(
        t("Unknown player “{name}”: the players are {known}.", name=typed[:60], known=players)
    )


def clockwise(players: tuple[str, ...], first: str) -> tuple[str, ...]:
    start = players.index(first)
    return players[start:] + players[:start]


def left_of(player: str, players: tuple[str, ...]) -> str:
    return clockwise(players, player)[1]

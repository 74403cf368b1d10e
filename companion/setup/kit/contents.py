"""Caches each game's kit, since drawing its stand-in pieces takes a while."""

from functools import cache
from typing import Any

from companion.engine.game import Game
from companion.engine.kit import Kit

DIE_MM = 16.0


@cache
def kit_of(game: Game[Any]) -> Kit:
    return game.kit()

"""The simulated players of each installed game that has any."""

from importlib import import_module

from companion.games.registry import GAMES
from companion.simulator.cast import NAMES, Cast

__all__ = ["CASTS", "NAMES"]

CASTS: dict[str, Cast] = {
    game.id: import_module(game.simulator).CAST for game in GAMES.values() if game.simulator
}

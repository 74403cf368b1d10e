"""A pytest plug-in that skips each test which plays a built-in game that has been deleted.

A test plays a game if it names the game in any spelling, imports from the game's folders, or
asks the registry for it. While all the games are there, this plug-in does nothing.
"""

import inspect
import re
import sys

import pytest

from companion.games import registry

PLAYED_BY_TESTS = "ufo-farmer", "reflex-capture", "ovni", "farms-race"

_FOLDERS = {point.name.replace("_", "-") for point in registry.built_in()}
ABSENT = [game for game in PLAYED_BY_TESTS if game not in _FOLDERS]
"""A game whose folder is there but fails to load is not absent: its tests must fail."""


def needs(game):
    """Skips the test if that game is absent. For a need that this plug-in cannot see."""
    if game in ABSENT:
        pytest.skip(f"it plays {game}, which is not in companion/games", allow_module_level=True)


class _GuardedGames(dict):
    def __contains__(self, game):
        needs(game)
        return super().__contains__(game)

    def __missing__(self, game):
        needs(game)
        raise KeyError(game)


class _ImportGuard:
    def find_spec(self, name, path, target=None):
        package, _, folder = name.rpartition(".")
        if package in ("companion.games", "tests.companion.games"):
            needs(folder.replace("_", "-"))


if ABSENT:
    registry.GAMES = _GuardedGames(registry.GAMES)
    sys.meta_path.insert(0, _ImportGuard())


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    for game in ABSENT:
        parameters = repr(item.callspec.params) if hasattr(item, "callspec") else ""
        source = inspect.getsource(item.function)
        if re.search(game.replace("-", ".?"), parameters + source[source.index("def ") :], re.I):
            needs(game)

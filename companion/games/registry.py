"""The installed games: each folder of this package, and each entry point of other packages."""

import logging
import pkgutil
import re
from collections.abc import Iterable
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from basics.errors import BadInput
from basics.languages import add_catalogues
from basics.text import t
from basics.typed import fold
from companion import games
from companion.engine.game import Game

GROUP = "table_referee.games"

_ID = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_REQUIRED = "title", "blurb", "icons", "player_counts", "moves", "corrections"


def built_in() -> list[EntryPoint]:
    """Entry points for the folders of this package, so that all games are loaded in one way."""
    folders = (found.name for found in pkgutil.iter_modules(games.__path__) if found.ispkg)
    return [EntryPoint(name, f"{games.__name__}.{name}:GAME", GROUP) for name in folders]


def load(points: Iterable[EntryPoint]) -> tuple[dict[str, Game[Any]], dict[str, str]]:
    """The games by id, in the home page's order, and the reason for each that was skipped."""
    loaded: dict[str, Game[Any]] = {}
    skipped: dict[str, str] = {}
    for point in points:
        try:
            game = _checked(point.load(), loaded)
            add_catalogues(game.folder / "translations")
        except (Exception, SystemExit) as error:  # another package's code may do anything
            skipped[point.name] = f"{type(error).__name__}: {error}"
        else:
            loaded[game.id] = game
    return dict(sorted(loaded.items(), key=lambda item: (item[1].order, item[0]))), skipped


def _checked(game: object, taken: Iterable[str]) -> Game[Any]:
    if not isinstance(game, Game):
        raise TypeError(f"{game!r} is not an instance of Game")
    if missing := [name for name in ("id", *_REQUIRED) if not hasattr(game, name)]:
        raise TypeError(f"the game has no {', '.join(missing)}")
    if not _ID.fullmatch(game.id):
        raise ValueError(f"the id {game.id!r} is not lower-case words joined by hyphens")
    if game.id in taken:
        raise ValueError(f"another game has the id {game.id!r}")
    return game


GAMES, SKIPPED = load([*built_in(), *entry_points(group=GROUP)])
for _name, _reason in SKIPPED.items():
    logging.getLogger(__name__).warning("The game “%s” was skipped: %s", _name, _reason)


def game_called(name: str) -> Game[Any]:
    if fold(name) not in GAMES:
        raise BadInput(
            t("Unknown game “{name}”: the referee knows {known}.", name=name[:60], known=(*GAMES,))
        )
    return GAMES[fold(name)]

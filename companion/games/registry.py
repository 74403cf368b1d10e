"""The games that the referee knows."""

from typing import Any

from basics.errors import BadInput
from basics.text import t
from basics.typed import fold
from companion.engine.game import Game
from companion.games.farms_race import FarmsRace
from companion.games.ovni import Ovni
from companion.games.reflex_capture import ReflexCapture
from companion.games.ufo_farmer import UfoFarmer

_KNOWN: tuple[Game[Any], ...] = (UfoFarmer(), ReflexCapture(), Ovni(), FarmsRace())
GAMES = {game.id: game for game in _KNOWN}


def game_called(name: str) -> Game[Any]:
    if fold(name) not in GAMES:
        raise BadInput(
            t("Unknown game “{name}”: the referee knows {known}.", name=name[:60], known=(*GAMES,))
        )
    return GAMES[fold(name)]

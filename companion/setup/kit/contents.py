"""What each game's kit holds beyond the tags and mats that every game gets."""

import tomllib
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from basics.text import Text, t
from companion.rules import reflex_capture
from companion.rules.farms_race import FarmsRace
from companion.rules.farms_race import pieces as farms
from companion.rules.game import Game
from companion.rules.ovni import Ovni
from companion.rules.ovni import pieces as ovni
from companion.rules.ufo_farmer import UfoFarmer
from companion.rules.ufo_farmer import pieces as ufo
from companion.setup.kit import art
from companion.setup.kit.shapes import Drawing

DIE_MM = 16.0


class Sticker(NamedTuple):
    kind: str
    name: Text
    copies: int


class Kit(NamedTuple):
    piece_mm: float = 30.0
    """About the width of the smallest piece that the camera must know."""
    stickers: tuple[Sticker, ...] = ()
    stand_ins: tuple[tuple[str, Drawing], ...] = ()
    """Each piece's kind and drawing. One with no kind is not taught."""
    assembly: Text | None = None


def _ufo_farmer() -> Kit:
    """Ships get no stickers, since even equal ones would tell them apart by how they lie."""
    animals = ufo.starting_animals(max(ufo.IN_PLAY))
    tokens = [(str(kind), art.token(kind, 30)) for kind in animals.elements()]
    return Kit(
        stickers=tuple(Sticker(kind, ufo.NAMES[kind], n) for kind, n in animals.items()),
        stand_ins=(*tokens, *[("ship", art.ship(42))] * ufo.SHIPS),
        assembly=t(
            "Glue the sheet to card and cut out the discs. Glue each ship to a jar lid or a deep "
            "bottle cap that hides an animal. Keep the ships alike."
        ),
    )


def _reflex_capture() -> Kit:
    box = tomllib.loads(files(reflex_capture).joinpath("box.toml").read_text("utf-8"))["cards"]
    return Kit(
        piece_mm=45.0,
        stickers=tuple(Sticker(kind, t("{kind}", kind=kind), 2) for kind in box),
        stand_ins=(
            *((f"{kind} card", art.card(kind, *dice)) for kind in box for dice in box[kind]),
            *((kind, art.token(kind, 45)) for kind in box),
            *(("", art.die_net(dark, 20)) for dark in (False, True)),
        ),
        assembly=t(
            "Glue the sheet to card and cut everything out. Glue each animal to a cork or a bottle "
            "cap, face up. If you have no white and black dice, fold these."
        ),
    )


def _ovni() -> Kit:
    aliens = (Sticker(kind, name, 20) for kind, name in ovni.ALIENS.items())
    return Kit(20.0, (*aliens, *(Sticker(kind, name, 3) for kind, name in ovni.HUMANS.items())))


def _farms_race() -> Kit:
    named = [*farms.SPECIES.items(), *((kind, farms.THINGS[kind]) for kind in ("barn", "armory"))]
    return Kit(20.0, tuple(Sticker(kind, name, 16) for kind, name in named))


_KITS: dict[type, Callable[[], Kit]] = {
    UfoFarmer: _ufo_farmer,
    reflex_capture.ReflexCapture: _reflex_capture,
    Ovni: _ovni,
    FarmsRace: _farms_race,
}


@cache
def kit_of(game: Game[Any]) -> Kit:
    """A game that is not listed gets stickers for whatever its camera must be taught."""
    if type(game) in _KITS:
        return _KITS[type(game)]()
    kinds = game.eyes.kinds if game.eyes else {}
    return Kit(stickers=tuple(Sticker(kind, name, 8) for kind, name in kinds.items()))

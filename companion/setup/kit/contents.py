"""What each game's kit holds beyond the tags and mats that every game gets."""

import tomllib
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from basics.text import Text, t
from companion.engine.game import Game
from companion.games import reflex_capture
from companion.games.farms_race import FarmsRace
from companion.games.farms_race.camera import kinds as farms_kinds
from companion.games.farms_race.rules import pieces as farms
from companion.games.ovni import Ovni
from companion.games.ovni.camera import names as ovni_names
from companion.games.ovni.rules import pieces as ovni
from companion.games.reflex_capture.camera.look import card_kind
from companion.games.ufo_farmer import UfoFarmer
from companion.games.ufo_farmer.rules import pieces as ufo
from companion.setup.kit import art
from companion.setup.kit.shapes import Drawing
from vision.sighting import DICE_ZONE

DIE_MM = 16.0


class Kit(NamedTuple):
    piece_mm: float = 30.0
    """About the width of the smallest piece that the camera must know."""
    stickers: tuple[tuple[str, int], ...] = ()
    """Kinds of the game's `CameraModel`, each with its number of copies."""
    stand_ins: tuple[tuple[str, Drawing], ...] = ()
    """Each piece's kind and drawing. One with no kind is not taught."""
    assembly: Text | None = None
    mats: tuple[str, ...] = ("seat *",)
    """Patterns for the zones that get a mat."""


def _ufo_farmer() -> Kit:
    """Ships get no stickers, since even equal ones would tell them apart by how they lie."""
    animals = ufo.starting_animals(max(ufo.IN_PLAY))
    tokens = [(str(kind), art.token(kind, 30)) for kind in animals.elements()]
    return Kit(
        stickers=tuple(animals.items()),
        stand_ins=(*tokens, *[("ship", art.ship(42))] * ufo.SHIPS),
        assembly=t(
            "Glue the sheet to card and cut out the discs. Glue each ship to a jar lid or a deep "
            "bottle cap that hides an animal. Keep the ships alike."
        ),
    )


def stand_in_deck() -> dict[str, list[list[int]]]:
    """Each animal's cards, as a white and a black die."""
    box = tomllib.loads(files(reflex_capture).joinpath("box.toml").read_text("utf-8"))
    return dict(box["cards"])


def _reflex_capture() -> Kit:
    box = stand_in_deck()
    return Kit(
        piece_mm=45.0,
        stickers=tuple((kind, 2) for kind in box),
        stand_ins=(
            *((card_kind(kind), art.card(kind, *dice)) for kind in box for dice in box[kind]),
            *((kind, art.token(kind, 52)) for kind in box),  # over half a card: one finder
            *(("", art.die_net(dark, 20)) for dark in (False, True)),
        ),
        assembly=t(
            "Glue the sheet to card and cut everything out. Glue each animal to a cork or a bottle "
            "cap, face up. If you have no white and black dice, fold these."
        ),
    )


def _ovni() -> Kit:
    copies = dict.fromkeys(ovni_names.ALIEN_KINDS, ovni.ALIENS_IN_BOX)
    copies |= dict.fromkeys(ovni_names.HUMAN_KINDS, ovni.HUMANS_IN_BOX)
    copies |= {f"ufo {planet}": ovni.UFOS for planet in ovni.PLANETS}
    return Kit(20.0, tuple(copies.items()), mats=("seat ?",))


def _farms_race() -> Kit:
    stickers = tuple(
        (f"{species} {form}", farms.BUILDINGS.get(form, farms.HERDS))
        for species in farms.SPECIES
        for form in farms_kinds.FORMS
    )
    throws = DICE_ZONE, farms_kinds.ATTACK_ZONE, farms_kinds.DEFENCE_ZONE
    return Kit(20.0, stickers, mats=(*throws, "seat ?"))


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
    kinds = game.camera_model.kinds if game.camera_model else {}
    return Kit(stickers=tuple((kind, 8) for kind in kinds))

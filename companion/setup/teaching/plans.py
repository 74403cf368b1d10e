"""How the owner is asked to lay out a game's pieces, so that a piece's place tells its kind.

A plan has as few pictures as the box allows. Ovni has each command once, so their backs need a
second picture. Farms Race has two resource dice, so their six faces need three.
"""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, TypeAlias

from msgspec import Struct

from basics.text import Text, t
from companion.engine.match import Match
from companion.games.farms_race import FarmsRace
from companion.games.farms_race.camera import kinds as farms
from companion.games.farms_race.rules.pieces import SPECIES
from companion.games.ovni import Ovni
from companion.games.ovni.camera import names as ovni
from companion.games.ovni.rules.pieces import COMMANDS, HUMANS_IN_BOX, PLANETS
from companion.games.reflex_capture import ReflexCapture
from companion.games.reflex_capture.camera.look import card_kind
from companion.games.ufo_farmer import UfoFarmer

RESOURCE_DICE = 2  # in the box of Farms Race


class Lot(Struct, frozen=True):
    """The pieces of one kind, which lie side by side."""

    kind: str
    copies: int = 2
    size: float = 1.0
    """Roughly, against the game's usual token."""
    varied: bool = False
    """True if the copies differ from each other, as the cards of a deck do."""
    printed: tuple[str, ...] = ()
    """The kinds whose pictures are printed on it, and are read as if they were pieces."""


Rows: TypeAlias = tuple[tuple[Lot, ...], ...]


class Spread(NamedTuple):
    """What one picture should show."""

    rows: Rows
    advice: Text | None = None


def plan_of(match: Match) -> tuple[Spread, ...]:
    """A game that is not listed gets two of each kind, in rows of four kinds."""
    if type(match.game) in _PLANS:
        return _PLANS[type(match.game)](match)
    kinds = match.game.camera_model.kinds_in(match.position) if match.game.camera_model else {}
    return (Spread(_in_rows([*map(Lot, kinds)], 4)),)


def lots_of(match: Match) -> dict[str, Lot]:
    return {lot.kind: lot for spread in plan_of(match) for row in spread.rows for lot in row}


def next_spread(match: Match, wanted: Collection[str]) -> Spread | None:
    """The first picture of the plan that has any of these kinds, without its other kinds."""
    for spread in plan_of(match):
        rows = (tuple(lot for lot in row if lot.kind in wanted) for row in spread.rows)
        if kept := tuple(filter(None, rows)):
            cards = any(lot.printed for row in spread.rows for lot in row if lot.kind not in wanted)
            return Spread(kept, None if cards else spread.advice)
    return None


def _in_rows(lots: Sequence[Lot], length: int) -> Rows:
    return tuple(tuple(lots[start : start + length]) for start in range(0, len(lots), length))


def _ufo_farmer(match: Match) -> tuple[Spread, ...]:
    horse, sheep, rabbit, cow = (Lot(kind, 3) for kind in ("horse", "sheep", "rabbit", "cow"))
    return (Spread(((horse, sheep), (rabbit, cow), (Lot("wolf", 2), Lot("ship", 3, 1.4)))),)


def _reflex_capture(match: Match) -> tuple[Spread, ...]:
    pairs = [
        (Lot(animal, 1), Lot(card_kind(animal), 2, 1.7, varied=True))
        for animal in match.position.options.animals
    ]
    return (Spread(_in_rows([lot for pair in pairs for lot in pair], 4)),)


def _ovni(match: Match) -> tuple[Spread, ...]:
    colours = (
        (
            Lot(f"ufo {planet}"),
            Lot(f"mapping {planet}", size=0.8),
            *(Lot(f"command {planet} {n}", 1) for n in COMMANDS),
        )
        for planet in PLANETS
    )
    cards = Lot(ovni.CARD, 4, 2.8, True, (*ovni.ALIEN_KINDS,)), Lot(ovni.ENERGY, 4, 2.3, True)
    humans = _in_rows([Lot(kind, HUMANS_IN_BOX) for kind in ovni.HUMAN_KINDS], 3)
    aliens = *map(Lot, ovni.ALIEN_KINDS), Lot(ovni.MARKER)
    return (
        Spread(
            (aliens, *humans, *colours, cards),
            t("Pick alien cards that show all four aliens between them."),
        ),
        Spread(
            tuple((Lot(f"back {planet}", len(COMMANDS)),) for planet in PLANETS),
            t("Turn all the commands face down, where they lie."),
        ),
    )


def _farms_race(match: Match) -> tuple[Spread, ...]:
    colours = (tuple(Lot(f"{species} {form}") for form in farms.FORMS) for species in SPECIES)
    tokens = farms.TURMOIL, farms.PRIZE, farms.NUKE, farms.SPENT
    throw, *later = _in_rows([Lot(face, 1) for face in farms.RESOURCE_DICE], RESOURCE_DICE)
    shared = (*map(Lot, farms.HUMANS.values()),), (*map(Lot, tokens),)
    return (
        Spread((*colours, *shared, (*map(Lot, farms.COMBAT_DICE), *throw))),
        *(Spread((faces,), t("Turn the two resource dice to these faces.")) for faces in later),
    )


_PLANS: dict[type, Callable[[Match], tuple[Spread, ...]]] = {
    UfoFarmer: _ufo_farmer,
    ReflexCapture: _reflex_capture,
    Ovni: _ovni,
    FarmsRace: _farms_race,
}

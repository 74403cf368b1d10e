"""What the camera remembers of UFO Farmer: where ships and animals lay, and how many there were."""

from __future__ import annotations

from collections import Counter

from msgspec import Struct

from companion.engine.places import NUDGE, apart
from companion.games.ufo_farmer.rules.pieces import Animal, Animals
from vision.sighting import Token


class Spot(Struct, frozen=True):
    """Where a numbered ship lies on the field."""

    token: Token
    certain: bool = True
    """False if the number was given to it by elimination."""


class Round(Struct, frozen=True):
    number: int = 0
    spots: dict[int, Spot] = {}
    muddled: bool = False
    """Ships were moved about, so the record may be wrong about what they cover."""
    uncovered: tuple[Token, ...] | None = None
    """The field while every ship had an animal under it."""
    shown: dict[str, tuple[Token, ...]] = {}
    """What each player laid out, in case it is cleared before their turn."""
    vouched: frozenset[str] = frozenset()
    """Players whose reveal people have said was read rightly."""


class Memory(Struct, frozen=True):
    round: Round = Round()
    animals: tuple[Token, ...] = ()
    """Those on the field, and those last seen where a ship is now."""
    buried: tuple[Token, ...] = ()
    """Those last seen where another animal is now."""
    vanished: tuple[Token, ...] = ()
    """The last ones to go from the field with nothing over them."""
    bases: dict[str, tuple[Token, ...]] = {}
    """What could be seen of each base when it last agreed with the record. Piles hide the rest."""
    inferred: dict[str, Animals] = {}
    """Prizes whose reveal was not plainly seen, until a count has borne them out."""
    laid: Counter[Animal] | None = None
    """The animals that the game began with, while those are the wrong ones."""
    short: int | None = None
    """How many animals were unaccounted for at the last count."""
    excused: int = 0
    """How many of those the table does not want to hear about."""
    carried: int = 0
    """How many of those were missing as a round with an inferred prize ended: it may hold them."""
    counted: int = 0
    """The round of the last count."""
    seen_at: float = float("-inf")
    """When the field was last in sight."""
    blind: bool = False
    """The field was out of sight for long, and has not agreed with the record since."""


def locate(
    numbers: list[int], spots: dict[int, Spot], ships: list[Token]
) -> tuple[dict[int, Spot], list[Token]]:
    """The numbered ships that are still on the field, and the ships that have no number."""
    pairs = sorted(
        (apart(ship, spots[n].token), n, index)
        for n in numbers
        if n in spots
        for index, ship in enumerate(ships)
        if abs(ship.x - spots[n].token.x) <= NUDGE * ship.size
    )
    found: dict[int, Spot] = {}
    loose = dict(enumerate(ships))
    for distance, number, index in pairs:
        if number not in found and index in loose and distance <= NUDGE:
            found[number] = Spot(loose.pop(index), spots[number].certain)
    rest = sorted(loose.values(), key=lambda ship: (ship.x, ship.y))
    for number in numbers:
        if number not in spots and rest:  # tapped in, or placed before the referee restarted
            found[number] = Spot(rest.pop(0), certain=False)
    return found, rest

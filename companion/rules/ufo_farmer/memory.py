"""What the camera remembers of a round of UFO Farmer: where ships and animals lay."""

from __future__ import annotations

from math import dist

from msgspec import Struct

from companion.rules.ufo_farmer.pieces import Animal
from vision.sighting import Token

NUDGE = 0.6  # ship widths that a ship may shift and still be the same one
UNDER = 0.6  # ship widths from a ship's centre to an animal that it covers


class Spot(Struct, frozen=True):
    """Where a numbered ship lies on the field."""

    token: Token
    certain: bool = True
    """False if the number was given to it by elimination."""


class Memory(Struct, frozen=True):
    round: int = 0
    spots: dict[int, Spot] = {}
    animals: tuple[Token, ...] = ()
    """Those on the field, and those last seen where a ship is now."""
    shown: dict[str, tuple[Animal, ...]] = {}
    """What lay in front of each player, in case it is cleared before their turn."""
    face_up: dict[str, tuple[Animal, ...]] = {}
    """What lay on the field when each player's turn to reveal came."""


def apart(a: Token, b: Token) -> float:
    """The distance between two tokens, in widths of the first."""
    return dist((a.x, a.y), (b.x, b.y)) / a.size


def locate(
    numbers: list[int], spots: dict[int, Spot], ships: list[Token]
) -> tuple[dict[int, Spot], list[Token]]:
    """The numbered ships that are still on the field, and the ships that have no number."""
    pairs = sorted(
        (apart(ship, spots[n].token), n, index)
        for n in numbers
        if n in spots
        for index, ship in enumerate(ships)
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

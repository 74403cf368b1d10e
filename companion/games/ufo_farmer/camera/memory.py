"""What the camera remembers of UFO Farmer: where the ships and the animals lay."""

from msgspec import Struct

from companion.games.ufo_farmer.rules.pieces import Animal
from vision.sighting import Token


class Spot(Struct, frozen=True):
    """Where a numbered ship lies on the field, or lay until it was captured."""

    token: Token
    covers: Animal | None = None
    certain: bool = True
    """False if the ship may have been mixed up with another."""


class Round(Struct, frozen=True):
    number: int = 0
    spots: dict[int, Spot] = {}
    muddled: bool = False
    """True if ships were moved about, so that the record may be wrong about what they cover."""
    shown: dict[str, tuple[Token, ...]] = {}
    """The animals that each player laid out."""
    baseline: tuple[Token, ...] | None = None
    """The field before any animal came back to it. `None` until the ships are all captured."""
    in_baseline: frozenset[str] = frozenset()
    """Players whose animals were back already when the baseline was taken."""


class Memory(Struct, frozen=True):
    round: Round = Round()
    field: tuple[Token, ...] = ()
    """The animals on the field, with those under a ship that is not yet in the record."""
    bases: dict[str, tuple[Token, ...]] = {}
    """What could be seen of each base before this round's prizes. Piles hide the rest."""
    prize_cost: float = 0.0
    """In nats: how badly the table fitted the last prize that was recorded."""
    excused: int | None = None
    """How many animals people have agreed to play without. `None` before the first count."""

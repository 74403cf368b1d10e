"""What the camera reports. Plain values, so that importing them needs no OpenCV."""

from typing import Literal

from msgspec import Struct

DICE_ZONE = "dice"

Box = tuple[int, int, int, int]
"""x, y, width and height in the picture's pixels."""


class Die(Struct, frozen=True):
    value: int
    colour: Literal["white", "black", "other"]
    box: Box
    sure: bool


class Piece(Struct, frozen=True):
    """A taught piece found in one picture."""

    kind: str
    box: Box
    sure: bool


class Token(Struct, frozen=True):
    """A piece followed from picture to picture."""

    id: int
    """Stays with a token that lies still or is nudged; else it is new."""
    kind: str
    zone: str | None
    x: float
    y: float
    size: float
    """The token's width, in the unit of its centre `x` and `y`."""
    sure: bool = True


class Sighting(Struct, frozen=True):
    """The table in one settled picture."""

    seconds: float
    """When the picture was taken, on the source's clock."""
    since: float
    """When the table came to look like this."""
    tokens: tuple[Token, ...] = ()
    hidden: frozenset[str] = frozenset()
    """Zones that a hand, or anything else that is no piece, hides in whole or part."""


class Throw(Struct, frozen=True):
    """Dice that have moved in the dice zone and come to rest. Reported once for each throw."""

    dice: tuple[Die, ...]
    rested: float
    """When they stopped, on the source's clock: players can read them from then on."""

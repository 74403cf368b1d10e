"""What the camera reports. Plain values, so that importing them needs no OpenCV."""

from __future__ import annotations

from math import dist
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from calibration.zones import Point, Zones

DICE_ZONE = "dice"

# In piece widths, from a token's centre.
ON_BORDER = 0.35
JUST_OUTSIDE = 1.0

UNMOVED = 0.25  # die widths

SURE = 0.95  # the probability of its kind from which a piece is sure

Box = tuple[int, int, int, int]
"""x, y, width and height in the picture's pixels."""


class Readers(Struct, frozen=True):
    """The further readers that a game asks for, each with the name of the zone that it reads."""

    cards: str | None = None
    """Face-up cards with dice printed on them: `Sighting.faces`."""
    tiles: str | None = None
    """Hexagons laid edge to edge: `Sighting.tiles`."""


NO_READERS = Readers()


class Guess(Struct, frozen=True):
    """One thing that a piece or a die may be."""

    kind: str | None
    """`None` for nothing at all, or nothing that was taught. A die's is such as `white 4`."""
    probability: float


Odds = tuple[Guess, ...]
"""The few likeliest guesses, best first. What they leave of 1 is shared by all other kinds."""


def chance(odds: Odds, kind: str | None) -> float:
    """The probability of a kind, or of nothing being there. It is 0 for a kind that is unlisted."""
    return next((guess.probability for guess in odds if guess.kind == kind), 0.0)


class Die(Struct, frozen=True):
    value: int
    colour: Literal["white", "black", "other"]
    box: Box
    sure: bool
    odds: Odds = ()
    tint: tuple[int, int, int] | None = None
    """Its body's colour in the picture, as CIELAB: lightness from 0 to 100, then a and b."""

    def lies_at(self, other: Die) -> bool:
        """Whether it is in that place, and not white where that one is black or the reverse."""
        ours, theirs = ((x + w / 2, y + h / 2) for x, y, w, h in (self.box, other.box))
        opposite = {self.colour, other.colour} == {"white", "black"}
        return not opposite and dist(ours, theirs) <= UNMOVED * self.box[2]

    def lies_as(self, other: Die) -> bool:
        return self.value == other.value and self.lies_at(other)


class Piece(Struct, frozen=True):
    """A taught piece found in one picture."""

    kind: str
    box: Box
    sure: bool
    odds: Odds = ()


class Token(Struct, frozen=True):
    """A piece followed from picture to picture."""

    id: int
    """Stays with a token that lies still or is nudged; else it is new."""
    kind: str
    """Empty for a thing of a piece's size that was not recognised."""
    zone: str | None
    x: float
    y: float
    size: float
    """The token's width, in the unit of its centre `x` and `y`."""
    sure: bool = True
    beside: str | None = None
    """Another zone that it may be meant for, since it lies on or just outside that border."""
    odds: Odds = ()
    """From all the looks since it was put down. Empty for a thing that was not recognised."""
    looks: int = 1


class Face(Struct, frozen=True):
    """A card that lies face up. Its token has the kind of the taught picture on it."""

    token: Token
    dice: tuple[Die, ...]


class Tile(Struct, frozen=True):
    """One of the hexagons that are laid edge to edge in the tile zone."""

    cell: tuple[int, int]
    """Steps to the right, and steps down and to the right, from any one tile."""
    x: float
    y: float
    look: int
    """The same for tiles that look alike."""


class Photo(Struct, frozen=True):
    """A small copy of a sighting's picture. It may show what has since become a secret."""

    jpeg: bytes
    width: int
    """Of the whole picture, in the unit of tokens and zones."""
    zones: Zones


class Sighting(Struct, frozen=True):
    """The table in one settled picture."""

    seconds: float
    """When the picture was taken, on the source's clock."""
    since: float
    """When the table came to look like this."""
    tokens: tuple[Token, ...] = ()
    hidden: frozenset[str] = frozenset()
    """Zones that a hand, or anything else that is no piece, hides in whole or part."""
    faces: tuple[Face, ...] = ()
    """The cards with printed dice that are in sight in the card zone."""
    dice: tuple[Die, ...] = ()
    """Those that lay in the dice zone when it was last still."""
    throw: Throw | None = None
    """The latest of a white and a black die, in that order, from any camera."""
    photo: Photo | None = None
    tiles: tuple[Tile, ...] = ()
    looked: tuple[Point, ...] = ()
    """The places that `look_again` asked for, and that were looked at in this very picture."""

    @property
    def lasted(self) -> float:
        return self.seconds - self.since


class Throw(Struct, frozen=True):
    """Dice that have moved in the dice zone and come to rest. Reported once for each throw.

    It has fewer than two if they could not be found. A better look may then follow it.
    """

    dice: tuple[Die, ...]
    rested: float
    """When they stopped, on the source's clock: players can read them from then on."""


def bordered(token: Token, zones: Zones) -> Token:
    """The token with `beside` filled in: the nearest, where two are within reach."""
    furthest = (ON_BORDER if token.zone else JUST_OUTSIDE) * token.size
    for share in (1,) if token.zone else (0.1, 0.2, 0.3, 0.5, 0.75, 1):
        reach = share * furthest
        for dx, dy in ((reach, 0), (-reach, 0), (0, reach), (0, -reach)):
            if (zone := zones.at(token.x + dx, token.y + dy)) not in (None, token.zone):
                return replace(token, beside=zone)
    return token

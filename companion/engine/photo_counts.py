"""What a game makes of one photo of its final table."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from msgspec import Struct

from basics.text import Text, t
from companion.engine.actions import Action
from vision.sighting import Sighting, Token

P = TypeVar("P", contravariant=True)

UNSURE = t("I am not sure what this piece is.")
ON_A_BORDER = t("This piece lies on a border.")


class Doubt(Struct, frozen=True):
    """Something for people to check on the score form."""

    what: Text
    pieces: tuple[Token, ...] = ()
    tally: tuple[str, str] | None = None
    """The player and the key of a count that it bears on, beside those that its pieces are in."""


class Counted(Struct, frozen=True):
    actions: tuple[Action, ...]
    """Of the game's `counts`: they bring its score form from what it says to what is seen."""
    doubts: tuple[Doubt, ...] = ()
    """Unsure pieces, pieces on a border, piles, and what no photo can show."""
    tallies: dict[str, dict[str, int]] = {}
    """By player and key. In a game with a plain final count, they fill it in."""
    credited: dict[Token, tuple[str, str]] = {}
    """The player and the key that each piece was counted under."""

    @property
    def doubted(self) -> dict[str, dict[str, int]]:
        """Those of the tallies that a doubt bears on."""
        keys = {self.credited.get(piece) for doubt in self.doubts for piece in doubt.pieces}
        keys |= {doubt.tally for doubt in self.doubts}
        return {
            player: {key: count for key, count in own.items() if (player, key) in keys}
            for player, own in self.tallies.items()
        }


class PhotoCount(ABC, Generic[P]):
    advice: Text | None = None
    """What to do before the photo is taken."""

    @abstractmethod
    def read(self, position: P, seen: Sighting) -> Counted:
        """The sighting has the game's own kinds and zones. Every action must be legal."""

    def needs(self, zone: str) -> bool:
        """Whether a zone must be marked on the photo. Seats are named `seat 1` and so on."""
        return True

    def reads(self, kind: str) -> bool:
        """Whether a kind must have been taught."""
        return True

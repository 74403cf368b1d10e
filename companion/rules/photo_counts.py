"""What a game makes of one photo of its final table."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, TypeVar

from msgspec import Struct

from basics.text import Text
from companion.rules.actions import Action
from vision.sighting import Token

P = TypeVar("P")


class Doubt(Struct, frozen=True):
    """Something for people to check on the score form."""

    what: Text
    pieces: tuple[Token, ...] = ()


class Counted(Struct, frozen=True):
    actions: tuple[Action, ...]
    """Of the game's `counts`: they bring its score form from what it says to what is seen."""
    doubts: tuple[Doubt, ...] = ()
    """Unsure pieces, pieces on a border, piles, and what no photo can show."""


class PhotoCount(ABC, Generic[P]):
    @abstractmethod
    def read(self, position: P, tokens: Sequence[Token]) -> Counted:
        """Tokens have the kinds and zones of the game's `Eyes`. Every action must be legal."""

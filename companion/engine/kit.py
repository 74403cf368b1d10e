"""What a game's print kit holds, and how its pieces are laid out to teach them to the camera."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from msgspec import Struct

from basics.text import Text
from companion.engine.shapes import Drawing


class Kit(NamedTuple):
    """What is printed beyond the corner tags and the lens board, which every game gets."""

    piece_mm: float = 30.0
    """About the width of the smallest piece that the camera must know."""
    stickers: tuple[tuple[str, int], ...] = ()
    """Kinds of the game's `CameraModel`, each with its number of copies."""
    stand_ins: tuple[tuple[str, Drawing], ...] = ()
    """Each piece's kind and drawing. One with no kind is not taught."""
    assembly: Text | None = None
    mats: tuple[str, ...] = ("seat *",)
    """Patterns for the zones that get a mat."""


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
    """What one picture of a teaching plan should show. A piece's place in it tells its kind."""

    rows: Rows
    advice: Text | None = None


def in_rows(lots: Sequence[Lot], length: int) -> Rows:
    return tuple(tuple(lots[start : start + length]) for start in range(0, len(lots), length))

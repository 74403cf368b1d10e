"""UFO Farmer's options and actions."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from companion.engine.actions import Action, Move
from companion.games.ufo_farmer.rules.pieces import IN_BOX, REVEALED, SHIPS, Animal, Prize

Scoring: TypeAlias = Literal["basic", "advanced"]
_Ship = Annotated[int, Meta(ge=1, le=SHIPS)]
_Three = Annotated[tuple[Animal, ...], Meta(min_length=REVEALED, max_length=REVEALED)]


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    scoring: Scoring = "basic"


class Cover(Move, frozen=True, tag="cover"):
    ship: _Ship
    animal: Animal | None = None


class Capture(Move, frozen=True, tag="capture"):
    ship: _Ship
    unsure: bool = False
    """It may have been another ship, so what this one covered proves nothing."""


class Reveal(Move, frozen=True, tag="reveal"):
    animals: _Three
    unwatched: bool = False
    """Nobody followed this round's ships to the end: all count as covered and captured."""


class Keep(Move, frozen=True, tag="keep"):
    animals: Annotated[tuple[Animal, ...], Meta(max_length=SHIPS)]
    revealed: _Three | None = None
    """The reveal was misread, as what became of its animals shows: it was these."""


class Settle(Action, frozen=True, tag="settle"):
    """The rest of the round was played unseen, and these are the prizes that it left."""

    prizes: dict[str, Annotated[tuple[Animal, ...], Meta(max_length=SHIPS)]]


class SetBase(Move, frozen=True, tag="set-base"):
    animal: Prize
    count: Annotated[int, Meta(ge=0, le=IN_BOX)]


class RestartRound(Move, frozen=True, tag="restart-round"):
    """Every ship is lifted, prizes stay where they are, and this player starts."""

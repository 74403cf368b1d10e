"""Ovni's options and actions."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from companion.engine.actions import Action, Move
from companion.games.ovni.rules.box import Box
from companion.games.ovni.rules.holdings import Mission
from companion.games.ovni.rules.pieces import Ability, Alien, AlienCard, City, Human, Planet

Value: TypeAlias = Annotated[int, Meta(ge=2, le=6)]
Letter: TypeAlias = Literal["a", "b", "c", "d"]

LETTERS: tuple[Letter, ...] = ("a", "b", "c", "d")


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    dummy: Literal["ignored", "competes"] = "ignored"
    """In the score of a game for two. `competes` is a house rule."""
    box: Box = Box()


# Set-up


class LayOut(Action, frozen=True, tag="lay-out"):
    """The board is ready. Humans that are left out here are named as they are abducted."""

    cities: Annotated[tuple[Human, ...], Meta(min_length=12, max_length=12)] | None = None
    track: Annotated[tuple[Human, ...], Meta(min_length=6, max_length=6)] | None = None


class Abilities(Move, frozen=True, tag="abilities"):
    cards: Annotated[tuple[Ability, ...], Meta(min_length=2, max_length=2)]
    planet: Planet | None = None


class StartingAliens(Move, frozen=True, tag="aliens"):
    kinds: Annotated[tuple[Alien, ...], Meta(min_length=2, max_length=3)]


class DummyAlien(Move, frozen=True, tag="dummy-alien"):
    kind: Alien


class Nearer(Move, frozen=True, tag="nearer"):
    """This player's planet is nearer to Earth than the other's."""

    than: str


# Recruitment


class Deal(Action, frozen=True, tag="deal"):
    card: AlienCard
    area: Letter | None = None
    """The one that the sender meant. Without it, the card is for the next."""


class Command(Move, frozen=True, tag="command"):
    area: Letter
    value: Value | None = None
    """Of a token that lies face up."""
    secret: Value | None = None
    """Of one that lies face down, if its owner's phone was told."""
    dummy: bool = False


class Show(Action, frozen=True, tag="show"):
    """The next face-down token is turned over. Without a value it is taken off unplayed."""

    value: Value | None = None


class Recruit(Move, frozen=True, tag="recruit"):
    kinds: AlienCard


class Energy(Move, frozen=True, tag="energy"):
    bonus: Annotated[int, Meta(ge=1, le=2)]
    kind: Alien | None = None


# Actions


class ForceField(Move, frozen=True, tag="force-field"):
    raised: bool


class Fly(Move, frozen=True, tag="move"):
    path: Annotated[tuple[City, ...], Meta(min_length=2, max_length=25)]


class Abduct(Move, frozen=True, tag="abduct"):
    city: City
    human: Human | None = None
    swap: City | None = None
    """The neighbour whose human is swapped in first."""


class Launch(Move, frozen=True, tag="launch"):
    city: City


class Capture(Move, frozen=True, tag="capture"):
    target: str
    kind: Alien


class Destroy(Move, frozen=True, tag="destroy"):
    target: str
    city: City


class EndTurn(Move, frozen=True, tag="end-turn"):
    pass


# The end


class ShowMission(Move, frozen=True, tag="mission"):
    """Without a card, the player has no second mission."""

    card: Mission | None = None


# Counts and corrections


class Count(Action, frozen=True, tag="count"):
    colour: str
    counter: str
    by: Annotated[int, Meta(ge=-20, le=20)]


class SetCount(Action, frozen=True, tag="set-count"):
    """A count given outright, so that sending it twice does no harm."""

    colour: str
    counter: str
    to: Annotated[int, Meta(ge=0, le=99)]


class Recount(Action, frozen=True, tag="recount"):
    """One alien was taken for another. The turn order follows, as far as it is still to come."""

    colour: str
    was: Alien
    kind: Alien


class CountMission(Move, frozen=True, tag="count-mission"):
    """Adds a mission to the final table. Without a card, it clears the player's missions."""

    card: Mission | None = None


class SetHuman(Action, frozen=True, tag="set-human"):
    city: City
    human: Human | None = None


class UseBox(Action, frozen=True, tag="box"):
    box: Box

"""What a journal line is: the base of all actions, and those that every game has."""

from typing import Annotated, Any, Literal, TypeAlias

import msgspec
from msgspec import Meta, Struct

Depth: TypeAlias = Literal["score", "guide", "referee"]


class Action(Struct, frozen=True, tag_field="do", forbid_unknown_fields=True, omit_defaults=True):
    """One line of a record. Its tag is the line's `do`."""


class Move(Action, frozen=True):
    """An action by one player."""

    player: str


class Overrule(Action, frozen=True, tag="overrule"):
    """The host lets a foul stand."""

    action: Any


class AsEarlier(Action, frozen=True, tag="earlier"):
    """An action of a stored game, played under rules that have since been mended."""

    action: Any


class SetDepth(Action, frozen=True, tag="depth"):
    depth: Depth


class NextStep(Action, frozen=True, tag="next"):
    """A guided table moves on to its next phase, or past several."""

    steps: Annotated[int, Meta(ge=1, le=20)] = 1


class FinalCount(Action, frozen=True, tag="final"):
    """The final table, by player, in the form of the game's score file, or as it stands."""

    players: dict[str, Any] | None = None
    tie_break: str | None = None
    """Who won it, in a game that has no shared win."""


SHARED: tuple[type[Action], ...] = (Overrule, SetDepth, NextStep, FinalCount)


def tag(kind: type[Action]) -> str:
    return str(kind.__struct_config__.tag)


def as_json(action: Action) -> dict[str, Any]:
    line: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(action))
    return line

"""What the judge decides."""

from typing import Literal, TypeAlias

from msgspec import Struct

from companion.captures.signals import Signal
from companion.play.questions import Why


class Rolled(Struct, frozen=True):
    white: int
    black: int


class Captured(Struct, frozen=True):
    animal: str
    by: Signal
    """The buzz or the touch."""


class Ended(Struct, frozen=True):
    pass


class Unsure(Struct, frozen=True):
    """The table must say who has these animals."""

    why: Why
    candidates: dict[str, tuple[str, ...]]
    """By animal. Empty when signals were lost and nothing was at stake that the judge knows of."""


class Tied(Struct, frozen=True):
    """Buzzes that cannot be put in order, where no pad tells which animal they are for."""

    players: tuple[str, ...]
    topic: str
    """Names this one tie, so that the table's reply is not taken for another's."""


class Remark(Struct, frozen=True):
    """Worth a word to the table, at no cost to anyone."""

    about: Literal["false start", "chatter", "no card"]
    player: str = ""
    animal: str = ""


Verdict: TypeAlias = Rolled | Captured | Ended | Unsure | Remark

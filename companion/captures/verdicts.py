"""What the judge decides."""

from typing import Literal, TypeAlias

from msgspec import Struct

from firmware_bridge.events import Stamp


class Rolled(Struct, frozen=True):
    white: int
    black: int


class Captured(Struct, frozen=True):
    player: str
    animal: str
    stamp: Stamp


class Ended(Struct, frozen=True):
    pass


class Unsure(Struct, frozen=True):
    """The table must say who has these animals."""

    why: Literal["dead heat", "scramble", "lost", "stray", "late"]
    candidates: dict[str, tuple[str, ...]]
    """By animal. Empty when signals were lost and nothing was at stake that the judge knows of."""


class Remark(Struct, frozen=True):
    """Worth a word to the table, at no cost to anyone."""

    about: Literal["false start", "chatter", "no card"]
    player: str = ""
    animal: str = ""


Verdict: TypeAlias = Rolled | Captured | Ended | Unsure | Remark

"""What the table is asked for now: a prompt, and forms with bounded fields."""

from collections.abc import Iterable
from functools import reduce
from typing import Any

from msgspec import Struct

from basics.text import Text, t


class Choice(Struct, frozen=True):
    value: Any
    label: Text | str
    icon: str | None = None
    """Several are joined by `+`."""


class Field(Struct, frozen=True):
    name: str
    """The action's key. `card.white` is the key `white` inside `card`."""
    label: Text
    choices: tuple[Choice, ...]
    count: int | None = None
    """If set, the value is a list of this many choices, which may repeat."""
    each: int | None = None
    """If set too, the value is an object instead, which counts this much for each pick."""


class Form(Struct, frozen=True):
    """One kind of action that may be taken now."""

    label: Text
    fixed: dict[str, Any]
    """The keys that are already settled, `do` among them."""
    fields: tuple[Field, ...] = ()
    seats: tuple[str, ...] = ()
    """The guests who may send it. The host may send any form."""
    aside: bool = False
    """Legal but seldom needed, so a screen keeps it folded away."""
    spots: tuple[str, ...] = ()
    """If set, the action is whole, and is made by tapping these spots of the game's board."""
    open_ended: bool = False
    """Its other keys come from the steppers of the game's own sheet, not from fields."""
    confirm: Text | None = None
    """A question that the screen asks first, because the action wipes something out."""
    last_sent: int = 0
    """The game's `rev` when this form was last sent. A screen clears picks from before then."""

    def is_filled_by(self, line: dict[str, Any]) -> bool:
        keys = {*self.fixed, *(field.name.partition(".")[0] for field in self.fields)}
        return self.fixed.items() <= line.items() and (self.open_ended or line.keys() <= keys)


class Prompt(Struct, frozen=True):
    phase: Text
    players: tuple[str, ...]
    text: Text
    """Who does what now."""
    hint: Text | None = None


class Stretch(Struct, frozen=True):
    """Phases that a guided table plays through with one prompt, and ends with one tap."""

    steps: int
    prompt: Prompt
    button: Text


def lines(hints: Iterable[Text]) -> Text:
    return reduce(lambda first, second: t("{first}\n{second}", first=first, second=second), hints)


def numbers(values: Iterable[int]) -> tuple[Choice, ...]:
    return tuple(Choice(value, str(value)) for value in values)


def seats(players: tuple[str, ...], among: Iterable[str] | None = None) -> tuple[Choice, ...]:
    names = players if among is None else among
    return tuple(Choice(name, name, f"seat-{players.index(name)}") for name in names)

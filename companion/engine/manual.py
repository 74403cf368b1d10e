"""A game's rules in our own words: to be looked up, and to be taught during a first round."""

from typing import Generic, TypeVar

from msgspec import Struct

from basics.text import Text
from companion.engine.fouls import Foul

P = TypeVar("P")


class Rule(Struct, frozen=True):
    title: Text
    text: Text
    """Short enough to be read aloud."""
    words: Text | None = None
    """Other words by which a newcomer may ask for it. They are searched, and never shown."""
    sections: tuple[Text, ...] = ()
    """The rulebook's sections that it explains. A foul against one of them links here."""
    pictures: tuple[str, ...] = ()
    """Rows such as `cow cow cow → cow cow`: the names of icons, with numbers and signs between."""


class Manual(Generic[P]):
    rules: tuple[Rule, ...] = ()
    """The goal comes first."""

    def introduction(self, position: P) -> tuple[Rule, ...]:
        """What newcomers hear before they play, a page each: the goal, then the set-up."""
        return ()

    def lesson(self, position: P, step: int | None) -> tuple[Rule, ...]:
        """The rules that newcomers need just now. There are none after the first round.

        `step` is the guide's, or `None` while the referee follows every move.
        """
        return ()

    def number_of(self, foul: Foul) -> int | None:
        """Which of `rules` explains the foul."""
        return next((n for n, rule in enumerate(self.rules) if foul.section in rule.sections), None)

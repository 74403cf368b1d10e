"""A broken rule, as data."""

from msgspec import Struct

from basics.text import Text, t


class Foul(Struct, frozen=True):
    rule: str
    """A stable id: the game's, a dot, and a word such as `turn`."""
    section: Text
    """Where the rulebook says so."""
    players: tuple[str, ...]
    what: Text
    fix: Text
    """How to put the table right."""
    may_stand: bool = False
    """Whether play could go on with the move left as it is."""

    @property
    def message(self) -> Text:
        return t("{what} {fix}", what=self.what, fix=self.fix)

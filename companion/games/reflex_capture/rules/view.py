"""What anyone may know of a capture game. Which cards are activated is left to the players."""

from msgspec import Struct

from basics.text import Text
from companion.games.reflex_capture.rules.actions import Card, animal_name
from companion.games.reflex_capture.rules.position import Outcome, Position


class View(Struct, frozen=True):
    farmer: str
    deck: int
    circle: tuple[Card, ...]
    dice: tuple[int, int] | None
    names: dict[str, Text | str]
    held: dict[str, str]
    last: Outcome
    """How the round before ended. Empty from the roll on."""
    tie_break: dict[str, int]
    screen_deals: bool
    owing: bool
    """Whether a penalty is to be paid now."""


def view(position: Position) -> View:
    return View(
        position.farmer,
        position.deck,
        position.circle,
        position.dice,
        {animal: animal_name(animal) for animal in position.options.animals},
        position.held,
        position.last,
        position.counts if position.main_scores else {},
        position.screen_deals,
        position.phase == "forfeit",
    )

"""The capture game's cards, options and actions."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import force_setattr

from basics.errors import BadInput
from basics.text import Text, t
from basics.typed import fold
from companion.engine.actions import Action, Move
from companion.engine.boxes import VersionedBox
from companion.engine.players import distinct
from companion.engine.senses import DealUntil

CARDS = 24
LONGEST_HEAD_START = 3  # seconds
PIPS = range(1, 7)
NAMES = {
    "pig": t("pig"),
    "cow": t("cow"),
    "hen": t("hen"),
    "dog": t("dog"),
    "cat": t("cat"),
    "sheep": t("sheep"),
}

Pips = Annotated[int, Meta(ge=PIPS[0], le=PIPS[-1])]


def animal_name(animal: str) -> Text | str:
    """An owner's own animals keep the owner's words."""
    return NAMES.get(animal, animal)


class Card(Struct, frozen=True, forbid_unknown_fields=True, order=True):
    animal: str
    white: Pips
    black: Pips

    def activated_by(self, white: int, black: int) -> bool:
        """Either die is enough, but never across colours."""
        return self.white == white or self.black == black


class Box(VersionedBox, frozen=True):
    cards: Annotated[tuple[Card, ...], Meta(max_length=CARDS)] = ()
    """Those of the owner's cards that are known, for the screen to deal."""


class Options(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A header always spells the first two out, since a factory's value is never omitted."""

    animals: tuple[str, ...] = field(default_factory=lambda: tuple(NAMES))
    judge: Literal["grab-first", "buzz-first"] = field(default_factory=lambda: "grab-first")
    deck: Literal["table", "screen"] = "table"
    pace: Literal["tap", "auto"] = "tap"
    """Whether the screen's next card waits for a tap."""
    children: bool = False
    head_starts: dict[str, Annotated[float, Meta(ge=0, le=LONGEST_HEAD_START)]] = {}
    """In seconds, by player."""
    box: Box = Box()

    def __post_init__(self) -> None:
        if len(self.animals) != len(NAMES):
            raise BadInput(t("The game has six animals, not {n}.", n=len(self.animals)))
        force_setattr(self, "animals", tuple(map(fold, distinct(self.animals))))


class Draw(Move, frozen=True, tag="draw"):
    card: Card
    owing: bool = False
    """It was let stand before a penalty was paid, which is still owed."""


class Roll(Action, frozen=True, tag="roll"):
    white: Pips
    black: Pips
    player: str | None = None
    unseen: bool = False
    """Nobody saw it: these pips stand for any roll that wins the cards that were collected."""


class Capture(Move, frozen=True, tag="capture"):
    animal: str


class Drop(Move, frozen=True, tag="drop"):
    animal: str


class EndRound(Action, frozen=True, tag="end-round"):
    pass


class Forfeit(Move, frozen=True, tag="forfeit"):
    card: Card


class Deal(Action, frozen=True, tag="deal"):
    """Asks the screen to play on. The journal gets the moves that this comes to, and not this."""

    until: DealUntil = "roll"


class UseBox(Action, frozen=True, tag="use-box"):
    """Comes of an edit of the box data, and is no line of a record."""

    box: Box


class Reread(Action, frozen=True, tag="reread"):
    """A card in the circle shows another animal, or other dice, than the record says."""

    card: Card
    animal: str
    white: Pips | None = None
    black: Pips | None = None

    @property
    def face(self) -> Card:
        return Card(self.animal, self.white or self.card.white, self.black or self.card.black)


class SetRoll(Action, frozen=True, tag="set-roll"):
    """The open round's dice show other pips than the record says. Its captures stay."""

    white: Pips
    black: Pips


class Waive(Move, frozen=True, tag="waive"):
    """The player need not put back the cards that they owe."""


class SetCards(Move, frozen=True, tag="set-cards"):
    cards: Annotated[int, Meta(ge=0, le=CARDS)]


class SetDeck(Action, frozen=True, tag="set-deck"):
    cards: Annotated[int, Meta(ge=0, le=CARDS)]


class AddCard(Action, frozen=True, tag="add-card"):
    card: Card


class RemoveCard(Action, frozen=True, tag="remove-card"):
    card: Card

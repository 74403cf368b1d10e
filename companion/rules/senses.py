"""What a game tells the referee so that a camera and a board can follow it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Generic, Literal, TypeVar

from msgspec import Struct

from basics.text import Text
from companion.rules.actions import Action
from vision.sighting import Sighting

P = TypeVar("P")
M = TypeVar("M")


class Candidate(Struct, Generic[M], frozen=True):
    """An action, legal or not, that would explain part of what is seen."""

    action: Action
    memory: M
    sure: bool = True


class Eyes(ABC, Generic[P, M]):
    """`M` is what is remembered between pictures. It may hold secrets, and is never shown."""

    kinds: dict[str, Text]
    """The pieces that must be taught, each with its name."""
    blank: M
    optional = False
    """Whether the camera is of use without these zones and pieces, since it still reads dice."""

    def kinds_in(self, position: P) -> dict[str, Text]:
        """`kinds`, under the names that this table gave to its own pieces."""
        return self.kinds

    @abstractmethod
    def zones(self, players: tuple[str, ...]) -> dict[str, Text]:
        """The zones that the camera needs, by folded name, each with its label."""

    @abstractmethod
    def propose(self, position: P, memory: M, seen: Sighting) -> Iterable[Candidate[M]]:
        """Candidates for the next action. A half-finished move has none."""

    @abstractmethod
    def difference(self, position: P, seen: Sighting) -> Text | None:
        """How the visible table differs from the position, in public facts."""

    @abstractmethod
    def remember(self, position: P, memory: M, seen: Sighting) -> M:
        """The memory once the picture has been explained as far as it can be."""


class Heat(Struct, frozen=True):
    """Where a game of speed stands, as far as the judge of captures needs to know."""

    round: int
    stage: Literal["idle", "ready", "open"]
    """`ready` awaits the roll, and `open` follows it."""
    buzz_first: bool
    animals: tuple[str, ...]
    racers: tuple[str, ...]
    held: dict[str, str]
    """Each captured animal's holder."""
    closer: str
    """Who ends the round by holding their buzzer."""


class Race(ABC, Generic[P]):
    """A game in which the fastest hand wins, so that buzzers, pads and dice serve it."""

    @abstractmethod
    def heat(self, position: P) -> Heat: ...

    @abstractmethod
    def roll(self, white: int, black: int) -> Action: ...

    @abstractmethod
    def capture(self, player: str, animal: str) -> Action: ...

    @abstractmethod
    def drop(self, player: str, animal: str) -> Action: ...

    @abstractmethod
    def end(self) -> Action: ...

    @abstractmethod
    def label(self, animal: str) -> Text | str: ...

"""Games in which a turn's end cannot be seen, so that one tap or buzz has to tell it."""

from abc import abstractmethod
from typing import TypeVar

from companion.engine.actions import Move
from companion.engine.senses import CameraModel
from vision.sighting import Sighting

P = TypeVar("P")
M = TypeVar("M")


class Attended(Sighting, frozen=True):
    """A sighting at a table where someone can say that a turn is over."""

    ended: str | None = None
    """The player who has said that their turn is over."""


def turn_ended(seen: Sighting, player: str) -> bool | None:
    """Whether the player has ended their turn. `None` where nobody can, as in a video."""
    return seen.ended == player if isinstance(seen, Attended) else None


class TurnCameraModel(CameraModel[P, M]):
    """The tap is held back from the journal: `propose` offers it once the turn is accounted for."""

    reminders: frozenset[str] = frozenset()
    """Rules about forgotten things. Their fouls keep a held End turn; any other foul drops it."""

    @abstractmethod
    def ending(self, position: P) -> Move | None:
        """The action that would end the turn that is being played."""

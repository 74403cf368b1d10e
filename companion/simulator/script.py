"""What a simulated game is made of: beats, each a short stretch of time at the table."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from companion.simulator.scene import Scene


class Beat(Struct, frozen=True):
    """The scene has just been changed. Then come the lines and the tap, and then time passes."""

    seconds: float
    lines: tuple[tuple[str, float], ...] = ()
    """What the board says, less its stamp, and how many seconds ago each thing happened."""
    tap: dict[str, Any] | None = None
    actions: int | None = None
    """How many actions the referee should have by the end: the players wait for a slow one."""
    foul: bool = False
    """The players wait for the referee to call it."""


class Script(ABC):
    """Players who get through a whole game, with one foul."""

    header: dict[str, Any]
    scene: Scene

    def lesson(self) -> Scene | None:
        """A table from which the camera is taught the pieces, if it needs to know them."""
        return None

    @abstractmethod
    def play(self) -> Iterator[Beat]: ...

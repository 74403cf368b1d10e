"""What a game gives the simulator, as `CAST` in the game's `simulator/cast.py`."""

import random
from collections.abc import Callable, Sequence

from companion.simulator.scene import Thing
from companion.simulator.script import Script

NAMES = ("red", "blue", "green", "gold")


class Cast:
    """A game's simulated players, and the pieces that a simulated owner lays out for teaching."""

    sizes = (2, 3, 4)
    """The numbers of players that it can seat."""

    def __init__(self, script: Callable[..., Script], fouls: Sequence[str]) -> None:
        self.script = script
        """Takes players, a seed, whether they are messy, and fouls. With none, it is the demo."""
        self.fouls = fouls

    def messy(self, seed: int) -> Script:
        return self.script(NAMES[: self.sizes[seed % len(self.sizes)]], seed, True, self.fouls)

    def pieces(
        self, script: Script, kind: str, angles: Sequence[int], chance: random.Random
    ) -> list[Thing]:
        """A piece of a taught kind for each angle, out of the box and not yet placed."""
        return [Thing(kind, (0, 0), angle) for angle in angles]

    def has_face(self, kind: str, face: str) -> bool:
        """Whether a piece that shows `kind` can be turned to show `face`."""
        return False

    def printed_on(self, piece: Thing) -> Sequence[Thing]:
        """The pictures on a piece that the camera reads as pieces of their own."""
        return ()

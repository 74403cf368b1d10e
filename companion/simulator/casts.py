"""The simulated players of each game."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from companion.games.farms_race.simulator import script as farms_race
from companion.games.ovni.simulator import script as ovni
from companion.games.reflex_capture.simulator import script as reflex_capture
from companion.games.ufo_farmer.simulator import script as ufo_farmer
from companion.simulator.script import Script

NAMES = ("red", "blue", "green", "gold")


class Cast(Struct, frozen=True):
    script: Callable[..., Script]
    """Takes players, a seed, whether they are messy, and fouls. With none of them, it is a demo."""
    fouls: Sequence[str]
    sizes: tuple[int, ...] = (2, 3, 4)
    """The numbers of players that it can seat."""

    def messy(self, seed: int) -> Script:
        return self.script(NAMES[: self.sizes[seed % len(self.sizes)]], seed, True, self.fouls)


CASTS = {
    "ufo-farmer": Cast(ufo_farmer.UfoScript, ufo_farmer.FOULS),
    "reflex-capture": Cast(reflex_capture.CaptureScript, reflex_capture.FOULS),
    "ovni": Cast(ovni.OvniScript, ovni.FOULS),
    "farms-race": Cast(farms_race.FarmsScript, farms_race.FOULS),
}

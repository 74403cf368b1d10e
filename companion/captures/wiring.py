"""Which buzzer is whose, which pad is which animal's, and the pads' thresholds."""

from __future__ import annotations

from msgspec import Struct
from msgspec.structs import replace

from calibration.pads import Threshold

FORMAT = 1


class Wiring(Struct, frozen=True):
    format: int = FORMAT
    buzzers: tuple[int, ...] = (1, 2, 3, 4, 5, 6, 7, 8)
    """The board's number for each seat's buzzer."""
    pads: tuple[int, ...] = (1, 2, 3, 4, 5, 6)
    """The board's number for each animal's pad."""
    thresholds: dict[int, Threshold] = {}
    """By the board's number. A pad without one is a switch."""

    def seated(self, seat: int, buzzer: int) -> Wiring:
        return replace(self, buzzers=_placed(self.buzzers, seat, buzzer))

    def named(self, animal: int, pad: int) -> Wiring:
        return replace(self, pads=_placed(self.pads, animal, pad))


def served(inputs: tuple[int, ...], number: int, names: tuple[str, ...]) -> str | None:
    """The player or animal that the board's input stands for, if the game has one."""
    return dict(zip(inputs, names, strict=False)).get(number)


def _placed(inputs: tuple[int, ...], place: int, number: int) -> tuple[int, ...]:
    """Whoever had that input gets the one that is set free, so that none serves two."""
    swap = {number: inputs[place], inputs[place]: number}
    return tuple(swap.get(n, n) for n in inputs)

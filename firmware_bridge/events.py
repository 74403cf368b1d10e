"""What a board reports, with its time. Plain values, so that importing them needs no port."""

from msgspec import Struct


class Stamp(Struct, frozen=True):
    """When something happened."""

    clock: str
    """Names one unbroken run of one clock. A board that restarts gets a new name."""
    micros: int
    """That clock's reading. It never wraps, and alone orders stamps that share a `clock`."""
    at: float
    """The same moment on the host's clock, in seconds, as well as it can be told."""
    arrived: float
    """When the host heard of it, on the host's clock."""
    blur: int = 0
    """Stamps of one clock that are no more than the larger blur apart (µs) cannot be ordered."""
    slack: float = 0.0
    """How far off `at` may be, either way, in seconds."""


class Buzz(Struct, frozen=True):
    seat: int
    stamp: Stamp


class Hold(Struct, frozen=True):
    """A buzzer has been kept down since its `Buzz`."""

    seat: int
    stamp: Stamp


class Lift(Struct, frozen=True):
    pad: int
    stamp: Stamp


class PutBack(Struct, frozen=True):
    pad: int
    stamp: Stamp


class Dice(Struct, frozen=True):
    white: int
    black: int
    stamp: Stamp


class Lost(Struct, frozen=True):
    """Events may be missing between the host times `since` and `stamp.at`."""

    since: float
    stamp: Stamp
    certain: bool = True
    """The board's count says so. Otherwise the board was merely out of reach."""


Event = Buzz | Hold | Lift | PutBack | Dice | Lost

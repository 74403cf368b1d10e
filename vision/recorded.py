"""A camera's frames as they are kept in a recording. Plain values, which need no OpenCV."""

from msgspec import Struct

from calibration.zones import Zones


class Patch(Struct, frozen=True, array_like=True):
    """A rectangle of the picture in which something has changed, by its top left corner."""

    x: int
    y: int
    jpeg: bytes
    blocks: bytes | None = None
    """A bit for each square of 16 pixels, row by row: whether it is to be used. None is all."""


class View(Struct, frozen=True):
    """The part of the camera's picture that is recorded. Zones are in that part's pixels."""

    width: int
    height: int
    zones: Zones


class Frame(Struct, frozen=True):
    """How the picture differs from the frame before it."""

    take: int
    """The `Task.take` that it was recorded for."""
    seconds: float
    patches: tuple[Patch, ...] = ()
    view: View | None = None
    """Set when watching starts afresh. The patches then cover all of it."""

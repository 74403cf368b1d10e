"""What passes between a camera's process and the referee."""

from pathlib import Path

from msgspec import Struct

from basics.text import Text
from calibration.plane import Plane, Size
from calibration.zones import Point, Zones
from vision.sighting import NO_READERS, Readers


class Task(Struct, frozen=True):
    """What to look for."""

    name: str = ""
    """Another name starts the watching afresh."""
    zones: Zones = Zones({})
    """In fractions of the picture's width and height."""
    pieces: Path | None = None
    edition: int = 0
    """Rises when the pieces' file has been improved, which need not interrupt the watching."""
    plane: Plane | None = None
    """To be kept true when the camera moves."""
    take: int = 0
    """Unless it is 0, the frames are sent too, marked with this number, to be recorded."""
    mirrored: bool = False
    """The camera gives a mirror image, which is turned back before anything looks at it."""
    readers: Readers = NO_READERS


class Orders(Struct, frozen=True):
    task: Task
    preview: bool
    snapshot: bool
    look_again: tuple[Point, ...] = ()


class Ready(Struct, frozen=True):
    """There is a frame of this size. It is answered with `Orders`."""

    size: Size


class WantsFrame(Struct, frozen=True):
    """From the process of a phone's camera. It is answered with a `PhoneFrame`, or None."""

    with_picture: bool
    """The process has no picture yet, so it is of no use to say that nothing has changed."""


class PhoneFrame(Struct, frozen=True):
    taken: float
    """On the referee's clock."""
    jpeg: bytes = b""
    """Empty if the picture is as it was."""
    turns: int = 0
    """The quarter turns, clockwise, that bring it back to how the table was set up."""


class Shot(Struct, frozen=True):
    jpeg: bytes
    taken: float
    """On the referee's clock."""
    whole: bool = False


class Mended(Struct, frozen=True):
    old: Plane
    new: Plane


class Trouble(Struct, frozen=True):
    text: Text
    final: bool = False

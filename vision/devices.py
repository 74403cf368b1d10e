"""The cameras that are plugged into this machine, listed without opening them."""

import re
import shutil
import subprocess
import sys

from msgspec import Struct

from basics.errors import BadInput
from basics.text import t

PI_CAMERA = re.compile(r"picamera(?::(\d))?")
LISTING = 10  # seconds

# A Pi shows the parts of its own video chip as cameras, which open and give no pictures.
_PI_PARTS = ("bcm2835", "unicam", "rp1-cfe", "pispbe", "rpivid", "rpi-hevc")

# As in: 'SRGGB10_CSI2P' : 640x480 [206.65 fps - (1000, 752)/1280x960 crop]
_PI_MODE = re.compile(r"(?:'\D+(\d+)\w*' : )?(\d+)x(\d+) \[([\d.]+) fps - \(.*?\)/(\d+)x(\d+) crop")


class Device(Struct, frozen=True):
    source: str
    name: str


class Mode(Struct, frozen=True):
    """One of the ways in which a Pi camera's sensor can be read."""

    width: int
    height: int
    bits: int
    rate: float
    view: int
    """How many of the sensor's own pixels it covers."""

    @property
    def pixels(self) -> int:
        return self.width * self.height


def is_file(source: str) -> bool:
    return not (is_local(source) or "://" in source or source.startswith("/dev/"))


def is_local(source: str) -> bool:
    """A webcam's number, or a Pi's ribbon camera."""
    return source.isdecimal() or bool(PI_CAMERA.fullmatch(source))


def attached() -> list[Device]:
    return [*pi_cameras(), *webcams()]


def backend() -> int:
    """Each of OpenCV's backends numbers the cameras its own way, so one both lists and opens.

    The headless wheel for Windows is built without Media Foundation, and has only DirectShow.
    """
    import cv2

    native = {"linux": cv2.CAP_V4L2, "darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_DSHOW}
    return int(native.get(sys.platform, cv2.CAP_ANY))


def webcams() -> list[Device]:
    try:
        from cv2_enumerate_cameras import enumerate_cameras

        found = sorted(enumerate_cameras(backend()), key=lambda camera: camera.index)
    except (ImportError, OSError, RuntimeError):  # they can still be opened by number
        return []
    named = [Device(str(c.index), c.name or str(c.index)) for c in found]
    return [device for device in named if not device.name.startswith(_PI_PARTS)]


def where_now(source: str, name: str) -> str:
    """A webcam that is plugged in again may get another number, and another camera its old one."""
    if not (name and source.isdecimal() and (plugged := webcams())):
        return source
    numbers = [device.source for device in plugged if device.name == name]
    if not numbers:
        raise BadInput(t("{name} is not plugged in.", name=name))
    return source if source in numbers else numbers[0]


def pi_program() -> str | None:
    return shutil.which("rpicam-vid") or shutil.which("libcamera-vid")


def pi_cameras() -> list[Device]:
    listed = _pi_listing().items()
    return [Device(f"picamera:{n}", f"Raspberry Pi {about.split()[0]}") for n, about in listed]


def pi_modes(number: str) -> list[Mode]:
    modes, bits = [], 0
    for depth, width, height, rate, across, down in _PI_MODE.findall(_pi_listing().get(number, "")):
        bits = int(depth or bits)  # it is given once, for the modes that follow
        modes.append(Mode(int(width), int(height), bits, float(rate), int(across) * int(down)))
    return modes


def _pi_listing() -> dict[str, str]:
    """What the Pi's camera program says of each camera, by its number."""
    if (program := pi_program()) is None:
        return {}
    try:
        listed = subprocess.run([program, "--list-cameras"], capture_output=True, timeout=LISTING)
    except (OSError, subprocess.TimeoutExpired):
        return {}
    _, *parts = re.split(r"(?m)^(\d) : (?=\S)", listed.stdout.decode(errors="replace"))
    return dict(zip(parts[::2], parts[1::2], strict=True))

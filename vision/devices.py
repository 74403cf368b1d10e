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


class Device(Struct, frozen=True):
    source: str
    name: str


def is_file(source: str) -> bool:
    return not (is_local(source) or "://" in source or source.startswith("/dev/"))


def is_local(source: str) -> bool:
    """A webcam's number, or a Pi's ribbon camera."""
    return source.isdecimal() or bool(PI_CAMERA.fullmatch(source))


def attached() -> list[Device]:
    return [*pi_cameras(), *webcams()]


def backend(platform: str = sys.platform) -> int:
    """Each of OpenCV's backends numbers the cameras its own way, so one both lists and opens."""
    import cv2

    native = {"linux": cv2.CAP_V4L2, "darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_MSMF}
    return int(native.get(platform, cv2.CAP_ANY))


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
    if (program := pi_program()) is None:
        return []
    try:
        listed = subprocess.run([program, "--list-cameras"], capture_output=True, timeout=LISTING)
    except (OSError, subprocess.TimeoutExpired):
        return []
    found = re.findall(r"^(\d) : (\S+)", listed.stdout.decode(errors="replace"), re.MULTILINE)
    return [Device(f"picamera:{number}", f"Raspberry Pi {sensor}") for number, sensor in found]

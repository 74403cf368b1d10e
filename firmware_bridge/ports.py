"""Finding and opening serial ports, with the cure for each way in which that fails."""

import errno
import re

import serial
from serial.tools.list_ports import comports

from basics.errors import BadInput
from basics.text import Text, t
from firmware_bridge.protocol import BAUD

READ_TIMEOUT = 0.1  # seconds

_ARDUINO = {0x2341, 0x2A03}
_CLONE_ADAPTERS = {(0x1A86, 0x7523), (0x0403, 0x6001), (0x10C4, 0xEA60)}
_UNOS = {0x0001, 0x0043, 0x0062, 0x006A, 0x0243}  # with an ATmega328P. A Nano has a clone's adapter
_OTHER_CHIPS = {0x0058: "Nano Every", 0x0069: "Uno R4 Minima", 0x1002: "Uno R4 WiFi"}


def likely_ports() -> dict[str, str]:
    """Ports that may be an Uno or Nano, each with the USB identity that outlasts its name.

    Opening a port resets whatever is on it, so no other is ever tried unasked.
    """
    return {
        port.device: f"{port.vid}:{port.pid}:{port.serial_number}"
        for port in comports()
        if port.vid in _ARDUINO or (port.vid, port.pid) in _CLONE_ADAPTERS
    }


def other_chip(name: str) -> str | None:
    """The name of the Arduino on this port, if its USB id shows that it has no ATmega328P."""
    for port in comports():
        if port.device == name and port.vid in _ARDUINO and port.pid not in _UNOS:
            known = _OTHER_CHIPS.get(port.pid or 0)
            return f"Arduino {known}" if known else port.product or port.description
    return None


def open_port(name: str) -> serial.Serial:
    try:
        return serial.serial_for_url(
            name, BAUD, timeout=READ_TIMEOUT, write_timeout=0, exclusive=True
        )
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise BadInput(_cure(name, error)) from None


def _cure(name: str, error: Exception) -> Text:
    """On Windows, pyserial gives only the error's `repr`, with words in the user's language."""
    code, words = getattr(error, "errno", None), str(error)
    if code in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in words:
        return t(
            "The port {port} is busy: close the Arduino IDE’s serial monitor, or another referee.",
            port=name,
        )
    if code in (errno.EACCES, errno.EPERM):
        return t(
            "You may not use the port {port}: run “sudo usermod -aG dialout $USER”, "
            "then log in again.",
            port=name,
        )
    if code == errno.ENOENT or "FileNotFoundError" in words:
        return t(
            "There is no port {port}: plug the board in and, if its port vanishes on Linux, "
            "run “sudo apt remove brltty”.",
            port=name,
        )
    why = re.sub(r"^.*\[Errno -?\d+\] |^.*?\(\d+, ['\"]|['\"](, \w+)*\)$", "", words)
    return t("Cannot open the port {port}: {why}.", port=name, why=why.rstrip("."))

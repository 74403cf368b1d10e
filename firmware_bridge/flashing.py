"""Compiles the sketch and uploads it to an Uno or Nano."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from basics.errors import BadInput
from basics.text import Text, t
from firmware_bridge import ports

FIRMWARE = Path(__file__).with_name("firmware")
SKETCH = FIRMWARE / "referee_board" / "referee_board.ino"
UPLOAD_BAUDS = (115_200, 57_600)  # an Uno or new Nano, then a Nano with the old bootloader
TIMEOUT = 90  # seconds
RIGHT_BOARDS = t("Use an Uno R3, a classic Nano, or a clone of either.")

_INSTALL = {
    "darwin": "brew tap osx-cross/avr && brew install avr-gcc avrdude",
    "win32": "winget install ZakKemble.avr-gcc AVRDudes.AVRDUDE",
    "linux": "sudo apt install gcc-avr avr-libc avrdude",
}


def build(folder: Path) -> Path:
    """The compiled sketch, as an ELF file in `folder`."""
    binary = folder / "referee_board.elf"
    flags = ["-mmcu=atmega328p", "-O2", "-Wall", "-Wextra"]
    if failure := _run(["avr-g++", *flags, str(FIRMWARE / "main.cpp"), "-o", str(binary)]):
        raise BadInput(t("The sketch did not compile: {why} {cure}", why=failure, cure=_cure()))
    return binary


def flash(port: str) -> None:
    ports.open_port(port).close()  # a busy or forbidden port gets its own cure
    with tempfile.TemporaryDirectory() as folder:
        binary = build(Path(folder))
        if failure := _run(["avr-objcopy", "-O", "ihex", binary.name, "board.hex"], folder):
            raise BadInput(t("The sketch did not compile: {why} {cure}", why=failure, cure=_cure()))
        for baud in UPLOAD_BAUDS:
            upload = ["avrdude", "-p", "m328p", "-c", "arduino", "-P", port, "-b", str(baud), "-D"]
            if not (failure := _run([*upload, "-U", "flash:w:board.hex:i"], folder)):
                return
    raise BadInput(t("No Uno or Nano answered on {port}: {why}", port=port, why=failure or ""))


def require_tools() -> None:
    if missing := tuple(n for n in ("avr-g++", "avr-objcopy", "avrdude") if not shutil.which(n)):
        raise BadInput(t("Flashing needs {tools}. {cure}", tools=missing, cure=_cure()))


def require_right_chip(port: str) -> None:
    if name := ports.other_chip(port):
        raise BadInput(t("{cause} {cure}", cause=wrong_chip(name, port), cure=RIGHT_BOARDS))


def wrong_chip(name: str, port: str) -> Text:
    return t(
        "The board on {port} ({name}) has another chip than the ATmega328P, "
        "for which the referee’s sketch is written.",
        port=port,
        name=name,
    )


def only_board() -> str:
    """A board with another chip counts only if there is no other, so that it can be named."""
    found = tuple(ports.likely_ports())
    found = tuple(port for port in found if not ports.other_chip(port)) or found
    if not found:
        raise BadInput(t("No board found: plug in an Uno or Nano, or name its port with --serial."))
    if len(found) > 1:
        raise BadInput(t("There are boards on {ports}: choose one with --serial.", ports=found))
    return found[0]


def _cure() -> Text:
    return t(
        "Run “{command}”, or open {sketch} in the Arduino IDE and upload it from there.",
        command=_INSTALL.get(sys.platform, _INSTALL["linux"]),
        sketch=str(SKETCH),
    )


def _run(command: list[str], folder: str | None = None) -> str | None:
    """The program's own word on why it failed, if it did."""
    try:
        done = subprocess.run(
            command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=TIMEOUT
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    lines = done.stderr.strip().splitlines() or [f"exit {done.returncode}"]
    return next((x for x in lines if "error" in x), lines[-1]) if done.returncode else None

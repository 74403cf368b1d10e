"""The referee as a systemd service that starts at boot. Only `_as_root` changes the system."""

import getpass
import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from basics.errors import BadInput
from basics.text import t
from companion.machine import espeak

NAME = "table-referee"
ROOT = Path("/")
GROUPS = ("dialout", "video")
SETTLE = 8.0  # seconds in which a service that cannot start has shown it, even on a Pi

_UNIT = """\
[Unit]
Description=Table Referee
After=network.target
StartLimitIntervalSec=0

[Service]
User={user}
SupplementaryGroups={groups}
ExecStart={command}
Environment=PYTHONUNBUFFERED=1 {language}
Restart=always
RestartSec=5
AmbientCapabilities=CAP_NET_BIND_SERVICE
NoNewPrivileges=yes

[Install]
WantedBy=multi-user.target
"""


def unit_file() -> Path:
    return ROOT / "etc/systemd/system" / f"{NAME}.service"


def require_systemd() -> None:
    if not (ROOT / "run/systemd/system").is_dir():
        raise BadInput(t("A service needs Linux with systemd, such as Raspberry Pi OS."))
    if os.geteuid() == 0 and os.environ.get("SUDO_USER", "root") != "root":
        raise BadInput(t("Run this without sudo, so that the games stay yours. It asks by itself."))


def install(arguments: list[str], language: str) -> None:
    """Runs `referee` with these arguments from now on, as the present user."""
    import grp  # not on Windows

    present = {group.gr_name for group in grp.getgrall()}
    unit = _UNIT.format(
        user=getpass.getuser(),
        groups=" ".join(group for group in GROUPS if group in present),
        command=" ".join(map(_quoted, [sys.executable, "-m", "web", *arguments, "--no-secrets"])),
        language=f"LANGUAGE={language}",
    )
    _as_root("tee", str(unit_file()), given=unit)
    _as_root("systemctl", "daemon-reload")
    _as_root("systemctl", "enable", "--now", NAME)
    if not espeak.installed():
        with suppress(BadInput):  # phones have voices of their own, and `doctor` tells of it
            _as_root("apt-get", "install", "-y", espeak.PROGRAM)
    time.sleep(SETTLE)
    if not running():
        raise BadInput(
            t("The service does not stay up. See why with: journalctl -eu {name}", name=NAME)
        )


def stop() -> None:
    if unit_file().exists():
        _as_root("systemctl", "stop", NAME)


def remove() -> None:
    if not unit_file().exists():
        raise BadInput(t("The service is not installed."))
    _as_root("systemctl", "disable", "--now", NAME)
    _as_root("rm", str(unit_file()))
    _as_root("systemctl", "daemon-reload")


def installed_port() -> int | None:
    port = installed_option("--port")
    return int(port) if port and port.isdecimal() else None


def installed_option(option: str) -> str | None:
    """The value that the service gives `serve` for this option."""
    with suppress(OSError):
        if found := re.search(rf'"{option}" "((?:[^"\\]|\\.)*)"', unit_file().read_text()):
            return re.sub(r"\\.|%%|\$\$", lambda special: special[0][1], found[1])
    return None


def prints_to_the_log() -> bool:
    """Whether standard output is the system's log, which systemd names in `JOURNAL_STREAM`.

    A desktop's terminal may inherit that variable, so its being set says nothing.
    """
    with suppress(OSError, ValueError):
        output = os.fstat(sys.stdout.fileno())
        return os.environ.get("JOURNAL_STREAM") == f"{output.st_dev}:{output.st_ino}"
    return False


def running() -> bool:
    """And has not had to be restarted: one that keeps failing looks active half the time."""
    asked = ["systemctl", "show", NAME, "--property=ActiveState,NRestarts"]
    shown = subprocess.run(asked, capture_output=True, text=True).stdout
    return {"ActiveState=active", "NRestarts=0"} <= {*shown.split()}


def _quoted(word: str) -> str:
    """In a unit, `%` and `$` would be expanded."""
    if not word.isprintable():
        raise BadInput(t("The name {name} holds a control character.", name=ascii(word)))
    for special, plain in (("\\", "\\\\"), ('"', '\\"'), ("%", "%%"), ("$", "$$")):
        word = word.replace(special, plain)
    return f'"{word}"'


def _as_root(*command: str, given: str = "") -> None:
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    try:
        subprocess.run(
            [*sudo, *command], input=given.encode(), stdout=subprocess.DEVNULL, check=True
        )
    except (OSError, subprocess.CalledProcessError):
        raise BadInput(t("“{command}” failed.", command=" ".join([*sudo, *command]))) from None

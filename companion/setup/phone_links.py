"""The secret links by which phones become cameras, and which phone holds each.

They are kept in a folder that only its owner can read, and that no backup takes.
"""

import hmac
import secrets
import threading
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from basics.errors import BadInput, Newer
from basics.files import write_whole
from basics.text import t
from companion.setup.settings import Role
from vision.turning import Attitude

FORMAT = 1
FOLDER = "phone-camera"


class Phone(Struct, frozen=True):
    browser: str
    """A random name that its browser keeps."""
    address: str
    name: str
    """What the table's calibration knows it by."""
    attitude: Attitude = Attitude()


class Link(Struct, frozen=True):
    secret: str = ""
    """Empty once it has been withdrawn."""
    taken: bool = False
    phone: Phone | None = None
    """The phone that holds the link, or else the last one, whose calibration may still fit."""


class _Stored(Struct, frozen=True):
    format: int = FORMAT
    port: int | None = None
    """The last one used, where a phone will look again after a restart."""
    links: dict[Role, Link] = {}


class PhoneLinks:
    def __init__(self, data: Path) -> None:
        self.folder, self._lock = data / FOLDER, threading.RLock()
        self._file, self._now = self.folder / "links.json", _Stored()
        with suppress(OSError, msgspec.DecodeError):  # if it is damaged, the phone scans a new code
            self._now = msgspec.json.decode(self._file.read_bytes(), type=_Stored)
        if self._now.format > FORMAT:
            raise Newer().within(str(self._file))

    @property
    def port(self) -> int | None:
        return self._now.port

    def use_port(self, port: int) -> None:
        with self._lock:
            self._keep(replace(self._now, port=port))

    def of(self, role: Role) -> Link:
        return self._now.links.get(role, Link())

    def role_of(self, secret: str) -> Role | None:
        given = secret.encode(errors="replace")
        for role, link in self._now.links.items():
            if link.secret and hmac.compare_digest(link.secret.encode(), given):
                return role
        return None

    def offer(self, role: Role) -> Link:
        with self._lock:
            if not self.of(role).secret:
                self.change(role, secret=secrets.token_hex(12))
            return self.of(role)

    def withdraw(self, role: Role) -> None:
        self.change(role, secret="", taken=False)

    def change(self, role: Role, **changes: object) -> None:
        with self._lock:
            if (link := replace(self.of(role), **changes)) != self.of(role):
                self._keep(replace(self._now, links=self._now.links | {role: link}))

    def _keep(self, stored: _Stored) -> None:
        if stored == self._now:
            return
        try:
            self.folder.mkdir(mode=0o700, exist_ok=True)
            write_whole(self._file, msgspec.json.encode(stored))
            self._file.chmod(0o600)
        except OSError as error:
            why = (error.strerror or str(error)).lower()
            raise BadInput(
                t("Cannot write {file}: {why}.", file=str(self._file), why=why)
            ) from None
        self._now = stored

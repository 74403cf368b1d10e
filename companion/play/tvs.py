"""Pairing a TV: it shows a short code, the host types that in, and the TV's long token is good."""

import secrets
import threading
from collections.abc import Callable
from hashlib import sha256

import msgspec
from msgspec import Struct

from basics import clock
from basics.errors import BadInput
from basics.text import t
from companion.storage.journal import Journal

FORMAT = 1
SETTING = "tvs"
DIGITS = 6
CODE_LIFE = 10 * 60  # seconds
MAX_PAIRED = 32
MAX_WAITING = 256
MAX_WAITING_AT_AN_ADDRESS = 8


class Tv(Struct, frozen=True):
    id: str
    """A digest of its token. The token itself is kept only by the TV."""
    number: int
    address: str
    paired: float
    """Unix time."""


class _Stored(Struct, frozen=True):
    format: int = FORMAT
    tvs: tuple[Tv, ...] = ()


class _Waiting(Struct, frozen=True):
    id: str
    address: str
    since: float


class Tvs:
    def __init__(self, journal: Journal, now: Callable[[], float] = clock.now) -> None:
        self._journal, self.now = journal, now
        self._lock = threading.Lock()
        self._waiting: dict[str, _Waiting] = {}
        """By code, oldest first."""
        self.paired = msgspec.convert(journal.setting(SETTING, FORMAT) or {}, _Stored).tvs

    def is_paired(self, token: str) -> bool:
        return bool(token) and _digest(token) in {tv.id for tv in self.paired}

    def code_of(self, token: str) -> str | None:
        """The code that this TV shows, until it has expired or been typed in."""
        with self._lock:
            self._drop_expired()
            id = _digest(token)
            return next((code for code, tv in self._waiting.items() if tv.id == id), None)

    def greet(self, address: str) -> tuple[str, str]:
        """A new token and its code. One address cannot crowd out the codes of another."""
        token = secrets.token_urlsafe(32)
        with self._lock:
            self._drop_expired()
            own = [code for code, tv in self._waiting.items() if tv.address == address]
            if len(own) >= MAX_WAITING_AT_AN_ADDRESS:
                del self._waiting[own[0]]
            elif len(self._waiting) >= MAX_WAITING:
                del self._waiting[next(iter(self._waiting))]
            while (code := f"{secrets.randbelow(10**DIGITS):0{DIGITS}}") in self._waiting:
                pass
            self._waiting[code] = _Waiting(_digest(token), address, self.now())
        return token, code

    def pair(self, typed: str) -> Tv:
        code = "".join(letter for letter in typed if letter.isalnum())
        with self._lock:
            self._drop_expired()
            if (waiting := self._waiting.get(code)) is None:
                raise BadInput(t("No TV shows that code. Type the six digits that it shows now."))
            if len(self.paired) >= MAX_PAIRED:
                raise BadInput(t("{n} TVs are connected: disconnect one first.", n=MAX_PAIRED))
            number = 1 + max((tv.number for tv in self.paired), default=0)
            tv = Tv(waiting.id, number, waiting.address, self._journal.now())
            self._keep((*self.paired, tv))
            del self._waiting[code]
            return tv

    def withdraw(self, id: str) -> None:
        with self._lock:
            self._keep(tuple(tv for tv in self.paired if tv.id != id))

    def _drop_expired(self) -> None:
        oldest = self.now() - CODE_LIFE
        self._waiting = {code: tv for code, tv in self._waiting.items() if tv.since > oldest}

    def _keep(self, tvs: tuple[Tv, ...]) -> None:
        self._journal.set_setting(SETTING, msgspec.to_builtins(_Stored(FORMAT, tvs)))
        self.paired = tvs


def _digest(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()

"""Keeps one device without the host's key from crowding out the rest."""

import threading
from collections.abc import Callable

from flask import request

from basics.text import t
from web.access import Refused, require_host

BURST = 1000  # requests
A_SECOND = 50
MAX_ADDRESSES = 1000


class RateLimit:
    def __init__(self, clock: Callable[[], float], burst: int = 0, a_second: float = 0) -> None:
        self._clock, self._own = clock, (burst, a_second)
        self._lock = threading.Lock()
        self._clear_at: dict[str | None, float] = {}
        """When each address will have its whole burst again."""

    def check(self) -> None:
        try:
            require_host()
        except Refused:
            if request.endpoint != "static":
                self.count(request.remote_addr)

    def count(self, address: str | None) -> None:
        if not self._allows(address):
            raise Refused(429, t("Too many requests: wait a moment.")) from None

    def _allows(self, address: str | None) -> bool:
        burst, a_second = self._own[0] or BURST, self._own[1] or A_SECOND
        with self._lock:
            now = self._clock()
            owed = max(0, self._clear_at.pop(address, now) - now)
            allowed = owed < burst / a_second
            self._clear_at[address] = now + owed + allowed / a_second
            if len(self._clear_at) > MAX_ADDRESSES:
                del self._clear_at[next(iter(self._clear_at))]
            return allowed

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
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._clear_at: dict[str | None, float] = {}
        """When each address will have its whole burst again."""

    def check(self) -> None:
        try:
            require_host()
        except Refused:
            if request.endpoint != "static" and not self._allows(request.remote_addr):
                raise Refused(429, t("Too many requests: wait a moment.")) from None

    def _allows(self, address: str | None) -> bool:
        with self._lock:
            now = self._clock()
            owed = max(0, self._clear_at.pop(address, now) - now)
            allowed = owed < BURST / A_SECOND
            self._clear_at[address] = now + owed + allowed / A_SECOND
            if len(self._clear_at) > MAX_ADDRESSES:
                del self._clear_at[next(iter(self._clear_at))]
            return allowed

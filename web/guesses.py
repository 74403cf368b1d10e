"""Slows down the guessing of the host's key, address by address."""

import threading
from collections.abc import Callable

ALLOWED = 20  # different wrong keys…
WINDOW = 60.0  # …in this many seconds


class Guesses:
    """A stale cookie is one guess, however often it is sent.

    An address that has shown the key is never locked out of using it, so another site cannot
    lock the host out by making the host's own browser guess.
    """

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._wrong: dict[str, dict[int, float]] = {}
        self._proven: set[str] = set()

    def allows(self, address: str, guess: str, right: bool) -> bool:
        """Whether this address may learn how its guess went."""
        with self._lock:
            if right and address in self._proven:
                return True
            now = self._clock()
            recent = {g: at for g, at in self._wrong.get(address, {}).items() if now - at < WINDOW}
            if len(recent) >= ALLOWED:
                return not right and hash(guess) in recent
            if right:
                self._proven.add(address)
            else:
                self._wrong[address] = {hash(guess): now} | recent
            return True

"""One process at a time runs the games of a data folder."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from basics.errors import BadInput
from basics.text import t
from companion.storage.database import cannot_keep, require_writable

FILE_NAME = "referee.lock"

_locks: dict[Path, sqlite3.Connection] = {}
_holders = Counter[Path]()


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """By SQLite's lock on an empty file: it works on every system, and ends with the process."""
    place = folder.resolve()
    if place not in _locks:
        _locks[place] = _locked(folder)
    _holders[place] += 1
    try:
        yield
    finally:
        _holders[place] -= 1
        if not _holders[place]:
            _locks.pop(place).close()


def _locked(folder: Path) -> sqlite3.Connection:
    file = folder / FILE_NAME
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        require_writable(file)
        lock = sqlite3.connect(file, timeout=1, check_same_thread=False)
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except (OSError, sqlite3.Error) as error:
        if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
            raise cannot_keep(file, error) from None
        raise BadInput(
            t(
                "Another referee is using {folder}: stop it, or choose another folder with --data.",
                folder=str(folder),
            )
        ) from None
    return lock

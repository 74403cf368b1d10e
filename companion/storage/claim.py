"""One process at a time runs the games of a data folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from basics.errors import BadInput
from basics.text import t
from companion.storage.database import cannot_keep, require_writable

FILE_NAME = "referee.lock"


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """The lock ends with the process, and one process may take it more than once."""
    file = folder / FILE_NAME
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        require_writable(file)
        held = FileLock(file.resolve(), 1, thread_local=False, is_singleton=True).acquire()
    except Timeout:
        raise BadInput(
            t(
                "Another referee is using {folder}: stop it, or choose another folder with --data.",
                folder=str(folder),
            )
        ) from None
    except OSError as error:
        raise cannot_keep(file, error) from None
    with held:
        yield

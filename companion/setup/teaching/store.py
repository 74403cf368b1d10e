"""Keeps each game's unfinished teaching in the data folder, until it is learned or dropped."""

from __future__ import annotations

import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from companion.setup.teaching import draft
from companion.setup.teaching.draft import Draft

if TYPE_CHECKING:
    from vision.pictures import Picture


class Teaching:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._closed = False
        self.before: dict[str, Picture] = {}
        """By game, the table when the page was opened. It is never stored or shown."""

    def begun(self, game: str) -> bool:
        return self._file(game).exists()

    def draft(self, game: str) -> Draft:
        with self._lock:
            return draft.load(self._file(game))

    def change(self, game: str, edit: Callable[[Draft], Draft]) -> None:
        with self._lock:
            edited = edit(draft.load(self._file(game)))
            if not edited.shots:
                self._file(game).unlink(missing_ok=True)
            elif not self._closed:
                draft.save(edited, self._file(game))

    def drop(self, game: str) -> None:
        with self._lock:
            self._file(game).unlink(missing_ok=True)
            self.before.pop(game, None)

    def close(self) -> None:
        """Nothing is written after this, so pictures that are erased stay erased."""
        with self._lock:
            self._closed = True
            self.before.clear()

    def _file(self, game: str) -> Path:
        """Its suffix gets it erased with the taught sets; its leading dot keeps it from backups."""
        return self._folder / f".draft-{game}.pieces"

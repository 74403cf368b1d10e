"""Each game's taught pieces in the data folder: learning them, and improving them during play."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from basics.errors import BadInput
from basics.files import write_whole
from basics.text import Text, t
from companion.rules.game import Game
from companion.rules.match import Match

if TYPE_CHECKING:
    from vision.pictures import Picture
    from vision.pieces.lessons import Label, Lesson

MOST_LESSONS = 150  # after which answers add no more, so that a set stays small and quick


class Sets:
    """OpenCV is loaded only once a set is opened."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._closed = False
        self.taught = 0
        self.improved = 0

    def close(self) -> None:
        """Nothing is written after this, so pictures that are erased stay erased."""
        with self._lock:
            self._closed = True

    def file(self, game: Game[Any]) -> Path:
        return self._folder / f"{game.id}.pieces"

    def lessons(self, game: Game[Any]) -> Sequence[Lesson]:
        from vision.pieces import storage

        return storage.load(self.file(game)).lessons if self.file(game).exists() else ()

    def warnings(self, match: Match) -> list[Text]:
        """What is amiss with the game's set, if it has one."""
        from vision.pieces import storage

        if not (file := self.file(match.game)).exists():
            return []
        try:
            pieces = storage.load(file)
            require_all(names := kinds_of(match), pieces.kinds)
        except BadInput as error:
            return [error.text]
        return [
            t(
                "To the camera, {a} and {b} look alike, so it will often ask. Teach it more of "
                "them, lower the camera, or put the kit’s stickers on them.",
                a=names.get(a, a),
                b=names.get(b, b),
            )
            for a, b in pieces.look_alikes
        ]

    def use(self, match: Match, raw: bytes) -> None:
        from vision.pieces import storage

        require_all(kinds_of(match), storage.unpack(raw).kinds)
        with self._lock:
            write_whole(self.file(match.game), raw)
            self.taught += 1

    def learn(self, match: Match, lessons: Sequence[Lesson]) -> None:
        from vision.pieces import piece_set, storage

        if not match.game.eyes:
            raise BadInput(
                t("The camera cannot follow the whole of {game} yet.", game=match.game.id)
            )
        require_all(kinds_of(match), [label.kind for lesson in lessons for label in lesson.labels])
        with self._lock:
            if not self._closed:
                storage.save(piece_set.teach(lessons), self.file(match.game))
                self.taught += 1

    def improve(self, game: Game[Any], picture: Picture, labels: Sequence[Label]) -> None:
        from vision.pieces import improving, storage

        with self._lock:
            if (
                self._closed
                or len((pieces := storage.load(self.file(game))).lessons) >= MOST_LESSONS
            ):
                return
            storage.save(improving.improved(pieces, picture, labels), self.file(game))
            self.improved += 1


def kinds_of(match: Match) -> dict[str, Text]:
    return match.game.eyes.kinds_in(match.position) if match.game.eyes else {}


def require_all(wanted: Iterable[str], taught: Sequence[str]) -> None:
    if missing := tuple(kind for kind in wanted if kind not in taught):
        raise BadInput(t("The set of pieces lacks {kinds}: teach those too.", kinds=missing))

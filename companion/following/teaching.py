"""Teaching by showing: the empty table first, then the pieces of one kind at a time."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from basics.errors import BadInput
from basics.text import t

if TYPE_CHECKING:
    from vision.pictures import Picture
    from vision.pieces.lessons import Lesson


class Teaching:
    """OpenCV is loaded only once someone teaches."""

    def __init__(self) -> None:
        self._empty: Picture | None = None
        self._lessons: dict[str, Lesson] = {}

    @property
    def begun(self) -> bool:
        return self._empty is not None

    @property
    def shown(self) -> set[str]:
        return set(self._lessons)

    def count(self, kind: str) -> int:
        return len(self._lessons[kind].labels) if kind in self._lessons else 0

    def show(self, jpeg: bytes, kind: str | None) -> None:
        """Without a kind, the table is empty."""
        from vision.pictures import decode_photo
        from vision.pieces.showing import shown

        if kind is None:
            self._empty = decode_photo(jpeg)
        elif self._empty is None:
            raise BadInput(t("Begin with the empty table."))
        else:
            self._lessons[kind] = shown(self._empty, decode_photo(jpeg), kind)

    def learn(self, kinds: tuple[str, ...], file: Path) -> None:
        from vision.pieces import piece_set, storage

        if missing := tuple(kind for kind in kinds if kind not in self._lessons):
            raise BadInput(t("The set of pieces lacks {kinds}: teach those too.", kinds=missing))
        storage.save(piece_set.teach([self._lessons[kind] for kind in kinds]), file)
        self.stop()

    def stop(self) -> None:
        self._empty, self._lessons = None, {}

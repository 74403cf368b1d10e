"""Gathers lessons in the browser: by showing a kind at a time, or by tapping pieces on photos."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import median
from typing import TYPE_CHECKING

from msgspec import Struct

from basics.errors import BadInput
from basics.text import t
from calibration.zones import Polygon
from vision.sighting import Box

if TYPE_CHECKING:
    from vision.pictures import Picture
    from vision.pieces.lessons import Lesson

MOST_LESSONS = 40  # pictures in memory
LARGEST_PHOTO = 2400  # pixels along its longer side
USUAL_PIECE = 1 / 30  # of a picture's width, until one has been tapped


class Tapped(Struct, frozen=True, forbid_unknown_fields=True):
    kind: str
    box: tuple[float, float, float, float]
    """In fractions of the photo."""


class Teaching:
    """OpenCV is loaded only once someone teaches."""

    def __init__(self) -> None:
        self.game: str | None = None
        self.empty: Picture | None = None
        self.photo: Picture | None = None
        """The one that is being tapped."""
        self.lessons: list[Lesson] = []
        self._from_elsewhere: list[Lesson] = []
        """Those in which pieces are not as large as the table's camera sees them."""
        self._photo_is_own = False

    @property
    def kinds(self) -> set[str]:
        return {label.kind for lesson in self.lessons for label in lesson.labels}

    def count(self, kind: str) -> int:
        return sum(label.kind == kind for lesson in self.lessons for label in lesson.labels)

    def show(self, game: str, picture: Picture, kind: str | None, table: Polygon) -> None:
        """Without a kind, the table is empty."""
        from vision.pieces.showing import shown

        if kind is None:
            self._begin(game)
            self.empty = picture
        elif self.empty is None or game != self.game:
            raise BadInput(t("Begin with the empty table."))
        else:
            self._add(shown(self.empty, picture, kind, table))

    def open_photo(self, game: str, picture: Picture, is_own: bool) -> None:
        from vision.networks import resized

        self._begin(game)
        self.photo = resized(picture, min(1.0, LARGEST_PHOTO / max(picture.shape)))
        self._photo_is_own = is_own

    def box_at(self, x: float, y: float, size: float | None) -> tuple[float, ...]:
        """The piece under a tap. All is in fractions of the photo, and `size` of its width."""
        from vision.pieces.showing import tapped

        photo = self._open_photo()
        height, width = photo.shape[:2]
        box = tapped(photo, x * width, y * height, max(8, (size or USUAL_PIECE) * width))
        return tuple(value / side for value, side in zip(box, (width, height) * 2, strict=True))

    def close_photo(self, pieces: Sequence[Tapped]) -> None:
        """With no pieces, the photo is dropped."""
        from vision.pieces.lessons import Label, Lesson

        photo = self._open_photo()
        if pieces:
            self._add(Lesson(photo, tuple(Label(p.kind, _pixels(p, photo)) for p in pieces)))
            self._from_elsewhere += [] if self._photo_is_own else self.lessons[-1:]
        self.photo = None
        if not self.lessons and self.empty is None:
            self.stop()

    def take_back(self) -> None:
        self.lessons = self.lessons[:-1]

    def to_learn(self, known: Sequence[Lesson], usual: float) -> list[Lesson]:
        """All the lessons at one scale. `usual` is the pixels that a piece should be across."""
        lessons = [*known, *(x for x in self.lessons if x not in self._from_elsewhere)]
        for lesson in (x for x in self.lessons if x in self._from_elsewhere):
            taught = [label for other in lessons for label in other.labels if label.kind]
            ratios = [a.size / b.size for a in taught for b in lesson.labels if a.kind == b.kind]
            own = median(label.size for label in lesson.labels)
            wanted = median(label.size for label in taught) if taught else usual
            lessons.append(lesson.scaled(min(2.0, median(ratios) if ratios else wanted / own)))
        return lessons

    def stop(self) -> None:
        self.game = self.empty = self.photo = None
        self.lessons, self._from_elsewhere = [], []

    def _begin(self, game: str) -> None:
        if game != self.game:
            self.stop()
        self.game = game

    def _add(self, lesson: Lesson) -> None:
        if len(self.lessons) >= MOST_LESSONS:
            raise BadInput(t("That is plenty of pictures. Learn these first."))
        self.lessons.append(lesson)

    def _open_photo(self) -> Picture:
        if self.photo is None:
            raise BadInput(t("Take or choose a photo first."))
        return self.photo


def _pixels(piece: Tapped, photo: Picture) -> Box:
    from vision.pieces.lessons import MIN_PIECE

    (x, y, w, h), (height, width) = piece.box, photo.shape[:2]
    left, right = (round(min(max(value, 0), 1) * width) for value in (x, x + w))
    top, bottom = (round(min(max(value, 0), 1) * height) for value in (y, y + h))
    box = left, top, right - left, bottom - top
    if min(box[2:]) < MIN_PIECE:
        raise BadInput(
            t("The box {box} is under {n} pixels across.", box=str(list(box)), n=MIN_PIECE)
        )
    return box

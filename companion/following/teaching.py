"""Gathers lessons in the browser: by showing a kind at a time, or by tapping pieces on photos."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import t
from calibration.zones import Polygon
from vision.sighting import Box

if TYPE_CHECKING:
    from vision.pictures import Picture
    from vision.pieces.lessons import Label, Lesson

MOST_LESSONS = 80  # pictures in memory
WHOLE_LESSONS = 4  # enough to learn the table from: later ones are cut down to their pieces
LARGEST_PHOTO = 2400  # pixels along its longer side
USUAL_PIECE = 1 / 30  # of a picture's width, until one has been tapped
MOST_ENLARGED = 2.0  # times
SAME_SIZE = 1.2  # times


class Tapped(Struct, frozen=True, forbid_unknown_fields=True):
    kind: str
    box: tuple[float, float, float, float]
    """In fractions of the photo."""


class Photo(Struct, frozen=True, eq=False):
    picture: Picture
    is_own: bool
    """Whether the table's camera took it."""
    moment: Hashable
    """Where the game stood then."""


class Teaching:
    """OpenCV is loaded only once someone teaches."""

    def __init__(self, folder: Path | None = None) -> None:
        self.game: str | None = None
        self.empty: Picture | None = None
        self.photo: Photo | None = None
        """The one that is being tapped."""
        self.last: Lesson | None = None
        """The pieces that were added last."""
        self._own: list[Lesson] = []
        self._from_elsewhere: list[Lesson] = []
        """Those in which pieces are not as large as the table's camera sees them."""
        self._before: tuple[list[Lesson], list[Lesson]] = [], []

    @property
    def kinds(self) -> list[str]:
        """With one entry for each piece."""
        return [x.kind for lesson in (*self._own, *self._from_elsewhere) for x in lesson.labels]

    def show(self, game: str, picture: Picture, kind: str | None, table: Polygon) -> None:
        """Without a kind, the table is empty. The pieces that were shown last may stay on it."""
        from vision.pieces.showing import shown, still_there

        if kind is None:
            self._begin(game)
            self.empty = picture
            return
        if self.empty is None or game != self.game:
            raise BadInput(t("Begin with the empty table."))
        earlier = still_there(self._own[-1], picture) if self._own else None
        new = shown(self.empty, picture, kind, table, earlier)
        stayed = earlier.labels if earlier else ()
        replaces = bool(self._own) and stayed == self._own[-1].labels
        self._remember(new)
        self._own = self._own[:-1] if replaces else self._own
        self._add_own(replace(new, labels=(*stayed, *new.labels)))

    def open_photo(self, game: str, photo: Photo) -> None:
        from vision.networks import resized

        self._begin(game)
        scale = 1.0 if photo.is_own else min(1.0, LARGEST_PHOTO / max(photo.picture.shape))
        self.photo = replace(photo, picture=resized(photo.picture, scale))

    def box_at(self, x: float, y: float, size: float | None) -> tuple[float, ...]:
        """The piece under a tap. All is in fractions of the photo, and `size` of its width."""
        from vision.pieces.showing import tapped

        photo = self.require_photo().picture
        height, width = photo.shape[:2]
        box = tapped(photo, x * width, y * height, max(8, (size or USUAL_PIECE) * width))
        return tuple(value / side for value, side in zip(box, (width, height) * 2, strict=True))

    def close_photo(self, pieces: Sequence[Tapped]) -> None:
        """With no pieces, the photo is dropped."""
        from vision.pieces.lessons import Label, Lesson

        photo = self.require_photo()
        if pieces:
            labels = tuple(Label(p.kind, _pixels(p, photo.picture)) for p in pieces)
            self._remember(lesson := Lesson(photo.picture, labels))
            if photo.is_own:
                self._add_own(lesson)
            else:
                self._from_elsewhere = [*self._from_elsewhere, lesson]
        self.photo = None
        if not self.kinds and self.empty is None:
            self.stop()

    def require_photo(self) -> Photo:
        if self.photo is None:
            raise BadInput(t("Take or choose a photo first."))
        return self.photo

    def take_back(self) -> None:
        if self.last:
            (self._own, self._from_elsewhere), self.last = self._before, None

    def to_learn(self, known: Sequence[Lesson], smallest: float) -> list[Lesson]:
        """All the lessons at one scale: the camera's, or with the smallest kind so many pixels."""
        moved = _ratio(self._own, known) or 1.0  # the camera hangs elsewhere now
        if not 1 / SAME_SIZE < moved < SAME_SIZE:
            known = [lesson.scaled(min(MOST_ENLARGED, moved)) for lesson in known]
        lessons, scale = [*known, *self._own], None
        for lesson in self._from_elsewhere:
            wanted = min(_sizes(lessons).values(), default=smallest)
            scale = _ratio(lessons, [lesson]) or scale or wanted / min(_sizes([lesson]).values())
            lessons.append(lesson.scaled(min(MOST_ENLARGED, scale)))
        return lessons

    def begun(self, game: str) -> bool:
        return self.game == game

    def close(self) -> None:
        self.stop()

    def stop(self) -> None:
        self.game = self.empty = self.photo = self.last = None
        self._own, self._from_elsewhere = self._before = [], []

    def _begin(self, game: str) -> None:
        if game != self.game:
            self.stop()
        self.game = game

    def _remember(self, new: Lesson) -> None:
        if len(self._own) + len(self._from_elsewhere) >= MOST_LESSONS:
            raise BadInput(t("That is plenty of pictures. Learn these first."))
        self.last, self._before = new, (self._own, self._from_elsewhere)

    def _add_own(self, lesson: Lesson) -> None:
        """The latest stays whole, for the next picture to be compared with."""
        from vision.pieces.showing import cut_down

        whole, rest = self._own[:WHOLE_LESSONS], self._own[WHOLE_LESSONS:]
        self._own = [*whole, *rest[:-1], *map(cut_down, rest[-1:]), lesson]


def _sizes(lessons: Sequence[Lesson]) -> dict[str, float]:
    by_kind: dict[str, list[Label]] = {}
    for label in (label for lesson in lessons for label in lesson.labels if label.kind):
        by_kind.setdefault(label.kind, []).append(label)
    return {kind: median(label.size for label in labels) for kind, labels in by_kind.items()}


def _ratio(these: Sequence[Lesson], those: Sequence[Lesson]) -> float | None:
    """How much larger these show the kinds that both have."""
    ours, theirs = _sizes(these), _sizes(those)
    ratios = [ours[kind] / theirs[kind] for kind in ours.keys() & theirs.keys()]
    return median(ratios) if ratios else None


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

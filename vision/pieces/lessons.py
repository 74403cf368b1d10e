"""What a set is taught from: pictures in which every piece is boxed."""

from collections.abc import Callable, Sequence
from math import sqrt
from pathlib import Path
from statistics import median
from typing import Annotated

from msgspec import Meta, Struct

from basics.errors import BadInput, about
from basics.files import read_document
from basics.text import Text, t
from basics.typed import convert, fold
from vision.networks import resized
from vision.pictures import Picture, read_photo
from vision.sighting import Box

MIN_PIECE = 8  # pixels
MAX_KINDS = 60

_Pixels = Annotated[float, Meta(ge=-100_000, le=100_000)]


class Label(Struct, frozen=True):
    kind: str
    """Empty for a piece that is to be learned neither as a kind nor as table."""
    box: Box

    @property
    def size(self) -> float:
        return sqrt(self.box[2] * self.box[3])


class Lesson(Struct, frozen=True, eq=False):
    picture: Picture
    labels: tuple[Label, ...]

    def within(self, card: Label) -> list[Label]:
        """The other labels that lie wholly inside this one."""
        left, top, width, height = card.box
        return [
            label
            for label in self.labels
            for x, y, w, h in [label.box]
            if left < x < left + width - w and top < y < top + height - h
        ]

    def scaled(self, scale: float) -> "Lesson":
        labels = []
        for label in self.labels:
            x, y, w, h = (round(value * scale) for value in label.box)
            labels.append(Label(label.kind, (x, y, max(6, w), max(6, h))))
        return Lesson(resized(self.picture, scale), tuple(labels))


def usual_sizes(lessons: Sequence[Lesson]) -> dict[str, float]:
    """Each kind's median size, in pixels."""
    sizes: dict[str, list[float]] = {}
    for label in (label for lesson in lessons for label in lesson.labels if label.kind):
        sizes.setdefault(label.kind, []).append(label.size)
    return {kind: median(own) for kind, own in sizes.items()}


class _Piece(Struct, forbid_unknown_fields=True):
    box: tuple[_Pixels, _Pixels, _Pixels, _Pixels]
    kind: str = ""
    skip: object = None


class _Image(Struct):  # its other keys say where the photo came from
    file: str
    pieces: list[_Piece]


class _Labels(Struct):
    images: list[_Image]


def read_lessons(path: Path, warn: Callable[[Text], None] = lambda text: None) -> list[Lesson]:
    """A thin box is widened. One that is too small both ways is left out, and `warn` is told."""
    raw = read_document(path)
    with about(str(path)):
        lessons = [_lesson(image, path.parent, warn) for image in convert(raw, _Labels).images]
        kinds = {label.kind for lesson in lessons for label in lesson.labels if label.kind}
        if not kinds:
            raise BadInput(t("No piece is boxed, so there is nothing to learn."))
        if len(kinds) > MAX_KINDS:
            raise BadInput(t("A set can hold {n} kinds at most.", n=MAX_KINDS))
    return lessons


def _lesson(image: _Image, folder: Path, warn: Callable[[Text], None]) -> Lesson:
    picture, labels = read_photo(folder / image.file.replace("\\", "/")), []
    with about(image.file):
        for piece in image.pieces:
            x, y, w, h = map(round, piece.box)
            if min(w, h) > 0 and max(w, h) >= MIN_PIECE:
                labels.append(_label(piece, picture))
                continue
            box = str([x, y, w, h])
            why = t("The box {box} is under {n} pixels across.", box=box, n=MIN_PIECE)
            warn(t("{file}: {why} It is left out.", file=image.file, why=why))
    return Lesson(picture, tuple(labels))


def _label(piece: _Piece, picture: Picture) -> Label:
    height, width = picture.shape[:2]
    x, y, w, h = map(round, piece.box)
    box = str([x, y, w, h])
    x, y = x - max(0, MIN_PIECE - w) // 2, y - max(0, MIN_PIECE - h) // 2
    w, h = max(w, MIN_PIECE), max(h, MIN_PIECE)
    left, top, right, bottom = max(0, x), max(0, y), min(width, x + w), min(height, y + h)
    if not piece.skip and not fold(piece.kind):
        raise BadInput(t("The box {box} has no kind.", box=box))
    if right - left < w / 2 or bottom - top < h / 2:
        raise BadInput(
            t(
                "The box {box} lies outside the photo, which is {w} × {h}.",
                box=box,
                w=width,
                h=height,
            )
        )
    return Label("" if piece.skip else fold(piece.kind), (left, top, right - left, bottom - top))

"""A taught set of pieces, and finding them in a picture."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from math import dist, inf, sqrt
from statistics import median

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from vision.odds import in_doubt
from vision.pictures import Picture
from vision.pieces.finder import Finder, trained
from vision.pieces.lessons import Lesson, usual_sizes
from vision.pieces.votes import Survey
from vision.pieces.white_balance import WhiteBalance
from vision.sighting import Box, Piece
from vision.stickers import with_stickers

PRACTICE_PIXELS = 8_000_000
MANY_KINDS = 14  # of one size: more than this get more practice
ONE_FINDER = 2.0  # times, from its smallest kind to its largest
CONTEXT = 0.9  # piece sizes round a part of a picture, for the finder to see
SAME_PLACE = 0.3  # of the smaller piece's size

Wanted = Callable[[float, float, float], bool]
"""Whether to look at a piece with this centre and about this size."""


class PieceSet(Struct, frozen=True, eq=False, dict=True):
    lessons: tuple[Lesson, ...]
    finders: tuple[Finder, ...]
    """One for each size of piece, such as cubes and cards. The smallest is first."""

    @property
    def size(self) -> float:
        """The usual size of the small pieces in the lessons, in pixels."""
        return self.finders[0].size

    @property
    def kinds(self) -> list[str]:
        return sorted(kind for finder in self.finders for kind in finder.kinds)

    @property
    def look_alikes(self) -> tuple[tuple[str, str], ...]:
        return tuple(pair for finder in self.finders for pair in finder.look_alikes)

    @cached_property
    def white_balance(self) -> WhiteBalance:
        return WhiteBalance(self.lessons)

    @cached_property
    def sizes(self) -> dict[str, float]:
        """Each kind's usual size in the lessons, in pixels."""
        return usual_sizes(self.lessons)

    def smallest(self, finder: Finder) -> float:
        """The size of its smallest piece, which may be half of its usual one."""
        labels = (label for lesson in self.lessons for label in lesson.labels)
        return min((x.size for x in labels if x.kind in finder.kinds), default=finder.size)

    def find(
        self,
        picture: Picture,
        size: float | None = None,
        wanted: Wanted = lambda x, y, size: True,
        part: Box | None = None,
        largest: float = inf,
        surveys: Mapping[Finder, Survey] | None = None,
    ) -> list[Piece]:
        """The pieces in a picture, or a part of it, where `self.size` has become `size`.

        `surveys` of the whole picture at that size save making them again.
        """
        zoom, found = (size or self.size) / self.size, list[Piece]()
        whole = 0, 0, picture.shape[1], picture.shape[0]
        for finder in (
            finder for finder in self.finders if self.smallest(finder) * zoom <= largest
        ):
            surveyed = surveys[finder] if surveys and not part else None
            more = _found(finder, picture, finder.size * zoom, wanted, part or whole, surveyed)
            rivals = {old: new for old in found for new in more if _same(old, new)}
            more = [new for new in more if not any(_same(old, new) for old in rivals)]
            found = [in_doubt(old, rivals[old].kind) if old in rivals else old for old in found]
            found += more
        sizes = {kind: finder.size * zoom for finder in self.finders for kind in finder.kinds}
        found = with_stickers(found, picture, part or whole, sizes, wanted)
        return sorted(found, key=lambda piece: piece.box[1::-1])

    def surveys(self, picture: Picture, size: float) -> dict[Finder, Survey]:
        """Each finder's first look at a picture where `self.size` has become `size`."""
        return {f: f.survey(picture, f.size * size / self.size) for f in self.finders}


def teach(
    lessons: Sequence[Lesson],
    start: PieceSet | None = None,
    pixels: int = PRACTICE_PIXELS,
    *,
    progress: Callable[[float], None] = lambda share: None,
) -> PieceSet:
    """With a `start` of the same kinds, far fewer pixels of practice are enough.

    `progress` is told the share of the work that is done, which rises to 1.
    """
    labels = [label for lesson in lessons for label in lesson.labels]
    groups = _by_size(usual_sizes(lessons))
    plans = [(f.kinds, f.size, f.head) for f in start.finders] if start else []
    fresh = [(kinds, median(x.size for x in labels if x.kind in kinds), None) for kinds in groups]
    count = len(plans or fresh)
    share, finders = round(pixels / count**0.7), list[Finder]()

    def report(done: float) -> None:
        progress((len(finders) + done) / count)

    for kinds, size, head in plans or fresh:
        more = min(max(1, sqrt(len(kinds) / MANY_KINDS)), 2)
        finders.append(trained(lessons, kinds, size, round(share * more), head, report))
    progress(1.0)
    return PieceSet(tuple(lessons), tuple(finders))


def _by_size(sizes: dict[str, float]) -> list[tuple[str, ...]]:
    """Split at the widest gap until each group is narrow enough."""
    order = sorted(sizes, key=sizes.__getitem__)
    if sizes[order[-1]] <= ONE_FINDER * sizes[order[0]]:
        return [tuple(sorted(order))]
    cut = int(np.diff(np.log([sizes[kind] for kind in order])).argmax()) + 1
    halves = ({kind: sizes[kind] for kind in half} for half in (order[:cut], order[cut:]))
    return [group for half in halves for group in _by_size(half)]


def _found(
    finder: Finder,
    picture: Picture,
    size: float,
    wanted: Wanted,
    part: Box,
    surveyed: Survey | None,
) -> list[Piece]:
    (x, y, w, h), margin = part, round(CONTEXT * size)
    left, top = max(0, x - margin), max(0, y - margin)
    seen = picture[top : y + h + margin, left : x + w + margin]
    found = finder.find(seen, size, lambda x, y: wanted(left + x, top + y, size), surveyed)
    return [replace(p, box=(left + p.box[0], top + p.box[1], *p.box[2:])) for p in found]


def _same(a: Piece, b: Piece) -> bool:
    """Two finders' answers for one piece, as against a token that stands on a card."""
    small, large = sorted(sqrt(p.box[2] * p.box[3]) for p in (a, b))
    first, second = ((p.box[0] + p.box[2] / 2, p.box[1] + p.box[3] / 2) for p in (a, b))
    return large < 1.5 * small and dist(first, second) < SAME_PLACE * small

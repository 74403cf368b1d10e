"""Finds the kinds of a set that are of about one size."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from statistics import median

from msgspec import Struct
from msgspec.structs import replace

from vision.networks import boxed, resized
from vision.odds import likeliest, with_odds
from vision.pictures import Picture
from vision.pieces.cut_outs import cut_outs
from vision.pieces.evidence import TELLING_FIT, Evidence
from vision.pieces.head import Head, learn
from vision.pieces.lessons import Lesson, usual_sizes
from vision.pieces.likeness import SAME_PRINT, Portraits
from vision.pieces.looks import turned_looks
from vision.pieces.rehearsal import as_shown, practice_side, rehearse
from vision.pieces.votes import Place, Survey, survey
from vision.sighting import Piece, chance

WORKING_SIZES = (32, 40)  # pixels: pictures are scaled until a piece is within this range
FEWEST_PICTURES = 8  # of practice
AS_SHOWN = 8  # at most one of this many is an unchanged part of a lesson
PRACTICE_TIME = 0.85  # the share of teaching that goes on the practice pictures

CUT_OFF = 0.25  # of a piece's width or height: with more beyond the picture's edge, it is left out
CONFUSED = 0.1  # the share of a kind's odds that go to another, from which the two look alike
LEGIBLE = 24  # pixels: on smaller pieces with no one print, what fits is their edge and the table


class Finder(Struct, frozen=True, eq=False):
    kinds: tuple[str, ...]
    size: float
    """The usual piece's size in the lessons, in pixels."""
    head: Head
    portraits: Portraits

    @property
    def look_alikes(self) -> tuple[tuple[str, str], ...]:
        """Pairs of kinds that neither their shape and colour nor their print tells well apart."""
        kinds, confusion = self.kinds, self.head.confusion
        return tuple(
            (kinds[a], kinds[b])
            for a, b in combinations(range(len(kinds)), 2)
            if confusion[a, b] + confusion[b, a] >= 2 * CONFUSED and not self.portraits.parts(a, b)
        )

    def find(
        self,
        picture: Picture,
        size: float,
        wanted: Callable[[float, float], bool],
        surveyed: Survey | None = None,
    ) -> list[Piece]:
        """Its pieces in a picture where the usual one is `size` pixels."""
        working = _working(self.size)
        scaled, scale = resized(picture, working / size), working / size
        kept: dict[Place, Piece] = {}
        recurring = set[int]()  # kinds of one example, whose print a piece here has too
        for place, upright in (
            self.survey(picture, size) if surveyed is None else surveyed
        ).items():
            box, lost = boxed(picture, *place[1:])
            if lost > CUT_OFF or not wanted(place.x, place.y) or any(map(place.same, kept)):
                continue
            looks = turned_looks(
                self.head, scaled, working, place.x * scale, place.y * scale, upright
            )
            covered = max(map(place.covered_by, kept), default=0.0)
            evidence = Evidence(place.votes, lost, covered, min(size, self.size), looks)
            if evidence.hopeless:
                continue
            evidence = self._with_print(evidence, picture, place, size, recurring)
            odds = likeliest(dict(zip((None, *self.kinds), evidence.probabilities(), strict=True)))
            if chance(odds, None) <= 1 / 2:
                kept[place] = piece = with_odds(Piece("", box, False), odds)
                kind = self.kinds.index(piece.kind)
                if kind in evidence.one_example and evidence.fits[kind] >= SAME_PRINT:
                    recurring.add(kind)
        return list(kept.values())

    def survey(self, picture: Picture, size: float) -> Survey:
        """The first look at a picture where the usual piece is `size` pixels."""
        working = _working(self.size)
        scale = working / size
        return {
            Place(place.votes, *(value / scale for value in place[1:])): scores
            for place, scores in survey(self.head, resized(picture, scale), working).items()
        }

    def _with_print(
        self, evidence: Evidence, picture: Picture, at: Place, size: float, recurring: set[int]
    ) -> Evidence:
        """With how well the likeliest kinds' portraits fit there, if that can tell anything."""
        rivals, portraits = evidence.rivals, self.portraits
        if all(map(portraits.plain, rivals[:2])):
            plain = [*filter(portraits.plain, rivals)]
            return replace(evidence, gaps=portraits.colour_gaps(picture, at.x, at.y, size, plain))
        if all(map(portraits.varied, rivals)) and (len(rivals) == 1 or self.size < LEGIBLE):
            return evidence
        own = dict(zip(rivals, portraits.likeness(picture, at.x, at.y, size, rivals), strict=True))
        fits = {kind: float(fit) for kind, fit in own.items()}
        for worse, better in combinations(sorted(rivals, key=own.__getitem__), 2):
            if own[better] > TELLING_FIT and portraits.twins(worse, better):
                fits[worse] = float(own[better])
        return replace(
            evidence,
            fits=fits,
            one_print=frozenset(k for k in rivals if k in recurring or portraits.uniform(k)),
            one_example=frozenset(kind for kind in rivals if portraits.examples(kind) == 1),
        )


def trained(
    lessons: Sequence[Lesson],
    kinds: tuple[str, ...],
    size: float,
    pixels: int,
    start: Head | None,
    progress: Callable[[float], None],
) -> Finder:
    """Pieces of other kinds count as table here."""
    working, scaled = _working(size), dict[Lesson, Picture]()
    for lesson, nearness in zip(lessons, _nearness(lessons, kinds), strict=True):
        own = tuple(label for label in lesson.labels if label.kind in ("", *kinds))
        scaled[Lesson(lesson.picture, own).scaled(working / size / nearness)] = lesson.picture
    pieces = cut_outs([*scaled])
    count = max(FEWEST_PICTURES, pixels // practice_side(working) ** 2)
    shown = as_shown([*scaled], working, count // AS_SHOWN)
    count -= len(shown)
    practice = _reported(rehearse([*scaled], pieces, working, count), count, progress)
    head = learn(practice, count, shown, kinds, working, start)
    originals = [scaled[piece.lesson] for piece in pieces]
    return Finder(kinds, size, head, Portraits.of(pieces, originals, kinds, working))


def _nearness(lessons: Sequence[Lesson], kinds: Sequence[str]) -> list[float]:
    """For each lesson, how many times their usual size its pieces are."""
    usual = usual_sizes(lessons)
    return [
        median([x.size / usual[x.kind] for x in lesson.labels if x.kind in kinds] or [1.0])
        for lesson in lessons
    ]


def _reported(
    practice: Iterable[Lesson], count: int, progress: Callable[[float], None]
) -> Iterator[Lesson]:
    for done, lesson in enumerate(practice, 1):
        progress(PRACTICE_TIME * done / count)
        yield lesson


def _working(size: float) -> float:
    return min(max(size, WORKING_SIZES[0]), WORKING_SIZES[1])

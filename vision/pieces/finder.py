"""Finds the kinds of a set that are of about one size."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np
from msgspec import Struct

from vision.networks import Floats, boxed, resized, softmax
from vision.odds import in_doubt, likeliest, with_odds
from vision.pictures import Picture
from vision.pieces.cut_outs import cut_outs
from vision.pieces.head import Head, learn
from vision.pieces.lessons import Lesson
from vision.pieces.likeness import Portraits
from vision.pieces.looks import turned_looks
from vision.pieces.rehearsal import rehearse
from vision.pieces.votes import Place, Survey, survey
from vision.sighting import Piece

WORKING_SIZES = (48, 60)  # pixels: pictures are scaled until a piece is within this range
SURE_VOTES = 0.5
PRACTICE_TIME = 0.85  # the share of teaching that goes on the practice pictures

# Of a piece's width or height, beyond the picture's edge.
AT_THE_EDGE = 0.06
CUT_OFF = 0.25

# Probabilities.
FOUND = 0.5
SURELY_FOUND = 0.85
FOUND_ANYHOW = 0.95  # even with another print than its kind always has
SURELY_KNOWN = 0.98
CONFUSED = 0.1

# The head's scores and the portraits' fits are added as evidence, in natural logs.
RIVAL = 9.0  # a kind this far behind the best is not laid over the piece
CLEAR_LEAD = 6.0
MAX_RIVALS = 5
TELLING_FITS = 0.45, 0.75  # from where a fit says nothing to where it counts in full
GOOD_FIT = 0.7
FIT_WEIGHT = 9.0
BEST_FIT = 1.08  # a little over perfect, so that noise cannot part two kinds with one print
OTHER_PRINT = 0.6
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
        for place, upright in (
            self.survey(picture, size) if surveyed is None else surveyed
        ).items():
            box, lost = boxed(picture, *place[1:])
            if lost > CUT_OFF or not wanted(place.x, place.y) or any(map(place.same, kept)):
                continue
            looks = turned_looks(
                self.head, scaled, working, place.x * scale, place.y * scale, upright
            )
            if (found := 1 - softmax(looks)[:, 0].mean()) >= FOUND:
                kinds, known, misprint = self._kind(picture, place, size, looks[:, 1:].mean(0))
                whole = lost <= AT_THE_EDGE and place.votes >= SURE_VOTES
                if found >= FOUND_ANYHOW or not misprint:
                    sure = known and whole and found >= SURELY_FOUND
                    there = float(max(found, 0.98) if sure else found)
                    odds = likeliest({None: 1 - there, **{k: p * there for k, p in kinds.items()}})
                    piece = with_odds(Piece("", box, False), odds)
                    kept[place] = piece if sure else in_doubt(piece)
        return list(kept.values())

    def survey(self, picture: Picture, size: float) -> Survey:
        """The first look at a picture where the usual piece is `size` pixels."""
        working = _working(self.size)
        scale = working / size
        return {
            Place(place.votes, *(value / scale for value in place[1:])): scores
            for place, scores in survey(self.head, resized(picture, scale), working).items()
        }

    def _kind(
        self, picture: Picture, at: Place, size: float, scores: Floats
    ) -> tuple[dict[str, float], bool, bool]:
        """The likeliest kind, whether it is beyond doubt, and whether the print is not its own."""
        rivals = [int(k) for k in np.argsort(-scores) if scores[k] > scores.max() - RIVAL]
        if len(rivals := rivals[:MAX_RIVALS]) == 1 and not self.portraits.uniform(rivals[0]):
            return {self.kinds[rivals[0]]: 1.0}, True, False
        lead = scores[rivals[0]] - scores[rivals[1:]].max(initial=-np.inf)
        if self.size < LEGIBLE and all(map(self.portraits.varied, rivals)):
            return self._named(rivals, softmax(scores[rivals])), bool(lead >= CLEAR_LEAD), False
        fits = self.portraits.likeness(picture, at.x, at.y, size, rivals)
        weight = np.interp(fits.max(), TELLING_FITS, (0, FIT_WEIGHT))
        odds = softmax(scores[rivals] - weight * np.log(BEST_FIT - fits))
        best = odds.argmax()
        plain = fits[best] >= GOOD_FIT or lead >= CLEAR_LEAD
        misprint = bool(fits[best] < OTHER_PRINT and self.portraits.uniform(rivals[best]))
        known = bool(plain and not misprint and odds[best] >= SURELY_KNOWN)
        return self._named(rivals, odds), known, misprint

    def _named(self, rivals: list[int], odds: Floats) -> dict[str, float]:
        return {self.kinds[k]: float(p) for k, p in zip(rivals, odds, strict=True)}


def trained(
    lessons: Sequence[Lesson],
    kinds: tuple[str, ...],
    size: float,
    pixels: int,
    start: Head | None,
    progress: Callable[[float], None],
) -> Finder:
    """Pieces of other kinds count as table here."""
    working, scaled = _working(size), {}
    for lesson in lessons:
        own = tuple(label for label in lesson.labels if label.kind in ("", *kinds))
        scaled[Lesson(lesson.picture, own).scaled(working / size)] = lesson.picture
    pieces = cut_outs([*scaled])
    practice = rehearse([*scaled], pieces, working, pixels)
    head = learn(_reported(practice, pixels, progress), kinds, working, start)
    originals = [scaled[piece.lesson] for piece in pieces]
    return Finder(kinds, size, head, Portraits.of(pieces, originals, kinds, working))


def _reported(
    practice: Iterable[Lesson], pixels: int, progress: Callable[[float], None]
) -> Iterator[Lesson]:
    done = 0
    for lesson in practice:
        done += lesson.picture.shape[0] * lesson.picture.shape[1]
        progress(PRACTICE_TIME * done / pixels)
        yield lesson


def _working(size: float) -> float:
    return min(max(size, WORKING_SIZES[0]), WORKING_SIZES[1])

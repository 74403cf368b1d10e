"""A simulated owner teaches the camera, with nothing but what the wizard lets an owner do."""

import random
from collections.abc import Iterator, Sequence
from math import dist
from typing import NamedTuple

import numpy as np

from companion.engine.kit import Rows
from companion.setup.sets import colours_of, wanted_kinds
from companion.setup.teaching import editing
from companion.setup.teaching.draft import NO_PIECE, Draft, Found, Purpose
from companion.setup.teaching.lessons import lessons_of
from companion.setup.teaching.plans import lots_of, next_spread
from companion.setup.teaching.review import groups_of
from companion.simulator import spreads, untidy
from companion.simulator.film import Film
from companion.simulator.scene import HEIGHT, WIDTH, Scene
from companion.simulator.script import Script
from vision.pictures import Picture
from vision.pieces.lessons import Label, Lesson

# An outline fits a piece if it is within these, in the piece's size.
OFF_CENTRE = 0.3
SIZES = 0.65, 1.55


class Name(NamedTuple):
    """The owner gives some pieces a kind."""

    pieces: list[int]
    kind: str
    taps: int


class Tap(NamedTuple):
    """The owner taps a missed piece, in fractions of the picture."""

    x: float
    y: float
    taps: int = 1


class Owner:
    """Lays the pieces out, looks the groups over, and mends what is wrong."""

    def __init__(self, script: Script, film: Film | None, seed: int = 0, tidy: bool = True) -> None:
        self.scene = untidy.bare(script)
        self.truths: list[list[Label]] = []
        """What really lies in each picture."""
        self.taps = 0
        self.unaided = Draft()
        """What was made of the first picture, before anything was mended."""
        self._script, self._film, self._random = script, film, random.Random(seed)
        self._lay = spreads.laid_out if tidy else spreads.strewn

    def lay_out(self, rows: Rows) -> Scene:
        asked = [[(lot.kind, lot.copies) for lot in row] for row in rows]
        if self.truths:
            self.scene = spreads.turned_over(self._script, self.scene, asked, self._random)
        else:
            self.scene = self._lay(self._script, asked, self._random)
        seen = self._film.box if self._film else lambda box: box
        self.truths.append([Label(thing.name, seen(thing.box)) for thing in self.scene.things])
        return self.scene

    def truth(self, piece: Found) -> Label | None:
        return next((label for label in self.truths[piece.shot] if outlines(piece, label)), None)

    def mend(self, draft: Draft, tapped: Sequence[Tap]) -> Name | Tap | None:
        """The next thing to put right. A piece that was `tapped` in vain is given up."""
        return next((fix for fix in self._faults(draft) if fix not in tapped), None)

    def teach(self, purpose: Purpose = "play", bare_first: bool = True) -> Draft:
        match, draft = self._script.match, Draft()
        before = self._picture() if bare_first else None
        wanted = set(wanted_kinds(match, purpose, range(len(colours_of(match)))))
        while spread := next_spread(match, wanted):
            self.lay_out(spread.rows)
            draft = editing.with_picture(
                draft, match, self._picture(), spread.rows, True, (), before
            )
            self.unaided = self.unaided if self.unaided.shots else draft
            self.taps += 1
            tapped: list[Tap] = []
            while fix := self.mend(draft, tapped):
                self.taps += fix.taps
                if isinstance(fix, Name):
                    draft = editing.with_kind(draft, match, fix.pieces, fix.kind)
                else:
                    tapped.append(fix)
                    draft, _ = editing.with_tap(draft, match, len(draft.shots) - 1, fix.x, fix.y)
            wanted -= {lot.kind for row in spread.rows for lot in row}
        self.taps += 1  # on Learn
        return draft

    def _picture(self) -> Picture:
        if self._film:
            self._film.aim(self.scene)
        picture = self._film.frame(0) if self._film else self.scene.picture()
        return np.ascontiguousarray(np.asarray(picture)[..., ::-1])

    def _faults(self, draft: Draft) -> Iterator[Name | Tap]:
        """Taps are counted as the page takes them: it asks about a nameless group by itself."""
        kinds = [(label.kind if (label := self.truth(p)) else NO_PIECE) for p in draft.pieces]
        asked = {lot.kind for shot in draft.shots for row in shot.asked for lot in row}
        groups, last = groups_of(draft, lots_of(self._script.match)), len(draft.shots) - 1
        for group in groups:
            wrong = [n for n in group.pieces if kinds[n] != group.kind]
            if wrong and (group.kind or kinds[wrong[0]] != NO_PIECE or asked - draft.kinds):
                same = [n for n in wrong if kinds[n] == kinds[wrong[0]]]
                open_already = not group.kind and group == groups[0] and bool(asked - draft.kinds)
                picking = len(same) if len(same) < len(group.pieces) else int(not open_already)
                yield Name(same, kinds[same[0]], picking + 1)
        shown = {n for group in groups for n in group.pieces} & {*draft.on_shot(last)}
        found = {self.truth(draft.pieces[n]) for n in shown}
        for label in self.truths[last]:
            if any(label in earlier for earlier in self.truths[:last]):
                continue
            if label not in found:
                x, y, w, h = label.box
                width, height = self._film.size if self._film else (WIDTH, HEIGHT)
                yield Tap((x + w / 2) / width, (y + h / 2) / height)


def filmed_lessons(script: Script, film: Film) -> list[Lesson]:
    """With all the player colours, so that the set serves any number of players."""
    return lessons_of(Owner(script, film).teach(), script.match, (), 0)


def outlines(piece: Found, label: Label) -> bool:
    """Whether an owner would accept this as that piece's outline."""
    x, y, w, h = label.box
    near = dist(piece.centre, (x + w / 2, y + h / 2)) < OFF_CENTRE * label.size
    return near and SIZES[0] < piece.size / label.size < SIZES[1]

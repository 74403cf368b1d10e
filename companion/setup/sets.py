"""Each game's taught pieces in the data folder: learning them, and improving them during play."""

from __future__ import annotations

import threading
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from basics.errors import BadInput
from basics.files import write_whole
from basics.text import Text, t
from companion.engine.game import Game
from companion.engine.match import Match
from companion.setup.teaching.plans import lots_of
from vision.pieces import kept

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
        self._learning = threading.Lock()
        self.progress: float | None = None
        """The share of the learning that is done, while there is any."""
        self.taught = 0
        self.improved = 0

    def close(self) -> None:
        """Nothing is written after this, so pictures that are erased stay erased."""
        with self._lock:
            self._closed = True

    def file(self, game: Game[Any]) -> Path:
        return self._folder / f"{game.id}.pieces"

    def known(self, game: Game[Any]) -> frozenset[str]:
        return kept.kinds_in(self.file(game))

    def missing(self, match: Match) -> list[str]:
        return untaught(match, self.known(match.game))

    def lessons(self, game: Game[Any]) -> Sequence[Lesson]:
        with self._lock:
            return kept.opened(self.file(game)).lessons if self.known(game) else ()

    def warnings(self, match: Match) -> list[Text]:
        """The set's faults, and the colours that it lacks."""
        warnings, known = self.faults(match), self.known(match.game)
        boxed = tuple(name for name, own in colours_of(match) if known.isdisjoint(own))
        if boxed and known and not self.missing(match):
            warnings.append(t("Not taught, so keep them in the box: {colours}.", colours=boxed))
        return warnings

    def faults(self, match: Match) -> list[Text]:
        """What is amiss with the game's set, if it has one."""
        if not (file := self.file(match.game)).exists():
            return []
        try:
            with self._lock:
                pieces, names = kept.opened(file), kinds_of(match)
        except BadInput:
            return [t("What it was taught cannot be read any more. Teach it again.")]
        lots = lots_of(match)
        single = {kind for kind, lot in lots.items() if lot.copies == 1}
        warnings = [
            t(
                "To the camera, {a} and {b} look alike, so it will often ask. Teach it more of "
                "them, lower the camera, or put the kit’s stickers on them.",
                a=names.get(a, a),
                b=names.get(b, b),
            )
            for a, b in pieces.look_alikes
            if not single >= {a, b}
        ]
        # The box has no more of these to teach it.
        pairs = (pair for pair in pieces.look_alikes if single.issuperset(pair))
        if alike := tuple(names[kind] for kind in sorted({*chain(*pairs)})):
            doubt = t("It will often ask about {kinds}. A lower camera would help.", kinds=alike)
            warnings.append(doubt)
        for card, lot in lots.items():
            cards = [(each, x) for each in pieces.lessons for x in each.labels if x.kind == card]
            if lot.printed and cards and not any(each.within(x) for each, x in cards):
                unread = t(
                    "It cannot read the pictures on this yet: {card}. Teach it again.",
                    card=names[card],
                )
                warnings.append(unread)
        return warnings

    def use(self, match: Match, raw: bytes) -> None:
        from vision.pieces import storage

        require_taught(match, storage.unpack(raw).kinds)
        with self._lock:
            write_whole(self.file(match.game), raw)
            self.taught += 1

    def learn(self, match: Match, lessons: Sequence[Lesson]) -> None:
        """The lessons need not cover every kind: the rest may be added another day."""
        from vision.pieces import piece_set, storage

        if not self._learning.acquire(blocking=False):
            raise BadInput(t("It is learning already."))
        try:
            self.progress = 0.0
            with self._lock:
                if not self._closed:
                    pieces = piece_set.teach(lessons, progress=partial(setattr, self, "progress"))
                    storage.save(pieces, self.file(match.game))
                    self.taught += 1
        finally:
            self.progress = None
            self._learning.release()

    def improve(self, game: Game[Any], picture: Picture, labels: Sequence[Label]) -> None:
        from vision.pieces import improving, storage

        file = self.file(game)
        with self._lock:
            if not self._closed and len((pieces := kept.opened(file)).lessons) < MOST_LESSONS:
                storage.save(improving.improved(pieces, picture, labels), file)
                self.improved += 1


def kinds_of(match: Match) -> dict[str, Text]:
    return match.game.camera_model.kinds_in(match.position) if match.game.camera_model else {}


def colours_of(match: Match) -> tuple[tuple[Text, tuple[str, ...]], ...]:
    return match.game.camera_model.colours if match.game.camera_model else ()


def untaught(match: Match, taught: Collection[str]) -> list[str]:
    """What every player shares, each colour that has been begun, and a colour for each player."""
    begun, others = list[tuple[str, ...]](), list[tuple[str, ...]]()
    for _, own in colours_of(match):
        (begun if any(kind in taught for kind in own) else others).append(own)
    shared = [k for k in kinds_of(match) if not any(k in own for own in (*begun, *others))]
    colours = [*begun, *others][: max(len(begun), len(match.players))]
    return [kind for own in (shared, *colours) for kind in own if kind not in taught]


def colours_to_teach(match: Match, taught: Collection[str], asked: Collection[str]) -> list[int]:
    """The colours that were begun, if each player has one. Else three or more, begun first."""
    kinds = [set(own) for _, own in colours_of(match)]
    begun = [n for n, own in enumerate(kinds) if not own.isdisjoint(taught)]
    if len(begun) >= len(match.players):
        return begun
    order = sorted(range(len(kinds)), key=lambda n: (n not in begun, kinds[n].isdisjoint(asked)))
    return order[: max(len(match.players), 3)]


def wanted_kinds(match: Match, purpose: str, colours: Collection[int]) -> list[str]:
    """What the wizard asks for: all that the camera follows, or what a photo count reads."""
    boxed = {k for n, (_, own) in enumerate(colours_of(match)) if n not in colours for k in own}
    count = match.game.photo_count if purpose == "count" else None
    return [k for k in kinds_of(match) if k not in boxed and (not count or count.reads(k))]


def require_taught(match: Match, taught: Collection[str]) -> None:
    require_all(untaught(match, taught), taught)


def require_all(wanted: Iterable[str], taught: Collection[str]) -> None:
    if missing := tuple(kind for kind in wanted if kind not in taught):
        raise BadInput(t("The set of pieces lacks {kinds}: teach those too.", kinds=missing))

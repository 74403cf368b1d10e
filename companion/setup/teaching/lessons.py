"""Turns a draft into lessons, all at one scale."""

from collections.abc import Collection, Sequence
from statistics import median

from companion.engine.match import Match
from companion.setup.teaching.draft import NO_PIECE, Draft
from companion.setup.teaching.editing import picture_in
from companion.setup.teaching.plans import lots_of
from vision.pieces.lessons import Label, Lesson

MOST_ENLARGED = 2.0  # times
SAME_SIZE = 1.2  # times


def lessons_of(
    draft: Draft, match: Match, known: Sequence[Lesson], smallest: float
) -> list[Lesson]:
    """At the camera's scale, or else with the smallest kind so many pixels across.

    A piece with no name is learned neither as a kind nor as table.
    """
    printed = {kind: lot.printed for kind, lot in lots_of(match).items()}
    own, photos = list[Lesson](), list[Lesson]()
    for number, (shot, jpeg) in enumerate(zip(draft.shots, draft.jpegs, strict=True)):
        pieces = (draft.pieces[n] for n in draft.on_shot(number))
        labels = tuple(
            Label(p.kind, p.box)
            for p in pieces
            if p.kind != NO_PIECE and draft.is_shown(p, printed)
        )
        if any(label.kind for label in labels):
            (own if shot.is_own else photos).append(Lesson(picture_in(jpeg), labels))
    cards = {kind for kind in draft.kinds if printed.get(kind)}
    known = [_without_unread(lesson, cards) for lesson in known]
    moved = _ratio(own, known) or 1.0  # the camera hangs elsewhere now
    if not 1 / SAME_SIZE < moved < SAME_SIZE:
        known = [lesson.scaled(min(MOST_ENLARGED, moved)) for lesson in known]
    lessons, scale = [*known, *own], None
    for lesson in photos:
        wanted = min(_sizes(lessons).values(), default=smallest)
        scale = _ratio(lessons, [lesson]) or scale or wanted / min(_sizes([lesson]).values())
        lessons.append(lesson.scaled(min(MOST_ENLARGED, scale)))
    return lessons


def _without_unread(lesson: Lesson, cards: Collection[str]) -> Lesson:
    """A card whose pictures have no labels would teach that they are table. It is painted out."""
    unread = [label for label in lesson.labels if label.kind in cards and not lesson.within(label)]
    picture = lesson.picture.copy() if unread else lesson.picture
    for x, y, w, h in (label.box for label in unread):
        picture[y : y + h, x : x + w] = picture.mean((0, 1))
    return Lesson(picture, tuple(label for label in lesson.labels if label not in unread))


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

"""Keeps the sightings since people last had a say, and mends the record when one was misread."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from basics.text import Text, t
from companion.engine.actions import Action
from companion.engine.match import Match
from companion.following.asking import TOPIC
from companion.following.revision import Moment, Revision
from companion.play.questions import Answer, Question, Row
from companion.play.table import Table
from vision.sighting import Sighting

MAX_MOMENTS = 200  # about thirty moves


class Offer(Struct, frozen=True):
    """A revision that people have been asked about."""

    revision: Revision
    question: Question
    match: Match
    """The record's, when they were asked."""


class Reviser:
    """Used under the table's lock."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._moments: list[Moment] = []
        self._length, self._match = len(table.entries), table.match
        """The record, as the last moment left it."""
        self.offer: Offer | None = None

    def forget(self) -> None:
        """What people have answered, undone or excused is agreed, and is never revised."""
        self._moments, self._length, self._match = [], len(self._table.entries), self._table.match

    def moment(self, memory: Any, seen: Sighting, claims: Sequence[str]) -> Moment:
        """The moment for this sighting, with whatever was tapped in since the last."""
        table = self._table
        if self._length > len(table.entries) or table.after(self._length) is not self._match:
            self.forget()  # an undo, a change of box data or a restored game
        taps = tuple(entry.action for entry in table.entries[self._length :])
        return Moment(self._match, memory, taps, seen, tuple(claims))

    def moments(self) -> list[Moment]:
        return [*self._moments]

    def note(self, moment: Moment, length: int) -> None:
        """`length` is the record's after that moment. Of a still table, two moments are kept."""
        moments = self._moments
        idle = len(moments) > 1 and not (moments[-1].taps or moments[-1].made or moment.taps)
        if idle and all(_alike(m.seen, moment.seen) for m in moments[-2:]):
            moments.pop()
        moments.append(moment)
        del moments[:-MAX_MOMENTS]
        self._length, self._match = length, self._table.after(length)

    def put_forward(self, revision: Revision, searched: bool) -> bool:
        """Mends the record, or asks first, or leaves it. True if the revision is now in force."""
        table, removed, added = self._table, revision.removed, revision.added
        before, after = table.match, revision.end.match
        shows = before.game.view(before.position, None) != after.game.view(after.position, None)
        rewrites = bool(removed or (searched and added))
        if rewrites and self._rests_on_a_secret(revision) and (shows or not revision.certain):
            return False  # it is found again once the secret is out
        scores = before.result.scores != after.result.scores or before.over != after.over
        if rewrites and (scores or not revision.certain):
            text = t("I may have misread a piece. Is this right? {what}", what=_told(revision))
            mend = Answer(t("Yes, mend the record"), added, replaces=len(removed))
            question = Question(text, (Row((mend, Answer(t("No, it stands")))),), TOPIC)
            table.ask(question)
            self.offer = Offer(revision, question, before)
            return False
        if removed or added:
            table.revise(len(removed), added)
        if rewrites and shows:
            table.tell(
                t("I misread a piece, and have mended the record. {what}", what=_told(revision))
            )
        self.adopt(revision)
        return True

    def adopt(self, revision: Revision) -> None:
        """The record now holds the revision's actions."""
        self.forget()
        self._moments = revision.moments

    def _rests_on_a_secret(self, revision: Revision) -> bool:
        """True if an action that it takes out or puts in has a part that nobody may know yet."""
        old = [entry.action for entry in self._table.entries]
        new = [*old[: len(old) - len(revision.removed)], *revision.added]
        for match, actions, others in (
            (self._table.match, old, revision.added),
            (revision.end.match, new, revision.removed),
        ):
            pairs = [*zip(actions, match.still_secret(actions), strict=True)]
            tail = pairs[len(old) - len(revision.removed) :]
            if any(action != public and action not in others for action, public in tail):
                return True
        return False


def _told(revision: Revision) -> Text:
    def words(actions: Sequence[Action], but: Sequence[Action]) -> tuple[Text, ...]:
        return tuple(revision.end.match.tell(action) for action in actions if action not in but)

    removed, added = revision.removed, revision.added
    if wrong := () if words(added, removed) else words(removed, added):
        return t("This did not happen: {moves}.", moves=wrong)
    return t("This is what happened: {moves}.", moves=words(added, removed) or words(added, ()))


def _alike(one: Sighting, other: Sighting) -> bool:
    def plain(seen: Sighting) -> object:
        return seen.since, seen.hidden, seen.dice, seen.throw, getattr(seen, "ended", None)

    return plain(one) == plain(other)

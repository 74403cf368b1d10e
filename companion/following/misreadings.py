"""Runs `revision` without the table's lock, and puts what it finds to the `Reviser`."""

import time
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from companion.following.revision import Moment, Rereading, Revision, reread, search
from companion.following.state import FollowerState, Snapshot, layout
from companion.following.step import Progress
from vision.sighting import Sighting


class Search(Struct, frozen=True):
    """A search for a misreading that is due."""

    progress: Progress
    kinds: tuple[str, ...]
    """Of the pieces that are amiss."""
    accused: bool


class Misreadings:
    def __init__(self, state: FollowerState) -> None:
        self._state = state

    def reread(self, changed: Sequence[Rereading], seen: Sighting, ask: bool) -> None:
        """A further look has changed these readings, so what rested on them is worked out again."""
        now, moments = self._window(seen)
        if revision := reread(now.stepper, moments, changed):
            certain = not ask and all(change.now is None or change.now.sure for change in changed)
            self._revise(now, replace(revision, certain=certain), searched=ask)

    def search(self, due: Search, seen: Sighting) -> None:
        """Tries whether one other reading explains this table better than the record does."""
        now, moments = self._window(seen)
        ends = time.monotonic() + self._state.helpers.search_seconds()
        arguments = due.progress, due.kinds, due.accused, lambda: time.monotonic() > ends
        if revision := search(now.stepper, moments, *arguments):
            self._revise(now, revision, searched=True)

    def adopt(self, revision: Revision, vouched: bool) -> None:
        """The record now holds this revision. If `vouched`, its readings outrank the camera's."""
        state = self._state
        state.memory, kept = revision.end.memory, len(state.table.entries) - len(revision.added)
        state.memories = {n: memory for n, memory in state.memories.items() if n <= kept}
        for change in revision.changes if vouched else ():
            state.readings.vouch(change.was, change.now.kind if change.now else None)

    def _window(self, seen: Sighting) -> tuple[Snapshot, list[Moment]]:
        with self._state.table.lock:
            now = self._state.snapshot(seen)
            return now, [*self._state.reviser.moments(), now.moment]

    def _revise(self, now: Snapshot, revision: Revision, searched: bool) -> None:
        state, changes_record = self._state, bool(revision.removed or revision.added)
        with state.as_camera():
            for action in revision.added:
                state.helpers.before(action)
            at_stake = any(question.stake for question in state.table.questions)
            if not state.still_holds(now) or (at_stake and changes_record):
                return
            if changes_record:
                state.asker.withdraw()
            if state.reviser.put_forward(revision, searched):
                self.adopt(revision, vouched=searched)
            elif not (searched or state.reviser.offer):
                state.withheld = layout(now.moment.seen)

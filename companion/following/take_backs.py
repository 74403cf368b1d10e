"""Recognises a table that the players have put back as it was a move or two ago."""

from companion.following.state import FollowerState, Snapshot, layout
from companion.following.step import Verdict
from companion.play.questions import NoMove
from vision.sighting import Sighting

UNDO_AFTER = 1.5  # seconds for which the table must have lain so
TAKEN_BACK = 3  # actions: how far back a table is compared


class TakeBacks:
    def __init__(self, state: FollowerState) -> None:
        self._state = state
        self._recorded: tuple[int, object] = len(state.table.entries), None
        """The record's length, and the table's layout when it reached that length."""
        self._cache: tuple[object, bool] = None, False
        """The still table that was last compared with earlier records, and the answer."""

    def note(self, seen: Sighting) -> None:
        """Hears each sighting once its moves are recorded."""
        if self._recorded[0] != (length := len(self._state.table.entries)):
            self._recorded = length, layout(seen)

    def was_put_back(self, now: Snapshot, verdict: Verdict, seen: Sighting) -> bool:
        """Whether the table is as if one of the last actions had not been, or had been another."""
        state, table = self._state, self._state.table
        undone = any(difference.undoes for difference in verdict.differences)
        lapse = verdict.charge is not None and verdict.charge.call.action == NoMove()
        early = seen.lasted < UNDO_AFTER and verdict.charge is None
        if not undone or verdict.rivals or lapse or early:
            return False
        with table.lock:
            length, asked = len(table.entries), state.asker.asked
            # A move that was tapped in before it is made on the table has not been taken back.
            record_ahead = self._recorded[0] != length or self._recorded[1] == layout(seen)
            if (
                (verdict.played_on and state.begun)
                or record_ahead
                or state.withheld == layout(seen)
            ):
                return False
            if seen.hidden:  # an offer to undo stays up while a hand passes
                return asked is not None and not asked.explanations
            if self._cache[0] == (still := (length, table.undos, seen.since)):
                return self._cache[1]
            memory = now.moment.memory
            earlier = [
                (table.entries[n].action, table.after(n), state.memories.get(n, memory))
                for n in reversed(range(max(0, length - TAKEN_BACK), length))
            ]
        fits = state.model.taken_back(now.match.position, memory, seen) and any(
            now.stepper.fits_without(*each, seen, verdict) for each in earlier
        )
        self._cache = still, fits
        return fits

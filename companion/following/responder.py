"""Decides when the unexplained part of a table gets a question, a call or a remark."""

from msgspec import Struct

from basics.text import Text
from companion.engine.actions import Action
from companion.engine.places import changes
from companion.engine.senses import Difference
from companion.following.asking import undo_offer, which
from companion.following.misreadings import Search
from companion.following.readings import FreshLooks
from companion.following.state import FollowerState
from companion.following.step import Progress, Verdict
from companion.following.take_backs import UNDO_AFTER
from vision.sighting import Sighting, Token

# Seconds for which a difference must have been seen.
LOOK_AFTER = 1.0
SEARCH_AFTER = 4.0


class _Doubt(Struct, frozen=True):
    length: int
    """Of the record."""
    about: list[tuple[Action, ...]]
    since: float


class Responder:
    """Used under the table's lock."""

    def __init__(self, state: FollowerState) -> None:
        self._state = state
        self.looks = FreshLooks(state.helpers.look_again)
        self.compared: Sighting | None = None
        """The picture that the differences on the screens are from."""
        self.refused: Text | None = None
        """What is wrong with a set-up choice. It is no foul yet."""
        self._doubt: _Doubt | None = None
        self._fine: tuple[Token, ...] = ()
        """The pieces in the last picture with nothing amiss."""
        self._searched: set[object] = set()
        """The fouls and differences for which no misreading has been found."""

    @property
    def in_doubt(self) -> bool:
        return self._doubt is not None

    def say_nothing(self, seen: Sighting) -> None:
        self._doubt, self.refused = None, None
        self._state.asker.ask(None, seen)

    def respond(
        self, progress: Progress, verdict: Verdict, put_back: bool, seen: Sighting
    ) -> Search | None:
        """Gives the search for a misreading instead, if one is due before anything is said."""
        state, rivals, charge = self._state, verdict.rivals, verdict.charge
        if not state.begun:
            self.refused, charge = charge.call.foul.what if charge else None, None
        if put_back and state.asker.declined != undo_offer(state.table):
            charge = None
        self._doubt = self._doubt if rivals or seen.hidden else None
        if state.reviser.offer:
            return None  # nothing else is said while the record itself is in question
        differences = () if rivals else verdict.differences
        ages = {} if seen.hidden else state.notices.aged(differences, seen)
        lasting = [d for d, age in ages.items() if age >= min(d.grace, LOOK_AFTER)]
        suspects = self._suspects(verdict, lasting, seen)
        checked = self.looks.checked(suspects, seen.seconds) and not state.readings.contested

        overdue = [d for d in lasting if put_back or ages[d] >= min(d.grace, SEARCH_AFTER)]
        grounds = {*(d.what for d in overdue), *([charge.call.foul] if charge else ())}
        if state.begun and checked and not grounds <= self._searched:
            self._searched |= grounds
            kinds = (*(t.kind for t in suspects), *(kind for d in lasting for kind in d.missing))
            return Search(progress, tuple(dict.fromkeys(filter(None, kinds))), charge is not None)

        self._ask(verdict, put_back and not charge, checked, seen)
        state.whistle.hear(charge, seen, checked)
        if not seen.hidden:
            self._remark([*ages], verdict, checked, seen)
        return None

    def _suspects(self, verdict: Verdict, lasting: list[Difference], seen: Sighting) -> list[Token]:
        """The pieces to look at again: those named, and all that have gone or come of late."""
        named = [*verdict.suspects, *(piece for each in lasting for piece in each.pieces)]
        if verdict.rivals or verdict.charge or lasting:
            gone, come = changes(self._fine, seen.tokens)
            return [*named, *come, *gone]
        if not (seen.hidden or named or verdict.differences):
            self._fine = seen.tokens
            self.looks.all_is_well()
            self._searched.clear()
        return named

    def _ask(self, verdict: Verdict, put_back: bool, checked: bool, seen: Sighting) -> None:
        asker = self._state.asker
        if verdict.rivals:
            waited = seen.seconds - self._in_doubt_since(seen, verdict)
            due = checked and waited >= self._state.model.patience
            asker.ask(which(verdict.rivals) if due else None, seen, verdict.rivals)
        else:
            ready = (checked and seen.lasted >= UNDO_AFTER) or asker.asked is not None
            asker.ask(undo_offer(self._state.table) if put_back and ready else None, seen)

    def _in_doubt_since(self, seen: Sighting, verdict: Verdict) -> float:
        """A doubt lasts while the record stands still, or while play goes on around it."""
        last, length = self._doubt, len(self._state.table.entries)
        about = [explanation.actions for explanation in verdict.rivals]
        same = last is not None and (last.length == length or last.about == about)
        self._doubt = _Doubt(length, about, last.since if last and same else seen.since)
        return self._doubt.since

    def _remark(
        self, differences: list[Difference], verdict: Verdict, checked: bool, seen: Sighting
    ) -> None:
        state, notices = self._state, self._state.notices
        self.compared, called = seen, state.whistle.evidence is not None
        said = {d.what for d in notices.differences}
        told = (d for d in differences if state.begun and (called or checked or d.what in said))
        behind = verdict.played_on and state.begun and not self._doubt
        worth = tuple(d for d in told if called or notices.due(d, seen))
        notices.show(worth, notices.behind(behind, seen))

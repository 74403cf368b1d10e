"""Follows one game from sighting to sighting: acts, waits, looks again, asks, or calls a foul.

The thinking is in `step` and `revision`, which are pure and run without the table's lock. This
module decides when, and carries out what they find. docs/following.md explains the whole.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from basics.text import Text, t
from companion.engine.actions import Action, Overrule
from companion.engine.match import Match
from companion.engine.places import changes
from companion.engine.senses import CameraModel, Difference
from companion.following.asking import Asked, Asker, undo_offer, which
from companion.following.blind_spots import BlindSpots
from companion.following.notices import Notices
from companion.following.readings import FreshLooks, LookAgain, Readings, no_camera
from companion.following.reviser import Reviser
from companion.following.revision import Moment, Rereading, Revision, reread, search
from companion.following.set_up import LIVE, SetUp, Start, has_begun
from companion.following.step import Progress, Stepper, Verdict
from companion.following.whistle import Whistle
from companion.play.questions import NoMove
from companion.play.table import Fouled, Stale, Table
from vision.sighting import Sighting, Token

# Seconds for which a difference must have been seen.
LOOK_AFTER = 1.0
UNDO_AFTER = 1.5
SEARCH_AFTER = 4.0

TAKEN_BACK = 3  # actions: how far back a table that was put back is recognised

TAP_IT_IN = t("If I have missed a move, tap it in.")


class Helpers(Struct, frozen=True):
    """What the rest of the referee does for a follower. Each is called under the table's lock."""

    before: Callable[[Action], None] = lambda action: None
    """Delivers what other sensors still hold, if this action would overtake it."""
    claims: Callable[[], Sequence[str]] = tuple
    """The players who have buzzed for a piece, in order."""
    confirmed: Callable[[list[Token]], None] = lambda tokens: None
    """Hears what doubtful pieces really were."""
    look_again: LookAgain = no_camera
    acting: Callable[[], AbstractContextManager[object]] = nullcontext
    """Encloses whatever the camera does to the table."""
    search_seconds: Callable[[], float] = lambda: float("inf")
    """The limit on one search for a misreading, beside its limit in steps."""


class _Doubt(Struct, frozen=True):
    length: int
    """Of the record."""
    about: list[tuple[Action, ...]]
    since: float


class _Snapshot(Struct, frozen=True):
    """All that the pure code needs of the table, taken under its lock."""

    rev: int
    match: Match
    moment: Moment
    stepper: Stepper


class _Search(Struct, frozen=True):
    """A search for a misreading that is due."""

    progress: Progress
    kinds: tuple[str, ...]
    accused: bool


class Follower:
    def __init__(
        self,
        table: Table,
        model: CameraModel[Any, Any],
        helpers: Helpers | None = None,
        start: Start = LIVE,
    ) -> None:
        self.table, self.model, self._helpers = table, model, helpers or Helpers()
        self.whistle = Whistle(table)
        self.seen: Sighting | None = None
        self.compared: Sighting | None = None
        """The picture that `differences` are from."""
        self.lacks: tuple[Text, ...] = ()
        """What is still missing, until the game has begun."""
        self.unseen: tuple[Text, ...] = ()
        """What the camera has been unable to see for some time."""
        self._set_up = SetUp(table, model, start)
        self._zones = model.zones(table.match.players)
        self._blind_spots = BlindSpots(self._zones)
        self._asker, self._notices, self._reviser = Asker(table), Notices(table), Reviser(table)
        self._readings, self._looks = Readings(), FreshLooks(self._helpers.look_again)
        self._acting = False
        self._shown_begun: bool | None = None
        self._refused: Text | None = None
        """What is wrong with a set-up choice. It is no foul yet."""
        self._memory = model.blank
        self._memories: dict[int, Any] = {}
        """As they last were at each length of the record, for an undo to go back to."""
        self._undos = table.undos
        self._overruled: object = None
        """The layout of a picture whose reading the table has corrected or dismissed."""
        self._recorded: tuple[int, object] = len(table.entries), None
        """The record's length, and the layout when it came to that."""
        self._fine: tuple[Token, ...] = ()
        """The pieces in the last picture with nothing amiss."""
        self._doubt: _Doubt | None = None
        self._searched: set[object] = set()
        """The fouls and differences for which no misreading has been found."""
        self._put_back: tuple[object, bool] = None, False
        """The still table that was last compared with earlier records, and the answer."""

    def see(self, seen: Sighting) -> None:
        with self._at_the_table():
            unanswered = self._note_replies()
            self._looks.see(seen)
            whole, changed = self._readings.see(seen)
            seen = self._take_in(whole)
            follows = self.table.match.refereed and _layout(seen) != self._overruled
            self._overruled = None if follows else self._overruled
            if follows and not self.begun:
                with suppress(Fouled):
                    self._hold(whole)
                follows = False
        if follows:
            with suppress(Fouled):  # another sensor got in first, and the table has been told
                if changed or unanswered:
                    self._reread([*unanswered, *changed], seen, ask=bool(unanswered))
                if due := self._follow(seen):
                    self._search(due, seen)
                    self._follow(seen)
        with self._at_the_table():
            self._report(whole)

    @property
    def differences(self) -> tuple[Difference, ...]:
        """Those that have lasted, or that go with a call."""
        return self._notices.differences

    @property
    def begun(self) -> bool:
        """Until then, set-up choices are all that is recorded, and nobody is accused."""
        return self._set_up.over

    @property
    def never_seen(self) -> tuple[Text, ...]:
        """Why the game has not begun, going by the picture that came nearest to it."""
        table = self.table
        lacks = tuple(lack.what for lack in self._set_up.nearest.lacks)
        asked = tuple(question.text for question in table.questions)
        refused = (self._refused,) if self._refused else ()
        return refused or lacks or asked or self.unseen or (table.match.prompt.text,)

    def begin(self) -> None:
        """The host's word: the game begins with the table as it is."""
        with self.table.lock:
            if self.begun:
                return
            self._set_up.end()
            if self.seen and self.table.match.refereed:
                self._memory = self.model.begin(self.table.match.position, self._memory, self.seen)
                self._notices.bear(self.compare())
            self.lacks = ()
            self.table.refresh()

    def compare(self) -> tuple[Difference, ...]:
        """How the last picture differs from the record."""
        if self.seen is None or not self.table.match.refereed:
            return ()
        return tuple(self.model.differences(self.table.match.position, self._memory, self.seen))

    def accept_table(self) -> None:
        """Correct the record until it says what the camera sees."""
        with self.table.lock, self._attributed():
            table, seen = self.table, self._plain_sight()
            if table.call and table.call.sensed and table.call.foul.may_stand:
                table.act(Overrule(table.call.action))
                self._follow(seen, respond=False)
            if table.match.refereed and self.compare():
                for action in [*self.model.accept(table.match.position, self._memory, seen)]:
                    table.act(action)
            self._move_on(seen)

    def accept_record(self) -> None:
        """The camera is wrong, or the table is about to be put right: say no more about it."""
        with self.table.lock:
            seen = self._plain_sight()
            self._move_on(seen)
            self._overruled = _layout(seen)

    @property
    def in_doubt(self) -> bool:
        """Whether there are explanations to ask about."""
        return self._doubt is not None

    @property
    def left_behind(self) -> bool:
        """Whether the players have gone on, and only a person's word can bring the record along."""
        seen, match = self.seen, self.table.match
        if seen is None or seen.hidden or not match.refereed:
            return False
        if not (self.begun or self.in_doubt):
            return False
        return self.model.played_on(match.position, self._memory, seen)

    def let_stand(self) -> None:
        """For footage: the players have gone on from the foul that is called, so it stays."""
        with self._at_the_table(), suppress(Fouled):
            table, evidence = self.table, self.whistle.evidence
            if evidence is None:
                return
            call, seen = evidence.charge.call, evidence.first
            if call.action != NoMove() and call.foul.may_stand:
                table.act(Overrule(call.action))
            else:
                for action in [*self.model.accept(table.match.position, self._memory, seen)]:
                    table.act(action)
                self._memory = self.model.excuse(table.match.position, self._memory, seen)
            self._reviser.forget()
            self.whistle.waive()

    @contextmanager
    def _at_the_table(self) -> Iterator[None]:
        """Holds the table's lock. What happens inside is the camera's doing."""
        with self.table.lock:
            acting = nullcontext() if self._acting else self._helpers.acting()
            with acting, self._attributed():
                yield

    @contextmanager
    def _attributed(self) -> Iterator[None]:
        """Inside, it is already settled whether the camera or a person is acting."""
        nested, self._acting = self._acting, True
        try:
            yield
        finally:
            self._acting = nested

    def _plain_sight(self) -> Sighting:
        if not self.begun:
            raise Stale(t("The game has not begun yet."))
        if self.seen is None or self.seen.hidden or not self.table.match.refereed:
            raise Stale(t("I cannot see the whole table just now. Take hands away and try again."))
        return self.seen

    def _move_on(self, seen: Sighting) -> None:
        self._memory = self.model.excuse(self.table.match.position, self._memory, seen)
        self._notices.bear(self.compare())
        self._asker.declined = self._asker.asked.question if self._asker.asked else None
        self._reviser.forget()
        self.whistle.waive()
        self._asker.ask(None, seen)
        self._notices.show(())

    def _take_in(self, whole: Sighting) -> Sighting:
        """Gives the sighting without its spare pieces."""
        if not self.begun and self.model.stage(self.table.match.position) == "playing":
            self._set_up.end()
        if not self.begun:
            self._set_up.count(whole)
        self.seen = self._set_up.without_spares(whole)
        if not self.begun and (has_begun(self.table) or self._set_up.is_due(whole)):
            self.begin()  # such as after a restart before the first move
        return self.seen

    def _hold(self, whole: Sighting) -> None:
        """The set-up phase. `whole` has the spare pieces in it too."""
        set_up, length = self._set_up, len(self.table.entries)
        seen = set_up.without_spares(whole)
        if set_up.opening.tidy:
            self._follow(seen)
        else:  # a heap of pieces leaves nothing worth remembering
            self._memory, self._doubt, self._refused = self.model.blank, None, None
            self._asker.ask(None, seen)
        if len(self.table.entries) != length:
            set_up.count(whole)
        if first := set_up.beginning(self._memory, seen):
            set_up.end()
            self._memory = self.model.begin(self.table.match.position, self._memory, first)
            if first is not seen:
                self._follow(first, respond=False)
            self._follow(seen)

    def _report(self, seen: Sighting) -> None:
        """Wakes the screens if what is missing, or what cannot be seen, has changed."""
        table, lacks, unseen = self.table, tuple[Text, ...](), tuple[Text, ...]()
        if table.match.refereed:
            quiet = self.begun and not (table.questions or table.call or table.notice)
            awaited = self.model.awaited_in(table.match.position) or self._zones
            unseen = self._blind_spots.see(seen, len(table.entries), awaited if quiet else ())
        if table.match.refereed and not self.begun:
            lacks = tuple(lack.what for lack in self._set_up.opening.lacks)
            lacks = (self._refused, *lacks) if self._refused else lacks
        if (lacks, unseen, self.begun) != (self.lacks, self.unseen, self._shown_begun):
            self.lacks, self.unseen, self._shown_begun = lacks, unseen, self.begun
            table.refresh()

    def _snapshot(self, seen: Sighting) -> _Snapshot:
        table, propose = self.table, self.model.propose if self.begun else self._set_up.choices
        moment = self._reviser.moment(self._memory, seen, self._helpers.claims())
        return _Snapshot(table.rev, table.match, moment, Stepper(self.model, propose, table.chance))

    def _still_holds(self, snapshot: _Snapshot) -> bool:
        """False if people did something while the follower was thinking."""
        return self.table.rev == snapshot.rev and self._memory is snapshot.moment.memory

    def _follow(self, seen: Sighting, respond: bool = True) -> _Search | None:
        """Records what is beyond doubt, and deals with the rest unless a search is due first."""
        while True:
            with self.table.lock:
                now = self._snapshot(seen)
            progress = now.stepper.advance(now.match, now.moment.memory, seen, now.moment.claims)
            verdict = now.stepper.judge(progress, seen) if respond else Verdict()
            put_back = not progress.moves and self._was_put_back(now, verdict, seen)
            with self._at_the_table():
                if not self._still_holds(now):
                    return None  # the next picture is a moment away
                if self._record(now.moment, progress):
                    return self._respond(progress, verdict, put_back, seen) if respond else None

    def _record(self, moment: Moment, progress: Progress) -> bool:
        """False if another sensor got in between, so that the picture has to be explained anew."""
        table, whole = self.table, True
        first = length = len(table.entries)
        for move in progress.moves:
            self._memories[length], rev = self._memory, table.rev
            self._helpers.before(move.action)
            if not (whole := table.rev == rev):
                break
            table.act(move.action, sensed=True)
            self._memory, self._asker.asked, length = move.memory, None, len(table.entries)
        made = tuple(entry.action for entry in table.entries[first:length])
        if whole := whole and made == progress.actions:
            self._memory = progress.memory
        if self.begun:
            self._reviser.note(replace(moment, made=made), length)
        else:
            self._reviser.forget()
        return whole

    def _respond(
        self, progress: Progress, verdict: Verdict, put_back: bool, seen: Sighting
    ) -> _Search | None:
        table, rivals, charge = self.table, verdict.rivals, verdict.charge
        if self._recorded[0] != len(table.entries):
            self._recorded = len(table.entries), _layout(seen)
        if not self.begun:
            self._refused, charge = charge.call.foul.what if charge else None, None
        if put_back and self._asker.declined != undo_offer(table):
            charge = None
        self._doubt = self._doubt if rivals or seen.hidden else None
        if self._reviser.offer:
            return None  # nothing else is said while the record itself is in question
        ages = (
            {} if seen.hidden else self._notices.aged(() if rivals else verdict.differences, seen)
        )
        lasting = [d for d, age in ages.items() if age >= min(d.grace, LOOK_AFTER)]
        suspects = self._suspects(verdict, lasting, seen)
        checked = self._looks.checked(suspects, seen.seconds) and not self._readings.contested

        overdue = [d for d in lasting if put_back or ages[d] >= min(d.grace, SEARCH_AFTER)]
        grounds = {*(d.what for d in overdue), *([charge.call.foul] if charge else ())}
        if self.begun and checked and not grounds <= self._searched:
            self._searched |= grounds
            kinds = (*(t.kind for t in suspects), *(kind for d in lasting for kind in d.missing))
            return _Search(progress, tuple(dict.fromkeys(filter(None, kinds))), charge is not None)

        if rivals:
            waited = seen.seconds - self._in_doubt_since(seen, verdict)
            due = checked and waited >= self.model.patience
            self._asker.ask(which(rivals) if due else None, seen, rivals)
        else:
            ready = (checked and seen.lasted >= UNDO_AFTER) or self._asker.asked is not None
            offered = put_back and ready and not charge
            self._asker.ask(undo_offer(table) if offered else None, seen)
        self.whistle.hear(charge, seen, checked)
        if not seen.hidden:
            self.compared, called = seen, self.whistle.evidence is not None
            said = {d.what for d in self.differences}
            told = (d for d in ages if self.begun and (called or checked or d.what in said))
            behind = verdict.played_on and self.begun and not self._doubt
            worth = tuple(d for d in told if called or self._notices.due(d, seen))
            self._notices.show(worth, self._notices.behind(behind, seen))
        return None

    def _suspects(self, verdict: Verdict, lasting: list[Difference], seen: Sighting) -> list[Token]:
        """The pieces to look at again: those named, and all that have gone or come of late."""
        named = [*verdict.suspects, *(piece for each in lasting for piece in each.pieces)]
        if verdict.rivals or verdict.charge or lasting:
            gone, come = changes(self._fine, seen.tokens)
            return [*named, *come, *gone]
        if not (seen.hidden or named or verdict.differences):
            self._fine = seen.tokens
            self._looks.all_is_well()
            self._searched.clear()
        return named

    def _reread(self, changed: Sequence[Rereading], seen: Sighting, ask: bool) -> None:
        """A further look has changed these readings, so what rested on them is worked out again."""
        with self.table.lock:
            now = self._snapshot(seen)
            moments = [*self._reviser.moments(), now.moment]
        if revision := reread(now.stepper, moments, changed):
            certain = not ask and all(change.now is None or change.now.sure for change in changed)
            self._revise(now, replace(revision, certain=certain), searched=ask)

    def _search(self, due: _Search, seen: Sighting) -> None:
        with self.table.lock:
            now = self._snapshot(seen)
            moments = [*self._reviser.moments(), now.moment]
        ends = time.monotonic() + self._helpers.search_seconds()
        arguments = due.progress, due.kinds, due.accused, lambda: time.monotonic() > ends
        if revision := search(now.stepper, moments, *arguments):
            self._revise(now, revision, searched=True)

    def _revise(self, now: _Snapshot, revision: Revision, searched: bool) -> None:
        with self._at_the_table():
            for action in revision.added:
                self._helpers.before(action)
            others = any(question.stake for question in self.table.questions)
            if not self._still_holds(now) or (others and (revision.removed or revision.added)):
                return
            if revision.removed or revision.added:
                self._asker.withdraw()
            if self._reviser.put_forward(revision, searched):
                self._adopt(revision, vouched=searched)

    def _adopt(self, revision: Revision, vouched: bool) -> None:
        self._memory, kept = revision.end.memory, len(self.table.entries) - len(revision.added)
        self._memories = {n: memory for n, memory in self._memories.items() if n <= kept}
        for change in revision.changes if vouched else ():
            self._readings.vouch(change.was, change.now.kind if change.now else None)

    def _in_doubt_since(self, seen: Sighting, verdict: Verdict) -> float:
        """A doubt lasts while the record stands still, or while play goes on around it."""
        last, length = self._doubt, len(self.table.entries)
        about = [explanation.actions for explanation in verdict.rivals]
        same = last is not None and (last.length == length or last.about == about)
        self._doubt = _Doubt(length, about, last.since if last and same else seen.since)
        return self._doubt.since

    def _was_put_back(self, now: _Snapshot, verdict: Verdict, seen: Sighting) -> bool:
        """Whether the table is as if one of the last actions had not been, or had been another."""
        undone = any(difference.undoes for difference in verdict.differences)
        lapse = verdict.charge is not None and verdict.charge.call.action == NoMove()
        early = seen.lasted < UNDO_AFTER and verdict.charge is None
        if not undone or verdict.rivals or lapse or early:
            return False
        with self.table.lock:
            table, asked = self.table, self._asker.asked
            length, still = len(table.entries), (len(table.entries), table.undos, seen.since)
            only_ahead = self._recorded[0] != length or self._recorded[1] == _layout(seen)
            if (verdict.played_on and self.begun) or only_ahead:
                return False
            if seen.hidden:
                return asked is not None and not asked.explanations
            if self._put_back[0] == still:
                return self._put_back[1]
            memory = now.moment.memory
            earlier = [
                (table.entries[n].action, table.after(n), self._memories.get(n, memory))
                for n in reversed(range(max(0, length - TAKEN_BACK), length))
            ]
        fits = self.model.taken_back(now.match.position, memory, seen) and any(
            now.stepper.fits_without(*each, seen, verdict) for each in earlier
        )
        self._put_back = still, fits
        return fits

    def _note_replies(self) -> Sequence[Rereading]:
        """Takes in what people did since the last picture. Gives readings to put to them again."""
        table, asked = self.table, self._asker.settled()
        if table.undos != self._undos:
            self._undos = table.undos
            self._memory = self._memories.get(len(table.entries), self._memory)
            offered = asked is not None and not asked.explanations
            # What was undone is not to be done again from the same picture.
            self._overruled = _layout(self.seen) if self.seen and not offered else None
            self._reviser.offer = None
        elif asked:
            self._note_answer(asked)
        if self.whistle.dismissed and self.seen:
            if self.whistle.evidence and self.whistle.evidence.charge.call.action == NoMove():
                self._memory = self.model.excuse(table.match.position, self._memory, self.seen)
            self._reviser.forget()
            self.whistle.waive()
        offer = self._reviser.offer
        if offer is None or offer.question in table.questions:
            return ()
        self._reviser.offer, revision = None, offer.revision
        if table.match.position == revision.end.match.position:
            self._reviser.adopt(revision)
            self._adopt(revision, vouched=True)
        elif table.match is offer.match:
            self._reviser.forget()
        else:
            return revision.changes  # a move took the question away
        return ()

    def _note_answer(self, asked: Asked) -> None:
        table, position = self.table, self.table.match.position
        self._reviser.forget()
        if chosen := [e for e in asked.explanations if e.match.position == position]:
            step, kinds = chosen[0].steps[-1], self.model.kinds_in(position)
            self._memory = step.memory
            for token in (piece for piece in step.pieces if piece.kind in kinds):
                self._readings.vouch(token, token.kind)
            if doubtful := [token for token in step.pieces if not token.sure and token.kind]:
                self._helpers.confirmed(doubtful)
            return
        self._asker.declined = asked.question
        if asked.explanations and self.seen:
            self._memory = self.model.declined(position, self._memory, self.seen)
        if asked.explanations and asked.length == len(table.entries):
            table.tell(TAP_IT_IN)


def _layout(seen: Sighting) -> object:
    """What stays the same while hands come and go, and while pieces are looked at again."""
    tokens = (*seen.tokens, *(face.token for face in seen.faces))
    return [(token.kind, token.x, token.y) for token in tokens]

"""Follows one game from sighting to sighting, and carries out the host's word on what it sees.

The thinking is in `step` and `revision`, which are pure and run without the table's lock. This
module records the moves that they find. docs/following.md explains the whole.
"""

from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from basics.text import Text, t
from companion.engine.actions import Overrule
from companion.engine.senses import CameraModel, Difference
from companion.following.blind_spots import BlindSpots
from companion.following.misreadings import Misreadings, Search
from companion.following.replies import Replies
from companion.following.responder import Responder
from companion.following.revision import Moment
from companion.following.set_up import LIVE, Start, has_begun
from companion.following.state import FollowerState, Helpers, layout
from companion.following.step import Progress, Verdict
from companion.following.take_backs import TakeBacks
from companion.play.questions import NoMove
from companion.play.table import Fouled, Stale, Table
from vision.sighting import Sighting


class Follower:
    def __init__(
        self,
        table: Table,
        model: CameraModel[Any, Any],
        helpers: Helpers | None = None,
        start: Start = LIVE,
    ) -> None:
        state = self._state = FollowerState(table, model, helpers or Helpers(), start)
        self.table, self.model, self.whistle = table, model, state.whistle
        self.lacks: tuple[Text, ...] = ()
        """What is still missing, until the game has begun."""
        self.unseen: tuple[Text, ...] = ()
        """What the camera has been unable to see for some time."""
        self._shown_begun: bool | None = None
        self._zones = model.zones(table.match.players)
        self._blind_spots = BlindSpots(self._zones)
        self._responder, self._take_backs = Responder(state), TakeBacks(state)
        self._misreadings = Misreadings(state)
        self._replies = Replies(state, self._misreadings)

    def see(self, seen: Sighting) -> None:
        state = self._state
        with state.as_camera():
            unanswered = self._replies.take_in()
            self._responder.looks.see(seen)
            whole, changed = state.readings.see(seen)
            seen = self._take_in(whole)
            follows = self.table.match.refereed and layout(seen) != state.overruled
            state.overruled = None if follows else state.overruled
            if follows and not self.begun:
                with suppress(Fouled):
                    self._follow_set_up(whole)
                follows = False
        if follows:
            with suppress(Fouled):  # another sensor got in first, and the table has been told
                if changed or unanswered:
                    self._misreadings.reread([*unanswered, *changed], seen, ask=bool(unanswered))
                if due := self._follow(seen):
                    self._misreadings.search(due, seen)
                    self._follow(seen)
        with state.as_camera():
            self._report(whole)

    @property
    def seen(self) -> Sighting | None:
        return self._state.seen

    @property
    def differences(self) -> tuple[Difference, ...]:
        """Those that have lasted, or that go with a call."""
        return self._state.notices.differences

    @property
    def compared(self) -> Sighting | None:
        """The picture that `differences` are from."""
        return self._responder.compared

    @property
    def begun(self) -> bool:
        """Until then, set-up choices are all that is recorded, and nobody is accused."""
        return self._state.begun

    @property
    def in_doubt(self) -> bool:
        """Whether there are explanations to ask about."""
        return self._responder.in_doubt

    @property
    def left_behind(self) -> bool:
        """Whether the players have gone on, and only a person's word can bring the record along."""
        seen, match = self.seen, self.table.match
        if seen is None or seen.hidden or not match.refereed:
            return False
        if not (self.begun or self.in_doubt):
            return False
        return self.model.played_on(match.position, self._state.memory, seen)

    @property
    def never_seen(self) -> tuple[Text, ...]:
        """Why the game has not begun, going by the picture that came nearest to it."""
        if refused := self._responder.refused:
            return (refused,)
        lacks = tuple(lack.what for lack in self._state.set_up.nearest.lacks)
        asked = tuple(question.text for question in self.table.questions)
        return lacks or asked or self.unseen or (self.table.match.prompt.text,)

    def begin(self) -> None:
        """The host's word: the game begins with the table as it is."""
        state = self._state
        with self.table.lock:
            if self.begun:
                return
            state.set_up.end()
            if state.seen and self.table.match.refereed:
                state.memory = self.model.begin(self.table.match.position, state.memory, state.seen)
                state.notices.tolerate(self.compare())
            self.lacks = ()
            self.table.refresh()

    def compare(self) -> tuple[Difference, ...]:
        """How the last picture differs from the record."""
        match, seen = self.table.match, self.seen
        if seen is None or not match.refereed:
            return ()
        return tuple(self.model.differences(match.position, self._state.memory, seen))

    def accept_table(self) -> None:
        """Correct the record until it says what the camera sees."""
        with self._state.as_person():
            table, seen = self.table, self._plain_sight()
            if table.call and table.call.sensed and table.call.foul.may_stand:
                table.act(Overrule(table.call.action))
                self._follow(seen, respond=False)
            if table.match.refereed and self.compare():
                self._correct_to(seen)
            self._move_on(seen)

    def accept_record(self) -> None:
        """The camera is wrong, or the table is about to be put right: say no more about it."""
        with self.table.lock:
            seen = self._plain_sight()
            self._move_on(seen)
            self._state.overruled = layout(seen)

    def let_stand(self) -> None:
        """For footage: the players have gone on from the foul that is called, so it stays."""
        with self._state.as_camera(), suppress(Fouled):
            if (evidence := self.whistle.evidence) is None:
                return
            call = evidence.charge.call
            if call.action != NoMove() and call.foul.may_stand:
                self.table.act(Overrule(call.action))
                self.whistle.clear()  # the same foul, if it is seen again, is a new one
            else:
                self._correct_to(evidence.first)
                self._state.excuse(evidence.first)
                self.whistle.waive()
            self._state.reviser.forget()

    def _plain_sight(self) -> Sighting:
        if not self.begun:
            raise Stale(t("The game has not begun yet."))
        if self.seen is None or self.seen.hidden or not self.table.match.refereed:
            raise Stale(t("I cannot see the whole table just now. Take hands away and try again."))
        return self.seen

    def _correct_to(self, seen: Sighting) -> None:
        for action in [*self.model.accept(self.table.match.position, self._state.memory, seen)]:
            self.table.act(action)

    def _move_on(self, seen: Sighting) -> None:
        """Drops every call, question and remark about this table."""
        state = self._state
        state.excuse(seen)
        state.notices.tolerate(self.compare())
        state.asker.declined = state.asker.asked.question if state.asker.asked else None
        state.reviser.forget()
        state.whistle.waive()
        state.asker.ask(None, seen)
        state.notices.show(())

    def _take_in(self, whole: Sighting) -> Sighting:
        """Gives the sighting without its spare pieces."""
        set_up = self._state.set_up
        if not self.begun and self.model.stage(self.table.match.position) == "playing":
            set_up.end()
        if not self.begun:
            set_up.count(whole)
        seen = self._state.seen = set_up.without_spares(whole)
        if not self.begun and (has_begun(self.table) or set_up.is_due(whole)):
            self.begin()  # such as after a restart before the first move
        return seen

    def _follow_set_up(self, whole: Sighting) -> None:
        """Records set-up choices, and begins the game. `whole` has the spare pieces in it too."""
        state, set_up, length = self._state, self._state.set_up, len(self.table.entries)
        seen = set_up.without_spares(whole)
        if set_up.opening.tidy:
            self._follow(seen)
        else:  # a heap of pieces leaves nothing worth remembering
            state.memory = self.model.blank
            self._responder.say_nothing(seen)
        if len(self.table.entries) != length:
            set_up.count(whole)
        if first := set_up.beginning(state.memory, seen):
            set_up.end()
            state.memory = self.model.begin(self.table.match.position, state.memory, first)
            if first is not seen:
                self._follow(first, respond=False)
            self._follow(seen)

    def _follow(self, seen: Sighting, respond: bool = True) -> Search | None:
        """Records what is beyond doubt, and deals with the rest unless a search is due first."""
        state = self._state
        while True:
            with self.table.lock:
                now = state.snapshot(seen)
            progress = now.stepper.advance(now.match, now.moment.memory, seen, now.moment.claims)
            verdict = now.stepper.judge(progress, seen) if respond else Verdict()
            put_back = not progress.moves and self._take_backs.was_put_back(now, verdict, seen)
            with state.as_camera():
                if not state.still_holds(now):
                    return None  # the next picture is a moment away
                if not self._record(now.moment, progress):
                    continue
                if not respond:
                    return None
                self._take_backs.note(seen)
                return self._responder.respond(progress, verdict, put_back, seen)

    def _record(self, moment: Moment, progress: Progress) -> bool:
        """False if another sensor got in between, so that the picture has to be explained anew."""
        state, table, whole = self._state, self.table, True
        first = length = len(table.entries)
        for move in progress.moves:
            state.memories[length], rev = state.memory, table.rev
            state.helpers.before(move.action)
            if not (whole := table.rev == rev):
                break
            table.act(move.action, sensed=True)
            state.memory, state.asker.asked, length = move.memory, None, len(table.entries)
        made = tuple(entry.action for entry in table.entries[first:length])
        if whole := whole and made == progress.actions:
            state.memory = progress.memory
        if self.begun:
            state.reviser.note(replace(moment, made=made), length)
        else:
            state.reviser.forget()
        return whole

    def _report(self, seen: Sighting) -> None:
        """Wakes the screens if what is missing, or what cannot be seen, has changed."""
        table, lacks, unseen = self.table, tuple[Text, ...](), tuple[Text, ...]()
        if table.match.refereed:
            quiet = self.begun and not (table.questions or table.call or table.notice)
            awaited = self.model.awaited_in(table.match.position) or self._zones
            unseen = self._blind_spots.see(seen, len(table.entries), awaited if quiet else ())
        if table.match.refereed and not self.begun:
            lacks = tuple(lack.what for lack in self._state.set_up.opening.lacks)
            lacks = (refused, *lacks) if (refused := self._responder.refused) else lacks
        if (lacks, unseen, self.begun) != (self.lacks, self.unseen, self._shown_begun):
            self.lacks, self.unseen, self._shown_begun = lacks, unseen, self.begun
            table.refresh()

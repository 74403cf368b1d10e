"""Follows one game from sighting to sighting: acts, waits, asks, or calls a foul."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from msgspec import Struct

from basics.text import Text, t
from companion.engine.actions import Action, Overrule
from companion.engine.senses import CameraModel, Difference
from companion.following.blind_spots import BlindSpots
from companion.following.explainer import Explanation, Propose, agreed, explain
from companion.following.set_up import LIVE, SetUp, Start, has_begun
from companion.following.whistle import Charge, Whistle
from companion.play.questions import Answer, Call, NoMove, Question, Row
from companion.play.table import Fouled, Stale, Table
from vision.sighting import Sighting, Token

# Seconds for which each must have been seen.
FOUL_AFTER = 1.0
UNDO_AFTER = 1.5
BEHIND_AFTER = 1.5
FORGOTTEN_AFTER = 3.0  # a table with nothing to ask, before a declined question may come again

TAKEN_BACK = 3  # actions: how far back a table that was put back is recognised

TOPIC = "camera"  # of its questions, so that a new one replaces any from before a restart
TAP_IT_IN = t("If I have missed a move, tap it in.")
FALLEN_BEHIND = t("I have fallen behind. Tap in the move that I am waiting for.")


class Helpers(Struct, frozen=True):
    """What the rest of the referee does for a follower. Each is called under the table's lock."""

    before: Callable[[Action], None] = lambda action: None
    """Delivers what other sensors still hold, if this action would overtake it."""
    claims: Callable[[], Sequence[str]] = tuple
    """The players who have buzzed for a piece, in order."""
    confirmed: Callable[[list[Token]], None] = lambda tokens: None
    """Hears what doubtful pieces really were."""


class _Asked(Struct, frozen=True):
    question: Question
    explanations: list[Explanation]
    hidden: frozenset[str]
    length: int
    """Of the record."""

    @property
    def positions(self) -> list[object]:
        return [explanation.match.position for explanation in self.explanations]


class _Doubt(Struct, frozen=True):
    length: int
    """Of the record."""
    about: list[tuple[Action, ...]]
    since: float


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
        self.differences: tuple[Difference, ...] = ()
        """Those that have lasted, or that go with a call."""
        self.compared: Sighting | None = None
        """The picture that they are from."""
        self.lacks: tuple[Text, ...] = ()
        """What is still missing, until the game has begun."""
        self.unseen: tuple[Text, ...] = ()
        """What the camera has been unable to see for some time."""
        self._set_up = SetUp(table, model, start)
        self._zones = model.zones(table.match.players)
        self._blind_spots = BlindSpots(self._zones)
        self._shown_begun: bool | None = None
        self._refused: Text | None = None
        """What is wrong with a set-up choice. It is no foul yet."""
        self._memory = model.blank
        self._memories: dict[int, Any] = {}
        """As they last were at each length of the record, for an undo to go back to."""
        self._undos = table.undos
        self._overruled: tuple[Token, ...] | None = None
        """A picture whose reading the table has corrected or dismissed."""
        self._asked: _Asked | None = None
        self._doubt: _Doubt | None = None
        self._searched: tuple[object, bool] = None, False
        self._declined: Question | None = None
        self._borne: set[Text] = set()
        """Differences that people have looked at and left."""
        self._behind: tuple[int, float] | None = None
        self._recorded: tuple[int, tuple[Token, ...] | None] = len(table.entries), None
        """The record's length, and the picture when it came to that."""
        self._notice: Text | None = None

    def see(self, seen: Sighting) -> None:
        with self.table.lock:
            self._note_replies()
            if not self.begun and self.model.stage(self.table.match.position) == "playing":
                self._set_up.end()
            if not self.begun:
                self._set_up.count(seen)
            self.seen = self._set_up.without_spares(seen)
            if not self.begun and (has_begun(self.table) or self._set_up.is_due(seen)):
                self.begin()  # such as after a restart before the first move
            if self.table.match.refereed and _layout(self.seen) != self._overruled:
                self._overruled = None
                with suppress(Fouled):  # another sensor got in first, and the table has been told
                    self._follow(self.seen) if self.begun else self._hold(seen)
            self._report(seen)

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
                self._borne = {difference.what for difference in self.compare()}
            self.lacks = ()
            self.table.refresh()

    def compare(self) -> tuple[Difference, ...]:
        """How the last picture differs from the record."""
        if self.seen is None or not self.table.match.refereed:
            return ()
        return tuple(self.model.differences(self.table.match.position, self._memory, self.seen))

    def accept_table(self) -> None:
        """Correct the record until it says what the camera sees."""
        with self.table.lock:
            table, seen = self.table, self._plain_sight()
            if table.call and table.call.sensed and table.call.foul.may_stand:
                table.act(Overrule(table.call.action))
                self._explain(seen)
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

    def _plain_sight(self) -> Sighting:
        if not self.begun:
            raise Stale(t("The game has not begun yet."))
        if self.seen is None or self.seen.hidden or not self.table.match.refereed:
            raise Stale(t("I cannot see the whole table just now. Take hands away and try again."))
        return self.seen

    def _move_on(self, seen: Sighting) -> None:
        self._memory = self.model.excuse(self.table.match.position, self._memory, seen)
        self._borne = {difference.what for difference in self.compare()}
        self._declined = self._asked.question if self._asked else None
        self.whistle.waive()
        self._ask(None, seen)
        self._wonder(())

    def _hold(self, whole: Sighting) -> None:
        """The set-up phase. `whole` has the spare pieces in it too."""
        set_up, length = self._set_up, len(self.table.entries)
        seen = set_up.without_spares(whole)
        if set_up.opening.tidy:
            self._follow(seen)
        else:  # a heap of pieces leaves nothing worth remembering
            self._memory, self._doubt, self._refused = self.model.blank, None, None
            self._ask(None, seen)
        if len(self.table.entries) != length:
            set_up.count(whole)
        if first := set_up.beginning(self._memory, seen):
            set_up.end()
            self._memory = self.model.begin(self.table.match.position, self._memory, first)
            if first is not seen:
                self._explain(first)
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

    @property
    def _propose(self) -> Propose:
        return self.model.propose if self.begun else self._set_up.choices

    def _follow(self, seen: Sighting) -> None:
        table = self.table
        explanations = self._explain(seen)
        if not table.match.refereed:
            self.whistle.hear(None, seen)
            self._wonder(())
            return
        if self._recorded[0] != len(table.entries):
            self._recorded = len(table.entries), _layout(seen)
        differences = self.compare()
        undone = any(difference.undoes for difference in differences)
        charge = self._charge(explanations, seen)
        if not self.begun:
            self._refused, charge = charge.call.foul.what if charge else None, None
        self._doubt = self._doubt if explanations[0].steps or seen.hidden else None
        if explanations[0].steps:
            due = seen.seconds - self._in_doubt_since(seen, explanations) >= self.model.patience
            offered = [e for e in explanations if e.steps and (e.cost == 0 or not e.foul)]
            offered = offered or explanations[:1]
            self._ask(_which(offered) if due else None, seen, offered)
            differences = ()
        elif undone and not charge and seen.lasted >= UNDO_AFTER and self._put_back(seen):
            self._ask(_undo_offer(table), seen)
        else:
            self._ask(None, seen)
        self.whistle.hear(charge, seen)
        if not seen.hidden:
            self._borne &= {difference.what for difference in differences}
            self.compared = seen
            worth = tuple(d for d in differences if self.begun and self._worth_a_word(d, seen))
            self._wonder(worth, self._behind_for(seen) >= BEHIND_AFTER)

    def _behind_for(self, seen: Sighting) -> float:
        """Seconds for which the players have gone on while the record stood still."""
        length = len(self.table.entries)
        if self._doubt or not self.left_behind:
            self._behind = None
        elif self._behind is None or self._behind[0] != length:
            self._behind = length, seen.seconds
        return seen.seconds - self._behind[1] if self._behind else 0.0

    def _explain(self, seen: Sighting) -> list[Explanation]:
        """Applies what is beyond doubt, and gives the explanations of the rest."""
        table = self.table
        while True:
            explanations = self._claimed(explain(self._propose, table.match, self._memory, seen))
            steps = agreed(explanations)
            for step in steps:
                self._memories[len(table.entries)], rev = self._memory, table.rev
                self._helpers.before(step.action)
                if table.rev != rev:
                    break
                table.act(step.action, sensed=True)
                self._memory, self._asked = step.memory, None
            if not steps or not table.match.refereed:
                self._memory = self.model.remember(table.match.position, self._memory, seen)
                return explanations

    def _in_doubt_since(self, seen: Sighting, explanations: list[Explanation]) -> float:
        """A doubt lasts while the record stands still, or while play goes on around it."""
        last, length = self._doubt, len(self.table.entries)
        about = [explanation.actions for explanation in explanations]
        same = last is not None and (last.length == length or last.about == about)
        self._doubt = _Doubt(length, about, last.since if last and same else seen.since)
        return self._doubt.since

    def _claimed(self, explanations: list[Explanation]) -> list[Explanation]:
        """Where the camera cannot tell whose move it was, the first to buzz made it."""
        for player in self._helpers.claims() if len(explanations) > 1 else ():
            own = [
                e
                for e in explanations
                if e.steps and getattr(e.actions[0], "player", None) == player
            ]
            if len(own) == 1:
                return [own[0].vouched_for()]
        return explanations

    def _charge(self, explanations: list[Explanation], seen: Sighting) -> Charge | None:
        if explanations[0].foul and not explanations[0].steps:
            foul, candidate = explanations[0].foul
            return Charge(Call(foul, candidate.action, True), FOUL_AFTER, candidate.pieces)
        if lapse := self.model.lapse(self.table.match.position, self._memory, seen):
            return Charge(Call(lapse.foul, NoMove(), True), lapse.grace, lapse.pieces)
        return None

    def _put_back(self, seen: Sighting) -> bool:
        """Whether the table is as if one of the last actions had not been, or had been another."""
        if self.left_behind or _layout(seen) == self._recorded[1]:  # the record is only ahead
            return False
        if seen.hidden:
            return self._asked is not None and not self._asked.explanations
        now = len(self.table.entries), self.table.undos, seen.since
        if self._searched[0] != now:  # a still table is not searched again
            self._searched = now, self._fits_an_earlier_record(seen)
        return self._searched[1]

    def _fits_an_earlier_record(self, seen: Sighting) -> bool:
        entries = self.table.entries
        if not self.model.taken_back(self.table.match.position, self._memory, seen):
            return False
        for length in range(len(entries) - 1, max(-1, len(entries) - 1 - TAKEN_BACK), -1):
            match = self.table.after(length)
            memory = self._memories.get(length, self._memory)
            instead = explain(self._propose, match, memory, seen)[0]
            if instead.foul or not instead.sure or entries[length].action in instead.actions:
                continue
            position = instead.match.position
            memory = instead.steps[-1].memory if instead.steps else memory
            memory = self.model.remember(position, memory, seen)
            if len([*self.model.differences(position, memory, seen)]) < len(self.compare()):
                return True
        return False

    def _note_replies(self) -> None:
        """What people did since the last picture is not to be done again from that picture."""
        table, asked = self.table, self._asked
        answered = asked is not None and asked.question not in table.questions
        last = _layout(self.seen) if self.seen else None
        if table.undos != self._undos:
            self._undos = table.undos
            self._memory = self._memories.get(len(table.entries), self._memory)
            self._overruled = None if answered and asked and not asked.explanations else last
        elif asked and answered:
            chosen = [e for e in asked.explanations if e.match.position == table.match.position]
            if chosen:
                step = chosen[0].steps[-1]
                self._memory = step.memory
                if doubtful := [token for token in step.pieces if not token.sure and token.kind]:
                    self._helpers.confirmed(doubtful)
            else:
                self._declined = asked.question
                if asked.explanations and self.seen:
                    self._memory = self.model.declined(
                        table.match.position, self._memory, self.seen
                    )
                if asked.explanations and asked.length == len(table.entries):
                    table.tell(TAP_IT_IN)
        if answered:
            self._asked = None
        if self.whistle.dismissed and self.seen:
            if self.whistle.evidence and self.whistle.evidence.charge.call.action == NoMove():
                self._memory = self.model.excuse(table.match.position, self._memory, self.seen)
            self.whistle.waive()

    def _ask(
        self, question: Question | None, seen: Sighting, answers: Sequence[Explanation] = ()
    ) -> None:
        asked = self._asked
        if asked and question is None and (answers or not seen.hidden <= asked.hidden):
            return  # a hand or a nudge has settled nothing
        if asked and answers and answers[0].match.position in asked.positions:
            return  # buttons do not change under a finger, while the likeliest is among them
        if asked and asked.question != question:
            self.table.withdraw(asked.question)
            self._asked = None
        if question is None and not answers and not seen.hidden and seen.lasted >= FORGOTTEN_AFTER:
            self._declined = None
        if question and question != self._declined and self._asked is None:
            if question not in self.table.questions:  # else it was asked before a restart
                self.table.ask(question)
            self._asked = _Asked(question, [*answers], seen.hidden, len(self.table.entries))

    def _worth_a_word(self, difference: Difference, seen: Sighting) -> bool:
        said = any(difference.what == other.what for other in self.differences)
        due = said or seen.lasted >= difference.grace or self.whistle.evidence is not None
        return due and difference.what not in self._borne

    def _wonder(self, differences: tuple[Difference, ...], behind: bool = False) -> None:
        table = self.table
        quiet = not differences or table.call or table.questions
        notice = None if quiet else differences[0].what
        if behind and not (table.call or table.questions):
            notice = FALLEN_BEHIND
        changed, self.differences = differences != self.differences, differences
        if notice != self._notice and (notice or table.notice == self._notice):
            table.tell(notice)
        elif changed:
            table.refresh()
        self._notice = notice


def _layout(seen: Sighting) -> tuple[Token, ...]:
    """What stays the same while hands come and go."""
    return (*seen.tokens, *(face.token for face in seen.faces))


def _which(explanations: list[Explanation]) -> Question:
    answers = [
        Answer(t("{moves}", moves=tuple(map(e.match.tell, e.actions))), e.actions)
        for e in explanations
    ]
    return Question(
        t("I am not sure. What happened?"), (Row((*answers, Answer(t("Not that")))),), TOPIC
    )


def _undo_offer(table: Table) -> Question:
    move = table.match.tell(table.entries[-1].action)
    answers = (Answer(t("Undo it"), undo=True), Answer(t("No, it stands")))
    return Question(t("Was this taken back? {move}.", move=move), (Row(answers),), TOPIC)

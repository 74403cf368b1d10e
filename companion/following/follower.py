"""Follows one game from sighting to sighting: acts, waits, asks, or calls a foul."""

from typing import Any

from basics.text import Text, t
from companion.following.explainer import Explanation, explain
from companion.questions import Answer, Call, Question, Row
from companion.rules.senses import Eyes
from companion.table import Table
from vision.sighting import Sighting

# Seconds for which the table must have looked the same.
ASK_AFTER = 1.0
FOUL_AFTER = 1.0
PUZZLED_AFTER = 6.0


class Follower:
    def __init__(self, table: Table, eyes: Eyes[Any, Any]) -> None:
        self.table, self._eyes = table, eyes
        self._memory = eyes.blank
        self._undos = table.undos
        self._last: float | None = None
        self._overruled: float | None = None
        """The `since` of a picture whose reading the table has corrected or dismissed."""
        self._asked: tuple[Question, list[Explanation]] | None = None
        self._called: Call | None = None
        self._puzzle: Text | None = None

    def see(self, seen: Sighting) -> None:
        with self.table.lock:
            self._note_replies()
            self._last = seen.since
            if self.table.match.refereed and seen.since != self._overruled:
                self._follow(seen)

    def _follow(self, seen: Sighting) -> None:
        table, lasted = self.table, seen.seconds - seen.since
        explanations = explain(self._eyes, table.match, self._memory, seen)
        agreed = _agreed(explanations)
        for action in explanations[0].actions[:agreed]:
            table.act(action, sensed=True)
            self._asked = self._called = None  # the action has cleared both
        if len(explanations) > 1 or not explanations[0].sure:
            if lasted >= ASK_AFTER and not seen.hidden:
                self._ask(_which(explanations, agreed), explanations)
            return
        best, position = explanations[0], table.match.position
        self._memory = self._eyes.remember(position, best.memory, seen)
        if seen.hidden:
            return
        difference = self._eyes.difference(position, seen)
        if difference and self._put_back(seen):
            self._call(None)
            if lasted >= ASK_AFTER:
                self._ask(_undo_offer(table), [])
            return
        self._ask(None, [])
        if best.foul is None or lasted >= FOUL_AFTER:
            self._call(best.foul)
        self._wonder(difference if lasted >= PUZZLED_AFTER and not best.foul else None)

    def _put_back(self, seen: Sighting) -> bool:
        """Whether the table looks just as it did before the last action."""
        before = self.table.before_last
        return (
            before is not None
            and self._eyes.difference(before.position, seen) is None
            and not any(self._eyes.propose(before.position, self._memory, seen))
        )

    def _note_replies(self) -> None:
        """What people did since the last picture is not to be done again from that picture."""
        table = self.table
        if table.undos != self._undos:
            self._undos, self._overruled = table.undos, self._last
        if self._asked and self._asked[0] not in table.questions:
            chosen = [e for e in self._asked[1] if e.match.position == table.match.position]
            self._asked = None
            if chosen:
                self._memory = chosen[0].memory
            else:
                self._overruled = self._last
        if self._called and table.call != self._called:
            self._called, self._overruled = None, self._last

    def _ask(self, question: Question | None, explanations: list[Explanation]) -> None:
        if self._asked and self._asked[0] != question:
            self.table.withdraw(self._asked[0])
        if question and question not in self.table.questions:
            self.table.ask(question)
        self._asked = (question, explanations) if question else None

    def _call(self, call: Call | None) -> None:
        if call != self.table.call and (call or self._called):
            self.table.call_foul(call)
        self._called = call

    def _wonder(self, difference: Text | None) -> None:
        puzzle = difference and t("{what} If I missed a move, tap it in.", what=difference)
        if puzzle != self._puzzle and (puzzle or self.table.notice == self._puzzle):
            self.table.tell(puzzle)
        self._puzzle = puzzle


def _agreed(explanations: list[Explanation]) -> int:
    """How many first actions are sure, and the same in every explanation."""
    sure = [e.actions if e.sure else e.actions[:-1] for e in explanations]
    steps = list(zip(*sure, strict=False))
    return next((n for n, step in enumerate(steps) if any(a != step[0] for a in step)), len(steps))


def _which(explanations: list[Explanation], agreed: int) -> Question:
    answers = [
        Answer(t("{moves}", moves=tuple(map(e.match.tell, e.actions[agreed:]))), e.actions[agreed:])
        for e in explanations
    ]
    return Question(t("I am not sure. What happened?"), (Row((*answers, Answer(t("Not that")))),))


def _undo_offer(table: Table) -> Question:
    move = table.match.tell(table.entries[-1].action)
    answers = (Answer(t("Undo it"), undo=True), Answer(t("No, it stands")))
    return Question(t("Was this taken back? {move}.", move=move), (Row(answers),))

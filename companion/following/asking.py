"""Puts the camera's one question before the table, and keeps it steady until it is settled."""

from collections.abc import Sequence

from msgspec import Struct

from basics.text import t
from companion.following.explainer import Explanation
from companion.play.questions import Answer, Question, Row
from companion.play.table import Table
from vision.sighting import Sighting

TOPIC = "camera"  # of its questions, so that a new one replaces any from before a restart
FORGOTTEN_AFTER = 3.0  # seconds with nothing to ask, before a declined question may come again


class Asked(Struct, frozen=True):
    question: Question
    explanations: tuple[Explanation, ...]
    """One for each answer. An offer to undo has none."""
    hidden: frozenset[str]
    length: int
    """Of the record."""


class Asker:
    """Used under the table's lock."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self.asked: Asked | None = None
        self.declined: Question | None = None

    def settled(self) -> Asked | None:
        """The question that people have dealt with since the last picture, given once."""
        asked = self.asked
        if asked is None or asked.question in self._table.questions:
            return None
        self.asked = None
        return asked

    def ask(
        self, question: Question | None, seen: Sighting, answers: Sequence[Explanation] = ()
    ) -> None:
        """`None` withdraws the question. With `answers` too, it means that one is not due yet."""
        asked, table = self.asked, self._table
        if asked and question is None and (answers or not seen.hidden <= asked.hidden):
            return  # a hand or a nudge has settled nothing
        offered = (e.match.position for e in asked.explanations) if asked else ()
        if answers and answers[0].match.position in offered:
            return  # the buttons stay as they are while the likeliest answer is among them
        if asked and asked.question != question:
            self.withdraw()
        if question is None and not answers and not seen.hidden and seen.lasted >= FORGOTTEN_AFTER:
            self.declined = None
        if question and question != self.declined and self.asked is None:
            if question not in table.questions:  # else it was asked before a restart
                table.ask(question)
            self.asked = Asked(question, (*answers,), seen.hidden, len(table.entries))

    def withdraw(self) -> None:
        if self.asked:
            self._table.withdraw(self.asked.question)
        self.asked = None


def which(explanations: Sequence[Explanation]) -> Question:
    answers = [
        Answer(t("{moves}", moves=tuple(map(e.match.tell, e.actions))), e.actions)
        for e in explanations
    ]
    return Question(
        t("I am not sure. What happened?"), (Row((*answers, Answer(t("Not that")))),), TOPIC
    )


def undo_offer(table: Table) -> Question:
    move = table.match.tell(table.entries[-1].action)
    answers = (Answer(t("Undo it"), undo=True), Answer(t("No, it stands")))
    return Question(t("Was this taken back? {move}.", move=move), (Row(answers),), TOPIC)

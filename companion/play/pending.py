"""All that a game is waiting on, as one immutable value, and the form in which it is stored.

It is written in the same transaction as the move that changes it, so the two never disagree.
"""

from __future__ import annotations

import logging
from collections.abc import Callable
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import Text, Value
from companion.captures import asking
from companion.engine.actions import Action, as_json
from companion.engine.match import Match
from companion.play.questions import Answer, Question, Row, Stake
from companion.storage import records

NAME = "table"
"""Its name among the game's pending rows."""
MAX_REQUESTS = 100
MAX_REPLIES = MAX_SETTLED = 12

_log = logging.getLogger(__name__)


class Settled(Struct, frozen=True):
    """A question about a race that a move put an end to. Undoing the move asks it again."""

    rev: int
    question: Question


class Waiting(Struct, frozen=True):
    """A move that ended a round, and could not follow at once since a penalty came first."""

    action: Action
    entry: int
    """The place in the record of that round's end."""
    rev: int
    """The rev of that entry, which tells whether it has been undone since."""


class Pending(Struct, frozen=True):
    questions: tuple[Question, ...] = ()
    settled: tuple[Settled, ...] = ()
    replies: dict[str, str] = {}
    """The latest answers that made no move, by their question's topic."""
    waiting: Waiting | None = None
    requests: tuple[str, ...] = ()
    """The ids of the latest requests that left no line in the journal."""
    kept: dict[str, Any] = {}
    """Values that other modules store with the game, by name, as JSON."""

    def asked(self, question: Question) -> Pending:
        same = [q for q in self.questions if question.topic and q.topic == question.topic]
        questions = tuple(question if q in same else q for q in self.questions)
        return replace(self, questions=questions if same else (*questions, question))

    def without(self, question: Question) -> Pending:
        return replace(self, questions=tuple(q for q in self.questions if q != question))

    def answered(self, question: Question, reply: str | None) -> Pending:
        replies = self.replies if reply is None else self.replies | {question.topic: reply}
        return replace(self.without(question), replies=dict([*replies.items()][-MAX_REPLIES:]))

    def requested(self, request: str | None) -> Pending:
        if request is None:
            return self
        return replace(self, requests=(*self.requests, request)[-MAX_REQUESTS:])

    def with_kept(self, name: str, value: Struct | None) -> Pending:
        kept = {other: json for other, json in self.kept.items() if other != name}
        return replace(self, kept=kept if value is None else kept | {name: _json(value)})

    def after_move(
        self, rev: int, before: Match, after: Match, answers: Question | None
    ) -> Pending:
        questions, settled = [], [*self.settled]
        for question in self.questions:
            if question.stake is None:
                continue
            left = None if question == answers else asking.left_open(question, before, after)
            questions += [left] if left else []
            settled += [Settled(rev, question)] if left != question else []
        return replace(self, questions=tuple(questions), settled=tuple(settled[-MAX_SETTLED:]))

    def after_undo(self, undone_rev: int, restored: Match) -> Pending:
        back = [each.question for each in self.settled if each.rev == undone_rev]
        pending = replace(self, settled=tuple(s for s in self.settled if s.rev != undone_rev))
        for question in back:
            pending = pending.asked(question)
        still = (asking.left_open(question, restored, restored) for question in pending.questions)
        return replace(pending, questions=tuple(filter(None, still)))


class _StoredAnswer(Struct, omit_defaults=True):
    label: Any
    actions: list[dict[str, Any]] = []
    icon: str | None = None
    undo: bool = False
    reply: str | None = None
    replaces: int | None = None


class _StoredQuestion(Struct):
    text: dict[str, Any]
    rows: list[tuple[Any, list[_StoredAnswer]]]
    topic: str
    stake: Stake | None


class _StoredText(Struct, omit_defaults=True):
    """The message and its values, so that each reader still gets it in their own language."""

    message: str
    values: dict[str, Any] = {}
    plural: str | None = None
    count: int = 0


class _Stored(Struct):
    format: Literal[1]
    questions: list[_StoredQuestion]
    settled: list[tuple[int, _StoredQuestion]]
    replies: dict[str, str]
    waiting: tuple[dict[str, Any], int, int] | None
    requests: tuple[str, ...]
    kept: dict[str, Any]


def stored(pending: Pending) -> object:
    """`None` when nothing is pending."""
    if pending == Pending():
        return None
    waiting = pending.waiting
    return _json(
        _Stored(
            1,
            [_stored_question(question) for question in pending.questions],
            [(each.rev, _stored_question(each.question)) for each in pending.settled],
            pending.replies,
            (as_json(waiting.action), waiting.entry, waiting.rev) if waiting else None,
            pending.requests,
            pending.kept,
        )
    )


def loaded(json: object, match: Match) -> Pending:
    """A row that cannot be read is left out: it must not cost the table its game."""

    def action(line: object) -> Action:
        return records.parse_action(line, match)

    if json is None:
        return Pending()
    try:
        row = msgspec.convert(json, _Stored)
        return Pending(
            tuple(_question(question, action) for question in row.questions),
            tuple(Settled(rev, _question(question, action)) for rev, question in row.settled),
            row.replies,
            Waiting(action(row.waiting[0]), *row.waiting[1:]) if row.waiting else None,
            row.requests,
            row.kept,
        )
    except (BadInput, LookupError, ValueError, AttributeError) as error:
        _log.warning("What was pending in a game could not be read: %s", error)
        return Pending()


def _json(value: Struct) -> Any:
    return msgspec.to_builtins(value, str_keys=True)


def _stored_question(question: Question) -> _StoredQuestion:
    def answer(a: Answer) -> _StoredAnswer:
        actions = [*map(as_json, a.actions)]
        return _StoredAnswer(_stored_value(a.label), actions, a.icon, a.undo, a.reply, a.replaces)

    rows = [(_stored_value(row.label), [*map(answer, row.answers)]) for row in question.rows]
    return _StoredQuestion(_stored_value(question.text), rows, question.topic, question.stake)


def _question(row: _StoredQuestion, action: Callable[[object], Action]) -> Question:
    def answer(a: _StoredAnswer) -> Answer:
        actions = tuple(map(action, a.actions))
        return Answer(_value(a.label), actions, a.icon, a.undo, a.reply, a.replaces)

    rows = tuple(Row(tuple(map(answer, answers)), _value(label)) for label, answers in row.rows)
    return Question(_value(row.text), rows, row.topic, row.stake)


def _stored_value(value: Value) -> Any:
    if isinstance(value, Text):
        values = {name: _stored_value(each) for name, each in value.values}
        return _json(_StoredText(value.message, values, value.plural, value.count))
    return [*map(_stored_value, value)] if isinstance(value, tuple) else value


def _value(json: Any) -> Any:
    if isinstance(json, dict):
        row = msgspec.convert(json, _StoredText)
        values = tuple((name, _value(each)) for name, each in row.values.items())
        text = Text(row.message, values, row.plural, row.count)
        text.say()  # raises here, and not on every page, if a blank has no value
        return text
    return tuple(map(_value, json)) if isinstance(json, list) else json

"""A running game: the one door through which taps, sightings and buzzers reach the journal."""

from __future__ import annotations

import hmac
import threading
from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from basics.errors import BadInput
from basics.text import Text, t
from companion.journal import Journal, Line, StoredGame
from companion.questions import Call, Question, first_foul
from companion.rules import records
from companion.rules.actions import Action, as_json
from companion.rules.fouls import Foul
from companion.rules.match import Match, played


class Fouled(Exception):
    def __init__(self, foul: Foul) -> None:
        super().__init__(foul.rule)
        self.foul = foul


class Stale(BadInput):
    """The request was made for a state of the game that has passed."""


class Request(Struct, frozen=True):
    """What keeps a double tap, a retry or a stale screen from applying twice."""

    rev: int | None = None
    id: str | None = None


class Entry(Struct, frozen=True):
    """An action in force, and the match after it."""

    action: Action
    match: Match
    rev: int
    reaction: float | None


UNGUARDED = Request()


class Table:
    """Hold `lock` to read several attributes as one state, or to decide and act in one step."""

    def __init__(self, journal: Journal, stored: StoredGame, on_change: Callable[[], None]) -> None:
        self.id, self.invite = stored.id, stored.invite
        self.header = records.parse_header(stored.header)
        self.lock = threading.Condition()
        self.rev = 0
        self.entries: list[Entry] = []
        self.result: dict[str, Any] | None = None
        """The scores and winners as they stood when the game ended."""
        self.tick = 0
        """Rises with anything that a screen might show, stored or not."""
        self.undos = 0
        self.questions: list[Question] = []
        self.call: Call | None = None
        self.notice: Text | None = None
        self._journal, self._on_change = journal, on_change
        self._requests: set[str | None] = set()
        self._start = self.header.start()
        self._load(stored)

    @property
    def match(self) -> Match:
        return self.entries[-1].match if self.entries else self._start

    @property
    def before_last(self) -> Match | None:
        """The match that an undo would bring back."""
        if not self.entries:
            return None
        earlier = _undone(self.entries)
        return earlier[-1].match if earlier else self._start

    def act(
        self,
        action: Action,
        request: Request = UNGUARDED,
        *,
        with_forced: bool = False,
        reaction: float | None = None,
        sensed: bool = False,
    ) -> None:
        """Judge the action and journal it, or call its foul and raise `Fouled`."""
        with self.lock:
            if self.is_repeat(request):
                return
            match, game = self.match, self.match.game
            action = match.dealt(action, self._chance)
            actions = [action]
            if match.refereed and (first := game.implied(match.position, action)):
                actions.insert(0, first)
            if foul := first_foul(match, actions):
                if len(actions) > 1:  # the round did end; only what followed must wait
                    self._commit(actions[:1], UNGUARDED)
                self.call_foul(Call(foul, action, sensed))
                raise Fouled(foul)
            for step in actions:
                match = match.apply(step)
            call = None
            while with_forced and match.refereed and (last := game.forced(match.position)):
                if foul := match.check(last):  # a secret that has just come out
                    call = Call(foul, last, sensed=False)
                    break
                actions.append(last)
                match = match.apply(last)
            self._commit(actions, request, reaction)
            if call:
                self.call_foul(call)

    def undo(self, request: Request = UNGUARDED) -> None:
        with self.lock:
            if self.is_repeat(request):
                return
            if not self.entries:
                raise Stale(t("There is nothing to undo."))
            kept, match = _undone(self.entries), self.match
            undone = [entry.action for entry in self.entries[len(kept) :]]
            self._save([Line(self.rev + 1, None, request.id)], kept)
            self.undos += 1
            self.questions, self.call = [], None
            self.notice = t("Undone: {moves}.", moves=tuple(map(match.tell, undone)))
            if any(match.game.reveals(played(action)) for action in undone):
                self.notice = t("{undone} Everyone has seen that reveal.", undone=self.notice)
            self.refresh()

    def ask(self, question: Question) -> None:
        with self.lock:
            self._save([], self.entries)
            self.questions.append(question)
            self.refresh()

    def withdraw(self, question: Question) -> None:
        with self.lock:
            if question in self.questions:
                self._save([], self.entries)
                self.questions.remove(question)
                self.refresh()

    def answer(self, picks: Sequence[int], request: Request = UNGUARDED) -> None:
        """Settle the first open question with one answer from each of its rows."""
        with self.lock:
            if self.is_repeat(request):
                return
            if not self.questions:
                raise Stale(t("That question has already been settled."))
            question = self.questions[0]
            if len(picks) != len(question.rows) or any(
                pick not in range(len(row.answers))
                for pick, row in zip(picks, question.rows, strict=True)
            ):
                raise BadInput(t("Pick one answer from each row of the question."))
            answers = [row.answers[pick] for pick, row in zip(picks, question.rows, strict=True)]
            actions = [action for answer in answers for action in answer.actions]
            if foul := first_foul(self.match, actions):
                raise Fouled(foul)
            if any(answer.undo for answer in answers):
                self.undo(request)
            elif actions:
                self._commit(actions, request, settles=question)
            else:
                self.withdraw(question)
                self._requests.add(request.id)

    def call_foul(self, call: Call | None) -> None:
        """Put a foul before the table, or with `None` clear it."""
        with self.lock:
            if any(c and c.sensed for c in (call, self.call)) and call != self.call:
                self._save([], self.entries)
            self.call = call
            self.refresh()

    def tell(self, notice: Text | None) -> None:
        with self.lock:
            self.notice = notice
            self.refresh()

    def refresh(self) -> None:
        """Wake every screen."""
        with self.lock:
            self.tick += 1
            self.lock.notify_all()
        self._on_change()

    def wait(self, tick: int, timeout: float) -> bool:
        with self.lock:
            return self.lock.wait_for(lambda: self.tick != tick, timeout)

    def record(self) -> str:
        with self.lock:
            actions = self.match.without_secrets([entry.action for entry in self.entries])
        return records.write(self.header, actions)

    def is_repeat(self, request: Request) -> bool:
        """Whether it has been applied already. If not, and its `rev` has passed, it is `Stale`."""
        if request.id is not None and request.id in self._requests:
            return True
        if request.rev is not None and request.rev != self.rev:
            raise Stale(t("The game has moved on since then, so nothing was changed."))
        return False

    def _chance(self, occasion: str, below: int) -> int:
        """Drawn from a secret of this machine, so that an undo cannot fish for a better card."""
        digest = hmac.digest(self._journal.secret(), f"{self.id} {occasion}".encode(), "sha256")
        return int.from_bytes(digest) % below

    def _commit(
        self,
        actions: Sequence[Action],
        request: Request,
        reaction: float | None = None,
        settles: Question | None = None,
    ) -> None:
        entries, match, rev = list(self.entries), self.match, self.rev + 1
        for action in actions:
            match = match.apply(action)
            entries.append(Entry(action, match, rev, reaction))
        self._save([Line(rev, as_json(a), request.id, reaction) for a in actions], entries)
        self.questions = [q for q in self.questions if q is not settles and q.still_open(match)]
        self.call = self.notice = None
        self.refresh()

    def _save(self, lines: Sequence[Line], entries: list[Entry]) -> None:
        match, result = (entries[-1].match if entries else self._start), None
        if entries is self.entries:
            result = self.result
        elif match.over:
            result = {"scores": match.result.scores, "winners": list(match.result.winners)}
        if not self._journal.append(self.id, self.rev, lines, result):
            if stored := self._journal.game(self.id):
                self._load(stored)
                self.refresh()
            raise Stale(t("Another referee on this data folder has moved the game on."))
        self.rev += 1
        self.entries, self.result = entries, result
        self._requests.update(line.request for line in lines)

    def _load(self, stored: StoredGame) -> None:
        """Fold the journal without judging it, so that a rules fix never breaks a saved game."""
        self.rev, self.result, self.entries = stored.rev, stored.result, []
        for line in self._journal.lines(self.id):
            self._requests.add(line.request)
            if line.action is None:
                self.entries = _undone(self.entries)
            else:
                action = records.parse_action(line.action, self._start)
                self.entries.append(
                    Entry(action, self.match.apply(action), line.rev, line.reaction)
                )


def _undone(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.rev != entries[-1].rev]

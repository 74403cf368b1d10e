"""A running game: the one door through which taps, sightings and buzzers reach the journal."""

from __future__ import annotations

import hmac
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import groupby
from typing import Any, TypeAlias, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import Text, t
from companion.captures import asking
from companion.engine.actions import Action, as_json
from companion.engine.box_changes import EditBox
from companion.engine.fouls import Foul
from companion.engine.match import Match, played
from companion.play import pending
from companion.play.box_edits import BoxEdits
from companion.play.pending import Pending, Waiting
from companion.play.questions import UNANSWERED, Call, Question, tie_break
from companion.storage import records
from companion.storage.folding import fold, header_of, outcome
from companion.storage.journal import Journal, Line, NotSaved, StoredGame
from companion.storage.standings import Reactions, reactions

K = TypeVar("K", bound=Struct)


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
REVISED = "revised by the camera"
"""The request id of the undo lines with which a revision begins."""

_Step: TypeAlias = tuple[Action, Match]
"""An action that has been judged, and the match after it."""


class Table:
    """Hold `lock` to read several attributes as one state, or to decide and act in one step."""

    def __init__(self, journal: Journal, stored: StoredGame, on_change: Callable[[], None]) -> None:
        self.id, self.invite = stored.id, stored.invite
        self.header = header_of(stored)
        self.lock = threading.Condition()
        self.rev = 0
        self.entries: list[Entry] = []
        self.result: dict[str, Any] | None = None
        """The scores and winners as they stood when the game ended."""
        self.deleted = False
        self.tick = 0
        """Rises with anything that a screen might show, stored or not."""
        self.undos = 0
        self.loads = 0
        """Rises when the game is read from the journal again, and with it all that is kept."""
        self.call: Call | None = None
        self.notice: Text | None = None
        self._journal, self._on_change = journal, on_change
        self._requests: set[str | None] = set()
        self._pending = self._saved = Pending()
        self._start, self._box_edits = self.header.start(), BoxEdits()
        self._load(stored)

    @property
    def match(self) -> Match:
        return last[0].match if (last := self.entries[-1:]) else self._start  # safe unlocked

    @property
    def questions(self) -> list[Question]:
        """Those that are open, oldest first."""
        return [*self._pending.questions]

    @property
    def replies(self) -> dict[str, str]:
        return self._pending.replies

    def after(self, entries: int) -> Match:
        """The match as it stood after that many of the actions in force."""
        return self.entries[entries - 1].match if entries else self._start

    def length_after_undo(self) -> int:
        """How many entries an undo would leave."""
        kept = len(self.entries)
        while kept and self.entries[kept - 1].rev == self.entries[-1].rev:
            kept -= 1
        return kept

    def reactions(self) -> dict[str, Reactions]:
        timed = ((e.action, e.reaction) for e in self.entries if e.reaction is not None)
        return reactions((as_json(played(action))["player"], seconds) for action, seconds in timed)

    def act(
        self,
        action: Action,
        request: Request = UNGUARDED,
        *,
        with_forced: bool = False,
        reaction: float | None = None,
        sensed: bool = False,
    ) -> None:
        """Judge the action and journal it, or call its foul and raise `Fouled`.

        `with_forced` is for a screen: what must follow is journalled too, and a move that has to
        wait for a penalty is kept until then.
        """
        with self.lock:
            if self.is_repeat(request):
                return
            match, game = self.match, self.match.game
            *_, action = actions = match.as_journalled(action, self.chance)
            steps, foul = _judged(match, actions)
            if foul and steps and with_forced:  # the round's end has brought out a penalty
                self._commit(steps, request, then=action)
                return
            if foul and steps:  # nobody could have known of it, so nobody is whistled
                self._commit(steps, UNGUARDED)
                raise Fouled(foul)
            if foul:
                if not match.hands_used(action):  # else it would tell everyone of a hidden card
                    self.call_foul(Call(foul, action, sensed))
                raise Fouled(foul)
            if question := tie_break(*steps[-1]):
                self.ask(question, request)
                return
            call, match = None, steps[-1][1]
            while with_forced and match.refereed and (last := game.forced(match.position)):
                if foul := match.check(last):  # a secret that has just come out
                    call = Call(foul, last, sensed=False)
                    break
                match = match.apply(last)
                steps.append((last, match))
            self._commit(steps, request, reaction)
            if call:
                self.call_foul(call)

    def act_together(self, actions: Sequence[Action]) -> None:
        """All or none, and one undo takes them all back."""
        with self.lock:
            steps, foul = _judged(self.match, actions)
            if foul:
                raise Fouled(foul)
            if steps:
                self._commit(steps, UNGUARDED)

    def revise(self, count: int, actions: Sequence[Action], request: Request = UNGUARDED) -> None:
        """Put these actions in place of the last `count`, all or none. It counts as no undo.

        An action that stays keeps its rev and reaction time, so later undos go back as before.
        """
        with self.lock:
            entries, rev = self.entries, self.rev + 1
            kept = first = len(entries) - count
            while 0 < first < len(entries) and entries[first - 1].rev == entries[first].rev:
                first -= 1  # the journal takes back only whole taps
            again = [*(entry.action for entry in entries[first:kept]), *actions]
            steps, foul = _judged(self._box_edits.carried_back(self.after(first), first), again)
            if foul:
                raise Fouled(foul)
            old, new = entries[first:], []
            lines = [Line(rev, None, REVISED) for _ in groupby(entry.rev for entry in old)]
            for action, after in steps:
                same = next((n for n, entry in enumerate(old) if entry.action == action), None)
                was = Entry(action, after, rev, None) if same is None else old.pop(same)
                new.append(replace(was, match=after))
            lines += [Line(e.rev, as_json(e.action), None, e.reaction) for e in new]
            match = new[-1].match if new else self._box_edits.carried_back(self.after(first), first)
            left = self._pending.after_move(rev, self.match, match, None).requested(request.id)
            self._save(lines, match, left)
            self.entries = [*entries[:first], *new]
            self._box_edits = self._box_edits.undone_to(first)
            self._amend(match)
            self.notice = None
            self.refresh()

    def edit_box(self, edit: EditBox) -> None:
        """Box data is no move: it makes no entry, and no undo takes it back."""
        with self.lock:
            match = self.match.apply(edit)
            self._save([Line(self.rev + 1, as_json(edit))], match, self._pending)
            self._box_edits = self._box_edits.plus(len(self.entries), edit)
            self._amend(match)
            self.refresh()

    def undo(self, request: Request = UNGUARDED) -> None:
        with self.lock:
            if self.is_repeat(request):
                return
            if not self.entries:
                raise Stale(t("There is nothing to undo."))
            kept, match = self.length_after_undo(), self.match
            undone = [entry.action for entry in self.entries[kept:]]
            restored = self._box_edits.carried_back(self.after(kept), kept)
            left = self._pending.after_undo(self.entries[-1].rev, restored)
            self._save([Line(self.rev + 1, None, request.id)], restored, left)
            del self.entries[kept:]
            self._box_edits = self._box_edits.undone_to(kept)
            self._amend(restored)
            self.undos += 1
            self.call = None
            self.notice = t("Undone: {moves}.", moves=tuple(map(match.tell, undone)))
            if any(match.game.reveals(played(action)) for action in undone):
                self.notice = t("{undone} Everyone has seen that reveal.", undone=self.notice)
            self.refresh()

    def ask(self, question: Question, request: Request = UNGUARDED) -> None:
        with self.lock:
            self._raise_rev(self._pending.asked(question).requested(request.id))
            self.refresh()

    def withdraw(self, question: Question) -> None:
        with self.lock:
            if question in self.questions:
                self._raise_rev(self._pending.without(question))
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
            if answers[0].replaces is not None:
                self.revise(answers[0].replaces, actions, request)
                return
            steps, foul = _judged(self.match, actions)
            if foul:
                raise Fouled(foul)
            if any(answer.undo for answer in answers):
                self.undo(request)
            elif steps and (further := tie_break(*steps[-1])):
                self._raise_rev(
                    self._pending.without(question).asked(further).requested(request.id)
                )
            elif steps:
                self._commit(steps, request, answers=question)
            else:
                left = self._pending.answered(question, answers[0].reply)
                self._raise_rev(left.requested(request.id))
                self.notice = None if self.notice == UNANSWERED.message else self.notice
            self.refresh()

    def keep(self, name: str, value: Struct | None, request: Request = UNGUARDED) -> None:
        """Store something with the game, or with `None` forget it. Give the value a `format`."""
        with self.lock:
            changed = self._pending.with_kept(name, value).requested(request.id)
            if changed != self._saved and not self.deleted:
                with self._telling_if_not_saved():
                    self._journal.set_pending(self.id, pending.NAME, pending.stored(changed))
            self._pending = self._saved = changed

    def keep_with_next(self, name: str, value: Struct) -> None:
        """As `keep`, but in one transaction with whatever is stored next."""
        with self.lock:
            self._pending = self._pending.with_kept(name, value)

    def recall(self, name: str, kind: type[K]) -> K | None:
        """What was kept under that name, unless it is of a format that `kind` does not read."""
        with suppress(msgspec.ValidationError, KeyError):
            return msgspec.convert(self._pending.kept[name], kind, str_keys=True)
        return None

    def call_foul(self, call: Call | None) -> None:
        """Put a foul before the table, or with `None` clear it."""
        with self.lock:
            if any(c and c.sensed for c in (call, self.call)) and call != self.call:
                self._raise_rev(self._pending)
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

    def catch_up(self) -> None:
        """Reload the game if the journal was changed without this table, as by a restore."""
        with self.lock:
            stored = self._journal.game(self.id)
            deleted = stored is None or stored.deleted is not None
            if stored and stored.rev != self.rev:
                self._load(stored)
            elif deleted == self.deleted:
                return
            self.deleted, self.call = deleted, None
            self.tell(t("The host has deleted this game.") if deleted else None)

    def wait(self, tick: int, timeout: float) -> bool:
        with self.lock:
            return self.lock.wait_for(lambda: self.tick != tick, timeout)

    def actions(self) -> list[Action]:
        """All actions in force, secrets too, with the edits of box data among them."""
        with self.lock:
            return self._box_edits.among([entry.action for entry in self.entries])

    def record(self) -> str:
        with self.lock:
            actions = self.match.without_secrets([entry.action for entry in self.entries])
            return records.write(self.header, self._box_edits.among(actions))

    def is_repeat(self, request: Request) -> bool:
        """Whether the request was applied already. A new one with an old `rev` is `Stale`."""
        if request.id is not None and (
            request.id in self._requests or request.id in self._pending.requests
        ):
            return True
        if request.rev is not None and request.rev != self.rev:
            raise Stale(t("The game has moved on since then, so nothing was changed."))
        return False

    def chance(self, occasion: str, below: int) -> int:
        """Drawn from a secret of this machine, so that an undo cannot fish for a better card."""
        digest = hmac.digest(self._journal.secret(), f"{self.id} {occasion}".encode(), "sha256")
        return int.from_bytes(digest) % below

    def _amend(self, match: Match) -> None:
        """The last entry's match, or the start, takes in the box data that was edited since."""
        if self.entries:
            self.entries[-1] = replace(self.entries[-1], match=match)
        else:
            self._start = match

    def _commit(
        self,
        steps: Sequence[_Step],
        request: Request,
        reaction: float | None = None,
        answers: Question | None = None,
        then: Action | None = None,
    ) -> None:
        """`then` is a move that is to be journalled as soon as the rules allow it."""
        steps = [*steps, *self._waited_for(steps)]
        rev, match = self.rev + 1, steps[-1][1]
        if any(q != answers and asking.cuts_short(q, match) for q in self.questions):
            if self.notice != UNANSWERED.message:
                self.tell(UNANSWERED.message)
            raise Fouled(UNANSWERED)
        left, notice = self._pending.after_move(rev, self.match, match, answers), None
        if then and match.refereed:
            left = replace(left, waiting=Waiting(then, len(self.entries), rev))
            notice = t("{move}. That counts once the penalty is paid.", move=match.tell(then))
        self._save([Line(rev, as_json(a), request.id, reaction) for a, _ in steps], match, left)
        self.entries += [Entry(action, after, rev, reaction) for action, after in steps]
        self.call, self.notice = None, notice
        self.refresh()

    def _waited_for(self, steps: Sequence[_Step]) -> list[_Step]:
        """The move that was kept waiting, if these steps clear its way and nobody made it since."""
        waiting = self._pending.waiting
        since = self.entries[waiting.entry :] if waiting else []
        if waiting is None or not since or since[0].rev != waiting.rev:
            return []
        actions = [*(entry.action for entry in since), *(action for action, _ in steps)]
        if any(type(played(action)) is type(waiting.action) for action in actions):
            return []
        return _judged(steps[-1][1], [waiting.action])[0]

    def _save(self, lines: Sequence[Line], match: Match, left: Pending) -> None:
        result = outcome(match)
        self._move_on(partial(self._journal.append, self.id, self.rev, lines, result), left)
        self.result = result
        self._requests.update(line.request for line in lines)

    def _raise_rev(self, left: Pending) -> None:
        self._move_on(partial(self._journal.raise_rev, self.id, self.rev), left)

    def _move_on(self, write: Callable[[dict[str, Any]], bool], left: Pending) -> None:
        with self._telling_if_not_saved():
            written = write({} if left == self._saved else {pending.NAME: pending.stored(left)})
        if not written:
            self.catch_up()
            raise Stale(t("The game has moved on since then, so nothing was changed."))
        self.rev += 1
        self._pending = self._saved = left

    @contextmanager
    def _telling_if_not_saved(self) -> Iterator[None]:
        """A failed write is shown on the screens, since a sensor's action has no caller."""
        try:
            yield
        except NotSaved as error:
            if self.notice != error.text:
                self.tell(error.text)
            raise

    def _load(self, stored: StoredGame) -> None:
        lines = self._journal.lines(self.id)
        self._start, self.entries, self._box_edits = self.header.start(), [], BoxEdits()
        for line, action, match in fold(self._start, lines, stored.result):
            if isinstance(action, EditBox):
                self._box_edits = self._box_edits.plus(len(self.entries), action)
                self._amend(match)
            else:
                self.entries.append(Entry(action, match, line.rev, line.reaction))
        self.rev, self.result = stored.rev, stored.result
        self._requests.update(line.request for line in lines)
        self.undos = sum(line.action is None and line.request != REVISED for line in lines)
        row = self._journal.pending(self.id).get(pending.NAME)
        self._pending = self._saved = pending.loaded(row, self.match)
        self.loads += 1


def _judged(match: Match, actions: Sequence[Action]) -> tuple[list[_Step], Foul | None]:
    """The actions up to the first foul, and that foul."""
    steps: list[_Step] = []
    for action in actions:
        if foul := match.check(action):
            return steps, foul
        match = match.apply(action)
        steps.append((action, match))
    return steps, None

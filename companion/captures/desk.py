"""Seats a judge at each game of speed, on a thread, and carries its verdicts to the table."""

import logging
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any
from weakref import WeakKeyDictionary

from basics.errors import BadInput
from basics.text import t
from companion.captures import asking
from companion.captures.finish import Finish, photo_finish
from companion.captures.judge import Judge, Notes
from companion.captures.signals import Signal, Standing, seconds_between
from companion.captures.verdicts import Captured, Ended, Remark, Rolled, Unsure, Verdict
from companion.engine.actions import Action, as_json
from companion.engine.forms import Form
from companion.engine.fouls import Foul
from companion.engine.senses import Race
from companion.play.questions import Stake
from companion.play.table import Fouled, Table
from companion.storage.journal import NotSaved

KEPT_AS = "judge"

_log = logging.getLogger(__name__)


class _Seat:
    """A judge at one table, and what it last showed."""

    def __init__(self, judge: Judge, loads: int) -> None:
        self.judge, self.loads = judge, loads
        self.finish = Finish()


class Desk:
    """Each judge is only ever used under its table's lock."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._seats = WeakKeyDictionary[Table, _Seat]()
        self._wake: SimpleQueue[bool] = SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="judge", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Signals that are still being held are stored, and judged after the next start."""
        self._wake.put(False)
        if self._thread.is_alive():
            self._thread.join()
        for table in self._tables():
            with suppress(NotSaved):
                if table.match.heat:
                    self._keep(table)

    def wake(self) -> None:
        if self._wake.empty():
            self._wake.put(True)

    def resume(self, table: Table) -> None:
        """Carry on where the judge of a game that has just been opened left off."""
        with table.lock:
            if table.match.game.race and table.recall(KEPT_AS, Notes):
                self._seat(table, catch_up=False)
                self._rule_safely(table, float("-inf"))
        self.wake()

    def hear(self, table: Table, signal: Signal, keep: bool = False) -> None:
        """It is stored with its verdict, a moment later, or with `keep` before this returns."""
        with table.lock:
            if table.match.heat:
                seat = self._seat(table)
                seat.judge.hear(signal)
                if keep:
                    self._keep(table)
                    self._show(table, seat)
        self.wake()

    def finish(self, table: Table) -> Finish:
        seat = self._seats.get(table)
        return seat.finish if seat else Finish()

    def objection(self, table: Table, action: Action) -> Foul | None:
        """The one foul that the record cannot tell: a touch on a phone cannot be dropped."""
        for player, animal in self.finish(table).touched:
            if action == _race(table).drop(player, animal):
                label = _race(table).label(animal)
                what = t("{name} took the {animal} on a phone.", name=player, animal=label)
                fix = t("A touch cannot be dropped.")
                rule = f"{table.match.game.id}.touch-dropped"
                return Foul(rule, t("Capturing"), (player,), what, fix, may_stand=True)
        return None

    def offered(self, table: Table, forms: Iterable[Form]) -> list[Form]:
        """The forms that meet no `objection`."""
        barred = [as_json(_race(table).drop(*held)) for held in self.finish(table).touched]
        return [form for form in forms if form.fixed not in barred]

    def before(self, table: Table, action: Action) -> None:
        """A tap that ends the round must not overtake a buzz that is still being held.

        Nor may any tap hide from the judge an undo that came just before it.
        """
        with table.lock:
            match, race = table.match, table.match.game.race
            if race:
                implied = match.game.implied(match.position, action)
                ends = race.end(match.position) in (action, implied)
                self.rule(table, float("inf") if ends else float("-inf"))

    def rule(self, table: Table, now: float) -> float | None:
        """Deliver the verdicts that are due by `now`, and say when the next may be."""
        with table.lock:
            if table not in self._seats or not table.match.heat or table.deleted:
                return None
            seat, changed, unsaved = self._seat(table, catch_up=False), False, False
            judge = seat.judge
            while table.match.heat:
                changed |= judge.catch_up(_standing(table), self._clock())
                if (verdicts := judge.step(now)) is None:
                    break
                rev = table.rev
                if verdicts:
                    table.keep_with_next(KEPT_AS, judge.notes(self._clock()))
                for verdict in verdicts:
                    self._deliver(verdict, table, judge)
                changed, unsaved = True, table.rev == rev
            if changed:
                # Catching up can be done again after a restart, so it is worth no write of its own.
                table.keep_with_next(KEPT_AS, judge.notes(self._clock()))
                with suppress(BadInput):  # the table has been told
                    _ask_who_was_first(table, judge)
                    if unsaved:
                        self._keep(table)
                self._show(table, seat)
            return judge.due() if table.match.heat else None

    def _seat(self, table: Table, catch_up: bool = True) -> _Seat:
        seat = self._seats.get(table)
        if seat is None or seat.loads != table.loads:
            judge = Judge(table.recall(KEPT_AS, Notes) or Notes(), self._clock())
            seat = self._seats[table] = _Seat(judge, table.loads)
        if catch_up:
            self.rule(table, float("-inf"))
        return seat

    def _keep(self, table: Table) -> None:
        with table.lock:
            if (seat := self._seats.get(table)) and seat.loads == table.loads:
                table.keep(KEPT_AS, seat.judge.notes(self._clock()))

    def _show(self, table: Table, seat: _Seat) -> None:
        finish = photo_finish(seat.judge, _race(table).label)
        if finish != seat.finish:
            seat.finish = finish
            table.refresh()

    def _deliver(self, verdict: Verdict, table: Table, judge: Judge) -> None:
        try:
            with suppress(Fouled):  # the table has been shown it
                _carry_out(verdict, table, judge)
        except BadInput as error:
            table.tell(error.text)

    def _tables(self) -> list[Table]:
        """Safe while another thread seats a judge, as a loop over the dictionary is not."""
        return [table for ref in self._seats.keyrefs() if (table := ref())]

    def _run(self) -> None:
        wait = None
        while True:
            with suppress(Empty):
                if not self._wake.get(timeout=wait):
                    return
            dues = [
                due
                for table in self._tables()
                if (due := self._rule_safely(table, self._clock())) is not None
            ]
            wait = max(0, min(dues) - self._clock()) if dues else None

    def _rule_safely(self, table: Table, now: float) -> float | None:
        try:
            return self.rule(table, now)
        except Exception:
            _log.exception("The judge failed, and starts afresh")
            with table.lock, suppress(NotSaved):
                self._seats.pop(table, None)
                table.keep(KEPT_AS, None)
            return None


def _race(table: Table) -> Race[Any]:
    race = table.match.game.race
    assert race is not None, "only games of speed are sent signals"
    return race


def _standing(table: Table) -> Standing:
    stakes = [question.stake for question in table.questions if question.stake]
    asked = {animal: who for stake in stakes for animal, who in stake.candidates.items()}
    return Standing(_race(table).heat(table.match.position), asked, table.replies, table.undos)


def _carry_out(verdict: Verdict, table: Table, judge: Judge) -> None:
    race, current = _race(table), judge.round
    heat = race.heat(table.match.position)
    match verdict:
        case Rolled(white, black) if heat.guided:
            table.tell(table.match.tell(race.roll(white, black)))
        case Rolled(white, black):
            table.act(race.roll(white, black), sensed=True)
        case Captured(animal) if heat.guided and animal in heat.held:
            pass  # a guide calls no fouls
        case Captured(animal, by) if current and heat.held.get(animal) != by.player:
            began = current.opening.stamp if current.opening.sensed else None
            reaction = seconds_between(began, by.stamp) if began else None
            table.act(race.capture(by.player, animal), reaction=reaction, sensed=True)
        case Ended():
            _ask_who_was_first(table, judge)
            table.act(race.end(table.match.position), sensed=True)
        case Unsure(why, candidates) if candidates or not heat.guided:
            stake, topic = Stake(heat.round, why, candidates), f"who has {sorted(candidates)}"
            question = asking.who_has(stake, table.match, race, topic)
            if question and question not in table.questions:
                table.ask(question)
        case Remark():
            table.tell(asking.remark(verdict, race))


def _ask_who_was_first(table: Table, judge: Judge) -> None:
    """That question stands for as long as the judge has level buzzes, once the hands are still."""
    current = judge.round
    tie = current.tie(judge.standing) if current and table.match.heat else None
    wanted = asking.who_was_first(tie, table.match, current.number) if tie and current else None
    for question in table.questions:
        if question.stake and question.stake.why == "level buzzes" and question != wanted:
            table.withdraw(question)
    if wanted and current and current.still and wanted not in table.questions:
        table.ask(wanted)

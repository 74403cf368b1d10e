"""Seats a judge at each game of speed, on a thread, and carries its verdicts to the table."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

from basics.errors import BadInput
from companion.captures import asking
from companion.captures.finish import Finish, photo_finish
from companion.captures.judge import Judge
from companion.captures.signals import Signal, seconds_between
from companion.captures.verdicts import Captured, Ended, Remark, Rolled, Unsure, Verdict
from companion.rules.actions import Action
from companion.rules.senses import Heat, Race
from companion.table import Fouled, Table

_log = logging.getLogger(__name__)


class Desk:
    """Each judge is only ever used under its table's lock."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._judges: dict[Table, Judge] = {}
        self._finishes: dict[Table, Finish] = {}
        self._wake: SimpleQueue[bool] = SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="judge", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._wake.put(False)
        if self._thread.is_alive():
            self._thread.join()

    def wake(self) -> None:
        if self._wake.empty():
            self._wake.put(True)

    def hear(self, table: Table, signal: Signal) -> None:
        with table.lock:
            if table.match.refereed:
                if table not in self._judges:
                    self._judges[table] = Judge(_heat(table))
                self._judges[table].hear(signal, _heat(table))
        self.wake()

    def finish(self, table: Table) -> Finish:
        return self._finishes.get(table, Finish())

    def before(self, table: Table, action: Action) -> None:
        """A tap that ends the round must not overtake a buzz that is still being held."""
        with table.lock:
            match, race = table.match, table.match.game.race
            if race and race.end() in (action, match.game.implied(match.position, action)):
                self.rule(table, float("inf"))

    def rule(self, table: Table, now: float) -> float | None:
        """Deliver the verdicts that are due by `now`, and say when the next may be."""
        with table.lock:
            judge = self._judges.get(table)
            if judge is None:
                return None
            for verdict in judge.rule(now, partial(_heat, table)):
                try:
                    with suppress(Fouled):  # the table has been shown it
                        _deliver(verdict, table, judge)
                except BadInput as error:
                    table.tell(error.text)
            finish = photo_finish(judge.roll, judge.heard, judge.claims)
            if finish != self.finish(table):
                self._finishes[table] = finish
                table.refresh()
            if not table.match.refereed:
                del self._judges[table]
            return judge.due()

    def _run(self) -> None:
        wait = None
        while True:
            with suppress(Empty):
                if not self._wake.get(timeout=wait):
                    return
            dues = [
                due for table in [*self._judges] if (due := self._rule_safely(table)) is not None
            ]
            wait = max(0, min(dues) - self._clock()) if dues else None

    def _rule_safely(self, table: Table) -> float | None:
        try:
            return self.rule(table, self._clock())
        except Exception:
            _log.exception("The judge failed, and starts afresh")
            self._judges.pop(table, None)
            return None


def _race(table: Table) -> Race[Any]:
    race = table.match.game.race
    assert race is not None, "only games of speed are sent signals"
    return race


def _heat(table: Table) -> Heat:
    return _race(table).heat(table.match.position)


def _deliver(verdict: Verdict, table: Table, judge: Judge) -> None:
    race = _race(table)
    match verdict:
        case Rolled(white, black):
            table.act(race.roll(white, black), sensed=True)
        case Captured(player, animal, stamp) if _heat(table).held.get(animal) != player:
            reaction = seconds_between(judge.roll, stamp) if judge.roll else None
            table.act(race.capture(player, animal), reaction=reaction, sensed=True)
        case Ended() if not table.questions:
            table.act(race.end(), sensed=True)
        case Unsure():
            question = asking.question(verdict, table.match, race)
            if question and all(question.text != asked.text for asked in table.questions):
                table.ask(question)
        case Remark():
            table.tell(asking.remark(verdict, race))

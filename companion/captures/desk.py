"""Seats a judge and a dealer at each game of speed, and runs them on a thread."""

import logging
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from math import isfinite
from queue import Empty, SimpleQueue
from typing import get_args
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import t
from companion.captures.dealer import Dealer
from companion.captures.delivering import ask_who_was_first, carry_out, race_of, standing_of
from companion.captures.finish import Finish, photo_finish
from companion.captures.judge import Judge, Notes
from companion.captures.signals import Signal
from companion.captures.verdicts import Ended, Verdict
from companion.engine.actions import Action, as_json
from companion.engine.forms import Form
from companion.engine.fouls import Foul
from companion.engine.senses import DealUntil
from companion.play.table import Fouled, Table
from companion.storage.journal import NotSaved

KEPT_AS = "judge"

_log = logging.getLogger(__name__)


class _Seat:
    """A judge and a dealer at one table, and what they last showed."""

    def __init__(self, judge: Judge, loads: int) -> None:
        self.judge, self.loads = judge, loads
        self.dealer = Dealer()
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
            if action == race_of(table).drop(player, animal):
                label = race_of(table).label(animal)
                what = t("{name} took the {animal} on a phone.", name=player, animal=label)
                fix = t("A touch cannot be dropped.")
                rule = f"{table.match.game.id}.touch-dropped"
                return Foul(rule, t("Capturing"), (player,), what, fix, may_stand=True)
        return None

    def offered(self, table: Table, forms: Iterable[Form]) -> list[Form]:
        """The forms that meet no `objection`. While the screen counts down, there are none."""
        if self.finish(table).countdown:
            return []
        barred = [as_json(race_of(table).drop(*held)) for held in self.finish(table).touched]
        return [form for form in forms if form.fixed not in barred]

    def before(self, table: Table, action: Action) -> None:
        """A tap that ends the round must not overtake a buzz that is still being held.

        Nor may any tap hide from the judge an undo that came just before it.
        """
        with table.lock:
            match, race = table.match, table.match.game.race
            if race:
                implied = match.game.implied(match.position, action)
                ends = race.end(match.position) in (action, implied) or _deals(table, action)
                self.rule(table, float("inf") if ends else float("-inf"))

    def counts_down(self, table: Table, action: Action) -> bool:
        """Whether the action asks for a roll that lacks only its countdown, which then begins."""
        heat = table.match.heat
        if not (heat and heat.stage == "ready" and _deals(table, action)):
            return False
        if waits := action == race_of(table).deal("draw"):
            self.after(table, action)
        return waits

    def after(self, table: Table, action: Action) -> None:
        """A deal sets the dealer going. The moment of a roll is stored, to outlast a crash."""
        with table.lock:
            if table.match.heat and table.match.heat.dealer != "table":
                self._seat(table)
            if _deals(table, action):
                dealer = self._seat(table).dealer
                if action == race_of(table).deal("break"):
                    dealer.stop()
                else:
                    dealer.start(standing_of(table), self._clock())
                with suppress(NotSaved):  # the table has been told
                    self._keep(table)
                self.wake()
            self.rule(table, self._clock())

    def rule(self, table: Table, now: float) -> float | None:
        """Deliver the verdicts and deal the cards that are due by `now`. Say when more may be."""
        with table.lock:
            due = self._judge(table, now)
            heat, seat = table.match.heat, self._seats.get(table)
            if not (seat and heat and heat.dealer != "table" and isfinite(now)) or table.deleted:
                return due
            self._deal(table, seat, now)
            dues = (self._judge(table, now), seat.dealer.next_change(now))
            return min((at for at in dues if at is not None), default=None)

    def _deal(self, table: Table, seat: _Seat, now: float) -> None:
        def follow() -> None:
            standing = standing_of(table)
            unnamed = bool(seat.finish.claims) and not standing.heat.held
            seat.dealer.follow(standing, now, busy=bool(table.questions) or unnamed)

        follow()
        if seat.dealer.next_deal(now) in ("draw", "break"):
            self._judge(table, float("inf"))  # a touch that is still held keeps the round open
            follow()
        if (until := seat.dealer.next_deal(now)) and (deal := race_of(table).deal(until)):
            try:
                table.act(deal)
                self._judge(table, now)
                self._keep(table)
            except (BadInput, Fouled):  # the table has been told
                seat.dealer.stop()
            if until == "break":
                seat.dealer.stop()
                table.tell(t("Nobody has taken an animal for a while, so the game waits."))
            follow()
        self._show(table, seat)

    def _judge(self, table: Table, now: float) -> float | None:
        with table.lock:
            if table not in self._seats or not table.match.heat or table.deleted:
                return None
            seat, changed, unsaved = self._seat(table, catch_up=False), False, False
            judge = seat.judge
            while table.match.heat:
                changed |= judge.catch_up(standing_of(table), self._clock())
                if (verdicts := judge.step(now)) is None:
                    break
                rev = table.rev
                if verdicts:
                    table.keep_with_next(KEPT_AS, judge.notes(self._clock()))
                for verdict in verdicts:
                    self._deliver(verdict, table, seat)
                changed, unsaved = True, table.rev == rev
            if changed:
                # Catching up can be done again after a restart, so it is worth no write of its own.
                table.keep_with_next(KEPT_AS, judge.notes(self._clock()))
                with suppress(BadInput):  # the table has been told
                    ask_who_was_first(table, judge)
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
        finish = photo_finish(seat.judge, race_of(table).label)
        if heat := table.match.heat:
            seconds = seat.dealer.seconds_to_roll(self._clock()) if heat.stage == "ready" else None
            finish = replace(finish, countdown=seconds, dealing=seat.dealer.due() is not None)
        if finish != seat.finish:
            seat.finish = finish
            table.refresh()

    def _deliver(self, verdict: Verdict, table: Table, seat: _Seat) -> None:
        try:
            with suppress(Fouled):  # the table has been shown it
                carry_out(verdict, table, seat.judge)
                if isinstance(verdict, Ended):  # where the screen deals, that was a deal
                    seat.dealer.start(standing_of(table), self._clock())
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


def _deals(table: Table, action: Action) -> bool:
    heat = table.match.heat
    if heat is None or heat.dealer == "table":
        return False
    return any(action == race_of(table).deal(until) for until in get_args(DealUntil))

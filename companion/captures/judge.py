"""The judge of one game's captures. Pure: it is told the time and where the game stands."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from companion.captures.inbox import Inbox
from companion.captures.modes import BuzzFirst, GrabFirst
from companion.captures.rounds import Opening, Round, on_screen
from companion.captures.signals import Signal, Standing
from companion.captures.verdicts import Ended, Remark, Rolled, Verdict

PHONE_LAG = 0.5  # seconds that a finger may take to lift, and its touch to cross slow Wi-Fi
ROUNDS_KEPT = 2  # so that the end of a round can be undone, and its roll corrected
MAX_TOUCHES = 40  # that are recognised when they are sent again
RESTART = 1.0  # seconds that a restart is taken to have lasted, if the host's clock began again


class Notes(Struct):
    """All that a judge knows, as it is stored. Its times are the host's clock plus `offset`."""

    format: Literal[1] = 1
    run: int = 0
    """How often it has been read back. A board's clock does not outlast a run."""
    offset: float = 0.0
    written: float | None = None
    rounds: list[Round] = []
    inbox: list[Signal] = []
    lag: float = 0.0
    pads: bool = False
    undos: int = 0
    touches: list[str] = []
    """The latest from browsers, which send a touch again when no answer reaches them."""


class Judge:
    def __init__(self, notes: Notes, now: float) -> None:
        self._notes = notes
        self._inbox = Inbox(notes.lag, notes.inbox)
        self._table: Standing | None = None
        notes.run += 1
        if notes.written is not None and now + notes.offset < notes.written:
            notes.offset = notes.written + RESTART - now

    def notes(self, now: float) -> Notes:
        written = now + self._notes.offset
        return replace(self._notes, written=written, inbox=self._inbox.held, lag=self._inbox.lag)

    @property
    def rounds(self) -> list[Round]:
        return self._notes.rounds

    @property
    def round(self) -> Round | None:
        """The one that is being played, from its draw on."""
        last = self.rounds[-1] if self.rounds else None
        return last if last and self._table and last.number == self._table.heat.round else None

    @property
    def standing(self) -> Standing:
        assert self._table is not None, "`catch_up` comes before anything else"
        return replace(self._table, pads=self._notes.pads)

    def catch_up(self, table: Standing, now: float) -> bool:
        """Take in what taps, answers and undos have done. Returns whether they did anything."""
        if table == self._table:
            return False
        notes, heat, self._table = self._notes, table.heat, table
        newest = heat.round - (heat.stage == "idle")  # a draw that is undone makes its round moot
        notes.rounds = [each for each in notes.rounds if each.number <= newest]
        if heat.stage != "idle":
            current = self.round
            if current is None or current.stage != heat.stage:
                current = self._begin(heat.stage, current, now + notes.offset)
            if heat.stage == "open":
                current.take_in(self.standing, undone=table.undos != notes.undos)
        notes.undos = table.undos
        return True

    def hear(self, signal: Signal) -> None:
        notes, current = self._notes, self.round
        screen_deals = self.standing.heat.dealer != "table"
        if signal.kind == "shown":
            if current and screen_deals:
                current.shown(signal.stamp.at + notes.offset)
            return
        if signal.kind in ("dice", "rolled") and screen_deals:
            return
        if signal.stamp.clock.startswith("phone"):
            what = signal.kind, signal.player, signal.animal
            touch = f"{self.standing.heat.round} {what} {signal.stamp.clock} {signal.stamp.micros}"
            if touch in notes.touches:
                return
            notes.touches = [*notes.touches, touch][-MAX_TOUCHES:]
            self._inbox.lag = PHONE_LAG
        signal = self._on_own_clock(signal)
        if signal.kind in ("lift", "back") and not notes.pads:
            notes.pads = True
            self._inbox = Inbox(self._inbox.lag, map(self._with_head_starts, self._inbox.held))
        if signal.kind != "rolled":
            if current or signal.kind == "dice":
                self._inbox.hold(self._with_head_starts(signal))
        elif current and current.opening.stamp is None:  # at once: it bears on what is held
            current.opening = replace(current.opening, stamp=signal.stamp)

    def due(self) -> float | None:
        """When `step` next has something to do, on the host's clock."""
        settles = self.round.settles_at() if self.round else None
        due = min((at for at in (self._inbox.due(), settles) if at is not None), default=None)
        if due is None:
            return None
        return max(due, self.round.judged_from() if self.round else due) - self._notes.offset

    def step(self, now: float) -> list[Verdict] | None:
        """The verdicts on the next thing that is due, or `None` if nothing is.

        Apply them, and `catch_up`, before taking another step.
        """
        now, current = now + self._notes.offset, self.round
        if current and now < current.judged_from():
            return None
        settles = current.settles_at() if current else None
        if current and settles is not None and settles <= min(now, self._inbox.next_arrival()):
            return [*current.settle()]
        first_of_a_tie = current.mode.first_of_a_tie if current else "dice"
        signal = self._inbox.release(now, first_of_a_tie)
        return None if signal is None else self._weigh(signal, current)

    def _weigh(self, signal: Signal, current: Round | None) -> list[Verdict]:
        heat = self.standing.heat
        if current is None:
            return [Remark("no card")] if signal.kind == "dice" and not heat.guided else []
        if heat.guided and current.gives_way_to(signal):
            current.gave_way = True
            self._inbox.hold(signal)  # to be heard again, in the next round
            return [Ended()]
        if signal.kind == "dice":
            if current.opening.sensed if heat.guided else current.stage == "open":
                return []  # after the roll, dice only get knocked about
            current.opening = Opening(signal.stamp, sensed=True)
            return [Rolled(*signal.dice)]
        if current.stage == "ready":
            current.note(signal)
            return []
        return [*current.race(signal, self._inbox.level_with(signal), self.standing)]

    def _begin(self, stage: Literal["ready", "open"], before: Round | None, now: float) -> Round:
        """A roll, and the undoing of one, start the round afresh with the same signals.

        When the screen's own roll is undone, its race is run again instead.
        """
        heat, notes = self.standing.heat, self._notes
        begun = Round(heat.round, stage, BuzzFirst() if heat.buzz_first else GrabFirst())
        if before:
            notes.rounds.pop()
        if before and (heat.dealer == "table" or stage == "open"):
            begun.opening, begun.signals = before.opening, before.signals
        if stage == "open" and heat.dealer != "table":
            begun.opening = Opening(on_screen(now), sensed=True, awaits_screen=True)
        if stage == "open":
            if begun.opening.entered is None:
                begun.opening = replace(begun.opening, entered=now)
            early, begun.signals = begun.signals, []  # the players saw the dice before we did
            self._inbox = Inbox(self._inbox.lag, [*early, *self._inbox.held])
        notes.rounds = [*notes.rounds, begun][-ROUNDS_KEPT:]
        return begun

    def _with_head_starts(self, signal: Signal) -> Signal:
        """A head start holds the others back. With pads it cannot: the animal is in a hand."""
        heat = self.standing.heat
        if not (signal.kind == "pick" or (signal.kind == "buzz" and not self._notes.pads)):
            return signal.delayed(0)
        longest = max(heat.head_starts.get(player, 0) for player in heat.racers)
        return signal.delayed(max(0, longest - heat.head_starts.get(signal.player, 0)))

    def _on_own_clock(self, signal: Signal) -> Signal:
        stamp, offset = signal.stamp, self._notes.offset
        outlasts_us = stamp.clock.startswith("phone")
        clock = stamp.clock if outlasts_us else f"{stamp.clock}, run {self._notes.run}"
        stamp = replace(stamp, clock=clock, at=stamp.at + offset, arrived=stamp.arrived + offset)
        return replace(signal, stamp=stamp, since=signal.since and signal.since + offset)

"""The judge of one game's captures. Pure: it is told the time and where the game stands."""

from collections import deque
from collections.abc import Callable, Iterator

from companion.captures.inbox import Inbox
from companion.captures.modes import BuzzFirst, GrabFirst, Mode, Picks
from companion.captures.signals import Signal, seconds_between
from companion.captures.verdicts import Captured, Ended, Remark, Rolled, Unsure, Verdict
from companion.rules.senses import Heat
from firmware_bridge.events import Stamp

SCRAMBLE_QUIET = 0.6  # seconds without a signal that end a scramble
CHATTER = 12  # signals from one input in a second: faster than a hand
PHONE_LAG = 0.35  # seconds that a touch may take to cross slow Wi-Fi
MAX_SIGNALS = 400  # kept for one round


class Judge:
    def __init__(self, heat: Heat) -> None:
        self.roll: Stamp | None = None
        """When the dice of the last round came to rest, unless they were tapped in."""
        self.heard: list[Signal] = []
        """That round's signals, for the photo finish."""
        self._inbox = Inbox()
        self._pads = False
        self._last_arrival = float("-inf")
        self._begin(heat)

    @property
    def claims(self) -> list[Signal]:
        return self._mode.claims

    def hear(self, signal: Signal, heat: Heat) -> None:
        self._pads |= signal.kind in ("lift", "back")
        if signal.stamp.clock.startswith("phone"):
            self._inbox.lag = PHONE_LAG
        if heat.stage != "idle" or signal.kind == "dice":
            self._inbox.hold(signal)

    def due(self) -> float | None:
        """When `rule` next has something to do."""
        settles = self._last_arrival + SCRAMBLE_QUIET if self._mode.unsettled() else None
        return min((at for at in (self._inbox.due(), settles) if at is not None), default=None)

    def rule(self, now: float, heat: Callable[[], Heat]) -> Iterator[Verdict]:
        """The verdicts that are due. Apply each before taking the next, as `heat` must show it."""
        while True:
            self._catch_up(heat())
            signal = self._inbox.release(now, self._mode.first_of_a_tie)
            if signal is None:
                break
            self._last_arrival = max(self._last_arrival, signal.stamp.arrived)
            yield from self._weigh(signal, heat())
        if now >= self._last_arrival + SCRAMBLE_QUIET:
            yield from self._own(self._mode.settle())

    def _begin(self, heat: Heat) -> None:
        self._round, self._stage, self._held = heat.round, heat.stage, dict(heat.held)
        self._mode: Mode = BuzzFirst() if heat.buzz_first else GrabFirst(self._pads)
        self._picks = Picks()
        self._early: deque[Signal] = deque(maxlen=MAX_SIGNALS)
        self._recent: dict[tuple[str, str], deque[Stamp]] = {}
        self._chattering: set[tuple[str, str]] = set()
        self._captures: list[Captured] = []
        self._rolling: Stamp | None = None
        if heat.stage == "open":
            self.roll, self.heard = None, []

    def _catch_up(self, heat: Heat) -> None:
        """Take in what taps, answers and undos have done."""
        opened = (heat.round, self._stage, heat.stage) == (self._round, "ready", "open")
        if (heat.round, heat.stage) != (self._round, self._stage):
            early, roll = self._early, self._rolling
            self._begin(heat)
            if opened:
                self.roll = roll
                for signal in early:  # the players saw the dice before the referee did
                    self._inbox.hold(signal)
        for animal, player in heat.held.items() - self._held.items():
            self._mode.credited(player, animal)
            self._picks.credited(animal)
        self._held = dict(heat.held)

    def _weigh(self, signal: Signal, heat: Heat) -> Iterator[Verdict]:
        if signal.kind == "dice":
            if heat.stage == "idle":
                yield Remark("no card")
            elif heat.stage == "ready":  # after the roll, dice only get knocked about
                self._rolling = signal.stamp
                yield Rolled(*signal.dice)
        elif heat.stage == "ready":
            self._early.append(signal)
        elif heat.stage == "open":
            yield from self._race(signal, heat)

    def _race(self, signal: Signal, heat: Heat) -> Iterator[Verdict]:
        if signal.kind in ("buzz", "lift") and self._chatters(signal):
            if (source := (signal.player, signal.animal)) not in self._chattering:
                self._chattering.add(source)
                yield Remark("chatter", *source)
            return
        if signal.kind in ("buzz", "pick", "lift", "back") and len(self.heard) < MAX_SIGNALS:
            self.heard.append(signal)
        if self.roll and seconds_between(self.roll, signal.stamp) < 0:
            if signal.kind in ("lift", "pick") or (signal.kind == "buzz" and heat.buzz_first):
                yield Remark("false start", signal.player, signal.animal)
        elif signal.kind == "hold":
            if signal.player == heat.closer:
                yield from self._own(self._mode.settle())
                yield Ended()
        elif not signal.player or signal.player in heat.racers:
            level = [s for s in self._inbox.level_with(signal) if s.player in heat.racers]
            level = [s for s in level if (s.player, "") not in self._chattering]
            judge = self._picks if signal.kind == "pick" else self._mode
            yield from self._own(judge.hear(signal, level, heat))
            if signal.kind == "lost":
                since = [c for c in self._captures if c.stamp.at >= signal.since]
                self._captures = [c for c in self._captures if c not in since]
                yield Unsure("lost", {capture.animal: heat.racers for capture in since})

    def _own(self, verdicts: Iterator[Verdict]) -> Iterator[Verdict]:
        """Note the judge's own captures, so that they are not taken for taps."""
        for verdict in verdicts:
            if isinstance(verdict, Captured):
                self._captures.append(verdict)
                self._held.setdefault(verdict.animal, verdict.player)
            yield verdict

    def _chatters(self, signal: Signal) -> bool:
        recent = self._recent.setdefault((signal.player, signal.animal), deque(maxlen=CHATTER))
        recent.append(signal.stamp)
        return len(recent) == CHATTER and abs(seconds_between(recent[0], signal.stamp)) < 1

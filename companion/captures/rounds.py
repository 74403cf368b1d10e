"""One round as the judge follows it: its signals, and what each came to. All of it is stored."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from companion.captures.modes import BuzzFirst, GrabFirst, Picks
from companion.captures.signals import Signal, Standing, dead_heat, seconds_between
from companion.captures.verdicts import Captured, Ended, Remark, Tied, Unsure, Verdict
from firmware_bridge.events import Stamp

CHATTER = 12  # signals from one input in a second: faster than a hand
MAX_SIGNALS = 400  # kept for one round
QUIET = 0.6  # seconds without a signal, after which the hands count as still
BETWEEN_ROUNDS = 1.5  # seconds that it takes, at the least, to draw a card and roll
SLOWEST_SCREEN = 1.0  # seconds in which a screen must draw the dice, for that to open the race
TYPING = 2.0  # seconds before a roll is tapped in, for which its dice must have been lying there


class Opening(Struct, frozen=True, omit_defaults=True):
    """What is known of when the race began. It outlasts an undo of the roll."""

    stamp: Stamp | None = None
    """When the dice came to rest, or else when the Farmer touched “Rolled!”."""
    sensed: bool = False
    """A board or a camera timed the dice, so that reaction times mean something."""
    entered: float | None = None
    """When the roll's values first reached the record."""
    awaits_screen: bool = False
    """The app rolled at `stamp`, and no screen has yet said when it drew the dice."""


class Round(Struct, omit_defaults=True):
    number: int
    stage: Literal["ready", "open"]
    mode: GrabFirst | BuzzFirst
    opening: Opening = Opening()
    signals: list[Signal] = []
    """All that came since the draw, to be judged once there is a roll, or judged again."""
    picks: Picks | None = None
    last_arrival: float | None = None
    counted: list[Signal] = []
    """The touches and buzzes that were in the race."""
    won: dict[str, Signal] = {}
    """The one that took each animal by being first."""
    spent: dict[str, Signal] = {}
    """The claim that each tapped-in capture used up, which an undo gives back."""
    dead_heats: dict[str, tuple[str, ...]] = {}
    held: dict[str, str] = {}
    asked: dict[str, tuple[str, ...]] = {}
    """These two are as the table last had them, to tell what people have changed since."""
    raced: set[str] = set()
    """Players who buzzed level with the head of the queue, and not behind somebody else."""
    still: bool = True
    recent: dict[str, list[Stamp]] = {}
    chattering: set[str] = set()
    gave_way: bool = False
    """The judge has ended it once by itself, and does not again after an undo."""

    def note(self, signal: Signal) -> None:
        if len(self.signals) >= MAX_SIGNALS:
            del self.signals[0]
        self.signals.append(signal)

    def take_in(self, table: Standing, undone: bool) -> None:
        """What taps, answers and undos have done to the open round."""
        held = table.heat.held
        for animal, _ in self.held.items() - held.items():
            self.won.pop(animal, None)
            if (claim := self.spent.pop(animal, None)) and undone:
                self.mode.claim(claim)
                self.mode.claims.sort(key=lambda each: seconds_between(claim.stamp, each.stamp))
            if animal not in held and animal not in table.asked:
                self._free(animal)
        for animal, player in held.items() - self.held.items():
            self._credit(player, animal)
        for animal in self.asked.keys() - table.asked.keys() - held.keys():  # nobody gets it
            self.mode.release(*self.dead_heats.get(animal, ()))
            self._free(animal)
        self.held, self.asked = dict(held), dict(table.asked)
        if (tie := self.tie(table)) and (reply := table.replies.get(tie.topic)) is not None:
            if reply:
                self.mode.promote(reply)
            else:
                self.mode.release(*tie.players)

    def tie(self, table: Standing) -> Tied | None:
        """The level claims at the head of the queue, where no pad will say what they were for."""
        if table.pads or not self.mode.claims:
            return None
        head = self.mode.claims[0]
        players = self.mode.level_with(head)
        if len(players) < 2 or not self.raced & {*players}:
            return None
        return Tied(players, f"round {self.number}, buzzes at {head.stamp.micros} {len(players)}")

    def shown(self, at: float) -> None:
        """A screen drew the app's dice at that time. The first to do so opens the race."""
        began, rolled = self.opening.stamp, self.opening.entered
        if began is None or rolled is None or at > rolled + SLOWEST_SCREEN:
            return
        if at < began.at or (self.opening.awaits_screen and not self.counted):
            self.opening = replace(self.opening, stamp=on_screen(max(at, rolled)))
        self.opening = replace(self.opening, awaits_screen=False)

    def judged_from(self) -> float:
        """No signal is judged while it may yet turn out to have come before the dice were drawn."""
        if self.opening.awaits_screen and self.opening.entered is not None:
            return self.opening.entered + SLOWEST_SCREEN
        return float("-inf")

    def gives_way_to(self, signal: Signal) -> bool:
        """Whether a board's signal shows that a guided table has gone on without tapping Next.

        It has, if the dice are rolled again, or if play starts up with every capture put back.
        """
        if self.gave_way or signal.kind not in ("dice", "lift", "buzz"):
            return False
        last_on_pad = {s.animal: s.kind for s in self.signals if s.kind in ("lift", "back")}
        put_back = bool(self.held) and all(last_on_pad.get(a) == "back" for a in self.held)
        rolled = self.opening.stamp if self.opening.sensed else None
        if signal.kind == "dice" and put_back:
            return True
        last = max(self.last_arrival or float("-inf"), rolled.arrived if rolled else float("-inf"))
        after_a_pause = signal.stamp.arrived - last > BETWEEN_ROUNDS
        return after_a_pause and (rolled is not None if signal.kind == "dice" else put_back)

    def settles_at(self) -> float | None:
        return None if self.still or self.last_arrival is None else self.last_arrival + QUIET

    def settle(self) -> Iterator[Verdict]:
        self.still = True
        yield from self._noted(self.mode.settle())

    def race(self, signal: Signal, level: Iterable[Signal], table: Standing) -> Iterator[Verdict]:
        """`level` holds the signals to come that are in a dead heat with this one."""
        heat = table.heat
        self.last_arrival = max(signal.stamp.arrived, self.last_arrival or signal.stamp.arrived)
        if signal.kind in ("buzz", "lift") and self._chatters(signal):
            if _source(signal) not in self.chattering:
                self.chattering.add(_source(signal))
                yield Remark("chatter", signal.player, signal.animal)
            return
        if signal.kind != "hold":
            self.note(signal)
        if self._false_start(signal):
            if signal.kind in ("lift", "pick") or (signal.kind == "buzz" and heat.buzz_first):
                yield Remark("false start", signal.player, signal.animal)
        elif signal.kind == "hold":
            if signal.player == heat.closer:
                yield from self.settle()
                yield Ended()
        elif not signal.player or signal.player in heat.racers:
            rivals = [
                s
                for s in level
                if s.player in heat.racers
                and _source(s) not in self.chattering
                and not self._false_start(s)
            ]
            yield from self._noted(self._judge(signal, rivals, table))

    def _judge(self, signal: Signal, level: list[Signal], table: Standing) -> Iterator[Verdict]:
        heat, animal = table.heat, signal.animal
        if signal.player and len(self.counted) < MAX_SIGNALS:
            self.counted.append(signal)
        if signal.kind == "pick":
            self.picks = self.picks or Picks()
            if self._perhaps_early(signal) and animal not in (*heat.held, *table.asked):
                yield Unsure("early", {animal: tuple(dict.fromkeys((signal.player, *heat.racers)))})
            else:
                yield from self.picks.hear(signal, level, table)
            return
        yield from self.mode.hear(signal, level, table)
        claims = self.mode.claims
        if (
            signal.kind == "buzz"
            and claims[1:]
            and signal.player in self.mode.level_with(claims[0])
        ):
            self.raced.add(signal.player)
        self.still = not (self.mode.unsettled() or self.tie(table))
        if signal.kind == "lost":
            since = (a for a, won in self.won.items() if won.stamp.at >= signal.since)
            yield Unsure("lost", dict.fromkeys(since, heat.racers))

    def _noted(self, verdicts: Iterator[Verdict]) -> Iterator[Verdict]:
        """Note the judge's own verdicts, so that they are not taken for taps."""
        for verdict in verdicts:
            if isinstance(verdict, Captured) and verdict.animal not in self.held:
                self.won[verdict.animal] = verdict.by
                self.held[verdict.animal] = verdict.by.player
            elif isinstance(verdict, Unsure):
                for animal, players in verdict.candidates.items():
                    self.won.pop(animal, None)
                    if verdict.why == "dead heat":
                        self.dead_heats[animal] = players
            yield verdict

    def _credit(self, player: str, animal: str) -> None:
        claims = self.mode.claims
        if claim := next((claim for claim in claims if claim.player == player), None):
            self.spent[animal] = claim
            if len(level := [c for c in claims if dead_heat(c.stamp, claim.stamp)]) > 1:
                self.dead_heats.setdefault(animal, tuple(c.player for c in level))
            elif claim is claims[0] and animal not in self.asked:
                self.won[animal] = claim
            self.raced -= {c.player for c in level}
        self.mode.credited(player, animal)

    def _free(self, animal: str) -> None:
        """A new race for the animal begins, in which the earlier touches have no part."""
        self.dead_heats.pop(animal, None)
        self.counted = [signal for signal in self.counted if signal.animal != animal]
        if self.picks:
            self.picks.first.pop(animal, None)

    def _false_start(self, signal: Signal) -> bool:
        began, made = self.opening.stamp, signal.delayed(0).stamp
        if began is None or seconds_between(began, made) >= 0:
            return False
        return self.opening.sensed or not dead_heat(began, made)

    def _perhaps_early(self, pick: Signal) -> bool:
        """Nobody sees a finger on a phone, so only the table can say if it beat untimed dice."""
        began, entered = self.opening.stamp, self.opening.entered
        touched = pick.stamp.at - pick.delay
        return began is None and entered is not None and touched < entered - TYPING

    def _chatters(self, signal: Signal) -> bool:
        recent = [*self.recent.get(_source(signal), ()), signal.stamp][-CHATTER:]
        self.recent[_source(signal)] = recent
        return len(recent) == CHATTER and abs(seconds_between(recent[0], signal.stamp)) < 1


def on_screen(at: float) -> Stamp:
    return Stamp("screen", round(at * 1e6), at, at)


def _source(signal: Signal) -> str:
    return f"buzzer {signal.player}" if signal.player else f"pad {signal.animal}"

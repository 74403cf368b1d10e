"""The ways to capture: grab then buzz, buzz then grab, and a touch on a phone.

Each hears one round's signals in their true order, from the roll on.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator

from companion.captures.signals import Signal, dead_heat, seconds_between
from companion.captures.verdicts import Captured, Unsure, Verdict
from companion.rules.senses import Heat

KNOCKED_OVER = 5.0  # seconds off its pad, after which an animal may be in nobody's hand


class Mode(ABC):
    first_of_a_tie: str
    """The kind of signal that a capture begins with."""

    def __init__(self) -> None:
        self.claims: list[Signal] = []
        """Buzzes that still need an animal, oldest first."""

    @abstractmethod
    def hear(self, signal: Signal, level: list[Signal], heat: Heat) -> Iterator[Verdict]:
        """`level` holds the signals to come that are in a dead heat with this one."""

    def credited(self, player: str, animal: str) -> None:
        """A tap or an answer has settled this animal."""
        self.claims = [claim for claim in self.claims if claim.player != player]

    def unsettled(self) -> bool:
        return False

    def settle(self) -> Iterator[Verdict]:
        """The hands are still."""
        return iter(())

    def _claim(self, buzz: Signal) -> None:
        if all(claim.player != buzz.player for claim in self.claims):
            self.claims.append(buzz)


class GrabFirst(Mode):
    """A buzz captures the animal that is in the air."""

    first_of_a_tie = "lift"

    def __init__(self, pads: bool) -> None:
        super().__init__()
        self._pads = pads
        self._air: dict[str, Signal] = {}
        self._doubted: dict[str, Signal] = {}
        self._scramble: list[tuple[Signal, set[str]]] = []
        """Buzzes made with several animals in the air, each with those animals."""

    def hear(self, signal: Signal, level: list[Signal], heat: Heat) -> Iterator[Verdict]:
        if signal.kind == "lift":
            self._pads, self.claims = True, []
            self._air.setdefault(signal.animal, signal)
        elif signal.kind == "back":
            self._doubted.pop(signal.animal, None)
            if self._air.pop(signal.animal, None) is None and signal.animal in heat.held:
                # A held animal's pad was filled: perhaps by one that is still counted as up.
                self._doubted |= dict.fromkeys(self._air, signal)
        elif signal.kind in ("lost", "gap"):
            self._doubted |= dict.fromkeys(self._air, signal)
        elif signal.kind == "buzz" and self._air:
            yield from self._buzz(signal, level, heat)
        elif signal.kind == "buzz" and not self._pads:
            self._claim(signal)

    def credited(self, player: str, animal: str) -> None:
        super().credited(player, animal)
        self._air.pop(animal, None)

    def unsettled(self) -> bool:
        return bool(self._scramble)

    def settle(self) -> Iterator[Verdict]:
        scramble, self._scramble = self._scramble, []
        animals = [a for a in self._air if any(a in up for _, up in scramble)]
        candidates = {a: _players(buzz for buzz, up in scramble if a in up) for a in animals}
        buzzes = [buzz for buzz, up in scramble if up & set(animals)]
        two_hands = len(_players(buzzes)) == 1 and len(buzzes) >= len(animals)
        for animal in animals:
            del self._air[animal]
        if two_hands and not self._doubted.keys() & animals:
            for animal, buzz in zip(animals, buzzes, strict=False):
                yield Captured(buzz.player, animal, buzz.stamp)
        elif animals:
            yield Unsure("scramble", candidates)

    def _buzz(self, buzz: Signal, level: list[Signal], heat: Heat) -> Iterator[Verdict]:
        contested = {a for _, up in self._scramble for a in up if a in self._air}
        others = [animal for animal in self._air if animal not in contested]
        if len(others) != 1 or len(self._scramble) < len(contested):
            self._scramble.append((buzz, set(self._air)))
            return
        animal = others[0]
        lift, doubt = self._air.pop(animal), self._doubted.pop(animal, None)
        rivals = _players([buzz, *(s for s in level if s.kind == "buzz")])
        if doubt and doubt.kind != "back":
            yield Unsure("lost", {animal: heat.racers})
        elif len(rivals) > 1:
            yield Unsure("dead heat", {animal: rivals})
        elif doubt or seconds_between(lift.stamp, buzz.stamp) > KNOCKED_OVER:
            yield Unsure("stray", {animal: rivals})
        else:
            yield Captured(buzz.player, animal, buzz.stamp)


class BuzzFirst(Mode):
    """Each lift goes to the oldest open claim."""

    first_of_a_tie = "buzz"

    def __init__(self) -> None:
        super().__init__()
        self._asked: set[str] = set()
        """Animals that await the table's word. Each keeps one claim back."""
        self._lost: Signal | None = None

    def hear(self, signal: Signal, level: list[Signal], heat: Heat) -> Iterator[Verdict]:
        if signal.kind == "buzz":
            self._claim(signal)
        elif signal.kind == "lost":
            self._lost = signal
        elif signal.kind == "lift" and signal.animal not in self._asked:
            yield from self._lift(signal.animal, heat)

    def credited(self, player: str, animal: str) -> None:
        super().credited(player, animal)
        self._asked.discard(animal)

    def _lift(self, animal: str, heat: Heat) -> Iterator[Verdict]:
        claim = next(iter(self.claims[len(self._asked) :]), None)
        if self._lost and (claim is None or claim.stamp.at >= self._lost.since):
            self._lost = None
            self._asked.add(animal)
            yield Unsure("lost", {animal: heat.racers})
        elif claim:
            rivals = _players(c for c in self.claims if dead_heat(c.stamp, claim.stamp))
            if len(rivals) > 1:
                self._asked.add(animal)
                yield Unsure("dead heat", {animal: rivals})
                return
            if animal not in heat.held:  # a foul costs nothing, not even the claim
                self.claims.remove(claim)
            yield Captured(claim.player, animal, claim.stamp)


class Picks:
    """The first touch on an animal captures it. Losing that race is no foul."""

    def __init__(self) -> None:
        self._first: dict[str, Signal] = {}
        self._asked: set[str] = set()

    def hear(self, pick: Signal, level: list[Signal], heat: Heat) -> Iterator[Verdict]:
        animal = pick.animal
        first = self._first.get(animal)
        if animal in heat.held:
            if first and heat.held[animal] == first.player != pick.player:
                close = dead_heat(first.stamp, pick.stamp)
                if close or seconds_between(first.stamp, pick.stamp) < 0:
                    del self._first[animal]
                    yield Unsure(
                        "dead heat" if close else "late", {animal: _players([first, pick])}
                    )
        elif animal not in self._asked:
            rivals = _players(
                [pick, *(s for s in level if s.kind == "pick" and s.animal == animal)]
            )
            if len(rivals) > 1:
                self._asked.add(animal)
                yield Unsure("dead heat", {animal: rivals})
            else:
                self._first[animal] = pick
                yield Captured(pick.player, animal, pick.stamp)

    def credited(self, animal: str) -> None:
        self._asked.discard(animal)


def _players(signals: Iterable[Signal]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(signal.player for signal in signals))

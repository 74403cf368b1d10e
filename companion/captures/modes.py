"""The ways to capture: grab then buzz, buzz then grab, and a touch on a phone.

Each hears one round's signals in their true order, from the roll on. Their fields are stored.
"""

from collections.abc import Iterator
from typing import ClassVar

from msgspec import Struct

from companion.captures.signals import Signal, Standing, dead_heat, players_of, seconds_between
from companion.captures.verdicts import Captured, Unsure, Verdict

KNOCKED_OVER = 5.0  # seconds off its pad, after which an animal may be in nobody's hand


class Buzzers(Struct, omit_defaults=True):
    """What both modes share: the queue of buzzes that still need an animal."""

    claims: list[Signal] = []
    """Oldest first."""
    put_first: set[str] = set()
    """Players whose claim was level with another, until the table said that theirs was first."""

    def claim(self, buzz: Signal) -> None:
        if all(claim.player != buzz.player for claim in self.claims):
            self.claims.append(buzz)

    def level_with(self, claim: Signal) -> tuple[str, ...]:
        """Its player, and those whose claims cannot be told from it."""
        if claim.player in self.put_first:
            return (claim.player,)
        undecided = (c for c in self.claims if c.player not in self.put_first)
        return players_of(c for c in undecided if dead_heat(c.stamp, claim.stamp))

    def release(self, *players: str) -> None:
        self.claims = [claim for claim in self.claims if claim.player not in players]
        self.put_first -= {*players}

    def promote(self, player: str) -> None:
        self.claims.sort(key=lambda claim: claim.player != player)
        self.put_first.add(player)

    def credited(self, player: str, animal: str) -> None:
        """A tap or an answer has settled this animal."""
        self.release(player)

    def unsettled(self) -> bool:
        return False

    def settle(self) -> Iterator[Verdict]:
        """The hands are still."""
        return iter(())


class GrabFirst(Buzzers, tag="grab-first"):
    """A buzz captures the animal that is in the air."""

    first_of_a_tie: ClassVar[str] = "lift"
    """The kind of signal that a capture begins with."""

    air: dict[str, Signal] = {}
    doubted: dict[str, Signal] = {}
    scramble: list[tuple[Signal, set[str]]] = []
    """Buzzes made with several animals in the air, each with those animals."""

    def hear(self, signal: Signal, level: list[Signal], table: Standing) -> Iterator[Verdict]:
        """`level` holds the signals to come that are in a dead heat with this one."""
        if signal.kind == "lift":
            self.release(*players_of(self.claims))
            self.air.setdefault(signal.animal, signal)
        elif signal.kind == "back":
            self.doubted.pop(signal.animal, None)
            if self.air.pop(signal.animal, None) is None and signal.animal in table.heat.held:
                # A held animal's pad was filled: perhaps by one that is still counted as up.
                self.doubted |= dict.fromkeys(self.air, signal)
        elif signal.kind in ("lost", "gap"):
            self.doubted |= dict.fromkeys(self.air, signal)
        elif signal.kind == "buzz" and self.air:
            yield from self._buzz(signal, level, table)
        elif signal.kind == "buzz" and not table.pads:
            self.claim(signal)

    def credited(self, player: str, animal: str) -> None:
        super().credited(player, animal)
        self.air.pop(animal, None)

    def unsettled(self) -> bool:
        return bool(self.scramble)

    def settle(self) -> Iterator[Verdict]:
        scramble, self.scramble = self.scramble, []
        animals = [a for a in self.air if any(a in up for _, up in scramble)]
        candidates = {a: players_of(buzz for buzz, up in scramble if a in up) for a in animals}
        buzzes = [buzz for buzz, up in scramble if up & set(animals)]
        two_hands = len(players_of(buzzes)) == 1 and len(buzzes) >= len(animals)
        for animal in animals:
            del self.air[animal]
        if two_hands and not self.doubted.keys() & animals:
            for animal, buzz in zip(animals, buzzes, strict=False):
                yield Captured(animal, buzz)
        elif animals:
            yield Unsure("scramble", candidates)

    def _buzz(self, buzz: Signal, level: list[Signal], table: Standing) -> Iterator[Verdict]:
        contested = {a for _, up in self.scramble for a in up if a in self.air}
        others = [animal for animal in self.air if animal not in contested]
        if len(others) != 1 or len(self.scramble) < len(contested):
            self.scramble.append((buzz, set(self.air)))
            return
        animal = others[0]
        lift, doubt = self.air.pop(animal), self.doubted.pop(animal, None)
        rivals = players_of([buzz, *(s for s in level if s.kind == "buzz")])
        if animal in table.asked:
            return  # it is only being handled, while the table makes up its mind
        if doubt and doubt.kind != "back":
            yield Unsure("lost", {animal: table.heat.racers})
        elif len(rivals) > 1:
            yield Unsure("dead heat", {animal: rivals})
        elif doubt or seconds_between(lift.stamp, buzz.stamp) > KNOCKED_OVER:
            yield Unsure("stray", {animal: rivals})
        else:
            yield Captured(animal, buzz)


class BuzzFirst(Buzzers, tag="buzz-first"):
    """Each lift goes to the oldest open claim."""

    first_of_a_tie: ClassVar[str] = "buzz"

    asked: set[str] = set()
    """Lifted animals that await the table's word. Each keeps one claim back."""
    lost: Signal | None = None

    def hear(self, signal: Signal, level: list[Signal], table: Standing) -> Iterator[Verdict]:
        self.asked &= table.asked.keys()
        if signal.kind == "buzz":
            self.claim(signal)
        elif signal.kind == "lost":
            self.lost = signal
        elif signal.kind == "lift" and signal.animal not in table.asked:
            yield from self._lift(signal.animal, table)

    def _lift(self, animal: str, table: Standing) -> Iterator[Verdict]:
        claim = next(iter(self.claims[len(self.asked) :]), None)
        if self.lost and (claim is None or claim.stamp.at >= self.lost.since):
            self.lost = None
            self.asked.add(animal)
            yield Unsure("lost", {animal: table.heat.racers})
        elif claim and len(rivals := self.level_with(claim)) > 1:
            self.asked.add(animal)
            yield Unsure("dead heat", {animal: rivals})
        elif claim:
            if animal not in table.heat.held:  # a foul costs nothing, not even the claim
                self.release(claim.player)
            yield Captured(animal, claim)


class Picks(Struct, omit_defaults=True):
    """The first touch on an animal captures it. Losing that race is no foul."""

    first: dict[str, Signal] = {}

    def hear(self, pick: Signal, level: list[Signal], table: Standing) -> Iterator[Verdict]:
        animal, first = pick.animal, self.first.get(pick.animal)
        holder, asked = table.heat.held.get(animal), table.asked.get(animal, ())
        if not (holder or asked):
            self.first[animal] = pick
            rivals = [s for s in level if s.kind == "pick" and s.animal == animal]
            if len(players := players_of([pick, *rivals])) > 1:
                yield Unsure("dead heat", {animal: players})
            else:
                yield Captured(animal, pick)
        elif first and (asked or holder == first.player) and pick.player not in (holder, *asked):
            close = dead_heat(first.stamp, pick.stamp)
            if close or seconds_between(first.stamp, pick.stamp) < 0:
                players = (*(asked or (first.player,)), pick.player)
                yield Unsure("dead heat" if close else "late", {animal: players})

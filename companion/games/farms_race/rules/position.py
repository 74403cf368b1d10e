"""Where a game of Farms Race stands."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.actions import Depth
from companion.games.farms_race.rules.actions import Options
from companion.games.farms_race.rules.hands import Hand
from companion.games.farms_race.rules.maps import Map
from companion.games.farms_race.rules.pieces import (
    HERDS,
    NEUTRAL,
    Building,
    Face,
    MutationName,
    Resource,
    Species,
    SpyName,
)

FACE_DOWN = -1

Kind: TypeAlias = Literal[
    "map",
    "terrain",
    "choose",
    "settle",
    "take",
    "begin",
    "place",
    "turn",
    "declare",
    "flip",
    "fight",
    "damage",
    "save",
    "hack",
    "blast",
    "retaliate",
    "pick",
    "luck",
    "free-nuke",
    "steal",
    "seize",
    "hand-over",
    "last-spies",
    "count-up",
]


class Task(Struct, frozen=True):
    """One thing that is awaited. They form a stack, so that an interruption returns."""

    kind: Kind
    who: str = NEUTRAL
    region: str = ""
    n: int = 0
    other: str = ""
    """A second player, a side in a combat, or a resource, as the kind needs."""


class Herd(Struct, frozen=True, order=True):
    injured: bool = False
    acted: bool = False


Herds: TypeAlias = tuple[Herd, ...]


class Region(Struct, frozen=True):
    owner: str | None = None
    herds: Herds = ()
    building: Building | None = None
    humans: int = 0
    peeked: int | None = None
    """Secret: what Adorable saw under a face-down token."""
    turmoil: bool = False
    prize: int = 0


class Player(Struct, frozen=True):
    species: Species | None = None
    mutation: MutationName | None = None
    hand: Hand = Hand()
    """Secret."""
    seen: Hand = Hand()
    """The same hand, by what everyone saw."""
    spies: tuple[SpyName | None, ...] = ()
    new_spies: tuple[SpyName | None, ...] = ()
    """Bought this turn. The faces of both are secret, and `None` where they are unknown."""
    unspent: int = 0
    counts: dict[str, int] = {}
    """Conquests, nukes and shown VP spies; and at a lighter depth, changes to the buildings."""


class Turn(Struct, frozen=True):
    player: str
    round: int = 0
    owners: dict[str, str | None] = {}
    """Who controlled each region at the start, until it is conquered."""
    begun: bool = False
    rolled: bool = False
    dice: tuple[Face, ...] = ()
    attacked: frozenset[str] = frozenset()
    nuked: frozenset[str] = frozenset()


class Combat(Struct, frozen=True):
    """The defenders stay in their region; the attackers are here until they win or leave."""

    region: str
    defender: str | None
    herds: Herds = ()
    origins: tuple[str, ...] = ()
    """One for each herd that came."""
    rounds: int = 0
    most_damage: int | None = None
    """What the attackers can still take in Easy Mode."""
    regenerated: frozenset[str] = frozenset()
    refuge: str | None = None
    """Where the defender's first herd fled to, and so where the rest must."""


class Position(Struct, frozen=True):
    players: tuple[str, ...]
    options: Options
    seats: dict[str, Player]
    turn: Turn
    tasks: tuple[Task, ...]
    map: Map = Map("-")
    regions: dict[str, Region] = {}
    combat: Combat | None = None
    nukiest: str | None = None
    flipped: tuple[int, ...] = ()
    drawn: tuple[SpyName | None, ...] = ()
    """Secret: every spy that has left the deck."""
    played: tuple[SpyName, ...] = ()
    winners: tuple[str, ...] | None = None
    """Empty if everyone has lost."""
    hands_followed: bool = True
    depth: Depth = "referee"
    """At a lighter one there are only counts, and nothing follows from them."""
    just_hurt: frozenset[str] = frozenset()
    """The players whose herds have taken damage since the last ordinary move."""
    before_turn: Position | None = None
    """Kept in the first round, for a newcomer who wants to start again."""

    @property
    def task(self) -> Task:
        return self.tasks[0]

    def pop(self) -> Position:
        return replace(self, tasks=self.tasks[1:])

    def push(self, *tasks: Task) -> Position:
        return replace(self, tasks=(*tasks, *self.tasks))

    def on_turn(self, player: str) -> bool:
        """Whether it is this player's turn, with nothing else to settle first."""
        return self.task == Task("turn", player)

    def controlled(self, player: str) -> list[str]:
        return [place for place, region in self.regions.items() if region.owner == player]

    def bordering(self, places: Iterable[str]) -> list[str]:
        return sorted({other for place in places for other in self.map.neighbours(place)})

    def built(self, player: str, building: str) -> int:
        n = sum(self.regions[p].building in (building, "both") for p in self.controlled(player))
        return min(n, 1) if player == NEUTRAL else n  # its one armory may straddle two regions

    def herds_in_supply(self, player: str) -> int:
        fighting = self.combat.herds if self.combat and player == self.turn.player else ()
        return (
            HERDS - len(fighting) - sum(len(self.regions[p].herds) for p in self.controlled(player))
        )

    def locked(self, place: str) -> bool:
        guards = (self.regions[guard] for guard in self.map.regions[place].locked_by)
        return any(guard.owner == NEUTRAL and guard.herds for guard in guards)

    def under_neutral_armory(self, place: str) -> bool:
        """It is a building in each region that it straddles, even one that a player has taken."""
        straddled = [p for p, tile in self.map.regions.items() if tile.building == "armory"]
        return place in straddled and any(
            (self.regions[p].owner, self.regions[p].building) == (NEUTRAL, "armory")
            for p in straddled
        )

    def with_region(self, place: str, **changes: Any) -> Position:
        region = replace(self.regions[place], **changes)
        owner = region.owner if region.herds or region.building else None
        region = replace(region, owner=owner, herds=tuple(sorted(region.herds)))
        return replace(self, regions=self.regions | {place: region})

    def with_herds(self, place: str, player: str, herds: Herds) -> Position:
        return self.with_region(place, owner=player, herds=self.regions[place].herds + herds)

    def with_player(self, player: str, **changes: Any) -> Position:
        return replace(self, seats=self.seats | {player: replace(self.seats[player], **changes)})

    def with_turn(self, **changes: Any) -> Position:
        return replace(self, turn=replace(self.turn, **changes))

    def with_combat(self, **changes: Any) -> Position:
        return replace(self, combat=replace(self.fight, **changes))

    @property
    def fight(self) -> Combat:
        assert self.combat is not None, "only a combat's own tasks ask for it"
        return self.combat

    def counted(self, player: str, counter: str, by: int = 1) -> Position:
        counts = self.seats[player].counts
        return self.with_player(player, counts=counts | {counter: counts.get(counter, 0) + by})

    def count(self, player: str, counter: str) -> int:
        on_map = {"barns": "barn", "armories": "armory"}.get(counter)
        return self.seats[player].counts.get(counter, 0) + (
            self.built(player, on_map) if on_map else 0
        )

    def points(self, player: str) -> int:
        """Public VP: a spy counts once it is shown."""
        counters = ("barns", "armories", "armories", "conquests", "vp_spies")
        return sum(self.count(player, counter) for counter in counters) + (self.nukiest == player)

    def gained(self, player: str, cards: tuple[Resource, ...]) -> Position:
        own = self.seats[player]
        return self.with_player(player, hand=own.hand.plus(cards), seen=own.seen.plus(cards))

    def paid(self, player: str, cards: tuple[Resource, ...]) -> Position:
        own = self.seats[player]
        return self.with_player(player, hand=own.hand.minus(cards), seen=own.seen.minus(cards))

    def stolen(
        self, thief: str, victim: str, n: int, taken: tuple[Resource, ...] | None
    ) -> Position:
        """Cards change hands face down."""
        mine, theirs = self.seats[thief], self.seats[victim]
        lost = theirs.hand.minus(taken) if taken else theirs.hand.minus_unseen(n)
        won = mine.hand.plus(taken) if taken else mine.hand.plus(unseen=n)
        position = self.with_player(victim, hand=lost, seen=theirs.seen.minus_unseen(n))
        return position.with_player(thief, hand=won, seen=mine.seen.plus(unseen=n))

    def hand_in_sight(self, player: str) -> Hand:
        """What the table may be shown. Of a hand on a phone, that is its size alone."""
        seen = self.seats[player].seen
        return Hand(unknown=seen.size) if self.options.hands == "app" else seen

    def hurt(self, player: str | None) -> Position:
        return replace(self, just_hurt=self.just_hurt | {player}) if player else self

    def as_seen_by(self, seat: str | None) -> Position:
        """With every secret that is not this seat's replaced by what the table knows."""
        looks_at = self.task.other if (self.task.kind, self.task.who) == ("seize", seat) else None
        seats = {
            name: own
            if name == seat
            else replace(
                own,
                hand=own.hand if name == looks_at else self.hand_in_sight(name),
                seen=self.hand_in_sight(name),
                spies=(None,) * len(own.spies),
                new_spies=(None,) * len(own.new_spies),
            )
            for name, own in self.seats.items()
        }
        regions = {
            place: region if seat and region.owner == seat else replace(region, peeked=None)
            for place, region in self.regions.items()
        }
        return replace(self, seats=seats, regions=regions, drawn=(None,) * len(self.drawn))


def strength(herds: Herds) -> tuple[int, int]:
    """The healthy and the injured."""
    injured = sum(herd.injured for herd in herds)
    return len(herds) - injured, injured


def reduced(herds: Herds, healthy: int, injured: int) -> Herds:
    """What is left of them. Those that can still act are the last to go."""
    best_first = sorted(herds)
    rest = sorted(best_first[healthy:], key=lambda herd: herd.acted)[:injured]
    return (*best_first[:healthy], *(Herd(True, herd.acted) for herd in rest))


def healed(herds: Herds) -> Herds:
    return tuple(Herd(False, herd.acted) for herd in herds)

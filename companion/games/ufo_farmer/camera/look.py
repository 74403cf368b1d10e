"""One picture of UFO Farmer beside one position: each piece sorted into its place."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from operator import eq
from statistics import median
from typing import Any

from msgspec.structs import replace

from basics.typed import fold
from companion.engine.places import apart, changes, near
from companion.games.ufo_farmer.camera.memory import Memory, Round, locate
from companion.games.ufo_farmer.rules.pieces import ANIMALS, REVEALED, Animal, Animals
from companion.games.ufo_farmer.rules.position import Position
from vision.sighting import Sighting, Token

FIELD = "field"
SHIP = "ship"
SPECIES: dict[str, Animal] = {animal: animal for animal in ANIMALS}

BLIND = 6.0  # seconds without sight of the field, in which a whole phase may have been played
IN_PLACE = 0.25  # piece widths, within which a doubtful thing is the animal that lay there
LARGER = 1.15  # times an animal's width: a ship that is so much larger is known by its size

_ANIMAL = "animal"  # the kind of a doubtful token that is too small to be a ship


def base_zone(player: str) -> str:
    return f"{fold(player)}/base"


def herd(tokens: Iterable[Token]) -> Counter[Animal]:
    """Only those that were read for sure."""
    return Counter(SPECIES[token.kind] for token in tokens if token.sure and token.kind in SPECIES)


def listed(animals: Counter[Animal]) -> tuple[Animal, ...]:
    return tuple(sorted(animals.elements()))


def _sized(token: Token, between: float) -> Token:
    if token.kind and (token.size > between) != (token.kind == SHIP):
        return replace(token, kind=SHIP if token.size > between else _ANIMAL)
    return token


class Look:
    def __init__(self, position: Position, memory: Memory, seen: Sighting) -> None:
        if memory.round.number != position.round:
            memory = replace(memory, round=Round(position.round))
        self.position, self.memory, self.round, self.seen = position, memory, memory.round, seen
        self.phase, self.who = position.awaited
        self.blind = memory.blind or seen.since - memory.seen_at > BLIND
        players = position.players
        self._owners = {zone: p for p in players for zone in (fold(p), base_zone(p))}
        self.field: list[Token] = []
        self.fronts: dict[str, list[Token]] = {player: [] for player in players}
        self.bases: dict[str, list[Token]] = {player: [] for player in players}
        self.waiting: dict[str, list[Token]] = {player: [] for player in players}
        """The ships in front of each player, empty or not."""
        self.afloat: list[Token] = []
        """The ships on the field."""
        spots = self.round.spots
        self._spots = [spots[n].token for n in position.ships_on_table if n in spots]
        self._sort()
        self.found, self.new = locate(position.ships_on_table, self.round.spots, self.afloat)
        self.gone = [number for number in position.ships_on_table if number not in self.found]

    def noted(self, **changed: Any) -> Memory:
        """The memory with these changes to its round."""
        return replace(self.memory, round=replace(self.round, **changed))

    def clear(self, *zones: str) -> bool:
        return self.seen.hidden.isdisjoint(zones)

    @cached_property
    def all_clear(self) -> bool:
        """Whether every place for ships and loose animals is in sight."""
        return self.clear(FIELD, *map(fold, self.position.players))

    @property
    def in_step(self) -> bool:
        """Whether ships and record agree, so that every other animal must be in sight."""
        return self.phase in ("cover", "capture") and not (self.new or self.gone)

    @cached_property
    def left(self) -> list[Token]:
        """The animals that are no longer to be seen where they lay on the field."""
        return changes(self.memory.animals, self.field)[0]

    def under(self, ship: Token) -> list[Token]:
        return near(ship, self.left)

    @property
    def played_on(self) -> bool:
        """Whether the next round's ships are going down while the record is still at the reveal."""
        return self.phase in ("reveal", "keep") and sum(bool(self.under(s)) for s in self.new) > 1

    def surplus(self, player: str) -> int:
        """How many more ships are in front of the player than the position says."""
        turn = self.position.turns[player]
        return len(self.waiting[player]) - (self.position.ships_each - turn.covered + turn.captured)

    @cached_property
    def out_of_sight(self) -> int:
        """How many of the animals that the record has on the table cannot be seen there."""
        in_front = sum(herd(front).total() for front in self.fronts.values())
        return self.position.table.total() - len(self.field) - in_front

    @property
    def unaccounted(self) -> int:
        """How many of those are neither under the record's ships nor excused."""
        return self.out_of_sight - len(self.position.ships) - self.memory.excused

    @property
    def plain_field(self) -> bool:
        return all(animal.sure for animal in self.field)

    @property
    def short(self) -> int:
        """How many of those were missing already."""
        return max(0, self.memory.short or 0)

    def gain(self, player: str) -> Counter[Animal]:
        """What has come into sight in a base. It may have been there before, under a pile."""
        known = self.memory.bases.get(player)
        before = Counter(self.position.bases[player]) if known is None else herd(known)
        return herd(self.bases[player]) - before

    def guessed_gain(self, player: str) -> Counter[Animal]:
        """The camera's best guesses at the doubtful things that have come into a base."""
        come = changes(self.memory.bases.get(player, ()), self.bases[player], eq)[1]
        return Counter(SPECIES[t.kind] for t in come if t.kind in SPECIES and not t.sure)

    def on_the_line(self, player: str) -> list[Token]:
        """The animals that lie neither clearly in the player's base nor clearly out of it."""
        zone = base_zone(player)
        return [
            t for t in (*self.bases[player], *self.field) if t.beside and zone in (t.zone, t.beside)
        ]

    @property
    def lost(self) -> int:
        """How many animals are missing that no doubt or pile would account for."""
        doubts = [*self.memory.buried, *(t for f in self.fronts.values() for t in f if not t.sure)]
        doubts += [t for base in self.bases.values() for t in base if t.zone is None]
        return self.short - self.memory.excused - len(doubts)

    def touched(self, player: str) -> bool:
        return set(self.bases[player]) != set(self.memory.bases.get(player, ()))

    def piled(self, player: str) -> bool:
        """Whether the player puts one prize on another."""
        in_sight = len(self.bases[player]) - self.gain(player).total()
        return in_sight < len(self.position.bases[player]) or not self.position.bases[player]

    def grown(self, player: str) -> int:
        """How many more animals are to be seen in a base."""
        return len(self.bases[player]) - len(self.memory.bases.get(player, self.bases[player]))

    def is_new(self, animal: Token) -> bool:
        """Whether it has been put down since the ships were captured."""
        earlier = (*(self.round.uncovered or ()), *chain(*self.memory.bases.values()))
        return not near(animal, earlier)

    def with_bases(self, *players: str) -> Memory:
        """The memory, with these bases taken to be as the record has them."""
        bases = self.memory.bases | {player: tuple(self.bases[player]) for player in players}
        return replace(self.memory, bases=bases)

    def with_inferred(self, prizes: dict[str, Animals]) -> Memory:
        return replace(self.with_bases(*prizes), inferred=self.memory.inferred | prizes)

    def excess(self, player: str) -> Counter[Animal]:
        """What has come into a base for certain."""
        firm = herd(token for token in self.bases[player] if token.beside is None)
        return self.gain(player) & (firm - Counter(self.position.bases[player]))

    def in_base(self, player: str, animals: Iterable[Animal]) -> tuple[Token, ...]:
        kinds = set(animals)
        return tuple(token for token in self.bases[player] if token.kind in kinds)

    def shown(self, player: str) -> tuple[Token, ...]:
        """The first three that the player laid out, or all four if they came together."""
        earlier, front = self.round.shown.get(player, ()), self.fronts[player]
        now = [token for token in front if token.sure]
        if not self.clear(fold(player)) and len(now) < REVEALED:
            return earlier
        if len(now) < REVEALED:  # the rest may be doubtful, or lie on a border
            edges = [t for t in self.returned if fold(player) in (t.zone, t.beside)]
            edges += [
                t for t in self.bases[player] if t.beside == fold(player) and self.gain(player)
            ]
            now += [*(token for token in front if not token.sure), *edges][: REVEALED - len(now)]
        if not REVEALED <= len(now) <= self.position.ships_each or not herd(front):
            return earlier
        better = herd(now).total() > herd(earlier).total() and not any(changes(earlier, now))
        return tuple(now) if better or not earlier else earlier

    def cleared(self, player: str) -> bool:
        """Whether the player has put away all that they laid out."""
        shown = self.round.shown.get(player, ())
        lying = (
            token
            for token in self.fronts[player]
            if (token.sure and token.zone) or any(apart(token, was) <= IN_PLACE for was in shown)
        )
        return self.clear(fold(player)) and not any(lying)

    @cached_property
    def returned(self) -> list[Token]:
        return changes(self.round.uncovered or self.field, self.field)[1]

    def _sort(self) -> None:
        tokens = [token for token in self.seen.tokens if token.zone or token.beside]
        ships = [token for token in tokens if token.sure and token.kind == SHIP]
        animals = [token for token in tokens if token.sure and token.kind in SPECIES]
        for ship in ships:
            self._berth(ship)
        for animal in animals:
            self._pen(animal)
        doubtful = [token for token in tokens if not (token.sure or near(token, self.afloat))]
        if doubtful and ships and animals:
            large, small = (median(token.size for token in kind) for kind in (ships, animals))
            if large > LARGER * small:
                doubtful = [_sized(token, (large + small) / 2) for token in doubtful]
        for token in sorted(doubtful, key=lambda token: token.kind != SHIP):
            if self._passes_for_ship(token):
                self._berth(token)
            elif token.kind != SHIP or token.zone not in self._owners:
                self._pen(token)
        self._claim_strays()

    def _claim_strays(self) -> None:
        """An animal between a base and the field is the field's, if it was or if one is wanting."""
        position = self.position
        hauled = sum(turn.captured for turn in position.turns.values()) + len(self.afloat)
        for base in self.bases.values():
            for animal in [animal for animal in base if animal.zone is None]:
                spare = len(self.field) + max(hauled, len(position.ships)) - position.table.total()
                counting = self.phase == "cover" and not self.seen.hidden
                if near(animal, self.memory.animals) or (counting and spare < -self.memory.excused):
                    base.remove(animal)
                    self.field.append(animal)

    def _passes_for_ship(self, token: Token) -> bool:
        """A thing that was not recognised as one is a ship only where one is wanting."""
        # Under a hand, a ship that has been put down elsewhere still counts where it lay.
        counted = (p for p in self.waiting if self.phase != "cover" or self.clear(fold(p)))
        ships = len(self.afloat) + sum(len(self.waiting[player]) for player in counted)
        wanting, animal = ships < self.position.fleet, token.kind in (*SPECIES, _ANIMAL)
        if token.zone not in self._owners:
            in_sight = {(other.x, other.y) for other in self.seen.tokens}
            beneath = near(token, (*self.memory.animals, *self.memory.vanished))
            hidden = [a for a in beneath if (a.x, a.y) not in in_sight]
            known = any(apart(token, spot) == 0 for spot in self._spots)
            if token.kind == SHIP or (known and (wanting or not self.all_clear)):
                return self._on_a_spot(token) or bool(hidden)
            covers = self.phase == "cover" and any(a.sure and a.kind != token.kind for a in hidden)
            return wanting and (covers or (not animal and self._on_a_spot(token)))
        owner = self._owners[token.zone]
        lifting = token.kind != SHIP and len(self.fronts[owner]) in (1, 2)
        room = self.phase == "capture" or len(self.waiting[owner]) < self.position.ships_each
        return wanting and room and not (animal or lifting) and token.zone == fold(owner)

    def _on_a_spot(self, ship: Token) -> bool:
        return bool(near(ship, self._spots))

    def _berth(self, ship: Token) -> None:
        owner = self._owners.get(ship.zone or "") or self._owners.get(ship.beside or "")
        if (
            (FIELD in (ship.zone, ship.beside) and not owner)
            or self._on_a_spot(ship)
            or (self.phase != "capture" and near(ship, self.memory.animals))
        ):
            self.afloat.append(ship)
        elif owner:
            self.waiting[owner].append(ship)

    def _pen(self, animal: Token) -> None:
        if animal.zone == FIELD:
            self.field.append(animal)
            return
        zone = animal.zone or animal.beside or ""
        owner = self._owners.get(zone)
        in_base = owner and zone == base_zone(owner)
        if owner and (in_base or (zone, animal.beside) == (fold(owner), base_zone(owner))):
            self.bases[owner].append(animal)
        elif animal.beside == FIELD:
            self.field.append(animal)
        elif owner:
            self.fronts[owner].append(animal)

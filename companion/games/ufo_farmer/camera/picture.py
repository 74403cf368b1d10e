"""One picture of UFO Farmer beside one position: each piece sorted into its place."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from statistics import median
from typing import Any

from msgspec.structs import replace

from basics.typed import fold
from companion.engine.costs import misread, one_in
from companion.engine.matcher import Matching, Slot, assign, match
from companion.engine.places import NUDGE, apart, changes, near
from companion.engine.senses import per_sighting
from companion.games.ufo_farmer.camera.memory import Memory, Round, Spot
from companion.games.ufo_farmer.rules.pieces import ANIMALS, Animal, Animals
from companion.games.ufo_farmer.rules.position import Position
from vision.sighting import Sighting, Token

FIELD = "field"
SHIP = "ship"
SPECIES: dict[str, Animal] = {animal: animal for animal in ANIMALS}

LARGER = 1.15  # times an animal's width: ships that are so much larger can be told by their size
WRONG_SIZE = one_in(100)  # a ship looks as small as an animal, or an animal as large as a ship
WRONG_PLACE = one_in(20)  # a ship lies where an animal is expected, or the reverse


def base_zone(player: str) -> str:
    return f"{fold(player)}/base"


def herd(tokens: Iterable[Token]) -> Counter[Animal]:
    """The animals that were read for sure."""
    return Counter(SPECIES[token.kind] for token in tokens if token.sure and token.kind in SPECIES)


def listed(animals: Counter[Animal]) -> Animals:
    return tuple(sorted(animals.elements()))


def not_among(tokens: Iterable[Token], others: Iterable[Token]) -> list[Token]:
    """The tokens that do not lie exactly where one of the others lies."""
    places = {(other.x, other.y) for other in others}
    return [token for token in tokens if (token.x, token.y) not in places]


class Picture:
    def __init__(self, position: Position, memory: Memory, seen: Sighting) -> None:
        if memory.round.number != position.round:
            memory = replace(memory, round=Round(position.round))
        self.position, self.memory, self.round, self.seen = position, memory, memory.round, seen
        self.phase, self.who = position.awaited
        self.revealing = self.phase in ("reveal", "keep")
        self.all_clear = self.clear(FIELD, *map(fold, position.playing))
        """True if every place for ships and loose animals is in sight."""
        self._owners = {zone: p for p in position.players for zone in (fold(p), base_zone(p))}
        on_table = position.ships_on_table
        self._spots = {n: spot.token for n, spot in self.round.spots.items() if n in on_table}

        self.field: list[Token] = []
        self.fronts: dict[str, list[Token]] = {player: [] for player in position.players}
        self.bases: dict[str, list[Token]] = {player: [] for player in position.players}
        self.afloat: list[Token] = []
        """The ships on the field."""
        self.waiting: dict[str, list[Token]] = {player: [] for player in position.playing}
        """The ships in front of each player, empty or not."""
        self._sort([token for token in seen.tokens if token.zone or token.beside])

        self.found = self._numbered()
        """The record's ships that are still on the field."""
        self.gone = [number for number in on_table if number not in self.found]
        self.new = not_among(self.afloat, (spot.token for spot in self.found.values()))
        """The ships on the field that have no number."""
        self.left, self.come = changes(memory.field, self.field)
        """The animals that have gone from their places on the field, and those in new places."""

    def clear(self, *zones: str) -> bool:
        return self.seen.hidden.isdisjoint(zones)

    def with_round(self, **changed: Any) -> Memory:
        return replace(self.memory, round=replace(self.round, **changed))

    def under(self, *ships: Token) -> list[Token]:
        """The animals that were last seen where these ships now are."""
        return [animal for ship in ships for animal in near(ship, self.left)]

    @cached_property
    def on_field(self) -> tuple[Token, ...]:
        """The animals on the field, with those under a ship that is not yet in the record."""
        return (*self.field, *self.under(*self.new))

    @property
    def baseline(self) -> tuple[Token, ...]:
        return self.memory.field if self.round.baseline is None else self.round.baseline

    @cached_property
    def returned(self) -> list[Token]:
        """The animals that have come to the field since the ships were captured."""
        return changes(self.baseline, self.on_field)[1]

    def due(self, player: str) -> int:
        """How many ships the record has in front of the player."""
        turn = self.position.turns[player]
        return self.position.ships_each - turn.covered + turn.captured

    def surplus(self, player: str) -> int:
        return len(self.waiting[player]) - self.due(player)

    @cached_property
    def ships(self) -> Matching:
        """How many ships the record has in each zone, matched against those that are seen."""
        slots = [Slot(fold(p), SHIP) for p in self.waiting for _ in range(self.due(p))]
        slots += [Slot(FIELD, SHIP)] * len(self.position.ships_on_table)
        zones = {FIELD: self.afloat} | {fold(p): own for p, own in self.waiting.items()}
        tokens = (
            replace(ship, kind=SHIP, odds=(), zone=zone, beside=self._neighbour(ship, zone))
            for zone, ships in zones.items()
            for ship in ships
        )
        return match(slots, tokens, self.seen.hidden)

    @cached_property
    def out_of_sight(self) -> int:
        """How many of the animals that the record has on the table cannot be seen there."""
        in_front = sum(herd(front).total() for front in self.fronts.values())
        return self.position.table.total() - len(self.field) - in_front

    @cached_property
    def short(self) -> int:
        """How many of those are neither under the record's ships nor excused."""
        return self.out_of_sight - len(self.position.ships) - (self.memory.excused or 0)

    @property
    def in_step(self) -> bool:
        """True if the ships agree with the record, so that every other animal must be in sight."""
        return self.phase in ("cover", "capture") and not (self.new or self.gone)

    @cached_property
    def vanished(self) -> list[Token]:
        """Animals that have left a bare place, if the count confirms that one is missing."""
        bare = [animal for animal in self.left if not near(animal, self.seen.tokens)]
        doubtful = sum(not animal.sure for animal in self.field)  # each may be no animal at all
        confirmed = self.short > 0 or (herd(bare) and self.short + doubtful > 0)
        return bare if confirmed and len(bare) > len(self.come) else []

    def arrivals(self, player: str) -> list[Token]:
        """What has come into sight in the player's base."""
        return not_among(self.bases[player], self.memory.bases.get(player, self.bases[player]))

    def cleared(self, player: str) -> bool:
        """True if no animal lies in front of the player. A doubtful thing that is new is none."""
        front, shown = self.fronts[player], self.round.shown.get(player, ())
        lying = (token for token in front if (token.sure and token.zone) or near(token, shown))
        return self.clear(fold(player)) and not any(lying)

    def _numbered(self) -> dict[int, Spot]:
        pairs = {
            (number, index): apart(ship, was) - NUDGE
            for number, was in self._spots.items()
            for index, ship in enumerate(self.afloat)
            if abs(ship.x - was.x) <= ship.size
        }
        spots, afloat = self.round.spots, self.afloat
        found = {n: replace(spots[n], token=afloat[index]) for n, index in assign(pairs).items()}
        rest = not_among(afloat, (spot.token for spot in found.values()))
        # These were tapped in, or placed before the referee restarted.
        unplaced = (number for number in self.position.ships_on_table if number not in spots)
        return found | {n: Spot(s, certain=False) for n, s in zip(unplaced, rest, strict=False)}

    def _sort(self, tokens: list[Token]) -> None:
        ships = [token for token in tokens if token.sure and token.kind == SHIP]
        animals = [token for token in tokens if token.sure and token.kind in SPECIES]
        for ship in ships:
            self._file_ship(ship)
        # A doubtful thing on a ship is that ship, found twice.
        doubtful = [token for token in tokens if not (token.sure or near(token, self.afloat))]
        if doubtful:
            sizes = [median(t.size for t in kind) for kind in (animals, ships) if kind]
            by_size = len(sizes) == 2 and sizes[1] > LARGER * sizes[0]
            costs = {t: self._ship_cost(t, sum(sizes) / 2 if by_size else None) for t in doubtful}
            for token in sorted(doubtful, key=costs.__getitem__):
                known = near(token, self._spots.values())
                if costs[token] < 0 and (known or self._ships_counted() < self.position.fleet):
                    self._file_ship(token)
                elif costs[token] >= 0 or token.zone == FIELD:
                    animals.append(token)
        for animal in animals:
            self._file_animal(animal)

    def _ship_cost(self, token: Token, dividing_size: float | None) -> float:
        """The cost of a doubtful token being a ship, less that of its being an animal."""
        cost = misread(token, SHIP) - min(misread(token, animal) for animal in ANIMALS)
        if token.kind and dividing_size:
            cost += -WRONG_SIZE if token.size > dividing_size else WRONG_SIZE
        beneath = not_among(near(token, self.memory.field), self.seen.tokens)
        owner = self._owners.get(token.zone or "")
        in_front = owner and token.zone == fold(owner) and not self.revealing
        on_animal = self.phase == "cover" and beneath
        ships_place = in_front or on_animal or near(token, self._spots.values())
        return cost + (-WRONG_PLACE if ships_place else WRONG_PLACE)

    def _ships_counted(self) -> int:
        """Under a hand, a ship that has since been put on the field still shows where it lay."""
        players = (p for p in self.waiting if self.phase != "cover" or self.clear(fold(p)))
        return len(self.afloat) + sum(len(self.waiting[player]) for player in players)

    def _file_ship(self, ship: Token) -> None:
        owner = self._owners.get(ship.zone or "") or self._owners.get(ship.beside or "")
        if (
            (FIELD in (ship.zone, ship.beside) and not owner)
            or near(ship, self._spots.values())
            or (self.phase != "capture" and near(ship, self.memory.field))
        ):
            self.afloat.append(ship)
        elif owner in self.waiting:
            self.waiting[owner].append(ship)

    def _file_animal(self, animal: Token) -> None:
        zone = animal.zone or animal.beside or ""
        owner = self._owners.get(zone)
        if zone == FIELD or (animal.zone is None and near(animal, self.memory.field)):
            self.field.append(animal)
        elif owner and base_zone(owner) in (zone, animal.beside):
            self.bases[owner].append(animal)
        elif animal.beside == FIELD:
            self.field.append(animal)
        elif owner:
            self.fronts[owner].append(animal)

    def _neighbour(self, ship: Token, zone: str) -> str | None:
        """The other player's zone, for a ship that waits between two players."""
        owner = self._owners.get(ship.beside or "")
        return fold(owner) if owner and zone not in (FIELD, fold(owner)) else None


picture_of = per_sighting(Picture)

"""Simulated players of UFO Farmer. Nothing is tapped: the camera has to follow it all."""

import random
from collections.abc import Iterator
from itertools import combinations, product

from companion.rules.ufo_farmer.pieces import ANIMALS, SHIPS_EACH, Animal, prizes, starting_animals
from companion.simulator.scene import HEIGHT, Point, Rectangle, Scene, Thing
from companion.simulator.script import Beat, Script

_FIELD = (320, 30, 960, 690)
_PITCH = 76  # pixels between animals on the field


class UfoScript(Script):
    def __init__(self, players: tuple[str, ...] = ("Red", "Blue"), seed: int = 1) -> None:
        self.header = {"game": "ufo-farmer", "players": players, "options": {"scoring": "advanced"}}
        self._players, self._random = players, random.Random(seed)
        self._each, self._actions = SHIPS_EACH[len(players)], 0
        mats: dict[str, Rectangle] = {"field": _FIELD}
        for seat, player in enumerate(players):
            left, top = (10, 980, 980, 10)[seat], (10, 10, 370, 370)[seat]
            mats[player.lower()] = left, top, left + 290, top + 130
            mats[f"{player.lower()}/base"] = left, top + 138, left + 290, top + 342
        self.scene = Scene(mats)
        self.bases: dict[str, list[Thing]] = {player: [] for player in players}
        self._animals = [self._lying(a) for a in starting_animals(len(players)).elements()]
        places = self._field_places(len(self._animals))
        for animal, place in zip(self._animals, places, strict=True):
            animal.at = place
        self._ships = {
            p: [Thing("ship", self._place(p, n, 0)) for n in range(self._each)] for p in players
        }
        self.scene.things = [*self._animals, *(s for ships in self._ships.values() for s in ships)]

    def lesson(self) -> Scene:
        kinds = [*ANIMALS, "ship"] * 4
        places = zip(kinds, self._field_places(len(kinds)), strict=True)
        return Scene(
            self.scene.mats, [Thing(k, at, self._random.randrange(360)) for k, at in places]
        )

    def play(self) -> Iterator[Beat]:
        yield Beat(1.5)
        order, first = list(self._players), True
        while len(self._animals) >= self._each * len(order):
            yield from self._round(order, first)
            order, first = [*order[1:], order[0]], False

    def _round(self, order: list[str], with_foul: bool) -> Iterator[Beat]:
        covered = self._random.sample(self._animals, self._each * len(order))
        under: dict[Thing, Thing] = {}
        for index, (n, player) in enumerate(product(range(self._each), order)):
            if with_foul and index == len(order):
                yield from self._out_of_turn(order[1], n, covered[index])
            ship = self._ships[player][n]
            under[ship] = covered[index]
            yield from self._move(player, [(ship, covered[index].at)])
        homes = {animal: animal.at for animal in covered}
        hauls = {player: self._haul(under) for player in order}
        for n, player in product(range(self._each), order):
            (ship, animal), place = hauls[player][n], self._place(player, n, 0)
            self._ships[player][n] = ship
            yield from self._move(player, [(animal, place), (ship, place)])
        for player in order:
            shown = [animal for _, animal in hauls[player][:3]]
            yield from self._move(
                player, [(a, self._place(player, n, 1)) for n, a in enumerate(shown)]
            )
            for kind in self._random.choice(prizes(tuple(_species(a) for a in shown))):
                prize = next(a for a in shown if a.kind == kind and a in self._animals)
                self._animals.remove(prize)
                row, column = divmod(len(self.bases[player]), 6)
                left, top, _, _ = self.scene.mats[f"{player.lower()}/base"]
                homes[prize] = left + 26 + 48 * column, top + 28 + 49 * row
                self.bases[player].append(prize)
            yield from self._move(player, [(a, homes[a]) for _, a in hauls[player]])

    def _haul(self, under: dict[Thing, Thing]) -> list[tuple[Thing, Thing]]:
        """These players remember well, which keeps the game short."""
        three = max(
            combinations(under, 3),
            key=lambda ships: len(prizes(tuple(_species(under[ship]) for ship in ships))[0]),
        )
        haul = [(ship, under.pop(ship)) for ship in three]
        return haul + [under.popitem() for _ in range(self._each - 3)]

    def _out_of_turn(self, player: str, n: int, animal: Thing) -> Iterator[Beat]:
        ship = self._ships[player][n]
        home = ship.at
        yield from self._reach(player, [(ship, animal.at)])
        yield Beat(4, foul=True)
        yield from self._reach(player, [(ship, home)])
        yield Beat(1)

    def _move(self, player: str, moves: list[tuple[Thing, Point]]) -> Iterator[Beat]:
        yield from self._reach(player, moves)
        self._actions += 1
        yield Beat(0.5, actions=self._actions)

    def _reach(self, player: str, moves: list[tuple[Thing, Point]]) -> Iterator[Beat]:
        seat = self._players.index(player)
        shoulder = (-60, 1340, 1340, -60)[seat], (0, 0, HEIGHT, HEIGHT)[seat]
        self.scene.hand = shoulder, moves[0][0].at
        yield Beat(0.1)
        for thing, place in moves:
            thing.at = place
        self.scene.hand = shoulder, moves[0][1]
        yield Beat(0.1)
        self.scene.hand = None

    def _lying(self, kind: str) -> Thing:
        return Thing(kind, (0, 0), self._random.randrange(360))

    def _place(self, player: str, column: int, row: int) -> Point:
        left, top, _, _ = self.scene.mats[player.lower()]
        return left + 40 + 70 * column, top + 36 + 62 * row

    def _field_places(self, count: int) -> list[Point]:
        grid = self._random.sample(list(product(range(8), repeat=2)), count)
        wobble = self._random.uniform
        return [
            (
                _FIELD[0] + 54 + x * _PITCH + wobble(-7, 7),
                _FIELD[1] + 64 + y * _PITCH + wobble(-7, 7),
            )
            for x, y in grid
        ]


def _species(token: Thing) -> Animal:
    return next(animal for animal in ANIMALS if animal == token.kind)

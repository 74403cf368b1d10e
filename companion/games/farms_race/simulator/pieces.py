"""Which pieces a position of Farms Race puts on the table, and where the simulated ones lie."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import product
from math import dist
from typing import TypeAlias

from companion.games.farms_race.rules.maps import Map
from companion.games.farms_race.rules.position import Position
from companion.games.farms_race.simulator.table import PIECE, SPOTS, TILE, centres, piece
from companion.simulator.scene import Point, Scene, Thing
from companion.simulator.script import OFF_TABLE, between

Holding: TypeAlias = tuple[str, str]
"""A region or a player's zone, and a kind of piece."""

_ROOMY = 7  # of a tile's spots: the rest are in its corners


def kind_of(position: Position, owner: str | None, form: str) -> str:
    """The hens play the neutral species."""
    return f"{position.seats[owner].species if owner else 'hen'} {form}"


def holdings(position: Position) -> Counter[Holding]:
    held = Counter[Holding]()
    sides = [(place, region.owner, region.herds) for place, region in position.regions.items()]
    if fight := position.combat:
        sides.append((fight.region, position.turn.player, fight.herds))
    for place, owner, herds in sides:
        forms = ("injured" if herd.injured else "herd" for herd in herds)
        held.update((place, kind_of(position, owner, form)) for form in forms)
    for place, region in position.regions.items():
        for form in ("barn", "armory"):
            held[place, kind_of(position, region.owner, form)] = region.building in (form, "both")
        humans = f"humans {region.humans}" if region.humans > 0 else "humans"
        held[place, humans], held[place, "turmoil"] = bool(region.humans), region.turmoil
    for player, own in position.seats.items():
        held[player.lower(), "vp token"] = position.count(player, "conquests")
        held[player.lower(), "nuke"] = own.unspent
        held[player.lower(), "spent nuke"] = position.count(player, "nukes") - own.unspent
    return +held


class Pieces:
    def __init__(self, scene: Scene, layout: Map, chance: random.Random, messy: bool) -> None:
        self.lying: dict[Thing, str] = {}
        """All but the dice, each with the place that its owner means it to be in."""
        self._scene, self._layout, self._random, self._messy = scene, layout, chance, messy
        self._centres = centres(layout)

    def shown(self) -> Counter[Holding]:
        return Counter((place, thing.kind) for thing, place in self.lying.items())

    def new(self, kind: str) -> Thing:
        thing = piece(kind, OFF_TABLE, self._random.randrange(0, 360, 15))
        self._scene.things.append(thing)
        return thing

    def discard(self, thing: Thing) -> None:
        self.lying.pop(thing, None)
        self._scene.things.remove(thing)

    def next_change(self, wanted: Counter[Holding]) -> tuple[Thing, Holding | None]:
        """A piece to move, turn over, take off or bring, and what it is to become."""
        come, gone = sorted(wanted - self.shown()), sorted(self.shown() - wanted)
        pairs = [(old, new) for old, new in product(gone, come) if _same_piece(old, new)]
        if not gone:
            return self.new(come[0][1]), come[0]
        old, new = min(pairs, key=lambda pair: pair[0][1] != pair[1][1], default=(gone[0], None))
        things = [thing for thing, place in self.lying.items() if (place, thing.kind) == old]
        return self._random.choice(things), new

    def spot(self, place: str, taken: Sequence[Point] = ()) -> Point:
        """A free one. Messy players now and then leave a piece on a border."""
        wobble = self._random.uniform
        if centre := self._centres.get(place):
            x, y = centre
            spots = [(x + dx + wobble(-2, 2), y + dy + wobble(-2, 2)) for dx, dy in SPOTS]
            spots[:_ROOMY] = self._random.sample(spots[:_ROOMY], _ROOMY)
            if self._messy and self._random.random() < 0.02:
                beside = self._centres[self._random.choice(self._layout.neighbours(place))]
                spots.insert(0, between(centre, beside, 0.5 + wobble(-8, 3) / TILE))
        else:
            left, top, right, bottom = self._scene.mats[place]
            spots = [
                (wobble(left + 22, right - 22), wobble(top + 22, bottom - 22)) for _ in range(60)
            ]
        others = [*taken, *(thing.at for thing in self._scene.things)]
        return max(spots, key=lambda at: min([PIECE + 2, *(dist(at, other) for other in others)]))


def _same_piece(old: Holding, new: Holding) -> bool:
    """Whether one piece can be both, by being moved or turned over."""
    forms = {old[1].split()[-1], new[1].split()[-1]}
    herd = old[1].split()[0] == new[1].split()[0] and forms <= {"herd", "injured"}
    turned = old[0] == new[0] and (forms == {"nuke"} or old[1][:6] == new[1][:6] == "humans")
    return herd or turned

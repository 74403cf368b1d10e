"""What simulated players of Farms Race decide. They build as their unseen cards happen to allow."""

import random
from collections.abc import Callable, Iterator
from itertools import chain

from msgspec.structs import replace

from companion.engine.actions import Action
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules import combat, nukes
from companion.games.farms_race.rules.box import STAND_IN_DIE, STAND_IN_MAPS
from companion.games.farms_race.rules.maps import Map
from companion.games.farms_race.rules.marching import defended
from companion.games.farms_race.rules.moves import apply, check
from companion.games.farms_race.rules.mutations import MUTATIONS, mutation_of
from companion.games.farms_race.rules.pieces import COSTS, RESOURCES, SPECIES, VP_SPIES, Face, Thing
from companion.games.farms_race.rules.position import Position, strength

MOST_IN_A_REGION = 4


class Players:
    def __init__(self, chance: random.Random) -> None:
        self._random = chance

    def lay_map(self, players: int, shuffled: bool) -> Map:
        """A stand-in, or with its terrains shuffled one that the referee has never seen."""
        layout = self._random.choice([m for m in STAND_IN_MAPS if m.seats(players)])
        if layout.scenario or not shuffled:
            return layout
        terrains = [tile.terrain for tile in layout.regions.values()]
        self._random.shuffle(terrains)
        tiles = zip(layout.regions.items(), terrains, strict=True)
        return Map("new", {place: replace(tile, terrain=kind) for (place, tile), kind in tiles})

    def choices(self, position: Position) -> Iterator[do.Choose]:
        deck = [
            m for m, card in MUTATIONS.items() if card.in_scenarios or not position.map.scenario
        ]
        cards = self._random.sample([name for name in deck if name != "other"], 4)
        for player, species, card in zip(position.players, SPECIES, cards, strict=False):
            yield do.Choose(player, species, card if position.options.mutations == "on" else None)

    def decide(
        self, position: Position, suits: Callable[[Position], bool] = lambda after: True
    ) -> Action:
        """The first thing that comes to mind, is legal, and leads to a position that suits."""
        legal = (wish for wish in self._wishes(position) if not check(position, wish))
        first = next(legal)
        return next((w for w in chain([first], legal) if suits(apply(position, w))), first)

    def _faces(self, dice: int) -> list[str]:
        return [self._random.choice(STAND_IN_DIE) for _ in range(dice)]

    def _maybe(self, odds: float) -> bool:
        return self._random.random() < odds

    def _shuffled(self, places: list[str]) -> list[str]:
        return self._random.sample(places, len(places))

    def _wishes(self, position: Position) -> Iterator[Action]:
        task, who = position.task, position.task.who
        places = self._shuffled([*position.regions])
        match task.kind:
            case "settle" | "place":
                yield from (do.Settle(who, place) for place in places)
            case "turn":
                yield from self._turn(position, who, places)
            case "declare":
                there = position.fight.region
                if len(position.fight.herds) < 3:
                    yield from self._marches(position, [there], 2)
                yield do.Attack(who)
            case "flip":
                yield from map(do.Flip, (self._random.choice((1, 2, 2, 2, 2, 3, 3)), 2, 3, 1))
            case "fight":
                yield from self._fight(position)
            case "damage":
                yield do.Damage(who, *self._random.choice(combat.ways_to_take(position)))
            case "save":
                yield from (do.Save(who, place) for place in places)
            case "free-nuke":
                yield from self._nukes(position, who)
                yield from (do.Nuke(who, place) for place in places)
            case "retaliate" if self._maybe(0.4):
                yield from self._nukes(position, who)
            case "hack" if self._maybe(0.1):
                yield do.Play(who, "hacking")
        yield do.Pass(who)

    def _turn(self, position: Position, who: str, places: list[str]) -> Iterator[Action]:
        if not position.turn.begun and self._maybe(0.4):
            own = [
                p for p in places if position.regions[p].owner == who and self._room(position, p)
            ]
            yield from (
                do.Fly(who, a, b, 1)
                for a in places
                for b in own
                if len(position.regions[a].herds) > 1
            )
        odds: dict[Thing, float] = {"armory": 0.07, "barn": 0.13, "nuke": 0.04}
        for thing in (thing for thing in odds if self._maybe(odds[thing])):
            wild = mutation_of(position, who).any_cards(thing)
            sites = [None] if thing == "nuke" else places
            yield from (
                do.Build(who, thing, p, (*COSTS[thing], "wood") if wild else None) for p in sites
            )
        if self._maybe(0.25):
            yield from self._nukes(position, who)
        if self._maybe(0.01):
            yield do.Play(who, self._random.choice(VP_SPIES))
        if self._maybe(0.85):
            yield from (do.Heal(who, place) for place in places if self._maybe(0.6))
            others = [p for p in places if position.regions[p].owner != who]
            others.sort(key=lambda place: position.regions[place].owner is None)
            yield from self._marches(position, others, 3)
            if self._maybe(0.6):
                yield from self._marches(position, [p for p in places if p not in others], 2)
        faces: list[Face] = [*RESOURCES, "?"]
        while not position.turn.rolled:
            first, second = self._random.choices(faces, k=2)
            yield do.Roll(who, (first, second))
        yield do.EndTurn(who)

    def _room(self, position: Position, place: str) -> int:
        region = position.regions[place]
        own = len(region.herds) if region.owner == position.turn.player else 0
        return max(0, MOST_IN_A_REGION - own)

    def _marches(self, position: Position, targets: list[str], most: int) -> Iterator[Action]:
        who = position.turn.player
        own = position.controlled(who)
        for there in targets:
            for source in (p for p in position.map.neighbours(there) if p in own):
                able = tuple(herd for herd in position.regions[source].herds if not herd.acted)
                going = able[: min(most, self._room(position, there))]
                enough = (
                    max(2, len(position.regions[there].herds))
                    if defended(position, who, there)
                    else 1
                )
                if going and (position.combat or len(going) >= min(3, enough)):
                    yield do.March(who, source, there, *strength(going))

    def _nukes(self, position: Position, who: str) -> Iterator[Action]:
        for place in self._shuffled(nukes.in_range(position, who)):
            region = position.regions[place]
            if region.owner != who and (region.herds or region.humans):
                yield do.Nuke(who, place)

    def _fight(self, position: Position) -> Iterator[Action]:
        sides = combat.sides(position)
        for index, who in enumerate((position.turn.player, position.fight.defender)):
            if who and sides[index].injured > 1:
                yield do.Regenerate(who)
            refuges = self._shuffled(combat.refuges(position, who)) if who else []
            if who and refuges and sides[index].life <= sides[1 - index].life and self._maybe(0.5):
                yield do.Retreat(who, tuple(refuges[: 1 if index else sides[0].dice]))
        own, theirs = (self._faces(side.dice) for side in sides)
        farmers = own.count("farmer") if sides[1].humans else 0
        yield do.CombatRoll(own.count("gun"), theirs.count("gun"), farmers)

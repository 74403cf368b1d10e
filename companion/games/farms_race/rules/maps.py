"""A map of hexes, and what may be wrong with one. Even rows lie half a hex to the right."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import force_setattr

from basics.errors import BadInput
from basics.text import Text, t
from companion.games.farms_race.rules.pieces import (
    HERDS,
    REGIONS_OF_A_TYPE,
    TERRAINS,
    Building,
    Place,
    Resource,
)

COLUMNS = "abcdefghi"
ROWS = range(1, 10)


class Hex(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    terrain: Resource
    start: bool = False
    herds: Annotated[int, Meta(ge=0, le=HERDS)] = 0
    """The neutral species', as are the building, the prize of VP tokens, and the lock."""
    building: Building | None = None
    prize: Annotated[int, Meta(ge=0, le=6)] = 0
    locked_by: tuple[Place, ...] = ()

    @property
    def neutral(self) -> bool:
        return bool(self.herds or self.building)


class Map(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    name: Annotated[str, Meta(min_length=1, max_length=40)]
    regions: dict[Place, Hex] = {}
    scenario: Annotated[int, Meta(ge=0, le=3)] = 0
    stand_in: bool = False

    def __post_init__(self) -> None:
        force_setattr(self, "regions", dict(sorted(self.regions.items())))
        if unknown := {p for tile in self.regions.values() for p in tile.locked_by} - {
            *self.regions
        }:
            raise BadInput(t("The map has no region {place}.", place=min(unknown)))

    @property
    def starts(self) -> list[str]:
        return [place for place, tile in self.regions.items() if tile.start and not tile.neutral]

    def neighbours(self, place: str) -> list[str]:
        column, row = COLUMNS.index(place[0]), int(place[1])
        slant = (0, 1) if row % 2 == 0 else (-1, 0)
        steps = [(-1, 0), (1, 0), *((dx, dy) for dx in slant for dy in (-1, 1))]
        around = (f"{chr(ord('a') + column + dx)}{row + dy}" for dx, dy in steps)
        return sorted(other for other in around if other in self.regions)

    def seats(self, players: int) -> bool:
        return len(self.starts) >= players and bool(self.scenario) == (players == 2)


def problems(layout: Map) -> Iterator[Text]:
    """Advice for whoever copies a map. None of it stops a table from playing on one."""
    for terrain, n in Counter(tile.terrain for tile in layout.regions.values()).items():
        if n > REGIONS_OF_A_TYPE:
            yield t("{terrain}: {n} regions, but the box has five.", terrain=TERRAINS[terrain], n=n)
    if len(layout.starts) not in ((2,) if layout.scenario else (3, 4)):
        yield t("Mark a start for each player: three or four, or two in a scenario.")
    if layout.regions and len(_within(layout, min(layout.regions), len(layout.regions))) < len(
        layout.regions
    ):
        yield t("Some regions cannot be reached from the others.")
    access = {
        s: len({layout.regions[p].terrain for p in _within(layout, s, 2)}) for s in layout.starts
    }
    if len(set(access.values())) > 1:
        counts = tuple(t("{name}: {n}", name=place, n=n) for place, n in access.items())
        yield t(
            "The starts have unequal numbers of resources within two steps: {counts}.",
            counts=counts,
        )
    if layout.scenario and not any(tile.building for tile in layout.regions.values()):
        yield t("A scenario needs the neutral species’ building.")
    if sum(tile.herds for tile in layout.regions.values()) > HERDS:
        yield t("A species has only {n} herds.", n=HERDS)


def _within(layout: Map, place: str, steps: int) -> set[str]:
    reached = {place}
    for _ in range(steps):
        reached |= {other for here in reached for other in layout.neighbours(here)}
    return reached

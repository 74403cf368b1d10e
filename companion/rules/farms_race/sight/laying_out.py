"""The set-up as the camera sees it: the map, who plays what, and where they start."""

from collections import Counter
from collections.abc import Iterator
from math import dist

from companion.rules.farms_race import actions as do
from companion.rules.farms_race.box import STAND_IN_MAPS
from companion.rules.farms_race.pieces import SPECIES
from companion.rules.farms_race.sight import grid, kinds
from companion.rules.farms_race.sight.look import Look, Step
from vision.sighting import TILE_ZONE, Tile

LAID_AFTER = 5.0  # seconds: a map with a start to spare may only lack its last human token
MIN_TILES = 7


def maps(look: Look) -> Iterator[Step]:
    """A map is laid once all but its starts have humans. One that is known needs no naming."""
    position, seen = look.position, look.seen
    if len(seen.tiles) < MIN_TILES or TILE_ZONE in seen.hidden:
        return
    starts = _starts(look)
    for layout in (*position.options.box.maps, *STAND_IN_MAPS):
        for fit in grid.fits(layout, seen.tiles) if layout.seats(len(position.players)) else ():
            bare = {fit.tiles[place] for place in layout.starts}
            if starts & {*fit.tiles.values()} == bare and not grid.mislaid(layout, fit):
                yield look.step(do.UseMap(layout))
                return
    complete = len(starts) == len(position.players) or (
        len(starts) == 4 and seen.lasted >= LAID_AFTER
    )
    if complete and (drawn := grid.drawn(seen.tiles, starts, "📷")):
        yield look.step(do.Survey(drawn))


def homes(look: Look) -> Iterator[Step]:
    position, task = look.position, look.position.task
    if task.kind == "place":
        healthy = kinds.piece(position, task.who, "herd")
        for place in task.region.split():
            for token in (*look.spare(place, healthy), *look.strays(place))[:1]:
                yield look.step(do.Settle(task.who, place), pieces=[token])
        return
    free = [place for place in position.map.starts if position.regions[place].owner is None]
    come = {place: species for place in free if (species := _settlers(look, place))}
    for place, species in come.items():
        if task.kind == "settle" and species == position.seats[task.who].species:
            yield look.step(do.Settle(task.who, place))
        elif task.kind == "choose" and position.options.mutations == "off":
            chosen = next(kind for kind in SPECIES if kind == species)
            yield look.step(do.Choose(task.who, chosen), len(come) == 1)


def _settlers(look: Look, place: str) -> str | None:
    """The species of which a building and two herds stand there."""
    tokens = look.patches[place].tokens
    seen = Counter(token.kind.split()[0] for token in tokens if token.sure)
    likeliest = max(SPECIES, key=seen.__getitem__)
    return likeliest if seen[likeliest] and len(tokens) >= 3 else None


def _starts(look: Look) -> set[Tile]:
    """The tiles that are bare, or that somebody has settled already."""
    tiles = look.seen.tiles
    on: dict[Tile, list[str]] = {tile: [] for tile in tiles}
    for token in look.seen.tokens:
        if token.zone == TILE_ZONE:
            on[min(tiles, key=lambda at: dist((at.x, at.y), (token.x, token.y)))].append(token.kind)
    return {
        tile
        for tile, things in on.items()
        if not things or (len(things) >= 3 and kinds.HUMANS[-1] not in things)
    }

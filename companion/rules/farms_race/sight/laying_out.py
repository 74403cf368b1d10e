"""The set-up as the camera sees it: the map, who plays what, and where they start."""

from collections import Counter
from collections.abc import Iterator

from companion.rules.farms_race import actions as do
from companion.rules.farms_race.box import STAND_IN_MAPS
from companion.rules.farms_race.pieces import SPECIES
from companion.rules.farms_race.sight import grid, kinds
from companion.rules.farms_race.sight.look import Look, Step
from vision.sighting import TILE_ZONE, Sighting, Tile, Token

LAID_AFTER = 5.0  # seconds: a map with a start to spare may only lack its last human token
MIN_TILES = 7
SETTLEMENT = 3  # pieces: a building and two herds


def maps(look: Look) -> Iterator[Step]:
    """A map is laid once all but its starts have humans. One that is known needs no naming."""
    position, seen = look.position, look.seen
    if len(seen.tiles) < MIN_TILES or TILE_ZONE in seen.hidden:
        return
    on = _things_on(seen)
    starts = {tile for tile, things in on.items() if _may_be_start(things)}
    for layout in (*position.options.box.maps, *STAND_IN_MAPS):
        for fit in grid.fits(layout, seen.tiles) if layout.seats(len(position.players)) else ():
            ready = all(
                tile in starts if place in layout.starts else on[tile]
                for place, tile in fit.tiles.items()
            )
            if ready and not grid.mislaid(layout, fit):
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
    """The species that has settled there, though one of its pieces may be missed."""
    tokens = {*look.patches[place].tokens, *look.extra(place)}
    seen = Counter(token.kind.split()[0] for token in tokens if token.sure)
    likeliest = max(SPECIES, key=seen.__getitem__)
    return likeliest if seen[likeliest] and len(tokens) >= SETTLEMENT - 1 else None


def _things_on(seen: Sighting) -> dict[Tile, list[Token]]:
    """A token on a border goes to the tile that would else be bare."""
    tiles = grid.of_tiles(seen.tiles)
    on: dict[str, list[Token]] = {name: [] for name in tiles.tiles}
    for token in sorted(seen.tokens, key=lambda token: len(tiles.places(token))):
        if places := tiles.places(token):
            on[min(places, key=lambda place: bool(on[place]))].append(token)
    return {tiles.tiles[name]: tokens for name, tokens in on.items()}


def _may_be_start(things: list[Token]) -> bool:
    """Whether the tile is bare, or somebody has settled it already."""
    return not things or len(things) >= SETTLEMENT

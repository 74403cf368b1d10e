"""The set-up as the camera sees it: the map, who plays what, and where they start."""

from collections import Counter
from collections.abc import Iterator

from companion.engine import costs
from companion.games.farms_race.camera import grid, kinds
from companion.games.farms_race.camera.comparison import Comparison, Step
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules.box import STAND_IN_MAPS
from companion.games.farms_race.rules.pieces import SPECIES
from vision.sighting import Sighting, Tile, Token

LAID_AFTER = 5.0  # seconds: until then, an unknown map may only lack its last tiles or humans
MIN_TILES = 7
MOST_STARTS = 4
OVERLOOKED = 2  # tiles that the camera may have wrong, once somebody has settled
SETTLEMENT = 3  # pieces: a building and two herds


def maps(table: Comparison) -> Iterator[Step]:
    """A map is laid once all but its starts have humans. One that is known needs no naming."""
    position, seen, seats = table.position, table.seen, len(table.position.players)
    if len(seen.tiles) < MIN_TILES or kinds.TILE_ZONE in seen.hidden:
        return
    on = things_on(seen)
    starts = {tile for tile, things in on.items() if _may_be_start(things)}
    settled = any(on[tile] for tile in starts)
    waited = len(starts) in (seats, MOST_STARTS) and seen.lasted >= LAID_AFTER
    for layout in (*position.options.box.maps, *STAND_IN_MAPS):
        for fit in grid.fits((*layout.regions,), seen.tiles) if layout.seats(seats) else ():
            odd = sum(
                not (tile in starts if place in layout.starts else on[tile])
                for place, tile in fit.tiles.items()
            )
            # A known map with a stray piece on a start is likelier than a new map so like it.
            if odd <= OVERLOOKED * (settled or waited) and not grid.mislaid(layout, fit):
                yield table.step(do.UseMap(layout))
                return
    complete = waited or (settled and len(starts) == seats)
    if complete and (drawn := grid.drawn(seen.tiles, starts, "📷")):
        yield table.step(do.Survey(drawn))


def homes(table: Comparison) -> Iterator[Step]:
    position, task = table.position, table.position.task
    free = [place for place in position.map.starts if position.regions[place].owner is None]
    come = {place: species for place in free if (species := _settlers(table, place))}
    for place, species in come.items():
        if task.kind == "settle" and species == position.seats[task.who].species:
            yield table.step(do.Settle(task.who, place))
        elif task.kind == "choose" and position.options.mutations == "off":
            chosen = next(kind for kind in SPECIES if kind == species)
            yield table.step(
                do.Choose(task.who, chosen), costs.EVIDENT if len(come) == 1 else costs.DOUBTFUL
            )
    own = f"{position.seats[task.who].species} "
    begun = come or any(t.kind.startswith(own) for place in free for t in table.lying_in(place))
    for place, region in position.regions.items() if task.kind == "settle" and not begun else ():
        if region.owner is None and _settlers(table, place) == position.seats[task.who].species:
            # A human token that was missed, or lay on a border, has put a start in the wrong place.
            yield table.step(do.Squat(task.who, place), costs.DOUBTFUL)


def last_herds(table: Comparison) -> Iterator[Step]:
    """A player who is short of herds chooses their buildings. If that is not seen, any will do."""
    who, zones = table.who, table.position.task.region.split()
    healthy = kinds.piece(table.position, who, "herd")
    come = [zone for zone in zones if table.extra_in(zone, healthy)]
    marched = healthy in {t.kind for t in table.extra} & {s.kind for s in table.missing}
    if come or marched or table.ended or table.rolling:
        touched = [zone for zone in zones if any(map(table.touched, table.lying_in(zone)))]
        yield table.step(do.Settle(who, (come or touched or zones)[0]))


def _settlers(table: Comparison, place: str) -> str | None:
    """The species that has settled in a region, though one of its pieces may be missed."""
    tokens = set(table.lying_in(place)) - {t for s, t in table.matching.pairs if s.zone != place}
    seen = Counter(token.kind.split()[0] for token in tokens if token.sure)
    likeliest = max(SPECIES, key=seen.__getitem__)
    if any(token.sure and token.kind == f"{likeliest} barn" for token in tokens):
        # Its herds may have marched off already.
        tokens |= {token for token in table.tokens if token.kind == f"{likeliest} herd"}
    return likeliest if seen[likeliest] and len(tokens) >= SETTLEMENT - 1 else None


def things_on(seen: Sighting) -> dict[Tile, list[Token]]:
    """A token on a border goes to the tile that would else be bare."""
    tiles = grid.of_tiles(seen.tiles)
    on: dict[str, list[Token]] = {name: [] for name in tiles.tiles}
    for token in sorted(seen.tokens, key=lambda token: len(tiles.regions(token))):
        if places := tiles.regions(token):
            on[min(places, key=lambda place: bool(on[place]))].append(token)
    return {tiles.tiles[name]: tokens for name, tokens in on.items()}


def _may_be_start(things: list[Token]) -> bool:
    """Whether the tile is bare, or somebody has settled it already."""
    return not things or len(things) >= SETTLEMENT

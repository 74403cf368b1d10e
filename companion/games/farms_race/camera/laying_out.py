"""The set-up as the camera sees it: the map, who plays what, and where they start."""

from collections import Counter
from collections.abc import Iterator

from companion.engine.turns import turn_ended
from companion.games.farms_race.camera import dice, grid, kinds
from companion.games.farms_race.camera.look import Look, Step
from companion.games.farms_race.rules import actions as do
from companion.games.farms_race.rules.box import STAND_IN_MAPS
from companion.games.farms_race.rules.pieces import SPECIES
from vision.sighting import DICE_ZONE, TILE_ZONE, Sighting, Tile, Token

LAID_AFTER = 5.0  # seconds: until then, an unknown map may only lack its last tiles or humans
MIN_TILES = 7
MOST_STARTS = 4
OVERLOOKED = 2  # tiles that the camera may have wrong, once somebody has settled
SETTLEMENT = 3  # pieces: a building and two herds


def maps(look: Look) -> Iterator[Step]:
    """A map is laid once all but its starts have humans. One that is known needs no naming."""
    position, seen = look.position, look.seen
    if len(seen.tiles) < MIN_TILES or TILE_ZONE in seen.hidden:
        return
    on = things_on(seen)
    starts = {tile for tile, things in on.items() if _may_be_start(things)}
    settled = any(on[tile] for tile in starts)
    for layout in (*position.options.box.maps, *STAND_IN_MAPS):
        for fit in grid.fits(layout, seen.tiles) if layout.seats(len(position.players)) else ():
            odd = sum(
                not (tile in starts if place in layout.starts else on[tile])
                for place, tile in fit.tiles.items()
            )
            if odd <= OVERLOOKED * settled and not grid.mislaid(layout, fit):
                yield look.step(do.UseMap(layout))
                return
    seats = len(position.players)
    waited = len(starts) in (seats, MOST_STARTS) and seen.lasted >= LAID_AFTER
    complete = waited or (settled and len(starts) == seats)
    if complete and (drawn := grid.drawn(seen.tiles, starts, "📷")):
        yield look.step(do.Survey(drawn))


def homes(look: Look) -> Iterator[Step]:
    position, task = look.position, look.position.task
    if task.kind == "place":
        yield from _last_herds(look)
        return
    free = [place for place in position.map.starts if position.regions[place].owner is None]
    come = {place: species for place in free if (species := _settlers(look, place))}
    for place, species in come.items():
        if task.kind == "settle" and species == position.seats[task.who].species:
            yield look.step(do.Settle(task.who, place))
        elif task.kind == "choose" and position.options.mutations == "off":
            chosen = next(kind for kind in SPECIES if kind == species)
            yield look.step(do.Choose(task.who, chosen), len(come) == 1)
    for place, region in position.regions.items() if task.kind == "settle" and not come else ():
        if region.owner is None and _settlers(look, place) == position.seats[task.who].species:
            # A human token that was missed, or lay on a border, has put a start in the wrong place.
            yield look.step(do.Squat(task.who, place), sure=False)


def _last_herds(look: Look) -> Iterator[Step]:
    """Once the turn goes on, a herd that was not seen to come is somewhere all the same."""
    who, places = look.position.task.who, look.position.task.region.split()
    healthy = kinds.piece(look.position, who, "herd")
    for place in places:
        for token in (*look.spare(place, healthy), *look.strays(place))[:1]:
            yield look.step(do.Settle(who, place), pieces=[token])
    marched = any(look.spare(place, healthy) for place in look.position.regions)
    marched &= any(patch.missing[healthy] for patch in look.amiss.values())
    if marched or turn_ended(look.seen, who) or dice.thrown(look.memory, look.seen, DICE_ZONE):
        touched = (p for p in places if any(map(look.fresh, look.patches[p].tokens)))
        yield look.step(do.Settle(who, next(touched, places[0])))


def _settlers(look: Look, place: str) -> str | None:
    """The species that has settled there, though one of its pieces may be missed."""
    tokens = {*look.patches[place].tokens, *look.extra(place)}
    seen = Counter(token.kind.split()[0] for token in tokens if token.sure)
    likeliest = max(SPECIES, key=seen.__getitem__)
    if any(token.sure and token.kind == f"{likeliest} barn" for token in tokens):
        tokens |= {t for t in look.raw if t.kind == f"{likeliest} herd"}  # they may have marched
    return likeliest if seen[likeliest] and len(tokens) >= SETTLEMENT - 1 else None


def things_on(seen: Sighting) -> dict[Tile, list[Token]]:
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

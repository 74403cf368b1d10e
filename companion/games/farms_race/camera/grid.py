"""Lays a map over the tiles that the camera found, or makes one of them."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from math import dist
from typing import TypeAlias

from msgspec import Struct

from companion.games.farms_race.rules.maps import COLUMNS, ROWS, Hex, Map
from companion.games.farms_race.rules.pieces import RESOURCES
from vision.sighting import ON_BORDER, Tile, Token

Cell: TypeAlias = tuple[int, int]

STRAYS = 2  # tiles that may lie in the zone without being part of the map
REACH = 0.62  # tile widths from its centre: a corner is at 0.58


class Grid(Struct, frozen=True):
    tiles: dict[str, Tile]
    width: float
    placed: dict[Token, tuple[str, ...]] = {}
    """What `places` has worked out."""

    def places(self, token: Token) -> tuple[str, ...]:
        """The region that a token lies in, and after it those on whose border it lies."""
        known = self.placed
        if token not in known:
            away = {p: dist((token.x, token.y), (at.x, at.y)) for p, at in self.tiles.items()}
            nearest = min(away.values())
            limit = nearest + 2 * ON_BORDER * token.size if nearest <= REACH * self.width else 0
            known[token] = tuple(
                sorted((p for p in away if away[p] <= limit), key=away.__getitem__)
            )
        return known[token]


def of_tiles(tiles: Sequence[Tile]) -> Grid:
    """Before they are any map's regions."""
    width = min(dist((a.x, a.y), (b.x, b.y)) for a in tiles for b in tiles if a is not b)
    return Grid({str(tile.cell): tile for tile in tiles}, width)


def fits(layout: Map, tiles: Sequence[Tile]) -> Iterator[Grid]:
    """Every way in which the map may have been laid, upright first: turned, or mirrored."""
    laid = {tile.cell: tile for tile in tiles}
    if not 1 < len(layout.regions) <= len(laid) <= len(layout.regions) + STRAYS:
        return
    width = of_tiles(tiles).width
    for cells in _turned([*map(cell_of, layout.regions)]):
        for q, r in laid:
            moved = [(a - cells[0][0] + q, b - cells[0][1] + r) for a, b in cells]
            if all(cell in laid for cell in moved):
                yield Grid(
                    dict(zip(layout.regions, map(laid.__getitem__, moved), strict=True)), width
                )


def mislaid(layout: Map, grid: Grid) -> int:
    """How many tiles do not look like the others of their terrain."""
    pairs = Counter((layout.regions[p].terrain, tile.look) for p, tile in grid.tiles.items())
    usual = {look: n for (_, look), n in reversed(pairs.most_common())}
    merged = max(0, len({terrain for terrain, _ in pairs}) - len(usual))
    return max(merged, len(grid.tiles) - sum(usual.values()))


def best_fit(
    layout: Map, tiles: Sequence[Tile], tokens: Sequence[Token], record: Mapping[str, Counter[str]]
) -> Grid | None:
    """Where a map is symmetrical, the pieces on it say which way round it lies."""

    def misfit(grid: Grid) -> int:
        seen = Counter((*grid.places(token)[:1], token.kind) for token in tokens)
        lacking = sum(max(0, n - seen[p, k]) for p in grid.tiles for k, n in record[p].items())
        return lacking + 2 * mislaid(layout, grid)

    return min(fits(layout, tiles), key=misfit, default=None)


def drawn(tiles: Sequence[Tile], starts: Collection[Tile], name: str) -> Map | None:
    """The tiles as a map, with a terrain for each look. `None` if no map can hold them."""
    looks = [look for look, _ in Counter(tile.look for tile in tiles).most_common()]
    top = min(tile.cell[1] for tile in tiles)
    spots = {(tile.cell[0] + (tile.cell[1] - top) // 2, tile.cell[1] - top): tile for tile in tiles}
    left = min(column for column, _ in spots)
    large = any(column - left >= len(COLUMNS) or row >= len(ROWS) for column, row in spots)
    if large or len(looks) > len(RESOURCES):
        return None
    terrains = dict(zip(looks, RESOURCES, strict=False))
    regions = {
        f"{COLUMNS[column - left]}{row + 1}": Hex(terrains[tile.look], tile in starts)
        for (column, row), tile in spots.items()
    }
    return Map(name, regions)


def cell_of(place: str) -> Cell:
    row = int(place[1]) - 1
    return COLUMNS.index(place[0]) - row // 2, row


def _turned(cells: list[Cell]) -> Iterator[list[Cell]]:
    for _ in range(2):
        for _ in range(6):
            yield cells
            cells = [(-r, q + r) for q, r in cells]
        cells = [(-q - r, r) for q, r in cells]

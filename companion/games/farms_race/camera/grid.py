"""Lays a map over the tiles that the camera found, or makes one of them."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import product
from math import dist, sqrt
from typing import TypeAlias

import numpy as np
from msgspec import Struct

from companion.engine.places import Place
from companion.games.farms_race.rules.maps import COLUMNS, ROWS, Hex, Map
from companion.games.farms_race.rules.pieces import RESOURCES
from vision.sighting import ON_BORDER, Sighting, Tile, Token

Cell: TypeAlias = tuple[int, int]

STRAYS = 2  # tiles that may lie in the zone without being part of the map
REACH = 0.62  # tile widths from its centre: a corner is at 0.58


class Flattening(Struct, frozen=True):
    """The homography from the picture to the table, in tile widths. It undoes a camera's slant."""

    terms: tuple[float, ...]

    def of(self, x: float, y: float) -> Place:
        a, b, c, d, e, f, g, h = self.terms
        depth = g * x + h * y + 1
        return (a * x + b * y + c) / depth, (d * x + e * y + f) / depth


def _flattening(tiles: Sequence[Tile]) -> Flattening:
    """The one that best puts each tile in its cell of a perfect honeycomb."""
    rows, wanted = [], []
    for tile in tiles:
        x, y, u, v = tile.x, tile.y, tile.cell[0] + tile.cell[1] / 2, tile.cell[1] * sqrt(3) / 2
        rows += [(x, y, 1, 0, 0, 0, -u * x, -u * y), (0, 0, 0, x, y, 1, -v * x, -v * y)]
        wanted += [u, v]
    return Flattening(tuple(np.linalg.lstsq(np.array(rows), np.array(wanted))[0].tolist()))


class Grid(Struct, frozen=True):
    tiles: dict[str, Tile]
    """By region."""
    flat: Flattening
    cache: dict[Place, tuple[str, ...]] = {}

    def regions(self, token: Token) -> tuple[str, ...]:
        """The region that a token lies in, and after it those on whose border it lies."""
        at, flat = (token.x, token.y), self.flat.of
        if at not in self.cache:
            centre = flat(*at)
            away = {name: dist(centre, flat(tile.x, tile.y)) for name, tile in self.tiles.items()}
            nearest, size = min(away.values()), dist(centre, flat(token.x + token.size, token.y))
            limit = nearest + 2 * ON_BORDER * size if nearest <= REACH else 0
            self.cache[at] = (*sorted((p for p in away if away[p] <= limit), key=away.__getitem__),)
        return self.cache[at]


@lru_cache(1)
def of_tiles(tiles: tuple[Tile, ...]) -> Grid:
    """The tiles under names of their own, before they are any map's regions."""
    return Grid({str(tile.cell): tile for tile in tiles}, _flattening(tiles))


@lru_cache(16)
def fits(regions: tuple[str, ...], tiles: tuple[Tile, ...]) -> list[Grid]:
    """Every way in which these regions may have been laid, upright first: turned, or mirrored."""
    laid, grids = {tile.cell: tile for tile in tiles}, []
    if 1 < len(regions) <= len(laid) <= len(regions) + STRAYS:
        for cells, (q, r) in product(_turned([*map(cell_of, regions)]), laid):
            moved = [(a - cells[0][0] + q, b - cells[0][1] + r) for a, b in cells]
            if all(cell in laid for cell in moved):
                named = {name: laid[cell] for name, cell in zip(regions, moved, strict=True)}
                grids.append(Grid(named, of_tiles(tiles).flat))
    return grids


def mislaid(layout: Map, grid: Grid) -> int:
    """How many tiles do not look like the others of their terrain."""
    pairs = Counter((layout.regions[p].terrain, tile.look) for p, tile in grid.tiles.items())
    usual = {look: n for (_, look), n in reversed(pairs.most_common())}
    merged = max(0, len({terrain for terrain, _ in pairs}) - len(usual))
    return max(merged, len(grid.tiles) - sum(usual.values()))


def best_fit(layout: Map, seen: Sighting, pieces: Counter[tuple[str, str]]) -> Grid | None:
    """Where a map is symmetrical, the record's `pieces` say which way round it lies."""

    def misfit(grid: Grid) -> int:
        lying = Counter((*grid.regions(token)[:1], token.kind) for token in seen.tokens)
        return sum(max(0, n - lying[key]) for key, n in pieces.items()) + 2 * mislaid(layout, grid)

    return min(fits((*layout.regions,), seen.tiles), key=misfit, default=None)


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

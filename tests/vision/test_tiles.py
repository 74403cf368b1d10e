"""Reading a map of hexagons, on rendered scenes."""

import random
from itertools import combinations
from math import cos, dist, pi, sin

import numpy as np
import pytest

from companion.games.farms_race.camera.grid import of_tiles
from companion.games.farms_race.simulator import table as farms_table
from companion.games.farms_race.simulator.players import Players
from companion.simulator.film import Film
from vision import tiles
from vision.sighting import Sighting, Token


def filmed(scene, film):
    film.aim(scene)
    return np.ascontiguousarray(np.asarray(film.frame(0))[..., ::-1])


@pytest.fixture(params=[(1, 0), (2, 0), (3, 30), (4, 45), (5, 45)])
def laid(request):
    seed, tilt = request.param
    layout = Players(random.Random(seed)).lay_map(4, True)
    return farms_table.laid(layout, ("a", "b", "c", "d")), Film(seed, tilt)


@pytest.mark.slow
def test_every_tile_is_found_and_those_of_one_terrain_look_alike(laid):
    scene, film = laid
    found = tiles.read_tiles(filmed(scene, film), tuple(film.zones(scene)["tiles"]))
    assert len(found) == len(scene.tiles)
    pairs = []
    for at, terrain in scene.tiles.values():
        (tile,) = (t for t in found if dist((t.x, t.y), film.where(at)) < farms_table.TILE / 6)
        pairs.append((terrain, tile.look))
    assert all((a == b) == (x == y) for (a, x), (b, y) in combinations(pairs, 2))


@pytest.mark.slow
def test_a_piece_near_a_tiles_edge_is_in_that_tile_at_any_slant(laid):
    scene, film = laid
    found = of_tiles(tiles.read_tiles(filmed(scene, film), tuple(film.zones(scene)["tiles"])))
    for (x, y), _ in scene.tiles.values():
        off = 0.4 * farms_table.TILE
        around = [(x + off * cos(n * pi / 6), y + off * sin(n * pi / 6)) for n in range(12)]
        tokens = [Token(0, "cow herd", "tiles", *film.where(at), 10) for at in ((x, y), *around)]
        assert len({found.regions(token)[0] for token in tokens}) == 1


@pytest.mark.slow
def test_pieces_that_come_do_not_have_the_map_read_again(laid, monkeypatch):
    (scene, film), readings = laid, []
    monkeypatch.setattr(tiles, "read_tiles", lambda *given: readings.append(given) or ())
    watch = tiles.TileWatch(tuple(film.zones(scene)["tiles"]), "tiles")
    watch.see(filmed(scene, film), Sighting(0, 0))
    places = [(x + dx, y) for (x, y), _ in scene.tiles.values() for dx in (-37, 0, 37)]
    scene.things += [farms_table.piece("cow herd", at) for at in places]
    width = scene.things[-1].box[2]
    sizes = {(x, y): dist(film.where((x, y)), film.where((x + width, y))) for x, y in places}
    tokens = tuple(Token(0, "cow herd", "tiles", *film.where(at), sizes[at]) for at in places)
    watch.see(filmed(scene, film), Sighting(1, 1, tokens))
    assert len(readings) == 1

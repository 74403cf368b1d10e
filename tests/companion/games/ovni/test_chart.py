"""Ovni's map, as the screens draw it, and the colours of the demo."""

import re

from companion.games.ovni.rules import chart
from companion.games.ovni.rules.pieces import CITIES
from companion.games.ovni.simulator.cast import CAST


def test_each_city_has_a_cell_and_a_port_of_its_own():
    assert len({*map(chart.corner, CITIES)}) == len({*map(chart.port, CITIES)}) == len(CITIES)


def test_each_link_is_drawn_once(host):
    box = {"links": [[1, 7], [7, 2]]}
    header = {"game": "ovni", "players": ["a", "b", "c"], "options": {"box": box}}
    game = host.post("/api/games", json=header).json["id"]
    host.post(f"/api/games/{game}/actions", json={"do": "lay-out"})
    drawn = re.findall(r'class="links".*?</g>', host.get(f"/games/{game}/tv").text, re.DOTALL)
    assert re.findall(r'd="(.*?)"', "".join(drawn)) == [chart.curve(1, 7), chart.curve(2, 7)]


def test_the_demos_players_have_the_pieces_that_they_are_called_after():
    for seed in (1, 2):
        planets = CAST.script(seed=seed).table.planets
        assert planets == {"Red": "antaris", "Blue": "eris", "Green": "magnon"}

"""Two games that differ only in a secret look the same from outside."""

import json
import random
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from companion.games.ufo_farmer.rules.pieces import starting_animals
from tests.support import capture, draw, roll
from tests.web.clients import outside


@pytest.mark.slow
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=6)
@given(st.integers(0, 10**6), st.integers(2, 4))
def test_covered_animals_reach_no_page_record_or_refusal(host, seed, count):
    rng, players = random.Random(seed), [*"abcd"[:count]]
    turns = players * (4 if count == 2 else 3)
    order, views = rng.sample(range(1, len(turns) + 1), len(turns)), []
    for _ in "ab":
        game = host.post("/api/games", json={"game": "ufo-farmer", "players": players}).json["id"]
        secret = rng.sample([*starting_animals(count).elements()], len(turns))
        lines = [
            {"do": "cover", "player": player, "ship": ship, "animal": animal}
            for ship, (player, animal) in enumerate(zip(turns, secret, strict=True), 1)
        ]
        lines += [
            {"do": "capture", "player": p, "ship": s} for p, s in zip(turns, order, strict=True)
        ]
        lines.insert(0, {"do": "overrule", "action": lines.pop(1)})
        guess = {"do": "reveal", "player": "b", "animals": ["wolf", "cow", "cow"]}
        seen = []
        for line in lines:
            assert host.post(f"/api/games/{game}/actions", json=line).status_code == 200
            seen += [outside(host, game), host.post(f"/api/games/{game}/actions", json=guess).text]
        host.post(f"/api/games/{game}/undo")
        views.append([*seen, outside(host, game)])
    assert views[0] == views[1]


def test_the_record_tells_a_rounds_covers_once_the_round_is_over(host):
    game = host.post("/api/games", json={"game": "ufo-farmer", "players": ["a", "b"]}).json["id"]
    told = []
    host.post(f"/games/{game}/tap", json={"do": "cover", "player": "a", "ship": 1, "animal": "cow"})
    for player in "ab":
        reveal = {"do": "reveal", "player": player, "animals": ["cow"] * 3, "unwatched": True}
        host.post(f"/games/{game}/tap", json=reveal)
        told.append(
            json.loads(host.get(f"/api/games/{game}/record").text.split("\n")[1]).get("animal")
        )
    assert told == [None, "cow"]


def test_nothing_but_the_dice_shows_whether_a_card_is_activated(host):
    views = []
    for white in (3, 2):
        header = {"game": "reflex-capture", "players": ["a", "b"]}
        game = host.post("/api/games", json=header).json["id"]
        for line in (draw("a"), roll(white, 1), capture("b", "pig")):
            host.post(f"/api/games/{game}/actions", json=line)
        views.append(re.sub(r'<circle cx.*?/>|white"?:? \d|\s', "", outside(host, game)))
    assert views[0] == views[1]

"""Actions of real games, each with one thing changed, never crash a route or a page."""

import random
from contextlib import closing

import pytest

from companion.engine.actions import as_json
from companion.history.reports import public_state
from companion.referee import Referee
from tests.companion.engine.random_play import random_game
from tests.companion.games.farms_race import random_play as farms_race
from tests.companion.games.ovni import random_play as ovni
from tests.odd_values import ODD

GAMES = {
    "ufo-farmer": lambda: random_game("ufo-farmer", 3),
    "reflex-capture": lambda: random_game("reflex-capture", 3),
    "ovni": lambda: ovni.random_game(2, 1),
    "farms-race": lambda: farms_race.random_game(1, 150),
    "a scenario": lambda: farms_race.random_game(6, 150),
}


def changed(line, keys, rng):
    key = rng.choice([*line, rng.choice(keys)])
    if isinstance(line.get(key), dict) and line[key] and rng.random() < 0.7:
        return line | {key: changed(line[key], keys, rng)}
    return (
        {k: v for k, v in line.items() if k != key}
        if rng.random() < 0.2
        else line | {key: rng.choice(ODD)}
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_each_is_refused_or_applied_and_the_game_resumes_as_it_was(host, referee, tmp_path, name):
    (header, actions, _), rng = GAMES[name](), random.Random(0)
    lines = [as_json(action) for action in actions[:150]]
    keys = sorted({key for line in lines for key in line})
    game = host.post("/api/games", json=header.as_json()).json["id"]
    for line in lines:
        for _ in range(4):
            odd = changed(rng.choice([line, rng.choice(lines)]), keys, rng)
            odd = {"do": "overrule", "action": odd} if rng.random() < 0.4 else odd
            status = host.post(f"/api/games/{game}/actions", json=odd).status_code
            assert status in (200, 400, 409), odd
            if status == 200:
                assert host.get(f"/games/{game}").status_code == 200, odd
                host.post(f"/api/games/{game}/undo")
        host.post(f"/api/games/{game}/actions", json=line)
    with closing(Referee(tmp_path / "data")) as resumed:
        table = resumed.tables.get(game)
        assert table.match == referee.tables.get(game).match
        assert public_state(table) == host.get(f"/api/games/{game}").json

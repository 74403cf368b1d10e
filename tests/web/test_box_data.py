"""Box data is no move: its edits are small, reach the game at once, and outlast everything."""

import io
import json
import random

import pytest

from companion.backups.backup import write_backup
from companion.engine.actions import as_json
from companion.engine.box_changes import changed, difference
from companion.games.farms_race.rules.box import STAND_IN_MAPS
from companion.games.registry import GAMES
from companion.referee import Referee
from companion.storage import records
from tests.companion.games.ovni.opening import opened
from tests.support import start
from tests.web.clients import new_game

TERRAINS = ("wheat", "wood", "brick", "plutonium", "weapons")


def table_of(referee, game):
    return referee.tables.get(game.split("/")[-1])


def edit(host, game, *edits):
    for each in edits:
        assert host.post(f"{game.removeprefix('/api')}/box", json=each).status_code == 200


def a_tap(game, box, rng):
    if game == "ovni":
        return rng.choice(
            [
                {"link": rng.sample(range(1, 13), 2)},
                {"unlink": rng.sample(range(1, 13), 2)},
                {"names": {str(rng.randint(1, 12)): rng.choice(["", "Paris", "Dubai"])}},
                {"remove": ["alien_cards", rng.randrange(4)]},
                {"alien_card": ["pilot"] * 3} if len(box.alien_cards) < 16 else {},
            ]
        )
    if len(box.maps) < 3:
        return {"new": 0}
    cell = rng.choice("abcde") + rng.choice("12345")
    brush = rng.choice([*TERRAINS, "start", "erase"])
    return {"map": rng.randrange(3), "cell": cell, "brush": brush}


@pytest.mark.parametrize("game", ["ovni", "farms-race"])
def test_the_difference_of_any_two_boxes_turns_one_into_the_other(game):
    rng, rules, position = random.Random(1), GAMES[game].box, start(game).position
    boxes = [rules.kind()]
    for _ in range(150):
        boxes.append(rules.edited(boxes[-1], a_tap(game, boxes[-1], rng), position))
        old, new = rng.choices(boxes, k=2)
        assert changed(old, difference(old, new)) == new


@pytest.mark.parametrize("kind", ["ovni", "farms-race"])
def test_taps_are_no_moves_and_each_is_stored_in_a_few_bytes(host, referee, kind):
    game, rng = new_game(host, kind), random.Random(2)
    for _ in range(80):
        edit(host, game, a_tap(kind, referee.boxes.load(kind), rng))
    table = table_of(referee, game)
    assert table.match.position.options.box == referee.boxes.load(kind)
    assert (host.get(game).json["seq"], host.post(f"{game}/undo", json={}).status_code) == (0, 409)
    assert max(len(json.dumps(line.action)) for line in referee.journal.lines(table.id)) < 300


def test_edits_outlast_undo_restart_export_and_backup(host, referee, tmp_path):
    game = opened(host)
    seq = host.get(game).json["seq"]
    edit(host, game, {"link": [4, 1]}, {"names": {"4": "Paris"}})
    host.post(f"{game}/undo", json={})
    edit(host, game, {"link": [2, 9]})
    host.post(f"{game}/undo", json={})
    host.post(f"{game}/actions", json={"do": "deal", "card": ["pilot"] * 3})
    table = table_of(referee, game)
    assert (len(table.entries), table.match.position.box.links) == (seq - 1, ((1, 4), (2, 9)))
    record = host.get(f"{game}/record").text
    assert records.replay(record) == (table.match, [])

    judged = records.judge(record)
    imported = referee.tables.start(judged.header, judged.actions)
    assert (imported.match, len(imported.entries)) == (table.match, seq - 1)

    write_backup(referee.journal, referee.folder, backup := io.BytesIO())
    for restore in (True, False):
        other = Referee(tmp_path / "other")
        if restore:
            other.restore(backup)
        again = other.tables.get(table.id)
        assert (again.match, again.record()) == (table.match, record)
        other.close()


def test_a_record_judges_each_move_by_the_box_data_of_its_time(host, referee):
    game = opened(host)
    edit(host, game, *[{"alien_card": ["military"] * 3}] * 16)
    assert records.replay(host.get(f"{game}/record").text)[1] == []


def test_an_edit_after_the_end_is_there_when_the_end_is_undone(host, referee):
    game = opened(host)
    ended = host.post(f"{game}/actions", json={"do": "final"}).json
    edit(host, game, {"link": [4, 1]})
    assert host.get(game).json["winners"] == ended["winners"] != []
    assert not host.post(f"{game}/undo", json={}).json["over"]
    assert table_of(referee, game).match.position.box.links == ((1, 4),)


@pytest.mark.parametrize(
    "change",
    [
        {"op": "remove", "path": ["links", 3]},
        {"op": "add", "path": [], "value": 1},
        {"op": "add", "path": ["links", 0], "value": [4, 4]},
        {"op": "add", "path": ["links", 10**30], "value": [4, 5]},
        {"op": "replace", "path": ["all_links", "x"], "value": 1},
    ],
)
def test_an_edit_in_a_record_that_does_not_fit_is_left_out(change):
    lines = {"game": "ovni", "players": ["a", "b"]}, {"do": "edit-box", "changes": [change]}
    ((_, foul),) = records.replay("\n".join(map(json.dumps, lines)))[1]
    assert foul.rule == "referee.box"


def test_a_link_entered_from_either_end_stays_until_it_is_removed(host, referee):
    game = opened(host)
    edit(host, game, {"link": [4, 1]}, {"link": [1, 4]}, {"link": [4, 1]})
    assert referee.boxes.load("ovni").links == ((1, 4),)
    edit(host, game, {"unlink": [4, 1]})
    assert referee.boxes.load("ovni").links == ()


def test_a_game_that_brought_its_own_box_data_keeps_it_through_an_edit(host, referee):
    header = {"game": "ovni", "players": ["a", "b"], "options": {"box": {"links": [[1, 2]]}}}
    game = f"/api/games/{host.post('/api/games', json=header).json['id']}"
    edit(host, game, {"link": [2, 3]})
    assert table_of(referee, game).match.position.box.links == ((1, 2), (2, 3))


def test_an_edit_follows_on_from_a_whole_box_in_the_games_lines(host, referee):
    game = opened(host)
    host.post(f"{game}/actions", json={"do": "box", "box": {"links": [[1, 2]]}})
    edit(host, game, {"unlink": [1, 2]})
    assert table_of(referee, game).match.position.box.links == ()


def test_a_repainted_tile_reaches_the_game_and_outlasts_an_undo(host, referee):
    game = new_game(host, "farms-race", ["red", "blue", "green"])
    layout = as_json(STAND_IN_MAPS[0])
    assert host.post(f"{game}/actions", json={"do": "map", "map": layout}).status_code == 200
    choice = {"do": "choose", "player": "red", "species": "sheep", "mutation": "other"}
    assert host.post(f"{game}/actions", json=choice).status_code == 200
    edit(host, game, {"learn": True}, {"map": 0, "cell": "c1", "brush": "weapons"})
    host.post(f"{game}/undo", json={})
    table = table_of(referee, game)
    assert (len(table.entries), table.match.position.map.regions["c1"].terrain) == (1, "weapons")
    assert records.replay(table.record()) == (table.match, [])

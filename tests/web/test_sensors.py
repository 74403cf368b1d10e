"""The camera and the boards serve the game that took them, and no other."""

import io
import json
import sqlite3
from contextlib import closing

import pytest

from companion.referee import Referee
from companion.storage.database import FILE_NAME
from companion.storage.records import parse_header
from tests.support import draw, until

CAPTURE = "reflex-capture"


def start(host, game=CAPTURE, **rest):
    header = {"game": game, "players": ["red", "blue"], **rest}
    return host.post("/api/games", json=header).json["id"]


def serves(host):
    served = host.get("/api/sensors").json
    return served["camera"], served["boards"]


def act(host, game, **line):
    assert host.post(f"/api/games/{game}/actions", json=line).status_code == 200


def finish(host, game):
    act(host, game, do="final", players={"red": {"cards": 13}, "blue": {"cards": 9}})


@pytest.mark.parametrize(
    ("game", "depth", "takes"),
    [
        (CAPTURE, "referee", (True, True)),
        (CAPTURE, "guide", (False, True)),
        (CAPTURE, "score", (False, False)),
        ("ufo-farmer", "referee", (True, False)),
        ("ufo-farmer", "guide", (False, False)),
        ("ovni", "referee", (True, False)),  # its buzzers end turns only under a camera
        ("ovni", "score", (False, False)),
    ],
)
def test_a_new_game_takes_only_the_sensors_that_it_can_use(host, game, depth, takes):
    live, new = start(host), start(host, game, depth=depth)
    assert serves(host) == tuple(new if taken else live for taken in takes)


def test_a_game_that_ends_frees_them_for_nobody_until_an_undo_brings_it_back(host):
    start(host)
    tonight = start(host)
    for leave in (
        lambda: finish(host, tonight),
        lambda: act(host, tonight, do="depth", depth="score"),
    ):
        leave()
        assert serves(host) == (None, None)
        host.post(f"/api/games/{tonight}/undo")
        assert serves(host) == (tonight, tonight)


def test_an_undo_does_not_take_them_back_from_a_later_game(host):
    earlier = start(host)
    finish(host, earlier)
    later = host.post(f"/games/{earlier}/rematch").json["id"]
    host.post(f"/api/games/{earlier}/undo")
    assert serves(host) == (later, later)


def test_viewing_and_restoring_take_nothing(host, referee):
    older, deleted = start(host), start(host)
    backup = host.get("/api/backup").data
    referee.tables.set_deleted(deleted, True)
    host.get(f"/games/{older}")
    assert host.post("/api/restore", data=backup).status_code == 200
    assert referee.tables.get(deleted) and serves(host) == (None, None)
    with closing(Referee(None)) as other:
        other.restore(io.BytesIO(backup))
        assert other.tables.get(older)
        assert (other.tables.sensors.camera, other.tables.sensors.boards) == (None, None)


def test_an_imported_game_takes_nothing(host, referee):
    live = start(host)
    referee.tables.start(referee.tables.get(live).header)
    assert serves(host) == (live, live)


def test_only_the_host_moves_them(app, host):
    older, newer = start(host), start(host)
    assert app.test_client().post(f"/api/games/{older}/sensors").status_code == 401
    assert serves(host) == (newer, newer)
    assert host.post(f"/api/games/{older}/sensors").status_code == 200
    assert serves(host) == (older, older)


def test_a_restart_changes_nothing_and_an_upgrade_takes_the_newest_unfinished(tmp_path):

    def serving():
        with closing(Referee(tmp_path)) as referee:
            return referee.tables.sensors.camera.id, referee.tables.sensors.boards.id

    with closing(Referee(tmp_path)) as referee:
        first, second, ufo = (
            referee.new_game(parse_header({"game": game, "players": ["red", "blue"]}))
            for game in (CAPTURE, CAPTURE, "ufo-farmer")
        )
        referee.take_sensors(first)
    assert serving() == (first.id, first.id)
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as db, db:
        db.execute("DELETE FROM settings WHERE name = 'sensors'")
    assert serving() == (ufo.id, second.id)


def test_the_page_names_the_game_that_has_the_board_and_its_button_takes_it(served, terminal):
    older, _ = served.new_game(CAPTURE), served.new_game(CAPTURE, ("Ana", "Bia"))
    served.act(older, draw("red"))
    terminal.say("BUZZ 1 5")

    def page():
        with served.open(f"/games/{older}") as answer:
            return answer.read().decode()

    until(lambda: "The buzzers serve another game: Reflex Capture, with Ana and Bia." in page())
    assert f'data-post="/api/games/{older}/sensors"' in page()
    with served.open(f"/api/games/{older}/sensors", {}) as answer:
        assert json.load(answer)["sensors"]["boards"] == older
    terminal.say("DICE 3 1 1000")
    until(lambda: served.state(older)["seq"] == 2)
    assert "The buzzers are ready." in page()

"""The TV's one address."""

import json
import re
import zipfile
from contextlib import closing
from io import BytesIO

import pytest

from companion.play import tvs
from companion.referee import Referee
from tests.support import KEY, draw
from tests.web.clients import FROM_PAGE, new_game
from tests.web.routes import answer, routes
from web import tv as tv_routes
from web.app import create_app


def code_on(tv):
    return re.search(r'data-scene="(\d+)"', tv.get("/tv").text)[1]


def scene(tv):
    return tv.get("/tv/scene").json["scene"]


def next_event(stream):
    return json.loads(next(stream.response).decode().removeprefix("data: "))


@pytest.fixture
def tv(app, host):
    tv = app.test_client()
    assert host.post("/api/tvs", json={"code": code_on(tv)}).status_code == 201
    return tv


def test_until_it_is_paired_it_shows_a_code_and_nothing_of_any_game(app, referee, host):
    game, tv = new_game(host, players=("Zebedee", "blue")).split("/")[-1], app.test_client()
    assert code_on(tv) == code_on(tv) == scene(tv) != code_on(app.test_client())
    for path in ("/tv", "/tv/scene", f"/tv/live?scene={game}", "/tv/live?scene=lobby", "/tv/live"):
        shown = tv.get(path)
        assert shown.status_code == 200
        assert not any(word in shown.text for word in ("Zebedee", game, "/join/")), path
    assert tv.post("/api/tvs", json={"code": scene(tv)}, headers=FROM_PAGE).status_code == 401


def test_a_code_is_typed_as_it_is_shown_works_once_and_expires(app, referee, host):
    one, late = app.test_client(), app.test_client()
    code, late_code = code_on(one), code_on(late)
    typed = {"code": f" {code[:3]} {code[3:]} "}
    assert [host.post("/api/tvs", json=typed).status_code for _ in "12"] == [201, 400]
    now = referee.tables.tvs.now()
    referee.tables.tvs.now = lambda: now + tvs.CODE_LIFE
    assert "No TV shows" in host.post("/api/tvs", json={"code": late_code}).json["error"]
    assert (scene(one), scene(late)) == ("lobby", None) and code_on(late) != late_code


def test_one_address_cannot_crowd_out_the_code_of_another(referee):
    token, code = referee.tables.tvs.greet("the TV")
    for _ in range(2 * tvs.MAX_WAITING):
        referee.tables.tvs.greet("a stranger")
    assert referee.tables.tvs.code_of(token) == code


def test_it_shows_the_lobby_then_whatever_is_played_then_the_lobby(referee, host, tv, monkeypatch):
    assert "Scan to join" in tv.get("/tv").text
    with tv.get("/tv/live?scene=lobby") as stream:
        assert "html" in next_event(stream)
        first = new_game(host)
        assert next_event(stream) == {"go": "/tv"}
    page = tv.get("/tv").text
    assert "red: draw a card" in page and "No camera" not in page and "No buzzers" not in page
    assert "No camera" in host.get(first.removeprefix("/api")).text
    second = new_game(host, "ufo-farmer")
    host.post(f"{first}/actions", json=draw("red"))
    assert scene(tv) in second, "a move at another table does not take the TV"
    host.post(f"{second}/actions", json={"do": "final"})
    assert scene(tv) in second
    monkeypatch.setattr(tv_routes, "RESULT_SHOWN", 0)
    assert scene(tv) == "lobby"
    monkeypatch.undo()
    host.get("/")
    assert scene(tv) == "lobby" and "UFO Farmer" in tv.get("/tv").text
    host.post(f"{second}/undo")
    assert scene(tv) in second
    host.post(f"{first}/show")
    assert scene(tv) in first
    host.post(f"{first}/delete")
    assert scene(tv) == "lobby"
    host.post(f"{second}/actions", json={"do": "cover", "player": "red", "ship": 1})
    assert scene(tv) in second, "a game that is played on takes an idle TV"


def test_its_token_opens_nothing_else_but_the_voice_and_the_moment_of_its_dice(app, host, tv):
    game = new_game(host).split("/")[-1]

    def let_in(client):
        tried = routes(app, game)
        return {
            e for e, how, path in tried if answer(client, how, path, headers=FROM_PAGE)[0] != 401
        }

    voice = {"pages.voice.speech", "pages.voice.ask_for_the_floor"}
    assert let_in(tv) - let_in(app.test_client()) == voice | {"taps.touches.dice_shown"}


def test_a_withdrawn_token_ends_the_stream_and_is_never_good_again(host, tv):
    game, token = new_game(host).split("/")[-1], tv.get_cookie("referee-tv").value
    with tv.get(f"/tv/live?scene={game}") as stream:
        assert "red: draw" in next_event(stream)["html"]
        (paired,) = host.get("/api/tvs").json["tvs"]
        host.post(f"/api/tvs/{paired['id']}/withdraw")
        host.post(f"/api/games/{game}/actions", json=draw("red"))
        assert next_event(stream) == {"go": "/tv"}
    host.post("/api/tvs", json={"code": code_on(tv)})
    assert scene(tv) == game
    tv.set_cookie("referee-tv", token)
    assert scene(tv) is None


def test_it_outlasts_a_restart_and_stays_out_of_backups(tmp_path):
    key = {"Authorization": f"Bearer {KEY}"}
    with closing(Referee(tmp_path)) as referee:
        host, tv = (create_app(referee, KEY).test_client() for _ in "12")
        paired = host.post("/api/tvs", json={"code": code_on(tv)}, headers=key).json
        header = {"game": "ovni", "players": ["a", "b"]}
        game = host.post("/api/games", json=header, headers=key).json["id"]
        with zipfile.ZipFile(BytesIO(host.get("/api/backup", headers=key).data)) as backup:
            settings = backup.read("backup.json").decode()
        assert paired["id"] not in settings and referee.tables.lobby.invite not in settings
    token = tv.get_cookie("referee-tv").value
    assert token.encode() not in (tmp_path / "referee.sqlite").read_bytes()
    with closing(Referee(tmp_path)) as referee:
        tv = create_app(referee, KEY).test_client()
        tv.set_cookie("referee-tv", token)
        assert scene(tv) == game

"""A shared Wi-Fi: strangers, spectators and other sites, against every route."""

import re
import sqlite3
from contextlib import closing
from html import unescape
from ipaddress import IPv4Interface

import pytest

from companion.machine import network
from tests.support import KEY, capture, draw, roll
from tests.web.clients import FROM_PAGE, guest_of, new_game, spectator_of
from tests.web.routes import answer, pages, routes
from web.guesses import ALLOWED, WINDOW, Guesses

# A new route belongs in one of these only if it shows no picture and changes no game.
OPEN_TO_ALL = {"static", "api.health", "taps.touches.time", "pages.join", "lobby.join"}
OPEN_TO_ALL |= {"rules.look_up"}
OPEN_TO_ALL |= {"tv.page", "tv.scene", "tv.stream", "lobby.stream"}  # test_tv.py: what they show
OPEN_TO_THE_EVENING = {"lobby.page", "lobby.say_who"}
OPEN_TO_SPECTATORS = {"pages.game_page", "pages.follow", "pages.voice.speech", "live.live"}
OPEN_TO_SPECTATORS |= {"pages.enter", "lobby.page"}
OPEN_TO_THE_INVITED = {"pages.take_seat", "pages.voice.ask_for_the_floor", "lobby.say_who"}


@pytest.fixture
def game(host):
    return new_game(host).split("/")[-1]


@pytest.fixture
def stored(tmp_path):
    def dump():
        with closing(sqlite3.connect(tmp_path / "data" / "referee.sqlite")) as database:
            return [*database.iterdump()]

    return dump


def let_through(app, client, game, statuses, **more):
    return {
        endpoint
        for endpoint, method, path in routes(app, game)
        if answer(client, method, path, **more)[0] not in statuses
    }


def test_a_stranger_gets_nothing_even_with_another_games_seat(app, referee, host, game):
    elsewhere, _ = guest_of(app, referee, new_game(host), "red")
    for client, more in ((app.test_client(), set()), (elsewhere, OPEN_TO_THE_EVENING)):
        for key in ({}, {"Authorization": "Bearer wröng"}):
            assert (
                let_through(app, client, game, [401], headers=FROM_PAGE | key) == OPEN_TO_ALL | more
            )


def test_without_a_seat_one_can_watch_and_do_no_more(app, referee, host, game, stored):
    spectator, (invited, page) = (
        spectator_of(app, referee, game),
        guest_of(app, referee, f"/api/games/{game}"),
    )
    before, watching = stored(), OPEN_TO_ALL | OPEN_TO_SPECTATORS
    assert let_through(app, spectator, game, [401, 403], headers=FROM_PAGE) == watching
    assert (
        let_through(app, invited, game, [401, 403], headers=FROM_PAGE)
        == watching | OPEN_TO_THE_INVITED
    )
    assert stored() == before
    for path in (page, f"{page}/tv"):
        html = spectator.get(path).text
        assert "red: draw" in html and "/seat" not in html
        assert referee.tables.get(game).invite not in html
    assert "Scan to watch" in html and "Scan to join" in invited.get(f"{page}/tv").text


@pytest.mark.slow
def test_another_site_can_do_nothing_with_the_hosts_browser(app, host, game, stored):
    browser = app.test_client()
    cookie = browser.get(f"/?key={KEY}").headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Lax" in cookie
    before = stored()
    for _, method, path in routes(app, game):
        with browser.open(path, method=method) as response:
            assert method == "GET" or response.status_code == 401, path
            assert response.headers["Cross-Origin-Resource-Policy"] == "same-origin"
            assert "default-src 'self'" in response.headers["Content-Security-Policy"]
            assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]
        asked = browser.options(path, headers={"Origin": "http://other.test"})
        assert "Access-Control-Allow-Origin" not in asked.headers
    assert stored() == before


def test_guessing_locks_out_the_guesser_and_nobody_else(app):
    def status(address, key, by="header"):
        client, where = app.test_client(), {"REMOTE_ADDR": address}
        if by == "cookie":
            client.set_cookie("referee-key", key)
        query = {"key": key} if by == "link" else {}
        header = {"Authorization": f"Bearer {key}"} if by == "header" else {}
        return client.get("/", query_string=query, headers=header, environ_base=where).status_code

    assert status("10.0.0.1", KEY) == 200
    for address in ("10.0.0.1", "10.0.0.2"):
        ways = enumerate((("header", "cookie", "link") * ALLOWED)[:ALLOWED])
        assert {status(address, f"guess {n}", by) for n, by in ways} == {401}
    assert [status("10.0.0.2", key) for key in ("another", KEY)] == [429, 429]
    assert [status(address, KEY) for address in ("10.0.0.1", "10.0.0.3")] == [200, 200]


def test_a_stale_cookie_is_one_guess_and_a_lock_out_ends():
    now = 0.0
    guesses = Guesses(lambda: now)
    assert all(guesses.allows("a", "stale", False) for _ in range(10 * ALLOWED))
    assert sum(guesses.allows("a", str(n), False) for n in range(10 * ALLOWED)) == ALLOWED - 1
    now += WINDOW
    assert guesses.allows("a", KEY, True)


@pytest.mark.slow
def test_names_stay_text_on_every_page(app, host):
    names = ["<i id=x>'\"{n}%(a)s", "{{ 7 * 7 }}", "=1+1", "Zoë 🐄"]
    for kind in ("ufo-farmer", "ovni", "farms-race", "reflex-capture"):
        options = {"animals": [*names, *"ef"]} if kind == "reflex-capture" else {}
        header = {"game": kind, "players": names, "options": options}
        game = host.post("/api/games", json=header).json["id"]
        race = (
            draw(names[0], names[0]),
            roll(3, 5),
            capture(names[0], names[0]),
            draw(names[0], "e"),
        )
        for line in (*(race if options else ()), None, {"do": "final"}):
            if line:
                host.post(f"/games/{game}/tap", json=line)
            while (
                line and line["do"] == "final" and host.get(f"/api/games/{game}").json["question"]
            ):
                host.post(f"/games/{game}/answer", json={"picks": [0]})
            if line is None or line["do"] == "final":
                for _, path in pages(app, host, game):
                    assert "<i id=x" not in host.get(path).text, path
        shown = unescape(host.get(f"/games/{game}/tv").text)
        assert all(re.search(f"<bdi[^>]*>{re.escape(name)}</bdi>", shown) for name in names)


def test_guests_are_given_numbers_in_place_of_a_local_name(host, game, monkeypatch):
    own = [IPv4Interface("172.17.0.1/16"), IPv4Interface("192.168.1.5/24")]
    monkeypatch.setattr(network, "addresses", lambda: own)
    for visitor, address in (("192.168.1.9", "192.168.1.5:80"), ("fe80::1", "referee.local")):
        page = host.get(f"http://referee.local/games/{game}", environ_base={"REMOTE_ADDR": visitor})
        assert f'href="http://{address}/games/{game}/join/' in page.text

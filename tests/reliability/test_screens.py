"""What open screens cost, and what becomes of those that vanish."""

import ctypes
import socket
import struct
import sys
from contextlib import ExitStack

import pytest
from jinja2 import Template

from companion.storage import records
from tests.companion.storage.games import STORED, begin, do
from tests.support import KEY, Served, draw, until
from web import live, rate
from web.app import create_app

SO_ATTACH_FILTER = 26
SMALL_SERVER = """
import web.streams, web.serving, web.cli, threading
web.streams._places, web.streams.HEARTBEAT = threading.BoundedSemaphore(5), 0.2
web.serving.VANISHED = 1
web.cli.main()
"""


def vanish(phone):
    """From now on it hears nothing, and so acknowledges nothing, but it never says goodbye."""
    drop_all = ctypes.create_string_buffer(struct.pack("HBBI", 6, 0, 0, 0))
    program = struct.pack("HP", 1, ctypes.addressof(drop_all))
    phone.setsockopt(socket.SOL_SOCKET, SO_ATTACH_FILTER, program)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's socket filters")
def test_phones_that_vanish_free_their_places_and_those_that_stay_keep_theirs(tmp_path):
    command = [sys.executable, "-c", SMALL_SERVER, "serve", "--data", "data"]
    with Served(tmp_path, command=command) as served, ExitStack() as phones:
        game = served.new_game("reflex-capture")

        def connect():
            phone = phones.enter_context(socket.create_connection(("127.0.0.1", served.port), 30))
            head = f"GET /games/{game}/live HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            phone.sendall(f"{head}Authorization: Bearer {KEY}\r\n\r\n".encode())
            return phone if b" 200 " in phone.recv(15) else phone.close()

        stays, *leave = [connect() for _ in range(5)]
        assert connect() is None
        for phone in leave:
            vanish(phone)
        for _ in leave:
            until(connect)
        assert connect() is None
        served.act(game, draw("red"))
        assert any(b'"rev": 1' in line for line in stays.makefile("rb"))


def test_a_heartbeat_draws_nothing_but_the_hardware_still_shows(referee, host, monkeypatch):
    drawn, screen = [], live.screen
    monkeypatch.setattr("web.streams.HEARTBEAT", 0)
    monkeypatch.setattr(live, "screen", lambda *args: drawn.append(1) or screen(*args))
    table = begin(referee)
    with host.get(f"/games/{table.id}/live") as stream:
        events = stream.iter_encoded()
        assert [next(events)[:5] for _ in range(4)] == [b"data:", *[b"event"] * 3]
        assert len(drawn) == 1
        do(table, draw("red"))
        assert b'"rev": 1' in next(events)
        port = type("Port", (), {"trouble": None, "connected": True})
        monkeypatch.setattr(referee.boards.bridge, "status", lambda: [port])
        assert b"The buzzers are ready" in next(events) and len(drawn) == 3


@pytest.mark.slow
@pytest.mark.parametrize("game", ["ufo-farmer", "reflex-capture", "ovni", "farms-race"])
def test_remembered_html_is_what_would_have_been_drawn(referee, host, monkeypatch, game):
    judged = records.judge((STORED / "1" / f"{game}.jsonl").read_text(encoding="utf-8"))
    table, pages = referee.tables.start(judged.header), []

    def both_languages(client):
        asked = ({"Accept-Language": tag, "Authorization": f"Bearer {KEY}"} for tag in ("en", "pt"))
        return [client.get(f"/games/{table.id}", headers=headers).text for headers in asked]

    with monkeypatch.context() as patch:
        patch.setattr("web.app.CachingTemplate", Template)
        forgetful = create_app(referee, KEY).test_client()
    for number, action in enumerate(judged.actions[:40]):
        table.act(action)
        if number % 4 == 0:
            pages.append(both_languages(host))
            assert pages[-1] == both_languages(forgetful)
    assert pages[0][0] != pages[0][1]


def test_an_action_is_applied_once_and_scored_once(referee, host, monkeypatch):
    table, calls = begin(referee), []
    rules = type(table.match.game)
    host.get(f"/games/{table.id}")
    for name in ("apply", "result"):
        real = getattr(rules, name)
        monkeypatch.setattr(rules, name, lambda *a, f=real: calls.append(f.__name__) or f(*a))
    host.post(f"/api/games/{table.id}/actions", json=draw("red"))
    host.get(f"/api/games/{table.id}")
    assert calls == ["apply", "result"]


def test_a_flood_from_one_device_is_refused_and_nobody_else_notices(app, host, monkeypatch):
    monkeypatch.setattr(rate, "BURST", 10)
    monkeypatch.setattr(rate, "A_SECOND", 1e-3)
    flood, other = app.test_client(), app.test_client()
    other.environ_base["REMOTE_ADDR"] = "127.0.0.2"
    answers = [flood.get("/api/health") for _ in range(15)]
    assert [answer.status_code for answer in answers[:10] + answers[11:]] == [200] * 10 + [429] * 4
    assert answers[-1].headers["Retry-After"] and "Too many" in answers[-1].json["error"]
    assert other.get("/api/health").status_code == host.get("/").status_code == 200


def test_a_device_that_waits_is_served_again():
    now = [0.0]
    limit = rate.RateLimit(lambda: now[0])
    assert sum(limit._allows("phone") for _ in range(3000)) == pytest.approx(rate.BURST, abs=1)
    now[0] += 2
    assert sum(limit._allows("phone") for _ in range(3000)) == pytest.approx(
        2 * rate.A_SECOND, abs=1
    )

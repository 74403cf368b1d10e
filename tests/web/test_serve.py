import json
import os
import re
import socket
import subprocess
import sys
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest

from tests.support import KEY, REFEREE, ROOT, Served, until


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--port", "{taken}"], "in use"),
        (["--serial", "{folder}/no-port"], "no port"),
        (["--serial", "nonsense://"], "nonsense"),
        (["--camera", "{folder}/no.mp4"], "no.mp4"),
        (["--camera", "97"], "no camera 97"),
        (["--data", "{folder}/a-file"], "a-file"),
    ],
)
def test_what_is_not_there_gets_one_sentence_and_exit_2(tmp_path, flags, cause):
    (tmp_path / "a-file").touch()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        flags = [flag.format(taken=taken.getsockname()[1], folder=tmp_path) for flag in flags]
        usual = ["serve", "--host", "127.0.0.1", "--port", "0", "--data", tmp_path]
        done = subprocess.run(
            [*REFEREE, *usual, *flags], capture_output=True, text=True, timeout=60
        )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and cause in done.stderr


def test_serve_prints_its_address_and_a_code_and_says_that_it_has_no_camera(served):
    until(lambda: "Ctrl+C" in served.log.read_text())
    printed = served.log.read_text()
    assert f"{served.url}/?key={KEY}" in printed and "No camera" in printed and "█" in printed


@pytest.mark.slow
def test_listing_the_commands_loads_no_opencv():
    probe = "import sys, web.cli, web.server; sys.exit('cv2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", probe]).returncode == 0


@pytest.mark.slow
def test_the_wheel_holds_everything_and_serves_from_outside_the_checkout(tmp_path):
    pip = [sys.executable, "-m", "pip", "-q"]
    subprocess.run(
        [*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, ROOT], check=True
    )
    site = tmp_path / "site"
    subprocess.run(
        [*pip, "install", "--no-deps", "--target", site, *tmp_path.glob("*.whl")], check=True
    )
    for package in ("basics", "calibration", "companion", "firmware_bridge", "vision", "web"):
        for file in (ROOT / package).rglob("*.*"):
            assert file.suffix == ".pyc" or (site / file.relative_to(ROOT)).exists(), file
    script = (
        f"import sys; sys.path.insert(0, {json.dumps(str(site))}); from web.cli import main; main()"
    )
    with (
        Served(
            tmp_path, command=[sys.executable, "-c", script, "serve", "--data", "data"]
        ) as served,
        served.open(f"/games/{served.new_game('ufo-farmer')}") as page,
    ):
        assert b"art-wolf" in page.read()


@pytest.mark.slow
@pytest.mark.parametrize("told_by", ["the unit", "systemd"])
def test_a_service_logs_no_secret_and_link_shows_the_key(tmp_path, monkeypatch, run, told_by):
    served = Served(tmp_path, "--camera", "phone", *["--no-secrets"] * (told_by == "the unit"))
    if told_by == "systemd":  # a unit that an earlier release wrote
        served.log.touch()
        log = served.log.stat()
        monkeypatch.setenv("JOURNAL_STREAM", f"{log.st_dev}:{log.st_ino}")
    with served:
        until(lambda: "Ctrl+C" in served.log.read_text())
        printed = served.log.read_text()
        assert served.url in printed and "start.py link" in printed
        assert not any(secret in printed for secret in (KEY, "https://", "█"))
        monkeypatch.setenv("REFEREE_KEY", KEY)
        shown = run("link", "--data", tmp_path / "data", "--port", served.port)
        assert f":{served.port}/?key={KEY}" in shown.stdout


@pytest.mark.slow
def test_on_a_desktop_serve_opens_the_hosts_page(tmp_path, terminal):
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > "{tmp_path}/opened"\n')
    browser.chmod(0o755)
    desktop = {"BROWSER": str(browser), "DISPLAY": ":9", "SSH_CONNECTION": "", "SSH_TTY": ""}
    command = [*REFEREE, "serve", "--host", "127.0.0.1", "--port", "0", "--data", tmp_path / "data"]
    env = os.environ | desktop | {"REFEREE_KEY": KEY}
    with subprocess.Popen(command, env=env, stdout=terminal.port) as server:
        try:
            opened = until(lambda: "".join(f.read_text() for f in tmp_path.glob("opened")), 60)
        finally:
            server.terminate()
    assert re.fullmatch(rf"http://127.0.0.1:\d+/\?key={KEY}\n", opened) and server.returncode == 0


def test_slow_clients_hold_nobody_up_and_bodies_are_whole_and_limited(served):
    key, game = {"Authorization": f"Bearer {KEY}"}, b'{"game": "ufo-farmer", "players": ["a", "b"]}'

    def posted(body, headers=key):
        with closing(HTTPConnection("127.0.0.1", served.port, timeout=30)) as connection:
            connection.request("POST", "/api/games", body, headers)
            return connection.getresponse().status

    with ExitStack() as held:
        slow = [
            held.enter_context(socket.create_connection(("127.0.0.1", served.port), 30))
            for _ in range(300)
        ]
        head = f"POST /api/games HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {KEY}\r\n"
        for client in slow:
            client.sendall(head.encode())
        assert posted(game) == posted(iter([game[:9], game[9:]])) == 201
        assert posted(bytes(20 * 2**20)) == posted(iter([game, b" " * 2**20])) == 413
        assert posted(bytes(20 * 2**20), {}) == 401
        slow[0].sendall(b"Content-Length: 999\r\n\r\n" + game)
        slow[0].shutdown(socket.SHUT_WR)
        assert b" 400 " in slow[0].recv(99), "a body that was cut short is not acted on"

"""What many tests share: a real server process, a board on a pseudo-terminal, and short games."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import pytest

from companion.storage import records
from tests.absent_games import needs

ROOT = Path(__file__).resolve().parents[1]
QUICK_PRACTICE = 5_000_000  # pixels: enough to learn a rendered set
KEY = "test-key"
REFEREE = [sys.executable, "-m", "web"]


def lacking(tool):
    if os.environ.get("REFEREE_TEST_ALL"):
        pytest.fail(f"{tool} is missing")
    pytest.skip(f"{tool} is missing")


def until(condition, seconds=30):
    """Waits for another thread or process. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return value


def start(game, players=("red", "blue"), **options):
    return records.parse_header({"game": game, "players": players, "options": options}).start()


def foul_of(match, line):
    foul = match.check(records.parse_action(line, match))
    return foul and foul.rule.split(".")[1]


def play(match, *lines):
    for line in lines:
        assert foul_of(match, line) is None, line
        match = match.apply(records.parse_action(line, match))
    return match


def card(animal="pig", white=3, black=5):
    return {"animal": animal, "white": white, "black": black}


def draw(player, *face):
    return {"do": "draw", "player": player, "card": card(*face)}


def roll(white, black):
    return {"do": "roll", "white": white, "black": black}


def capture(player, animal):
    return {"do": "capture", "player": player, "animal": animal}


END = {"do": "end-round"}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Served:
    """`referee serve` in a process of its own."""

    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def __init__(self, folder, *flags, command=None):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = Path(folder, "server.log")
        self._command = command or [*REFEREE, "serve", "--data", str(Path(folder, "data"))]
        self._flags = [*flags, "--host", "127.0.0.1", "--port", str(self.port)]

    def __enter__(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [*self._command, *self._flags],
                cwd=self.log.parent,
                env={**os.environ, "REFEREE_KEY": KEY},
                stdout=log,
                stderr=log,
            )
        until(self._answers, 60)
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(30)
        assert "Traceback" not in self.log.read_text()

    def kill(self):
        self.process.send_signal(signal.SIGKILL)
        self.process.wait()

    def open(self, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, {"Authorization": f"Bearer {KEY}"})
        return self.opener.open(request, timeout=30)

    def call(self, path, body=None):
        with self.open(path, body) as response:
            return json.load(response)

    def new_game(self, game, players=("red", "blue"), **rest):
        needs(game)
        return self.call("/api/games", {"game": game, "players": players, **rest})["id"]

    def act(self, game, *lines):
        return [self.call(f"/api/games/{game}/actions", line) for line in lines][-1]

    def state(self, game):
        return self.call(f"/api/games/{game}")

    def actions(self, game):
        with self.open(f"/api/games/{game}/record") as response:
            return [json.loads(line) for line in response][1:]

    def _answers(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return self.call("/api/health")
        except OSError:
            return False


class Terminal:
    """A pseudo-terminal: the test is the board, and `name` is its port."""

    def __init__(self):
        tty = pytest.importorskip("tty", reason="this system has no pseudo-terminals")
        self.board, self.port = os.openpty()
        tty.setraw(self.port)
        self.name = os.ttyname(self.port)

    def say(self, *lines):
        for line in lines:
            os.write(self.board, line if isinstance(line, bytes) else f"{line}\n".encode())

    def close(self):
        os.close(self.board)
        os.close(self.port)

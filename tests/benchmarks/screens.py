"""50 games with 200 live screens: python -m tests.benchmarks.screens [SECONDS [A SECOND]]"""

import asyncio
import json
import os
import random
import re
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from companion.engine.actions import as_json
from tests.companion.engine.random_play import random_game
from tests.companion.games.farms_race import random_play as farms_race
from tests.companion.games.ovni import random_play as ovni
from tests.support import KEY, Served

GAMES = 50
AS_HOST = f"Authorization: Bearer {KEY}"
KINDS = (
    lambda seed: random_game("ufo-farmer", seed),
    lambda seed: random_game("reflex-capture", seed),
    lambda seed: ovni.random_game(2 + seed % 3, seed),
    lambda seed: farms_race.random_game(2 * seed, 300),
)


async def send(port, method, path, credential, body=None):
    """The answer's head, and the connection for its body."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=2**22)
    data = "" if body is None else json.dumps(body)
    lines = [f"{method} {path} HTTP/1.1", "Host: 127.0.0.1", "X-Referee-Page: 1", credential]
    writer.write("\r\n".join([*lines, f"Content-Length: {len(data)}", "", data]).encode())
    head = (await reader.readuntil(b"\r\n\r\n")).decode()
    assert head[9] in "23", (path, head)
    return head, reader, writer


async def cookie(*request):
    head, _, writer = await send(*request)
    writer.close()
    return "Cookie: " + "; ".join(re.findall(r"Set-Cookie: ([^;]+)", head))


class Game:
    """Its screens are the host's, a TV and two seated phones, each on the pages' own stream."""

    def __init__(self, served, number):
        header, actions, _ = KINDS[number % len(KINDS)](number)
        self.kind, self._players, self._port = header.game, header.players, served.port
        self.id = served.call("/api/games", header.as_json())["id"]
        self._lines = [*map(as_json, actions)]
        self._rev = random.Random(number).randrange(1, len(actions) // 3)
        served.act(self.id, *self._lines[: self._rev])
        with served.open(f"/games/{self.id}") as page:
            self._invitation = re.search(r"/games/\w+/join/[\w-]+", page.read().decode())[0]
        self._screens, self.delays = [], []

    async def open_screens(self):
        page, wanted = f"/games/{self.id}", [("/live", AS_HOST), ("/tv/live", AS_HOST)]
        invited = await cookie(self._port, "GET", self._invitation, "Accept: */*")
        for player in self._players[:2]:
            seat = await cookie(self._port, "POST", f"{page}/seat", invited, {"player": player})
            wanted.append(("/live", seat))
        for path, credential in wanted:
            self._screens.append((await send(self._port, "GET", page + path, credential))[1:])
            await self._shown(self._screens[-1][0])

    async def play(self, until, pause):
        rng = random.Random(self._rev)
        while (wait := rng.expovariate(1 / pause)) < until - time.monotonic():
            await asyncio.sleep(wait)
            if self._rev == len(self._lines):
                return
            line, sent = self._lines[self._rev], time.monotonic()
            self._rev += 1
            answer = send(self._port, "POST", f"/api/games/{self.id}/actions", AS_HOST, line)
            done = await asyncio.gather(answer, *(self._shown(r) for r, _ in self._screens))
            self.delays.append(1000 * (max(done[1:]) - sent))
            done[0][2].close()

    async def _shown(self, reader):
        while not (await reader.readline()).startswith(b'data: {"rev": %d,' % self._rev):
            assert not reader.at_eof()
        return time.monotonic()


def cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


async def measure(served, seconds=120, rate=10):
    games = [Game(served, number) for number in range(GAMES)]
    for game in games:
        await game.open_screens()
    before = cpu_seconds(served.process)
    await asyncio.sleep(5)
    idle, until = cpu_seconds(served.process), time.monotonic() + seconds
    await asyncio.gather(*(game.play(until, GAMES / rate) for game in games))
    for kind in (*dict.fromkeys(game.kind for game in games), "all"):
        delays = [ms for game in games if kind in (game.kind, "all") for ms in game.delays]
        p50, p99, worst = np.percentile(delays, [50, 99, 100])
        print(f"{kind}: {len(delays)} actions, p50 {p50:.0f} ms, p99 {p99:.0f}, worst {worst:.0f}")
    each = (cpu_seconds(served.process) - idle) / len(delays)
    print(f"Server CPU: {1000 * each:.1f} ms an action, and {(idle - before) / 5:.1%} when idle")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Served(folder) as served:
        asyncio.run(measure(served, *map(float, sys.argv[1:])))

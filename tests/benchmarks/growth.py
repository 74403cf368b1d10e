"""Costs in a long game, and with years of games: python -m tests.benchmarks.growth"""

import random
import tempfile
import time
from contextlib import closing
from io import BytesIO
from pathlib import Path
from statistics import median

from msgspec.structs import replace

from companion.referee import Referee
from companion.storage.rows import WholeGame
from tests.companion.storage.games import begin, do, won_by
from tests.support import END, KEY, draw, roll
from web.app import create_app

PLAYERS = 300


def host_of(referee):
    client = create_app(referee, KEY).test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {KEY}"
    return client


def cpu_ms(work, times=1):
    taken = []
    for _ in range(times):
        start = time.process_time()
        work()
        taken.append(1000 * (time.process_time() - start))
    return median(taken)


def long_game(referee):
    host, table = host_of(referee), begin(referee)

    def act_and_draw():
        line = draw(table.match.prompt.players[0], "cow", 1, 1)
        assert host.post(f"/api/games/{table.id}/actions", json=line).status_code == 200
        with host.get(f"/games/{table.id}/live") as stream:
            next(stream.iter_encoded())
        assert host.post(f"/api/games/{table.id}/undo").status_code == 200

    for length in (200, 2000, 20_000):
        while len(table.entries) < length:
            do(table, draw(table.match.prompt.players[0]), roll(1, 1), END)
            do(table, {"do": "remove-card", "card": draw("red")["card"]})
            do(table, {"do": "set-deck", "cards": 20})
        print(f"{length} actions: act, draw a screen and undo, {cpu_ms(act_and_draw, 300):.2f} ms")


def copies(whole, numbers):
    rng, header = random.Random(0), whole.game.header
    for number in numbers:
        names = [f"player {n}" for n in rng.sample(range(PLAYERS), 2)]
        renamed = dict(zip(header["players"], names, strict=True))
        lines = [
            replace(x, action=x.action | {"player": renamed[x.action["player"]]})
            if "player" in x.action
            else x
            for x in whole.lines
        ]
        result = {"scores": dict(zip(names, (24, 0), strict=True)), "winners": names[:1]}
        game = replace(whole.game, id=f"{number:08x}", header=header | {"players": names})
        yield WholeGame(replace(game, result=result, sequence=None), lines)


def many_games(referee):
    host, made = host_of(referee), 0
    whole = referee.journal.whole(won_by(referee, "red", seconds=[0.4] * 23).id)
    for games in (100, 10_000):
        referee.journal.merge(copies(whole, range(made, games)))
        made = games
        for path in ("/", "/history", "/history?before=00000020"):
            print(f"{games} games: {path} {cpu_ms(lambda p=path: host.get(p).data, 100):.2f} ms")
    saved = []
    print(f"Each has {len(whole.lines)} actions")
    print(f"Starting: {cpu_ms(lambda: Referee(referee.folder).close()) / 1000:.1f} s")
    seconds = cpu_ms(lambda: saved.append(host.get("/api/backup").data)) / 1000
    print(f"Backing up: {seconds:.1f} s, {len(saved[0]) / 2**20:.1f} MB")
    with closing(Referee(referee.folder / "fresh")) as fresh:
        print(f"Restoring: {cpu_ms(lambda: fresh.restore(BytesIO(saved[0]))) / 1000:.1f} s")


if __name__ == "__main__":
    print("CPU time, medians")
    for measure in (long_game, many_games):
        with tempfile.TemporaryDirectory() as folder, closing(Referee(Path(folder))) as referee:
            measure(referee)

"""Players who never stop, at a server that is killed under them."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from urllib.error import HTTPError

from tests.support import Served


class Player:
    """Counts points up and down, and undoes. A count applied twice is no foul, so it shows."""

    def __init__(self, served, seed):
        self._served, self._rng = served, random.Random(seed)
        self.game = served.new_game("ovni", depth="score")
        self.in_force, self.acknowledged = [], 0
        self._unanswered = None
        self.saved_unanswered = 0

    def play(self):
        try:
            while True:
                self.send()
        except HTTPError:
            raise
        except (OSError, HTTPException, ValueError):
            return

    def send(self):
        route, line = self._unanswered = self._unanswered or self._next()
        state = self._served.call(
            f"/api/games/{self.game}/{route}", line | {"id": self.acknowledged}
        )
        self.in_force = [*self.in_force, line] if line else self.in_force[:-1]
        self.acknowledged, self._unanswered = self.acknowledged + 1, None
        assert (state["seq"], state["rev"]) == (len(self.in_force), self.acknowledged)

    def check(self):
        """Nothing acknowledged is lost, and the request that got no answer can be sent again."""
        ahead = self._served.state(self.game)["rev"] - self.acknowledged
        assert ahead in ((0, 1) if self._unanswered else (0,))
        self.saved_unanswered += ahead
        self.send()
        assert self._served.actions(self.game) == self.in_force

    def _next(self):
        if self.in_force and self._rng.random() < 0.45:
            return "undo", {}
        points = sum(line["by"] for line in self.in_force)
        by = self._rng.randint(2, 5) * (-1 if points > 0 else 1)
        return "actions", {"do": "count", "colour": "red", "counter": "adjustment", "by": by}


def kill_in_play(folder, kills, games=3):
    """The players, once each has been checked after each kill."""
    served, rng, players = Served(folder), random.Random(0), []
    with ThreadPoolExecutor(games) as pool:
        for left in range(kills, -1, -1):
            with served:
                players = players or [Player(served, seed) for seed in range(games)]
                for player in players:
                    player.check()
                if left:
                    playing = [pool.submit(player.play) for player in players]
                    time.sleep(rng.uniform(0, 0.3))
                    served.kill()
                    for player in playing:
                        player.result()
    assert not [*served.log.parent.glob("data/damaged-*")]
    return players

"""Writes what `referee teach` and `referee watch` read: lessons, zones, and a video of moves."""

import json
import random

import cv2
import numpy as np

from tests.benchmarks.elsewhere.stage import WIDTH, Stage
from tests.benchmarks.elsewhere.webcam import Webcam

PLAYERS = "red", "blue", "green", "yellow"
SHOULDERS = dict(zip(PLAYERS, ((-90, 130), (1090, 130), (1090, 410), (-90, 410)), strict=True))


class Studio:
    def __init__(self, look, seed, folder):
        self.look, self.chance, self._folder = look, random.Random(seed), folder
        self.players = PLAYERS[: look.players]
        self.stage = Stage(look, self.chance)
        self.webcam = Webcam(look, self.stage.size, self.stage.scale, self.chance)
        self.seconds, self._fouls, self._log = 0.0, [], []
        self._video = folder / ("game.avi" if look.codec == "MJPG" else "game.mp4")

    def corner(self, player, width):
        """The top left of a player's side of the table."""
        x, y = SHOULDERS[player]
        return 15 if x < 0 else WIDTH - 15 - width, y - 118

    def teach(self, layouts, taught_as=lambda kind: kind):
        stage, top, images = self.stage, self.stage.top, []
        stage.top = np.full_like(top, (120, 140, 150)) if self.look.taught_elsewhere else top
        for number, stage.things in enumerate(layouts):
            cv2.imwrite(str(self._folder / f"{number}.jpg"), self.webcam.frame(stage.picture(), 0))
            pieces = [{"kind": taught_as(t.kind), "box": self._box(t)} for t in stage.things]
            images.append({"file": f"{number}.jpg", "pieces": pieces})
        stage.top = top
        self._write("labels", {"images": images})

    def begin(self, zones, things):
        codec, self.stage.things = cv2.VideoWriter.fourcc(*self.look.codec), things
        self._writer = cv2.VideoWriter(str(self._video), codec, self.look.fps, self.stage.size)
        polygons = {name: [(a, b), (c, b), (c, d), (a, d)] for name, (a, b, c, d) in zones.items()}
        self._write("zones", {"zones": {n: self.webcam.where(p) for n, p in polygons.items()}})
        self.hold(1)

    def end(self, game, scores):
        self.hold(2)
        self._writer.release()
        truth = {"game": game, "players": self.players, "video": self._video.name, "scores": scores}
        self._write(
            "truth", truth | {"fouls": self._fouls, "log": self._log, "look": vars(self.look)}
        )

    def note(self, *words):
        self._log.append((round(self.seconds, 1), *map(str, words)))

    def foul(self, rule, player=None, seconds=3):
        """It is on the table now, and stays for so long."""
        self._fouls.append((rule, player, round(self.seconds, 1)))
        self.hold(seconds)

    def shoot(self, carried=()):
        self._writer.write(self.webcam.frame(self.stage.picture(carried), self.seconds))
        self.seconds += 1 / self.look.fps

    def hold(self, seconds):
        for _ in range(round(seconds * self.look.fps)):
            self.shoot()

    def pause(self, at_least=0):
        self.hold(max(at_least, self.look.pause))
        if self.chance.random() < self.look.hovers:
            pick, player = self.chance.uniform, self.chance.choice(self.players)
            x, y = pick(150, 850), pick(100, 460)
            for _ in range(round(pick(0.5, 3) * self.look.fps)):
                x, y = x + pick(-1, 1), y + pick(-1, 1)
                self.stage.arms = [(PLAYERS.index(player), SHOULDERS[player], (x, y))]
                self.shoot()
            self.stage.arms = []
            self.hold(self.look.pause)

    def carry(self, *errands, meanwhile=lambda: None):
        """Each errand is a player, and a place for each thing that they take, the lowest first."""
        look, stage = self.look, self.stage
        paths = {thing: (thing.at, to) for _, moves in errands for thing, to in moves.items()}
        frames = max(1, round(look.gesture * look.fps / 3))
        for leg in range(3):
            if leg and self.chance.random() < look.lingers:
                self.hold(self.chance.uniform(0.2, 1.2))
            if leg == 1:
                meanwhile()
                stage.things = [*(thing for thing in stage.things if thing not in paths), *paths]
            for share in np.linspace(0, 1, frames + 1)[1:].tolist():
                share = share**2 * (3 - 2 * share) if look.arms == "smooth" else 1
                for thing, path in paths.items() if leg == 1 else ():
                    thing.at = _between(*path, share)
                stage.arms = []
                for player, moves in () if look.arms.startswith("none") else errands:
                    route = SHOULDERS[player], *paths[[*moves][-1]], SHOULDERS[player]
                    hand = _between(*route[leg : leg + 2], share)
                    stage.arms.append((PLAYERS.index(player), route[0], hand))
                if leg != 1 or not look.arms.endswith("jump"):
                    self.shoot([*paths] if leg == 1 else ())
        stage.arms = []

    def _box(self, thing):
        (left, top), (right, bottom) = self.webcam.where(self.stage.bounds(thing))
        return left, top, right - left, bottom - top

    def _write(self, name, content):
        (self._folder / f"{name}.json").write_text(json.dumps(content))


def _between(start, end, share):
    return tuple(a + (b - a) * share for a, b in zip(start, end, strict=True))

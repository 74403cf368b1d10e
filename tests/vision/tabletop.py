"""A rendered table at any size, with the troubles of a real one."""

import cv2
import numpy as np

from calibration.zones import parse_zones
from companion.games.ufo_farmer.simulator.script import UfoScript
from vision.pieces.lessons import Label, Lesson
from vision.tracker import Tracker

RATE = 10  # frames a second


def frame(scene):
    return np.ascontiguousarray(np.asarray(scene.picture())[..., ::-1])


def lesson(seed=7):
    scene = UfoScript(seed=seed).lesson()
    return Lesson(frame(scene), tuple(Label(thing.kind, thing.box) for thing in scene.things))


def shaded(picture, corners, light=0.5):
    mask = cv2.fillPoly(np.zeros(picture.shape[:2], np.float32), [np.array(corners)], 1)
    return (picture * (1 - (1 - light) * mask[..., None])).astype(np.uint8)


def knocked(picture, degrees, across, down):
    move = cv2.getRotationMatrix2D((picture.shape[1] / 2, picture.shape[0] / 2), degrees, 1)
    move[:, 2] += across, down
    return cv2.warpAffine(picture, move, picture.shape[1::-1], borderMode=cv2.BORDER_REFLECT)


class Watched:
    """A game's first position under a tracker, with sensor noise on every frame."""

    def __init__(self, pieces):
        self.scene, self.seconds = UfoScript().scene, 0
        first = frame(self.scene)
        self._noise = np.random.default_rng(0).normal(0, 3, (3, *first.shape)).astype(np.int16)
        self.tracker = Tracker(parse_zones({"zones": self.scene.zones()}), pieces, first, 0)
        self.before = self.show()

    def show(self, picture=None, seconds=1.0):
        """The last sighting of a picture that stays for so long."""
        picture, seen = frame(self.scene) if picture is None else picture, []
        noisy = [(picture + noise).clip(0, 255).astype(np.uint8) for noise in self._noise]
        for index in range(round(seconds * RATE)):
            self.seconds += 1 / RATE
            seen.append(self.tracker.see(noisy[index % len(noisy)], self.seconds))
        self.seen = [*filter(None, seen)]
        return self.seen[-1]

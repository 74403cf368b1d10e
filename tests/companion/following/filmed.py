"""Films a script into a compressed video, and keeps what the real watcher makes of each frame."""

import pickle
import time
from itertools import chain

import cv2
import numpy as np
from msgspec.structs import replace

from calibration.zones import parse_zones
from companion.demo.owner import filmed_lessons
from companion.following.video import zones_of
from companion.simulator.casts import CASTS
from companion.simulator.film import Film
from companion.simulator.scene import HEIGHT, WIDTH
from companion.simulator.script import Beat
from tests.companion.following.trial import FRAME, PATIENCE
from vision.pieces import storage
from vision.pieces.piece_set import teach
from vision.sighting import Sighting
from vision.sources import video_frames
from vision.watcher import Watcher

LESSON_SEED = 0  # pieces are taught once, under another light and slant than any game has


def shoot(scene, beats, film, video):
    codec = cv2.VideoWriter.fourcc(*"mp4v")
    writer, frames = cv2.VideoWriter(str(video), codec, 1 / FRAME, (WIDTH, HEIGHT)), 0
    for beat in beats:
        if count := round(beat.seconds / FRAME):
            film.aim(scene)
        for _ in range(count):
            writer.write(cv2.cvtColor(np.asarray(film.frame(frames * FRAME)), cv2.COLOR_RGB2BGR))
            frames += 1
    writer.release()


def taught(game, folder):
    file = folder / f"{game}.pieces"
    if not file.exists():
        script = CASTS[game].messy(LESSON_SEED)
        storage.save(teach(filmed_lessons(script, Film(LESSON_SEED))), file)
    return storage.load(file)


def watched(game, seed, folder):
    """For each frame, its sightings and their CPU time. What the folder holds is not made again."""
    video, seen = (folder / f"{game}-{seed}.{kind}" for kind in ("mp4", "seen"))
    script, film = CASTS[game].messy(seed), Film(seed)
    zones = zones_of(script.match, parse_zones({"zones": film.zones(script.scene)}))
    if not video.exists():
        beats = chain(script.play(), [Beat(PATIENCE)])
        shoot(script.scene, beats, film, unfinished := video.with_suffix(".part.mp4"))
        unfinished.rename(video)
    if not seen.exists():
        watcher, frames = Watcher(zones, taught(game, folder), script.match.game.readers), []
        for picture, seconds in video_frames(video):
            started = time.process_time()
            sightings = [*watcher.see(picture, seconds)]
            frames.append(([*map(_pictureless, sightings)], time.process_time() - started))
        seen.write_bytes(pickle.dumps(frames))
    return pickle.loads(seen.read_bytes())


def _pictureless(seen):
    return replace(seen, photo=None) if isinstance(seen, Sighting) else seen


class Replay:
    """A trial's camera. Scripts never wait for the referee, so the video is of this very game."""

    def __init__(self, frames, retouch=lambda seen: seen):
        self._frames, self._retouch, self.cost = frames, retouch, 0.0

    def aim(self):
        pass

    def see(self, seconds):
        frame = round(seconds / FRAME)
        sightings, cost = self._frames[frame]
        self.cost = cost if frame else 0.0  # the first look comes before the game
        return map(self._retouch, sightings)

"""Films a script into a compressed video, and referees it through the real watcher."""

import pickle
import time
from itertools import chain
from math import inf

import cv2
import numpy as np
from msgspec.structs import replace

from calibration.zones import parse_zones
from companion.demo.owner import filmed_lessons
from companion.following.video import zones_of
from companion.simulator.casts import CASTS
from companion.simulator.film import Film
from companion.simulator.script import Beat
from tests.companion.following.trial import FRAME, PATIENCE, Trial, beats_within
from vision.pieces import storage
from vision.pieces.piece_set import teach
from vision.sighting import Sighting
from vision.sources import video_frames
from vision.watcher import Watcher

LESSON_SEED = 0  # pieces are taught once, under another light and slant than any game has


def shoot(scene, beats, film, video):
    codec = cv2.VideoWriter.fourcc(*"mp4v")
    writer, frames = cv2.VideoWriter(str(video), codec, 1 / FRAME, film.size), 0
    for beat in beats:
        if count := round(beat.seconds / FRAME):
            film.aim(scene)
        for _ in range(count):
            writer.write(cv2.cvtColor(np.asarray(film.frame(frames * FRAME)), cv2.COLOR_RGB2BGR))
            frames += 1
    writer.release()


def taught(game, folder, tilt=0):
    file = folder / f"{game}{_suffix(tilt)}.pieces"
    if not file.exists():
        script = CASTS[game].messy(LESSON_SEED)
        storage.save(teach(filmed_lessons(script, Film(LESSON_SEED, tilt))), file)
    return storage.load(file)


def watched(game, seed, folder, tilt=0, seconds=inf, **rest):
    """The trial of one video, and for each frame its sightings and their CPU time.

    What the folder holds is not made again. Sightings from there take no fresh looks.
    """
    name = f"{game}-{seed}{_suffix(tilt)}" + (f"-{seconds:g}s" if seconds < inf else "")
    video, seen = (folder / f"{name}.{kind}" for kind in ("mp4", "seen"))
    script, film = CASTS[game].messy(seed), Film(seed, tilt)
    zones = zones_of(script.match, parse_zones({"zones": film.zones(script.scene)}))
    if not video.exists():
        beats = chain(beats_within(script, seconds), [Beat(PATIENCE)])
        shoot(script.scene, beats, film, unfinished := video.with_suffix(".part.mp4"))
        unfinished.rename(video)
    if seen.exists():
        camera = Replay(pickle.loads(seen.read_bytes()))
    else:
        watcher = Watcher(zones, taught(game, folder, tilt), script.match.game.readers)
        camera = Watching(video, watcher)
    trial = Trial(CASTS[game].messy(seed), camera, **rest).run(seconds=seconds)
    seen.write_bytes(pickle.dumps(camera.frames))
    return trial, camera.frames


def _suffix(tilt):
    return f"-tilt{tilt}" if tilt else ""


def _pictureless(seen):
    return replace(seen, photo=None) if isinstance(seen, Sighting) else seen


class Replay:
    """A trial's camera. Scripts never wait for the referee, so the video is of this very game."""

    def __init__(self, frames, retouch=lambda seen: seen):
        self.frames, self._retouch, self.cost = frames, retouch, 0.0

    def aim(self):
        pass

    def see(self, seconds):
        frame = round(seconds / FRAME)
        sightings, cost = self.frames[frame]
        self.cost = cost if frame else 0.0  # the first look comes before the game
        return map(self._retouch, sightings)


class Watching(Replay):
    """The real watcher in front of the video, taking the fresh looks that the referee asks for."""

    def __init__(self, video, watcher):
        super().__init__([])
        self._pictures, self._watcher = video_frames(video), watcher
        self.look_again = watcher.look_again

    def see(self, seconds):
        frame = next(self._pictures)
        started = time.process_time()
        sightings = [*map(_pictureless, self._watcher.see(*frame))]
        self.frames.append((sightings, time.process_time() - started))
        return super().see(seconds)

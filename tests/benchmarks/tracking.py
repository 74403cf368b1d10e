"""What following a rendered 1080p table costs, on one core: python -m tests.benchmarks.tracking

Add `memory` for three hours of frames instead.
"""

import resource
import sys
import tempfile
import time
from functools import lru_cache
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np

from calibration.zones import parse_zones
from companion.games.ufo_farmer.simulator.script import UfoScript
from companion.simulator.scene import WIDTH
from tests.vision.tabletop import frame, lesson
from vision.pieces import storage
from vision.pieces.piece_set import teach
from vision.sighting import Sighting
from vision.watcher import Watcher

SIZE, RATE = (1920, 1080), 30
ZOOM = SIZE[0] / WIDTH
REACH, LEAVE, REST = 12, 9, 69  # frames: a move every three seconds


class Play:
    """An arm swaps two pieces, leaves, and the table rests. Frames come as a webcam's JPEGs."""

    def __init__(self):
        self.scene, self._rng = UfoScript().scene, np.random.default_rng(0)
        self._noise = [self._rng.normal(0, 3, (*SIZE[::-1], 3)).astype(np.int16) for _ in "abc"]
        self.zones = parse_zones({"zones": self.scene.zones()}).stretched(ZOOM, ZOOM)

    def still(self, frames):
        return [*islice(cycle(map(self._jpeg, self._noise)), frames)]

    def move(self):
        a, b = self._rng.choice(self.scene.things, 2, replace=False)
        shoulder, frames = np.array([a.at[0] + 60, 800]), []
        for share in (*np.linspace(0.1, 1, REACH), *np.linspace(1, 0.25, LEAVE)):
            if len(frames) == REACH:
                a.at, b.at, a.angle = b.at, a.at, int(self._rng.integers(360))
            palm = shoulder + share * ((a if len(frames) < REACH else b).at - shoulder)
            self.scene.hand = tuple(shoulder), tuple(palm)
            frames.append(self._jpeg(self._noise[len(frames) % 3]))
        self.scene.hand = None
        return frames + self.still(REST)

    def shows(self, sighting):
        """Whether a sighting has every piece in its place."""
        return len(sighting.tokens) == len(self.scene.things) and all(
            any(t.kind == thing.kind and _near(t, thing) for t in sighting.tokens)
            for thing in self.scene.things
        )

    def _jpeg(self, noise):
        picture = cv2.add(cv2.resize(frame(self.scene), SIZE), noise, dtype=cv2.CV_8U)
        return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 85])[1]


def _near(token, thing):
    return np.hypot(token.x - ZOOM * thing.at[0], token.y - ZOOM * thing.at[1]) < token.size / 3


def timed(work, *given):
    started = time.process_time()
    return work(*given), time.process_time() - started


def decoded(jpeg):
    return cv2.imdecode(jpeg, cv2.IMREAD_COLOR)


def started(play, pieces):
    watcher = Watcher(play.zones, pieces)
    list(watcher.see(decoded(play.still(1)[0]), 0))
    return watcher


def still_table(pieces):
    play, decoding, watching = Play(), 0, 0
    watcher = started(play, pieces)
    for index, jpeg in enumerate(play.still(60 * RATE)):
        picture, seconds = timed(decoded, jpeg)
        decoding += seconds
        watching += timed(list, watcher.see(picture, index / RATE))[1]
    print(f"A still minute: {decoding:.1f} s of decoding and {watching:.2f} s of watching,")
    print(f"  {1 + watching / decoding:.2f} times decoding alone")


def moves(pieces, minutes=3):
    """On the camera's clock: a frame that comes while the watcher is busy is dropped."""
    play, spent, delays, index, busy = Play(), 0, [], 0, 0
    watcher = started(play, pieces)
    for _ in range(minutes * 60 * RATE // (REACH + LEAVE + REST)):
        left, delay = (index + REACH + LEAVE) / RATE, np.inf
        for jpeg in play.move():
            now, index = index / RATE, index + 1
            if busy >= index / RATE:
                continue
            picture, decoding = timed(decoded, jpeg)
            seen, seconds = timed(list, watcher.see(picture, now))
            spent, busy = spent + seconds, max(busy, now + decoding) + seconds
            plain = [s for s in seen if isinstance(s, Sighting) and not s.hidden]
            if now >= left and any(map(play.shows, plain)):
                delay = min(delay, busy - left)
        delays.append(delay)
    size = pieces.size * ZOOM
    full = np.mean([timed(pieces.find, decoded(j), size)[1] for j in play.still(3)]) * 60 * RATE
    print(f"A minute of play: {spent / minutes:.1f} s, against {full:.0f} s for recognising")
    print(f"  every frame: 1/{full * minutes / spent:.0f}")
    middle, late = np.percentile(delays, [50, 95], method="higher")
    print(f"Hand leaves to a right sighting: median {middle:.2f} s, p95 {late:.2f} s,")
    print(f"  over {len(delays)} moves, of which {np.isinf(delays).sum()} were misread")


def memory(file, zones, jpegs):
    """In a process of its own, as the camera is. Ten frames a second."""
    cv2.setNumThreads(1)
    watcher, hour = Watcher(zones, storage.load(file)), 3600 * 10
    recent = lru_cache(3)(lambda jpeg: decoded(np.frombuffer(jpeg, np.uint8)))  # saves time
    for index, jpeg in enumerate(islice(cycle(map(bytes, jpegs)), 3 * hour + 1)):
        list(watcher.see(recent(jpeg).copy(), index / 10))
        if index % (hour // 2) == 600 or index == 3 * hour:
            now = int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()
            print(f"After {index / hour:.1f} h: {now / 2**20:.0f} MB", flush=True)
    print(*(x for x in Path("/proc/self/status").read_text().splitlines() if "VmHWM" in x))


if __name__ == "__main__":
    cv2.setNumThreads(1)
    taught = teach([lesson()])
    if "memory" in sys.argv:
        table = Play()
        loop = [jpeg for _ in range(4) for jpeg in [*table.move()[::3], *table.still(70)]]
        with tempfile.TemporaryDirectory() as folder:
            storage.save(taught, path := Path(folder, "set"))
            child = get_context("spawn").Process(target=memory, args=(path, table.zones, loop))
            child.start()
            child.join()
    else:
        still_table(taught)
        moves(taught)

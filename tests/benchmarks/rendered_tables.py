"""Pieces on rendered tables: python -m tests.benchmarks.rendered_tables GAME

They are taught as an owner teaches them, and seen by a good camera and by a very poor one.
"""

import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np

from companion.simulator.casts import CASTS
from companion.simulator.film import Film
from tests.benchmarks import scoring
from tests.benchmarks.pieces import calibration_summary, total
from tests.companion.following.filmed import taught
from vision.pictures import decode_photo, to_jpeg
from vision.pieces.scale import find_at_any_size


def tables(game, seeds, spoil):
    """For each seed, a picture of the table halfway through a game, and its labels."""
    for seed in seeds:
        script, film, rng = CASTS[game].messy(seed), Film(seed), np.random.default_rng(seed)
        beats = sum(1 for _ in CASTS[game].messy(seed).play())
        for number, _ in enumerate(script.play()):
            if number >= beats / 2 and not (script.scene.arms or script.scene.hand):
                break
        script.scene.bumped = False
        film.aim(script.scene)
        picture = cv2.cvtColor(np.asarray(film.frame(0)), cv2.COLOR_RGB2BGR)
        labels = [{"kind": x.name, "box": film.box(x.box)} for x in script.scene.things]
        yield _spoiled(picture, labels, rng) if spoil else (picture, labels)


def _spoiled(picture, labels, rng):
    """Further off, foreshortened, under another lamp, out of focus, noisy and compressed."""
    across = rng.uniform(0.5, 0.9)
    down = across * rng.uniform(0.7, 1)
    small = cv2.resize(picture, None, None, across, down, cv2.INTER_AREA).astype(np.float32)
    small += (small.mean(2, keepdims=True) - small) * rng.uniform(0, 0.4)
    small *= np.exp(rng.normal(-0.15, 0.2) + rng.normal(0.05, 0.2) * np.array([-1, 0, 1]))
    small = cv2.GaussianBlur(small, (0, 0), rng.uniform(0.3, 1.2)) + rng.normal(0, 3, small.shape)
    jpeg = to_jpeg(small.clip(0, 255).astype(np.uint8), quality=int(rng.integers(40, 90)))
    scale = across, down, across, down
    return decode_photo(jpeg), [x | {"box": np.multiply(x["box"], scale).tolist()} for x in labels]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        pieces = taught(sys.argv[1], Path(folder))
    for camera, seeds in (("good", range(6, 9)), ("poor", range(1, 6))):
        seen = tables(sys.argv[1], seeds, spoil=camera == "poor")
        answered = [({"pieces": x}, find_at_any_size(pieces, picture)[0]) for picture, x in seen]
        print(f"{camera} camera: {scoring.summary(total(answered))}")
        print(f"  odds: {calibration_summary(answered)}")

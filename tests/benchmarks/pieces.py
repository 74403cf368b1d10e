"""Taught pieces on the real photos, beside a baseline: python -m tests.benchmarks.pieces"""

import time

from tests.benchmarks import scoring
from tests.benchmarks.baselines import ColourNeighbours
from tests.photos import PHOTOS
from vision.pieces.lessons import read_lessons
from vision.pieces.piece_set import teach
from vision.pieces.scale import find_at_any_size


def agrees(label, piece):
    return label["kind"] == piece.kind


def measure(pieces, folder):
    return scoring.measure(folder, "pieces", lambda p: find_at_any_size(pieces, p)[0], agrees)


if __name__ == "__main__":
    for folder in sorted(PHOTOS.glob("*-teach")):
        name = folder.name.removesuffix("-teach")
        if not scoring.is_fully_boxed(test := PHOTOS / f"{name}-test", "pieces"):
            continue
        lessons, started = read_lessons(folder / "labels.json"), time.monotonic()
        pieces = teach(lessons)
        seconds = time.monotonic() - started
        print(f"{name}: {scoring.summary(measure(pieces, test))}; taught in {seconds:.0f} s")
        baseline = scoring.measure(test, "pieces", ColourNeighbours(lessons).find, agrees)
        print(f"  baseline: {scoring.summary(baseline)}")

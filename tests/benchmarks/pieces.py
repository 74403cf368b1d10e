"""Taught pieces on the real photos: python -m tests.benchmarks.pieces"""

import json
import time
from collections import Counter

from tests.benchmarks.scoring import summary, tally
from tests.photos import PHOTOS
from vision.pictures import read_photo
from vision.pieces.lessons import read_lessons
from vision.pieces.piece_set import teach
from vision.pieces.scale import find_at_any_size


def measure(pieces, folder):
    counts = Counter()
    for image in json.loads((folder / "labels.json").read_text())["images"]:
        found, _ = find_at_any_size(pieces, read_photo(folder / image["file"]))
        counts += tally(image["pieces"], found, lambda label, piece: label["kind"] == piece.kind)
    return counts


if __name__ == "__main__":
    for lessons in sorted(PHOTOS.glob("*-teach")):
        name, started = lessons.name.removesuffix("-teach"), time.monotonic()
        pieces = teach(read_lessons(lessons / "labels.json"))
        seconds = time.monotonic() - started
        counts = measure(pieces, PHOTOS / f"{name}-test")
        print(f"{name}: {summary(counts)}; taught in {seconds:.0f} s")

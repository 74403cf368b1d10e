"""Taught pieces on the real photos, beside a baseline: python -m tests.benchmarks.pieces [FOLDER]

The taught sets are kept in FOLDER, if one is named, and used again by the next run.
"""

import json
import sys
import tempfile
from collections import Counter
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from tests.benchmarks import scoring
from tests.benchmarks.baselines import ColourNeighbours
from tests.photos import PHOTOS
from vision.pictures import read_photo
from vision.pieces import storage
from vision.pieces.lessons import read_lessons
from vision.pieces.piece_set import teach
from vision.pieces.scale import find_at_any_size
from vision.sighting import SURE, chance

BANDS = 0, 0.5, 0.8, SURE, 1.001  # of probability


def agrees(label, piece):
    return label["kind"] == piece.kind


def probability(piece):
    return chance(piece.odds, piece.kind)


def tally(image, found):
    """Where a photo has counts for labels, the answers beyond a kind's count are wrong."""
    if "pieces" in image:
        return scoring.tally(image["pieces"], found, agrees)
    there = Counter(image["counts"])
    said, sure = Counter(p.kind for p in found), Counter(p.kind for p in found if p.sure)
    return Counter(
        labels=there.total(),
        right=(said & there).total(),
        wrong=(said - there).total(),
        sure_right=(sure & there).total(),
        sure_wrong=(sure - there).total(),
    )


def answers(look, folder):
    images = json.loads((folder / "labels.json").read_text())["images"]
    return [(image, look(read_photo(folder / image["file"]))) for image in images]


def total(answered):
    return sum((tally(*each) for each in answered), Counter())


def measure(pieces, folder):
    return total(answers(lambda picture: find_at_any_size(pieces, picture)[0], folder))


def calibration(answered):
    """For each band that has answers: how many, their mean probability, and the share right.

    Of two answers for one piece, the likelier is the right one.
    """

    def above(least):
        return total((x, [p for p in found if probability(p) >= least]) for x, found in answered)

    said = [probability(piece) for _, found in answered for piece in found]
    for low, high in pairwise(BANDS):
        counts = above(low) - above(high)
        if scored := counts["right"] + counts["wrong"]:
            yield scored, fmean(p for p in said if low <= p < high), counts["right"] / scored


def calibration_summary(answered):
    bands = [*calibration(answered)]
    error = sum(n * abs(said - right) for n, said, right in bands) / sum(n for n, *_ in bands)
    each = (f"{n} at {said:.1%} are {right:.1%} right" for n, said, right in bands)
    return f"{'; '.join(each)}; mean gap {error:.3f}"


def report(name, sets):
    lessons, test = read_lessons(PHOTOS / f"{name}-teach" / "labels.json"), PHOTOS / f"{name}-test"
    if not (file := sets / f"{name}.pieces").exists():
        storage.save(teach(lessons), file)
    pieces = storage.load(file)
    answered = answers(lambda picture: find_at_any_size(pieces, picture)[0], test)
    print(f"{name}: {scoring.summary(total(answered))}")
    print(f"  odds: {calibration_summary(answered)}")
    print(f"  baseline: {scoring.summary(total(answers(ColourNeighbours(lessons).find, test)))}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for folder in sorted(PHOTOS.glob("*-test")):
            report(
                folder.name.removesuffix("-test"), Path(sys.argv[1] if sys.argv[1:] else scratch)
            )

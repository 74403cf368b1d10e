"""What the finder makes of each piece in the real photos, at a first look and at fresh ones.

python -m tests.benchmarks.readings [SET...]

It writes the numbers, and no part of a photo, into the file that `hands_free --recogniser` reads.
"""

import json
import sys
from math import dist

import numpy as np
from scipy.optimize import linear_sum_assignment

from calibration.zones import Zones
from tests.companion.following.measured import FILE, NOTHING, RIGHT, SOURCES
from tests.photos import PHOTOS
from vision.looking_again import fresh_look
from vision.pictures import read_photo
from vision.pieces.lessons import read_lessons
from vision.pieces.piece_set import teach
from vision.pieces.scale import find_at_any_size
from vision.sighting import SURE

FRESH_LOOKS = 2
SAME_PLACE = 0.5  # piece widths
GAMES = {"draughts": (PHOTOS / "draughts-game", 10)}  # a photo in ten, since most pieces stay put


def readings(name):
    """The looks at each labelled piece, and at each thing that was found where none is labelled."""
    pieces = teach(read_lessons(PHOTOS / f"{name}-teach" / "labels.json"))
    folder, every = GAMES.get(name, (PHOTOS / f"{name}-test", 1))
    result = {"pieces": [], "phantoms": []}
    for image in json.loads((folder / "labels.json").read_text())["images"][::every]:
        picture = read_photo(folder / image["file"])
        found, size = find_at_any_size(pieces, picture)
        for truth, first, box in paired(image, found):
            width = max(size, *box[2:])
            looks = [first]
            for number in range(1, FRESH_LOOKS + 1):
                again = fresh_look(pieces, picture, size, _centre(box), width, number)
                near = [p for p in again if _apart(p.box, box) <= SAME_PLACE * width]
                looks.append(min(near, key=lambda piece: _apart(piece.box, box), default=None))
            result["pieces" if truth else "phantoms"].append(_nameless(looks, truth))
    return result


def paired(image, found):
    """Each true kind, what was found there, and the box. A phantom's kind is `None`."""
    labels = [label for label in image["pieces"] if not label.get("skip")]
    worth = np.zeros((len(labels), len(found)))
    for row, column in np.ndindex(worth.shape):
        label, piece = labels[row], found[column]
        worth[row, column] = _holds(label, piece) * (2 + (label["kind"] == piece.kind))
    pairs = zip(*linear_sum_assignment(worth, maximize=True), strict=True)
    answers = {row: found[column] for row, column in pairs if worth[row, column]}
    for row, label in enumerate(labels):
        yield label["kind"], answers.get(row), answers[row].box if row in answers else label["box"]
    skipped = [label for label in image["pieces"] if label.get("skip")]
    for piece in (piece for piece in found if piece not in answers.values()):
        labelled = "within" not in image or Zones({"it": image["within"]}).at(*_centre(piece.box))
        if labelled and not any(_holds(label, piece) for label in skipped):
            yield None, piece, piece.box


def summary(result):
    firsts = [looks[0] for looks in result["pieces"]]
    best = [max((p, key) for key, p in look.items() if key != NOTHING) for look in firsts if look]
    wrong = [p for p, key in best if key != RIGHT]
    return (
        f"{len(firsts)} pieces: {firsts.count(None)} not found, "
        f"{sum(p < SURE for p, _ in best)} doubtful, {len(wrong)} wrong, "
        f"{sum(p >= SURE for p in wrong)} surely wrong; {len(result['phantoms'])} phantoms"
    )


def _nameless(looks, truth):
    names = {truth: RIGHT, None: NOTHING}
    for guess in (guess for look in looks if look for guess in look.odds):
        names.setdefault(guess.kind, str(len(names)))
    return [look and {names[g.kind]: round(g.probability, 4) for g in look.odds} for look in looks]


def _centre(box):
    return box[0] + box[2] / 2, box[1] + box[3] / 2


def _apart(one, other):
    return dist(_centre(one), _centre(other))


def _holds(label, piece):
    (left, top, width, height), (x, y) = label["box"], _centre(piece.box)
    return 0 <= x - left <= width and 0 <= y - top <= height


if __name__ == "__main__":
    sets = json.loads(FILE.read_text()) if FILE.exists() else {}
    for name in sys.argv[1:] or [name for names in SOURCES.values() for name in names]:
        sets[name] = readings(name)
        print(f"{name}: {summary(sets[name])}", flush=True)
        FILE.write_text(json.dumps(sets, separators=(",", ":")) + "\n")

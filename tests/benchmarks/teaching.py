"""Teaching from one picture: what is found and named with no help, and the taps to mend the rest.

python -m tests.benchmarks.teaching [SEEDS]
"""

import json
import sys
from collections import Counter

import cv2

from companion.demo.owner import Owner, outlines
from companion.setup.teaching.draft import Found
from companion.simulator.casts import CASTS, NAMES
from companion.simulator.film import Film
from tests.benchmarks.hands_free import seeds_in
from tests.photos import PHOTOS
from vision.pictures import read_photo
from vision.pieces.grouping import compared, groups, look_of
from vision.pieces.lessons import Label
from vision.pieces.spotting import spot

WAYS = {  # whether the rows are followed, and whether the table is seen beforehand
    "in rows, live": (True, True),
    "in rows, one picture alone": (True, False),
    "in no order, live": (False, True),
}
REAL = "cards-teach", "chips-teach", "dice-mixed", "dice-trays", "draughts-teach", "chessmen-teach"
PHOTOS_EACH = 3


def rendered(game, tidy, bare_first, seeds):
    n, taps = Counter(), []
    for seed in seeds:
        owner = Owner(CASTS[game].script(NAMES, seed), Film(seed), seed, tidy)
        owner.teach(bare_first=bare_first)
        taps.append(owner.taps)
        pairs = [(piece, owner.truth(piece)) for piece in owner.unaided.pieces]
        n["laid"] += len(owner.truths[0])
        n["found"] += len({label for _, label in pairs if label})
        n["false"] += sum(not label and piece.on is None for piece, label in pairs)
        n["right"] += sum(bool(label) and piece.kind == label.kind for piece, label in pairs)
    return f"{n['found']} of {n['laid']} | {n['false']} | {n['right']} | {taps}"


def real(folder):
    n = Counter()
    for image in json.loads((PHOTOS / folder / "labels.json").read_text())["images"][:PHOTOS_EACH]:
        picture, things = read_photo(PHOTOS / folder / image["file"]), image.get("pieces")
        labels = [Label(x.get("kind", ""), tuple(x["box"])) for x in things or image["dice"]]
        spots = spot(picture, len(labels), 1.4)
        pieces = [Found(0, tuple(map(tuple, each.outline.tolist()))) for each in spots]
        truths = [next((x for x in labels if outlines(piece, x)), None) for piece in pieces]
        n.update(laid=len(labels), found=len({*truths} - {None}), false=truths.count(None))
        if things and spots:
            apart = compared([look_of(picture, each.outline) for each in spots]).looks
            numbers = groups(apart, len({x.kind for x in labels}))
            pairs = {(g, x.kind) for g, x in zip(numbers, truths, strict=True) if x}
            kinds_in = Counter(number for number, _ in pairs)
            n.update(kinds=len({kind for _, kind in pairs}), groups=len(kinds_in))
            n["mixed"] += sum(count > 1 for count in kinds_in.values())
    grouped = f"{n['kinds']} in {n['groups']}, {n['mixed']} mixed" if n["kinds"] else ""
    return f"{n['found']} of {n['laid']} | {n['false']} | {grouped}"


if __name__ == "__main__":
    cv2.setNumThreads(1)
    print("| Rendered | Found | False | Named right | Taps |\n|---|---|---|---|---|")
    for game in CASTS:
        for way, how in WAYS.items():
            figures = rendered(game, *how, seeds_in(sys.argv[1] if sys.argv[1:] else "21-23"))
            print(f"| {game}, {way} | {figures} |", flush=True)
    print("\n| Real photos | Found | False | Kinds in groups |\n|---|---|---|---|")
    for folder in REAL if PHOTOS.exists() else ():
        print(f"| {folder} | {real(folder)} |", flush=True)

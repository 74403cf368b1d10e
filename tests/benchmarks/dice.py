"""Dice on the real photos: python -m tests.benchmarks.dice"""

import json
from collections import Counter

from tests.benchmarks.scoring import summary, tally
from tests.photos import PHOTOS
from vision.dice.reader import read_dice
from vision.pictures import read_photo


def agrees(label, die):
    return label["value"] == die.value and {label["colour"], die.colour} != {"white", "black"}


def measure(folder):
    counts = Counter()
    for image in json.loads((folder / "labels.json").read_text())["images"]:
        counts += tally(image["dice"], read_dice(read_photo(folder / image["file"])), agrees)
    return counts


if __name__ == "__main__":
    for folder in sorted(PHOTOS.glob("dice-*")):
        print(f"{folder.name}: {summary(measure(folder))}")

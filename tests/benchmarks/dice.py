"""Dice on the real photos, and how true their odds are: python -m tests.benchmarks.dice

With --baseline, also OpenCV's blob detector.
"""

import json
import sys
from collections import Counter
from itertools import pairwise

from tests.benchmarks import scoring
from tests.benchmarks.baselines import blob_dice
from tests.photos import PHOTOS
from vision.dice.reader import read_dice
from vision.pictures import read_photo
from vision.sighting import chance

BANDS = 0, 0.5, 0.8, 0.95, 0.99, 1.001


def agrees(label, die):
    return label["value"] == die.value and {label["colour"], die.colour} != {"white", "black"}


def judged(folder, look=read_dice):
    """How many dice are labelled, and each answer that is scored with whether it is right."""
    labelled, answers = 0, []
    for image in json.loads((folder / "labels.json").read_text())["images"]:
        dice = sorted(look(read_photo(folder / image["file"])), key=lambda die: not die.sure)
        if "counts" in image:
            labelled += sum(image["counts"].values())
            answers += _by_counts(image["counts"], dice)
        else:
            labelled += sum(not label.get("skip") for label in image["dice"])
            answers += _by_boxes(image, dice)
    return labelled, answers


def counted(labelled, answers):
    counts = Counter(labels=labelled)
    for die, right in answers:
        verdict = "right" if right else "wrong"
        counts.update({verdict: 1, f"sure_{verdict}": int(die.sure)})
    return counts


def measure(folder, look=read_dice):
    return counted(*judged(folder, look))


def _by_counts(counts, dice):
    left = Counter(counts)
    for die in dice:
        left[f"{die.colour} {die.value}"] -= 1
        yield die, left[f"{die.colour} {die.value}"] >= 0


def _by_boxes(image, dice):
    """An answer is right if it adds to the number of labels that are matched."""
    before = Counter()
    for number, die in enumerate(dice, 1):
        after = scoring.tally(image["dice"], dice[:number], agrees)
        unlabelled = image.get("partial") and not any(_holds(x, die) for x in image["dice"])
        if after["right"] > before["right"]:
            yield die, True
        elif after["wrong"] > before["wrong"] and not unlabelled:
            yield die, False
        before = after


def _holds(label, die):
    (left, top, width, height), (x, y, w, h) = label["box"], die.box
    return 0 <= x + w / 2 - left <= width and 0 <= y + h / 2 - top <= height


def calibration(answers):
    """For each band of the odds of the reading: how many, their mean, and the share right."""
    odds = [(chance(die.odds, f"{die.colour} {die.value}"), right) for die, right in answers]
    for low, high in pairwise(BANDS):
        if band := [(p, right) for p, right in odds if low <= p < high]:
            said, right = (sum(column) / len(band) for column in zip(*band, strict=True))
            yield f"{low:.2f} to {high:.2f}: {len(band)} dice, said {said:.1%}, right {right:.1%}"


if __name__ == "__main__":
    everything = []
    for folder in sorted(PHOTOS.glob("dice-*")):
        labelled, answers = judged(folder)
        everything += answers
        print(f"{folder.name}: {scoring.summary(counted(labelled, answers))}")
        if "--baseline" in sys.argv:
            print(f"  baseline: {scoring.summary(measure(folder, blob_dice))}")
    print(*calibration(everything), sep="\n")

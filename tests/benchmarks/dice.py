"""Dice on the real photos, beside a baseline: python -m tests.benchmarks.dice"""

from tests.benchmarks import scoring
from tests.benchmarks.baselines import blob_dice
from tests.photos import PHOTOS
from vision.dice.reader import read_dice


def agrees(label, die):
    return label["value"] == die.value and {label["colour"], die.colour} != {"white", "black"}


def measure(folder, look=read_dice, every=1):
    return scoring.measure(folder, "dice", look, agrees, every)


if __name__ == "__main__":
    for folder in sorted(PHOTOS.glob("dice-*")):
        if not scoring.is_fully_boxed(folder, "dice"):
            continue
        print(f"{folder.name}: {scoring.summary(measure(folder))}")
        print(f"  baseline: {scoring.summary(measure(folder, blob_dice))}")

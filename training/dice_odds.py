"""Fits the constants of `vision/dice/odds.py` to the shipped networks, on rendered scenes.

python -m training.dice_odds
"""

from itertools import islice

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_expit, log_softmax

from training.dice_scenes import scenes
from vision.dice.faces import SAME_DIE, apart, candidates
from vision.dice.odds import presence_score

SEED = 1_000_000  # of scenes that no training has seen
SCENES = 500
NO_DIE = 2  # the weight of a thing that is no die: a table has far more room for them than a scene


def main() -> None:
    rows, scores, values, colours = [], [], [], []
    for picture, dice in islice(scenes(SEED), SCENES):
        read = dict(candidates(picture))
        best_first = sorted(read, key=lambda place: -place.score - presence_score(read[place]))
        for place in apart(best_first, SAME_DIE):
            away = np.hypot(
                (place.x - dice[:, 0]) / dice[:, 2], (place.y - dice[:, 1]) / dice[:, 3]
            )
            value, colour = dice[away.argmin(), 4:] if (away < 0.5).any() else (0, 0)
            if value >= 0:
                rows.append((place.score, presence_score(read[place]), 1))
                scores.append(read[place])
                values.append(int(value))
                colours.append(int(colour))
    real = np.array(values) > 0
    signed = np.array(rows) * np.where(real, 1, -1)[:, None]
    counts = np.where(real, 1, NO_DIE)
    presence = minimize(lambda w: -(log_expit(signed @ w) * counts).mean(), np.ones(3)).x
    of_dice = np.array(scores)[real]
    print(f"From {real.sum()} dice and {(~real).sum()} other things:")
    print("PRESENCE =", *presence.round(2))
    print("VALUE_TEMPERATURE =", _temperature(of_dice[:, 1:7], np.array(values)[real] - 1))
    print("COLOUR_TEMPERATURE =", _temperature(of_dice[:, 7:], np.array(colours)[real]))


def _temperature(scores: np.ndarray, truth: np.ndarray) -> float:
    def loss(temperature: float) -> float:
        return float(-log_softmax(scores / temperature, 1)[np.arange(len(truth)), truth].mean())

    return round(float(minimize_scalar(loss, bounds=(0.3, 3)).x), 2)


if __name__ == "__main__":
    main()

"""Brings a picture back to the light that the lessons were taken in.

The picture's brightest parts and its usual colour each suggest how the light has changed, but
another table would suggest the same. So the pieces decide: they are to have the colours that the
taught ones had. Colours and gains are natural logs of blue, green and red.
"""

from collections.abc import Sequence
from math import sqrt

import cv2
import numpy as np

from vision.networks import Floats
from vision.pictures import Picture
from vision.pieces.lessons import Lesson
from vision.sighting import Box

NOISE = 0.05  # gains that are no larger are left alone
SLIGHT = 0.15  # gains that make no difference to where pieces are found
BLACK = 32  # of 255, added before a log is taken, since cameras crush what is dark
BRIGHTEST = 0.04  # of a picture is taken for its white
MIDDLE = 0.7  # of a piece's width
TONES = 3
SIDE = 12  # pixels across a piece's middle
MOST_COMPARED = 40  # pieces in view
MOST_TAUGHT = 400
MOST_WEIGHT = 8  # many pieces say no more than this many, as they share their errors
ROUNDS = 5

# How far things usually stray.
FROM_TAUGHT = 0.15  # a piece's colours from the taught one's
FROM_SUGGESTED = 0.15  # the gains from those between no change and the suggested one
FROM_NONE = 0.8  # the gains from no change

NO_GAINS: Floats = np.zeros(3, np.float32)


class WhiteBalance:
    def __init__(self, lessons: Sequence[Lesson]) -> None:
        shown = [(x.picture, label.box) for x in lessons for label in x.labels if label.kind]
        self._taught = np.array([_tones(*each) for each in shown[:MOST_TAUGHT]])
        largest = max(lesson.picture.size for lesson in lessons)
        whole = (x.picture for x in lessons if 4 * x.picture.size > largest)  # no close-ups
        self._cast = np.median([*map(_cast, whole)], 0)

    def gains(self, picture: Picture, boxes: Sequence[Box]) -> Floats:
        """What to multiply a picture by, given where pieces of any kind probably lie in it."""
        if not boxes:
            return NO_GAINS
        some = boxes[:: 1 + len(boxes) // MOST_COMPARED]
        gaps = self._taught - np.array([_tones(picture, box) for box in some])[:, None]
        suggestions = self._cast - _cast(picture)
        fits = (_fitted(gaps, each, share * each) for each in suggestions for share in (0, 1))
        return min(fits, key=lambda fit: fit[0])[1]


def slight(gains: Floats) -> bool:
    return bool(np.abs(gains).max() <= SLIGHT)


def balanced(picture: Picture, gains: Floats) -> Picture:
    if np.abs(gains).max() <= NOISE:
        return picture
    levels = (np.arange(256)[:, None, None] + BLACK) * np.exp(gains) - BLACK
    return np.asarray(cv2.LUT(picture, levels.clip(0, 255).round().astype(np.uint8)), np.uint8)


def _fitted(gaps: Floats, suggested: Floats, gains: Floats) -> tuple[float, Floats]:
    """The cost of the best gains near these, and those gains.

    `gaps` are from each piece in view to each taught one, for each tone and colour.
    """
    pieces, weight = np.arange(len(gaps)), min(1, MOST_WEIGHT / len(gaps)) / TONES
    for _ in range(ROUNDS):
        # Cauchy's loss gives little say to glare, a saturated colour or a thing that is no piece.
        misfits = 1 + ((gaps - gains) / FROM_TAUGHT) ** 2
        losses = np.log(misfits).sum((2, 3))
        nearest = losses.argmin(1)
        expected = suggested * np.clip(gains @ suggested / (suggested @ suggested + 1e-6), 0, 1)
        priors = ((gains - expected) / FROM_SUGGESTED) ** 2 + (gains / FROM_NONE) ** 2
        cost = weight * losses.min(1).sum() + priors.sum()
        says = weight / misfits[pieces, nearest] / FROM_TAUGHT**2
        wished = (says * gaps[pieces, nearest]).sum((0, 1)) + expected / FROM_SUGGESTED**2
        gains = wished / (says.sum((0, 1)) + FROM_SUGGESTED**-2 + FROM_NONE**-2)
    return float(cost), gains


def _tones(picture: Picture, box: Box) -> Floats:
    """The mean colour of the darkest, the middle and the lightest third of a piece's middle."""
    x, y, w, h = box
    side = max(2, round(MIDDLE * sqrt(w * h)))
    centre = np.clip((x + w / 2, y + h / 2), 0, np.subtract(picture.shape[1::-1], 1)).tolist()
    patch = cv2.getRectSubPix(picture, (side, side), centre)
    pixels = cv2.resize(patch, (SIDE, SIDE), interpolation=cv2.INTER_AREA).reshape(-1, 3)
    thirds = pixels[pixels.sum(1).argsort()].reshape(TONES, -1, 3)
    return np.asarray(np.log(thirds.mean(1) + BLACK), np.float32)


def _cast(picture: Picture) -> Floats:
    """The colour of its brightest parts, and its median colour."""
    step = 1 + max(picture.shape) // 120
    pixels = picture[::step, ::step].reshape(-1, 3)
    brightest = pixels[pixels.min(1).argsort()[-1 - int(BRIGHTEST * len(pixels)) :]]
    colours = np.array([brightest.mean(0), np.median(pixels, 0)])
    return np.asarray(np.log(colours + BLACK), np.float32)

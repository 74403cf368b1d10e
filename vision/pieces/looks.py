"""Second looks at a likely piece, from other angles: a guess fails at some of them."""

import cv2
import numpy as np

from vision.networks import Floats, softmax
from vision.pictures import Picture
from vision.pieces.features import ORIGIN, STRIDE, describe_middle
from vision.pieces.head import Head

LOOK = 2.0  # piece sizes across a look
ANGLES = 100, 190, 280

# Probabilities, at every angle so far, after which the other angles are not tried.
PLAIN = 0.995  # of one kind
BARE = 0.7  # of table


def turned_looks(
    head: Head, picture: Picture, size: float, x: float, y: float, upright: Floats
) -> Floats:
    """The scores of table and of each kind at each angle, starting with the survey's own."""
    looks = [upright]
    for angle in ANGLES:
        looks.append(head.judge(describe_middle(_turned(picture, size, x, y, angle), size))[0])
        least = softmax(np.array(looks)).min(0)
        if least[0] >= BARE or least[1:].max() >= PLAIN:
            break
    return np.array(looks)


def _turned(picture: Picture, size: float, x: float, y: float, angle: float) -> Picture:
    half = round(LOOK * size / STRIDE / 2) * STRIDE
    turn = cv2.getRotationMatrix2D((x, y), angle, 1)
    turn[:, 2] += half + ORIGIN - np.array([x, y])
    crop = cv2.warpAffine(picture, turn, (2 * half,) * 2, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(crop, np.uint8)

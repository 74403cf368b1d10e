"""A place in a picture where a die may lie, and the crop of it that the reader network is shown."""

from typing import NamedTuple

import cv2
import numpy as np

from vision.pictures import Picture

# As the networks were trained.
STRIDE = 8  # pixels between the finder's cells
USUAL_SIZE = 32  # pixels
CROP = 48  # pixels
CONTEXT = 1.2  # the crop's width, in widths of the place


class Place(NamedTuple):
    score: float
    """The finder's, as a logit."""
    x: float
    y: float
    width: float
    height: float

    @property
    def size(self) -> float:
        return (self.width + self.height) / 2


def place_at(cell: list[float], row: int, column: int, scale: float = 1.0) -> Place:
    """From the finder's outputs for one cell of a picture that was resized by `scale`."""
    score, dx, dy, *logs = cell
    width, height = (np.exp(np.clip(logs, -1.5, 1.5)) * USUAL_SIZE / scale).tolist()
    x, y = (column + 0.5 + dx) * STRIDE / scale, (row + 0.5 + dy) * STRIDE / scale
    return Place(score, x, y, width, height)


def crop(picture: Picture, place: Place, zoom: float = 1.0) -> Picture:
    """Square whatever the place's shape, which undoes a stretched picture."""
    width, height = (max(2, round(side * CONTEXT * zoom)) for side in place[3:])
    patch = cv2.getRectSubPix(picture, (width, height), (place.x - 0.5, place.y - 0.5))
    method = cv2.INTER_AREA if min(width, height) > CROP else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(patch, (CROP, CROP), interpolation=method), np.uint8)

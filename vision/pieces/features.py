"""Describes each cell of a picture by what lies within about one piece of it."""

from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from vision.networks import Floats, padded, run
from vision.pictures import Picture

BACKBONE = Path(__file__).with_name("features.onnx")
STRIDE = 8  # pixels a cell
ORIGIN = STRIDE / 4  # where the first cell looks, in pixels

# Blur radii, in piece sizes.
INNER = 0.12
OUTER = 0.28


def describe(picture: Picture, size: float) -> Floats:
    """Rows, columns and features, for pieces that are `size` pixels across."""
    *layers, coarse = _layers(padded(picture, 2 * STRIDE))
    colour, fine, middle = map(_cell_by_cell, layers)
    cells = middle.shape[1], middle.shape[0]
    far = [cv2.resize(_cell_by_cell(half), cells) for half in np.split(coarse, 2)]
    inner, outer = (
        [_blurred(layer, radius * size) for layer in (colour, fine, middle)]
        for radius in (INNER, OUTER)
    )
    # Which side a thing lies on, which a blur alone cannot say.
    slopes = [cv2.Sobel(inner[2], -1, dx, 1 - dx, ksize=1) for dx in (1, 0)]
    return np.concatenate([colour, *inner, *far, *outer, *slopes], axis=2, dtype=np.float32)


def describe_middle(square: Picture, size: float) -> Floats:
    """What `describe` says of the middle cell alone. The side is an even number of cells."""
    colour, fine, middle, coarse = (x.reshape(len(x), -1) for x in _layers(square))
    own, inner, outer, across, down, far = _shares(len(square) // STRIDE, size)
    near = np.concatenate([colour, fine, middle])
    parts = colour @ own, near @ inner, coarse @ far, near @ outer, middle @ across, middle @ down
    return np.concatenate(parts)


def _layers(picture: Picture) -> tuple[Floats, Floats, Floats, Floats]:
    """Channels, rows and columns. The last has a value for every four cells, the rest for each."""
    outputs = run(BACKBONE, [picture], ("fine", "middle", "coarse"))
    fine, middle, coarse = (np.sqrt(output[0], out=output[0]) for output in outputs)
    lab = cv2.cvtColor(picture, cv2.COLOR_BGR2Lab) / np.float32(255)
    colour = _shrunk(np.asarray(lab, np.float32), STRIDE).transpose(2, 0, 1)
    # With the channels laid one under another, OpenCV shrinks them all at once.
    fine = _shrunk(fine.reshape(-1, fine.shape[2]), 2).reshape(-1, *middle.shape[1:])
    return colour, fine, middle, coarse


def _shrunk(layer: Floats, times: int) -> Floats:
    size = layer.shape[1] // times, layer.shape[0] // times
    return np.asarray(cv2.resize(layer, size, interpolation=cv2.INTER_AREA), np.float32)


def _cell_by_cell(layer: Floats) -> Floats:
    flat = cv2.transpose(layer.reshape(len(layer), -1))
    return np.asarray(flat, np.float32).reshape(*layer.shape[1:], -1)


def _blurred(layer: Floats, pixels: float) -> Floats:
    side = 2 * round(2.5 * pixels / STRIDE) + 1
    return np.asarray(cv2.GaussianBlur(layer, (side, side), pixels / STRIDE), np.float32)


@lru_cache(16)
def _shares(cells: int, size: float) -> list[Floats]:
    """For each part of the middle cell's description, how much every cell counts in it."""
    middle, dot = cells // 2, np.zeros((cells, cells), np.float32)
    dot[middle, middle] = 1
    # Padded, since a blur would reflect its own tail at the edge.
    inner, outer = (
        _blurred(np.pad(dot, cells), radius * size)[cells:-cells, cells:-cells]
        for radius in (INNER, OUTER)
    )
    slopes = [np.roll(inner, 1, axis) - np.roll(inner, -1, axis) for axis in (1, 0)]
    far = cv2.resize(np.eye(middle, dtype=np.float32), (middle, cells))[middle]
    return [np.ravel(each) for each in (dot, inner, outer, *slopes, np.outer(far, far))]

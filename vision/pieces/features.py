"""Describes each cell of a picture by what lies within about one piece of it."""

from pathlib import Path

import cv2
import numpy as np

from vision.networks import Floats, padded, run
from vision.pictures import Picture

BACKBONE = Path(__file__).with_name("features.onnx")
STRIDE = 8  # pixels a cell

# Blur radii, in piece sizes.
INNER = 0.14
OUTER = 0.3


def describe(picture: Picture, size: float) -> Floats:
    """Rows, columns and features, for pieces that are `size` pixels across."""
    picture = padded(picture, 2 * STRIDE)
    outputs = run(BACKBONE, [picture], ("fine", "middle", "coarse"))
    fine, middle, coarse = (np.sqrt(o[0].transpose(1, 2, 0), order="C") for o in outputs)
    cells = middle.shape[1], middle.shape[0]
    colour = np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2Lab) / 255, np.float32)
    fine, colour = (_fitted(layer, cells, cv2.INTER_AREA) for layer in (fine, colour))
    halves = (np.ascontiguousarray(half) for half in np.split(coarse, 2, axis=2))
    coarse_parts = [_fitted(half, cells, cv2.INTER_LINEAR) for half in halves]
    inner = [_blurred(layer, INNER * size) for layer in (colour, fine, middle, *coarse_parts)]
    outer = [_blurred(layer, OUTER * size) for layer in (colour, fine, middle)]
    return np.concatenate([colour, *inner, *outer], axis=2)


def _fitted(layer: Floats, cells: tuple[int, int], method: int) -> Floats:
    return np.asarray(cv2.resize(layer, cells, interpolation=method), np.float32)


def _blurred(layer: Floats, pixels: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(layer, (0, 0), pixels / STRIDE), np.float32)

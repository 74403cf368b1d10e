"""Describes each cell of a picture by what lies within about one piece of it."""

from collections.abc import Sequence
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
    picture = padded(picture, 2 * STRIDE)
    outputs = run(BACKBONE, [picture], ("fine", "middle", "coarse"))
    fine, middle, coarse = (np.sqrt(o[0].transpose(1, 2, 0), order="C") for o in outputs)
    cells = middle.shape[1], middle.shape[0]
    colour = np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2Lab) / np.float32(255), np.float32)
    near = np.dstack([_fitted(layer, cells, cv2.INTER_AREA) for layer in (colour, fine)])
    halves = (np.ascontiguousarray(half) for half in np.split(coarse, 2, axis=2))
    far = [_fitted(half, cells, cv2.INTER_LINEAR) for half in halves]
    inner, outer = (_blurred((near, middle), radius * size) for radius in (INNER, OUTER))
    # Which side a thing lies on, which a blur alone cannot say.
    slopes = [cv2.Sobel(inner[1], -1, dx, 1 - dx, ksize=1) for dx in (1, 0)]
    return np.concatenate([near[..., :3], *inner, *far, *outer, *slopes], axis=2, dtype=np.float32)


def _fitted(layer: Floats, cells: tuple[int, int], method: int) -> Floats:
    return np.asarray(cv2.resize(layer, cells, interpolation=method), np.float32)


def _blurred(layers: Sequence[Floats], pixels: float) -> list[Floats]:
    side = 2 * round(2.5 * pixels / STRIDE) + 1
    return [np.asarray(cv2.GaussianBlur(x, (side, side), pixels / STRIDE)) for x in layers]

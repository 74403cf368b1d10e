"""Describes each cell of a picture by what lies within about one piece of it."""

from functools import cache, lru_cache
from pathlib import Path

import cv2
import numpy as np

from vision.networks import Floats, padded, run
from vision.pictures import Picture

BACKBONE = Path(__file__).with_name("features.onnx")
STRIDE = 8  # pixels a cell
ORIGIN = STRIDE / 4  # where the first cell looks, in pixels

# The colours that are counted in each cell.
HUES = 14
SHADES = 5

# Blur radii, in piece sizes.
INNER = 0.12
OUTER = 0.28


def describe(picture: Picture, size: float) -> Floats:
    """Rows, columns and features, for pieces that are `size` pixels across."""
    colour, fine, middle = map(_cell_by_cell, _layers(padded(picture, STRIDE)))
    inner, outer = (
        [_blurred(layer, radius * size) for layer in (colour, fine, middle)]
        for radius in (INNER, OUTER)
    )
    # Which side a thing lies on, which a blur alone cannot say.
    slopes = [cv2.Sobel(inner[2], -1, dx, 1 - dx, ksize=1) for dx in (1, 0)]
    return np.concatenate([colour, *inner, *outer, *slopes], axis=2, dtype=np.float32)


def describe_middle(square: Picture, size: float) -> Floats:
    """What `describe` says of the middle cell alone. The side is an even number of cells."""
    colour, fine, middle = (x.reshape(len(x), -1) for x in _layers(square))
    own, inner, outer, across, down = _shares(len(square) // STRIDE, size)
    near = np.concatenate([colour, fine, middle])
    parts = colour @ own, near @ inner, near @ outer, middle @ across, middle @ down
    return np.concatenate(parts)


def _layers(picture: Picture) -> tuple[Floats, Floats, Floats]:
    """Colours and two layers of the network, each as channels, rows and columns of cells."""
    outputs = run(BACKBONE, [picture], ("fine", "middle"))
    fine, middle = (np.sqrt(output[0], out=output[0]) for output in outputs)
    colour = _colours(picture).transpose(2, 0, 1)
    # With the channels laid one under another, OpenCV shrinks them all at once.
    fine = _shrunk(fine.reshape(-1, fine.shape[2]), 2).reshape(-1, *middle.shape[1:])
    return colour, fine, middle


def _colours(picture: Picture) -> Floats:
    """How much of each colour each cell holds. A mean would mix a thin piece with the table."""
    half = cv2.resize(picture, None, None, 0.5, 0.5, cv2.INTER_AREA).astype(np.intp) >> 3
    shares = _palette().take(half[..., 0] << 10 | half[..., 1] << 5 | half[..., 2], 0)
    return _shrunk(shares, STRIDE // 2)


@cache
def _palette() -> Floats:
    """For each colour of five bits a channel: its Lab, and its nearness to each tint and shade."""
    colours = (np.indices((32, 32, 32), np.float32).reshape(3, -1).T[None] + 0.5) / 32
    colours = np.ascontiguousarray(colours, np.float32)
    lab = cv2.cvtColor(colours, cv2.COLOR_BGR2Lab)[0] / (100, 255, 255)
    hue, saturation, value = cv2.cvtColor(colours, cv2.COLOR_BGR2HSV)[0].T[..., None]
    saturation = saturation * value / (value + 0.06)  # the hue of what is nearly black is noise
    apart = (hue / 360 * HUES - np.arange(HUES) + HUES / 2) % HUES - HUES / 2
    hues = np.exp(-(apart**2))
    grey, pale, vivid = (np.interp(saturation, (0.05, 0.35, 0.75), row) for row in np.eye(3))
    shades = np.exp(-((value * (SHADES - 1) - np.arange(SHADES)) ** 2))
    light = np.interp(value, (0.2, 0.65), (0, 1))
    tints = (hues * share for share in (pale * light, vivid * light, (1 - grey) * (1 - light)))
    return np.hstack([lab, *tints, shades * grey, shades]).astype(np.float32)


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
    return [np.ravel(each) for each in (dot, inner, outer, *slopes)]

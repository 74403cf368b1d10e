"""Runs the small networks that ship with the package, through OpenCV."""

import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.pictures import Picture

Floats: TypeAlias = NDArray[np.float32]

_lock = threading.Lock()  # a network holds its last input


def run(path: Path, pictures: Sequence[Picture], outputs: Sequence[str] = ()) -> list[Floats]:
    """The named outputs, or the only one, for BGR pictures of one size."""
    with _lock:
        network = _load(path)
        network.setInput(cv2.dnn.blobFromImages(pictures, 1 / 255))
        found = network.forward(list(outputs)) if outputs else [network.forward()]
        return [np.array(values, np.float32) for values in found]


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True), np.float32)


def resized(picture: Picture, scale: float) -> Picture:
    height, width = picture.shape[:2]
    size = max(1, round(width * scale)), max(1, round(height * scale))
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(picture, size, interpolation=method), np.uint8)


def padded(picture: Picture, multiple: int) -> Picture:
    """Grown to the right and down, so that every layer's stride divides its size."""
    height, width = picture.shape[:2]
    return np.pad(picture, ((0, -height % multiple), (0, -width % multiple), (0, 0)), "edge")


def peaks(heat: Floats, least: float) -> NDArray[np.intp]:
    """The row and column of each cell that is at least as hot as its neighbours."""
    return np.argwhere((heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8))) & (heat >= least))


@cache
def _load(path: Path) -> cv2.dnn.Net:
    return cv2.dnn.readNetFromONNX(np.frombuffer(path.read_bytes(), np.uint8))

"""Runs the small networks that ship with the package, through ONNX Runtime."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from vision import libraries
from vision.pictures import Picture
from vision.sighting import Box

Floats: TypeAlias = NDArray[np.float32]

MAX_THREADS = 4


def run(path: Path, pictures: Sequence[Picture], outputs: Sequence[str] = ()) -> list[Floats]:
    """The named outputs, or the only one, for BGR pictures of one size."""
    given = {"picture": cv2.dnn.blobFromImages(pictures, 1 / 255)}
    return list(_load(path).run(list(outputs) or None, given))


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


def boxed(picture: Picture, x: float, y: float, width: float, height: float) -> tuple[Box, float]:
    """A box round a centre, cut to the picture, and the share of a side that this costs."""
    left, top = max(0, round(x - width / 2)), max(0, round(y - height / 2))
    across = min(picture.shape[1], round(x + width / 2)) - left
    down = min(picture.shape[0], round(y + height / 2)) - top
    return (left, top, across, down), 1 - min(across / width, down / height)


@cache
def _load(path: Path) -> Any:
    onnxruntime = libraries.onnxruntime()
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(cv2.getNumThreads(), MAX_THREADS)
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False  # pictures vary in size
    options.log_severity_level = 3  # errors only
    return onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])

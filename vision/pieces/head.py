"""The small network that a set learns for itself: from a cell's features to a kind and a size."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from vision.networks import Floats, softmax
from vision.pieces.features import STRIDE, describe
from vision.pieces.lessons import Lesson

HIDDEN = 128
STEPS = 1200
BATCH = 256
RATE = 3e-3
DECAY = 0.05
DROPOUT = 0.15
TABLE_CELLS = 130  # sampled from each practice picture

# Distances from a piece's centre, in its own width and height. Between them nothing is taught.
CENTRE = 0.17
OFF_CENTRE = 0.32


class Head(Struct, frozen=True, eq=False):
    """Two layers. The outputs are the table, each kind, and the log of width and height."""

    first: Floats
    first_bias: Floats
    second: Floats
    second_bias: Floats

    def judge(self, features: Floats) -> tuple[Floats, Floats]:
        """For each cell: the odds of table and of each kind, and the box in piece sizes."""
        flat = features.reshape(-1, features.shape[-1])
        out = np.maximum(flat @ self.first + self.first_bias, 0) @ self.second + self.second_bias
        out = out.reshape(*features.shape[:-1], -1)
        return softmax(out[..., :-2]), np.exp(out[..., -2:].clip(-1.5, 1.5))


def learn(practice: Iterable[Lesson], kinds: Sequence[str], size: float) -> Head:
    rng = np.random.default_rng(0)
    samples = [_samples(lesson, kinds, size, rng) for lesson in practice]
    features, classes, shapes = (np.concatenate(part) for part in zip(*samples, strict=True))
    mean, spread = features.mean(0), features[::7].std(0) + 0.02
    features -= mean
    features /= spread
    first, first_bias, second, second_bias = _fit(features, classes, shapes, len(kinds) + 1, rng)
    first = first / spread[:, None]
    return Head(first, first_bias - mean @ first, second, second_bias)


def _samples(
    lesson: Lesson, kinds: Sequence[str], size: float, rng: np.random.Generator
) -> tuple[Floats, NDArray[np.intp], Floats]:
    features = describe(lesson.picture, size)
    y, x = np.indices(features.shape[:2]).reshape(2, -1) * STRIDE + STRIDE / 4
    classes, shapes = np.zeros(len(x), np.intp), np.zeros((len(x), 2), np.float32)
    nearest, side = np.full(len(x), np.inf), len(lesson.picture)
    for label in lesson.labels:
        left, top, w, h = label.box
        away = np.hypot((x - left - w / 2) / w, (y - top - h / 2) / h)
        whole = min(left + w / 2, top + h / 2, side - left - w / 2, side - top - h / 2) > size / 4
        if label.kind and whole:
            middle = away <= max(CENTRE, away.min())
            classes[middle], shapes[middle] = (
                kinds.index(label.kind) + 1,
                np.log([w / size, h / size]),
            )
        nearest = np.minimum(nearest, away)
    table = np.flatnonzero((nearest > OFF_CENTRE) & (classes == 0))
    chosen = np.concatenate([np.flatnonzero(classes), rng.permutation(table)[:TABLE_CELLS]])
    return features.reshape(len(x), -1)[chosen], classes[chosen], shapes[chosen]


def _fit(
    features: Floats,
    classes: NDArray[np.intp],
    shapes: Floats,
    count: int,
    rng: np.random.Generator,
) -> list[Floats]:
    """Adam on cross-entropy and the box's squared error."""

    def random(rows: int, columns: int) -> Floats:
        return rng.standard_normal((rows, columns), dtype=np.float32) / np.float32(rows**0.5)

    weights = [random(features.shape[1], HIDDEN), np.zeros(HIDDEN, np.float32)]
    weights += [random(HIDDEN, count + 2), np.zeros(count + 2, np.float32)]
    momenta, powers = ([np.zeros_like(w) for w in weights] for _ in "mp")
    for step in range(1, STEPS + 1):
        batch = rng.integers(len(features), size=BATCH)
        x = features[batch] * (rng.random((BATCH, features.shape[1]), np.float32) > DROPOUT)
        x /= 1 - DROPOUT
        hidden = np.maximum(x @ weights[0] + weights[1], 0)
        error = hidden @ weights[2] + weights[3]
        error[:, :-2] = softmax(error[:, :-2])
        error[np.arange(BATCH), classes[batch]] -= 1
        error[:, -2:] = (error[:, -2:] - shapes[batch]) * (classes[batch] > 0)[:, None]
        back = (error @ weights[2].T) * (hidden > 0)
        slopes = [x.T @ back, back.sum(0), hidden.T @ error, error.sum(0)]
        rate = RATE * min(step / 50, 1 - step / (STEPS + 1))
        for weight, slope, momentum, power in zip(weights, slopes, momenta, powers, strict=True):
            momentum += 0.1 * (slope - momentum)
            power += 0.01 * (slope**2 - power)
            weight -= rate * (
                momentum / (np.sqrt(power / (1 - 0.99**step)) + 1e-6) + DECAY * weight
            )
    return weights

"""The small network that a set learns for itself: from a cell's features to a kind and a box."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import cv2
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from vision.networks import Floats, softmax
from vision.pieces.features import ORIGIN, STRIDE, describe
from vision.pieces.lessons import Lesson

AHEAD = 4  # practice pictures
HIDDEN = 128
BATCH = 256
PASSES = 8  # over the practice, on average
RATE = 6e-3
DECAY = 0.5
DROPOUT = 0.12
TABLE_CELLS = 90  # sampled from each practice picture
PIECE_CELLS = 5  # and from each piece in it
ROUGH = 4  # a rough head is fitted to one practice picture in this many
ROUGH_PASSES = 3
DRILL = 3
EXAM = 10  # one practice picture in this many is kept back, to see what is confused
BOX_WEIGHTS = np.array([1, 1, 6, 6], np.float32)

# Distances from a piece's centre, in its own width and height. Between them nothing is taught.
CENTRE = 0.22
OFF_CENTRE = 0.38

_Samples = tuple[Floats, NDArray[np.intp], Floats]


class Head(Struct, frozen=True, eq=False):
    """Two layers, and how they did on practice that they had not seen."""

    first: Floats
    first_bias: Floats
    second: Floats
    second_bias: Floats
    confusion: Floats
    """For each kind, the share of its odds that went to each other kind."""

    def judge(self, features: Floats) -> tuple[Floats, Floats]:
        """For each cell: the scores of table and of each kind; and the box in piece sizes, as the
        log of its width and height, and the way to its centre."""
        flat = features.reshape(-1, features.shape[-1])
        out = np.maximum(flat @ self.first + self.first_bias, 0) @ self.second + self.second_bias
        out = out.reshape(*features.shape[:-1], -1)
        return out[..., :-4], out[..., -4:].clip(-1.5, 1.5)


def learn(
    practice: Iterable[Lesson],
    count: int,
    shown: Iterable[Lesson],
    kinds: Sequence[str],
    size: float,
    start: Head | None,
) -> Head:
    """From `count` pictures: from nothing, or gently onward from a head for the same kinds.

    The table in the `shown` pictures is the one that will be played on. What passes for a piece
    there is learned several times over.
    """
    rng, pictures = np.random.default_rng(0), _ahead(practice)
    if start is None:  # a rough head shows which cells of the table are worth learning from
        samples = [_samples(x, kinds, size, None, rng) for x in islice(pictures, count // ROUGH)]
        start, rate = _fitted(_joined(samples), len(kinds), None, RATE, ROUGH_PASSES, rng), RATE
    else:
        samples, rate = [], RATE / 4
    samples += [_samples(lesson, kinds, size, start, rng, DRILL) for lesson in shown]
    samples += [_samples(lesson, kinds, size, start, rng) for lesson in pictures]
    exam = _joined([samples.pop() for _ in range(max(1, len(samples) // EXAM))])
    joined = _joined(samples)
    del samples
    head = _fitted(joined, len(kinds), start, rate, PASSES, rng)
    odds = softmax(head.judge(exam[0])[0][:, 1:])
    for kind in np.unique(exam[1][exam[1] > 0]):
        head.confusion[kind - 1] = odds[exam[1] == kind].mean(0)
    return head


def _fitted(
    samples: _Samples,
    kinds: int,
    start: Head | None,
    rate: float,
    passes: float,
    rng: np.random.Generator,
) -> Head:
    """The samples' features are normalised in place."""
    features = samples[0]
    mean, spread = features[::3].mean(0), features[::7].std(0) + np.float32(0.02)
    features -= mean
    features /= spread
    if start:
        weights = [start.first * spread[:, None], start.first_bias + mean @ start.first]
        weights += [start.second.copy(), start.second_bias.copy()]
    else:
        weights = [*_layer(features.shape[1], HIDDEN, rng), *_layer(HIDDEN, kinds + 5, rng)]
    _fit(weights, samples, rate, max(100, round(passes * len(features) / BATCH)), rng)
    first, confusion = weights[0] / spread[:, None], np.zeros((kinds, kinds), np.float32)
    return Head(first, weights[1] - mean @ first, weights[2], weights[3], confusion)


def _ahead(practice: Iterable[Lesson]) -> Iterator[Lesson]:
    """Another core makes the next picture while this one is studied."""
    with ThreadPoolExecutor(1) as maker:
        pictures = iter(practice)
        coming = deque(maker.submit(next, pictures, None) for _ in range(AHEAD))
        while lesson := coming.popleft().result():
            coming.append(maker.submit(next, pictures, None))
            yield lesson


def _joined(samples: Sequence[_Samples]) -> _Samples:
    features, classes, boxes = (np.concatenate(part) for part in zip(*samples, strict=True))
    return features, classes, boxes


def _samples(
    lesson: Lesson,
    kinds: Sequence[str],
    size: float,
    rough: Head | None,
    rng: np.random.Generator,
    repeats: int = 1,
) -> _Samples:
    features = describe(lesson.picture, size)
    cells = np.indices(features.shape[:2]).reshape(2, -1)[::-1].T * STRIDE + ORIGIN
    classes, boxes = np.zeros(len(cells), np.intp), np.zeros((len(cells), 4), np.float32)
    shapes = np.array([label.box for label in lesson.labels], float).reshape(-1, 4)
    centres = shapes[:, :2] + shapes[:, 2:] / 2
    away = np.linalg.norm((centres[:, None] - cells) / shapes[:, None, 2:], axis=2)
    nearest, side = away.min(0, initial=np.inf), len(lesson.picture)
    for label, centre, own in zip(lesson.labels, centres, away, strict=True):
        if label.kind and min(*centre, *(side - centre)) > size / 4:
            middle = np.flatnonzero((own <= max(CENTRE, own.min())) & (own == nearest))
            middle = rng.permutation(middle)[:PIECE_CELLS]
            classes[middle] = kinds.index(label.kind) + 1
            boxes[middle, :2] = np.log(np.array(label.box[2:]) / size)
            boxes[middle, 2:] = (centre - cells[middle]) / size
    table = np.flatnonzero((nearest > OFF_CENTRE) & (classes == 0))
    flat = features.reshape(len(cells), -1)
    # Bare table is soon learned: favour the cells that stand out from it, or pass for pieces.
    unusual = np.abs(flat[table, ::16] - flat[::5, ::16].mean(0)).sum(1) ** 2 + 1e-6
    worth = unusual / unusual.sum()
    if rough:
        worth += 1 - softmax(rough.judge(flat[table])[0])[:, 0]
    table = table[np.argsort(rng.exponential(size=len(table)) / worth)[: TABLE_CELLS // repeats]]
    chosen = np.concatenate([np.flatnonzero(classes), table.repeat(repeats)])
    return flat[chosen], classes[chosen], boxes[chosen]


def _layer(inputs: int, outputs: int, rng: np.random.Generator) -> list[Floats]:
    weights = rng.standard_normal((inputs, outputs), dtype=np.float32) / np.float32(inputs**0.5)
    return [weights, np.zeros(outputs, np.float32)]


def _fit(
    weights: list[Floats], samples: _Samples, top: float, steps: int, rng: np.random.Generator
) -> None:
    """Adam on cross-entropy and the box's squared error."""
    features, classes, boxes = samples
    momenta, powers = ([np.zeros_like(w) for w in weights] for _ in "mp")
    kept = (rng.random((8 * BATCH, features.shape[1])) > DROPOUT) / np.float32(1 - DROPOUT)
    for step in range(1, steps + 1):
        batch = rng.integers(len(features), size=BATCH)
        x = features.take(batch, 0)
        x *= kept[rng.integers(7 * BATCH) :][:BATCH]
        hidden = np.maximum(x @ weights[0] + weights[1], 0)
        error = hidden @ weights[2] + weights[3]
        error[:, :-4] = softmax(error[:, :-4])
        error[np.arange(BATCH), classes[batch]] -= 1
        error[:, -4:] = (error[:, -4:] - boxes[batch]) * (classes[batch] > 0)[:, None] * BOX_WEIGHTS
        back = (error @ weights[2].T) * (hidden > 0)
        slopes = [x.T @ back, back.sum(0), hidden.T @ error, error.sum(0)]
        rate = top * min(step / 50, 1 - step / (steps + 1))
        for weight, slope, momentum, power in zip(weights, slopes, momenta, powers, strict=True):
            _nudge(weight, slope, momentum, power, rate, step)


def _nudge(
    weight: Floats, slope: Floats, momentum: Floats, power: Floats, rate: float, step: int
) -> None:
    """One step of Adam. It works in place, in the slope too, since that is twice as fast."""
    cv2.accumulateWeighted(slope, momentum, 0.1)
    cv2.accumulateWeighted(np.square(slope, out=slope), power, 0.01)
    warmed = (1 - 0.99**step) ** 0.5
    np.sqrt(power, out=slope)
    slope += 1e-6 * warmed
    np.divide(momentum, slope, out=slope)
    cv2.addWeighted(weight, 1 - rate * DECAY, slope, -rate * warmed, 0, dst=weight)

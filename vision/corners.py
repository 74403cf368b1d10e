"""Finds the sharpest corners of a picture again in later ones, to tell how the camera has moved."""

from typing import TypeAlias

import cv2
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from vision.bumps import Move, plausible
from vision.motion import Mask
from vision.networks import Floats
from vision.pictures import Picture

Points: TypeAlias = NDArray[np.float64]

LANDMARKS = 40
MIN_LANDMARKS = 5
SAME = 0.6  # correlation: a landmark with less has gone, or is covered
BLURRED = 0.6  # of the landmarks' sharpness
QUORUM = 0.25  # of the landmarks: fewer may all be on one card that is being pushed along
SPAN = 0.06  # of the picture, for the same reason. To tell a tilt, they must span
SPAN_FOR_A_TILT = 0.2
BETTER = 1.15  # times as many landmarks, which a turn or a tilt must fit to be believed
# In pixels.
PATCH = 28
AGREED = 0.5  # between where a landmark is and where the camera's move puts it
TREMOR = 4.0  # the most by which a camera trembles
COARSE_WIDTH = 480  # of the pictures in which lost landmarks are searched for


class Fix(Struct, frozen=True):
    """What the landmarks say of one picture."""

    move: Move | None
    """From the landmarks' own picture to this one. None if too few of them agree."""
    share: float = 0.0
    """Of the landmarks, which are where that move puts them."""
    blurred: bool = False


class Landmarks:
    """`small` is a thumbnail of the picture, with cells of this size."""

    def __init__(self, picture: Picture, small: Floats, cell: int) -> None:
        grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
        corners = cv2.goodFeaturesToTrack(grey, LANDMARKS, 0.02, max(grey.shape) / 12)
        if corners is None or len(corners) < LANDMARKS / 2:  # they are few, or close together
            corners = cv2.goodFeaturesToTrack(grey, LANDMARKS, 0.02, max(grey.shape) / 24)
        places = np.zeros((0, 2)) if corners is None else (corners[:, 0] + 0.5) * cell
        self._size = picture.shape[1], picture.shape[0]
        self._places: Points = places[self._in_view(places)].round().astype(float)
        self._patches, self._coarse = _cut(picture, self._places), _coarse(picture)
        self._sharpness = _sharpness(self._patches)

    def __len__(self) -> int:
        return len(self._places)

    def near(self, picture: Picture, guess: Move) -> Fix:
        """Looks within a few pixels of where `guess` puts each landmark."""
        expected = carried(self._places, guess).round()
        seen = self._in_view(expected)
        if seen.sum() < MIN_LANDMARKS:
            return Fix(None)
        old, new = self._patches[seen], _cut(picture, expected[seen])
        start = np.array([(0, row * PATCH) for row in range(len(old))], np.float32) + PATCH // 2
        strips = ((p + 128).clip(0, 255).astype(np.uint8).reshape(-1, PATCH) for p in (old, new))
        end, found, _ = cv2.calcOpticalFlowPyrLK(
            next(strips), next(strips), start, start.copy(), winSize=(17, 17), maxLevel=0
        )
        places = expected[seen] + np.nan_to_num(end - start).clip(-PATCH / 4, PATCH / 4)
        strayed = (places.round() != expected[seen]).any(1) & self._in_view(places.round())
        if strayed.any():
            new[strayed] = _cut(picture, places[strayed].round())
        there = (old * new).mean((1, 2)) > SAME * old.std((1, 2)) * new.std((1, 2))
        sharpness = (_sharpness(new) / self._sharpness[seen])[there]
        blurred = bool(len(sharpness) >= MIN_LANDMARKS and np.median(sharpness) < BLURRED)
        there &= found[:, 0] > 0
        move, agreeing = self._fitted(self._places[seen][there], places[there], AGREED)
        return Fix(move, agreeing / len(self), blurred)

    def far(self, picture: Picture, guess: Move) -> Move | None:
        """A better guess, from a search over some hundredths of the picture round each landmark."""
        if len(self) < MIN_LANDMARKS:
            return None
        step = _step(picture)
        start, expected = (
            (places / step).astype(np.float32)
            for places in (self._places, carried(self._places, guess))
        )
        end, found, _ = cv2.calcOpticalFlowPyrLK(
            self._coarse,
            _coarse(picture),
            start,
            expected,
            winSize=(15, 15),
            maxLevel=2,
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        there = found[:, 0] > 0
        return self._fitted(self._places[there], np.asarray(end[there], float) * step, step)[0]

    def _fitted(self, old: Points, new: Points, within: float) -> tuple[Move | None, int]:
        """The simplest move that most of these landmarks have made, and how many have."""
        if len(old) < MIN_LANDMARKS:
            return None, 0

        def fitting(move: Move) -> Mask:
            return np.asarray(np.hypot(*(carried(old, move) - new).T) <= within)

        best = np.eye(3)
        best[:2, 2] = np.median(new - old, axis=0)
        fits = fitting(best)
        if fits.sum() * BETTER <= len(old):
            turn, _ = cv2.estimateAffinePartial2D(old, new, None, cv2.RANSAC, within, 100)
            tilt, _ = cv2.findHomography(old, new, cv2.RANSAC, 2 * within, maxIters=100)
            turn = None if turn is None else np.vstack([turn, [0, 0, 1]])
            for rival, span in ((turn, SPAN), (tilt, SPAN_FOR_A_TILT)):
                if rival is None or not plausible(
                    move := np.asarray(rival, float), *self._size[::-1]
                ):
                    continue
                more = fitting(move)
                if more.sum() >= BETTER * fits.sum() + 1 and self._span(old[more]) >= span:
                    best, fits = move, more
        count = int(fits.sum())
        if count < max(MIN_LANDMARKS, len(old) / 2):
            return None, 0
        if np.abs(new - old)[fits].max() <= TREMOR:
            return best, count
        widespread = count >= QUORUM * len(self) and self._span(old[fits]) >= SPAN
        return (best, count) if widespread else (None, 0)

    def _span(self, places: Points) -> float:
        hull = cv2.convexHull(places.astype(np.float32))
        return float(cv2.contourArea(hull) / (self._size[0] * self._size[1]))

    def _in_view(self, places: Points) -> Mask:
        return np.asarray(((places >= PATCH / 2) & (places + PATCH / 2 + 1 <= self._size)).all(1))


def carried(places: Points, move: Move) -> Points:
    """Where a move takes each of these places."""
    ends = places @ move[:, :2].T + move[:, 2]
    return np.asarray(ends[:, :2] / ends[:, 2:], float)


def _cut(picture: Picture, centres: Points) -> Floats:
    """The patch round each place, with its own light taken out."""
    corners = (centres - PATCH // 2).astype(int).tolist()
    patches = np.array([picture[y : y + PATCH, x : x + PATCH] for x, y in corners], np.uint8)
    grey = patches.reshape(-1, PATCH, PATCH, 3) @ np.array([0.2, 0.5, 0.3], np.float32)
    grey -= grey.mean((1, 2), keepdims=True)
    return np.asarray(grey * (40 / (grey.std((1, 2), keepdims=True) + 1)), np.float32)


def _step(picture: Picture) -> int:
    return max(1, round(max(picture.shape[:2]) / COARSE_WIDTH))


def _coarse(picture: Picture) -> Picture:
    """Small and grey, with only its detail left, so that light and shadow do not mislead."""
    step = _step(picture)
    green = np.ascontiguousarray(picture[:: max(1, step // 2), :: max(1, step // 2), 1])
    size = max(1, picture.shape[1] // step), max(1, picture.shape[0] // step)
    grey = cv2.resize(green, size, interpolation=cv2.INTER_LINEAR)
    return np.asarray(cv2.divide(grey, cv2.blur(grey, (31, 31)), scale=128), np.uint8)


def _sharpness(patches: Floats) -> Floats:
    steps = [(np.diff(patches, axis=axis) ** 2).mean((1, 2)) for axis in (1, 2)]
    return np.asarray(steps[0] + steps[1] + 1, np.float32)

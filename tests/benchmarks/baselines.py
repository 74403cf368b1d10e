"""The plain methods that the recognisers are measured against. They are always sure."""

from statistics import median

import cv2
import numpy as np
from scipy.cluster.hierarchy import fclusterdata

from vision.sighting import Die, Piece

SAME_DIE = 2.6  # pip widths between neighbouring pips


def blob_dice(picture):
    """OpenCV's blob detector for dark and for light pips, and single-link clustering."""
    grey, dice = cv2.medianBlur(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), 3), []
    for shade in (grey, 255 - grey):
        wanted = cv2.SimpleBlobDetector_Params()
        wanted.filterByCircularity, wanted.minCircularity = True, 0.7
        wanted.minInertiaRatio = 0.5
        if not (pips := cv2.SimpleBlobDetector_create(wanted).detect(shade)):
            continue
        points, reach = np.array([p.pt for p in pips]), SAME_DIE * median(p.size for p in pips)
        groups = fclusterdata(points, reach, "distance") if len(pips) > 1 else np.ones(1)
        for group in np.unique(groups):
            own = points[groups == group]
            x, y = own.mean(0).round().astype(int).tolist()
            dice.append(Die(len(own), "other", (x - 1, y - 1, 2, 2), True))
    return [die for die in dice if die.value <= 6]


class ColourNeighbours:
    """A sliding window takes the kind of the taught box, or bare window, nearest in colour."""

    def __init__(self, lessons):
        boxes = [label.box for lesson in lessons for label in lesson.labels]
        self._width, self._height = (round(median(box[n] for box in boxes)) for n in (2, 3))
        known = []
        for lesson in lessons:
            known += [(x.kind, _histogram(lesson.picture, x.box)) for x in lesson.labels]
            known += [
                ("", _histogram(lesson.picture, box))
                for box in self._windows(lesson.picture, 2)
                if not any(_near(box, label.box, 0.5) for label in lesson.labels)
            ]
        self._kinds, self._histograms = [k for k, _ in known], np.array([h for _, h in known])

    def find(self, picture):
        boxes, found = self._windows(picture, 4), []
        likeness = np.array([_histogram(picture, box) for box in boxes]) @ self._histograms.T
        for index in np.argsort(-likeness.max(1)):
            kind = self._kinds[likeness[index].argmax()]
            if kind and not any(_near(boxes[index], piece.box, 0.8) for piece in found):
                found.append(Piece(kind, boxes[index], True))
        return found

    def _windows(self, picture, steps):
        rows = range(0, picture.shape[0] - self._height + 1, self._height // steps)
        columns = range(0, picture.shape[1] - self._width + 1, self._width // steps)
        return [(x, y, self._width, self._height) for y in rows for x in columns]


def _histogram(picture, box):
    x, y, w, h = box
    part = cv2.cvtColor(picture[y : y + h, x : x + w], cv2.COLOR_BGR2HSV)
    counts = cv2.calcHist([part], [0, 1, 2], None, [8, 4, 4], [0, 180, 0, 256, 0, 256]).ravel()
    return np.sqrt(counts / counts.sum())


def _near(a, b, share):
    return all(abs(a[n] + a[n + 2] / 2 - b[n] - b[n + 2] / 2) < share * b[n + 2] for n in (0, 1))

"""Adds pieces whose kind people have confirmed to a set, in a fraction of the teaching time."""

from collections.abc import Sequence
from statistics import median

import numpy as np

from vision.networks import boxed
from vision.pictures import Picture
from vision.pieces.lessons import Label, Lesson
from vision.pieces.piece_set import PRACTICE_PIXELS, PieceSet, teach

KEPT = 1.5  # times a piece's box: no more of the table is stored
SAME_SIZE = 1.25  # times


def improved(pieces: PieceSet, picture: Picture, labels: Sequence[Label]) -> PieceSet:
    """Other pieces in the picture need no label. Kinds that the set lacks are left out."""
    new = [_close_up(pieces, picture, label) for label in labels if label.kind in pieces.kinds]
    return teach([*pieces.lessons, *new], pieces, PRACTICE_PIXELS // 5) if new else pieces


def _close_up(pieces: PieceSet, picture: Picture, label: Label) -> Lesson:
    """The piece and little else, at the size at which its kind was taught."""
    x, y, w, h = label.box
    (left, top, across, down), _ = boxed(picture, x + w / 2, y + h / 2, KEPT * w, KEPT * h)
    taught = [x.size for lesson in pieces.lessons for x in lesson.labels if x.kind == label.kind]
    scale = median(taught) / label.size
    scale = 1 if 1 / SAME_SIZE < scale < SAME_SIZE else scale
    crop = np.ascontiguousarray(picture[top : top + down, left : left + across])
    return Lesson(crop, (Label(label.kind, (x - left, y - top, w, h)),)).scaled(scale)

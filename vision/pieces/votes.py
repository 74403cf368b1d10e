"""The first look at a picture: every cell votes for the centre of a piece near it."""

from itertools import pairwise, product
from math import ceil, hypot
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np

from vision.networks import Floats, peaks, softmax
from vision.pictures import Picture
from vision.pieces.features import ORIGIN, STRIDE, describe
from vision.pieces.head import CENTRE, Head
from vision.sighting import Box

SEARCH_TILE = 640  # pixels: a larger picture is searched in parts, which bounds the memory
SAME_PIECE = 0.4  # of their widths and heights, between two centres
BIN = 4  # pixels
SPREAD = 0.07  # piece sizes, over which one vote counts
WORTH_A_LOOK = 0.2  # of the votes that a plain piece gets


class Place(NamedTuple):
    votes: float
    x: float
    y: float
    width: float
    height: float

    @property
    def box(self) -> Box:
        left, top = self.x - self.width / 2, self.y - self.height / 2
        return round(left), round(top), round(self.width), round(self.height)

    def covered_by(self, other: "Place") -> float:
        """The share of its box that lies in the other's."""
        across = (self.width + other.width) / 2 - abs(self.x - other.x)
        down = (self.height + other.height) / 2 - abs(self.y - other.y)
        return min(max(across / self.width, 0), 1) * min(max(down / self.height, 0), 1)

    def same(self, other: "Place") -> bool:
        across = (self.x - other.x) / (self.width + other.width)
        down = (self.y - other.y) / (self.height + other.height)
        return 2 * hypot(across, down) <= SAME_PIECE


Survey: TypeAlias = dict[Place, Floats]
"""Likely pieces, best first, each with the scores of table and of each kind at its centre."""


def survey(head: Head, picture: Picture, size: float) -> Survey:
    """Of a picture where the usual piece is `size` pixels."""
    scores, boxes = _cells(head, picture, size)
    odds = 1 - softmax(scores)[..., 0]
    rows, columns = np.nonzero(odds > 0.05)
    weights, shapes = odds[rows, columns], np.exp(boxes[rows, columns, :2])
    votes = np.column_stack([columns, rows]) * STRIDE + ORIGIN + boxes[rows, columns, 2:] * size
    bins = np.array(odds.shape[::-1]) * STRIDE // BIN
    across, down = (votes // BIN).astype(int).clip(0, bins - 1).T
    heat = np.zeros(bins[::-1], np.float32)
    np.add.at(heat, (down, across), weights)
    heat = np.asarray(cv2.GaussianBlur(heat, (0, 0), SPREAD * size / BIN), np.float32)
    places = []
    for peak in peaks(heat, 0.01):
        near = np.linalg.norm(votes - (peak[::-1] + 0.5) * BIN, axis=1) < 2.5 * SPREAD * size
        if near.any():
            x, y = np.average(votes[near], 0, weights[near]).tolist()
            width, height = (np.average(shapes[near], 0, weights[near]) * size).tolist()
            share = weights[near].sum() / (2 * np.pi * width * height * (CENTRE / STRIDE) ** 2)
            if share >= WORTH_A_LOOK and 0 <= x < picture.shape[1] and 0 <= y < picture.shape[0]:
                places.append(Place(float(share), x, y, width, height))
    return {place: _at(scores, place) for place in sorted(places, reverse=True)}


def _at(scores: Floats, place: Place) -> Floats:
    """Between the four cells round its centre."""
    at = ((np.array([place.y, place.x]) - ORIGIN) / STRIDE).clip(0)
    (row, column), (down, across) = at.astype(int), at % 1
    four = scores[row : row + 2, column : column + 2]
    shares = np.outer([1 - down, down], [1 - across, across])[: four.shape[0], : four.shape[1]]
    return np.asarray(np.tensordot(shares / shares.sum(), four), np.float32)


def _cells(head: Head, picture: Picture, size: float) -> tuple[Floats, Floats]:
    rows, columns = (ceil(side / STRIDE) for side in picture.shape[:2])
    scores = np.zeros((rows, columns, len(head.confusion) + 1), np.float32)
    boxes = np.zeros((rows, columns, 4), np.float32)
    margin = round(size / STRIDE)
    for (top, bottom), (left, right) in product(_parts(rows), _parts(columns)):
        y, x = max(0, top - margin), max(0, left - margin)
        part = picture[
            y * STRIDE : (bottom + margin) * STRIDE, x * STRIDE : (right + margin) * STRIDE
        ]
        for whole, cells in zip((scores, boxes), head.judge(describe(part, size)), strict=True):
            whole[top:bottom, left:right] = cells[top - y : bottom - y, left - x : right - x]
    return scores, boxes


def _parts(cells: int) -> list[tuple[int, int]]:
    """Of about one length."""
    step = ceil(cells / ceil(cells * STRIDE / SEARCH_TILE))
    return list(pairwise([*range(0, cells, step), cells]))

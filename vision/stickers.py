"""Printed tags on pieces that the camera cannot tell apart by their looks."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from math import dist, sqrt
from zlib import crc32

from calibration.tags import TAGS, find_tags, likeness_to_print
from calibration.zones import Point
from vision.networks import boxed
from vision.odds import likeliest
from vision.pictures import Picture
from vision.sighting import Box, Piece

FIRST = 50  # the tags below this are the table's corners and the lens board
SALT = 2  # with which no two kinds of one game share a tag. Printed stickers depend on it
PRINTED = 0.8  # likeness: chance matches in real photos stay under 0.7
CERTAIN = 0.999  # the probability that a sticker names its piece
OFF_CENTRE = 0.5  # piece widths from a piece's centre to its sticker's
SAME_SIZE = 1.9  # times: a sticker is not that of the far larger card under its piece


def sticker_numbers(kinds: Iterable[str]) -> dict[str, int]:
    """A kind's tag follows from its name alone, so that printed stickers outlast any set.

    Kinds that would share a tag get none.
    """
    numbers = {kind: FIRST + crc32(kind.encode(), SALT) % (TAGS - FIRST) for kind in kinds}
    uses = Counter(numbers.values())
    return {kind: number for kind, number in numbers.items() if uses[number] == 1}


def with_stickers(
    found: list[Piece],
    picture: Picture,
    part: Box,
    sizes: Mapping[str, float],
    wanted: Callable[[float, float, float], bool],
) -> list[Piece]:
    """A sticker overrules a piece's looks. `sizes` has each kind's width in the picture."""
    plain, stuck = list(found), []
    for kind, at in _stickers(picture, part, sizes):
        size, odds = sizes[kind], likeliest({kind: CERTAIN, None: 1 - CERTAIN})
        under = [
            piece
            for piece in plain
            if dist(_centre(piece), at) <= OFF_CENTRE * size
            and 1 / SAME_SIZE < sqrt(piece.box[2] * piece.box[3]) / size < SAME_SIZE
        ]
        if under:
            plain.remove(piece := min(under, key=lambda piece: dist(_centre(piece), at)))
            stuck.append(Piece(kind, piece.box, True, odds))
        elif wanted(*at, size):
            stuck.append(Piece(kind, boxed(picture, *at, size, size)[0], True, odds))
    return plain + stuck


def _stickers(
    picture: Picture, part: Box, sizes: Mapping[str, float]
) -> Iterator[tuple[str, Point]]:
    kinds = {number: kind for kind, number in sticker_numbers(sizes).items()}
    (x, y, w, h), margin = part, round(max(sizes.values()))
    left, top = max(0, x - margin), max(0, y - margin)
    seen = picture[top : y + h + margin, left : x + w + margin]
    for number, outline in find_tags(seen):
        if number in kinds and likeness_to_print(seen, number, outline) >= PRINTED:
            across, down = outline.mean(0).tolist()
            yield kinds[number], (left + across, top + down)


def _centre(piece: Piece) -> Point:
    x, y, w, h = piece.box
    return x + w / 2, y + h / 2

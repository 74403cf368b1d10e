"""Printed tags on pieces that the camera cannot tell apart by their looks."""

from collections.abc import Iterable
from zlib import crc32

import cv2

from calibration.tags import TAGS, find_tags
from vision.pictures import Picture
from vision.sighting import Piece

FIRST = 50  # the tags below this are the table's corners and the lens board


def sticker_numbers(kinds: Iterable[str]) -> dict[str, int]:
    """A kind's tag follows from its name, so that printed stickers outlast any set."""
    numbers: dict[str, int] = {}
    for kind in sorted(kinds):
        number = crc32(kind.encode())
        while FIRST + number % (TAGS - FIRST) in numbers.values():
            number += 1
        numbers[kind] = FIRST + number % (TAGS - FIRST)
    return numbers


def read_stickers(picture: Picture, kinds: Iterable[str]) -> list[Piece]:
    """Each box is the tag's own. Tags of other kinds are left out."""
    kind_of = {number: kind for kind, number in sticker_numbers(kinds).items()}
    return [
        Piece(kind_of[number], (x, y, w, h), True)
        for number, outline in find_tags(picture)
        if number in kind_of
        for x, y, w, h in [cv2.boundingRect(outline)]
    ]

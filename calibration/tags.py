"""The printed ArUco tags: their patterns, finding them, and the table that four of them mark."""

from collections.abc import Iterator
from functools import cache
from math import atan2, sqrt
from typing import TypeAlias

import cv2
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from basics.errors import BadInput
from basics.text import t, tn
from calibration.plane import Plane, Size, require_table
from calibration.zones import Polygon, middle, sides

Pixels: TypeAlias = NDArray[np.uint8]

TAGS = 1000
CELLS = 6  # across a tag, with its black border
CORNER_TAGS = range(4)
CORNER_TAG_MM = 50.0
ENOUGH_TAGS = 3  # to go by, where one is hidden


def pattern(number: int) -> NDArray[np.bool_]:
    """Which of a tag's cells are black."""
    return np.asarray(dictionary().generateImageMarker(number, CELLS) == 0)


@cache
def dictionary() -> cv2.aruco.Dictionary:
    return cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_1000)


def size_of(picture: Pixels) -> Size:
    return picture.shape[1], picture.shape[0]


def grey(picture: Pixels) -> Pixels:
    return np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), np.uint8)


def find_tags(picture: Pixels) -> Iterator[tuple[int, NDArray[np.float32]]]:
    """Each tag's number, and its corners in pixels."""
    settings = cv2.aruco.DetectorParameters()
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    settings.minMarkerPerimeterRate = 8 * CELLS / max(picture.shape)  # two pixels a cell
    settings.perspectiveRemovePixelPerCell = 8
    settings.perspectiveRemoveIgnoredMarginPerCell = 0.3  # small cells bleed into each other
    settings.minMarkerDistanceRate = 0.05  # else the paper's edge, close by, hides the tag's
    outlines, numbers, _ = cv2.aruco.ArucoDetector(dictionary(), settings).detectMarkers(picture)
    for index, outline in enumerate(outlines):
        yield int(numbers.flat[index]), np.asarray(outline, np.float32).reshape(4, 2)


def likeness_to_print(picture: Pixels, number: int, outline: NDArray[np.float32]) -> float:
    """From -1 to 1, with the white edge. Chequers and playing cards now and then read as a tag."""
    cells = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32) * CELLS + 0.5
    to_picture = cv2.getPerspectiveTransform(cells, outline)
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    seen = cv2.warpPerspective(picture, to_picture, (CELLS + 2,) * 2, flags=flags)
    printed = ~np.pad(pattern(number), 1)
    return float(np.corrcoef(seen.mean(2).ravel(), printed.ravel())[0, 1])


def corner_tags(picture: Pixels) -> dict[int, Polygon]:
    """In fractions of the picture. A tag that is there twice marks nothing."""
    found = [(n, outline) for n, outline in find_tags(picture) if n in CORNER_TAGS]
    numbers = [n for n, _ in found]
    return {
        n: tuple((x, y) for x, y in (outline / size_of(picture)).tolist())
        for n, outline in sorted(found, key=lambda tag: tag[0])
        if numbers.count(n) == 1
    }


def is_mirrored(picture: Pixels, tags: dict[int, Polygon]) -> bool:
    """Whether the corner tags can be read only in a mirror. `tags` are those that were read."""
    return not tags and len(corner_tags(turned_back(picture))) >= ENOUGH_TAGS


def turned_back(picture: Pixels) -> Pixels:
    return np.asarray(cv2.flip(picture, 1), np.uint8)


def marked_by_tags(plane: Plane, picture: Pixels) -> Plane:
    """The table between the middles of the four tags, whichever lies in which corner."""
    tags = corner_tags(picture)
    if len(tags) < len(CORNER_TAGS):
        if not tags:
            raise BadInput(t("I see no corner tags. Lay them flat, or drag the corners instead."))
        raise BadInput(
            tn(
                "I see {n} of the four corner tags. Keep them all flat, whole and in the picture.",
                "I see {n} of the four corner tags. Keep them all flat, whole and in the picture.",
                len(tags),
            )
        )
    places = tuple(middle(outline) for outline in tags.values())
    x, y = middle(places)
    corners = tuple(sorted(places, key=lambda p: atan2(p[1] - y, p[0] - x)))
    require_table(corners)
    plane = replace(plane, corners=corners, marked=True, tags=tuple(tags.items()))
    return replace(plane, width=_width(plane))


def _width(plane: Plane) -> float:
    """The table's, in mm: the one that gives every side of every tag its printed length.

    Measured on the table and not in the picture, since a slant shortens some sides.
    """
    edges = [np.subtract(*edge) for _, tag in plane.tags for edge in sides(plane.on_table(tag))]
    lengths = np.full(len(edges), CORNER_TAG_MM)
    (squared, _), *_ = np.linalg.lstsq(np.square(edges), np.square(lengths))
    return sqrt(abs(squared))

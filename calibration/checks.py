"""What is wrong with a camera's picture of the table, in plain words."""

from collections.abc import Iterator
from typing import Literal

import cv2
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from basics.text import Text, t
from calibration.tags import Pixels, grey, size_of
from calibration.zones import Polygon

# Of 255.
DARK = 70  # the table's brightest parts stay below this
BURNT = 250
HALO = 215  # around glare, which fades out where white paper ends sharply
FAINTEST_EDGE = 2.0  # a pixel

SMALLEST_GLARE = 0.001  # of the picture's area
HALO_WIDTH = 0.006  # of the picture's width
FOCUS_WIDTH = 1920  # pixels: focus is judged at this size at most
BLURRED = 2.3  # pixels: the spread of the sharpest edges
SMALLEST_PIECE = 28  # pixels
SMALLEST_DIE = 24

_PLACES = (
    (t("at the top left"), t("at the top"), t("at the top right")),
    (t("on the left"), t("in the middle"), t("on the right")),
    (t("at the bottom left"), t("at the bottom"), t("at the bottom right")),
)


class Problem(Struct, frozen=True):
    kind: Literal["dark", "glare", "focus", "small"]
    text: Text
    spots: tuple[tuple[float, float, float, float], ...] = ()
    """Boxes in fractions of the picture."""


def picture_problems(picture: Pixels, table: Polygon) -> Iterator[Problem]:
    scale = min(1.0, FOCUS_WIDTH / picture.shape[1])
    picture = np.asarray(
        cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), np.uint8
    )
    inside = mask_of(table, picture)
    if not inside.any():
        return
    if np.percentile(picture.max(2)[inside], 99) < DARK:
        yield Problem("dark", t("It is too dark. Switch on a lamp, to one side of the table."))
        return  # nothing else can be judged
    if spots := _glare(picture, inside):
        x, y, w, h = spots[0]
        place = _PLACES[int(3 * (y + h / 2))][int(3 * (x + w / 2))]
        text = t("There is glare {place}. Move the lamp aside, or lay a cloth.", place=place)
        yield Problem("glare", text, spots)
    if edge_spread(grey(picture), inside) > BLURRED:
        text = t("The picture is out of focus. Wipe the lens, and turn its ring if it has one.")
        yield Problem("focus", text)


def size_problems(
    pixels_per_mm: float, piece: float | None, die: float | None
) -> Iterator[Problem]:
    """`piece` and `die` are widths in mm, where the camera has any to read."""
    if piece and (seen := int(piece * pixels_per_mm)) < SMALLEST_PIECE:
        text = t(
            "At this height this game’s pieces are too small: about {n} pixels across, where "
            "{least} are needed. Lower the camera, and play closer together.",
            n=seen,
            least=SMALLEST_PIECE,
        )
        yield Problem("small", text)
    if die and (seen := int(die * pixels_per_mm)) < SMALLEST_DIE:
        text = t(
            "At this height dice are too small: about {n} pixels across, where {least} are "
            "needed. Lower the camera, use bigger dice, or give them a camera of their own.",
            n=seen,
            least=SMALLEST_DIE,
        )
        yield Problem("small", text)


def widest_view(pixels: int, piece: float | None, die: float | None) -> float | None:
    """How many mm of table a picture so wide may show, before something in it is too small."""
    limits = (
        pixels * mm / least for mm, least in ((piece, SMALLEST_PIECE), (die, SMALLEST_DIE)) if mm
    )
    return min(limits, default=None)


def mask_of(polygon: Polygon, picture: cv2.typing.MatLike) -> NDArray[np.bool_]:
    """The pixels inside a polygon that is given in fractions of the picture."""
    mask = np.zeros(picture.shape[:2], np.uint8)
    cv2.fillPoly(mask, [np.multiply(polygon, mask.shape[::-1]).round().astype(np.int32)], 1)
    return mask > 0


def edge_spread(light: Pixels, inside: NDArray[np.bool_]) -> float:
    """More blur flattens a sharp edge a lot and a blurred one hardly, whatever its contrast."""
    fine, coarse = 1.0, 3.0

    def steepness(blur: float) -> NDArray[np.float32]:
        soft = cv2.GaussianBlur(light.astype(np.float32), (0, 0), blur)
        slopes = cv2.Sobel(soft, -1, 1, 0, ksize=1), cv2.Sobel(soft, -1, 0, 1, ksize=1)
        return np.asarray(cv2.magnitude(*slopes)[inside] / 2, np.float32)

    steep, flattened = steepness(fine), steepness(coarse)
    edges = steep >= max(float(np.percentile(steep, 99.8)), FAINTEST_EDGE)
    edges &= flattened >= FAINTEST_EDGE / 2  # noise is steep too, but does not last
    if not edges.any():
        return 0.0  # a bare table shows nothing to focus on
    ratio = max(float(np.median(steep[edges] / flattened[edges])) ** 2, 1.01)
    return float(np.sqrt(max(0.0, (coarse**2 - ratio * fine**2) / (ratio - 1))))


def _glare(
    picture: Pixels, inside: NDArray[np.bool_]
) -> tuple[tuple[float, float, float, float], ...]:
    """The largest first."""
    white, (width, height) = picture.min(2), size_of(picture)
    burnt = cv2.medianBlur(((white >= BURNT) & inside).astype(np.uint8), 5)
    _, numbers, patches, _ = cv2.connectedComponentsWithStats(burnt)
    reach = np.ones((2 * max(1, round(HALO_WIDTH * width / 2)) + 1,) * 2, np.uint8)
    spots = []
    for number in 1 + np.argsort(-patches[1:, 4]):
        x, y, w, h, pixels = patches[number].tolist()
        if pixels < SMALLEST_GLARE * width * height:
            break
        near = cv2.dilate((numbers == number).astype(np.uint8), reach)
        halo = white[cv2.dilate(near, reach) > near]
        if not halo.size or np.percentile(halo, 30) > HALO:
            spots.append((x / width, y / height, w / width, h / height))
    return tuple(spots)

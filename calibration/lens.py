"""Measures how a lens bends the picture, from views of a printed chessboard or ChArUco board."""

from collections.abc import Sequence
from functools import cache
from math import dist

import cv2
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from basics.errors import BadInput
from basics.text import t
from calibration.plane import WHOLE, Lens, Size
from calibration.tags import Pixels, dictionary, grey, size_of

USUAL_CHESSBOARD = 9, 6  # inner corners
CHARUCO = 7, 10  # squares
CHARUCO_TAG = 0.7  # of a square
CHARUCO_TAGS = range(10, 45)
FEWEST_CORNERS = 12
FEWEST_VIEWS = 3
SEARCH_WIDTH = 1920  # pixels: the board is found in a copy no larger than this
ANOTHER_VIEW = 0.04  # of the picture's width, between two views of one corner
WORST_ERROR = 0.003  # of the picture's width


class View(Struct, frozen=True, eq=False):
    size: Size
    on_board: NDArray[np.float32]
    in_picture: NDArray[np.float32]


class Measured(Struct, frozen=True):
    """In pixels, as OpenCV gives it."""

    camera_matrix: list[list[float]]
    distortion: list[float]
    rms: float
    size: Size


@cache
def charuco() -> cv2.aruco.CharucoBoard:
    return cv2.aruco.CharucoBoard(CHARUCO, 1, CHARUCO_TAG, dictionary(), np.array(CHARUCO_TAGS))


def chessboard_view(picture: Pixels, corners: tuple[int, int]) -> View | None:
    whole = grey(picture)
    scale = min(1.0, SEARCH_WIDTH / max(whole.shape))
    small = cv2.resize(whole, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    found, points = cv2.findChessboardCornersSB(small, corners)
    rough = scale < 1 or not found
    if not found:
        flags = cv2.CALIB_CB_ADAPTIVE_THRESH | cv2.CALIB_CB_NORMALIZE_IMAGE
        found, points = cv2.findChessboardCorners(
            small, corners, flags=flags | cv2.CALIB_CB_FAST_CHECK
        )
    if not found:
        return None
    points = ((points.reshape(-1, 2) + 0.5) / scale - 0.5).astype(np.float32)
    if rough:
        grid = points.reshape(corners[1], corners[0], 2)
        square = min(np.linalg.norm(np.diff(grid, axis=n), axis=2).min() for n in (0, 1))
        reach, until = max(2, int(square / 3)), (cv2.TERM_CRITERIA_MAX_ITER, 30, 0.0)
        points = cv2.cornerSubPix(whole, points, (reach, reach), (-1, -1), until)
    board = [(x, y, 0) for y in range(corners[1]) for x in range(corners[0])]
    return View(size_of(picture), np.array(board, np.float32), np.asarray(points, np.float32))


def charuco_view(picture: Pixels) -> View | None:
    """The kit's board, of which a part is enough."""
    points, numbers, _, _ = cv2.aruco.CharucoDetector(charuco()).detectBoard(grey(picture))
    if numbers is None or len(numbers) < FEWEST_CORNERS:
        return None
    board = np.asarray(charuco().getChessboardCorners(), np.float32).reshape(-1, 3)
    seen = board[numbers.ravel().astype(int)]
    return View(size_of(picture), seen, np.asarray(points, np.float32).reshape(-1, 2))


def any_view(picture: Pixels) -> View | None:
    return charuco_view(picture) or chessboard_view(picture, USUAL_CHESSBOARD)


def is_another(view: View, views: Sequence[View]) -> bool:
    """Whether the board has been moved or tilted since each of the views."""

    def apart(other: View) -> float:
        ours, theirs = (
            dict(zip(map(tuple, v.on_board), v.in_picture, strict=True)) for v in (view, other)
        )
        return max((dist(ours[at], theirs[at]) for at in ours if at in theirs), default=np.inf)

    return all(apart(other) > ANOTHER_VIEW * view.size[0] for other in views)


def measure(views: Sequence[View], flags: int = 0) -> Measured:
    different: list[View] = []
    for view in views:
        different += [view] if is_another(view, different) else []
    if len(different) < FEWEST_VIEWS:
        raise BadInput(
            t(
                "The board must be seen in at least {least} different places, and was in {n}.",
                least=FEWEST_VIEWS,
                n=len(different),
            )
        )
    sizes = [view.size for view in views]
    size = max(sizes, key=sizes.count)
    boards, pictures = [v.on_board for v in views], [v.in_picture for v in views]
    try:
        rms, matrix, distortion, _, _ = cv2.calibrateCamera(
            boards, pictures, size, np.eye(3), np.zeros(5), flags=flags
        )
    except cv2.error:
        rms = np.inf
    if not rms < WORST_ERROR * max(size):
        raise BadInput(t("The views do not agree. Keep the board flat and still, and try again."))
    return Measured(matrix.tolist(), distortion.ravel().tolist(), float(rms), size)


def lens_from(views: Sequence[View]) -> Lens:
    """With one term fewer, which stays tame in the corners that a few views leave out."""
    measured = measure(views, cv2.CALIB_FIX_K3)
    (fx, _, cx), (_, fy, cy), _ = measured.camera_matrix
    (width, height), (k1, k2, p1, p2, k3) = measured.size, measured.distortion
    lens = Lens((fx / width, fy / height), (cx / width, cy / height), (k1, k2, p1, p2, k3))
    if any(not dist(lens.bent(lens.straightened(at)), at) < WORST_ERROR for at in WHOLE):
        raise BadInput(t("Show the board near the picture’s corners too, and tilt it."))
    return lens

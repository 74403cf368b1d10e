"""A printed board, held at several tilts before a lens whose faults are known."""

import cv2
import numpy as np

from calibration.plane import Lens

SIZE = 640, 360
LENS = Lens((0.8, 0.8 * 16 / 9), (0.5, 0.5), (-0.2, 0.03, 0, 0, 0))
_SQUARES = np.pad(np.indices((7, 10)).sum(0) % 2 * 255, 1, constant_values=255)
CHESSBOARD = np.kron(_SQUARES, np.ones((60, 60))).astype(np.uint8)


def board_photos(board, count, size=SIZE, distance=2.1):
    (fx, fy), (cx, cy) = np.multiply(LENS.focal, size), np.multiply(LENS.centre, size)
    matrix = np.array([(fx, 0, cx), (0, fy, cy), (0, 0, 1)])
    pixels = np.indices(size[::-1], np.float32)[::-1].reshape(2, -1).T
    rays = cv2.undistortPoints(pixels[:, None], matrix, np.array(LENS.distortion))
    (height, width), board = board.shape[:2], cv2.blur(board, (3, 3))
    from_middle = np.array([(1, 0, -width / 2), (0, 1, -height / 2), (0, 0, width)]) / width
    for n in range(count):
        around = 2 * np.pi * n / count
        turn = cv2.Rodrigues(np.array([0.45 * np.sin(2 * around), 0.45 * np.cos(around), 0.1]))[0]
        place = np.array([0.3 * np.cos(around), 0.11 * np.sin(around), 1]) * distance
        back = np.linalg.inv(np.column_stack([turn[:, :2], place]) @ from_middle)
        on_board = cv2.perspectiveTransform(rays.reshape(-1, 1, 2), back).reshape(*size[::-1], 2)
        yield cv2.remap(board, on_board, None, cv2.INTER_LINEAR, borderValue=(150,) * 3)

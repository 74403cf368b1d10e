"""The lens beside OpenCV's stock recipe, on the real photos: python -m tests.benchmarks.lens

Each recipe's own error is over its own corners. So both are also fitted without one photo at a
time, and scored on that photo, with the same corners for both.
"""

import cv2
import numpy as np

from calibration.lens import View, chessboard_view, measure
from calibration.tags import grey, size_of
from tests.photos import PHOTOS
from vision.pictures import read_photo

BOARD = np.array([(x, y, 0) for y in range(6) for x in range(9)], np.float32)


def stock_view(picture):
    found, corners = cv2.findChessboardCorners(grey(picture), (9, 6))
    if not found:
        return None
    until = cv2.TERM_CRITERIA_EPS + cv2.TERM_CRITERIA_MAX_ITER, 30, 0.001
    corners = cv2.cornerSubPix(grey(picture), corners, (11, 11), (-1, -1), until)
    return View(size_of(picture), BOARD, corners.reshape(-1, 2))


def held_out(fitted_on, scored_on, photos):
    squares = []
    for photo in photos:
        lens, view = measure([v for p, v in fitted_on.items() if p != photo]), scored_on[photo]
        model = np.array(lens.camera_matrix), np.array(lens.distortion)
        _, turn, shift = cv2.solvePnP(view.on_board, view.in_picture, *model)
        expected = cv2.projectPoints(view.on_board, turn, shift, *model)[0].reshape(-1, 2)
        squares += [*((expected - view.in_picture) ** 2).sum(1)]
    return np.sqrt(np.mean(squares))


if __name__ == "__main__":
    pictures = {path: read_photo(path) for path in sorted((PHOTOS / "lens").glob("*.jpg"))}
    recipes = {"stock": stock_view, "ours": lambda picture: chessboard_view(picture, (9, 6))}
    views = {
        name: {path: view for path, picture in pictures.items() if (view := find(picture))}
        for name, find in recipes.items()
    }
    shared = [path for path in views["stock"] if path in views["ours"]]
    for name, own in views.items():
        whole, same = measure([*own.values()]), measure([own[path] for path in shared])
        print(
            f"{name}: {len(own)} photos, fx {whole.camera_matrix[0][0]:.0f}, {whole.rms:.3f} px;",
            f"the {len(shared)} that both use {same.rms:.3f} px; held out,",
            ", ".join(
                f"{held_out(own, on, shared):.3f} px on {n} corners" for n, on in views.items()
            ),
        )

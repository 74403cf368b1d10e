"""Holds the picture still while the camera trembles, sags on its stand or sways in a hand."""

import cv2
import numpy as np

from vision.bumps import Move
from vision.corners import TREMOR, Landmarks, carried
from vision.motion import Mask, thumbnail
from vision.pictures import Picture

LEAST = 0.2  # pixels: a smaller move changes no cell
INTACT = 0.8  # of the landmarks: with fewer in their places, new ones are chosen
SEARCH_EVERY = 0.1  # seconds, while the landmarks are lost
SAMPLES = 40  # across the picture, for comparing its exposure with another's


class Drift:
    """How the camera has moved from the tracker's view, which at first is that of `picture`."""

    def __init__(self, picture: Picture, cell: int) -> None:
        self._cell = cell
        height, width = picture.shape[:2]
        self._size = width, height
        self._corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], float)
        self._searched = -np.inf
        self.restart(picture)

    def restart(self, picture: Picture) -> None:
        """This picture's view is the tracker's from now on."""
        self.move: Move = np.eye(3)
        """From the tracker's view to the latest picture."""
        self.renew(picture)

    def renew(self, picture: Picture) -> None:
        """Chooses new landmarks in the latest picture, which must have no hand in it."""
        self._landmarks = Landmarks(picture, thumbnail(picture, self._cell), self._cell)
        self._to_landmarks, self._from_landmarks = self.move, np.eye(3)
        self.worn = False
        """Whether many landmarks have gone or blurred."""

    def follow(self, picture: Picture, seconds: float) -> bool:
        """Takes the latest picture, and says whether it is out of focus."""
        fix = self._landmarks.near(picture, self._from_landmarks)
        if fix.share < INTACT / 2 and seconds - self._searched >= SEARCH_EVERY:
            guess = self._landmarks.far(picture, self._from_landmarks)
            other = fix if guess is None else self._landmarks.near(picture, guess)
            if other.share > fix.share:
                fix = other
            else:
                self._searched = seconds
        if fix.move is not None:
            self._from_landmarks = fix.move
        elif self._distance(self._from_landmarks) <= 2 * TREMOR:
            self._from_landmarks = np.eye(3)  # what began to move may have been only a card
        self.move = self._from_landmarks @ self._to_landmarks
        self.worn = fix.share < INTACT or fix.blurred
        return fix.blurred

    @property
    def distance(self) -> float:
        """The most by which any part of the picture has moved, in pixels."""
        return self._distance(self.move)

    @property
    def slight(self) -> bool:
        """Whether the move is no more than a tremble: a short shift, which is quick to undo."""
        return self.distance <= TREMOR and self._is_a_shift

    def undone(self, picture: Picture, known: Picture) -> Picture:
        """The latest picture in the tracker's view. What it lacks is filled in from `known`."""
        if self.distance < LEAST:
            return picture
        if self.slight:
            across, down = ((np.array(self._size) - 1) / 2 + self.move[:2, 2]).tolist()
            return np.asarray(cv2.getRectSubPix(picture, self._size, (across, down)), np.uint8)
        filled = cv2.transform(known, np.diag(self._gain(picture, known)))
        back = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
        cv2.warpPerspective(picture, self.move, self._size, filled, back, cv2.BORDER_TRANSPARENT)
        return np.asarray(filled, np.uint8)

    def in_view(self) -> Mask:
        """The cells of the tracker's thumbnail that the latest picture shows."""
        shape = [max(1, side // self._cell) for side in self._size[::-1]]
        if self.slight:
            return np.ones(shape, bool)
        outline = (
            carried(self._corners, np.asarray(np.linalg.inv(self.move), float)) / self._cell - 0.5
        )
        cells = cv2.fillConvexPoly(np.zeros(shape, np.uint8), outline.round().astype(np.int32), 1)
        # The outermost pixels of a video are often dark or smeared, in either view.
        return np.asarray(cv2.erode(cells, np.ones((3, 3), np.uint8), borderValue=(0,)) > 0)

    @property
    def _is_a_shift(self) -> bool:
        shifts = carried(self._corners, self.move) - self._corners
        return bool(np.abs(shifts - self.move[:2, 2]).max() < LEAST)

    def _distance(self, move: Move) -> float:
        return float(np.hypot(*(carried(self._corners, move) - self._corners).T).max())

    def _gain(self, picture: Picture, known: Picture) -> list[float]:
        """How much brighter each colour is in the latest picture."""
        steps = np.linspace(0, 1, SAMPLES)
        limit = np.array(self._size) - 1
        places = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2) * limit
        x, y = places.astype(int).T
        new_x, new_y = carried(places, self.move).clip(0, limit).astype(int).T
        return [*np.median((picture[new_y, new_x] + 1.0) / (known[y, x] + 1.0), axis=0)]

"""A phone's frames as pictures, in the camera's own process."""

from collections.abc import Iterator
from multiprocessing.connection import Connection

import cv2
import numpy as np

from vision.orders import PhoneFrame, WantsFrame
from vision.pictures import Picture

_ROTATIONS = {1: cv2.ROTATE_90_CLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_COUNTERCLOCKWISE}


def phone_frames(pipe: Connection) -> Iterator[tuple[Picture, float]]:
    """Never ends: the tracker keeps what it knows of the table while the phone is away."""
    picture: Picture | None = None
    while True:
        pipe.send(WantsFrame(with_picture=picture is None))
        frame: PhoneFrame | None = pipe.recv()
        if frame and frame.jpeg:
            picture = _decoded(frame)
        if frame and picture is not None:
            yield picture, frame.taken


def _decoded(frame: PhoneFrame) -> Picture | None:
    as_stored = cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION
    picture = cv2.imdecode(np.frombuffer(frame.jpeg, np.uint8), as_stored)
    if picture is not None and frame.turns:
        picture = cv2.rotate(picture, _ROTATIONS[frame.turns])
    return None if picture is None else np.asarray(picture, np.uint8)

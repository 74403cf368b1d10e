"""Reading pip dice from a picture."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vision.sighting import Die

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

__all__ = ["read_dice"]


def read_dice(picture: NDArray[np.uint8]) -> list[Die]:
    """The top face of every die in a BGR picture, from the top of the picture down."""
    # Imported here so that listing the commands, `dice` among them, does not load OpenCV.
    from vision.dice.reader import read

    return read(picture)

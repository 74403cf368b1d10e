"""Says what a change in the picture is: light, a thing that came, or one that went."""

import cv2
import numpy as np

from vision.motion import Mask, grown
from vision.networks import Floats
from vision.pictures import Picture

INSIDE = 0.7  # of a piece's width: its outline would look the same on any other piece
FACE = 20  # pixels across, for comparing
FLAT = 0.03  # of the brightness: less contrast than this is noise
SAME_GRAIN = 0.6  # correlation
STEP = 0.18  # in the log of the brightness, across three cells
AROUND = 1.2  # of a piece's width: with its outline
SAME_VIEW = 0.06  # of the brightness, between two pictures of one place


def likeness(now: Picture, before: Picture, x: float, y: float, size: float) -> float:
    """How alike a piece's face is in two pictures, whatever the light. 1 is the same."""
    faces = (_face(picture, x, y, size * INSIDE) for picture in (now, before))
    ours, theirs = (_grain(face, FACE // 3 * 2 + 1) for face in faces)
    return _correlation(ours, theirs, FLAT)


def looks_the_same(now: Picture, before: Picture, x: float, y: float, size: float) -> bool:
    """Whether no piece can have come to a place or left it, whatever the light."""
    ours, theirs = (np.log(_face(p, x, y, size * AROUND) + 12) for p in (now, before))
    return bool((ours - theirs).std((0, 1)).max() < SAME_VIEW)


def keeps_its_grain(now: Floats, before: Floats, shape: Mask) -> bool:
    """Wood, cloth and print show through a shadow, and not through a sleeve."""
    inside = ~grown(~shape, 2)
    ours, theirs = (_grain(picture, 3)[inside] for picture in (now, before))
    return bool(inside.any()) and _correlation(ours, theirs, FLAT / 6) >= SAME_GRAIN


def fades_out(now: Floats, before: Floats, shape: Mask) -> bool:
    """A lamp's light has no edge of its own, as a thing has, or a hard shadow."""
    ratio = np.log((now.clip(0) + 12) / (before.clip(0) + 12))
    steps = _steps_round(shape, ratio).max(1, initial=0)
    return not steps.size or bool(np.median(steps) < STEP)


def has_come(now: Floats, before: Floats, shape: Mask, margin: float = 1.0) -> bool:
    """A shape's border is sharper once a thing has come than once it has gone."""
    return bool(_steps_round(shape, now).sum() > margin * _steps_round(shape, before).sum())


def _steps_round(shape: Mask, picture: Floats) -> Floats:
    """How sharply each colour changes, at each cell of the shape's border."""
    steps = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return np.asarray(steps[grown(shape, 1) & grown(~shape, 1)], np.float32)


def _face(picture: Picture, x: float, y: float, size: float) -> Floats:
    patch = cv2.getRectSubPix(picture, (max(2, round(size)),) * 2, (x, y))
    return cv2.resize(patch, (FACE, FACE), interpolation=cv2.INTER_AREA).astype(np.float32)


def _grain(picture: Floats, side: int) -> Floats:
    light = np.log(picture.clip(0) + 12)
    return np.asarray(light - cv2.blur(light, (side, side)), np.float32)


def _correlation(a: Floats, b: Floats, noise: float) -> float:
    floor = noise**2 * a.size
    return float((a * b).sum() / np.sqrt(((a * a).sum() + floor) * ((b * b).sum() + floor)))

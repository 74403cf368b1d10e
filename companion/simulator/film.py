"""What a cheap webcam makes of a scene: a slant, soft focus, drifting light, and noise."""

import random
from math import cos, radians, sin, tau

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageFilter, ImageOps

from companion.simulator.scene import HEIGHT, WIDTH, Point, Scene

MARGIN = 34  # pixels of room around the table, so that a 30 mm token is about 40 across
SLANT = 26  # pixels by which a corner of the table may be out of true
BUMP = 9  # pixels
NOISE = 3.0  # of 255
DRIFT = 0.08  # of the light, over `DRIFT_SECONDS`
DRIFT_SECONDS = 47
LAMP = 1.22, 1.1, 0.9  # times the red, green and blue of daylight

# A phone that is propped beside an 80 by 45 cm table.
PHONE_PICTURE = 1920, 720  # the rows of a 1080p picture that hold the table
PHONE_DISTANCE = 0.9  # table widths, to the middle of the table
PHONE_FOCAL = 1250  # pixels: 75 degrees across the picture

_CORNERS = np.array([(0, 0), (WIDTH, 0), (WIDTH, HEIGHT), (0, HEIGHT)], float)
_FLOOR = "#4d463f"
_GRAINS = 7
_SOFT = 2  # pixels that the blur reaches


class Film:
    def __init__(self, seed: int = 1, tilt: float = 0) -> None:
        """With a `tilt`, in degrees from straight down, the camera is a propped phone."""
        chance = self._random = random.Random(seed)
        width, height = self.size = PHONE_PICTURE if tilt else (WIDTH, HEIGHT)
        inward = np.sign(_CORNERS.mean(0) - _CORNERS)
        slant = np.array([[chance.uniform(0, SLANT) for _ in "xy"] for _ in _CORNERS])
        margin = np.array([MARGIN, MARGIN * HEIGHT / WIDTH])
        seen = _tilted(tilt) + inward * slant if tilt else _CORNERS + inward * (margin + slant)
        jolt = np.array([chance.choice((-BUMP, BUMP)) for _ in "xy"]) + slant / 6
        self._steady, self._bumped = (_homography(_CORNERS, view) for view in (seen, seen + jolt))
        brightest = chance.uniform(0.3, 0.7), chance.uniform(0.3, 0.7)
        self._daylight = _falling_off(self.size, brightest, 0.25)
        self._lamplight = _falling_off(self.size, (chance.choice((0.1, 0.9)), 0.2), 0.3)
        noise = np.random.default_rng(seed).normal(128, NOISE, (_GRAINS, height, width))
        self._grains = [Image.fromarray(grain.astype(np.uint8)).convert("RGB") for grain in noise]
        self._lit, self._lamp = Image.new("RGB", self.size), False
        self._picture: Image.Image | None = None
        self._was_bumped = False

    def where(self, at: Point) -> Point:
        """A place on the table, in the picture from before any bump."""
        x, y, depth = (self._steady @ (*at, 1)).tolist()
        return x / depth, y / depth

    def box(self, box: tuple[int, int, int, int]) -> tuple[int, int, int, int]:
        x, y, w, h = box
        (left, _), (right, _) = (self.where((edge, y + h / 2)) for edge in (x, x + w))
        (_, top), (_, bottom) = (self.where((x + w / 2, edge)) for edge in (y, y + h))
        return round(left), round(top), round(right - left), round(bottom - top)

    def zones(self, scene: Scene) -> dict[str, list[Point]]:
        return {name: [*map(self.where, corners)] for name, corners in scene.zones().items()}

    def aim(self, scene: Scene) -> None:
        """The costly part, done only where the scene has changed."""
        picture, view = scene.picture(), self._bumped if scene.bumped else self._steady
        left, top, right, bottom = 0, 0, *self.size
        if self._picture and (scene.lamp, scene.bumped) == (self._lamp, self._was_bumped):
            if (box := ImageChops.difference(picture, self._picture).getbbox()) is None:
                return
            corners = view @ np.array([(x, y, 1) for x in box[::2] for y in box[1::2]]).T
            places = corners[:2] / corners[2]
            left, top = (places.min(1) - 2 * _SOFT).clip(0).astype(int).tolist()
            right, bottom = (places.max(1) + 2 * _SOFT).astype(int).tolist()
        back = np.linalg.inv(view) @ [[1, 0, left - _SOFT], [0, 1, top - _SOFT], [0, 0, 1]]
        part = picture.transform(
            (right - left + 2 * _SOFT, bottom - top + 2 * _SOFT),
            Image.Transform.PERSPECTIVE,
            (back / back[2, 2]).ravel()[:8].tolist(),
            Image.Resampling.BILINEAR,
            fillcolor=_FLOOR,
        )
        part = ImageOps.crop(part.filter(ImageFilter.BoxBlur(0.3)), _SOFT)
        light = (self._lamplight if scene.lamp else self._daylight).crop((left, top, right, bottom))
        self._lit.paste(ImageChops.multiply(part, light), (left, top))
        self._picture, self._lamp, self._was_bumped = picture, scene.lamp, scene.bumped

    def frame(self, seconds: float) -> Image.Image:
        drift = 1 + DRIFT * sin(tau * seconds / DRIFT_SECONDS)
        gains = np.array(LAMP if self._lamp else (1, 1, 1)) * drift
        levels = (gains[:, None] * np.arange(256)).clip(0, 255).astype(int).ravel().tolist()
        grain = self._random.choice(self._grains)
        return ImageChops.add(self._lit.point(levels), grain, offset=-128)


def _tilted(degrees: float) -> NDArray[np.float64]:
    """The table's corners in the phone's picture."""
    tilt, (across, nearer) = radians(degrees), ((_CORNERS - _CORNERS.mean(0)) / WIDTH).T
    away = PHONE_DISTANCE - nearer * sin(tilt)
    seen = PHONE_FOCAL * np.stack([across / away, nearer * cos(tilt) / away], axis=1)
    return np.asarray(seen - seen.mean(0) + np.divide(PHONE_PICTURE, 2), np.float64)


def _homography(source: NDArray[np.float64], target: NDArray[np.float64]) -> NDArray[np.float64]:
    rows = []
    for (x, y), (u, v) in zip(source, target, strict=True):
        rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    return np.append(np.linalg.solve(np.array(rows), target.ravel()), 1).reshape(3, 3)


def _falling_off(size: tuple[int, int], centre: Point, loss: float) -> Image.Image:
    """Light that is full at a point, in fractions of the picture, and dimmer further off."""
    y, x = np.mgrid[0 : 1 : size[1] * 1j, 0 : 1 : size[0] * 1j]
    away = (x - centre[0]) ** 2 + (y - centre[1]) ** 2
    return Image.fromarray((255 * (1 - loss * away / away.max())).astype(np.uint8)).convert("RGB")

"""A table of 800 by 450 mm with the kit's tags on it, and a stand-in for a Pi's camera program."""

import os
import sys
from functools import cache

import cv2
import numpy as np

from companion.engine.shapes import WHITE, Shape, oblong, placed
from companion.setup.kit.lessons import rendered
from companion.setup.kit.sheets import tag

SIZE = 1280, 720
TABLE = 800, 450
TAGS_AT = ((50, 50), (750, 50), (750, 400), (50, 400))
VIEW = ((0.06, 0.07), (0.95, 0.04), (0.98, 0.95), (0.02, 0.93))
"""Where the picture shows the table's own corners."""
BUMPED = tuple((x * 0.96 + 0.035 - y * 0.02, y * 0.96 + 0.01 + x * 0.03) for x, y in VIEW)
SLANTED = ((0.206, 0.25), (0.794, 0.25), (0.958, 0.89), (0.042, 0.89))
"""From 72 cm away, at 45 degrees."""
DOTS = 2  # to the mm

PROGRAM = """#!{python}
import sys, time
from pathlib import Path

folder = Path(sys.argv[0]).parent
if "--list-cameras" in sys.argv:
    print("Available cameras\\n-----------------")
    for picture in sorted(folder.glob("?.jpg")):
        print(picture.stem, ": imx708" + picture.stem, "[4608x2592 10-bit RGGB] (/base/soc)")
    sys.exit()
given = dict(zip(sys.argv, sys.argv[1:]))
assert (given["--codec"], given["--output"], given["--timeout"]) == ("mjpeg", "-", "0")
while True:
    sys.stdout.buffer.write((folder / (given["--camera"] + ".jpg")).read_bytes())
    sys.stdout.buffer.flush()
    time.sleep(0.15)
"""


def corner_tags(places=TAGS_AT, numbers=(2, 0, 3, 1)):
    return tuple(
        shape
        for number, at in zip(numbers, places, strict=False)
        for shape in placed(
            (Shape(oblong(0, 0, 74, 74), WHITE), *tag(number, 50)), at, 1, 25 * number
        )
    )


@cache
def top(drawing):
    image = rendered(placed(drawing, (0, 0), DOTS), np.multiply(TABLE, DOTS).tolist(), "#9c7048")
    return np.ascontiguousarray(np.asarray(image)[..., ::-1])


def _projection(view, size):
    corners = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)]) * np.float32(TABLE) * DOTS
    return cv2.getPerspectiveTransform(corners, np.float32(view) * np.float32(size))


def filmed(flat, view=VIEW, size=SIZE):
    """A table top, or a drawing on one, as a soft and noisy camera sees it."""
    flat = flat if isinstance(flat, np.ndarray) else top(flat)
    seen = cv2.warpPerspective(
        cv2.blur(flat, (2, 2)), _projection(view, size), size, borderValue=(60, 60, 70)
    )
    noise = np.random.default_rng(0).integers(0, 6, seen.shape, np.uint8)
    return cv2.add(cv2.GaussianBlur(seen, (0, 0), 0.6), noise)


def seen_at(places, view=VIEW):
    """Places on the table, in mm, as fractions of the picture."""
    return cv2.perspectiveTransform(np.float32([places]) * DOTS, _projection(view, (1, 1)))[0]


class PiCameras:
    """Camera N shows the file N.jpg, and is unplugged while there is none."""

    def __init__(self, folder, monkeypatch):
        self.folder = folder / "bin"
        self.folder.mkdir()
        program = self.folder / "rpicam-vid"
        program.write_text(PROGRAM.format(python=sys.executable))
        program.chmod(0o755)
        monkeypatch.setenv("PATH", f"{self.folder}{os.pathsep}{os.environ['PATH']}")

    def show(self, picture, number=0):
        cv2.imwrite(str(draft := self.folder / "draft.jpg"), picture)
        draft.replace(self.folder / f"{number}.jpg")

    def unplug(self, number=0):
        (self.folder / f"{number}.jpg").unlink()

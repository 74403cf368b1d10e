"""Farm animals and dice for stand-in pieces. They differ in shape as much as in colour."""

from calibration.zones import Polygon
from companion.engine.shapes import (
    BLACK,
    INK,
    WHITE,
    Drawing,
    Shape,
    oblong,
    oval,
    paired,
    placed,
)

_PIPS = ("4", "26", "246", "0268", "02468", "023568")


def _inked(points: Polygon, fill: str) -> Shape:
    return Shape(points, fill, 2.2)


def _eyes(x: float, y: float) -> Drawing:
    return paired(Shape(oval(x, y, 9), WHITE), Shape(oval(x, y, 6), INK))


# Each animal's disc colour, and its face, which is 100 across.
ANIMALS: dict[str, tuple[str, Drawing]] = {
    "horse": (
        "#ffd21f",
        (
            *paired(_inked(((6, -26), (19, -43), (20, -18)), "#8a4a1e")),
            _inked(oval(0, 2, 40, 72), "#8a4a1e"),
            Shape(oval(0, 0, 7, 36), WHITE),
            _inked(oval(0, 28, 34, 25), "#e8bc88"),
            Shape(oval(0, -29, 20, 17), INK),
            *_eyes(11, -8),
            *paired(Shape(oval(7, 27, 4, 6), INK)),
        ),
    ),
    "sheep": (
        "#2fa84f",
        (
            *(
                s
                for n in range(9)
                for s in placed([_inked(oval(0, -27, 25), WHITE)], (0, 0), 1, 40 * n)
            ),
            Shape(oval(0, 0, 62), WHITE),
            *paired(Shape(oval(19, -5, 20, 9, 20), INK)),
            Shape(oval(0, 4, 29, 38), INK),
            *_eyes(7, -1),
            Shape(oval(0, 15, 8, 5), "#ff9db5"),
        ),
    ),
    "rabbit": (
        "#f2569d",
        (
            *paired(
                _inked(oval(11, -19, 17, 50, 8), "#f1ecf7"),
                Shape(oval(11, -21, 6, 32, 8), "#f2569d"),
            ),
            _inked(oval(0, 18, 54, 46), "#f1ecf7"),
            *_eyes(12, 12),
            _inked(oblong(0, 31, 9, 9), WHITE),
            _inked(((-5, 20), (5, 20), (0, 26)), "#f2569d"),
        ),
    ),
    "cow": (
        "#2f8fe8",
        (
            *paired(
                _inked(((10, -26), (27, -38), (23, -18)), "#ffe08a"),
                Shape(oval(33, -10, 24, 14, -10), INK),
            ),
            _inked(oblong(0, -2, 50, 56, 20), WHITE),
            Shape(oval(12, -13, 23, 28), INK),
            _inked(oval(0, 22, 56, 31), "#ffa9bd"),
            *_eyes(12, -7),
            *paired(Shape(oval(10, 21, 6, 8), INK)),
        ),
    ),
    "wolf": (
        "#d92b20",
        (
            _inked(
                (
                    (-27, -36),
                    (-9, -20),
                    (9, -20),
                    (27, -36),
                    (29, -5),
                    (39, 9),
                    (0, 42),
                    (-39, 9),
                    (-29, -5),
                ),
                "#4d5468",
            ),
            Shape(((0, 2), (21, 21), (0, 39), (-21, 21)), "#e9e9f2"),
            Shape(((-7, 17), (7, 17), (0, 26)), INK),
            *paired(Shape(((6, 0), (23, -9), (17, 3)), "#ffd21f")),
        ),
    ),
    "pig": (
        "#16b3b0",
        (
            *paired(_inked(((9, -26), (31, -34), (31, -9)), "#f2749a")),
            _inked(oval(0, 4, 72, 64), "#ffb3c6"),
            _inked(oval(0, 14, 34, 24), "#f2749a"),
            *paired(Shape(oval(6, 14, 5, 10), INK)),
            *_eyes(15, -7),
        ),
    ),
    "hen": (
        "#7a48c9",
        (
            *paired(_inked(oval(11, -27, 14, 22, 25), "#f0362b")),
            _inked(oval(0, -31, 15, 26), "#f0362b"),
            _inked(oval(0, 9, 58, 62), "#fff0b8"),
            _inked(oval(0, 26, 12, 17), "#f0362b"),
            _inked(((-12, 10), (0, 3), (12, 10), (0, 22)), "#ff9d14"),
            *_eyes(13, -2),
        ),
    ),
    "dog": (
        "#ff8a1f",
        (
            _inked(oval(0, 0, 52, 66), "#f7e6c8"),
            *paired(_inked(oval(29, -2, 20, 52, -14), "#4f2c14")),
            Shape(oval(-11, -9, 19, 22), "#b06a2c"),
            _inked(oval(0, 28, 13, 20), "#f2567a"),
            Shape(oval(0, 12, 17, 13), INK),
            *_eyes(11, -8),
        ),
    ),
    "cat": (
        "#c4e538",
        (
            *paired(_inked(((7, -20), (29, -37), (31, -2)), "#35303f")),
            _inked(oval(0, 7, 68, 56), "#35303f"),
            *paired(Shape(oval(14, 0, 15, 12, -15), "#ffd21f"), Shape(oval(14, 0, 4, 11), INK)),
            *paired(
                Shape(oval(24, 15, 30, 2.5, -5), WHITE), Shape(oval(22, 22, 28, 2.5, 14), WHITE)
            ),
            Shape(((-6, 11), (6, 11), (0, 19)), "#ff9db5"),
        ),
    ),
}


def token(animal: str, width: float) -> Drawing:
    colour, face = ANIMALS[animal]
    return placed(
        (Shape(oval(0, 0, 100), colour, 1), *placed(face, (0, 0), 0.95)), (0, 0), width / 100
    )


def die_face(value: int, dark: bool, width: float, radius: float = 14) -> Drawing:
    body, pip = (BLACK, WHITE) if dark else (WHITE, BLACK)  # the ink would read as purple
    pips = (oval((n % 3 - 1) * 26, (n // 3 - 1) * 26, 19) for n in map(int, _PIPS[value - 1]))
    face = Shape(oblong(0, 0, 100, 100, radius), body, 2.5), *(Shape(at, pip) for at in pips)
    return placed(face, (0, 0), width / 100)

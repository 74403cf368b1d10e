"""Drawings as filled polygons in mm, y downwards, which paper and lessons both are made from."""

from collections.abc import Iterable
from math import cos, radians, sin
from typing import NamedTuple, TypeAlias

from calibration.zones import Point, Polygon

BLACK = "#000000"
INK = "#221b33"
WHITE = "#ffffff"


class Shape(NamedTuple):
    points: Polygon
    fill: str | None
    line: float = 0.0
    """The width of an outline in ink."""


Drawing: TypeAlias = tuple[Shape, ...]
"""Around (0, 0), from the bottom up."""


def oval(x: float, y: float, width: float, height: float | None = None, tilt: float = 0) -> Polygon:
    across, down = width / 2, (height or width) / 2
    rim = (radians(degrees) for degrees in range(0, 360, 6))
    return _moved([(across * cos(a), down * sin(a)) for a in rim], (x, y), 1, tilt)


def oblong(x: float, y: float, width: float, height: float, radius: float = 0) -> Polygon:
    across, down = width / 2 - radius, height / 2 - radius
    return tuple(
        (x + sx * across + radius * cos(a), y + sy * down + radius * sin(a))
        for quarter, (sx, sy) in enumerate(((1, 1), (-1, 1), (-1, -1), (1, -1)))
        for a in (radians(90 * quarter + d) for d in range(0, 91 if radius else 1, 15))
    )


def placed(drawing: Iterable[Shape], at: Point, scale: float = 1, angle: float = 0) -> Drawing:
    return tuple(Shape(_moved(s.points, at, scale, angle), s.fill, s.line * scale) for s in drawing)


def paired(*shapes: Shape) -> Drawing:
    """Each shape, and its mirror image."""
    return (*shapes, *(s._replace(points=tuple((-x, y) for x, y in s.points)) for s in shapes))


def bounds(drawing: Drawing) -> tuple[float, float, float, float]:
    """Left, top, width and height."""
    xs, ys = zip(*(point for shape in drawing for point in shape.points), strict=True)
    return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)


def _moved(points: Iterable[Point], at: Point, scale: float, angle: float) -> Polygon:
    c, s = scale * cos(radians(angle)), scale * sin(radians(angle))
    return tuple((at[0] + c * x - s * y, at[1] + s * x + c * y) for x, y in points)

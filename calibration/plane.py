"""Where the table lies in a camera's picture. Plain numbers, so that importing needs no OpenCV.

Points in the picture are in fractions of its width and height. Points on the table run from
(0, 0) at its first corner to (1, 1) at its third.
"""

from __future__ import annotations

from math import dist, isclose
from typing import TypeAlias

from msgspec import Struct

from basics.errors import BadInput
from basics.text import t
from calibration.zones import Point, Polygon, area, sides, turn

Size: TypeAlias = tuple[int, int]
"""A picture's width and height in pixels."""

WHOLE: Polygon = ((0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0))
USUAL_WIDTH = 800.0  # mm, of a table that nobody has measured
SMALLEST_TABLE = 0.02  # of the picture's area
SAME_SHAPE = 0.01  # between two pictures' proportions
CURVE = 6  # straight parts to a side, where the lens bends it
REFINEMENTS = 40


class Lens(Struct, frozen=True):
    """OpenCV's camera model, in fractions of the picture so that it outlasts a change of size."""

    focal: Point
    centre: Point
    distortion: tuple[float, float, float, float, float]

    def bent(self, point: Point) -> Point:
        """Where this lens shows what a perfect one would show at the point."""
        k1, k2, p1, p2, k3 = self.distortion
        x, y = ((p - c) / f for p, c, f in zip(point, self.centre, self.focal, strict=True))
        r2 = min(x * x + y * y, 4.0)  # far outside the picture the polynomial runs away
        radial = 1 + r2 * (k1 + r2 * (k2 + r2 * k3))
        u = x * radial + 2 * p1 * x * y + p2 * (r2 + 2 * x * x)
        v = y * radial + 2 * p2 * x * y + p1 * (r2 + 2 * y * y)
        return u * self.focal[0] + self.centre[0], v * self.focal[1] + self.centre[1]

    def in_mirror(self) -> Lens:
        k1, k2, p1, p2, k3 = self.distortion
        return Lens(self.focal, (1 - self.centre[0], self.centre[1]), (k1, k2, p1, -p2, k3))

    def straightened(self, point: Point) -> Point:
        x, y = point
        for _ in range(REFINEMENTS):
            u, v = self.bent((x, y))
            x, y = x + point[0] - u, y + point[1] - v
        return x, y


class Plane(Struct, frozen=True):
    camera: str = ""
    """Which camera this holds for. With none, the first one to be used adopts it."""
    size: Size | None = None
    corners: Polygon = WHOLE
    """Clockwise, as the picture shows them."""
    marked: bool = False
    """Whether anyone has said where the corners are."""
    tags: tuple[tuple[int, Polygon], ...] = ()
    """Each printed corner tag's number and outline."""
    width: float = USUAL_WIDTH
    """From the first corner to the second, in mm."""
    lens: Lens | None = None
    mirrored: bool = False
    """Whether the camera mirrors its picture. All else is of the picture once it is turned back."""

    def fits(self, camera: str, size: Size) -> bool:
        """A sharper or coarser picture of the same shape shows the same view."""
        width, height = self.size or size
        alike = isclose(width / height, size[0] / size[1], rel_tol=SAME_SHAPE)
        return alike and self.camera in ("", camera)

    def bent(self, point: Point) -> Point:
        return self.lens.bent(point) if self.lens else point

    def straightened(self, point: Point) -> Point:
        return self.lens.straightened(point) if self.lens else point

    def in_picture(self, polygon: Polygon) -> Polygon:
        if self.corners == WHOLE and not self.lens:
            return polygon
        matrix = self._matrix()
        return tuple(self.bent(_projected(matrix, point)) for point in polygon)

    def on_table(self, polygon: Polygon) -> Polygon:
        if self.corners == WHOLE and not self.lens:
            return polygon
        a, b, c, d, e, f, g, h, i = self._matrix()
        inverse = (
            *(e * i - f * h, c * h - b * i, b * f - c * e),
            *(f * g - d * i, a * i - c * g, c * d - a * f),
            *(d * h - e * g, b * g - a * h, a * e - b * d),
        )
        return tuple(_projected(inverse, self.straightened(point)) for point in polygon)

    def outline(self, polygon: Polygon) -> Polygon:
        """A shape on the table as the picture shows it, its sides bent by the lens."""
        parts = CURVE if self.lens else 1
        return self.in_picture(
            tuple(
                (ax + (bx - ax) * n / parts, ay + (by - ay) * n / parts)
                for (ax, ay), (bx, by) in sides(polygon)
                for n in range(parts)
            )
        )

    def pixels_per_mm(self, size: Size) -> float:
        return across(self.corners, size) / self.width

    def least_pixels_per_mm(self, size: Size) -> float:
        """Along the far side, where a camera at a slant sees pieces smallest."""
        return min(_widths(self.corners, size)) / self.width

    def _matrix(self) -> tuple[float, ...]:
        """The projection from the unit square to the corners, row by row."""
        (x0, y0), (x1, y1), (x2, y2), (x3, y3) = map(self.straightened, self.corners)
        sx, sy = x0 - x1 + x2 - x3, y0 - y1 + y2 - y3
        under = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2)
        g = (sx * (y3 - y2) - (x3 - x2) * sy) / under
        h = ((x1 - x2) * sy - sx * (y1 - y2)) / under
        return (
            *(x1 - x0 + g * x1, x3 - x0 + h * x3, x0),
            *(y1 - y0 + g * y1, y3 - y0 + h * y3, y0),
            *(g, h, 1.0),
        )


def across(corners: Polygon, size: Size) -> float:
    """The table's width in pixels, between its near side's and its far side's."""
    return sum(_widths(corners, size)) / 2


def _widths(corners: Polygon, size: Size) -> tuple[float, float]:
    a, b, c, d = ((x * size[0], y * size[1]) for x, y in corners)
    return dist(a, b), dist(c, d)


def in_mirror(polygon: Polygon) -> Polygon:
    """A shape in the picture, once that is mirrored. It still goes round the same way."""
    return tuple((1 - x, y) for x, y in (*polygon[1::-1], *polygon[:1:-1]))


def require_table(corners: Polygon) -> None:
    if len(corners) != 4 or any(turn(*(corners * 2)[n : n + 3]) <= 0 for n in range(4)):
        raise BadInput(t("The four corners must go clockwise around the table, with no dent."))
    if area(corners) < SMALLEST_TABLE:
        raise BadInput(t("The corners are too close together. Put them around all the play."))


def _projected(matrix: tuple[float, ...], point: Point) -> Point:
    u, v, w = (matrix[n] * point[0] + matrix[n + 1] * point[1] + matrix[n + 2] for n in (0, 3, 6))
    w = max(w, 1e-6)  # beyond the horizon
    return u / w, v / w

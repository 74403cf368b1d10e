"""The named areas of a table, as polygons in the camera's pixels."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from basics.errors import BadInput, Newer, about
from basics.files import read_document
from basics.text import t
from basics.typed import convert, fold, fold_keys

FORMAT = 1
MAX_COORDINATE = 100_000  # pixels

Point: TypeAlias = tuple[float, float]
Polygon: TypeAlias = tuple[Point, ...]

_Coordinate = Annotated[float, Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]


class Zones(Struct, frozen=True):
    zones: dict[str, tuple[tuple[float, float], ...]]

    def at(self, x: float, y: float) -> str | None:
        """The smallest zone that holds the point, since a base may lie in its player's zone."""
        holding = (name for name, polygon in self.zones.items() if _holds(polygon, x, y))
        return min(holding, key=lambda name: area(self.zones[name]), default=None)

    def stretched(self, width: float, height: float) -> "Zones":
        return Zones(
            {
                name: tuple((x * width, y * height) for x, y in polygon)
                for name, polygon in self.zones.items()
            }
        )


class _Version(Struct):
    format: Annotated[int, Meta(ge=1)] = FORMAT


class _ZonesFile(_Version, kw_only=True, forbid_unknown_fields=True):
    zones: dict[str, object]


def read_zones(path: Path) -> Zones:
    raw = read_document(path)
    with about(str(path)):
        return parse_zones(raw)


def parse_zones(raw: object) -> Zones:
    """Zones under folded names, from `{"zones": {NAME: [[x, y], …]}}`."""
    if convert(fold_keys(raw), _Version).format > FORMAT:
        raise Newer(t("These zones were saved by a newer version: update Table Referee."))
    zones: dict[str, Polygon] = {}
    for typed, corners in convert(raw, _ZonesFile).zones.items():
        name = "/".join(fold(part) for part in typed.split("/"))
        if not name:
            raise BadInput(t("A zone has no name."))
        if name in zones:
            raise BadInput(t("“{key}” is given twice.", key=name))
        with about(t("zone “{name}”", name=name[:60])):
            zones[name] = _polygon(corners)
    return Zones(zones)


def _polygon(raw: object) -> Polygon:
    corners = tuple(convert(raw, list[tuple[_Coordinate, _Coordinate]]))
    if len(set(corners)) < 3:
        raise BadInput(t("An outline needs at least three different corners."))
    if _crosses_itself(corners):
        raise BadInput(t("The outline crosses itself: list the corners in order around it."))
    if area(corners) == 0:
        raise BadInput(t("The corners lie on one line."))
    return corners


def sides(polygon: Polygon) -> Iterator[tuple[Point, Point]]:
    return zip(polygon, polygon[1:] + polygon[:1], strict=True)


def turn(a: Point, b: Point, c: Point) -> float:
    """Positive on one side of the line through a and b, negative on the other."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def area(polygon: Polygon) -> float:
    return abs(sum(turn(polygon[0], a, b) for a, b in sides(polygon))) / 2


def middle(polygon: Polygon) -> Point:
    return sum(x for x, _ in polygon) / len(polygon), sum(y for _, y in polygon) / len(polygon)


def _crosses_itself(polygon: Polygon) -> bool:
    edges = list(sides(polygon))
    return any(
        turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0
        for index, (a, b) in enumerate(edges)
        for c, d in edges[:index]
    )


def _holds(polygon: Polygon, x: float, y: float) -> bool:
    crossings = sum(
        (ay > y) != (by > y) and x < ax + (y - ay) * (bx - ax) / (by - ay)
        for (ax, ay), (bx, by) in sides(polygon)
    )
    return crossings % 2 == 1

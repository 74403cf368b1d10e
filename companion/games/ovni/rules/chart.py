"""Where the screens draw the cities. The book does not give the real map, so they stand in a ring.

The ring is the twelve outer cells of a grid of four by four, clockwise from the top left. Links
cross the open middle, where they pass behind no city.
"""

WIDTH, HEIGHT = 105, 100
"""Of a cell, in the drawing's units."""

_CELLS = (
    *((column, 0) for column in range(3)),
    *((3, row) for row in range(3)),
    *((column, 3) for column in range(3, 0, -1)),
    *((0, row) for row in range(3, 0, -1)),
)
_BEND = 0.5  # of the way from a link's midpoint to the middle


def corner(city: int) -> tuple[int, int]:
    column, row = _CELLS[city - 1]
    return column * WIDTH, row * HEIGHT


def port(city: int) -> tuple[float, float]:
    """The point of a city that faces the middle, where its links begin."""
    column, row = (min(max(n + 0.5, 1), 3) for n in _CELLS[city - 1])
    return column * WIDTH, row * HEIGHT


def curve(one: int, other: int) -> str:
    """A link, as an SVG path."""
    (x1, y1), (x2, y2) = port(one), port(other)
    x = (x1 + x2) / 2 * (1 - _BEND) + 2 * WIDTH * _BEND
    y = (y1 + y2) / 2 * (1 - _BEND) + 2 * HEIGHT * _BEND
    return f"M{x1:g} {y1:g}Q{x:g} {y:g} {x2:g} {y2:g}"

"""Finds hexagonal tiles laid edge to edge, and which of them look alike. Needs no teaching."""

from collections.abc import Iterator, Sequence
from math import dist, pi
from statistics import median

import cv2
import numpy as np
from msgspec.structs import replace
from scipy.cluster.hierarchy import fclusterdata

from calibration.tags import size_of
from calibration.zones import Polygon
from vision.motion import Mask, changed, exposed_like, thumbnail
from vision.networks import Floats, resized
from vision.pictures import Picture
from vision.sighting import Sighting, Tile, Token
from vision.straightening import moved, views_from_above

WORKING = 360  # pixels along the zone's longer side
ACROSS = 3, 11  # tiles along it
MIN_TILES = 5

# In tile widths.
SIDE = 0.24  # half of the stretch of each side that is looked at
PLAY = 0.03  # by which a side may be off
SLACK = 0.13  # by which a tile may be off from where its neighbour puts it
INSIDE = 0.42

OUTLINED = 0.3  # of the best tile's outline
STRONG_EDGE = 60.0
LIKE_TABLE, ALIKE = 6.0, 7.0  # between colours, as `_colour` gives them
CHANGED = 0.025  # of the zone, after which it is read again

Cell = tuple[int, int]
_STEPS = (1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)


class TileWatch:
    """Reads the zone when it is in plain sight and has changed much."""

    def __init__(self, outline: Polygon, zone: str) -> None:
        self._outline, self._zone = outline, zone
        self._tiles: tuple[Tile, ...] = ()
        self._read: tuple[Floats, Mask] | None = None
        """The zone as it was last read, and the cells that no piece lay on."""
        self._since: float | None = None

    def see(self, picture: Picture, seen: Sighting) -> tuple[Tile, ...]:
        if self._zone in seen.hidden or seen.since == self._since:
            return self._tiles
        self._since, (part, origin) = seen.since, _cut(picture, self._outline)
        if not part.size:
            return ()
        cell = max(2, max(part.shape) // 48)
        small = thumbnail(part, cell)
        bare = _without(np.ones(small.shape[:2], np.uint8), seen.tokens, origin, 1 / cell, 1) > 0
        if self._read is None or _differs(small, bare, *self._read):
            self._read = small, bare
            if not self._as_they_were(picture, seen):
                found = read_tiles(picture, self._outline, seen.tokens)
                self._tiles = found if found and not _same(found, self._tiles) else self._tiles
        return self._tiles

    def _as_they_were(self, picture: Picture, seen: Sighting) -> bool:
        """Most of a reading's time goes into finding their width."""
        tiles = self._tiles
        found = read_tiles(picture, self._outline, seen.tokens, _width(tiles)) if tiles else ()
        return bool(found) and _same(found, tiles)


def read_tiles(
    picture: Picture, outline: Polygon, pieces: Sequence[Token] = (), known: float | None = None
) -> tuple[Tile, ...]:
    """Nothing unless several lie edge to edge. The pieces on them are left out of their looks.

    `known` is a tile's width in pixels. A zone that looks slanted is read as from above too, and
    the reading with the most tiles stands.
    """
    readings = [_read(picture, outline, pieces, known)]
    for matrix, (width, height) in () if known else views_from_above(outline, size_of(picture)):
        above = np.asarray(cv2.warpPerspective(picture, matrix, (width, height)), np.uint8)
        places = moved([(piece.x, piece.y) for piece in pieces], matrix)
        on_it = [replace(piece, x=x, y=y) for piece, (x, y) in zip(pieces, places, strict=True)]
        found = _read(above, ((0, 0), (width, 0), (width, height), (0, height)), on_it)
        back = moved([(tile.x, tile.y) for tile in found], np.linalg.inv(matrix))
        readings.append((*(replace(t, x=x, y=y) for t, (x, y) in zip(found, back, strict=True)),))
    return max(readings, key=len)


def _read(
    picture: Picture, outline: Polygon, pieces: Sequence[Token], known: float | None = None
) -> tuple[Tile, ...]:
    part, origin = _cut(picture, outline)
    if min(part.shape[:2]) < WORKING / 6:
        return ()
    scale = WORKING / max(part.shape)
    small = resized(part, scale).astype(np.float32) / 255
    lab = np.asarray(cv2.cvtColor(small, cv2.COLOR_BGR2Lab), np.float32)
    zone = np.zeros(lab.shape[:2], np.uint8)
    cv2.fillPoly(zone, [((np.array(outline) - origin) * scale).astype(np.int32)], 1)
    bare = _without(zone.copy(), pieces, origin, scale, 0.65)

    edges, angle = _edges(lab, np.asarray(bare > 0))
    widths = [known * scale] if known else WORKING / np.geomspace(*ACROSS, 32)
    width = float(
        max(widths, key=lambda width: _best(_outlines(edges, angle, width) * zone, width))
    )
    centres = _lattice(_outlines(edges, angle, width) * zone, angle, width)
    colours = {cell: _colour(lab, bare, at, INSIDE * width) for cell, at in centres.items()}
    for at in centres.values():
        cv2.circle(bare, at, round(0.6 * width), 0, -1)
    if bare.any():  # a gap among the tiles has an outline too
        table = _tone(lab[bare > 0])
        colours = {cell: c for cell, c in colours.items() if dist(c, table) > LIKE_TABLE}
    if len(colours) < MIN_TILES:
        return ()
    cells = sorted(colours, key=lambda cell: cell[::-1])
    groups = fclusterdata([colours[c] for c in cells], ALIKE, "distance", method="single").tolist()
    order, (q, r) = [*dict.fromkeys(groups)], cells[0]
    places = (np.array([centres[cell] for cell in cells]) + 0.5) / scale + origin
    return tuple(
        Tile((cell[0] - q, cell[1] - r), round(x, 1), round(y, 1), order.index(group))
        for cell, (x, y), group in zip(cells, places.tolist(), groups, strict=True)
    )


def _differs(now: Floats, bare: Mask, before: Floats, was_bare: Mask) -> bool:
    return bool((changed(exposed_like(now, before), before) & bare & was_bare).mean() > CHANGED)


def _without(
    mask: Picture, pieces: Sequence[Token], origin: Cell, scale: float, widths: float
) -> Picture:
    for piece in pieces:
        at = np.rint((np.array((piece.x, piece.y)) - origin) * scale).astype(int)
        cv2.circle(mask, at.tolist(), round(widths * piece.size * scale), 0, -1)
    return mask


def _cut(picture: Picture, outline: Polygon) -> tuple[Picture, tuple[int, int]]:
    (left, top), (right, bottom) = (
        (max(0, round(value)) for value in corner)
        for corner in (np.min(outline, 0), np.max(outline, 0))
    )
    return picture[top:bottom, left:right], (left, top)


def _edges(lab: Floats, bare: Mask) -> tuple[list[Floats], float]:
    """How much of an edge lies across each of the tiles' three axes, and the first one's angle."""
    soft = cv2.GaussianBlur(lab, (0, 0), 0.8)
    slopes = cv2.Sobel(soft, cv2.CV_32F, 1, 0) + 1j * cv2.Sobel(soft, cv2.CV_32F, 0, 1)
    slope = np.take_along_axis(slopes, np.abs(slopes).argmax(2)[..., None], 2)[..., 0]
    strength, heading = np.minimum(np.abs(slope) / STRONG_EDGE, 1) * bare, np.angle(slope)
    angle = float(np.angle((strength**2 * np.exp(6j * heading)).sum())) / 6
    along = (strength * np.cos(heading - angle - axis * pi / 3) ** 16 for axis in range(3))
    return [edge.astype(np.float32) for edge in along], angle


def _outlines(edges: list[Floats], angle: float, width: float) -> Floats:
    """For each point, how well a tile that lay there is outlined: by its weaker sides."""
    sides, reach = [], round(SIDE * width)
    for axis, edge in enumerate(edges):
        x, y = _towards(angle, axis, 1)
        line = np.zeros((2 * reach + 1,) * 2, np.float32)
        ends = [(round(reach - way * y * reach), round(reach + way * x * reach)) for way in (-1, 1)]
        cv2.line(line, ends[0], ends[1], (1,))
        wide = cv2.dilate(edge, np.ones((2 * round(PLAY * width) + 1,) * 2, np.uint8))
        straight = cv2.filter2D(wide, -1, line / line.sum())
        for way in (-width / 2, width / 2):
            shift = np.array([[1, 0, way * x], [0, 1, way * y]])
            sides.append(cv2.warpAffine(straight, shift, edge.shape[::-1], flags=cv2.INTER_NEAREST))
    weaker = np.sort(sides, 0)[1:4].mean(0)
    return np.asarray(cv2.GaussianBlur(weaker, (0, 0), PLAY * width), np.float32)


def _best(outlines: Floats, width: float) -> float:
    """Several plain tiles count for more than one, and those that cover more for more."""
    peaks = outlines == cv2.dilate(outlines, np.ones((round(width / 2) | 1,) * 2, np.uint8))
    return float(np.sort(outlines[peaks])[-MIN_TILES:].sum())


def _lattice(outlines: Floats, angle: float, width: float) -> dict[Cell, Cell]:
    """From the plainest tile to its neighbours, each of which may be a little off."""
    y, x = np.unravel_index(outlines.argmax(), outlines.shape)
    least, found = max(0.05, OUTLINED * outlines.max()), {(0, 0): (int(x), int(y))}
    waiting, slack = [(0, 0)], round(SLACK * width)
    for here in waiting:
        for cell, (dx, dy) in _around(here, angle, width):
            left, top = round(found[here][0] + dx) - slack, round(found[here][1] + dy) - slack
            window = outlines[
                max(0, top) : max(0, top + 2 * slack + 1),
                max(0, left) : max(0, left + 2 * slack + 1),
            ]
            if cell not in found and window.size and window.max() >= least:
                y, x = np.unravel_index(window.argmax(), window.shape)
                at = max(0, left) + int(x), max(0, top) + int(y)
                if all(dist(at, other) > 0.75 * width for other in found.values()):
                    found[cell] = at
                    waiting.append(cell)
    return found


def _around(cell: Cell, angle: float, width: float) -> Iterator[tuple[Cell, tuple[float, float]]]:
    for side, (q, r) in enumerate(_STEPS):
        yield (cell[0] + q, cell[1] + r), _towards(angle, side, width)


def _towards(angle: float, side: int, length: float) -> tuple[float, float]:
    return length * float(np.cos(angle + side * pi / 3)), length * float(
        np.sin(angle + side * pi / 3)
    )


def _colour(lab: Floats, bare: Picture, at: Cell, radius: float) -> tuple[float, ...]:
    disc = cv2.circle(np.zeros_like(bare), at, round(radius), 1, -1) > 0
    free = disc & (bare > 0)
    return _tone(lab[free if free.any() else disc])


def _tone(pixels: Floats) -> tuple[float, ...]:
    """Little moved by how much light there is."""
    light, a, b = np.median(pixels, 0).tolist()
    return light / 4, a * 80 / (light + 16), b * 80 / (light + 16)


def _width(tiles: Sequence[Tile]) -> float:
    return median(min(dist((a.x, a.y), (b.x, b.y)) for b in tiles if b is not a) for a in tiles)


def _same(new: Sequence[Tile], old: Sequence[Tile]) -> bool:
    """Whether they are the old ones, or only some of them, as under many pieces."""
    if len(new) > len(old):
        return False
    slack = SLACK * _width(old)
    kept = all(any(dist((a.x, a.y), (b.x, b.y)) <= slack for b in old) for a in new)
    return kept and (len(new) < len(old) or [t.look for t in new] == [t.look for t in old])

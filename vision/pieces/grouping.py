"""Says how much untaught pieces differ, however they are turned, and groups them."""

from collections.abc import Sequence
from math import ceil, sqrt, tau

import cv2
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from vision.networks import Floats
from vision.pictures import Picture
from vision.pieces.spotting import Outline

SIDE = 40  # pixels across the copy in which a piece is compared
RADIUS = 15  # pixels of that copy, for a round piece
RINGS, ANGLES = 10, 48
# An outline is never quite true, so each piece is also tried shifted (pixels) and zoomed.
POSES = (0, 0, 1), (0.8, 0, 1), (-0.8, 0, 1), (0, 0.8, 1), (0, -0.8, 1), (0, 0, 0.93), (0, 0, 1.07)

# Each is the difference at which two pieces stop being alike, if nothing else differs.
PRINT = 0.5  # of the contrast that the two have
TINT = 0.09  # between the shares of blue, green and red
LIGHT = 0.6  # natural log: a lamp lights a table unevenly
SIZE = 0.35  # natural log
SPARE_GROUPS = 1.3  # times the kinds, at most
ALIKE = 0.6, 1.2  # the range of differences at which groups are parted
PAINT = 0.25  # between two points in the plane of hues
GRAIN = 0.12  # of the brightness: less contrast than this is no print
SHAPE = 0.6  # the weight of the outline, against the print

_DISC = (np.hypot(*(np.indices((SIDE, SIDE)) - (SIDE - 1) / 2)) < RADIUS - 1).astype(np.float32)
_HUES = np.array([(-0.5, -0.87), (-0.5, 0.87), (1, 0)], np.float32)  # of blue, green and red


class Appearance(Struct, frozen=True, eq=False):
    rings: NDArray[np.complex64]
    """For each pose, the print along rings round the centre, as a spectrum over the angle."""
    edges: NDArray[np.complex64]
    """The same for its edges, which are alike whatever its paint."""
    colour: Floats
    paint: Floats
    """The hue and strength of the colour round its rim, as a point in a plane."""
    size: float


class Apart(Struct, frozen=True, eq=False):
    """Differences, for each pair of pieces. Under 1, they are alike."""

    looks: Floats
    pictures: Floats
    """Whatever their size, as between a token and its picture on a card."""
    forms: Floats
    """Whatever their paint."""
    paints: Floats


def look_of(picture: Picture, outline: Outline, scale: float = 1.0) -> Appearance:
    """`scale` brings sizes in this picture to those of the others."""
    moments = cv2.moments(outline)
    size = sqrt(max(moments["m00"], 1))
    centre = outline.mean(0)
    if moments["m00"]:
        centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    side = max(4, round(size / sqrt(np.pi) * SIDE / RADIUS))
    patch = cv2.getRectSubPix(picture, (side, side), centre.tolist())
    copy = cv2.resize(patch, (SIDE, SIDE), interpolation=cv2.INTER_AREA).astype(np.float32) + 20
    inside = np.zeros((SIDE, SIDE), np.uint8)
    corners = ((outline - centre) * SIDE / side + (SIDE - 1) / 2).round().astype(np.int32)
    cv2.fillPoly(inside, [corners], 1)
    cover = cv2.GaussianBlur(cv2.erode(inside, np.ones((3, 3))).astype(np.float32), (0, 0), 0.8)
    cover = cover[..., None]
    colour = (copy * cover).sum((0, 1)) / max(cover.sum(), 1e-3) + 1
    face = cv2.GaussianBlur(
        np.dstack([(copy - colour) / colour.mean() * cover, cover]), (0, 0), 0.7
    )
    face[..., 3] = SHAPE * (face[..., 3] - cv2.GaussianBlur(_DISC, (0, 0), 1.1))
    slopes = (cv2.Sobel(face[..., :3], -1, dx, 1 - dx, scale=1 / 8) for dx in (1, 0))
    edges = np.sqrt(np.sqrt(sum(slope**2 for slope in slopes).sum(2)))  # type: ignore[union-attr]
    edges = (edges - (edges * cover[..., 0]).sum() / max(cover.sum(), 1e-3)) * cover[..., 0]
    edges *= 0.3 / (edges.std() + 0.01)
    rim = copy[(cover[..., 0] > 0.5) & (cv2.erode(inside, np.ones((9, 9))) == 0)]
    paint = np.median(rim / rim.sum(1, keepdims=True), 0) @ _HUES if len(rim) else np.zeros(2)
    paint /= np.hypot(*paint) + 0.1
    form = np.dstack([edges, face[..., 3]])
    return Appearance(_spectra(face), _spectra(form), colour, paint, size * scale)


def compared(looks: Sequence[Appearance]) -> Apart:
    if not looks:
        return Apart(*np.zeros((4, 0, 0), np.float32))
    colours, paints = np.array([x.colour for x in looks]), np.array([x.paint for x in looks])
    totals = colours.sum(1, keepdims=True)
    sizes = _squares(np.log([[look.size] for look in looks]) / SIZE)
    pictures = _mismatch([look.rings for look in looks]) / PRINT**2
    pictures += _squares(colours / totals / TINT) + _squares(np.log(totals) / LIGHT)
    forms = _mismatch([look.edges for look in looks]) / PRINT**2 + sizes
    tables = pictures + sizes, pictures, forms, _squares(paints / PAINT)
    return Apart(*(np.sqrt(table).astype(np.float32) for table in tables))


def _spectra(face: NDArray[np.generic]) -> NDArray[np.complex64]:
    radii, turn = np.linspace(1.5, SIDE / 2 - 1, RINGS)[:, None], np.arange(ANGLES) * tau / ANGLES
    poses = []
    for x, y, zoom in POSES:
        across, down = (
            ((SIDE - 1) / 2 + shift + zoom * radii * way(turn)).astype(np.float32)
            for shift, way in ((x, np.cos), (y, np.sin))
        )
        rings = cv2.remap(np.asarray(face, np.float32), across, down, cv2.INTER_LINEAR)
        poses.append(rings * np.sqrt(radii / radii.sum() / 3)[..., None])
    spectra = np.fft.rfft(np.array(poses).transpose(0, 2, 1, 3), axis=1)
    return spectra.reshape(*spectra.shape[:2], -1).astype(np.complex64)


def _mismatch(spectra: Sequence[NDArray[np.complex64]]) -> NDArray[np.float64]:
    """The squared difference of each pair at its best turn and pose, over their contrast."""
    rings = np.array(spectra).transpose(1, 2, 0, 3)
    powers = np.fft.irfft((np.abs(rings) ** 2).sum(3), axis=1)[:, 0] / ANGLES
    least = np.full((len(spectra),) * 2, np.inf)
    for pose, power in zip(rings, powers, strict=True):
        shared = np.fft.irfft(pose @ rings[0].conj().transpose(0, 2, 1), axis=0).max(0) / ANGLES
        both = power[:, None] + powers[0]
        least = np.minimum(least, (both - 2 * shared).clip(0) / (both + 2 * GRAIN**2))
    np.fill_diagonal(least, 0)
    return np.asarray(np.minimum(least, least.T))


def _squares(points: NDArray[np.floating]) -> NDArray[np.float64]:
    return np.asarray(((points[:, None] - points) ** 2).sum(2))


def groups(apart: Floats, kinds: int) -> list[int]:
    """A number for each piece, which those that are alike share.

    Photos differ in how alike two copies look, so the limit is the widest gap in the differences
    that leaves this many groups or a few more. A kind in two groups is safer than two in one.
    """
    if len(apart) < 2:
        return [1] * len(apart)
    tree = linkage(squareform(apart, checks=False), "average")
    # The differences at which n + 1 groups would become n, from the fewest groups up.
    joins = np.r_[np.inf, tree[::-1, 2], np.zeros(2 * kinds + 2)].clip(0, 2 * ALIKE[1])
    counts = range(max(1, kinds), ceil(SPARE_GROUPS * kinds) + 1)
    count = max(counts, key=lambda n: joins[n - 1] - joins[n], default=1)
    limit = np.clip(joins[count], *ALIKE)
    return [*map(int, fcluster(tree, limit, "distance"))]

"""Finds pieces that nobody has taught yet: compact things, with an edge all round, that lie apart.

The picture is cut into regions along its edges, at several scales and strengths of edge. Each
region, and each island of small regions, is a candidate. The candidates nest (a pip, its die, the
mat under it), and the pieces are the level of that nesting that best fits what was asked for.
"""

from collections.abc import Iterable, Iterator
from math import sqrt
from typing import TypeAlias

import cv2
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy import ndimage

from vision.motion import exposed_like, thumbnail
from vision.networks import Floats, resized
from vision.pictures import Picture
from vision.sighting import Box

Outline: TypeAlias = NDArray[np.int32]

WORKING_SIDE = 1600  # pixels along the longer side, at most
SCALES = 1, 1 / 2, 1 / 4
MOST_CANDIDATES = 1500

# In pixels, at the scale that is being cut up.
SIZES = 13, 130
ISLANDS = 45, 130  # the widest region that is part of an island, and not the sea round it
BESIDE_EDGE = 2.5  # where the colours on both sides of an edge are read

# In steps of 8-bit Lab colour.
EDGES = 2.0, 4.0, 8.0, 14.0  # a pixel
LAB_WEIGHTS = np.array([1, 1.5, 1.5], np.float32)  # shadows change little but the lightness
SAME_COLOUR = 12.0
FAINT, PLAIN = 9.0, 30.0  # across the weakest quarter of an outline

BLANK = 0.2  # times the merit, for a blank patch that seems to be table or shadow
SHADOWED = 0.4  # of the merit is lost, at most, for shade along the outline
DEEPEST_SHADE = 0.45  # of the lightness beside it
SOLID = 0.62  # of its convex hull
LONGEST = 3.2  # times its width
SAME_THING = 0.55  # of their joint area is shared
OVERLAPPING = 0.35  # of two sizes together, between the centres
ABUTTING = 0.45  # of its outline: a board's squares and tiles have neighbours, and pieces have none
PLAINER = 1.3  # times the merit: a thing that holds so plain a piece is not one itself
POOR = 0.4  # of the merit of the usual piece
LEEWAY = 1.5  # times, on the range of sizes that is expected
PRINTED = 0.5  # of a card's size, at most
UNTOUCHED = 35.0  # steps of 8-bit colour
OTHER_LIGHT = 1.4  # times as bright, at most, between two pictures
GREY = 0.3  # of a new patch, at most, is no shade
CHANGED = 0.55  # of a piece's area differs from the table before it was laid


class Spot(Struct, frozen=True, eq=False):
    outline: Outline
    on: "Spot | None" = None
    """The card on which this is printed."""
    old: bool = False
    """True if it was there before the pieces were laid, so that it may be print on the board."""

    @property
    def box(self) -> Box:
        x, y, w, h = cv2.boundingRect(self.outline)
        return x, y, w, h


class _Candidate(Struct, frozen=True, eq=False):
    outline: Outline
    centre: tuple[float, float]
    size: float
    """The root of its area."""
    merit: float
    """Up to 1, for a plain edge round a convex shape."""


def spot(
    picture: Picture, count: int, span: float, before: Picture | None = None, laid: int = 0
) -> list[Spot]:
    """About `count` pieces are expected, the largest about `span` times as wide as the smallest.

    `before` may show the table without them. It is ignored unless nearly `laid` of them are new.
    """
    scale = min(1.0, WORKING_SIDE / max(picture.shape))
    small = resized(picture, scale)
    candidates = [each for zoom in SCALES for each in _cut_up(small, zoom)]
    chosen, old = _pieces(_apart(_distinct(candidates)), count, span), list[_Candidate]()
    if before is not None and before.shape == picture.shape:
        change = _change(small, resized(before, scale))
        candidates += _judged(_around(change), _lab(small), 1, is_new=True)
        fresh = [each for each in candidates if _share(change, each) >= CHANGED]
        new = _pieces(_apart(_distinct(fresh)), count, span)
        if sum(on is None for on in new.values()) >= 0.8 * (laid or count):
            old = [each for each, on in chosen.items() if not on and not _share(change, each)]
            chosen = new | dict.fromkeys(old)
    spots: dict[_Candidate, Spot] = {}
    pictures = np.median([each.size for each, on in chosen.items() if on] or [0])
    for each, on in chosen.items():
        corners = cv2.approxPolyDP(each.outline, 0.01 * each.size, True).reshape(-1, 2)
        if on and each.size < 0.85 * pictures:  # a deck's pictures are of one size: this is a part
            corners = (corners - each.centre) * pictures / each.size + each.centre
        outline = (corners / scale).round().astype(np.int32)
        spots[each] = Spot(outline, spots[on] if on else None, each in old)
    return [*spots.values()]


def spot_at(picture: Picture, x: float, y: float, size: float, largest: float) -> Outline | None:
    """The best outline round a point, leaning towards a piece of this size."""
    side = 2 * round(largest)
    scale = min(1.0, SIZES[1] / 2 / size)
    around = resized(np.asarray(cv2.getRectSubPix(picture, (side, side), (x, y)), np.uint8), scale)
    middle = (len(around) - 1) / 2
    found = [
        each
        for zoom in SCALES
        for each in _cut_up(around, zoom)
        if size / 2 <= each.size / scale <= largest and each.merit > BLANK
        if cv2.pointPolygonTest(each.outline, (middle, middle), False) > 0
    ]
    if not found:
        return None
    best = max(found, key=lambda each: each.merit * min(each.size / scale / size, 2) ** 0.5)
    return np.asarray(((best.outline - middle) / scale + (x, y)).round(), np.int32)


def unchanged(earlier: Picture, later: Picture, box: Box) -> bool:
    """Whether a piece lies in two pictures of one camera just the same, whatever the light."""
    if earlier.shape != later.shape:
        return False
    x, y, w, h = box
    was, now = (
        cv2.resize(each[y : y + h, x : x + w], (12, 12), interpolation=cv2.INTER_AREA) + 10.0
        for each in (earlier, later)
    )
    gains = np.median(was / now, (0, 1))
    moved = np.linalg.norm(now * gains - was, axis=2)[1:-1, 1:-1] > UNTOUCHED
    return bool(moved.mean() < 0.04 and np.abs(np.log(gains)).max() < np.log(OTHER_LIGHT))


def _lab(picture: Picture) -> Floats:
    lab = cv2.cvtColor(picture, cv2.COLOR_BGR2Lab).astype(np.float32)
    return np.asarray(cv2.GaussianBlur(lab, (0, 0), 0.8) * LAB_WEIGHTS, np.float32)


def _cut_up(picture: Picture, zoom: float) -> Iterator[_Candidate]:
    small = resized(picture, zoom)
    lab = _lab(small)
    across, down = (cv2.Sobel(lab, -1, dx, 1 - dx, scale=1 / 8) for dx in (1, 0))
    slope = np.sqrt(cv2.transform(across**2 + down**2, np.ones((1, 3))))
    outlines = (outline for edge in EDGES for outline in _outlines(small, slope < edge))
    return _judged(outlines, lab, zoom)


def _judged(
    outlines: Iterable[Outline], lab: Floats, zoom: float, is_new: bool = False
) -> Iterator[_Candidate]:
    for outline in {(*cv2.boundingRect(each), len(each)): each for each in outlines}.values():
        if merit := _merit(outline, lab, is_new):
            whole = ((outline + 0.5) / zoom - 0.5).round().astype(np.int32)
            moments = cv2.moments(whole)
            centre = moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]
            # A coarse scale draws an outline less well, so a finer one wins a tie.
            yield _Candidate(whole, centre, sqrt(moments["m00"]), merit * zoom**0.1)


def _outlines(picture: Picture, flat: NDArray[np.bool_]) -> Iterator[Outline]:
    """Flat patches are grown until they meet on the edges between them."""
    seeds = cv2.morphologyEx(flat.astype(np.uint8), cv2.MORPH_OPEN, np.ones((2, 1), np.uint8))
    count, patches, sides, _ = cv2.connectedComponentsWithStats(seeds, connectivity=4)
    regions = cv2.watershed(picture, patches.copy()).clip(0)
    widths = np.zeros(count + 1)
    for number, place in enumerate(ndimage.find_objects(regions), 1):
        if place:
            widths[number] = max(side.stop - side.start for side in place)
            if SIZES[0] <= widths[number] <= 1.5 * SIZES[1]:
                yield from _around(regions[place] == number, (place[1].start, place[0].start))
    # A narrow rim has no flat patch of its own, so the edges are also filled in as they stand.
    small = sides[:, 2:4].max(1) <= ISLANDS[0]
    small[0] = True
    filled = small[np.asarray(patches, np.intp)].astype(np.uint8)
    yield from _around(cv2.dilate(cv2.erode(filled, _disc(SIZES[0] + 4)), _disc(SIZES[0])))
    for widest in ISLANDS:
        land = (widths <= widest)[np.asarray(regions, np.intp)].astype(np.uint8)
        # Opening takes off the lines that run through the table, and would join the islands up.
        yield from _around(cv2.morphologyEx(land, cv2.MORPH_OPEN, np.ones((4, 4), np.uint8)))


def _disc(width: int) -> Picture:
    return np.asarray(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width, width)), np.uint8)


def _around(mask: NDArray[np.generic], corner: tuple[int, int] = (0, 0)) -> Iterator[Outline]:
    outlines, _ = cv2.findContours(
        mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE, offset=corner
    )
    sized = (o for o in outlines if SIZES[0] <= sqrt(cv2.contourArea(o)) <= SIZES[1])
    return (np.asarray(outline, np.int32).reshape(-1, 2) for outline in sized)


def _merit(outline: Outline, lab: Floats, is_new: bool) -> float:
    """Nought for what cannot be a piece. What is known to be new needs only half an edge."""
    hull, sides = cv2.convexHull(outline), cv2.minAreaRect(outline)[1]
    solidity = cv2.contourArea(outline) / cv2.contourArea(hull)
    cut_off = outline.min() < 3 or (outline.max(0) > np.array(lab.shape[1::-1]) - 4).any()
    if solidity < SOLID or max(sides) > LONGEST * min(sides) or cut_off:
        return 0.0
    inside, outside = (_at(lab, _beside(outline, way * BESIDE_EDGE)) for way in (-1, 1))
    contrasts = np.sort(np.linalg.norm(inside - outside, axis=1))
    weakest = float(contrasts[len(contrasts) // (2 if is_new else 4)])
    weakest *= 2 if is_new and weakest >= FAINT else 1
    smooth = cv2.arcLength(hull, True) / cv2.arcLength(outline, True)
    if weakest < FAINT:
        return 0.0
    merit = min(1.0, weakest / PLAIN) * solidity**1.5 * smooth
    if not is_new:  # an outline that takes in the shadow loses to one that does not
        merit *= 1 - min(float(_shaded(inside, outside).mean()), SHADOWED)
    return float(merit * (BLANK if not is_new and _is_table(outline, lab) else 1))


def _is_table(outline: Outline, lab: Floats) -> bool:
    """Whether it is blank, and either of a colour that goes on round it or a shade of that."""
    centre = outline.mean(0)
    rays = outline[:: max(1, len(outline) // 32)] - centre
    inner, outer = (
        _at(lab, np.concatenate([centre + part * rays for part in parts]))
        for parts in ((0.2, 0.45, 0.7), (1.35, 1.7))
    )
    colour = np.median(inner, 0)
    if (np.linalg.norm(inner - colour, axis=1) > 2 * SAME_COLOUR).mean() > 0.1:
        return False
    return bool(
        (np.linalg.norm(outer - colour, axis=1) < SAME_COLOUR).mean() > 0.2
        or _shaded(colour, outer).mean() > 0.6
    )


def _shaded(lab: Floats, lit: Floats) -> NDArray[np.bool_]:
    darker = (lab[..., 0] < lit[..., 0]) & (lab[..., 0] > DEEPEST_SHADE * lit[..., 0])
    # In Lab, shade takes colour away along with the light.
    grey, left = 128 * LAB_WEIGHTS[1:], (lab[..., :1] + 40) / (lit[..., :1] + 40)
    off = lab[..., 1:] - grey - left * (lit[..., 1:] - grey)
    return np.asarray(darker & (np.linalg.norm(off, axis=-1) < SAME_COLOUR))


def _beside(outline: Outline, pixels: float) -> NDArray[np.float64]:
    """Points that far outside the outline, which runs anticlockwise."""
    at = np.arange(0, len(outline), max(1, len(outline) // 40))
    along = outline[(at + 3) % len(outline)] - outline[at - 3]
    outward = along[:, ::-1] * (-1, 1) / np.hypot(*along.T).clip(1)[:, None]
    return np.asarray(outline[at] + pixels * outward)


def _at(layer: NDArray[np.generic], points: NDArray[np.float64]) -> Floats:
    x, y = points.round().clip(0, np.array(layer.shape[1::-1]) - 1).astype(int).T
    return np.asarray(layer[y, x], np.float32)


def _distinct(candidates: list[_Candidate]) -> list[_Candidate]:
    """One outline for each thing, largest first. A token's rim counts, and its shadow does not."""
    kept: list[_Candidate] = []
    places = np.zeros((MOST_CANDIDATES, 3))
    for each in sorted(candidates, key=lambda each: -each.merit * each.size**0.8):
        others = places[: len(kept)]
        near = np.hypot(*(others[:, :2] - each.centre).T) < 0.5 * each.size
        alike = np.abs(np.log(others[:, 2] / each.size)) < -np.log(SAME_THING) / 2
        if not (near & alike).any() and len(kept) < MOST_CANDIDATES:
            places[len(kept)] = *each.centre, each.size
            kept.append(each)
    return sorted(kept, key=lambda each: -each.size)


def _apart(candidates: list[_Candidate]) -> list[_Candidate]:
    """Without those that are hemmed in by others of their own size."""
    kept, merits = [], np.array([each.merit for each in candidates])
    sizes = np.array([each.size for each in candidates])
    centres = np.array([each.centre for each in candidates])
    for each in candidates:
        away = np.hypot(*(centres - each.centre).T) / each.size
        near = (away > 0.7) & (away < 1.6) & (np.abs(np.log(sizes / each.size)) < 0.3)
        ring = _beside(each.outline, 2 + 0.08 * each.size).tolist()
        near &= merits > POOR * each.merit
        others = [candidates[n].outline for n in np.flatnonzero(near)]
        hemmed = sum(any(cv2.pointPolygonTest(o, p, False) >= 0 for o in others) for p in ring)
        if hemmed < ABUTTING * len(ring):
            kept.append(each)
    return kept


def _change(picture: Picture, before: Picture) -> Picture:
    """A mask of what is new, less its shadows."""
    was = thumbnail(before, 1)
    now = _lab(exposed_like(thumbnail(picture, 1), was).clip(0, 255).astype(np.uint8))
    lit = _lab(was.astype(np.uint8))
    apart = np.linalg.norm(now - lit, axis=2)
    new = _closed(apart > 1.5 * SAME_COLOUR)
    solid = _closed((apart > 1.5 * SAME_COLOUR) & ~_shaded(now, lit))
    # A patch that is nearly all shade is a piece as grey as a shadow.
    count, patches = cv2.connectedComponents(new)
    grey = ndimage.mean(solid, patches, range(count)) < GREY
    return np.asarray(solid | (new & grey[patches]), np.uint8)


def _closed(mask: NDArray[np.bool_]) -> Picture:
    whole = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    return np.asarray(cv2.morphologyEx(whole, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)), np.uint8)


def _share(mask: Picture, each: _Candidate) -> float:
    rays = each.outline[::3] - each.centre
    inside = np.concatenate([each.centre + part * rays for part in (0.3, 0.6, 0.85)])
    return float(_at(mask, inside).mean())


def _pieces(
    candidates: list[_Candidate], count: int, span: float
) -> dict[_Candidate, _Candidate | None]:
    """The outermost candidates in the best range of sizes, and what is printed on the largest."""
    if not candidates:
        return {}
    sizes = np.array([each.size for each in candidates])
    centres = np.array([each.centre for each in candidates])
    # Of two levels of the nesting with enough things in them, the outer is the pieces.
    worth = np.array([each.merit for each in candidates]) ** 2 * sizes**0.4
    holds = np.zeros((len(candidates),) * 2, bool)
    for n, each in enumerate(candidates):
        near = np.hypot(*(centres - each.centre).T) < LONGEST * each.size
        for m in np.flatnonzero(near & (sizes < each.size)).tolist():
            holds[n, m] = cv2.pointPolygonTest(each.outline, candidates[m].centre, False) >= 0

    def outermost(largest: float) -> NDArray[np.bool_]:
        within = (sizes <= largest) & (sizes >= largest / (span * LEEWAY))
        return np.asarray(within & ~holds[within].any(0))

    def fit(largest: float) -> float:
        return float(np.sort(worth[outermost(largest)])[-count:].sum())

    largest = max(np.geomspace(sizes.max(), sizes.min(), 60), key=fit)
    merits, pieces = np.array([each.merit for each in candidates]), outermost(largest)
    best = np.flatnonzero(pieces)[np.argsort(worth[pieces])[-count:]]
    good = merits >= POOR * np.quantile(merits[best], 0.75)
    best = best[good[best]]
    usual = np.median(sizes[best])
    # What is printed on the largest pieces may have outvoted them.
    largest = max(largest, usual * span * (LEEWAY**0.5 if span > 1 / PRINTED else 1))
    within = good & (sizes <= largest) & (sizes >= min(usual / LEEWAY, sizes[best].min()))
    within &= ~(holds & within & (merits > PLAINER * merits[:, None])).any(1)
    for n in np.flatnonzero(within).tolist():
        halves = holds[n] & within & (sizes > PRINTED * sizes[n]) & (merits > merits[n])
        within[n] = (halves & ~holds[halves].any(0)).sum() < 2  # else it is two pieces side by side
    pieces = within & ~holds[within].any(0)
    for n in sorted(np.flatnonzero(pieces).tolist(), key=lambda n: merits[n]):
        near = pieces & (np.hypot(*(centres - centres[n]).T) < (sizes + sizes[n]) * OVERLAPPING)
        pieces[n] = near.sum() == 1
    chosen: dict[_Candidate, _Candidate | None] = {
        candidates[n]: None for n in np.flatnonzero(pieces)
    }
    for n in np.flatnonzero(pieces & (span > 1 / PRINTED)).tolist():
        printed = holds[n] & good & (sizes <= PRINTED * sizes[n]) & (sizes >= usual / 2)
        for m in np.flatnonzero(printed & ~holds[printed].any(0) & ~pieces).tolist():
            chosen[candidates[m]] = candidates[n]
    return chosen

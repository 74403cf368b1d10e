"""A sighting's picture as people may see it: secrets painted over, and pieces ringed."""

from collections.abc import Sequence
from io import BytesIO

from PIL import Image, ImageDraw

from calibration.zones import Polygon
from companion.engine.senses import Veil
from vision.sighting import Photo, Token

# In piece widths, from the centre.
SHOWN = 0.5
RING = 0.85

_PAINT, _OUTLINE, _RING, _RING_EDGE = "#3a3358", "#8d84b8", "#ffd23f", "#2b2140"


def exhibit(photo: Photo, veil: Veil | None, ringed: Sequence[Token]) -> bytes:
    picture = Image.open(BytesIO(photo.jpeg)).convert("RGB")
    scale = picture.width / photo.width
    if veil:
        picture = _veiled(picture, scale, photo, veil)
    pen = ImageDraw.Draw(picture)
    for token in ringed:
        at, radius = (token.x * scale, token.y * scale), max(14, RING * token.size * scale)
        pen.circle(at, radius + 9, outline=_RING_EDGE, width=11)
        pen.circle(at, radius + 7, outline=_RING, width=7)
    jpeg = BytesIO()
    picture.save(jpeg, "JPEG", quality=85)
    return jpeg.getvalue()


def _veiled(picture: Image.Image, scale: float, photo: Photo, veil: Veil) -> Image.Image:
    """Built up from what is public, so that an animal that the camera missed stays secret too."""
    paint, mask = Image.new("RGB", picture.size, _PAINT), Image.new("1", picture.size)
    lines, holes = ImageDraw.Draw(paint), ImageDraw.Draw(mask)
    for name, polygon in sorted(photo.zones.zones.items(), key=lambda zone: -_extent(zone[1])):
        corners = [(x * scale, y * scale) for x, y in polygon]
        holes.polygon(corners, name in veil.zones)
        lines.polygon(corners, outline=_OUTLINE, width=2)
    for token in veil.pieces:
        holes.circle((token.x * scale, token.y * scale), SHOWN * token.size * scale, True)
    return Image.composite(picture, paint, mask)


def _extent(polygon: Polygon) -> float:
    xs, ys = zip(*polygon, strict=True)
    return float((max(xs) - min(xs)) * (max(ys) - min(ys)))

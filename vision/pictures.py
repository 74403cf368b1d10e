"""Photos in, JPEG out: the picture as a viewer shows it, whatever phone or program saved it."""

import warnings
from io import BytesIO
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from basics.errors import BadInput, about
from basics.files import read_bytes
from basics.text import t
from vision import libraries

Picture: TypeAlias = NDArray[np.uint8]
"""Rows, columns and blue, green, red."""

MAX_PHOTO_BYTES = 100 * 2**20
MAX_MEGAPIXELS = 120
JPEG_QUALITY = 85

# Pillow also opens formats that run outside programs, such as EPS.
_FORMATS = ("JPEG", "PNG", "AVIF", "WEBP", "BMP", "TIFF", "GIF", "PPM")


def read_photo(path: Path) -> Picture:
    raw = read_bytes(Path(path), MAX_PHOTO_BYTES)
    with about(str(path)):
        return decode_photo(raw)


def decode_photo(raw: bytes) -> Picture:
    """The photo turned as its EXIF data says. What is transparent becomes white."""
    if not raw:
        raise BadInput(t("The file is empty."))
    too_large = BadInput(t("The photo is larger than {n} megapixels.", n=MAX_MEGAPIXELS))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # odd EXIF data, and a pixel limit lower than ours
            with Image.open(BytesIO(raw), formats=_formats(raw)) as image:
                if image.width * image.height > MAX_MEGAPIXELS * 10**6:
                    raise too_large
                colour = _as_rgb(ImageOps.exif_transpose(image))
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise BadInput(t("This is not a photo: use JPEG, PNG, HEIC, AVIF or WebP.")) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise BadInput(t("The photo is damaged or cut short.")) from None
    return np.ascontiguousarray(np.asarray(colour)[:, :, ::-1])


def to_jpeg(picture: Picture, max_width: int | None = None, quality: int = JPEG_QUALITY) -> bytes:
    height, width = picture.shape[:2]
    image = Image.frombytes("RGB", (width, height), picture.tobytes(), "raw", "BGR")
    if max_width is not None:
        image.thumbnail((max_width, height))
    saved = BytesIO()
    image.save(saved, "JPEG", quality=quality)
    return saved.getvalue()


def _formats(raw: bytes) -> tuple[str, ...]:
    """HEIC and AVIF files begin alike, with a list of their brands. Only HEIC needs a plug-in."""
    brands = raw[8 : min(int.from_bytes(raw[:4]), 256)] if raw[4:8] == b"ftyp" else b""
    if b"avi" in brands or not any(brand in brands for brand in (b"hei", b"hev", b"mif1")):
        return _FORMATS
    libraries.pi_heif().register_heif_opener()
    return ("HEIF",)


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")

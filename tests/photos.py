"""Where the real test photos are. They lie beside the checkout, never in it."""

from pathlib import Path

import pytest

PHOTOS = Path(__file__).resolve().parents[2] / "shared" / "photos"

needs_photos = pytest.mark.skipif(
    not PHOTOS.is_dir(), reason="the real photos are not in ../shared/photos"
)

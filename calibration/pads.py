"""From a pad's levels, loaded and empty, to the thresholds that tell the two apart."""

from collections.abc import Sequence
from statistics import median

from msgspec import Struct

from basics.errors import BadInput
from basics.text import t

# In steps of the board's 10-bit converter.
FULL_SCALE = 1023
MIN_GAP = 24
RAIL = 100  # a switch reads this near to 0 when loaded, and to full scale when empty
MIN_GAP_TO_NOISE = 2.0


class Threshold(Struct, frozen=True):
    """An animal is up once the level passes `up`, and down only once it is back past `down`."""

    up: int
    down: int


def threshold(loaded: Sequence[int], empty: Sequence[int]) -> Threshold | None:
    """`None` for a plain switch, which is stamped far more finely without one."""
    if max(loaded) < RAIL and min(empty) > FULL_SCALE - RAIL:
        return None
    rises = median(empty) > median(loaded)
    near_loaded, near_empty = (max(loaded), min(empty)) if rises else (min(loaded), max(empty))
    gap = near_empty - near_loaded if rises else near_loaded - near_empty
    noise = max(max(levels) - min(levels) for levels in (loaded, empty))
    if gap < max(MIN_GAP, MIN_GAP_TO_NOISE * noise):
        raise BadInput(
            t(
                "This pad cannot tell loaded ({loaded}) from empty ({empty}). A foam animal is too "
                "light for most pressure sensors: use a reflective one, or a magnet and a Hall "
                "sensor.",
                loaded=round(median(loaded)),
                empty=round(median(empty)),
            )
        )
    third = (near_empty - near_loaded) / 3
    return Threshold(up=round(near_empty - third), down=round(near_loaded + third))

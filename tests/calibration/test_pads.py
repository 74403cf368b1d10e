import pytest

from basics.errors import BadInput
from calibration.pads import threshold


def test_thresholds_lie_between_the_two_levels_with_hysteresis_either_way_round():
    rising, falling = threshold([200, 210], [810, 800]), threshold([810, 800], [200, 210])
    assert 210 < rising.down < rising.up < 800
    assert 210 < falling.up < falling.down < 800


def test_a_switch_needs_none():
    assert threshold([0, 3], [1023, 1019]) is None


@pytest.mark.parametrize("levels", [([1010, 1012], [1020, 1021]), ([400, 480], [520, 600])])
def test_a_pad_that_cannot_tell_loaded_from_empty_says_so(levels):
    with pytest.raises(BadInput, match="cannot tell loaded"):
        threshold(*levels)

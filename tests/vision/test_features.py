"""The short cuts that make finding quick give what the long way gives."""

import numpy as np
import pytest

from vision.pieces.features import STRIDE, describe, describe_middle
from vision.pieces.votes import SEARCH_TILE, _parts


@pytest.mark.parametrize(("size", "cells"), [(32, 8), (36, 8), (40, 10)])
def test_the_middle_cell_alone_is_described_as_it_is_among_the_others(size, cells):
    square = np.random.default_rng(0).integers(0, 256, (cells * STRIDE,) * 2 + (3,), np.uint8)
    among = describe(square, size)[cells // 2, cells // 2]
    assert describe_middle(square, size) == pytest.approx(among, abs=2e-3)


def test_the_parts_of_a_survey_hold_every_cell_once():
    for cells in range(1, 500):
        parts = [range(*part) for part in _parts(cells)]
        assert [cell for part in parts for cell in part] == [*range(cells)]
        assert all(len(part) * STRIDE <= SEARCH_TILE for part in parts)

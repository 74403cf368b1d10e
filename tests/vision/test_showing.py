import numpy as np
import pytest

from basics.errors import BadInput
from companion.simulator.scene import Scene, Thing
from vision.pieces.showing import shown

COWS = [Thing("cow", (200 + 120 * n, 300)) for n in range(3)]


def lesson(things, hand=None, light=1.0):
    empty, full = (np.asarray(s.picture())[..., ::-1] for s in (Scene({}), Scene({}, things, hand)))
    return shown(np.ascontiguousarray(empty), (full * light).astype(np.uint8), "cow")


def test_each_piece_is_boxed_even_if_the_exposure_has_changed():
    boxes = sorted(label.box for label in lesson(COWS, light=0.75).labels)
    assert np.abs(np.array(boxes) - [cow.box for cow in COWS]).max() <= 6


@pytest.mark.parametrize(
    ("things", "hand", "cause"),
    [
        ([], None, "nothing new"),
        (COWS, ((0, 700), (700, 600)), "hands away"),
        ([*COWS, Thing("cow", (242, 300))], None, "room between"),
    ],
)
def test_what_is_wrong_is_said_plainly(things, hand, cause):
    with pytest.raises(BadInput, match=cause):
        lesson(things, hand)

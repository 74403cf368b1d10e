import cv2
import numpy as np
import pytest

from basics.errors import BadInput
from companion.simulator.scene import Scene, Thing
from vision.pieces.showing import shown, tapped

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


def with_a_hard_shadow_beside_each(things):
    empty, full = (
        np.asarray(s.picture())[..., ::-1].copy() for s in (Scene({}), Scene({}, things))
    )
    shade = np.zeros(full.shape[:2], np.uint8)
    for thing in things:
        cv2.line(shade, thing.at, (thing.at[0] + 30, thing.at[1] + 25), 1, 40)
        cv2.circle(shade, thing.at, 22, 0, -1)
    shade[500:, 300:900] = 1  # and that of whoever leans over the table
    full[shade > 0] = full[shade > 0] * (0.58, 0.55, 0.53)
    return empty, full


def test_a_shadow_is_no_part_of_a_piece():
    boxes = sorted(
        label.box for label in shown(*with_a_hard_shadow_beside_each(COWS), "cow").labels
    )
    assert np.abs(np.array(boxes) - [cow.box for cow in COWS]).max() <= 6


def test_a_grey_piece_on_a_white_table_is_no_shadow():
    empty = np.full((720, 1280, 3), 220, np.uint8)
    (label,) = shown(empty, cv2.circle(empty.copy(), (400, 300), 22, (130,) * 3, -1), "wolf").labels
    assert np.abs(np.subtract(label.box, (378, 278, 44, 44))).max() <= 3


def test_what_moves_beside_the_table_is_left_out():
    scenes = Scene({}), Scene({}, COWS, ((0, 700), (700, 600)))
    pictures = (np.asarray(scene.picture())[..., ::-1].copy() for scene in scenes)
    assert len(shown(*pictures, "cow", ((0, 0), (1, 0), (1, 0.6), (0, 0.6))).labels) == 3


@pytest.mark.parametrize("expected", [25, 45, 70])
def test_a_tap_off_the_middle_boxes_the_piece_whatever_size_was_expected(expected):
    picture = np.asarray(Scene({}, COWS).picture())[..., ::-1].copy()
    assert np.abs(np.subtract(tapped(picture, 325, 296, expected), COWS[1].box)).max() <= 9

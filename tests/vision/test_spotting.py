"""Finding and grouping pieces that nobody has taught."""

import json

import cv2
import numpy as np
import pytest

from companion.simulator.scene import Scene, Thing
from tests.photos import PHOTOS, needs_photos
from vision.pictures import read_photo
from vision.pieces.grouping import compared, groups, look_of
from vision.pieces.spotting import spot, unchanged
from vision.pieces.tapping import tapped

COWS = [Thing("cow", (200 + 120 * n, 300), 100 * n) for n in range(3)]


def seen(things, hand=None):
    return np.asarray(Scene({}, things, hand).picture())[..., ::-1].copy()


def are(spots, things):
    boxes = sorted(each.box for each in spots if not each.on and not each.old)
    wanted = sorted(thing.box for thing in things)
    return len(boxes) == len(wanted) and np.abs(np.subtract(boxes, wanted)).max() <= 6


@pytest.mark.parametrize("before", [None, seen([]), seen(COWS)], ids=["none", "bare", "laid"])
def test_each_piece_is_boxed_whatever_was_seen_before_and_though_the_exposure_changed(before):
    assert are(spot((seen(COWS) * 0.75).astype(np.uint8), 3, 1, before), COWS)


def test_an_empty_table_has_no_pieces_and_an_arm_is_none():
    assert spot(seen([]), 3, 1) == spot(np.zeros((3, 3, 3), np.uint8), 3, 1) == []
    assert are(spot(seen(COWS, ((0, 700), (700, 600))), 3, 1), COWS)


def test_a_shadow_is_no_part_of_a_piece():
    picture = seen(COWS)
    shade = np.zeros(picture.shape[:2], np.uint8)
    for thing in COWS:
        cv2.line(shade, thing.at, (thing.at[0] + 30, thing.at[1] + 25), 1, 40)
        cv2.circle(shade, thing.at, 22, 0, -1)
    shade[500:, 300:900] = 1  # and that of whoever leans over the table
    picture[shade > 0] = picture[shade > 0] * (0.58, 0.55, 0.53)
    assert are(spot(picture, 3, 1), COWS) and are(spot(picture, 3, 1, seen([])), COWS)


def test_a_grey_piece_on_a_white_table_is_no_shadow():
    empty = np.full((720, 1280, 3), 220, np.uint8)
    picture = cv2.circle(empty.copy(), (400, 300), 22, (130,) * 3, -1)
    assert are(spot(picture, 1, 1, empty), [Thing("cow", (400, 300))])


def test_what_lay_there_before_is_marked_as_old():
    emblem = Thing("ship", (700, 500))
    spots = spot(seen([*COWS, emblem]), 3, 1.4, seen([emblem]))
    assert are(spots, COWS) and [each.old for each in spots].count(True) == 1


def test_copies_are_grouped_however_they_are_turned():
    wolves = [Thing("wolf", (200 + 120 * n, 450), 77 * n) for n in range(2)]
    picture = seen([*COWS, *wolves])
    spots = sorted(spot(picture, 5, 1), key=lambda each: each.box[1] > 400)
    numbers = groups(compared([look_of(picture, each.outline) for each in spots]).looks, 2)
    assert numbers == [numbers[0]] * 3 + [numbers[-1]] * 2 and numbers[0] != numbers[-1]


def test_a_piece_that_takes_anothers_place_is_a_change_but_dimmer_light_is_not():
    picture, box = seen(COWS), COWS[0].box
    assert unchanged(picture, (picture * 0.8).astype(np.uint8), box)
    assert not unchanged(picture, seen([Thing("wolf", COWS[0].at)]), box)


@pytest.mark.parametrize("expected", [25, 45, 70])
def test_a_tap_off_the_middle_boxes_the_piece_whatever_size_was_expected(expected):
    box = cv2.boundingRect(tapped(seen(COWS), 325, 296, expected))
    assert np.abs(np.subtract(box, COWS[1].box)).max() <= 9


@pytest.mark.slow
@needs_photos
def test_real_playing_cards_on_a_grainy_table():
    image = json.loads((PHOTOS / "cards-teach" / "labels.json").read_text())["images"][0]
    spots = spot(read_photo(PHOTOS / "cards-teach" / image["file"]), 4, 1.4)
    for x, y, w, h in (piece["box"] for piece in image["pieces"]):
        on_it = [
            s.box for s in spots if np.abs(s.outline.mean(0) - (x + w / 2, y + h / 2)).max() < w / 2
        ]
        assert len(on_it) == 1 and 0.5 < on_it[0][2] * on_it[0][3] / (w * h) < 1.5

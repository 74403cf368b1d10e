"""Holding the picture still under a camera that moves, on a drawn table."""

import cv2
import numpy as np
import pytest

from vision.corners import carried
from vision.drift import Drift

WIDTH, HEIGHT, CELL = 640, 480, 6
CORNERS = np.array([(0, 0), (WIDTH, 0), (WIDTH, HEIGHT), (0, HEIGHT)], float)


@pytest.fixture(scope="module")
def table():
    luck, picture = np.random.default_rng(0), np.full((HEIGHT, WIDTH, 3), 170, np.uint8)
    for x, y, *colour in luck.integers(0, (WIDTH, HEIGHT, 255, 255, 255), (90, 5)).tolist():
        cv2.rectangle(picture, (x, y), (x + 30, y + 22), colour, -1)
    return cv2.GaussianBlur(picture, (0, 0), 1)


def swayed(share):
    """A shift, a turn and a tilt at once."""
    ends = CORNERS + share * np.array([(30, -10), (22, 14), (6, 20), (12, -12)])
    return cv2.getPerspectiveTransform(CORNERS.astype(np.float32), ends.astype(np.float32))


def seen(table, move):
    return cv2.warpPerspective(table, move, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REPLICATE)


def error(drift, move):
    return np.abs(carried(CORNERS, drift.move) - carried(CORNERS, move)).max()


@pytest.mark.parametrize("frames", [40, 3])
def test_a_sway_is_followed_past_an_arm_even_if_frames_are_dropped(table, frames):
    drift = Drift(table, CELL)
    for number in range(1, frames + 1):
        picture = seen(table, swayed(number / frames))
        cv2.line(picture, (0, 400), (300, 300 - 3 * number), (60, 80, 130), 70)
        drift.follow(picture, number / 5)
    assert error(drift, swayed(1)) < 1
    assert cv2.absdiff(drift.undone(seen(table, swayed(1)), table), table).mean() < 2
    assert 0.8 < drift.in_view().mean() < 0.97


def test_a_creep_too_slow_to_see_adds_up_over_new_landmarks(table):
    drift, move = Drift(table, CELL), np.eye(3)
    for number in range(24):
        move[0, 2] += 0.125
        drift.follow(picture := seen(table, move), number)
        drift.renew(picture)
    assert error(drift, move) < 0.6


def test_a_card_that_is_pushed_over_a_plain_table_does_not_drag_the_view_along(table):
    def with_a_card(left):
        picture = np.full_like(table, 170)
        picture[200:320, left : left + 120] = table[100:220, 100:220]
        return picture

    drift = Drift(with_a_card(200), CELL)
    for number in range(30):
        drift.follow(with_a_card(200 + number), number / 10)
    assert drift.slight

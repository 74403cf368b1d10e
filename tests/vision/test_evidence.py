"""How the signs at a place become odds, and how a picture is brought back to the lessons' light."""

import cv2
import numpy as np
import pytest
from msgspec.structs import replace

from vision.pieces.evidence import Evidence
from vision.pieces.lessons import Label, Lesson
from vision.pieces.likeness import FULL, Portraits
from vision.pieces.white_balance import WhiteBalance, balanced
from vision.sighting import SURE

PLAIN = Evidence(votes=0.9, cut_off=0, covered=0, pixels=50, looks=np.float32([[0, 9, 0]] * 2))
PAINTS = {"blue": (150, 70, 30), "black": (35, 35, 35), "red": (40, 40, 170), "white": (200,) * 3}


def test_a_plain_piece_is_sure_and_its_odds_add_up():
    probabilities = PLAIN.probabilities()
    assert probabilities[1] >= SURE and sum(probabilities) == pytest.approx(1)


@pytest.mark.parametrize(
    "sign",
    [
        {"votes": 0.3},
        {"cut_off": 0.15},
        {"covered": 0.6},
        {"looks": np.float32([[0, 9, 0], [0, 0, -9]])},
        {"fits": {0: 0.3}, "one_print": frozenset([0])},
    ],
    ids=lambda sign: next(iter(sign)),
)
def test_one_bad_sign_leaves_a_piece_found_but_doubtful(sign):
    nothing, kind, _ = replace(PLAIN, **sign).probabilities()
    assert nothing < 0.5 < kind < SURE


def test_a_print_overrules_the_looks_only_where_it_is_large_enough_to_read():
    close = replace(PLAIN, looks=np.float32([[0, 9, 6]]), fits={0: 0.6, 1: 0.85})
    assert np.argmax(close.probabilities()) == 2
    assert np.argmax(replace(close, pixels=16).probabilities()) == 1


def test_brown_that_looks_orange_on_a_dark_table_is_told_by_its_paint():
    orange, brown = (
        np.full((FULL, FULL, 4), (*c, 1), np.uint8) for c in ((40, 130, 235), (25, 70, 125))
    )
    portraits = Portraits(np.array([orange, brown]), np.arange(2))
    gaps = portraits.colour_gaps(np.full((99, 99, 3), (27, 75, 135), np.uint8), 50, 50, 30, [0, 1])
    assert np.argmax(replace(PLAIN, looks=np.float32([[0, 9, 7]]), gaps=gaps).probabilities()) == 2


def test_the_edge_of_a_plain_piece_is_no_print():
    bare = cv2.circle(np.zeros((FULL, FULL, 4), np.uint8), (48, 48), 28, (40, 120, 220, 1), -1)
    marked = cv2.line(bare.copy(), (38, 48), (58, 48), (20, 20, 20, 1), 6)
    portraits = Portraits(np.array([bare, marked]), np.arange(2))
    assert (portraits.plain(0), portraits.plain(1)) == (True, False)


def chips(cloth):
    picture, labels = np.full((100, 400, 3), cloth, np.uint8), []
    for number, (kind, paint) in enumerate(PAINTS.items()):
        cv2.circle(picture, (50 + 100 * number, 50), 25, paint, -1)
        labels.append(Label(kind, (25 + 100 * number, 25, 50, 50)))
    return Lesson(picture, tuple(labels))


@pytest.mark.parametrize(
    ("cloth", "lamp"),
    [((120, 120, 120), (0.55, 0.8, 1.1)), ((40, 90, 190), (1, 1, 1))],
    ids=["a warm lamp", "an orange cloth"],
)
def test_pieces_get_their_taught_colours_back(cloth, lamp):
    seen = (chips(cloth).picture * lamp).astype(np.uint8)
    lesson = chips((120, 120, 120))
    gains = WhiteBalance([lesson]).gains(seen, [label.box for label in lesson.labels])
    before, after = (
        np.abs(picture[50, 50::100] - np.array([*PAINTS.values()])).max()
        for picture in (seen, balanced(seen, gains))
    )
    assert after <= before / 3

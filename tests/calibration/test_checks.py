import cv2
import numpy as np
import pytest

from calibration.checks import picture_problems, size_problems
from calibration.plane import WHOLE
from tests.calibration.rig import VIEW, corner_tags, filmed


def said(picture, table=VIEW):
    return {p.kind: str(p.text) for p in picture_problems(picture.astype(np.uint8), table)}


def with_glare(x, y):
    rows, columns = np.indices((720, 1280))
    lamp = 400 * np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / (2 * 60**2))
    return (filmed(corner_tags()) + lamp[..., None]).clip(0, 255)


@pytest.mark.parametrize("drawing", [corner_tags(), ()])
def test_white_paper_is_no_glare_and_a_bare_table_is_not_out_of_focus(drawing):
    assert said(filmed(drawing), ((0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9))) == {}


def test_a_dark_or_blurred_picture_is_named():
    assert [*said(filmed(corner_tags()) * 0.2)] == ["dark"]
    assert [*said(cv2.GaussianBlur(filmed(corner_tags()), (0, 0), 3.5))] == ["focus"]


def test_glare_is_placed_in_words_and_only_on_the_table():
    assert "at the bottom right" in said(with_glare(950, 540))["glare"]
    assert said(with_glare(950, 540), np.multiply(WHOLE, 0.5)) == {}


def test_pieces_and_dice_are_too_small_at_a_height():
    (dice,) = size_problems(1.35, 30, 16)
    assert "dice are too small: about 21 pixels" in str(dice.text)
    assert len([*size_problems(0.8, 30, None)]) == 1 and not [*size_problems(2, 30, 16)]

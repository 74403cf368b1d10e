import json

import cv2
import numpy as np
import pytest

from calibration.lens import any_view, lens_from
from tests.calibration.boards import CHESSBOARD, LENS, SIZE, board_photos
from tests.photos import PHOTOS, needs_photos


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("boards")
    for n, photo in enumerate(board_photos(CHESSBOARD, 7)):
        cv2.imwrite(str(folder / f"{n}.png"), photo)
    return sorted(folder.iterdir())


def test_a_known_lens_is_measured_and_a_photo_without_the_board_is_named(run, photos, tmp_path):
    cv2.imwrite(str(blank := tmp_path / "blank.png"), np.zeros(SIZE[::-1], np.uint8))
    result = run("calibrate", "lens", *photos, blank, "--chessboard", " 9 X 6", "--json")
    found = json.loads(result.stdout)
    assert found["camera_matrix"][0][0] == pytest.approx(LENS.focal[0] * SIZE[0], rel=0.02)
    assert found["distortion"][0] == pytest.approx(LENS.distortion[0], abs=0.03)
    assert found["rms"] < 0.3 and found["unused"] == [str(blank)]
    assert "From 4 photos" in run("calibrate", "lens", *photos[:4]).stdout


def test_the_wizards_lens_bends_the_picture_as_the_true_one_does(photos):
    lens = lens_from([any_view(cv2.imread(str(photo))) for photo in photos])
    assert np.allclose(lens.bent((0.1, 0.15)), LENS.bent((0.1, 0.15)), atol=0.003)


def test_bad_input_names_its_cause(run, photos, tmp_path):
    cv2.imwrite(
        str(large := tmp_path / "l.png"), cv2.resize(cv2.imread(str(photos[0])), (800, 450))
    )
    for words, cause in (
        ((*photos, "--chessboard", "nine"), "inner corners"),
        ((photos[0], "--chessboard", "12x9"), "No photo shows"),
        ((photos[0],) * 3, "different places, and was in 1"),
        ((*photos[:3], large), "differ in size"),
        ((tmp_path / "none.jpg",), "none.jpg"),
    ):
        result = run("calibrate", "lens", *words)
        assert (result.exit_code, result.stdout) == (2, "") and cause in result.stderr


@pytest.mark.slow
@needs_photos
def test_real_photos_come_out_no_worse_than_with_the_stock_recipe(run):
    photos = sorted((PHOTOS / "lens").glob("*.jpg"))
    found = json.loads(run("calibrate", "lens", *photos, "--chessboard", "9x6", "--json").stdout)
    assert found["rms"] <= 1.0 and len(found["unused"]) <= 3
    assert found["camera_matrix"][0][0] == pytest.approx(1156, rel=0.01)

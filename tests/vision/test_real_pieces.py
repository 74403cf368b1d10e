"""Real photos and footage of pieces. Each set is taught once, with the full practice."""

import pytest

from tests.benchmarks import footage
from tests.benchmarks.pieces import answers, calibration, total
from tests.photos import PHOTOS, needs_photos
from vision.pieces.lessons import read_lessons
from vision.pieces.piece_set import teach
from vision.pieces.scale import find_at_any_size

pytestmark = [needs_photos, pytest.mark.slow]

# The share of the pieces that is to be found, and the F1.
BOUNDS = {
    "chessmen": (0.93, 0.96),
    "cards": (0.9, 0.95),
    "chips": (0.93, 0.96),
    "catan": (0.74, 0.78),
}


@pytest.fixture(scope="module", params=BOUNDS)
def source(request):
    return request.param


@pytest.fixture(scope="module")
def answered(source):
    pieces = teach(read_lessons(PHOTOS / f"{source}-teach" / "labels.json"))
    return answers(lambda photo: find_at_any_size(pieces, photo)[0], PHOTOS / f"{source}-test")


def test_real_pieces_are_found(source, answered):
    (share, f1), counts = BOUNDS[source], total(answered)
    assert counts["right"] >= share * counts["labels"] > counts["wrong"]
    assert 2 * counts["right"] >= f1 * (counts["labels"] + counts["right"] + counts["wrong"])


def test_sure_answers_are_many_and_seldom_wrong(source, answered):
    """One Catan photo's labels call four blue houses red roads, and they count as wrong."""
    counts, (wrong, sure) = total(answered), (0.04, 0.35) if source == "catan" else (0.03, 0.85)
    assert counts["sure_wrong"] <= wrong * counts["sure_right"]
    assert counts["sure_right"] >= sure * counts["right"]


def test_answers_are_about_as_often_right_as_their_odds_say(answered):
    bands = [*calibration(answered)]
    gaps = sum(count * abs(said - right) for count, said, right in bands)
    assert gaps <= 0.07 * sum(count for count, *_ in bands)


def test_a_game_of_chess_is_followed_past_bare_arms(tmp_path):
    folder = PHOTOS / "chess-game"
    assert footage.game(folder, footage.taught(folder, tmp_path)) == [True] * 46


@pytest.mark.parametrize(("clip", "marks"), [("clip-chess", 2), ("clip-go", 4)])
def test_a_clip_is_followed(clip, marks, tmp_path):
    folder = PHOTOS / clip
    assert footage.clips(folder, footage.taught(folder, tmp_path)) == [True] * marks

"""What a taught set tells apart, warns of and learns later, on rendered scenes."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest

from calibration.zones import Zones
from tests.support import QUICK_PRACTICE
from vision.pieces import storage
from vision.pieces.improving import improved
from vision.pieces.lessons import Label, Lesson, read_lessons
from vision.pieces.piece_set import teach
from vision.tracker import Tracker

SIDE = 44
SIGNS = {"hit": "X", "miss": "O", "shield": "U", "twin": "U"}  # symbol dice, two with one face


def table(kinds, seed, cloth=(70, 110, 150), body=(225, 232, 235)):
    """Each kind twice, at any angle."""
    rng = np.random.default_rng(seed)
    grain = cv2.resize(rng.normal(0, 9, (60, 6)), (520, 240))[..., None]
    picture, labels = grain + cloth, []
    for index, kind in enumerate(kinds * 2):
        x, y = 70 + 120 * (index % len(kinds)), 60 + 120 * (index // len(kinds))
        face = np.full((SIDE, SIDE, 4), (*body, 255), np.uint8)
        ink = cv2.putText(np.zeros((SIDE, SIDE), np.uint8), SIGNS[kind], (11, 33), 0, 1.1, 255, 3)
        face[ink > 127, :3] = 255 - body[1]
        move = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), rng.uniform(0, 360), 1)
        move[:, 2] += x - SIDE / 2, y - SIDE / 2
        laid = cv2.warpAffine(face, move, (520, 240))
        picture = picture * (1 - laid[..., 3:] / 255) + laid[..., :3]
        labels.append(Label(kind, cv2.boundingRect(laid[..., 3].copy())))
    photo = cv2.GaussianBlur(picture, (0, 0), 0.7) + rng.normal(0, 2, picture.shape)
    return Lesson(photo.clip(0, 255).astype(np.uint8), tuple(labels))


def read(pieces, picture):
    found = sorted(pieces.find(picture), key=lambda piece: (piece.box[1] > 110, piece.box[0]))
    return [(piece.kind, piece.sure) for piece in found]


@pytest.fixture(scope="module")
def dice():
    return teach([table([*SIGNS], 0)], pixels=QUICK_PRACTICE)


@pytest.mark.slow
def test_symbol_dice_taught_by_day_are_read_on_another_cloth_under_a_warm_lamp(dice):
    picture = table(["miss", "hit"], 1, cloth=(60, 120, 50)).picture * (0.5, 0.75, 0.95)
    assert read(dice, picture.astype(np.uint8)) == [("miss", True), ("hit", True)] * 2


def test_kinds_that_look_alike_are_named_and_never_sure(dice):
    assert dice.look_alikes == (("shield", "twin"),)
    assert [sure for _, sure in read(dice, table(["shield"], 2).picture)] == [False, False]


def test_a_mug_a_phone_and_a_hand_are_not_pieces(dice):
    picture = table([], 3).picture
    cv2.circle(picture, (90, 120), 55, (235, 235, 240), -1)
    cv2.circle(picture, (90, 120), 44, (30, 50, 80), -1)
    cv2.rectangle(picture, (190, 30), (280, 210), (25, 22, 20), -1)
    cv2.line(picture, (420, 260), (420, 120), (140, 170, 220), 70)
    for tip in range(375, 480, 25):
        cv2.line(picture, (420, 130), (tip, 30), (140, 170, 220), 17)
    assert read(dice, picture) == []


def test_an_answer_teaches_the_set_and_is_kept(dice, tmp_path):
    def replacements(seed):  # from another box: the same sign on a black die
        return table(["hit"], seed, body=(40, 30, 35))

    right, shown = [("hit", True)] * 2, replacements(4)
    assert read(dice, replacements(5).picture) != right
    storage.save(improved(dice, shown.picture, shown.labels[:1]), tmp_path / "set")
    better = storage.load(tmp_path / "set")
    assert read(better, replacements(5).picture) == right
    assert read(better, table(["miss"], 6).picture) == [("miss", True)] * 2
    assert better.lessons[-1].picture.shape[1] < 2.5 * SIDE


def test_a_thin_box_is_widened_and_a_speck_is_left_out_with_a_warning(tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), np.zeros((100, 100, 3), np.uint8))
    pieces = [{"kind": "road", "box": box} for box in ([20, 20, 4, 40], [70, 70, 3, 3])]
    (file := tmp_path / "labels.json").write_text(
        json.dumps({"images": [{"file": "a.png", "pieces": pieces}]})
    )
    warnings = []
    (lesson,) = read_lessons(file, warnings.append)
    assert lesson.labels == (Label("road", (18, 20, 8, 40)),)
    assert "[70, 70, 3, 3]" in str(*warnings)


@pytest.mark.slow
def test_cards_and_the_tokens_on_them_are_found_together_and_followed():
    def scene(seed, kinds):
        lesson, rng = table(kinds, seed), np.random.default_rng(seed)
        picture = np.vstack([lesson.picture, table([], seed).picture])
        card = cv2.boxPoints(((rng.uniform(150, 350), 360), (120, 170), rng.uniform(0, 180)))
        cv2.fillPoly(picture, [card.astype(np.int32)], (150, 70, 60), cv2.LINE_AA)
        cv2.polylines(picture, [card.astype(np.int32)], True, (230, 230, 230), 6, cv2.LINE_AA)
        return Lesson(picture, (*lesson.labels, Label("card", cv2.boundingRect(card))))

    pieces, later = (
        teach([scene(n, ["hit", "miss"]) for n in (0, 1)], pixels=QUICK_PRACTICE),
        scene(2, ["hit"]),
    )
    assert sorted(piece.kind for piece in pieces.find(later.picture)) == ["card", "hit", "hit"]
    tracker = Tracker(Zones({}), pieces, scene(2, []).picture, 0)
    x, y, w, h = later.labels[-1].box
    later.picture[y + h // 2 - 30 :, x + w // 2 - 30 :][:60, :60] = later.picture[30:90, 40:100]
    seen = [tracker.see(later.picture, seconds) for seconds in (0.1, 0.5)][-1]
    assert [(t.id, t.kind) for t in seen.tokens] == [
        (1, "card"),
        (2, "hit"),
        (3, "hit"),
        (4, "hit"),
    ]


def test_a_set_of_format_1_is_taught_again_from_its_lessons(monkeypatch):
    monkeypatch.setattr(storage, "teach", lambda lessons: lessons)
    (lesson,) = storage.load(Path(__file__).with_name("fixtures") / "format-1.pieces")
    assert [label.kind for label in lesson.labels] == ["cow", "cow", "ship"]
    assert (lesson.labels[0].box, lesson.picture.shape) == ((38, 38, 44, 44), (120, 260, 3))

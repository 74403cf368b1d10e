"""The kit is rasterised as a printer would, laid on a table, and filmed."""

from collections import Counter

import numpy as np
import pypdfium2 as pdfium
import pytest

from calibration.lens import any_view, lens_from
from calibration.plane import Plane
from calibration.tags import marked_by_tags
from companion.rules.games import GAMES
from companion.setup.kit.contents import kit_of
from companion.setup.kit.lessons import stand_in_lessons
from companion.setup.kit.sheets import kit_pdf
from tests.calibration.boards import LENS, board_photos
from tests.calibration.rig import DOTS, filmed, top
from vision.pieces.piece_set import teach
from vision.stickers import sticker_numbers, with_stickers

FULL_HD = 1920, 1080


def pages(game, title, paper="a4", dots=DOTS):
    return [
        np.ascontiguousarray(page.render(dots * 25.4 / 72).to_numpy()[..., :3])
        for page in pdfium.PdfDocument(kit_pdf(GAMES[game], paper))
        if page.get_textpage().get_text_range().startswith(title)
    ]


def on_the_table(sheets):
    """Side by side, in ink that is duller than a screen's, under a warm lamp."""
    table = top(()).copy()
    for n, sheet in enumerate(sheets):
        grey = sheet.mean(2, keepdims=True)
        left, (height, width) = 100 + n * 480, sheet.shape[:2]
        table[150 : 150 + height, left : left + width] = (0.8 * sheet + 0.2 * grey) * 0.85 + 15
    return filmed((table * (0.85, 0.95, 1)).astype(np.uint8), size=FULL_HD)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("Letter", (612, 792))])
def test_every_game_has_a_kit_on_both_papers(run, tmp_path, game, paper, size):
    assert run("kit", game, "--out", tmp_path / "kit.pdf", "--paper", paper).exit_code == 0
    for page in pdfium.PdfDocument((tmp_path / "kit.pdf").read_bytes()):
        assert page.get_size() == pytest.approx(size, abs=1)
        ink = page.render(25.4 / 72).to_numpy().min(2) < 250
        assert ink.sum() == ink[7:-7, 7:-7].sum() > 0  # a printer leaves a margin


def test_bad_input_is_refused(run, tmp_path):
    for words, cause in (
        (("chess", "--out", tmp_path / "kit.pdf"), "Unknown game"),
        (("ovni", "--out", tmp_path / "no" / "kit.pdf"), "Cannot write"),
    ):
        result = run("kit", *words)
        assert result.exit_code == 2 and cause in result.stderr


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_the_printed_corner_tags_are_found_and_are_of_their_stated_size(paper):
    (sheet,) = pages("ovni", "Corner tags", paper)
    plane = marked_by_tags(Plane(), sheet)
    assert plane.width == pytest.approx(76, rel=0.04)


@pytest.mark.parametrize("game", GAMES)
def test_every_printed_sticker_is_read_as_its_kind(game):
    kinds, table = GAMES[game].eyes.kinds, on_the_table(pages(game, "Stickers"))
    found = with_stickers([], table, (0, 0, *FULL_HD), dict.fromkeys(kinds, 50), lambda *_: True)
    assert Counter(piece.kind for piece in found) == dict(kit_of(GAMES[game]).stickers)
    assert sticker_numbers(kinds).keys() == kinds.keys()


def test_the_printed_lens_board_measures_a_lens():
    (board,) = pages("ovni", "Lens board", dots=3)
    photos = board_photos(np.rot90(board).copy(), 8, (960, 540), 1.6)
    lens = lens_from([any_view(photo) for photo in photos])
    assert np.allclose(lens.bent((0.1, 0.15)), LENS.bent((0.1, 0.15)), atol=0.004)


def test_ships_carry_no_mark_that_tells_one_from_another():
    kit = kit_of(GAMES["ufo-farmer"])
    (ship,) = {drawing for kind, drawing in kit.stand_ins if kind == "ship"}
    assert all(np.ptp(np.hypot(*np.transpose(ring.points))) < 1e-6 for ring in ship)
    assert "ship" not in dict(kit.stickers)


@pytest.mark.parametrize("game", [game for game in GAMES.values() if kit_of(game).stand_ins])
def test_stand_ins_hold_every_kind_that_the_camera_needs(game):
    lessons = stand_in_lessons(kit_of(game), 1.35)
    taught = {label.kind for lesson in lessons for label in lesson.labels}
    assert taught >= set(game.eyes.kinds if game.eyes else ())


def test_the_printed_stand_ins_are_known_without_being_shown():
    kit = kit_of(GAMES["ufo-farmer"])
    table = on_the_table(pages("ufo-farmer", "Stand-in"))
    found = teach(stand_in_lessons(kit, 2.2)).find(table[150:930, 150:1300])
    assert Counter(piece.kind for piece in found) == Counter(kind for kind, _ in kit.stand_ins)
    assert sum(piece.sure for piece in found) >= 0.9 * len(found)

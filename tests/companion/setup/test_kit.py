"""The kit is rasterised as a printer would, laid on a table, and filmed."""

import json
from collections import Counter

import numpy as np
import pypdfium2 as pdfium
import pytest

from calibration.lens import any_view, lens_from
from calibration.plane import WHOLE, Plane
from calibration.tags import marked_by_tags
from calibration.zones import Zones
from companion.engine import art
from companion.engine.shapes import WHITE, Shape, oblong, placed
from companion.games.registry import GAMES
from companion.setup.kit.contents import kit_of
from companion.setup.kit.lessons import stand_in_lessons
from companion.setup.kit.sheets import tag
from tests.calibration.boards import LENS, board_photos
from tests.calibration.rig import filmed, top
from tests.companion.setup.printed import (
    FULL_HD,
    cards_read,
    close_up,
    cut_out,
    inked,
    marks,
    pages,
    ready_taught,
    strewn,
    under_a_warm_lamp,
)
from tests.photos import PHOTOS, needs_photos
from vision.pictures import read_photo, to_jpeg
from vision.pieces import storage
from vision.stickers import sticker_numbers, with_stickers
from vision.watcher import Watcher


def on_the_table(sheets):
    table = top(()).copy()
    for n, sheet in enumerate(sheets):
        left, (height, width) = 100 + n * 480, sheet.shape[:2]
        table[150 : 150 + height, left : left + width] = inked(sheet)
    return under_a_warm_lamp(table, size=FULL_HD)


@pytest.mark.slow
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


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_every_printed_sticker_is_read_as_its_kind(game):
    kinds, table = GAMES[game].camera_model.kinds, on_the_table(pages(game, "Stickers"))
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
    assert taught >= set(game.camera_model.kinds if game.camera_model else ())


@pytest.mark.slow
@pytest.mark.parametrize("game", ["ufo-farmer", "reflex-capture"])
def test_the_printed_stand_ins_are_known_without_being_shown(game):
    kinds, pictures = zip(*dict(cut_out(game)).items(), strict=True)
    picture, places = close_up(*strewn(pictures, seed=1))
    counts = marks(ready_taught(game).find(picture), kinds, places)
    assert (counts["right"], counts["wrong"]) == (len(places), 0)
    assert counts["sure"] >= 0.75 * len(places)


@pytest.mark.slow
def test_the_live_camera_reads_the_printed_cards():
    printed, read = cards_read(ready_taught("reflex-capture"), seed=1, every=3)
    assert read == printed


@pytest.mark.slow
def test_the_kit_saves_its_stand_ins_as_a_set(run, tmp_path, monkeypatch):
    pieces, files = ready_taught("ufo-farmer"), ("--out", tmp_path / "kit.pdf", "--pieces")
    monkeypatch.setattr("vision.pieces.piece_set.teach", lambda lessons: pieces)
    assert run("kit", "ufo-farmer", *files, tmp_path / "set").exit_code == 0
    assert storage.load(tmp_path / "set").kinds == sorted(GAMES["ufo-farmer"].camera_model.kinds)
    for game, name, cause in (
        ("ovni", "set", "no paper pieces"),
        ("ufo-farmer", "kit.pdf", "names"),
    ):
        assert cause in run("kit", game, *files, tmp_path / name).stderr


@pytest.mark.slow
def test_a_sticker_overrules_a_pieces_looks_in_a_photo_and_live(run, tmp_path):
    def stuck(looks, kind, at):
        sticker = Shape(oblong(0, 0, 22, 22), WHITE), *tag(sticker_numbers([kind])[kind], 16)
        return placed((*art.token(looks, 30), *sticker), at, 1, 35)

    pieces = ready_taught("ufo-farmer")
    first = stuck("cow", "sheep", (400, 200))
    tables = first, first + stuck("cow", "wolf", (500, 250))
    before, after = (filmed(table)[240:480, 560:900].copy() for table in tables)
    storage.save(pieces, tmp_path / "set")
    (tmp_path / "a.jpg").write_bytes(to_jpeg(after))
    found = json.loads(
        run("find", "--pieces", tmp_path / "set", tmp_path / "a.jpg", "--json").stdout
    )
    expected = [("sheep", True), ("wolf", True)]
    assert sorted((piece["kind"], piece["sure"]) for piece in found["pieces"]) == expected

    watcher = Watcher(Zones({"field": WHOLE}).stretched(340, 240), pieces)
    frames = enumerate([before, *[after] * 8])
    *_, seen = (seen for n, picture in frames for seen in watcher.see(picture, n / 10))
    assert sorted((token.kind, token.sure) for token in seen.tokens) == expected


@pytest.mark.slow
@needs_photos
def test_nothing_in_the_real_photos_passes_for_a_sticker():
    every_tag = dict.fromkeys(sticker_numbers(map(str, range(900))), 50)
    for path in sorted(PHOTOS.glob("c*/*.jpg")):
        picture = read_photo(path)
        assert not with_stickers([], picture, (0, 0, 9999, 9999), every_tag, lambda *_: True)

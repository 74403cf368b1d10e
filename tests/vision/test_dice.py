import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from companion.games.reflex_capture.rules.actions import NAMES
from companion.simulator.scene import Scene, Thing
from tests.benchmarks import footage
from tests.benchmarks.dice import measure
from tests.photos import PHOTOS, needs_photos
from tests.support import ROOT
from tests.vision import cards
from vision.dice.faces import read_faces
from vision.dice.printed import sorted_out
from vision.dice.reader import read_dice
from vision.dice_window import DiceWindow
from vision.sighting import SURE, Sighting, Token
from vision.spread import Spread
from vision.throws import DiceTray

MAT = {"dice": (100, 100, 500, 400)}


def table(*things, hand=None):
    return Scene(MAT, [Thing(*thing) for thing in things], hand).picture()


def test_every_face_of_a_white_and_a_black_die_in_a_rendered_scene(run, tmp_path):
    faces = [(colour, value) for colour in ("white", "black") for value in range(1, 7)]
    things = [(f"{c} {v}", (90 + 100 * n, 250), 15 * n) for n, (c, v) in enumerate(faces)]
    table(*things).save(tmp_path / "dice.png")
    dice = json.loads(run("dice", tmp_path / "dice.png", "--json").stdout)["dice"]
    dice.sort(key=lambda die: die["box"])
    assert [(die["colour"], die["value"], die["sure"]) for die in dice] == [
        (*face, True) for face in faces
    ]


def test_boxes_are_where_a_viewer_shows_a_photo_that_was_taken_sideways(run, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    table(("white 4", (900, 150))).rotate(90, expand=True).save(tmp_path / "a.jpg", exif=exif)
    ((x, y, w, h),) = (
        d["box"] for d in json.loads(run("dice", tmp_path / "a.jpg", "--json").stdout)["dice"]
    )
    assert x < 900 < x + w and y < 150 < y + h


def test_a_photo_that_is_not_one_costs_the_others_nothing(run, tmp_path):
    (tmp_path / "notes.jpg").write_text("not a photo")
    Image.new("RGB", (1, 1)).save(tmp_path / "dot.png")
    done = run("dice", tmp_path / "notes.jpg", tmp_path / "dot.png", "--json")
    assert (done.exit_code, json.loads(done.stdout)["dice"]) == (2, [])
    assert "notes.jpg: This is not a photo" in done.stderr


def test_only_dice_that_were_thrown_and_came_to_rest_in_the_zone_are_a_throw():
    old, new = (
        [("white 1", (200, 200)), ("black 2", (400, 300))],
        [("white 6", (300, 330)), ("black 2", (250, 160))],
    )
    hand = (0, 0), (300, 250)
    pictures = [
        *[table(*old), table(*old, hand=hand), table(*old)],  # a hand passes
        table(old[0], ("black 5", (350, 200))),  # one is knocked
        table(("white 3", (700, 200)), ("black 3", (800, 300))),  # outside the zone
        table(*new),
    ]
    tray, throws = DiceTray(tuple(Scene(MAT).zones()["dice"])), []
    for second, picture in enumerate(pictures):
        for part in (0, 0.1, 0.5, 0.9):
            throws.append(tray.see(np.asarray(picture)[..., ::-1], second + part))
    (throw,) = filter(None, throws)
    assert ({(d.colour, d.value) for d in throw.dice}, throw.rested) == (
        {("white", 6), ("black", 2)},
        5,
    )


def test_a_throw_is_seen_while_the_light_drifts():
    tray, throws = DiceTray(tuple(Scene(MAT).zones()["dice"])), []
    empty, thrown = table(), table(("white 6", (400, 350)), ("black 2", (200, 200)))
    for step in range(30):
        picture = np.asarray(thrown if step >= 20 else empty)[..., ::-1] * (1 - step / 70)
        throws.append(tray.see(picture.astype(np.uint8), step / 10))
    assert [sorted(die.value for die in throw.dice) for throw in throws if throw] == [[2, 6]]


def thrown_in(*pictures):
    """The values of each throw, when each picture lies still for two seconds."""
    tray = DiceTray(tuple(Scene(MAT).zones()["dice"]))
    throws = [
        tray.see(np.asarray(picture)[..., ::-1], 2 * number + part)
        for number, picture in enumerate(pictures)
        for part in (0, 0.1, 0.5, 1.5)
    ]
    return [sorted(die.value for die in throw.dice) for throw in throws if throw]


def test_a_spare_die_in_the_zone_is_no_part_of_a_throw():
    spare, pair = ("white 1", (160, 160)), (("white 6", (400, 350)), ("black 2", (300, 200)))
    assert thrown_in(table(spare), table(spare, *pair)) == [[2, 6]]


def test_a_throw_of_which_one_die_is_in_sight_is_told_and_then_told_whole():
    first, second = ("white 6", (400, 350)), ("black 2", (300, 200))
    pictures = table(), table(first), table(first, second), table(second), table()
    assert thrown_in(*pictures) == [[6], [2, 6]]


def test_two_things_like_dice_that_cannot_be_read_are_a_throw_but_not_when_they_leave():
    blank = table()
    for box, colour in ((200, 200, 236, 236), "white"), ((400, 300, 436, 336), "black"):
        blank.paste(colour, box)
    assert thrown_in(table(), blank, table()) == [[]]


def test_a_die_carries_its_odds_and_its_tint():
    picture = np.asarray(table(("white 6", (400, 200)), ("black 2", (200, 350))))[..., ::-1]
    white, black = read_dice(picture)
    assert (white.odds[0].kind, black.odds[0].kind) == ("white 6", "black 2")
    for die in white, black:
        assert None in [guess.kind for guess in die.odds]
        assert SURE <= die.odds[0].probability <= sum(g.probability for g in die.odds) <= 1
    assert white.tint[0] > 70 > 30 > black.tint[0]


def values(dice):
    return tuple(die.value for die in sorted(dice, key=lambda die: die.colour != "white"))


@pytest.mark.parametrize("seed", [100, 101, 102, 103])
def test_a_die_printed_on_a_card_is_not_a_die_and_one_thrown_onto_it_is(seed):
    picture, printed, thrown = cards.scene(seed)
    assert values(read_dice(picture)) == thrown
    _, found = sorted_out(picture, read_faces(picture))
    assert sorted(values(card.dice) for card in found) == sorted(printed)


def test_the_eyes_of_the_animals_on_tokens_and_cards_are_no_pips():
    tokens = [(name, (100 + 140 * n, 150)) for n, name in enumerate(NAMES)]
    faces = [(f"{name} card 2 4", (100 + 140 * n, 350), 20 * n) for n, name in enumerate(NAMES)]
    assert read_dice(np.asarray(table(*tokens, *faces))[50:450, :900, ::-1].copy()) == []


@pytest.mark.parametrize("check", [30, 70])
def test_the_checks_of_a_cloth_are_no_cards(check):
    picture, _, thrown = cards.scene(100, check)
    assert values(die for die in read_dice(picture) if die.sure) == thrown


def test_dice_stay_printed_while_a_hand_rests_on_their_card():
    card = "pig card 3 5", (300, 250)
    clear, covered = table(card), table(card, hand=((300, -100), (300, 190)))
    window = DiceWindow(tuple(Scene(MAT).zones()["dice"]))
    for step, picture in enumerate((covered, clear, covered, clear)):
        window.read_changes(np.asarray(picture)[..., ::-1])
        if step:  # its first look cannot tell
            assert (window.dice, [values(card.dice) for card in window.cards]) == ([], [(3, 5)])


def test_a_taught_card_is_read_though_a_hand_hides_its_edges():
    picture = np.asarray(table(("pig card 3 5", (300, 250)), hand=((300, -100), (300, 190))))
    zone, token = tuple(Scene(MAT).zones()["dice"]), Token(1, "pig card", "circle", 300, 250, 100)
    (face,) = Spread(zone).see(picture[..., ::-1], Sighting(0, 0, (token,)))
    assert (face.token, values(face.dice)) == (token, (3, 5))
    tray = DiceTray(zone)
    tray.see(picture[..., ::-1], 0)
    assert len(tray.lying) == 2
    tray.printed = face.dice
    assert not tray.lying


@pytest.mark.parametrize(
    ("kind", "y", "size"), [("pig", 280, 60), ("pig", 250, 60), ("pig card", 290, 95)]
)
def test_a_second_piece_that_is_found_on_a_card_is_not_a_second_card(kind, y, size):
    picture = np.asarray(table(("pig card 3 5", (300, 250))))[..., ::-1]
    card, part = (
        Token(1, "pig card", "circle", 300, 248, 100),
        Token(2, kind, "circle", 300, y, size),
    )
    for looks in ([(card, part)], [(part,), (card, part)], [(card,), (card, part)]):
        spread = Spread(tuple(Scene(MAT).zones()["dice"]))
        *_, faces = (spread.see(picture, Sighting(0, 0, tokens)) for tokens in looks)
        assert [(face.token.kind, values(face.dice)) for face in faces] == [("pig card", (3, 5))]


def test_reading_dice_leaves_no_trace_for_anyone_to_collect(tmp_path):
    table(("white 4", (900, 150))).save(tmp_path / "a.jpg")
    (home := tmp_path / "home").mkdir()
    plain = {k: v for k, v in os.environ.items() if not k.startswith(("XDG_", "ORT_"))}
    command = [sys.executable, "-m", "web", "dice", tmp_path / "a.jpg"]
    subprocess.run(command, cwd=ROOT, env=plain | {"HOME": str(home)}, check=True)
    assert list(home.iterdir()) == []


@pytest.mark.slow
@needs_photos
@pytest.mark.parametrize(
    ("source", "right", "wrong"),
    [("dice-bowl", 252, 1), ("dice-clutter", 64, 2), ("dice-mixed", 21, 2)],
)
def test_real_dice(source, right, wrong):
    counts = measure(PHOTOS / source)
    assert counts["right"] >= right and counts["wrong"] <= wrong
    assert counts["sure_right"] >= 0.85 * counts["right"] and counts["sure_wrong"] == 0


@pytest.mark.slow
@needs_photos
def test_real_black_dice_under_tinted_light():
    counts = measure(PHOTOS / "dice-black")
    assert (counts["right"], counts["wrong"]) == (31, 0) and counts["sure_right"] >= 22


@pytest.mark.slow
@needs_photos
def test_real_marbled_and_clear_dice_in_trays():
    counts = measure(PHOTOS / "dice-trays")
    assert counts["right"] >= 0.78 * counts["labels"]
    assert counts["sure_right"] >= counts["right"] / 2
    assert counts["sure_wrong"] <= 0.03 * (counts["sure_right"] + counts["sure_wrong"])


@pytest.mark.slow
@needs_photos
def test_each_real_throw_is_told_once_and_whole():
    assert footage.clips(PHOTOS / "clip-throws") == [True, True]

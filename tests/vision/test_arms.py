"""Telling an arm from light and from the table, on drawn boards and with no recogniser."""

import cv2
import numpy as np
import pytest
from msgspec.structs import replace

from vision.arms import Comparison
from vision.colours import like_its_peers, recoloured
from vision.motion import thumbnail
from vision.sighting import Token

SIDE, CELL = 480, 8
WOOD = (120, 160, 200)
SKINS = [(185, 200, 235), WOOD, (90, 125, 175), (45, 60, 95)]
REACHES = {"side": ((500, 300), (200, 220)), "corner": ((380, -10), (490, 70))}


def board():
    squares = (np.indices((SIDE, SIDE)) // 60).sum(0) % 2
    return (0.8 + 0.35 * squares)[..., None] * WOOD


def with_an_arm(picture, skin, reach, blur):
    arm = cv2.line(np.zeros((SIDE, SIDE), np.float32), *REACHES[reach], 1, 64)
    shadow = cv2.GaussianBlur(np.roll(arm, 30, 0), (0, 0), 14)[..., None]
    arm = cv2.GaussianBlur(arm, (0, 0), blur)[..., None]
    return picture * (1 - 0.35 * shadow) * (1 - arm) + arm * skin


def small(picture):
    return thumbnail(picture.clip(0, 255).astype(np.uint8), CELL)


def things(now, before):
    everywhere = np.ones((SIDE // CELL,) * 2, bool)
    return Comparison(small(now), small(before)).things(everywhere, ~everywhere, 30)


@pytest.mark.parametrize("blur", [1, 6])
@pytest.mark.parametrize("reach", REACHES)
@pytest.mark.parametrize("skin", SKINS)
def test_an_arm_of_any_colour_is_a_thing_when_it_comes_and_not_when_it_goes(skin, reach, blur):
    covered = with_an_arm(board(), skin, reach, blur)
    assert things(covered, board())
    assert not things(board(), covered)


@pytest.mark.parametrize("light", [(0.55, 0.55, 0.55), (0.7, 0.95, 1.25), (1.3, 1.0, 0.8)])
def test_a_shadow_or_a_coloured_lamp_is_no_thing(light):
    lit = cv2.line(np.zeros((SIDE, SIDE), np.float32), *REACHES["side"], 1, 160)
    lit = cv2.GaussianBlur(lit, (0, 0), 20)[..., None]
    assert not things(board() * (1 - lit + lit * light), board())


def test_a_white_balance_that_burns_out_the_light_squares_is_only_light():
    square = np.zeros((SIDE // CELL,) * 2, bool)
    square[8:15, 15:22] = True
    assert Comparison(small(board() * (0.8, 1.1, 1.3)), small(board())).only_light(square)
    covered = with_an_arm(board(), WOOD, "side", 1)
    assert not Comparison(small(covered), small(board())).only_light(
        np.roll(square, (22, 20), (0, 1))
    )


def laid(*colours):
    picture = board()
    for place, colour in enumerate(colours):
        cv2.circle(picture, (40 + 80 * place, 100), 24, colour, -1)
    return small(picture)


def token(place, kind, sure=True):
    return Token(place, kind, None, 40 + 80 * place, 100, 48, sure)


def test_another_colour_is_another_piece_and_a_shadow_is_not():
    red = laid((30, 30, 200))
    assert recoloured(token(0, "red"), laid((200, 60, 30)), red, CELL)
    assert not recoloured(token(0, "red"), red / 2, red, CELL)


@pytest.mark.parametrize(
    ("colour", "sure", "kind"),
    [
        ((200, 205, 210), False, "white"),
        ((200, 205, 210), True, "black"),
        ((95, 95, 95), False, "black"),
        ((30, 30, 220), False, "black"),
    ],
)
def test_only_a_doubtful_piece_that_is_just_like_another_kind_takes_it(colour, sure, kind):
    table = laid(*[(220, 220, 220)] * 2, *[(35, 35, 35)] * 2, colour)
    others = [token(place, name) for place, name in enumerate(["white"] * 2 + ["black"] * 2)]
    read = like_its_peers(token(4, "black", sure), others, table, CELL)
    assert replace(read, odds=()) == token(4, kind, sure)
    assert not read.odds or read.odds[0].kind == kind

import numpy as np
from pytest import approx

from vision.dice.comparison import Found, compared
from vision.dice.odds import COLOURS, Reading
from vision.dice.places import Place

BLACK, PURPLISH, RED = (0, 0.999, 0.001), (0, 0.3, 0.7), (0, 0.001, 0.999)


def found(x, size=40, present=0.999, colours=BLACK, tint=(20, 8, -6)):
    reading = Reading(present, np.eye(6)[0], np.array(colours))
    return Found(Place(0, x, 0, size, size), reading, tint)


def test_a_doubtful_die_is_likelier_beside_its_twin_and_less_likely_if_its_size_is_odd():
    twin, tiny = found(100, 45, 0.8), found(200, 15, 0.8)
    red, large = found(300, 45, 0.8, RED, (45, 60, 40)), found(400, 120)
    present = [die.reading.present for die in compared([found(0), twin, tiny, red, large])]
    assert present[1] > 0.9 and present[2] < 0.5 and present[3:] == approx([0.8, 0.999])
    assert [die.reading.present for die in compared([twin, tiny])] == [0.8, 0.8]


def test_dice_that_look_alike_share_a_colour_and_others_keep_theirs():
    tinted = found(100, colours=PURPLISH, tint=(24, 12, -12))
    dice = compared([found(0), tinted, found(200, colours=RED, tint=(45, 60, 40))])
    assert [COLOURS[die.reading.colours.argmax()] for die in dice] == ["black", "black", "other"]

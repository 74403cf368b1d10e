"""Throws from a camera that reads only the dice, built by hand."""

import pytest

from companion.captures.own_dice import OwnDice, named, paired
from companion.games.reflex_capture.rules.actions import Card, Draw, EndRound, Roll, SetRoll
from tests.companion.captures.race import Race
from vision.sighting import Die, Guess, Throw

IVORY, EBONY, PLUM = (90, 0, 5), (12, 0, 0), (20, 12, -8)
RED, BLUE, YELLOW = (45, 60, 40), (38, 20, -55), (85, -5, 80)


def die(colour, tint, value, rival=None):
    """With a rival value, it is read with doubt."""
    odds = [(value, 0.65), (rival, 0.34)] if rival else [(value, 0.995)]
    guesses = tuple(Guess(f"{colour} {n}", p) for n, p in odds)
    return Die(value, colour, (tint[0] * 10, 0, 30, 30), not rival, guesses, tint)


class Rolling(Race):
    def throw(self, *dice):
        self.wait(3)
        self.referee.camera_feed.relay.see(self.table, Throw(dice, self.clock()))
        self.wait(0.3)

    def next_round(self):
        self.table.act(EndRound())
        position = self.table.match.position
        self.table.act(Draw(position.farmer, Card("hen", position.round % 6 + 1, 2)))

    @property
    def roll(self):
        return self.table.match.position.dice


@pytest.fixture
def race(tmp_path):
    race = Rolling(folder=tmp_path)
    yield race
    race.referee.close()


@pytest.mark.parametrize(
    "dice",
    [
        (die("white", IVORY, 3), die("other", PLUM, 5)),
        (die("other", YELLOW, 3), die("black", EBONY, 5)),
        (die("other", BLUE, 5), die("other", YELLOW, 3)),
        (die("other", RED, 1), die("black", EBONY, 5), die("white", IVORY, 3)),
    ],
)
def test_the_lighter_die_plays_white_whatever_they_are_called(race, dice):
    race.throw(*dice)
    assert (race.roll, race.question) == ((3, 5), None)


def test_one_answer_tells_which_of_two_coloured_dice_plays_white_and_is_stored(race):
    race.throw(die("other", RED, 3), die("other", BLUE, 5))
    assert (race.roll, race.question) == (None, "Was that white 3, black 5?")
    race.answer("No: white 5, black 3")
    for red, blue in (1, 2), (6, 4):
        race.next_round()
        race.throw(die("other", RED, red), die("other", BLUE, blue))
        assert (race.roll, race.question) == ((blue, red), None)
        race.restart()


def test_lessons_of_the_first_format_still_teach(race):
    read = [0, 1, 0, 0, 0, 0, 0]
    white, black = ({"tint": tint, "read": read, "value": 1} for tint in (BLUE, RED))
    stored = {"format": 1, "lessons": [{"white": white, "black": black}]}
    race.referee.journal.set_setting("dice", stored)
    race.restart()
    race.throw(die("other", RED, 3), die("other", BLUE, 5))
    assert (race.roll, race.question) == ((5, 3), None)


def test_a_correction_teaches_too_and_one_that_was_undone_does_not(race):
    for undone, then in (True, (3, 5)), (False, (5, 3)):
        race.throw(die("other", YELLOW, 3), die("other", BLUE, 5))
        race.table.act(SetRoll(5, 3))
        race.undo(undone)
        race.next_round()
        race.throw(die("other", YELLOW, 3), die("other", BLUE, 5))
        assert race.roll == then
        race.next_round()


def test_answers_teach_a_face_that_is_read_with_doubt_and_no_other(race):
    doubtful = die("white", IVORY, 1), die("black", EBONY, 4, rival=6)
    asked = 0
    for _ in range(8):
        race.throw(*doubtful)
        if race.question:
            asked += 1
            race.answer("Yes" if "black 6" in race.question else "No: white 1, black 6")
        assert race.roll == (1, 6)
        race.next_round()
    assert 2 <= asked <= 5
    own = race.referee.camera_feed.relay.throws.own
    plain, strangers = die("black", EBONY, 4), die("other", BLUE, 4, rival=6)
    read = [named(paired((doubtful[0], dark), own), own)[1] for dark in (plain, strangers)]
    assert [(each.value, each.sure) for each in read] == [(4, True), (4, False)]


def test_a_roll_that_is_tapped_in_after_the_dice_moved_again_teaches_nothing(race):
    race.throw(die("white", IVORY, 1), die("black", EBONY, 4, rival=6))
    race.throw(die("white", IVORY, 2), die("black", EBONY, 2))
    race.table.act(Roll(2, 2))
    race.next_round()
    race.throw(die("white", IVORY, 2), die("black", EBONY, 2))
    assert race.referee.camera_feed.relay.throws.own == OwnDice()


def test_a_throw_with_one_die_unread_takes_one_tap(race):
    race.throw(die("black", EBONY, 5))
    assert race.question == "I see black 5. What does the white die show?"
    race.answer("2")
    assert race.roll == (2, 5)


@pytest.mark.parametrize(
    "dice",
    [
        (),
        (die("other", RED, 2),),
        (die("white", IVORY, 2), die("white", IVORY, 3)),
        (die("white", IVORY, 2), die("black", EBONY, 3), die("black", PLUM, 4)),
    ],
)
def test_a_throw_that_cannot_be_read_is_asked_about(race, dice):
    race.throw(*dice)
    assert race.roll is None and race.question


def test_a_whole_throw_takes_the_place_of_one_that_was_not_read(race):
    race.throw()
    race.throw(die("white", IVORY, 2), die("black", EBONY, 3))
    assert (race.roll, race.question) == ((2, 3), None)
    race.throw()  # hands scatter them
    assert race.question is None

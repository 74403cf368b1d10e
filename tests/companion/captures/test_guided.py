"""Races at Guide depth: who was first is judged, and no card or roll is entered."""

import pytest

from companion.play.table import Fouled
from companion.storage import records
from tests.companion.captures.race import Race
from tests.support import capture, draw

NEXT = {"do": "next"}


@pytest.fixture
def race():
    return Race(depth="guide")


def test_a_whole_game_on_phones_takes_one_tap_a_round(race):
    for number in range(24):
        first, second = ("red", "blue") if number % 2 else ("blue", "red")
        race.wait(3)
        race.touch(second, "hen")
        race.touch(first, "hen", at=race.now - 0.1)
        race.wait(0.6)
        assert race.held == {"hen": first}
        race.tap(NEXT)
    race.touch("red", "cow")
    race.wait(0.6)
    assert race.held == {} and "count your cards" in str(race.table.match.prompt.text)
    replayed, fouls = records.replay(race.table.record())
    assert (replayed.position, fouls) == (race.table.match.position, [])


@pytest.mark.parametrize(
    ("judge", "lines"),
    [
        ("grab-first", ["PAD 1 UP 2000", "BUZZ 2 3000", "BUZZ 1 23000"]),
        ("buzz-first", ["BUZZ 2 3000", "BUZZ 1 23000", "PAD 1 UP 40000"]),
    ],
)
def test_pads_and_buzzers_say_who_was_first(judge, lines):
    race = Race(judge, depth="guide")
    race.say(*lines)
    assert race.headlines == ["For the pig: blue was first, 20 ms before red"]


def test_buzzers_alone_give_the_order_and_ask_for_no_animal(race):
    race.say("BUZZ 3 1000", "BUZZ 1 9000")
    assert race.finish.claims == ("green", "red")
    assert [form.fixed for form in race.table.match.forms()] == [NEXT]


def test_a_dead_heat_may_be_settled_or_left_to_the_table(race):
    for _ in range(2):
        race.touch("red", "hen")
        race.touch("blue", "hen")
        race.wait(0.6)
        assert race.question == "Dead heat! Who gets the hen?"
        race.tap(NEXT)
        assert race.question is None
    race.undo()
    race.answer("blue")
    assert race.held == {"hen": "blue"}


def test_next_does_not_overtake_a_touch_and_an_undo_brings_its_round_back(race):
    race.touch("green", "cat")
    race.tap(NEXT)
    assert race.held == {}
    race.undo()
    assert race.held == {"cat": "green"}


def test_the_next_farmer_may_hold_their_buzzer_instead(race):
    race.say("HOLD 3 1000")
    assert race.table.match.step == 0
    race.say("HOLD 2 2000")
    assert race.table.match.prompt.players == ("blue",)


def test_pads_go_on_to_the_next_round_with_no_tap(race):
    race.say("PAD 1 UP 1000", "BUZZ 1 2000", then=2)
    race.say("PAD 1 DOWN 2000000", then=0.2)
    race.say("PAD 1 UP 2200000", "PAD 1 DOWN 2210000", then=3)  # it is only set straight
    assert (race.held, race.table.match.step) == ({"pig": "red"}, 0)
    race.say("PAD 1 UP 5200000", "BUZZ 3 5300000")
    assert (race.held, race.table.match.step) == ({"pig": "green"}, 1)


def test_each_roll_of_a_boards_dice_is_a_round_and_is_shown(race):
    race.say("DICE 3 1 1000", then=0.5)
    race.say("DICE 6 6 501000", then=4)  # knocked about
    assert (str(race.table.notice), race.table.match.step) == ("The roll was white 3, black 1", 0)
    race.say("DICE 2 5 4501000", "PAD 2 UP 4901000", "BUZZ 2 5001000")
    assert (race.held, race.table.match.step) == ({"cow": "blue"}, 1)
    assert race.table.entries[-1].reaction == pytest.approx(0.5)


def test_a_table_that_drops_to_guide_keeps_its_race_and_one_at_score_has_none():
    race = Race()
    race.say("DICE 3 1 1000", "PAD 1 UP 2000", "BUZZ 1 3000")
    race.tap({"do": "depth", "depth": "guide"})
    race.say("PAD 2 UP 9000", "BUZZ 2 10000")
    assert race.held == {"pig": "red", "cow": "blue"}
    with pytest.raises(Fouled, match=r"referee\.depth"):
        race.tap(draw("blue"))
    race.tap({"do": "depth", "depth": "score"})
    with pytest.raises(Fouled, match=r"referee\.depth"):
        race.tap(capture("green", "hen"))


def test_a_guided_race_outlasts_a_restart(tmp_path):
    race = Race(depth="guide", folder=tmp_path)
    race.tap(NEXT)
    race.touch("blue", "dog")
    race.restart("kill")
    race.wait(1)
    assert race.held == {"dog": "blue"}
    race.referee.close()

from itertools import permutations

import pytest

from companion.captures.feed import Awaited
from companion.captures.signals import Signal
from firmware_bridge.events import Stamp
from tests.companion.captures.race import Race
from tests.support import END, capture, draw, roll


def rolled(judge="grab-first"):
    race = Race(judge)
    race.say("DICE 3 1 1000")
    return race


@pytest.fixture
def race():
    return rolled()


@pytest.fixture
def house():
    return rolled("buzz-first")


@pytest.mark.parametrize("lines", [*permutations(["PAD 1 UP 2000", "BUZZ 2 3000", "BUZZ 1 3020"])])
def test_board_time_orders_events_and_20_microseconds_is_no_dead_heat(race, lines):
    for line in lines:
        race.say(line, then=0.024)
    race.wait(0.06)
    assert (race.held, race.question) == ({"pig": "blue"}, None)
    assert race.headlines == ["For the pig: blue was first, 0.02 ms before red"]


def test_the_clock_may_wrap_between_two_buzzes():
    race = Race()
    race.say("DICE 3 1 4294960000", "PAD 1 UP 4294967000", "BUZZ 1 5", "BUZZ 2 4294967290")
    assert race.held == {"pig": "blue"}


def test_nothing_before_the_roll_captures_anything():
    race = Race()
    race.say("PAD 1 UP 500", "BUZZ 1 600")
    race.say("DICE 3 1 1000", "PAD 2 UP 900", "BUZZ 2 2000")
    assert (race.held, race.table.call) == ({}, None)
    assert "before the roll" in str(race.table.notice)


def test_captures_made_before_the_roll_is_tapped_in_count_in_their_true_order():
    race = Race()
    race.say("PAD 1 UP 500", "BUZZ 1 700", "BUZZ 2 600", then=4)
    race.tap(roll(3, 1))
    assert race.held == {"pig": "blue"}


def test_captures_made_before_the_camera_reads_the_dice_count_but_false_starts_do_not():
    race = Race()
    race.say("PAD 2 UP 100000", "BUZZ 3 110000", then=0.8)
    rested = race.now - 0.2
    race.say("PAD 1 UP 900000", "BUZZ 2 910000", then=0.5)
    throw = Signal("dice", Stamp("camera", 0, rested, race.now), dice=(3, 1))
    race.referee.desk.hear(race.table, throw)
    race.wait(0.06)
    assert race.held == {"pig": "blue"}


def test_what_happens_between_rounds_is_not_carried_into_the_next(race):
    race.tap(END)
    race.say("PAD 1 UP 2000", "BUZZ 1 3000", "DICE 1 1 4000", then=0.06)
    race.tap(draw("blue"))
    race.tap(roll(3, 1))
    race.wait(1)
    assert (race.held, race.table.match.position.dice) == ({}, (3, 1))


def test_a_dead_heat_is_declared_and_settled_with_one_tap(race):
    race.say("PAD 1 UP 2000", "BUZZ 1 3000", "BUZZ 3 3000")
    assert (race.held, race.question) == ({}, "Dead heat! Who gets the pig?")
    race.say("PAD 2 UP 4000", "BUZZ 2 5000")
    race.answer("green")
    assert (race.held, race.question) == ({"pig": "green", "cow": "blue"}, None)


def test_a_tapped_capture_settles_the_question_too(race):
    race.say("PAD 1 UP 2000", "BUZZ 1 3000", "BUZZ 3 3000")
    race.tap(capture("red", "pig"))
    assert race.question is None


def test_a_lift_alone_or_a_buzz_alone_does_nothing(race):
    race.say("BUZZ 1 1500", "PAD 1 UP 2000", "PAD 1 DOWN 3000", "BUZZ 1 4000", then=5)
    assert (race.held, race.question, race.table.call) == ({}, None, None)


def test_putting_an_animal_back_does_not_undo_its_capture(race):
    race.say("PAD 1 UP 2000", "BUZZ 1 3000", "PAD 1 DOWN 4000")
    race.say("PAD 1 UP 5000", "BUZZ 2 6000")
    assert (race.held, race.table.call.foul.rule) == ({"pig": "red"}, "reflex-capture.already-held")


def test_a_dropped_animal_goes_to_whoever_buzzes_with_it(race):
    race.say("PAD 1 UP 2000", "PAD 1 DOWN 3000", "PAD 1 UP 4000", "BUZZ 2 5000")
    assert race.held == {"pig": "blue"}


def test_several_in_the_air_get_one_question_after_the_scramble(race):
    race.say("PAD 1 UP 2000", "PAD 2 UP 2100", "BUZZ 1 3000", "BUZZ 2 3100")
    assert race.question is None
    race.say("PAD 3 UP 4000", "BUZZ 3 5000", then=1)
    assert (race.held, len(race.table.questions)) == ({"hen": "green"}, 1)
    race.answer("blue has the pig, red the cow")
    assert race.held == {"hen": "green", "pig": "blue", "cow": "red"}


def test_a_scramble_of_three_is_one_question_too(race):
    race.say(*(f"PAD {n} UP 200{n}" for n in "123"), *(f"BUZZ {n} 300{n}" for n in "123"), then=1)
    race.answer("green", "red", "Nobody")
    assert (race.held, race.question) == ({"pig": "green", "cow": "red"}, None)


def test_two_hands_and_two_buzzes_need_no_question(race):
    race.say("PAD 1 UP 2000", "PAD 2 UP 2100", "BUZZ 1 3000", "BUZZ 1 90000", then=1)
    assert (race.held, race.question) == ({"pig": "red", "cow": "red"}, None)


def test_an_animal_knocked_over_and_stood_up_again_leaves_the_other_to_the_buzzer(race):
    race.say("PAD 1 UP 2000", "PAD 2 UP 2100", "BUZZ 1 3000", "PAD 2 DOWN 4000", then=1)
    assert (race.held, race.question) == ({"pig": "red"}, None)


@pytest.mark.parametrize(
    "lines",
    [
        ["PAD 3 UP 2000", "BUZZ 2 9000000"],
        ["PAD 1 UP 2000", "BUZZ 1 3000", "PAD 3 UP 4000", "PAD 1 DOWN 5000", "BUZZ 2 6000"],
    ],
    ids=["left lying", "perhaps on the wrong pad"],
)
def test_an_animal_out_of_place_costs_nobody_a_penalty_unasked(race, lines):
    race.say(*lines)
    assert "hen" not in race.held and "out of place" in race.question


def test_two_animals_on_each_others_pads_are_swapped_for_the_game(race):
    race.referee.boards.swap(race.table, "pig", "cow")
    race.referee.boards.swap(race.table, "cow", "hen")
    race.say("PAD 1 UP 2000", "BUZZ 1 3000", "PAD 2 UP 4000", "BUZZ 2 5000")
    assert race.held == {"hen": "red", "pig": "blue"}


def test_only_the_next_farmer_ends_the_round_by_holding(race):
    race.say("PAD 1 UP 2000", "BUZZ 3 251000", "HOLD 3 1751000")
    assert race.table.match.position.phase == "capture"
    race.say("BUZZ 2 2000000", "HOLD 2 3500000")
    assert race.table.match.result.scores["green"] == 1
    assert [entry.reaction for entry in race.table.entries if entry.reaction] == [0.25]


def test_the_next_draw_ends_the_round_without_overtaking_a_held_buzz(race):
    race.say("PAD 1 UP 2000", "BUZZ 3 3000", then=0)
    race.tap(draw("blue"))
    assert race.table.match.result.scores["green"] == 1
    race.table.undo()
    assert race.held == {"pig": "green"}


def test_a_chattering_buzzer_takes_no_animal_from_the_others(race):
    race.say(*(f"BUZZ 1 {2000 + 1000 * n}" for n in range(200)), "PAD 1 UP 100100", "BUZZ 2 150000")
    assert race.held == {"pig": "blue"}


def test_lost_events_make_a_verdict_unsure(race):
    race.say("TICK 1500 1", "PAD 1 UP 2000", "TICK 2500 3", "BUZZ 2 3000")
    assert race.held == {} and "lost" in race.question


def test_a_loss_that_shows_after_the_verdict_reopens_it(race):
    race.say("TICK 1500 1", "PAD 1 UP 2000", "BUZZ 2 3000")
    race.say("TICK 60000 4")
    race.answer("red")
    assert race.held == {"pig": "red"}


def test_a_reset_in_mid_round_keeps_the_round(race):
    race.wait(2)
    race.say("HELLO 1 board", "PAD 1 UP 10", "BUZZ 2 20")
    assert (race.held, race.question) == ({"pig": "blue"}, None)


def test_each_lift_goes_to_the_oldest_open_claim_and_a_player_has_one(house):
    house.say("BUZZ 2 2000", "BUZZ 2 2100", "BUZZ 1 2200", "PAD 1 UP 3000", "PAD 2 UP 4000")
    house.say("PAD 3 UP 5000", "BUZZ 3 6000")
    assert house.held == {"pig": "blue", "cow": "red"}


def test_equal_claims_are_a_dead_heat_and_the_loser_keeps_the_claim(house):
    house.say("BUZZ 1 2000", "BUZZ 2 2000", "BUZZ 3 2500", "PAD 1 UP 3000")
    assert house.held == {}
    house.answer("blue")
    house.say("PAD 2 UP 4000")
    assert house.held == {"pig": "blue", "cow": "red"}


@pytest.mark.parametrize("judge", ["grab-first", "buzz-first"])
def test_with_buzzers_alone_the_order_is_shown_and_the_animal_is_tapped(judge):
    race = rolled(judge)
    race.say("BUZZ 3 2000", "BUZZ 1 14000")
    assert race.finish.claims == ("green", "red")
    assert race.headlines == ["green was first, 12 ms before red"]
    race.tap(capture("green", "pig"))
    assert race.finish.claims == ("red",)


def test_pressing_seats_a_buzzer_and_lifting_names_a_pad_for_good(tmp_path):
    race = Race(folder=tmp_path)
    race.referee.boards.listen(Awaited("buzzer", 0, 2))
    race.say("BUZZ 5 10", "BUZZ 5 20", "BUZZ 1 30")
    race.referee.boards.listen(Awaited("pad", 0, 1))
    race.say("PAD 6 UP 40")
    race = Race(folder=tmp_path)
    race.say("DICE 1 1 1000", "PAD 6 UP 2000", "BUZZ 1 3000", "PAD 1 UP 4000", "BUZZ 5 5000")
    assert race.held == {"pig": "blue", "sheep": "red"}

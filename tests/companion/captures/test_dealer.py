"""The screen as the deck: what a deal journals, its countdown, and when its race opens."""

from collections import Counter

import pytest

from companion.captures import phones
from companion.captures.dealer import COUNTDOWN, RECAP, STILL, UNATTENDED
from companion.captures.signals import Signal
from companion.engine.actions import as_json
from companion.games.reflex_capture.rules.actions import Draw
from companion.games.reflex_capture.rules.box import whole_deck
from companion.play.table import Fouled
from companion.storage import records
from tests.companion.captures.race import Race
from tests.support import END, capture, draw, roll

DEAL, NEXT_CARD = {"do": "deal"}, {"do": "deal", "until": "draw"}


@pytest.fixture
def race():
    return Race(deck="screen")


def done(race):
    return [as_json(entry.action)["do"] for entry in race.table.entries]


def position(race):
    return race.table.match.position


def show_dice(race, at=None):
    """A screen, whose clock keeps the test's time, says when it drew them."""
    trip = (race.now - 0.002, race.clock() - 0.001, race.now)
    stamp = phones.stamp("tv", at or race.now, [trip], race.clock())
    race.referee.desk.hear(race.table, Signal("shown", stamp))


def right_animals(race):
    at = position(race)
    return sorted({card.animal for card in at.circle if card.activated_by(*at.dice)})


def test_a_deal_ends_the_round_pays_the_penalties_draws_and_rolls_and_one_undo_takes_it_back(race):
    for line in (draw("red", "pig", 1, 2), roll(1, 1), capture("red", "pig"), END):
        race.tap(line)
    for line in (draw("blue", "cow", 2, 3), roll(6, 6), capture("red", "hen"), DEAL):
        race.tap(line)
    dealt = [entry.action for entry in race.table.entries[-4:]]
    assert done(race)[-4:] == ["end-round", "forfeit", "draw", "roll"]
    assert (dealt[1].card.animal, dealt[2].player) == ("pig", "green")
    race.undo()
    assert race.held == {"hen": "red"}
    race.tap(DEAL)
    assert [entry.action for entry in race.table.entries[-4:]] == dealt


def test_a_whole_game_deals_each_card_once_and_its_record_reads_like_any_other():
    race = Race(players=("red", "blue"), deck="screen")
    race.tap(DEAL)
    while not race.table.match.over:
        guess = ["pig"] if position(race).round % 5 == 0 else []
        for number, animal in enumerate(right_animals(race) + guess):
            if animal not in race.held:
                race.tap(capture("blue" if number else "red", animal))
        race.tap(DEAL)
    drawn = [entry.action.card for entry in race.table.entries if isinstance(entry.action, Draw)]
    assert Counter(drawn[:24]) == whole_deck(position(race).options) and len({*drawn}) == 24
    replayed, fouls = records.replay(race.table.record())
    assert (replayed.result, fouls) == (race.table.match.result, []) and "deal" not in done(race)


def test_a_tie_break_is_dealt_from_the_cards_that_the_players_who_stayed_had_claimed(race):
    for player, animal, pips in (("red", "pig", 1), ("blue", "cow", 2), ("green", "hen", 3)):
        for line in (draw(player, animal, pips, pips + 1), roll(pips, 1), capture(player, animal)):
            race.tap(line)
        race.tap(END)
    race.tap({"do": "set-deck", "cards": 0})
    race.tap({"do": "leave", "player": "green"})
    for _ in range(3):
        race.tap(DEAL)
    assert done(race)[-2:] == ["end-round", "roll"]
    assert sorted(card.animal for card in position(race).circle) == ["cow", "pig"]


def test_a_table_with_the_boxs_cards_is_dealt_nothing():
    with pytest.raises(Fouled, match=r"reflex-capture\.deal"):
        Race().tap(DEAL)


def test_the_roll_does_not_exist_until_the_countdown_ends(race):
    race.tap(NEXT_CARD)
    for number in range(COUNTDOWN, 0, -1):
        assert (race.finish.countdown, done(race)) == (number, ["draw"])
        assert race.referee.desk.rule(race.table, race.clock()) == pytest.approx(race.now + 1)
        race.wait(1)
    assert (race.finish.countdown, done(race)) == (None, ["draw", "roll"])
    race.wait(60)
    assert done(race) == ["draw", "roll"]


def test_the_countdown_leaves_time_to_see_how_the_last_round_ended(race):
    for line in (draw("red", "pig", 1, 2), roll(1, 1), capture("red", "pig"), NEXT_CARD):
        race.tap(line)
    assert race.finish.countdown == COUNTDOWN + RECAP


def test_false_starts_and_reaction_times_go_by_when_the_first_screen_drew_the_dice(race):
    race.tap(NEXT_CARD)
    race.touch("green", "dog")
    race.wait(COUNTDOWN)
    rolled = race.now
    race.say("PAD 1 UP 1000", "BUZZ 1 2000", then=0.2)
    race.touch("red", "hen")
    race.wait(0.3)
    show_dice(race, rolled + 0.45)
    show_dice(race, rolled + 0.3)
    show_dice(race, rolled + 0.4)
    race.wait(0.2)
    race.touch("blue", "hen")
    assert race.held == {} and "before the roll" in str(race.table.notice)
    race.wait(1)
    assert race.held == {"hen": "blue"}
    assert race.table.entries[-1].reaction == pytest.approx(0.4)


def test_with_no_word_from_a_screen_in_time_the_race_opens_at_the_roll(race):
    race.tap(DEAL)
    race.wait(0.3)
    race.touch("red", "hen")
    race.wait(2)
    show_dice(race)  # a page that woke up late
    race.touch("blue", "cow", at=race.now - 0.1)
    race.wait(1)
    assert [entry.reaction for entry in race.table.entries[-2:]] == pytest.approx([0.3, 2.2])


def test_neither_a_boards_dice_nor_the_farmers_touch_rolls_for_the_screen(race):
    race.tap(NEXT_CARD)
    race.say("DICE 3 1 1000")
    race.touch("red")
    race.wait(1)
    assert done(race) == ["draw"] and not race.finish.opened
    assert race.referee.tables.sensors.camera is None


@pytest.mark.parametrize("stop", ["undo", "restart"])
def test_after_an_undo_or_a_restart_it_waits_for_a_tap_and_counts_down_again(stop, tmp_path):
    race = Race(folder=tmp_path, deck="screen", pace="auto")
    race.tap(NEXT_CARD)
    if stop == "undo":
        race.wait(COUNTDOWN)
        race.undo()
    else:
        race.restart("kill")
    race.wait(60)
    assert (race.finish.countdown, done(race)) == (None, ["draw"])
    race.tap(NEXT_CARD)
    assert (race.finish.countdown, done(race)) == (COUNTDOWN, ["draw"])
    race.wait(COUNTDOWN)
    assert done(race) == ["draw", "roll"]
    race.referee.close()


def test_the_next_farmer_may_deal_by_holding_their_buzzer(race):
    race.tap(DEAL)
    race.say("HOLD 2 1000", then=2)
    race.wait(COUNTDOWN + RECAP)
    assert done(race) == ["draw", "roll", "end-round", "draw", "roll"]


def test_by_itself_a_round_ends_once_hands_are_still_and_no_question_is_open():
    race = Race(deck="screen", pace="auto")
    race.tap(DEAL)
    race.wait(STILL - 0.1)
    race.touch("red", "hen")
    race.wait(0.2)  # the touch is still being held, in case of an earlier one
    assert race.held == {"hen": "red"}
    race.wait(STILL - 1)
    race.touch("red", "cow")
    race.touch("blue", "cow")
    race.wait(60)
    race.answer("blue")
    race.wait(STILL - 0.1)
    assert "end-round" not in done(race)
    race.wait(0.2)
    assert done(race)[-2:] == ["end-round", "draw"]


def test_by_itself_it_does_not_deal_the_game_away_to_an_empty_room():
    race = Race(deck="screen", pace="auto")
    race.tap(NEXT_CARD)
    for _ in range(40):
        race.wait(10)
    assert done(race) == ["draw", "roll", "end-round"] * UNATTENDED
    assert "the game waits" in str(race.table.notice)


def test_a_break_ends_the_round_so_that_a_player_can_leave():
    race = Race(deck="screen", pace="auto")
    race.tap(DEAL)
    race.tap({"do": "deal", "until": "break"})
    race.wait(60)
    race.tap({"do": "leave", "player": "blue"})
    race.tap(DEAL)
    assert race.table.entries[-2].action.player == "green"

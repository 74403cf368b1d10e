"""The screen says what was judged, and judges only what was meant."""

import pytest

from companion.captures import phones
from companion.captures.signals import Signal
from companion.play.table import Fouled
from tests.companion.captures.race import Race
from tests.support import END, capture, card, draw, roll

DROP = {"do": "drop", "player": "red", "animal": "pig"}
FORFEIT = {"do": "forfeit", "player": "red", "card": card()}


@pytest.fixture
def race():
    return Race()


def touches(race, *made):
    for player, animal in made:
        race.touch(player, animal)
        race.wait(0.05)
    race.wait(1)


def test_each_animals_race_is_named(race):
    race.tap(roll(3, 1))
    touches(race, ("red", "cow"), ("green", "pig"), ("blue", "pig"))
    assert race.headlines == [
        "For the cow: red was first",
        "For the pig: green was first, 50 ms before blue",
    ]


def test_a_buzz_that_counted_for_nothing_is_not_headlined(race):
    race.say("DICE 3 1 1000", "PAD 2 UP 1100", "PAD 2 DOWN 1200", "BUZZ 1 1500")
    race.say("PAD 1 UP 2000", "BUZZ 3 3000")
    assert race.headlines == ["For the pig: green was first"]


def test_a_buzz_for_another_animal_is_no_runner_up(race):
    race.say("DICE 3 1 1000", "PAD 2 UP 2000", "BUZZ 1 3000")
    race.say("PAD 3 UP 4000", "BUZZ 2 5000", "BUZZ 3 5000")
    assert race.headlines == [
        "For the hen: a dead heat between blue and green",
        "For the cow: red was first",
    ]


@pytest.mark.parametrize("judge", ["grab-first", "buzz-first"])
def test_with_buzzers_alone_a_dead_heat_is_asked_and_nobody_is_preselected(judge):
    race = Race(judge)
    race.say("DICE 3 1 1000", "BUZZ 1 2000", "BUZZ 3 2000", "BUZZ 2 9000", then=1)
    assert (race.question, race.finish.undisputed) == ("Dead heat! Who was first?", ())
    race.answer("green")
    assert (race.question, race.finish.undisputed) == (None, ("green", "red", "blue"))


def test_undoing_a_wrongly_tapped_animal_gives_its_claim_back(race):
    race.say("DICE 3 1 1000", "BUZZ 3 2000", "BUZZ 1 9000")
    race.tap(capture("green", "cow"))
    race.undo()
    race.wait(0)
    assert race.finish.claims == ("green", "red")


def test_rolled_opens_the_race_and_the_values_come_afterwards(race):
    touches(race, ("blue", "pig"), ("red", ""), ("green", "pig"))
    assert race.finish.opened
    race.wait(10)
    race.tap(roll(3, 1))
    assert (race.held, race.question) == ({"pig": "green"}, None)
    assert race.table.reactions() == {}, "a finger does not time the dice"


def test_without_rolled_a_touch_long_before_the_values_is_asked_about(race):
    touches(race, ("blue", "pig"))
    race.wait(3)
    touches(race, ("green", "cow"))
    race.tap(roll(3, 1))
    assert race.held == {"cow": "green"} and "blue may have been too early" in race.question


@pytest.mark.parametrize(
    ("early", "outcome"),
    [(0.9, ({}, "Dead heat! Who gets the pig?")), (40, ({"pig": "red"}, None))],
)
def test_a_stamp_that_is_implausibly_early_wins_no_race_by_itself(race, early, outcome):
    race.tap(roll(3, 1))
    race.wait(60)
    race.touch("red", "pig")
    race.wait(0.4)
    trips = [(race.now - 0.502, race.now - 0.501, race.now - 0.5)]
    stamp = phones.stamp("blue", race.now - 0.4 - early, trips, race.now)
    race.referee.desk.hear(race.table, Signal("pick", stamp, "blue", "pig"))
    race.wait(1)
    assert (race.held, race.question) == outcome


def test_a_touch_on_a_phone_cannot_be_dropped_but_an_animal_in_the_hand_can(race):
    race.tap(roll(6, 6))
    touches(race, ("red", "pig"))
    race.tap(capture("blue", "cow"))
    offered = race.referee.desk.offered(race.table, race.table.match.forms())
    assert [form.fixed["animal"] for form in offered if form.fixed["do"] == "drop"] == ["cow"]
    with pytest.raises(Fouled, match="touch-dropped"):
        race.tap(DROP)
    race.tap({"do": "overrule", "action": DROP})
    assert race.held == {"cow": "blue"}


@pytest.fixture
def owing(race):
    """Red has a card, and holds a wrong animal in an open round."""
    for line in (roll(3, 1), capture("red", "pig"), draw("blue", "hen", 1, 1), roll(6, 6)):
        race.tap(line)
    race.tap(capture("red", "dog"))
    return race


def test_the_next_card_waits_for_a_penalty_that_nobody_knew_of(owing):
    owing.tap(draw("green", "cat", 2, 2))
    assert (owing.table.call, owing.table.match.position.owed) == (None, {"red": 1})
    for _ in range(2):
        owing.tap(FORFEIT)
        position = owing.table.match.position
        assert (position.phase, position.circle[-1].animal) == ("roll", "cat")
        owing.undo()
    owing.undo()
    owing.tap(END)
    owing.tap(FORFEIT)
    assert owing.table.match.position.phase == "draw", "undoing the round's end took the card back"


def test_letting_an_early_draw_stand_cancels_no_penalty(owing):
    owing.tap(END)
    owing.tap({"do": "overrule", "action": draw("green", "cat", 2, 2)})
    owing.tap(roll(6, 6))
    owing.tap(END)
    assert owing.table.match.position.owed == {"red": 1}
    owing.tap({"do": "waive", "player": "red"})
    assert (owing.table.match.position.phase, owing.table.match.result.scores["red"]) == ("draw", 1)

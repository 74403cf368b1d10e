"""Playing with children: a head start on the grown-ups, and no times."""

import pytest

from basics.errors import BadInput
from companion.play import evening
from companion.storage import records
from tests.companion.captures.race import Race

CHILDREN = {"children": True, "head_starts": {"BLUE": 1, "green": 0.5}}


@pytest.fixture
def race():
    race = Race(**CHILDREN)
    race.say("DICE 3 1 1000", then=0.3)
    return race


@pytest.mark.parametrize(
    ("first", "later", "behind", "winner"),
    [
        ("red", "blue", 0.95, "blue"),
        ("red", "blue", 1.05, "red"),
        ("green", "blue", 0.45, "blue"),
        ("green", "blue", 0.55, "green"),
        ("red", "green", 0.55, "red"),
    ],
)
def test_a_touch_wins_if_it_is_later_by_less_than_its_head_start(
    race, first, later, behind, winner
):
    race.touch(first, "hen")
    race.wait(behind)
    race.touch(later, "hen")
    race.wait(2)
    assert (race.held, race.question) == ({"hen": winner}, None)
    assert race.headlines == [f"For the hen: {winner} was first"]


def test_false_starts_and_reaction_times_go_by_when_the_touch_was_made(race):
    race.touch("red", "pig", at=race.now - 0.5)
    race.touch("red", "hen")
    race.wait(2)
    assert race.held == {"hen": "red"}
    assert race.table.entries[-1].reaction == pytest.approx(0.3, abs=0.01)


def test_buzzers_alone_give_it_too(race):
    race.say("BUZZ 1 301000", then=0.4)
    race.say("BUZZ 2 701000", then=2)
    assert race.finish.claims == ("blue", "red")


def test_with_pads_the_animal_goes_to_whoever_has_it_in_their_hand():
    race = Race("buzz-first", **CHILDREN)
    race.say("DICE 3 1 1000", then=0.3)
    race.say("BUZZ 1 301000", then=0.2)
    race.say("BUZZ 2 501000", "PAD 1 UP 502000")
    assert race.held == {"pig": "red"}


def test_it_is_in_the_record_and_goes_on_to_a_rematch_without_a_child_who_left():
    race = Race(depth="guide", **CHILDREN)
    assert records.replay(race.table.record())[0].heat.head_starts == {"blue": 1, "green": 0.5}
    assert evening.evening(race.referee, race.table).gentle
    race.tap({"do": "leave", "player": "green"})
    race.tap({"do": "final", "players": {"red": {"cards": 2}}})
    again = evening.rematch(race.referee, race.table)
    assert again.match.heat.head_starts == {"blue": 1}


@pytest.mark.parametrize("head_starts", [{"pink": 1}, {"red": -1}, {"red": 60}, {"red": "soon"}])
def test_a_head_start_is_a_few_seconds_for_one_of_the_players(head_starts):
    with pytest.raises(BadInput):
        Race(head_starts=head_starts)

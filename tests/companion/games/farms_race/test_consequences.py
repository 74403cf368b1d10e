"""What the table is told to do after an action."""

from companion.storage import records
from tests.companion.games.farms_race.lands import attack, dice, do, land, move, settled
from tests.support import play


def came(match, *lines):
    """Of the last line."""
    match = play(match, *lines[:-1])
    action = records.parse_action(lines[-1], match)
    return [str(text) for text in match.consequences(action, play(match, lines[-1]))]


def test_a_combat_and_its_conquest():
    match = play(land(a1="red 3", b1="blue 1 barn"), *attack("a1", "b1", 3))
    assert came(match, dice(1, 1)) == [
        "Attackers left: 2 healthy and 1 injured. Defenders left: 1 injured."
    ]
    assert came(match, dice(2, 0)) == [
        "Left in b1 for red: 3 healthy.",
        "red conquers b1: take a VP token, and put turmoil there.",
        "blue loses the building in b1.",
        "blue is eliminated.",
    ]
    again = land(a1="red 1", b1="blue barn turmoil", c1="blue 1")
    assert "no VP" in came(again, move("a1", "b1", 1))[0]


def test_a_harvest_and_the_next_players_preparation():
    match = land(b1="red 1", c1="blue barn turmoil", d1="blue 1")
    roll = do("roll", "red", dice=["wood", "?"]), do("pick", "red", resource="wood")
    assert came(match, roll[0]) == []
    assert came(match, *roll) == ["red collects 2 wood.", "blue collects 2 wood."]
    assert came(match, *roll, do("end-turn", "red")) == [
        "blue gets a new herd in c1.",
        "Remove the turmoil from c1.",
    ]


def test_nukes():
    match = land(hands={"red": "brick plutonium weapons"}, a1="red 1", b1="blue 1 1", a2="?")
    build = do("build", "red", thing="nuke")
    assert came(match, build) == ["red takes the Nukiest Award."]
    assert came(match, build, do("nuke", "red", region="b1")) == ["Left in b1 for blue: 1 injured."]
    assert came(match, build, do("nuke", "red", region="a2")) == ["No herd or human is left in a2."]


def test_a_correction_has_the_same_consequences_but_conquers_nothing():
    match = land(a1="red 1", b1="blue 1")
    assert came(match, do("set-herds", "red", region="b1", healthy=1)) == [
        "red controls b1. That is no conquest.",
        "blue is eliminated.",
    ]
    counts = (do("count", "red", counter="conquests", by=by) for by in (10, -1))
    assert came(match, *counts) == ["The game is not over after all: play goes on."]


def test_a_scenarios_timer_and_new_herd():
    turns = [
        line
        for player in ("red", "blue")
        for line in (do("roll", player, dice=["weapons"] * 2), do("end-turn", player))
    ]
    assert came(settled("Fallout", ("red", "blue")), *turns) == [
        "Take a token off the timer.",
        "The neutral species gets a new herd in a3.",
        "red gets a new herd in e1.",
    ]

import pytest

from companion.games.farms_race.rules.pieces import COSTS
from tests.companion.games.farms_race.lands import (
    MAPS,
    PLAYERS,
    at,
    attack,
    awaited,
    dice,
    do,
    hand,
    move,
    passes,
    settled,
)
from tests.support import foul_of, play, start

TWO = PLAYERS[:2]


def herds(place, healthy, player=None):
    return do("set-herds", player, region=place, healthy=healthy)


def quiet_round(match):
    for player in TWO:
        match = play(match, do("roll", player, dice=["weapons", "plutonium"]))
        match = play(match, {"do": "overrule", "action": do("end-turn", player)})
    return match


def test_set_up_for_two():
    match = settled("Fence", TWO)
    assert (match.position.regions["b2"].humans, hand(match, "blue")) == (-1, "wood wood")
    assert settled("Fallout", TWO).position.regions["b3"].humans == 0
    empty = start("farms-race", TWO)
    assert foul_of(empty, do("map", map=MAPS["Clover"])) == "map"
    assert (
        foul_of(
            play(empty, do("map", map=MAPS["Fence"])),
            do("choose", "red", species="cow", mutation="flying"),
        )
        == "mutation"
    )


@pytest.mark.parametrize(("layout", "rounds", "neutral"), [("Fence", 8, 2), ("Fallout", 10, 3)])
def test_both_lose_when_the_timer_runs_out(layout, rounds, neutral):
    match = settled(layout, TWO)
    for _ in range(rounds):
        assert not match.over
        match = quiet_round(match)
    assert (match.over, match.result.winners) == (True, ())
    assert at(match, "b2" if layout == "Fence" else "a3")[1] == neutral


def test_the_straddling_armory_stands_until_both_its_regions_are_cleared():
    clear = [do("set-region", region=p, humans=0) for p in ("b2", "c2", "b1")]
    match = play(
        settled("Fence", TWO), *clear, herds("b1", 6, "red"), herds("c1", 0), herds("c3", 0)
    )
    match = play(match, *attack("b1", "b2", 6), dice(4, 0))
    assert (at(match, "b2"), match.position.built("", "armory"), match.result.scores["red"]) == (
        ("red", 5, 1),
        1,
        2,
    )
    match = play(match, herds("c2", 0), do("roll", "red", dice=["wood"] * 2))
    assert (match.position.built("", "armory"), match.over) == (0, False)
    assert play(match, do("end-turn", "red")).result.winners == ("red",)


def test_nobody_builds_under_the_neutral_armory_until_it_falls():
    clear = [do("set-region", region=p, humans=0) for p in ("b2", "c2", "b1")]
    cards = [do("set-hand", "red", resource=r, by=1) for r in COSTS["barn"]]
    match = play(settled("Fence", TWO), *clear, *cards, herds("b1", 6, "red"))
    match = play(match, *attack("b1", "b2", 6), dice(4, 0))
    barn = do("build", "red", thing="barn", region="b2")
    assert foul_of(match, barn) == "straddled"
    assert foul_of(match, do("set-region", region="b2", building="barn")) == "correct-first"
    assert foul_of(play(match, herds("c2", 0)), barn) is None


def test_players_get_no_vp_from_each_other_and_no_instant_win():
    match = play(
        settled("Fence", TWO), do("set-region", region="b1", humans=0), herds("b1", 1, "blue")
    )
    match = play(
        passes(passes(match, "red"), "blue"), do("count", "red", counter="conquests", by=9)
    )
    match = play(match, *attack("a1", "b1", 4), dice(2, 0))
    assert (match.result.scores["red"], match.over, match.position.regions["b1"].turmoil) == (
        10,
        False,
        False,
    )


def test_locks_open_in_turn_and_the_final_count_first_asks_for_hidden_spies():
    match = play(settled("Fallout", TWO), herds("b3", 0), herds("b3", 9, "red"), herds("a3", 0))
    locked = play(settled("Fallout", TWO), herds("b2", 3, "red"))
    assert foul_of(locked, move("b2", "b3", 1)) == "locked"
    assert foul_of(play(locked, herds("c3", 0), herds("b4", 0)), move("b2", "b3", 1)) is None
    match = play(
        passes(match, "red"), *(do("set-hand", "blue", resource=r, by=1) for r in ("wheat",))
    )
    match = play(
        passes(play(match, do("build", "blue", thing="spy")), "blue"),
        herds("a3", 0),
        move("b3", "a3", 1),
    )
    match = passes(match, "red")
    assert (awaited(match), match.over) == (("last-spies", "blue"), False)
    assert play(match, do("play", "blue", card="plumbing")).result.scores == {"red": 3, "blue": 2}

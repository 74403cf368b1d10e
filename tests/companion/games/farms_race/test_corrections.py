"""After a correction, wins, awards and control are worked out again."""

import pytest

from companion.storage import records
from tests.companion.games.farms_race.lands import (
    PLAYERS,
    at,
    attack,
    awaited,
    dice,
    do,
    hand,
    land,
    move,
    passes,
    settled,
)
from tests.support import foul_of, play

TWO = PLAYERS[:2]


def conquests(player, by):
    return do("count", player, counter="conquests", by=by)


def herds(place, player=None, healthy=0, injured=0):
    return do("set-herds", player, region=place, healthy=healthy, injured=injured)


def nukes(player, unspent, spent):
    return do("set-nukes", player, unspent=unspent, spent=spent)


def test_corrected_to_ten_wins_and_corrected_to_nine_plays_on():
    won = play(land(), conquests("green", 9))
    assert won.result.winners == ("green",)
    on = play(won, conquests("green", -1))
    assert (on.over, awaited(on)) == (False, ("turn", "red"))


def test_a_winner_whose_building_is_corrected_away_has_not_won():
    match = play(land(a1="red 1", b1="blue barn", c1="blue 1", a2="red barn"), conquests("red", 8))
    match = play(match, move("a1", "b1", 1))
    assert match.result.winners == ("red",)
    assert not play(match, do("set-region", region="a2", building="none")).over


def test_whoever_reached_ten_first_stays_the_winner_on_a_tie():
    match = play(land(), conquests("green", 9), conquests("red", 9))
    assert match.result.winners == ("green",)
    assert play(match, conquests("green", -1)).result.winners == ("red",)


def test_the_last_player_left_is_not_once_another_is_put_back():
    match = play(land(a1="red 1", c1="blue 1", e1="green 1"), herds("c1"), herds("e1"))
    assert match.result.winners == ("red",)
    assert not play(match, herds("e1", "green", 1)).over


def test_corrected_nukes_move_the_award_which_can_win_and_tell_spent_from_unspent():
    match = play(land(a1="red 1"), conquests("blue", 8), nukes("red", 1, 1), nukes("blue", 0, 2))
    assert (match.position.nukiest, match.over) == ("red", False)
    assert foul_of(play(match, nukes("red", 0, 2)), do("nuke", "red", region="b1")) == "no-nuke"
    assert play(match, nukes("red", 1, 0)).result.winners == ("blue",)
    assert play(match, do("set-nukiest", "blue")).result.winners == ("blue",)
    assert foul_of(match, do("set-nukiest", "green")) == "correct-first"


def test_corrected_herds_can_be_conquered():
    match = play(land(a1="red 3"), herds("b1", "blue", 0, 1), *attack("a1", "b1", 3), dice(1, 0))
    assert (match.result.scores["red"], match.position.regions["b1"].turmoil) == (1, True)


def test_a_correction_is_no_conquest_and_leads_to_none():
    match = play(land(a1="red 1", b1="blue 1", c1="blue 1"), herds("b1", "red", 1))
    match = play(match, move("b1", "b2", 1), move("a1", "b1", 1))
    assert (match.result.scores["red"], match.position.regions["b1"].turmoil) == (0, False)
    never_there = play(land(a1="red 1", b1="blue 1", c1="blue 1"), herds("b1"), move("a1", "b1", 1))
    assert never_there.result.scores["red"] == 0


def test_a_region_that_was_nuked_and_is_corrected_to_empty_is_still_conquered():
    match = play(land(a1="red 1", b1="blue 1", c1="blue 1"), nukes("red", 1, 0))
    match = play(match, do("nuke", "red", region="b1"), herds("b1"), move("a1", "b1", 1))
    assert match.result.breakdown["red"]["conquests"] == 1


def test_corrected_herds_take_the_place_of_humans_unless_they_are_adorable():
    match = land({"green": "adorable"}, c1="?")
    left = [play(match, herds("c1", p, 1)).position.regions["c1"].humans for p in ("red", "green")]
    assert left == [0, -1]


def test_turning_over_a_herd_that_has_moved_gives_it_no_second_move():
    match = play(land(a1="red 1"), move("a1", "b1", 1), herds("b1", "red", 0, 1))
    assert foul_of(match, move("b1", "c1", 0, 1)) == "acted"


@pytest.mark.parametrize(
    ("line", "first"),
    [
        (herds("b1", "red", 1), "Correct the building there first"),
        (herds("b1", "red"), "Name their owner"),
        (herds("d1", None, 1), "Only a scenario has a neutral species"),
        (herds("d1", "red", 12), "Take one off elsewhere first"),
        (do("set-region", region="a1", humans=2), "Only Adorable can share a1"),
        (do("set-region", region="d1", building="barn"), "Correct the herds there first"),
        (do("set-region", region="a1", building="both"), "two buildings"),
        (do("seen-region", "red", region="c1", healthy=1, humans=-1), "Only Adorable"),
        (do("set-mutation", "green", mutation="lucky"), "Only Adorable can share e1"),
        (do("set-mutation", "red", mutation="adorable"), "Correct theirs first"),
        (do("set-hand", "red", resource="wood", by=-1), "no such card"),
        (do("set-spies", "red", by=-1), "below 0"),
        (do("unplay", "red", card="thievery"), "has not been played"),
        (conquests("red", -1), "below 0"),
        (do("time-up"), "for two players"),
    ],
)
def test_an_impossible_correction_is_refused_with_what_to_correct_first(line, first):
    match = land({"green": "adorable"}, a1="red 1", b1="blue 1 barn", c1="?", e1="green 1 h2")
    foul = match.check(records.parse_action(line, match))
    assert first in str(foul.message) and not foul.may_stand


def test_a_card_is_put_back_only_if_the_phone_has_it():
    match = land(hands={"blue": "wood brick"}, options={"hands": "app", "stealing": "on"})
    match = play(match, do("roll", "red", dice=["weapons"] * 2))
    match = play(match, do("steal", "red", target="blue", taken=["wood"]))
    assert foul_of(match, do("set-hand", "blue", resource="wood", by=-1)) == "resources"
    match = play(match, do("set-hand", "blue", resource="brick", by=-1))
    assert (hand(match, "blue"), match.game.view(match.position, None).seats["blue"].cards) == (
        "",
        0,
    )


def test_spies_are_added_taken_away_and_given_back():
    thievery, plumbing = (
        do("play", "red", card="thievery", resource="wood"),
        do("play", "red", card="plumbing"),
    )
    match = play(land(), do("set-spies", "red", by=1))
    assert foul_of(match, thievery) is None
    assert play(match, do("set-spies", "red", by=-1)).position == land().position
    shown = play(match, plumbing)
    back = play(shown, do("unplay", "red", card="plumbing"))
    assert (shown.result.scores["red"], back.result.scores["red"]) == (2, 1)
    assert foul_of(back, plumbing) is None


def test_no_fifth_vp_spy_is_shown():
    match = play(land(spies={"red": "plumbing"}), do("count", "blue", counter="vp_spies", by=4))
    assert foul_of(match, do("play", "red", card="plumbing")) == "correct-first"


def test_a_corrected_terrain_produces_even_after_a_first_turn_is_played_again():
    match = play(settled("Clover"), do("set-terrain", region="B1", terrain="brick"))
    match = play(match, do("redo-turn", "red"), do("roll", "red", dice=["brick", "wheat"]))
    assert hand(match, "red") == "brick"


def test_a_corrected_mutation_outlasts_a_first_turn_that_is_played_again():
    match = play(settled("Clover"), do("set-mutation", "blue", mutation="zombie"))
    assert play(match, do("redo-turn", "red")).position.seats["blue"].mutation == "zombie"


def test_a_scenarios_end_is_judged_again():
    match = settled("Fallout", TWO)
    clear = herds("a3"), do("set-region", region="a3", building="none")
    won = passes(play(match, *clear), "red")
    assert won.result.winners == ("blue",)
    assert play(won, conquests("red", 1)).result.winners == ("red",)
    on = play(won, herds("a3", None, 2), do("set-region", region="a3", building="both"))
    assert (on.over, awaited(on)) == (False, ("turn", "blue"))


def test_a_correction_leaves_a_loss_on_time_a_loss():
    match = settled("Fence", TWO)
    assert play(match, do("time-up"), conquests("red", 1)).result.lost
    for player in TWO * 8:
        match = passes(match, player, ("weapons", "plutonium"))
    assert play(match, conquests("red", 1)).result.lost
    assert at(match, "b2")[0] == ""

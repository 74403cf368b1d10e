"""Combat, conquest and nukes: the book's examples and its FAQ."""

from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from companion.games.farms_race.rules.box import STAND_IN_DIE
from companion.games.farms_race.rules.odds import odds
from companion.games.farms_race.rules.sums import Side, hits, survivors
from tests.companion.games.farms_race.lands import at, attack, awaited, dice, do, land, move, passes
from tests.support import foul_of, play

NUKE = "brick plutonium weapons"


def nuked(match, player, place):
    return play(match, do("build", player, thing="nuke"), do("nuke", player, region=place))


def test_the_books_attack_on_humans_by_the_rule_text():
    match = play(land(b1="red 3", a1="?"), *attack("b1", "a1", 3), do("flip", humans=2), dice(1, 1))
    match = play(match, dice(1, 1), do("damage", "red", healthy=1, injured=2))
    assert (at(match, "a1"), match.result.scores["red"]) == (("red", 1, 2), 0)
    assert not match.position.regions["a1"].turmoil


def test_farmers_hit_humans_but_not_herds_and_a_retreat_leaves_the_humans_that_are_left():
    match = play(
        land(b1="red 2", a1="h3", c1="blue 1", b2="red 1"),
        *attack("b1", "a1", 2),
        dice(0, 0, farmers=2),
    )
    match = play(match, do("retreat", "red", to=["b1"]))
    assert (match.position.regions["a1"].humans, at(match, "b1")) == (1, ("red", 2, 0))
    assert at(play(match, *attack("b2", "c1", 1), dice(0, 0, farmers=1)), "c1") == ("blue", 1, 0)


def test_there_are_only_four_tokens_with_one_human():
    match = land(b2="red 5", **dict.fromkeys(("b1", "c1", "a2", "c2", "b3"), "?"))
    for place in ("b1", "c1", "a2", "c2"):
        match = play(match, *attack("b2", place, 1), do("flip", humans=1), dice(1, 0))
    assert foul_of(play(match, *attack("b2", "b3", 1)), do("flip", humans=1)) == "no-such-token"


def test_the_books_attack_on_a_player_and_turmoil():
    match = play(land(a1="red 2", b1="blue 1", c1="blue 3"), *attack("a1", "b1", 2), dice(0, 0))
    match = passes(play(match, do("retreat", "blue", to=["c1"])), "red")
    match = play(
        match, *attack("c1", "b1", 4, player="blue"), dice(0, 0), do("retreat", "red", to=["a1"])
    )
    assert (match.result.scores["red"], match.result.scores["blue"]) == (1, 0)
    match = passes(passes(match, "blue"), "green")
    assert match.position.regions["b1"].turmoil
    assert not passes(match, "red").position.regions["b1"].turmoil


def test_armories_add_damage_to_every_roll_on_both_sides_from_anywhere():
    match = land(a1="red 3", a5="red armory", a4="red armory", b1="blue 0 3", e1="blue armory")
    match = play(match, *attack("a1", "b1", 3), dice(0, 0))
    assert (at(match, "b1"), str(match.prompt.hint)[-3:]) == (("blue", 0, 1), " 1.")
    assert sum(herd.injured for herd in match.position.combat.herds) == 1


def test_when_both_sides_die_there_is_no_vp_and_no_second_try():
    match = play(
        land(a1="red 1 1", b1="blue 0 1", c1="blue 1"), *attack("a1", "b1", 0, 1), dice(1, 1)
    )
    assert (at(match, "b1"), match.result.scores["red"]) == ((None, 0, 0), 0)
    assert foul_of(match, move("a1", "b1", 1)) == "attacked-twice"


def test_attackers_retreat_to_where_they_came_from_and_no_more_than_came():
    match = play(
        land(a1="red 1", c1="red 2", b1="blue 2"), move("a1", "b1", 1), *attack("c1", "b1", 2)
    )
    assert foul_of(match, do("retreat", "red", to=["a1", "c1", "c1"])) == "early-retreat"
    match = play(match, dice(0, 0))
    assert foul_of(match, do("retreat", "red", to=["c1"])) == "retreat"
    assert at(play(match, do("retreat", "red", to=["a1", "c1", "c1"])), "c1") == ("red", 2, 0)
    assert foul_of(match, do("build", "red", thing="spy")) == "not-now"


@pytest.mark.parametrize(
    ("around", "mutation", "refuges"),
    [
        ({"c1": "blue 1", "a2": "?"}, None, ["c1"]),
        ({"c1": "green 1", "a2": "?"}, None, ["a1", "b2"]),
        ({"c1": "green 1", "a2": "?", "b2": "h1"}, None, ["a1"]),
        ({"a1": "red 3", "c1": "green 1", "a2": "?", "b2": "h1"}, None, []),
        ({"c1": "blue 1", "a2": "?"}, "adorable", ["c1", "a2"]),
    ],
)
def test_where_a_defender_may_retreat(around, mutation, refuges):
    match = play(
        land({"blue": mutation}, **{"a1": "red 2", "b1": "blue 2"} | around),
        *attack("a1", "b1", 2),
        dice(0, 0),
    )
    places = ("a1", "c1", "a2", "b2", "d1")
    assert [p for p in places if not foul_of(match, do("retreat", "blue", to=[p]))] == refuges


def test_attackers_cannot_go_back_to_where_a_defender_has_fled():
    match = land({"blue": "zombie"}, a1="red 2", b1="blue 0 2")
    match = play(match, *attack("a1", "b1", 2), dice(1, 0), do("save", "blue", region="a1"))
    assert (at(match, "a1"), awaited(match)) == (("blue", 0, 1), ("fight", "red"))
    assert foul_of(match, do("retreat", "red", to=["a1"])) == "retreat"


def test_conquest_destroys_buildings_and_the_last_player_left_wins():
    match = play(land(b1="red 2", a1="blue armory", c1="green barn"), move("b1", "a1", 1))
    assert match.result.scores == {"red": 1, "blue": 0, "green": 1}
    assert awaited(passes(match, "red")) == ("turn", "green")
    assert play(match, move("b1", "c1", 1)).result.winners == ("red",)


def test_easy_mode_caps_the_damage_of_three_herds_against_humans():
    match = land(options={"easy": "on"}, b1="red 3", a1="h3")
    assert at(play(match, *attack("b1", "a1", 3), dice(1, 3), dice(2, 2)), "a1") == ("red", 2, 1)


def test_easy_modes_one_damage_holds_when_the_table_just_says_who_is_left():
    match = play(land(options={"easy": "on"}, b1="red 3", a1="h3"), *attack("b1", "a1", 3))
    assert foul_of(match, do("outcome", attackers=[1, 2], humans=1)) == "easy-mode"
    match = play(match, do("outcome", attackers=[2, 1], humans=2))
    assert at(play(match, dice(2, 2)), "a1") == ("red", 2, 1)
    two = play(land(options={"easy": "on"}, b1="red 2", a1="h3"), *attack("b1", "a1", 2))
    assert foul_of(two, do("outcome", attackers=[0, 0], humans=3)) is None


def test_the_table_may_just_say_who_is_left():
    match = play(land(a1="red 3", b1="blue 1 1", c1="blue 1"), *attack("a1", "b1", 3))
    assert foul_of(match, do("outcome", attackers=[3, 1])) == "outcome"
    assert at(play(match, do("outcome", attackers=[1, 1])), "b1") == ("red", 1, 1)


@cache
def chance_by_every_throw(attackers, defenders, armories, most):
    """In fractions, die by die."""
    if not attackers.dice or not defenders.dice:
        return Fraction(bool(attackers.dice))
    ends = []
    for faces in product(STAND_IN_DIE, repeat=attackers.dice + defenders.dice):
        own, theirs = faces[: attackers.dice], faces[attackers.dice :]
        shots = own.count("gun"), own.count("farmer"), theirs.count("gun")
        taken, hit, dealt = hits(defenders, armories, *shots)
        left = survivors(attackers, min(taken, most))[0], survivors(hit, dealt)[0]
        if left != (attackers, defenders):
            ends.append(chance_by_every_throw(*left, armories, most - min(taken, most)))
    return sum(ends) / len(ends)


@pytest.mark.parametrize(
    ("attackers", "defenders", "armories", "easy"),
    [
        (Side(0, 1), Side(humans=1), (0, 0), False),
        (Side(2), Side(1, 0, 1), (0, 1), False),
        (Side(1, 1), Side(1, 1), (1, 0), False),
        (Side(1), Side(0, 1, 2), (2, 0), False),
        (Side(0, 3), Side(humans=1), (0, 2), True),
    ],
)
def test_the_odds_are_those_of_every_way_the_dice_can_fall(attackers, defenders, armories, easy):
    exact = chance_by_every_throw(attackers, defenders, armories, 1 if easy else 99)
    chance = odds(attackers, defenders, armories, STAND_IN_DIE, easy)
    assert chance == pytest.approx((exact, 1 - exact), abs=1e-12)


def test_face_down_humans_are_as_likely_as_their_tokens_and_only_a_certainty_is_100():
    def against(herds, humans, easy=False):
        return odds(Side(herds), Side(humans=humans), (0, 0), STAND_IN_DIE, easy)

    mean = (4 * against(2, 1).won + 16 * against(2, 2).won + 8 * against(2, 3).won) / 28
    assert against(2, -1).won == pytest.approx(mean)
    assert (against(12, 1).percent, against(3, -1, easy=True).percent) == (99, 100)
    assert odds(Side(0, 1), Side(2), (0, 1), STAND_IN_DIE).percent == 0


def test_a_nuke_hurts_every_unit_and_no_building_and_walking_in_conquers():
    match = land(hands={"red": f"{NUKE} " * 4}, b1="red 1", a1="blue 1 1 barn", c1="?", e1="blue 1")
    match = nuked(nuked(match, "red", "a1"), "red", "c1")
    assert (at(match, "a1"), match.position.regions["c1"].humans) == (("blue", 0, 1), 0)
    match = nuked(nuked(match, "red", "a1"), "red", "b2")
    assert match.position.regions["a1"].building == "barn"
    assert play(match, move("b1", "a1", 1)).result.breakdown["red"]["conquests"] == 1


def test_retaliation_chains_out_of_turn_even_from_a_region_that_was_wiped_out():
    hands = {"red": f"{NUKE} " * 2, "blue": NUKE, "green": NUKE}
    match = nuked(land(hands=hands, a1="red 2", b1="blue 0 1", e1="blue 1"), "red", "b1")
    assert foul_of(match, do("trade", "green", target="blue", give=["brick"])) == "retaliation"
    assert foul_of(match, do("build", "red", thing="nuke")) == "not-now"
    match = nuked(match, "blue", "a1")
    assert (awaited(match), at(match, "a1"), match.position.nukiest) == (
        ("retaliate", "red"),
        ("red", 0, 2),
        "red",
    )
    assert awaited(play(match, do("pass", "red"))) == ("turn", "red")


def test_the_nukiest_award_moves_only_when_surpassed_and_can_win_out_of_turn():
    match = land(hands={"red": NUKE, "blue": f"{NUKE} " * 2}, a1="red 2", b1="blue 2")
    match = nuked(play(match, do("count", "blue", counter="conquests", by=9)), "red", "b1")
    match = play(match, do("build", "blue", thing="nuke"))
    assert (match.position.nukiest, match.over) == ("red", False)
    assert play(match, do("build", "blue", thing="nuke")).result.winners == ("blue",)

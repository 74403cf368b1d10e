"""Set-up, the four phases, building and trading: the book's examples and its FAQ."""

import pytest

from basics.errors import BadInput
from companion.games.farms_race.rules.box import STAND_IN_MAPS
from companion.games.farms_race.rules.maps import Hex, Map, problems
from companion.games.registry import GAMES
from tests.companion.games.farms_race.lands import (
    MAPS,
    PLAYERS,
    at,
    attack,
    awaited,
    dice,
    do,
    hand,
    land,
    move,
    settled,
)
from tests.support import foul_of, play, start

BARN = "wheat wood brick plutonium"
ARMORY = "plutonium plutonium weapons weapons weapons"


@pytest.mark.parametrize(("random_map", "cards"), [("off", [0, 0, 1, 2]), ("on", [0, 0, 1, 3])])
def test_late_players_start_with_resources_and_the_first_with_a_third_herd(random_map, cards):
    match = settled("Haystack", (*PLAYERS, "pink"), random_map=random_map)
    assert [own.hand.size for own in match.position.seats.values()] == cards
    assert (at(match, "a1"), at(match, "a5")) == (("red", 3, 0), ("blue", 2, 0))
    assert sum(region.humans < 0 for region in match.position.regions.values()) == 19


def test_the_draft_refuses_what_is_taken_and_no_mutations_means_none():
    match = play(start("farms-race", PLAYERS), do("map", map=MAPS["Clover"]))
    match = play(
        match,
        do("choose", "red", species="cow", mutation="lucky"),
        do("settle", "red", region="B1"),
    )
    assert foul_of(match, do("choose", "blue", species="cow", mutation="zombie")) == "species"
    assert foul_of(match, do("choose", "blue", species="pig", mutation="lucky")) == "mutation"
    match = play(match, do("choose", "blue", species="pig", mutation="zombie"))
    assert foul_of(match, do("settle", "blue", region="b1")) == "start"


def test_the_no_mutations_variant():
    match = play(start("farms-race", PLAYERS, mutations="off"), do("map", map=MAPS["Clover"]))
    assert foul_of(match, do("choose", "red", species="cow", mutation="lucky")) == "mutation"
    assert foul_of(match, do("choose", "red", species="cow")) is None


def test_each_building_gives_one_herd_and_own_and_empty_regions_lose_their_turmoil():
    match = land(
        prepared=False, a1="red armory turmoil", b1="red barn", c1="turmoil", d1="blue 1 turmoil"
    )
    assert (at(match, "a1"), at(match, "b1")) == (("red", 1, 0), ("red", 1, 0))
    assert [p for p, region in match.position.regions.items() if region.turmoil] == ["d1"]


def test_the_last_herds_go_to_the_buildings_of_the_players_choice():
    match = land(prepared=False, a1="red barn", b1="red barn", c1="red 10 barn")
    match = play(match, do("settle", "red", region="a1"))
    assert foul_of(match, do("settle", "red", region="a1")) == "one-herd"
    assert awaited(play(match, do("settle", "red", region="b1"))) == ("turn", "red")


def test_a_herd_moves_or_heals_once_and_only_before_the_roll():
    match = play(land(a1="red 2 1"), move("a1", "b1", 1), do("heal", "red", region="a1"))
    assert foul_of(match, move("b1", "c1", 1)) == foul_of(match, move("a1", "b1", 2)) == "acted"
    assert foul_of(match, move("a1", "c1", 1)) == "not-adjacent"
    assert (
        foul_of(play(match, do("roll", "red", dice=["wood"] * 2)), move("a1", "b1", 1))
        == "after-roll"
    )


def test_building_needs_control_a_free_site_and_a_piece_and_an_upgrade_frees_a_barn():
    match = land(
        hands={"red": f"{BARN} {ARMORY}"}, a1="red barn", b1="red barn", c1="red barn", d1="red 1"
    )
    barn = do("build", "red", thing="barn")
    assert [foul_of(match, barn | {"region": p}) for p in ("e1", "a1", "d1")] == [
        "not-yours",
        "site",
        "piece-limit",
    ]
    assert foul_of(match, do("build", "red", thing="armory", region="d1")) == "site"
    match = play(
        match,
        do("build", "red", thing="armory", region="a1"),
        barn | {"region": "d1"},
        move("d1", "e1", 1),
    )
    assert (match.result.scores["red"], hand(match, "red"), at(match, "d1")) == (
        5,
        "",
        ("red", 0, 0),
    )


def test_the_books_resources_phase():
    match = land(
        c1="red 1",
        b1="red armory",
        d1="red 1 turmoil",
        b3="blue 1",
        d3="blue 1",
        e3="blue 1",
        c5="green barn",
    )
    match = play(match, do("roll", "red", dice=["brick", "?"]), do("pick", "red", resource="wood"))
    assert [hand(match, player) for player in PLAYERS] == [
        "wood wood brick",
        "wood brick brick",
        "brick",
    ]


@pytest.mark.parametrize("faces", [["wood", "wood"], ["?", "?"], ["?", "wood"]])
def test_a_resource_twice_gives_two_even_from_a_region_just_taken_and_none_from_one_left(faces):
    match = play(land(a1="red 1", c1="red 1"), move("a1", "b1", 1), do("roll", "red", dice=faces))
    match = play(match, do("pick", "red", resource="wood")) if "?" in faces else match
    assert hand(match, "red") == "wood wood"


def test_the_books_example_turn():
    match = land(
        prepared=False,
        hands={"red": f"{BARN} weapons weapons wheat brick plutonium"},
        b1="red 1",
        a1="red 0 1",
        b2="red 3 armory turmoil",
        a2="red 1",
        c3="?",
        c2="blue 1 1",
        d2="blue 1",
    )
    match = play(
        match, do("build", "red", thing="barn", region="b1"), do("heal", "red", region="a1")
    )
    match = play(match, *attack("b2", "c3", 4), do("flip", humans=2), dice(1, 0))
    match = play(
        match,
        do("roll", "red", dice=["weapons", "plutonium"]),
        do("count", "red", counter="nukes", by=1),
    )
    match = play(
        match,
        do("exchange", "red", give="weapons", get="wood"),
        do("build", "red", thing="barn", region="c3"),
    )
    match = play(match, do("nuke", "red", region="c2"), do("end-turn", "red"))
    assert (hand(match, "red"), hand(match, "blue")) == ("plutonium", "plutonium weapons")
    assert (at(match, "c3"), at(match, "c2")) == (("red", 4, 0), ("blue", 0, 1))


def test_seven_cards_at_the_end_of_ones_own_turn():
    match = land(hands={"red": "wood " * 8, "blue": "wood " * 9})
    assert foul_of(match, do("end-turn", "red")) == "no-roll"
    match = play(match, do("roll", "red", dice=["weapons"] * 2))
    assert foul_of(match, do("end-turn", "red")) == "hand-limit"
    match = play(match, do("discard", "red", resource="wood"))
    assert foul_of(match, do("discard", "red", resource="wood")) == "discard"
    assert awaited(play(match, do("end-turn", "red"))) == ("turn", "blue")


@pytest.mark.parametrize(("variant", "foul"), [("off", "own-turn"), ("on", None)])
def test_when_players_may_trade_and_give(variant, foul):
    match = land(
        hands=dict.fromkeys(PLAYERS, "wood wood wood"),
        options={"open_trading": variant},
        a1="red 1",
    )
    trade = do("trade", "blue", target="red", give=["wood"], get=["wood"])
    assert foul_of(match, trade) is None, "just before the turn starts"
    match = play(match, move("a1", "b1", 1))
    assert foul_of(match, trade) == foul
    assert (
        foul_of(match, trade | {"target": "green"}) is foul_of(match, trade | {"get": []}) is None
    )
    assert foul_of(match, do("exchange", "blue", give="wood", get="brick")) == "not-now"


def test_ten_vp_win_at_once():
    match = play(
        land(hands={"red": BARN}, a1="red 1"), do("count", "red", counter="conquests", by=9)
    )
    assert play(match, do("build", "red", thing="barn", region="a1")).result.winners == ("red",)


def test_a_first_turn_can_be_played_again_with_new_humans():
    match = settled("Clover")
    lost = play(match, *attack("b1", "c1", 1), do("flip", humans=3), dice(0, 3))
    assert "Careful" in str(play(match, move("b1", "c1", 2)).prompt.hint)
    assert play(lost, do("redo-turn", "red")) == match
    assert foul_of(land(), do("redo-turn", "red")) == "redo"


def test_playing_a_first_turn_again_is_the_hosts_choice_and_asks_first():
    lost = play(settled("Clover"), *attack("b1", "c1", 1), do("flip", humans=3), dice(0, 3))
    (form,) = (form for form in lost.forms("red") if form.fixed["do"] == "redo-turn")
    assert form.seats == () and "every trade, gift" in str(form.confirm)


def test_the_stand_in_maps_pass_the_checks_and_a_bad_copy_does_not():
    assert [list(problems(layout)) for layout in STAND_IN_MAPS] == [[]] * 5
    regions = {f"{column}1": Hex("wood", column in "af") for column in "abcdef"} | {
        "a2": Hex("wheat"),
        "i9": Hex("wheat"),
    }
    assert len(list(problems(Map("bad", regions)))) == 4


def score(scenario=None, **players):
    return GAMES["farms-race"].score({"players": players, "scenario": scenario})


def test_the_five_sources_of_vp_and_whether_ten_was_reached():
    red = {"barns": 2, "armories": 1, "conquests": 3, "nukiest": True, "vp_spies": 1}
    result = score(red=red, blue={})
    assert (result.scores["red"], result.winners, result.facts) == (
        9,
        ("red",),
        {"reached_10": False},
    )
    assert score(red=red | {"barns": 3}, blue={}).facts == {"reached_10": True}


@pytest.mark.parametrize(
    ("red", "blue"),
    [
        ({"barns": 4}, {}),
        ({"armories": 3}, {}),
        ({"nukiest": True},) * 2,
        ({"vp_spies": 3}, {"vp_spies": 2}),
    ],
)
def test_counts_beyond_the_box_are_refused(red, blue):
    with pytest.raises(BadInput):
        score(red=red, blue=blue)


def test_a_scenarios_own_endings():
    assert score("won", red={"conquests": 1}, blue={"barns": 1}).winners == ("red",)
    assert score("won", red={}, blue={}).winners == ("blue",)
    assert (
        score("lost", red={"barns": 3}, blue={}).over,
        score("lost", red={}, blue={}).winners,
    ) == (True, ())

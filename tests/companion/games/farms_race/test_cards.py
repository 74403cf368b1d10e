"""Each mutation and spy, and their crossings."""

import pytest
from msgspec.structs import replace

from companion.games.farms_race.rules.hands import Hand
from tests.companion.games.farms_race.lands import (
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
from tests.support import foul_of, play

NUKE = "brick plutonium weapons"
LAUNCH = do("build", "red", thing="nuke"), do("nuke", "red", region="b1")


def spy(card, player="red", **keys):
    return do("play", player, card=card, **keys)


def test_what_mutations_start_with():
    match = settled("Clover", mutations=("blue-blooded", "adorable", "insecure"))
    assert (at(match, "b1"), match.result.scores["red"]) == (("red", 4, 0), 2)
    assert (match.position.regions["b5"].humans, hand(match, "green")) == (-1, "wood plutonium")


def test_adorable_walks_in_among_humans_and_alone_may_peek():
    match = play(
        land({"red": "adorable"}, a1="red 1", b1="?"),
        move("a1", "b1", 1),
        do("peek", "red", region="b1", humans=3),
    )
    peeked = [
        match.game.view(match.position, seat).tiles[5].region.peeked
        for seat in ("red", "blue", None)
    ]
    assert peeked == [3, None, None]
    assert foul_of(land(b1="red 1 ?"), do("peek", "red", region="b1")) == "peek"


def test_adorables_humans_defend_take_the_farmers_and_fight_on_unarmed():
    match = land({"blue": "adorable"}, a1="red 4", b1="blue 1 ?", c1="blue armory")
    match = play(match, *attack("a1", "b1", 4), do("flip", humans=3))
    assert foul_of(match, dice(0, 4)) is None and foul_of(match, dice(0, 5)) == "dice"
    match = play(
        match,
        dice(1, 0, farmers=1),
        do("damage", "blue", injured=1, humans=2),
        do("retreat", "blue", to=["c1"]),
    )
    match = play(match, dice(2, 0))
    assert (at(match, "b1"), match.result.scores["red"]) == (("red", 3, 1), 1)


def test_deranged_pays_one_more_of_anything_and_never_the_usual_cost():
    match = land({"red": "deranged"}, {"red": "wheat wood brick"})
    assert foul_of(match, do("build", "red", thing="spy")) == "price"
    assert (
        hand(play(match, do("build", "red", thing="spy", pay=["wheat", "wood", "brick"])), "red")
        == ""
    )


def test_hyper_intelligent_pays_four_of_a_kind_and_trades_two_for_one():
    match = land({"red": "hyper-intelligent"}, {"red": "wood " * 6})
    match = play(
        match,
        do("build", "red", thing="armory", region="a5", pay=["wood"] * 4),
        do("exchange", "red", give="wood", get="brick"),
    )
    assert hand(match, "red") == "brick"


def test_flying_spreads_its_herds_before_anything_else_and_they_still_act():
    fly = do("fly", "red", source="a1", region="e1", healthy=1)
    match = play(land({"red": "flying"}, a1="red 2", e1="red 1"), fly, move("e1", "d1", 2))
    assert (at(match, "d1"), foul_of(match, fly)) == (("red", 2, 0), "mutation")
    assert foul_of(land({"red": "flying"}, a1="red 2"), fly) == "not-yours"


@pytest.mark.parametrize(
    ("faces", "nukes"), [(["wood", "wood"], True), (["?", "?"], True), (["wood", "?"], False)]
)
def test_insecure_must_nuke_on_doubles_and_gets_no_token(faces, nukes):
    match = play(land({"blue": "insecure"}, b1="blue 1", a1="h3"), do("roll", "red", dice=faces))
    match = play(match, do("pick", "red", resource="wood")) if "?" in faces else match
    assert (awaited(match) == ("free-nuke", "blue")) == nukes
    if nukes:
        assert foul_of(match, do("pass", "blue")) == "not-now"
        match = play(match, do("nuke", "blue", region="a1"))
        assert (match.position.regions["a1"].humans, match.position.nukiest) == (0, None)


def test_luckys_doubles_set_off_insecure_but_steal_nothing():
    match = land({"red": "lucky", "blue": "insecure"}, options={"stealing": "on"})
    assert foul_of(match, do("roll", "red", dice=["?", "wood"])) == "mutation"
    assert [
        task.kind for task in play(match, do("roll", "red", dice=["wood"] * 2)).position.tasks
    ] == ["free-nuke", "turn"]


def test_lucky_draws_for_the_question_marks_of_others():
    match = play(
        land({"blue": "lucky"}),
        do("roll", "red", dice=["?", "?"]),
        do("pick", "red", resource="weapons"),
    )
    assert hand(play(match, do("take", "blue", resource="wood")), "blue") == "wood wood"


def test_the_roller_says_whether_stealing_or_insecure_goes_first():
    match = land({"blue": "insecure"}, {"green": "wood brick"}, options={"stealing": "on"})
    match = play(match, do("roll", "red", dice=["weapons"] * 2))
    assert awaited(play(match, do("nuke-first", "red"))) == ("free-nuke", "blue")
    seats = play(match, do("steal", "red", target="green")).position.seats
    assert seats["red"].hand == seats["green"].hand == Hand((), 1)


def test_real_cards_are_a_foul_only_when_impossible_by_what_everyone_saw():
    hand_after_theft = Hand(("wood", "wood", "brick")).minus_unseen(1)
    assert hand_after_theft.may_hold(("wood", "brick")) and hand_after_theft.may_hold(
        ("wood", "wood")
    )
    assert not hand_after_theft.may_hold(("brick", "brick"))


@pytest.mark.parametrize("lines", [LAUNCH, [spy("pocket-nuke", region="b1")]])
def test_radioactive_takes_no_damage_from_either_nuke(lines):
    match = land(
        {"blue": "radioactive"}, {"red": NUKE}, {"red": "pocket-nuke"}, a1="red 1", b1="blue 0 1"
    )
    assert at(play(match, *lines), "b1") == ("blue", 0, 1)


@pytest.mark.parametrize(
    ("mutation", "card"), [("radioactive", "hacking"), ("regenerative", "field-hospital")]
)
def test_a_useless_spy_is_traded_for_another(mutation, card):
    assert (
        foul_of(land({"red": mutation}, spies={"red": "thievery"}), do("redraw", "red"))
        == "no-such-spy"
    )
    own = play(land({"red": mutation}, spies={"red": card}), do("redraw", "red")).position.seats[
        "red"
    ]
    assert (own.spies, own.new_spies) == ((), (None,))


def test_regenerative_heals_once_in_a_combat_and_at_its_end_if_it_has_not():
    match = play(land({"red": "regenerative"}, a1="red 0 2", b1="h2"), *attack("a1", "b1", 0, 2))
    assert at(play(match, dice(2, 0)), "b1") == ("red", 2, 0)
    match = play(match, do("regenerate", "red"), dice(1, 1))
    assert foul_of(match, do("regenerate", "red")) == "mutation"
    assert at(play(match, dice(1, 0)), "b1") == ("red", 1, 1)


def test_parasitic_harvests_each_neighbouring_opponents_region_once_and_not_humans():
    match = land({"red": "parasitic"}, c1="red 1", c2="red 1", b1="blue 1", d1="green 1", b2="?")
    assert hand(play(match, do("roll", "red", dice=["wood"] * 2)), "red") == "wood " * 3 + "wood"
    assert hand(play(match, do("roll", "red", dice=["weapons", "wheat"])), "red") == "weapons"


def test_zombie_retreats_its_fallen_while_the_rest_fight_on_but_not_from_a_nuke():
    match = play(
        land({"red": "zombie"}, a1="red 0 3", b1="h3"), *attack("a1", "b1", 0, 3), dice(1, 2)
    )
    assert foul_of(match, do("save", "red", region="c1")) == "retreat"
    match = play(match, do("save", "red", region="a1"), do("pass", "red"))
    assert (at(match, "a1"), len(match.position.combat.herds)) == (("red", 0, 1), 1)
    assert (
        at(
            play(
                land({"blue": "zombie"}, {"red": NUKE}, a1="red 1", b1="blue 0 1", c1="blue 1"),
                *LAUNCH,
            ),
            "b1",
        )[0]
        is None
    )


def test_blackmail_and_double_agent_go_by_vp_in_sight():
    hands, spies = (
        {"blue": "wood brick brick wheat", "green": "wood wood"},
        {"red": "blackmail double-agent", "green": "plumbing"},
    )
    match = land(hands=hands, spies=spies, a1="blue armory")
    assert foul_of(match, spy("blackmail", target="green")) == "not-richer"
    seized = play(
        match,
        spy("blackmail", target="blue"),
        do("seize", "red", cards=3, taken=["wood", "brick", "brick"]),
    )
    assert (hand(seized, "red"), hand(seized, "blue")) == ("wood brick brick", "wheat")
    assert [own.hand.size for own in play(match, spy("double-agent")).position.seats.values()] == [
        2,
        2,
        2,
    ]


def test_the_books_field_hospital():
    match = land(spies={"red": "field-hospital"}, a1="red 4", b1="blue 6", e1="red 0 1")
    match = play(match, *attack("a1", "b1", 4), dice(0, 6))
    assert foul_of(match, spy("field-hospital")) == "not-now"
    match = play(
        match,
        do("damage", "red", injured=2),
        spy("field-hospital"),
        do("retreat", "red", to=["a1"]),
    )
    assert (at(match, "a1"), at(match, "e1")) == (("red", 2, 0), ("red", 1, 0))


def test_field_hospital_follows_a_combats_last_roll_until_the_turn_goes_on():
    cards = dict.fromkeys(("blue", "green"), "field-hospital")
    match = land(spies=cards, a1="red 0 1", a2="red 1", b1="blue 2", e1="green 0 1")
    assert foul_of(match, spy("field-hospital", "blue")) == "not-now"
    match = play(match, *attack("a1", "b1", 0, 1), dice(1, 1))
    assert at(play(match, spy("field-hospital", "blue")), "b1") == ("blue", 2, 0)
    assert foul_of(match, spy("field-hospital", "green")) == "not-now"
    assert foul_of(play(match, move("a2", "a3", 1)), spy("field-hospital", "blue")) == "not-now"


def test_field_hospital_follows_a_retreat_and_a_nuke():
    match = land(
        spies={"blue": "field-hospital"},
        hands={"red": NUKE},
        a1="red 2",
        b1="blue 2",
        c1="blue 0 1",
    )
    fled = play(match, *attack("a1", "b1", 2), dice(1, 0), do("retreat", "blue", to=["c1"]))
    assert at(play(fled, spy("field-hospital", "blue")), "c1") == ("blue", 3, 0)
    nuked = play(match, *LAUNCH, do("pass", "blue"), spy("field-hospital", "blue"))
    assert (at(nuked, "b1"), at(nuked, "c1")) == (("blue", 0, 2), ("blue", 1, 0))


def test_field_hospital_heals_nuked_herds_only_once_they_have_moved():
    match = land(
        hands={"red": NUKE, "blue": NUKE}, spies={"red": "field-hospital"}, a1="red 2", b1="blue 2"
    )
    match = play(
        match,
        *LAUNCH,
        do("build", "blue", thing="nuke"),
        do("nuke", "blue", region="a1"),
        do("pass", "red"),
    )
    match = play(match, do("pass", "red"), move("a1", "a2", 0, 1), spy("field-hospital"))
    assert (at(match, "a1"), at(match, "a2")) == (("red", 0, 1), ("red", 1, 0))


@pytest.mark.parametrize("card", ["hacking", "thievery"])
def test_the_chance_to_hack_opens_on_any_spy_and_the_nuker_keeps_the_token(card):
    match = play(land(hands={"red": NUKE}, spies={"blue": card}, a1="red 1", b1="blue 1"), *LAUNCH)
    assert awaited(match) == ("hack", "blue")
    match = play(match, spy("hacking", "blue") if card == "hacking" else do("pass", "blue"))
    assert (at(match, "b1")[1], match.position.nukiest) == (card == "hacking", "red")


def test_a_pocket_nuke_deals_two_damage_and_can_answer_one():
    spies = {"red": "pocket-nuke pocket-nuke", "blue": "pocket-nuke"}
    match = play(
        land(spies=spies, a1="red 0 3", b1="blue 3", a2="?"),
        spy("pocket-nuke", region="a2"),
        do("flip", humans=3),
    )
    assert match.position.regions["a2"].humans == 1
    match = play(
        match, spy("pocket-nuke", region="b1"), do("pass", "blue"), do("damage", "blue", healthy=2)
    )
    match = play(match, spy("pocket-nuke", "blue", region="a1"))
    assert (at(match, "a1"), at(match, "b1"), match.position.nukiest) == (
        ("red", 0, 1),
        ("blue", 2, 0),
        None,
    )


def test_propaganda_asks_only_whose_hand_is_in_doubt_and_thievery_takes_three():
    match = land(hands={"blue": "wood"}, spies={"red": "propaganda thievery"})
    match = replace(
        match, position=match.position.with_player("green", hand=Hand((), 1), seen=Hand((), 1))
    )
    match = play(
        match,
        spy("propaganda", resource="wood"),
        do("hand-over", "green", gives=True),
        spy("thievery", resource="brick"),
    )
    assert hand(match, "red") == "wood wood brick brick brick"


def test_only_a_vp_spy_is_played_on_the_turn_it_was_bought_and_there_is_one_of_each():
    buy = do("build", "red", thing="spy")
    match = play(land(hands={"red": "wheat wood " * 2}, a1="red 1", b1="h1"), buy, buy)
    assert foul_of(match, spy("thievery", resource="wood")) == "new-spy"
    match = play(match, spy("domestication"))
    assert (match.result.scores["red"], match.position.regions["b1"].humans) == (1, 1)
    assert foul_of(match, spy("domestication")) == "no-such-spy"


def test_a_win_that_rests_on_a_hidden_spy_is_told_to_its_owner_alone():
    match = play(
        land(spies={"red": "plumbing"}),
        do("count", "red", counter="conquests", by=8),
        do("roll", "red", dice=["wood"] * 2),
    )
    views = [match.game.view(match.position, seat).own for seat in ("red", "blue", None)]
    assert (match.over, [view and view.would_win for view in views]) == (False, [True, False, None])
    assert play(match, spy("plumbing")).result.winners == ("red",)

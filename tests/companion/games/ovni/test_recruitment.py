import pytest

from companion.games.ovni.rules.contests import area_winner, turn_order
from companion.games.ovni.rules.recruiting import commands_left
from tests.companion.games.ovni.tables import FOUR, aliens, dealt, do, held, resolved, table
from tests.support import foul_of, play, start

THREE = FOUR[:3]
BOOK = {
    "red": {"aliens": aliens(2, 1, 0, 2)},
    "blue": {"aliens": aliens(2, 0, 1, 2)},
    "green": {"aliens": aliens(1, 2, 2, 0)},
    "yellow": {"aliens": aliens(2, 1, 2, 0)},
}
# Red and Blue win nothing; Green wins A and Yellow B.
TWO_LOSERS = (
    "green 3, red 5, blue 5, yellow 5",
    "yellow 6, red 2, blue 2, green 5",
    "red 3, blue 3, green 2, yellow 2",
    "red 4, green 4, yellow 4, blue 4",
)


def set_up(players, abilities=("other", "other"), **options):
    match = play(start("ovni", players, **options), {"do": "lay-out"})
    return play(match, *(do("abilities", player, cards=abilities) for player in players))


def command(player, area, value=None, **keys):
    return do("command", player, area=area, value=value, **keys)


@pytest.mark.parametrize(("players", "stock", "ufos"), [(FOUR, 20, 3), (THREE, 16, 4)])
def test_set_up_by_player_count(players, stock, ufos):
    match = set_up(players)
    assert set(match.position.stock.values()) == {stock}
    assert [held(match, p).on_board for p in players] == [ufos] * len(players)
    assert min(held(match, "blue").ufos) == 2


def test_the_dummy_starts_with_four_mapped_cities_and_an_alien_from_each_player():
    match = set_up(FOUR[:2])
    assert (held(match, "dummy").ufos, held(match, "dummy").mapped) == (
        dict.fromkeys((3, 6, 9, 12), 2),
        (3, 6, 9, 12),
    )
    match = play(
        match,
        do("aliens", "red", kinds=["pilot", "pilot"]),
        do("aliens", "blue", kinds=["builder", "builder"]),
        do("dummy-alien", "red", kind="builder"),
        do("dummy-alien", "blue", kind="builder"),
    )
    assert (held(match, "blue").platform, held(match, "dummy").platform) == (1, 0)
    assert match.position.phase == "deal"


def test_no_two_players_start_with_the_same_aliens():
    match = play(set_up(THREE), do("aliens", "red", kinds=["abductor", "military"]))
    assert foul_of(match, do("aliens", "blue", kinds=["military", "abductor"])) == "same-aliens"
    assert foul_of(match, do("aliens", "blue", kinds=[*aliens(1, 1, 1)])) == "starting-aliens"


def test_abilities_at_the_start():
    match = set_up(THREE, ("three-aliens", "starting-ufo"))
    assert held(match, "red").platform == 1
    assert (
        foul_of(match, do("aliens", "red", kinds=["pilot", "pilot", "builder"]))
        == "starting-aliens"
    )
    assert foul_of(match, do("aliens", "red", kinds=[*aliens(1, 1, 1)])) is None


def test_the_force_field_is_not_for_two():
    match = play(start("ovni"), {"do": "lay-out"})
    assert foul_of(match, do("abilities", "red", cards=["force-field", "other"])) == "force-field"


def test_the_books_two_turn_orders():
    position = table(**BOOK).position
    assert position.round.order == ("blue", "red", "green", "yellow")
    assert turn_order("actions", position.own) == ("yellow", "red", "blue", "green")


def test_level_players_go_by_distance_farthest_to_recruit_and_nearest_to_act():
    position = table().position
    assert position.round.order == FOUR[::-1]
    assert turn_order("actions", position.own, position.planet_pairs) == FOUR


@pytest.mark.parametrize("known", [False, True])
def test_the_referee_asks_for_distances_only_if_the_box_data_lacks_them(known):
    box = {"planets": ["luxor", "eris", "magnon", "antaris"]} if known else {}
    match = play(start("ovni", THREE, box=box), {"do": "lay-out"})
    for player, planet in zip(THREE, ("eris", "luxor", "magnon"), strict=True):
        match = play(match, do("abilities", player, cards=["other"] * 2, planet=planet))
    for player in THREE:
        match = play(match, {"do": "overrule", "action": do("aliens", player, kinds=["pilot"] * 2)})
    if not known:
        match = play(match, do("nearer", "blue", than="red"), do("nearer", "red", than="green"))
    assert match.position.round.order == ("green", "red", "blue")


@pytest.mark.parametrize(
    ("tokens", "winner"),
    [
        ([("green", 3), ("red", 5), ("blue", 5), ("yellow", 5)], "green"),
        ([("yellow", 3), ("blue", 2), ("blue", 5), ("yellow", 4)], "yellow"),
        ([("red", 2), ("green", 3), ("yellow", 2), ("red", 3)], None),
        ([("red", 4), ("green", 4), ("blue", 6), ("green", 2)], "blue"),
        ([("red", 4), ("blue", 2), ("green", 5), ("blue", 3)], "blue"),
    ],
    ids=["area A", "area B", "area C", "area D", "a tie without the opener"],
)
def test_who_wins_an_area(tokens, winner):
    assert area_winner(tokens) == winner


def test_tokens_lie_down_and_up_in_turn_and_four_fill_an_area():
    match = play(dealt(table(**BOOK)), command("blue", "A"))
    assert foul_of(match, command("red", "a")) == foul_of(match, command("red", "b", 5)) == "face"
    assert foul_of(match, command("green", "b")) == "turn"
    match = play(match, command("red", "a", 5), command("green", "a"), command("yellow", "a", 5))
    assert foul_of(match, command("blue", "a")) == "area-full"
    assert foul_of(play(match, command("blue", "b")), command("red", "b", 5)) == "token-twice"


def placed(match, turns):
    return play(match, *(command(*turn.split()) for turn in turns.split(", ")))


def test_no_three_of_a_colour_in_a_row():
    match = placed(dealt(table(THREE)), "green a, blue b, red c, green a 2, blue c 2, red b 2")
    assert foul_of(match, command("green", "a")) == "three-in-a-row"
    assert foul_of(match, command("green", "d")) == "area"


def test_the_ban_on_three_in_a_row_yields_to_the_ban_on_passing():
    match = placed(dealt(table(THREE)), "green a, blue c, red a 2, green a, blue a 2, red c 3")
    match = placed(match, "green b, blue b 3, red c, green b, blue b 4")
    assert foul_of(match, command("red", "c", 4)) is None


@pytest.mark.parametrize(
    ("abilities", "left"), [((), [2, 3, 4, 5]), (("second-six",), [2, 3, 4, 5, 6])]
)
def test_the_six_is_played_once_or_twice_with_the_ability(abilities, left):
    position = resolved(dealt(table(abilities={"yellow": abilities})), *TWO_LOSERS).position
    assert commands_left(position.in_round(areas=()), "yellow") == left


def test_a_single_win_gives_the_card_and_a_new_pair_of_builders_a_ufo():
    cards = ["builder", "builder", "pilot"], ["builder"] * 3, ["pilot"] * 3, ["abductor"] * 3
    match = resolved(
        dealt(table(yellow={"aliens": aliens(0, 0, 1), "platform": 1}), *cards), *TWO_LOSERS
    )
    assert (held(match, "green").aliens, held(match, "green").platform) == (aliens(1, 0, 2), 1)
    assert held(match, "yellow").platform == 2, "the second pair found the platform full"


def test_several_wins_give_three_aliens_picked_at_the_first_and_the_stock_goes_in_letter_order():
    areas = (
        "red 6, blue 2, green 2, blue 3",
        "blue 6, red 2, green 5, green 3",
        "red 5, blue 4, green 4, red 3",
    )
    cards = ["pilot", "pilot", "builder"], ["pilot"] * 3, ["military", "pilot", "abductor"]
    match = resolved(dealt(table(THREE, blue={"aliens": aliens(12)}), *cards), *areas)
    assert (match.position.round.winners, held(match, "green").aliens) == (
        ("red", "green", "red"),
        {},
    )
    assert (
        foul_of(match, do("recruit", "red", kinds=["builder"] * 2 + ["pilot"]))
        == "not-on-the-cards"
    )
    match = play(match, do("recruit", "red", kinds=["pilot"] * 3))
    assert (held(match, "red").aliens, held(match, "green").aliens) == (aliens(3), aliens(1))
    assert foul_of(match, do("energy", "blue", bonus=1, kind="pilot")) == "stock"


def test_the_books_energy_cards():
    match = resolved(
        dealt(table(red={"aliens": aliens(0, 0, 1, 3)}, blue={"aliens": aliens(5, 2, 0, 3)})),
        *TWO_LOSERS,
    )
    assert match.position.queue == ("red", "blue")
    assert foul_of(match, do("energy", "red", bonus=2, kind="pilot")) == "energy"
    match = play(match, do("energy", "red", bonus=1, kind="builder"), do("energy", "blue", bonus=2))
    assert held(match, "red").platform == 1
    assert str(match.prompt.hint) == (
        "You may use 3 more kinds of alien. You have 5 moves, 1 abduction and 1 attack."
    )
    assert foul_of(match, do("capture", "blue", target="red", kind="builder")) == "force-field"


def test_the_dummys_tokens_follow_each_players_first_two():
    match = play(dealt(table(FOUR[:2])), command("blue", "a"))
    assert (foul_of(match, command("blue", "b")), match.prompt.players) == ("dummy", ("blue",))
    match = play(match, command("blue", "b", dummy=True), command("red", "c"))
    assert (match.position.queue[0], match.prompt.players) == ("dummy", ("red",))


def test_the_dummy_takes_its_first_area_or_else_the_first_bonus():
    cards = ["pilot"] * 3, ["builder"] * 3, ["military"] * 3
    match = dealt(table(FOUR[:2]), *cards)
    wins = resolved(
        match,
        "dummy 6, red 2, blue 2, red 3",
        "red 5, blue 3, dummy 3, blue 4",
        "dummy 5, red 4, blue 6, dummy 2",
    )
    assert held(wins, "dummy").aliens == aliens(3)
    match = resolved(
        match,
        "dummy 2, red 6, blue 2, red 3",
        "dummy 3, blue 3, red 4, blue 6",
        "dummy 4, blue 4, dummy 5, red 5",
    )
    match = play(match, do("dummy-alien", "blue", kind="military"))
    assert (held(match, "dummy").aliens, match.position.round.shielded) == (
        aliens(0, 0, 0, 1),
        {"dummy"},
    )
    assert "dummy" not in match.position.queue


def test_a_known_deck_deals_each_card_once_until_it_is_shuffled():
    deck = [["pilot"] * 3, *[["builder"] * 3] * 15]
    match = dealt(table(box={"alien_cards": deck}), ["pilot"] * 3)
    assert foul_of(match, {"do": "deal", "card": ["pilot"] * 3}) == "no-such-card"
    partly = dealt(table(box={"alien_cards": deck[:9]}), ["pilot"] * 3)
    assert foul_of(partly, {"do": "deal", "card": ["pilot"] * 3}) is None


@pytest.mark.parametrize(
    "correction",
    [
        {"do": "recount", "colour": "red", "was": "pilot", "kind": "military"},
        {"do": "count", "colour": "red", "counter": "aliens.military", "by": 1},
    ],
)
def test_the_order_that_is_still_to_come_follows_a_corrected_alien(correction):
    held = {"red": {"aliens": aliens(1, 2)}, "blue": {"aliens": aliens(0, 1, 0, 1)}}
    match = dealt(table(("red", "blue", "green"), green={"aliens": aliens(0, 0, 0, 2)}, **held))
    match = play(match, do("command", "green", area="a"))
    assert match.position.queue[:3] == ("blue", "red", "green")
    assert play(match, correction).position.queue[:3] == ("red", "blue", "green")

"""A player leaves UFO Farmer or the capture game between rounds, and the rest play on."""

import random

import pytest

from companion.storage import records
from tests.companion.engine.forms import filled
from tests.support import END, capture, draw, foul_of, play, roll, start

THREE, FOUR = ("ann", "bo", "cy"), ("ann", "bo", "cy", "di")
NEXT, GUIDE = {"do": "next"}, {"do": "depth", "depth": "guide"}


def leave(player):
    return {"do": "leave", "player": player}


def cards(**counts):
    return [{"do": "set-cards", "player": name, "cards": n} for name, n in counts.items()]


def deck(n):
    return {"do": "set-deck", "cards": n}


def ufo_turn(player, animal):
    return (
        {"do": "reveal", "player": player, "animals": [animal] * 3, "unwatched": True},
        {"do": "keep", "player": player, "animals": [animal] * 2},
    )


def ufo_round():
    turns = zip(THREE, ("cow", "horse", "sheep"), strict=True)
    return [line for turn in turns for line in ufo_turn(*turn)]


def test_a_ufo_farmer_keeps_their_score_and_takes_their_ships():
    match = play(start("ufo-farmer", THREE), *ufo_round(), leave("bo"))
    assert match.result.scores["bo"] == 2
    assert (match.position.ships_each, match.position.fleet) == (3, 6)
    assert match.prompt.players == ("cy",), "the starting marker passes on"
    match = play(match, *ufo_turn("cy", "cow"), *ufo_turn("ann", "horse"))
    assert (match.position.round, match.prompt.players) == (3, ("ann",))
    assert foul_of(match, {"do": "cover", "player": "bo", "ship": 1}) == "left"


def test_the_end_test_counts_the_ships_still_in_play():
    bases = [
        {"do": "set-base", "player": "bo", "animal": animal, "count": n}
        for animal, n in (("rabbit", 10), ("sheep", 10), ("cow", 5), ("horse", 5))
    ]
    match = play(start("ufo-farmer", THREE), *bases, leave("bo"))
    match = play(match, *ufo_turn("ann", "cow"), *ufo_turn("cy", "horse"))
    assert match.position.table.total() == 8 and not match.over
    match = play(match, *ufo_turn("cy", "cow"), *ufo_turn("ann", "horse"))
    assert match.result.winners == ("bo",)


@pytest.mark.parametrize(
    ("game", "begun"),
    [("ufo-farmer", ufo_turn("ann", "cow")), ("reflex-capture", (draw("ann"), roll(3, 1)))],
)
def test_nobody_leaves_in_mid_round_or_twice_and_two_must_remain(game, begun):
    assert foul_of(play(start(game, THREE), *begun), leave("cy")) == "leave"
    match = play(start(game, THREE), leave("cy"))
    assert [foul_of(match, leave(name)) for name in ("cy", "bo")] == ["left", "too-few-players"]


@pytest.mark.parametrize(
    ("game", "before", "after", "first"),
    [
        ("ufo-farmer", 0, 0, "bo"),
        ("ufo-farmer", 0, 4, "cy"),
        ("ufo-farmer", 3, 1, "bo"),
        ("ufo-farmer", 3, 9, "bo"),
        ("reflex-capture", 0, 0, "bo"),
        ("reflex-capture", 1, 2, "bo"),
        ("reflex-capture", 2, 0, "cy"),
    ],
)
def test_the_guide_passes_over_whoever_has_left(game, before, after, first):
    match = play(start(game, THREE), GUIDE, *[NEXT] * before, leave("ann"), *[NEXT] * after)
    assert match.prompt.players == (first,)


def test_a_captor_keeps_their_cards_and_is_no_longer_the_farmer():
    first = (draw("ann"), roll(3, 1), capture("bo", "pig"), END)
    match = play(start("reflex-capture", THREE), *first, leave("bo"), draw("cy"), roll(3, 1))
    assert match.result.scores == {"ann": 0, "bo": 1, "cy": 0}
    assert match.game.race.heat(match.position).racers == ("ann", "cy")
    assert foul_of(match, capture("bo", "pig")) == "left"
    assert play(match, END, draw("ann"), roll(1, 1), END).prompt.players == ("cy",)


def test_a_penalty_is_paid_before_leaving():
    wrong = (draw("ann"), roll(1, 1), capture("bo", "pig"), END)
    match = play(start("reflex-capture", THREE), *cards(bo=2), *wrong)
    assert [foul_of(match, leave(name)) for name in ("bo", "cy")] == ["leave", None]


@pytest.mark.parametrize(
    ("counts", "winner"),
    [({"ann": 3}, "ann"), ({"ann": 3, "cy": 3}, "cy"), ({"ann": 3, "bo": 3}, "bo")],
)
def test_whoever_has_left_may_win_but_loses_a_tie_to_one_who_stayed_longer(counts, winner):
    match = play(start("reflex-capture", FOUR), *cards(**counts), leave("ann"), leave("bo"))
    final = {"do": "final", "players": {name: {"cards": n} for name, n in counts.items()}}
    for end in (deck(0), {"do": "final"}, final):
        assert play(match, end).result.winners == (winner,)


@pytest.mark.parametrize("ending", [(leave("ann"), deck(0)), (deck(0), leave("ann"))])
def test_the_tie_break_is_without_whoever_has_left_and_their_cards(ending):
    match = play(start("reflex-capture", FOUR), *cards(ann=3, bo=3, cy=3, di=1), *ending)
    assert (match.position.racers, match.position.deck) == (("bo", "cy"), 7)
    assert play(match, leave("cy")).result.winners == ("bo",)


@pytest.mark.parametrize("game", ["ufo-farmer", "reflex-capture"])
@pytest.mark.parametrize("seed", range(3))
def test_a_game_that_players_leave_at_random_asks_nothing_of_them_and_ends(game, seed):
    rng, match, gone = random.Random(seed), start(game, FOUR), set()
    for _ in range(5000):
        line = leave(rng.choice(FOUR))
        if rng.random() < 0.8 or foul_of(match, line):
            line = filled(rng.choice([f for f in match.forms() if not f.aside]), rng)
        if not match.check(action := records.parse_action(line, match)):
            match = match.apply(action)
            gone |= {line["player"]} if line["do"] == "leave" else set()
        if match.over:
            break
        assert not gone & {*match.prompt.players, *(s for f in match.forms() for s in f.seats)}
    assert match.over and gone

"""What the table is told, what it is asked before a final count, and what it never learns."""

import random

import pytest
from msgspec.structs import replace

from companion.games.ovni.rules.actions import Command, Show
from tests.companion.engine.outcomes import came_of, doubt_of, known_to
from tests.companion.games.ovni.random_play import random_game
from tests.companion.games.ovni.tables import FOUR, acting, aliens, case, dealt, do, resolved, table
from tests.support import foul_of, play, start

DONE = {"missions": [{"done": True}]}


def test_each_areas_winner_aliens_and_builds_are_told():
    match, (*lines, last) = case("recruitment-result")
    assert came_of(play(match, *lines), last) == [
        "red wins area A and takes abductor, abductor and abductor.",
        "blue wins area B and takes abductor, pilot and pilot.",
        "green wins area C and takes abductor, builder and builder.",
        "green builds 1 UFO: put it on the platform.",
        "The turn order is blue, red and green.",
    ]


def test_areas_that_wait_for_a_pick_are_told_after_it_with_what_the_stock_lacks():
    areas = (
        "red 6, blue 2, green 2, blue 3",
        "blue 6, red 2, green 5, green 3",
        "red 5, blue 4, green 4, red 3",
    )
    cards = ["pilot", "builder", "builder"], ["pilot"] * 3, ["military"] * 3
    match = table(FOUR[:3], blue={"aliens": aliens(13)}, red={"platform": 2})
    match = resolved(dealt(match, *cards), *areas)
    assert came_of(match, do("recruit", "red", kinds=cards[0])) == [
        "red takes builder, builder and pilot.",
        "red loses a build: the platform is full, or the reserve empty.",
        "green wins area B and takes pilot and pilot.",
        "The stock is short, so green goes without pilot.",
        "The stock has no Pilots left: this is the last round.",
    ]


def test_what_deeds_and_the_end_of_a_round_ask_of_the_table():
    red = {"aliens": aliens(1, 2, 1, 3), "ufos": {1: 1, 2: 1}}
    match = acting(players=FOUR[:2], red=red, blue={"aliens": aliens(0, 0, 2)}, shielded=["dummy"])
    assert came_of(match, do("move", "red", path=[1, 2])) == [
        "red maps Washington: put a mapping token there."
    ]
    assert came_of(match, do("capture", "red", target="blue", kind="builder")) == [
        "red puts a capture token on that alien.",
        "red builds 1 UFO: put it on the platform.",
    ]
    match = replace(match, position=replace(match.position, track=("gifted",)))
    match = play(match, do("abduct", "red", city=2, human="artist"), do("end-turn", "red"))
    assert came_of(match, do("end-turn", "blue")) == [
        "Put the next humans of the track in 2 Washington.",
        "Take back energy cards and force fields.",
        "The turn order is red and blue.",
    ]


def test_a_card_that_was_meant_for_one_area_is_not_taken_for_the_next():
    match = table()
    line = match.forms()[0].fixed | {"card": ["pilot"] * 3}
    assert foul_of(play(match, line), line) == "area"


def test_players_with_no_mission_are_asked_about():
    match, lines = case("no-mission")
    assert doubt_of(play(match, lines[0])) == (
        "No mission is entered for blue, green and yellow, though everyone keeps one. "
        "Is the count right?"
    )


@pytest.mark.parametrize(
    ("players", "pilots", "words"),
    [(2, 0, None), (3, 16, None), (3, 17, "17 × pilot, but 3 players use only 16"), (4, 20, None)],
)
def test_more_aliens_than_that_many_players_use_are_asked_about(players, pilots, words):
    counts = dict.fromkeys(FOUR[:players], DONE) | {"red": DONE | {"aliens": aliens(pilots)}}
    doubt = doubt_of(start("ovni", FOUR[:players]), counts)
    assert words in doubt if words else doubt is None


def test_a_count_of_nothing_is_asked_about():
    assert "Nothing has been counted" in doubt_of(start("ovni"))


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_face_down_token_changes_nothing_for_anyone_but_its_owner(players):
    header, actions, _ = random_game(players, 4)
    actions = actions[: next(n for n, a in enumerate(actions) if isinstance(a, Show))]
    rng, owner = random.Random(players), "a"

    def with_secrets(values):
        hidden = (isinstance(a, Command) and a.player == owner and not a.value for a in actions)
        return [
            replace(action, secret=rng.choice(values)) if own and not action.dummy else action
            for action, own in zip(actions, hidden, strict=True)
        ]

    one, other = with_secrets([2, 3]), with_secrets([5, 6])
    tries = [Show(value) for value in range(2, 7)] + [
        Command(player, area, **{key: value})
        for player in header.players
        for area in "abc"
        for key in ("value", "secret")
        for value in range(2, 7)
    ]
    for length in range(1, len(actions) + 1):
        for seat in (None, *header.players[1:]):
            ours, theirs = (known_to(seat, header.start(), a[:length], tries) for a in (one, other))
            assert ours == theirs
    assert known_to(owner, header.start(), one, []) != known_to(owner, header.start(), other, [])


def test_the_referee_holds_no_mission_until_its_owner_shows_it():
    for match in random_game(3, 4)[2]:
        if match.position.phase not in ("missions", "over"):
            assert foul_of(match, do("mission", "a", card={"done": True})) == "phase"
            assert not any(held.missions for held in match.position.held.values())

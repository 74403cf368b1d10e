import pytest

from companion.games.registry import GAMES
from tests.companion.games.ufo_farmer.lines import THREE, cover, keep, reveal, revealed, take
from tests.support import foul_of, play, start


def captured(*hauls):
    """Every player has covered their own haul and taken it back."""
    players = THREE[: len(hauls)]
    turns = [
        (player, haul.split()[n])
        for n in range(len(hauls[0].split()))
        for player, haul in zip(players, hauls, strict=True)
    ]
    covers = [cover(p, n, None if a == "?" else a) for n, (p, a) in enumerate(turns, 1)]
    takes = [take(player, n) for n, (player, _) in enumerate(turns, 1)]
    return play(start("ufo-farmer", players), *covers, *takes)


def round_of(match, *hauls):
    for animals, kept in hauls:
        (player,) = match.prompt.players
        match = play(match, reveal(player, animals, unwatched=True), keep(player, kept))
    return match


@pytest.mark.parametrize(("count", "tokens", "ships"), [(2, 30, 8), (3, 42, 9), (4, 54, 12)])
def test_set_up_counts_include_both_wolves(count, tokens, ships):
    position = start("ufo-farmer", [*"abcd"[:count]]).position
    assert (position.table.total(), position.table["wolf"], position.fleet) == (tokens, 2, ships)


@pytest.mark.parametrize(
    ("animals", "kept", "foul"),
    [
        ("cow cow cow", "cow cow", None),
        ("cow cow cow", "cow", "too-few"),
        ("cow cow cow", "cow cow cow", "too-many"),
        ("cow horse sheep", "sheep", None),
        ("cow horse sheep", "", "too-few"),
        ("cow horse sheep", "cow horse", "too-many"),
        ("cow horse sheep", "rabbit", "not-revealed"),
        ("cow cow horse", "", None),
        ("cow cow horse", "horse", "too-many"),
        ("horse cow wolf", "horse", None),
        ("horse cow wolf", "wolf", "wolf"),
        ("cow cow wolf", "", None),
        ("cow wolf wolf", "", None),
        ("cow wolf wolf", "cow", "too-many"),
    ],
)
def test_prizes(animals, kept, foul):
    assert foul_of(revealed(animals), keep("red", kept)) == foul


@pytest.mark.parametrize(
    ("line", "foul"),
    [
        (cover("red", 2), "turn"),
        (cover("blue", 1), "ship-in-use"),
        (take("blue", 1), "phase"),
        (reveal("red", "cow cow cow"), "phase"),
        (keep("red"), "phase"),
    ],
)
def test_fouls_while_covering(line, foul):
    assert foul_of(play(start("ufo-farmer"), cover("red", 1)), line) == foul


def test_a_third_wolf_cannot_be_covered():
    match = play(start("ufo-farmer"), cover("red", 1, "wolf"), cover("blue", 2, "wolf"))
    assert foul_of(match, cover("red", 3, "wolf")) == "none-uncovered"


def test_a_reveal_must_agree_with_what_was_covered():
    match = captured("cow cow ?", "? ? ?", "wolf wolf ?")
    assert foul_of(match, reveal("red", "horse cow cow")) is None
    assert foul_of(match, reveal("red", "horse horse cow")) == "not-covered"
    assert foul_of(match, reveal("red", "wolf cow cow")) == "not-covered"
    assert foul_of(match, reveal("red", "wolf wolf wolf")) == "not-on-table"


def test_a_wolf_that_went_back_was_not_under_a_later_ship():
    match = play(captured("? ? ?", "? ? ?", "? ? ?"), reveal("red", "wolf wolf cow"), keep("red"))
    assert foul_of(match, reveal("blue", "wolf cow cow")) == "not-on-table"


def test_two_players_reveal_any_three_of_their_four():
    match = captured("cow cow cow horse", "? ? ? ?")
    assert foul_of(match, reveal("red", "cow cow cow")) is None
    assert foul_of(match, reveal("red", "cow horse cow")) is None
    assert foul_of(match, reveal("red", "cow horse horse")) == "not-covered"


def test_the_start_moves_clockwise():
    pair = "cow cow horse", ""
    assert round_of(start("ufo-farmer", THREE), pair, pair, pair).prompt.players == ("blue",)


def test_the_game_ends_after_the_last_keep_with_fewer_animals_than_ships():
    match = start("ufo-farmer")
    triples = [(f"{a} {a} {a}", f"{a} {a}") for a in ("cow", "horse", "sheep", "rabbit")]
    for _ in range(2):
        match = round_of(match, *triples)
    match = round_of(match, *triples[:2])
    match = round_of(match, triples[2], ("rabbit rabbit wolf", ""))
    assert (match.position.table.total(), match.over) == (8, False)
    match = round_of(match, triples[3])
    assert not match.over
    match = round_of(match, ("wolf wolf cow", ""))
    assert match.result.winners == ("red", "blue")


@pytest.mark.parametrize(("scoring", "points"), [("advanced", 38), ("basic", 10)])
def test_the_books_example(scoring, points):
    bases = {"red": {"horse": 5, "cow": 3, "sheep": 2}, "blue": {}}
    result = GAMES["ufo-farmer"].score({"scoring": scoring, "players": bases})
    assert (result.scores, result.winners) == ({"red": points, "blue": 0}, ("red",))


def test_play_goes_on_after_a_move_out_of_turn_is_let_stand():
    match = play(start("ufo-farmer", THREE), {"do": "overrule", "action": cover("blue", 1)})
    assert match.prompt.players == ("red",)
    assert play(match, cover("red", 2)).prompt.players == ("green",)


def test_the_host_corrects_a_base_within_what_the_box_supplies():
    line = {"do": "set-base", "player": "red", "animal": "cow", "count": 7}
    match = play(start("ufo-farmer"), line)
    assert match.result.scores == {"red": 7, "blue": 0}
    assert foul_of(match, line | {"player": "blue", "count": 1}) == "supply"


def test_a_table_drops_to_the_guide_in_the_same_phase_and_keeps_its_counts():
    match = play(revealed("cow cow cow"), keep("red", "cow cow"), {"do": "depth", "depth": "guide"})
    assert str(match.prompt.phase) == "Reveal"
    assert foul_of(match, {"do": "depth", "depth": "referee"}) == "depth"
    match = play(match, {"do": "next"}, {"do": "next"})
    assert (str(match.prompt.phase), match.prompt.players) == ("Cover", ("blue",))
    assert match.result.scores["red"] == 2


def test_a_tapped_pull_says_nothing_of_what_is_under_the_ship():
    match = start("ufo-farmer", THREE)
    for number in range(1, 10):
        match = play(match, cover(*match.prompt.players, number, "cow"))
    for _ in range(9):
        match = play(match, match.forms()[-1].fixed)
    assert [ship.animal for ship in match.position.ships] == [None] * 9


def test_a_third_wolf_that_was_let_stand_is_not_held_against_the_next_player():
    first, second, _ = THREE
    wolves = {"do": "overrule", "action": reveal(first, "wolf wolf wolf", unwatched=True)}
    match = play(start("ufo-farmer", THREE), wolves, keep(first, ""))
    assert foul_of(match, reveal(second, "cow cow horse")) is None
    assert foul_of(match, reveal(second, "cow cow wolf"))

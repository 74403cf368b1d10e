"""UFO Farmer's calls, and the messes that are none, from hand-built sightings."""

import pytest

from companion.games.ufo_farmer.rules.actions import SetBase
from tests.companion.following.top import HAULS


def test_the_set_up_is_counted_and_the_call_clears_itself(top):
    top.lift("horse", "field")
    top.look(2)
    assert "horse 9 (not 10)" in str(top.table.notice) and not top.foul
    top.keep_looking(3)
    assert top.foul == "set-up"
    top.put("horse", "field")
    top.look()
    assert top.quiet


def test_a_table_that_is_still_being_laid_is_left_alone(top):
    del top.tokens[:20]
    top.look(30)
    assert not top.foul


def test_a_ship_from_the_box_is_one_too_many(top):
    top.each(top.cover)
    animal = top.lift("cow", "field")
    ship = top.put("ship", "field", animal.x)
    top.look(2)
    assert top.foul == "too-many-ships" and top.follower.whistle.evidence.charge.pieces == (ship,)


def test_a_fourth_ship_is_called(top):
    top.each(top.cover)
    for n, player in enumerate([*HAULS] * 3):
        top.capture("red" if n == 8 else player, HAULS[player].split()[n // 3])
        top.look()
    top.keep_looking(2)
    assert "red already has 3 ships" in str(top.table.call.foul.what)


@pytest.mark.parametrize(
    ("kept", "back", "rule"),
    [
        ("wolf", "horse sheep", "wolf"),
        ("horse sheep", "wolf", "too-many"),
        ("", "horse sheep wolf", "too-few"),
    ],
)
def test_a_wrong_prize_is_called_and_cleared_once_put_right(captured, kept, back, rule):
    captured.move("cow cow", None, "red/base")
    captured.move("cow", None, "field")
    captured.move(HAULS["blue"], None, "blue")
    captured.look()
    captured.move(kept, "blue", "blue/base")
    captured.move(back, "blue", "field")
    captured.look(2)
    assert (captured.foul, captured.table.call.foul.players) == (rule, ("blue",))
    captured.move(kept, "blue/base", "field")
    captured.move("horse", "field", "blue/base")
    captured.look()
    assert (captured.quiet, captured.scores) == (True, [2, 1, 0])


def test_an_animal_that_leaves_the_game_is_called_but_one_that_is_looked_at_is_not(top):
    top.cover("red", "cow")
    top.look()
    wolf = top.lift("wolf", "field")
    top.look(3)
    assert top.quiet
    top.keep_looking(2)
    assert top.foul == "missing" and "wolf" not in str(top.table.call.foul.message)
    top.put("wolf", "field", wolf.x)
    top.look()
    assert top.quiet


def test_prizes_under_a_pile_are_counted(captured):
    captured.move(HAULS["red"], None, "red")
    captured.look()
    captured.pile("cow cow", "red")
    captured.move("cow", "red", "field")
    captured.look()
    assert (captured.quiet, captured.scores) == (True, [2, 0, 0])


def test_a_prize_too_many_is_called_beside_a_pile_of_its_kind(top):
    for _ in range(2):
        top.lift("rabbit", "field")
    top.put("rabbit", "green/base")
    top.table.act(SetBase("green", "rabbit", 2))
    top.look()
    top.each(top.cover)
    top.each(top.capture)
    for player, kept, back in (
        ("red", "cow cow", "cow"),
        ("blue", "horse", "sheep wolf"),
        ("green", "rabbit", "rabbit horse"),
    ):
        top.move(HAULS[player], None, player)
        top.look()
        top.move(kept, player, f"{player}/base")
        top.move(back, player, "field")
        top.look(1.5)
    assert (top.foul, top.table.call.foul.players) == ("too-many", ("green",))


def put_all_away(top):
    top.move("cow cow", None, "red/base")
    top.move("sheep", None, "blue/base")
    top.move(f"cow horse wolf {HAULS['green']}", None, "field")


def test_a_whole_round_behind_a_sleeve_is_reconciled(top):
    top.look(8, hidden=["field", "red", "blue", "green"])
    top.each(top.cover, look=False)
    top.each(top.capture, look=False)
    put_all_away(top)
    top.look(3)
    assert (top.quiet, top.scores, top.table.match.position.round) == (True, [2, 1, 0], 2)


def test_a_reveal_under_hovering_hands_is_read(captured):
    captured.move(HAULS["red"], None, "red")
    captured.hovering = frozenset({"red"})
    captured.look()
    assert captured.lines[-1] == {"do": "reveal", "player": "red", "animals": ["cow"] * 3}


def test_a_piled_prize_that_hangs_on_a_phantom_is_asked_about_until_the_phantom_goes(top):
    top.each(top.cover, look=False)
    top.look()
    top.each(top.capture, look=False)
    top.look()
    top.move("cow", None, "red/base")  # and another under it
    top.move("sheep", None, "blue/base")
    top.move(f"cow horse wolf {HAULS['green']}", None, "field")
    phantom = top.put("rabbit", "field", sure=False)
    top.look(3)
    (question,) = top.table.questions
    assert [str(answer.label) for answer in question.rows[0].answers] == [
        "The round ended: red kept cow and blue kept sheep",
        "The round ended: red kept cow and cow and blue kept sheep",
        "Not that",
    ]
    assert (top.foul, top.scores) == (None, [0, 0, 0])
    top.tokens.remove(phantom)
    top.look(9)
    assert (top.quiet, top.scores) == (True, [2, 1, 0])


@pytest.mark.parametrize("kind", ["cow", "ship"])
@pytest.mark.parametrize(
    "change", [{"y": 15}, {"zone": None, "beside": "field"}, {"beside": "red"}]
)
def test_a_piece_that_is_nudged_or_left_on_a_border_is_no_move(top, kind, change):
    top.cover("red", "horse")
    top.look()
    top.shift(next(t for t in top.tokens if (t.kind, t.zone) == (kind, "field")), **change)
    top.look(30)
    assert (len(top.lines), top.quiet) == (1, True)


@pytest.mark.parametrize(("right", "cows"), [("accept_table", 1), ("accept_record", 0)])
def test_either_side_of_a_difference_can_be_accepted(top, right, cows):
    top.cover("red", "horse")
    top.look()
    top.move("cow", "field", "blue/base")
    top.look(9)
    assert "The base of blue, cow" in str(top.follower.differences[0].what)
    getattr(top.follower, right)()
    top.keep_looking(30)
    assert (top.quiet, top.scores) == (True, [0, cows, 0])
    top.cover("blue", "sheep")
    top.look(30)
    assert (top.quiet, top.lines[-1]["player"]) == (True, "blue")


def test_a_ship_that_is_not_recognised_covers_though_a_hand_still_hides_its_old_place(top):
    animal = top.lift("cow", "field")
    top.put("", "field", animal.x + 3, sure=False)
    top.hovering = ("red",)
    top.look()
    top.lift("ship", "red")
    top.hovering = ()
    top.look(5)
    assert ([line["do"] for line in top.lines], top.quiet) == (["cover"], True)


def test_a_doubtful_thing_on_a_ship_is_no_second_ship(top):
    top.cover("red", "cow")
    top.put("wolf", "field", top.tokens[-1].x + 3, sure=False)
    top.look(2)
    assert (len(top.lines), top.foul) == (1, None)


def test_a_prize_on_a_pile_is_not_lost_to_a_misread_animal_that_came_back(top):
    top.table.act(SetBase("blue", "sheep", 1))
    top.move("sheep", "field", "blue/base")
    top.look()
    for step in (top.cover, top.capture):
        top.each(step, look=False)
        top.look()
    for player, kept, back in (("red", "cow cow", "cow"), ("blue", "sheep", "wolf")):
        top.move(HAULS[player], None, player)
        top.look()
        top.pile(kept, player)
        top.move(back, player, "field")
        if player == "blue":
            top.lift("horse", "blue")
            top.put("wolf", "field")
        top.look(9)
    assert (top.foul, top.scores) == (None, [2, 2, 0])

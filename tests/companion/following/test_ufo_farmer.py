"""UFO Farmer's calls, and the messes that are none, from hand-built sightings."""

import pytest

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


def test_an_inferred_prize_is_mended_by_the_next_count_and_nobody_is_accused(top):
    top.each(top.cover, look=False)
    top.look()
    top.each(top.capture, look=False)
    top.look()
    top.move("cow", None, "red/base")  # and another under it
    top.move("sheep", None, "blue/base")
    top.move(f"cow horse wolf {HAULS['green']}", None, "field")
    phantom = top.put("rabbit", "field", sure=False)
    top.look(3)
    assert top.scores == [1, 1, 0]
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

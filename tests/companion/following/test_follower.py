"""What the follower does with sightings of UFO Farmer: act, wait, ask or call."""

from companion.following.relay import Relay
from companion.following.replies import TAP_IT_IN
from companion.games.ufo_farmer.rules.actions import Cover
from tests.companion.following.top import HAULS


def test_a_whole_round_needs_no_tap(captured):
    for player, kept, back in (
        ("red", "cow cow", "cow"),
        ("blue", "sheep", "horse wolf"),
        ("green", "", HAULS["green"]),
    ):
        captured.move(HAULS[player], None, player)
        captured.look(9)
        captured.move(kept, player, f"{player}/base")
        captured.look(9)
        captured.move(back, player, "field")
        captured.look(9)
        assert captured.quiet
    assert captured.table.match.result.scores == {"red": 2, "blue": 1, "green": 0}
    assert captured.table.match.prompt.players == ("blue",)
    assert captured.lines[0] == {"do": "cover", "player": "red", "ship": 1, "animal": "cow"}


def test_two_moves_between_pictures_are_both_found_in_legal_order(top):
    top.cover("blue", "horse")
    top.cover("red", "cow")
    top.look()
    assert [line["player"] for line in top.lines] == ["red", "blue"]
    assert {line["animal"] for line in top.lines} == {"cow", "horse"}


def test_captures_that_could_be_either_way_round_never_ground_a_foul(top):
    top.each(top.cover, look=False)
    top.look()
    top.each(top.capture, look=False)
    top.look()
    top.move(HAULS["red"], None, "red")
    top.look(9)
    assert top.quiet
    assert top.lines[-1] == {"do": "reveal", "player": "red", "animals": ["cow"] * 3}


def test_a_hidden_zone_is_not_an_empty_one(top):
    top.cover("red", "cow")
    top.look()
    top.look(30, hidden=["field"])
    top.look(30, hidden=["blue", "red/base"])
    assert (len(top.lines), top.quiet) == (1, True)


def test_a_ship_in_the_air_is_a_half_finished_move(top):
    top.lift("ship", "green")
    top.look(30)
    assert (top.lines, top.quiet) == ([], True)


def test_a_move_out_of_turn_is_called_once_it_has_lasted_and_cleared_once_put_right(top):
    top.cover("blue", "cow")
    top.look(0.3)
    assert top.quiet
    top.keep_looking(2)
    foul = top.table.call.foul
    assert (foul.rule, foul.players) == ("ufo-farmer.turn", ("blue",))
    assert "red" in str(foul.fix) and "cow" not in str(foul.message)
    top.uncover("blue")
    top.look()
    assert (top.lines, top.quiet) == ([], True)


def test_keeping_too_many_is_called(captured):
    captured.move(HAULS["red"], None, "red")
    captured.look()
    captured.move(HAULS["red"], "red", "red/base")
    captured.look(2)
    assert captured.table.call.foul.rule == "ufo-farmer.too-many"
    captured.move("cow", "red/base", "field")
    captured.look()
    assert (captured.quiet, captured.table.match.result.scores["red"]) == (True, 2)


def test_a_doubtful_sighting_waits_then_asks_one_question(top):
    top.each(top.cover, look=False)
    top.look()
    top.each(top.capture, look=False)
    top.look()
    top.move("cow cow", None, "red")
    top.put("sheep", "red", sure=False)
    top.look(0.3)
    assert top.quiet
    top.keep_looking(2)
    top.keep_looking(2)
    (question,) = top.table.questions
    labels = [str(answer.label) for answer in question.rows[0].answers]
    top.table.answer([labels.index("red revealed cow, cow and cow")])
    top.keep_looking(5)
    assert (top.lines[-1]["animals"], top.quiet) == (["cow"] * 3, True)


def test_the_camera_doubts_itself_before_it_accuses_a_reveal(captured):
    captured.move("cow cow horse", None, "red")
    captured.look(5)
    assert captured.table.call is None and captured.table.questions


def test_a_missed_reveal_is_inferred_from_the_prize(captured):
    captured.move("cow cow", None, "red/base")
    captured.move("cow", None, "field")
    captured.look()
    assert [line["do"] for line in captured.lines[-2:]] == ["reveal", "keep"]


def test_a_missed_reveal_of_unknown_ships_is_inferred_from_what_came_back(top):
    top.each(top.cover, look=False)
    top.look()
    top.each(top.capture, look=False)
    top.look()
    top.move("cow cow", None, "red/base")
    top.move("cow", None, "field")
    top.look()
    assert (top.lines[-2]["animals"], top.lines[-1]["do"]) == (["cow"] * 3, "keep")


def test_players_may_all_lift_their_ships_at_once(captured):
    for player, haul in HAULS.items():
        captured.move(haul, None, player)
    captured.look(5)
    captured.move("horse", "blue", "blue/base")
    captured.move("sheep wolf", "blue", "field")
    captured.look(5)
    assert captured.quiet
    captured.move("cow cow", "red", "red/base")
    captured.move("cow", "red", "field")
    captured.look()
    assert captured.table.match.result.scores == {"red": 2, "blue": 1, "green": 0}


def test_an_undone_reading_is_not_applied_again_from_the_same_picture(top):
    top.cover("red", "cow")
    top.look()
    top.table.undo()
    top.keep_looking(5)
    assert top.lines == []


def test_putting_the_table_back_offers_an_undo(top):
    top.cover("red", "cow")
    top.look()
    top.uncover("red")
    top.look(2)
    assert top.table.call is None
    top.table.answer([0])
    assert top.lines == []


def test_a_fresh_follower_takes_up_a_round_in_the_middle(top, referee):
    top.each(top.cover)
    top.relay = Relay(referee.desk, referee.clock)
    top.look()
    top.each(top.capture)
    top.move(HAULS["red"], None, "red")
    top.look(5)
    assert (top.lines[-1]["do"], top.quiet) == ("reveal", True)


def test_a_tap_that_the_table_has_yet_to_follow_is_not_offered_for_undoing(top):
    top.table.act(Cover("red", 1))
    top.keep_looking(5)
    top.keep_looking(5)
    assert not top.table.questions


def test_a_question_that_is_turned_down_asks_for_the_move_to_be_tapped_in(captured):
    captured.move("cow cow horse", None, "red")
    captured.look(5)
    (question,) = captured.table.questions
    captured.table.answer([len(question.rows[0].answers) - 1])
    captured.keep_looking(1)
    assert (captured.table.notice, captured.table.questions) == (TAP_IT_IN, [])

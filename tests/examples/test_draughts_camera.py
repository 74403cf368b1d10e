"""Draughts at an untidy table, through a camera that makes no mistakes."""

import pytest

from companion.following.explainer import explain
from companion.following.video import follow
from companion.storage import records
from vision.sighting import Guess, Sighting, Token

pytestmark = pytest.mark.usefixtures("draughts")

BEFORE_A_JUMP = "9-13", "22-17"


def watched(*changes):
    """Each change lies for 3 s. It is words such as `9-13`, `x17` (lifted) and `+17` (put back)."""
    board = {n: "white" if n < 13 else "black" for n in (*range(1, 13), *range(21, 33))}
    sightings, lifted = [], []
    for number, change in enumerate(("", *changes)):
        for word in change.split():
            if word[0] == "x":
                lifted.append(board.pop(int(word[1:])))
            elif word[0] == "+":
                board[int(word[1:])] = lifted.pop()
            else:
                start, end = map(int, word.split("-"))
                board[end] = board.pop(start)
        tokens = tuple(Token(n, kind, str(n), 60.0 * n, 0, 30) for n, kind in board.items())
        sightings += [Sighting(3 * number + n / 2, 3 * number, tokens) for n in range(6)]
    header = records.parse_header({"game": "draughts", "players": ["white", "black"]})
    seen = follow(header, sightings)
    return [action.path for action in seen.table.actions()], [c.foul.rule for c in seen.fouls]


@pytest.mark.parametrize(
    "jump",
    [("13-22 x17",), ("13-22", "x17"), ("x17", "13-22"), ("x13", "+22", "x17")],
    ids=["at once", "lifted afterwards", "lifted first", "held in the hand"],
)
def test_a_jump_is_one_move_however_it_is_made(jump):
    assert watched(*BEFORE_A_JUMP, *jump) == ([(9, 13), (22, 17), (13, 22)], [])


def test_a_move_that_is_taken_back_is_no_foul():
    assert watched("9-13", "13-9", "", "", "10-14") == ([(10, 14)], [])


def test_three_moves_between_two_pictures_are_no_foul():
    paths, fouls = watched("9-13", "24-20 6-9 22-18")
    assert not fouls and paths[:1] == [(9, 13)]


@pytest.mark.parametrize(
    ("changes", "rule"),
    [
        ((*BEFORE_A_JUMP, "12-16"), "capture"),
        (("9-13", "10-14"), "turn"),
        (("9-13", "22-14"), "move"),
    ],
)
def test_a_foul_is_called_by_its_rule(changes, rule):
    paths, fouls = watched(*changes)
    assert (len(paths), fouls) == (len(changes) - 1, [f"draughts.{rule}"])


DOUBTFUL = Guess("white", 0.6), Guess(None, 0.3), Guess("black", 0.1)
PLAIN = Guess("white", 0.999), Guess(None, 0.0001)


@pytest.mark.parametrize(
    ("square", "beside", "odds", "close"),
    [
        ("13", None, DOUBTFUL, {(9, 13): -9.5}),
        ("13", "14", PLAIN, {(9, 13): -17.3, (9, 14): -16.2}),
        ("19", None, DOUBTFUL, {(): 0, (9, 19): -4.2}),
        ("19", None, PLAIN, {(9, 19): -12.0}),
    ],
)
def test_the_worked_example_of_the_followers_page(square, beside, odds, close):
    """`close` has the explanations of one move or none within the margin, with their costs."""
    match = records.parse_header({"game": "draughts", "players": ["white", "black"]}).start()
    board = match.position.board.items()
    tokens = [Token(n, kind, str(n), 60.0 * n, 0, 30) for n, kind in board if n != 9]
    tokens.append(Token(99, "white", square, 0, 99, 30, odds is PLAIN, beside=beside, odds=odds))
    model, costs = match.game.camera_model, {}
    for each in explain(model.propose, match, model.blank, Sighting(1, 0, (*tokens,))):
        moves = [*each.actions, *([each.foul[1].action] if each.foul else ())]
        if len(moves) < 2:
            costs[moves[0].path if moves else ()] = round(each.cost, 1)
    assert costs == close

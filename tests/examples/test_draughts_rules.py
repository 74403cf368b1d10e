import pytest
from msgspec.structs import replace

from tests.support import foul_of, play, start

pytestmark = pytest.mark.usefixtures("draughts")


def board(white=(), black=(), white_kings=(), black_kings=()):
    match = start("draughts", ("Ana", "Bo"))
    kinds = {"white": white, "black": black, "white king": white_kings, "black king": black_kings}
    pieces = {square: kind for kind, squares in kinds.items() for square in squares}
    return replace(match, position=replace(match.position, board=pieces))


def move(player, *path):
    return {"do": "move", "player": player, "path": path}


def paths(match):
    return sorted(tuple(form.fixed["path"]) for form in match.forms() if form.spots)


def test_the_number_of_move_sequences_from_the_opening_is_the_known_one():
    matches, counts = [start("draughts")], []
    for _ in range(4):
        matches = [play(m, form.fixed) for m in matches for form in m.forms() if form.spots]
        counts.append(len(matches))
    assert counts == [7, 49, 302, 1469]


def test_a_capture_is_forced_and_must_be_finished():
    match = board(white=(1, 10), black=(14, 22))
    assert paths(match) == [(10, 17, 26)]
    assert foul_of(match, move("Ana", 1, 5)) == foul_of(match, move("Ana", 10, 17)) == "capture"
    assert play(match, move("Ana", 10, 17, 26)).result.winners == ("Ana",)


def test_a_man_never_goes_back_and_a_king_may():
    assert foul_of(board(white=(18,), black=(14,)), move("Ana", 18, 9)) == "move"
    assert paths(board(white_kings=(18,), black=(14,))) == [(18, 9)]


def test_crowning_ends_the_move():
    match = board(white=(22,), black=(26, 27, 12))
    assert paths(match) == [(22, 31)]
    assert paths(play(match, move("Ana", 22, 31), move("Bo", 12, 8))) == [(31, 24)]


def test_a_king_may_jump_round_to_where_it_began():
    match = board(white_kings=(10,), black=(14, 15, 22, 23))
    assert play(match, move("Ana", 10, 17, 26, 19, 10)).position.board == {10: "white king"}


def test_a_player_who_is_blocked_has_lost():
    assert play(board(white=(14, 13), black=(21,)), move("Ana", 13, 17)).result.winners == ("Ana",)


def test_moving_out_of_turn_or_with_no_piece_is_a_foul():
    match = start("draughts")
    assert foul_of(match, move("blue", 22, 18)) == "turn"
    assert foul_of(match, move("red", 22, 18)) == foul_of(match, move("red", 14, 18)) == "piece"


def test_after_a_correction_either_player_may_move():
    match = play(start("draughts"), {"do": "set-square", "square": 9})
    assert foul_of(match, move("blue", 22, 18)) is foul_of(match, move("red", 5, 9)) is None


def test_a_game_may_be_resigned_or_drawn():
    match = start("draughts")
    assert play(match, {"do": "resign", "player": "red"}).result.winners == ("blue",)
    assert play(match, {"do": "draw"}).result.winners == ("red", "blue")

"""After a correction, the end, the order and the result are worked out again."""

import random
from collections import Counter

import pytest

from companion.games.ovni.rules.holdings import impossible
from companion.games.ovni.rules.pieces import ALIENS
from companion.storage import records
from tests.companion.engine.forms import filled
from tests.companion.engine.outcomes import as_stored_earlier, came_of
from tests.companion.games.ovni.tables import FOUR, acting, aliens, case, count, do, held, table
from tests.support import foul_of, play, start

THREE = FOUR[:3]
END_TURNS = [do("end-turn", player) for player in THREE]


def last_turns(pilots):
    return play(acting(players=THREE, red={"aliens": aliens(pilots)}), *END_TURNS)


def test_a_stock_that_had_run_out_ends_the_game_before_the_next_round():
    match, line = last_turns(15), count("blue", "aliens.pilot")
    assert came_of(match, line) == ["The stock has no Pilots left, so the game ends."]
    assert play(match, line).position.phase == "missions"
    assert as_stored_earlier(match, line).position.phase == "deal"
    begun = play(match, {"do": "deal", "card": ["builder"] * 3})
    assert came_of(begun, line)[0] == "The stock has no Pilots left: this is the last round."


def finished():
    match = last_turns(16)
    for player in THREE:
        match = play(match, do("mission", player, card={"done": True}), do("mission", player))
    return match


def test_a_stock_that_had_not_run_out_takes_the_end_back_with_its_missions():
    match = play(finished(), count("red", "aliens.pilot", -1))
    assert (match.over, str(match.prompt.phase)) == (False, "Round 2: Recruitment")
    assert held(play(match, {"do": "deal", "card": ["pilot"] * 3}), "red").missions == ()


def test_an_alien_that_is_moved_in_two_corrections_leaves_the_game_over():
    moved = count("red", "aliens.pilot", -9), count("blue", "aliens.pilot", 9)
    match = play(finished(), *moved)
    assert (finished().result.winners, match.result.winners) == (("red",), ("blue",))
    assert match.result.scores == {"red": 8, "blue": 18, "green": 8}


def test_a_group_at_work_gains_the_strength_that_was_overlooked():
    match = acting(red={"aliens": aliens(1), "ufos": {1: 1}})
    match, second = play(match, do("move", "red", path=[1, 2])), do("move", "red", path=[2, 3])
    assert foul_of(match, second) == "too-weak"
    assert foul_of(play(match, count("red", "aliens.pilot")), second) is None


def test_those_still_to_play_are_sorted_again_in_the_middle_of_a_turn():
    match = acting(red={"aliens": aliens(1), "ufos": {1: 1}})
    match, line = play(match, do("move", "red", path=[1, 2])), count("yellow", "aliens.pilot", 5)
    assert came_of(match, line) == ["Still to play: red, yellow, blue and green."]
    assert as_stored_earlier(match, line).position.queue == FOUR


def test_a_corrected_crew_is_asked_about_the_force_field_once():
    match = acting(abilities={"blue": ("force-field",)}, blue={"aliens": aliens(0, 0, 0, 1)})
    match = play(match, count("blue", "aliens.military"))
    assert (match.position.phase, match.prompt.players) == ("force-field", ("blue",))
    match = play(match, do("force-field", "blue", raised=False), count("red", "aliens.pilot"))
    assert (match.position.phase, match.prompt.players) == ("act", ("red",))


def test_the_planets_are_asked_for_while_corrections_leave_two_players_level():
    match = play(start("ovni"), {"do": "lay-out"})
    match = play(match, *(do("abilities", p, cards=["other"] * 2) for p in match.players))
    match = play(match, do("aliens", "red", kinds=["pilot"] * 2))
    match = play(match, do("aliens", "blue", kinds=["pilot", "military"]))
    match = play(match, *(do("dummy-alien", p, kind="pilot") for p in match.players))
    level = play(match, {"do": "recount", "colour": "Blue", "was": "military", "kind": "pilot"})
    assert level.position.phase == "nearer"
    assert play(level, count("red", "aliens.pilot")).prompt.players == ("red",)


def test_a_correction_builds_and_maps_nothing():
    match = play(table(), count("red", "aliens.builder", 2), count("red", "ufos.5", 2))
    assert (held(match, "red").platform, held(match, "red").mapped) == (0, ())


def test_a_fourth_human_of_a_colour_is_never_abducted():
    red = {"aliens": aliens(0, 2), "ufos": {1: 1}}
    match = play(acting(humans={1: "artist"}, red=red), count("blue", "humans.artist", 3))
    assert foul_of(match, do("abduct", "red", city=1)) == "which-human"
    assert foul_of(match, do("abduct", "red", city=1, human="gifted")) is None


def test_a_name_in_another_letter_case_is_the_same_name():
    match, (line,) = case("recount-letter-case")
    assert foul_of(match, line) == foul_of(match, line | {"colour": "red"}) == "impossible"


def a_correction(match, rng):
    if rng.random() < 0.2:
        was, kind = rng.sample([*ALIENS], 2)
        return {"do": "recount", "colour": rng.choice(match.players), "was": was, "kind": kind}
    forms = match.game.correction_forms(match.position)
    return filled(forms[0] if rng.random() < 0.4 else rng.choice(forms), rng)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(9))
def test_random_games_with_random_corrections_keep_every_invariant(seed):
    rng = random.Random(seed)
    header = records.parse_header({"game": "ovni", "players": [*"abcd"[: 2 + seed % 3]]})
    match, actions, turns = header.start(), [], Counter()
    while not match.over or rng.random() < 0.9:
        assert len(actions) < 3000
        if match.over or rng.random() < 0.25:
            action = records.parse_action(a_correction(match, rng), match)
            if match.check(action):
                continue
        else:
            forms = [form for form in match.forms() if not form.aside] or match.forms()
            kind = rng.choice(sorted({form.fixed["do"] for form in forms}))
            line = filled(rng.choice([f for f in forms if f.fixed["do"] == kind]), rng)
            action = records.parse_action(line, match)
            assert match.check(action) is None, "every offered move is legal"
            turns[match.position.round.number, line.get("player")] += kind == "end-turn"
        before, match = match, match.apply(action)
        actions.append(action)
        position = match.position
        assert all(map(str, before.consequences(action, match))) and str(match.prompt.text)
        assert impossible(position.held) is None and max(turns.values(), default=0) <= 1
        if position.phase in ("missions", "over"):
            assert not all(position.stock.values())
        if position.phase == "deal" and position.round.number > 1 and not position.round.cards:
            assert all(position.stock.values())
        if match.over:
            assert match.result == match.game.count_up(position)
            assert all(own.missions for own in position.own.values())
    assert records.replay(records.write(header, actions)) == (match, [])

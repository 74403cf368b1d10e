"""The lighter depths, held to what the referee makes of the same game."""

import pytest

from basics.errors import BadInput
from companion.engine.actions import as_json
from companion.games.ovni.rules.holdings import COUNTERS
from companion.storage import records
from tests.companion.engine.outcomes import as_stored_earlier
from tests.companion.games.ovni.random_play import random_game
from tests.companion.games.ovni.tables import acting, case, count, do
from tests.support import foul_of, play

NEXT = {"do": "next"}
STEP_OF = {"deal": 0, "command": 1, "show": 2, "recruit": 2, "energy": 3, "force-field": 3}


def lighter(depth, players=("red", "blue", "green"), **options):
    header = {"game": "ovni", "players": players, "depth": depth, "options": options}
    return records.parse_header(header).start()


def counted_as(match, position, counters):
    """Losses come first, to stay within the box."""
    changes = [
        count(colour, name, held.count(name) - match.position.held[colour].count(name))
        for colour, held in position.held.items()
        for name in counters
    ]
    return play(match, *sorted((c for c in changes if c["by"]), key=lambda c: c["by"] > 0))


def guide_step(position):
    players, step = len(position.players), STEP_OF.get(position.phase, 4)
    if position.phase in ("act", "missions"):
        step += players - len(position.queue) * (position.phase == "act")
    return 1 + (position.round.number - 1) * (5 + players) + step


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_guide_that_is_told_the_aliens_names_the_referees_players_and_ends_with_it(players, seed):
    header, actions, _ = random_game(players, seed)
    match, guide = header.start(), lighter("guide", header.players)
    for action in actions:
        match = match.apply(action)
        position = match.position
        guide = counted_as(guide, position, COUNTERS[:4])
        if as_json(action)["do"] == "nearer":
            guide = play(guide, as_json(action))
        if not position.round.number or position.phase in ("nearer", "over"):
            continue
        while guide.step < guide_step(position):
            guide = play(guide, NEXT)
        if position.phase in ("deal", "act"):
            assert (guide.prompt.phase, guide.prompt.players) == (
                match.prompt.phase,
                match.prompt.players,
            )
        if position.queue[0] == "dummy" and position.phase == "energy":
            assert f"chosen by {position.mover}" in str(guide.prompt.hint)
        assert bool(guide.forms()) == (position.phase != "missions")


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_guide_takes_over_any_turn_and_gives_each_player_the_one_that_is_left(players):
    for match in random_game(players, 1)[2]:
        if match.position.phase == "act":
            guide = play(match, {"do": "depth", "depth": "guide"})
            for player in match.position.queue:
                assert (guide.prompt.phase, guide.prompt.players) == (match.prompt.phase, (player,))
                guide = play(guide, NEXT)


@pytest.mark.parametrize(("players", "dummy"), [(2, "ignored"), (2, "competes"), (4, "ignored")])
def test_the_sheet_and_a_final_count_give_the_referees_result(players, dummy):
    header, actions, _ = random_game(players, 2)
    refereed = lighter("referee", header.players, dummy=dummy)
    for action in actions:
        before, refereed = refereed, refereed.apply(action)
    position = refereed.position
    sheet = counted_as(lighter("score", header.players, dummy=dummy), position, COUNTERS)
    table = {player: as_json(held) for player, held in position.own.items()}
    for player, own in table.items():
        sheet = play(sheet, *(do("count-mission", player, card=m) for m in own["missions"]))
    assert play(sheet, {"do": "final"}).result == refereed.result
    assert play(before, {"do": "final", "players": table}).result == refereed.result


def test_a_capture_does_not_change_the_order_of_the_phase():
    match, lines = case("guide-order-after-capture")
    assert play(match, *lines).prompt.players == ("blue",)
    assert as_stored_earlier(match, *lines).prompt.players == ("red",)


def test_whoever_began_the_phase_chooses_the_dummys_alien():
    match, lines = case("guide-dummy-chooser")
    assert "chosen by red" in str(play(match, *lines).prompt.hint)
    assert "chosen by blue" in str(as_stored_earlier(match, *lines).prompt.hint)


def test_nothing_follows_the_last_round_unless_the_stock_was_miscounted():
    lines = count("red", "aliens.pilot", 16), *[NEXT] * 9
    match = play(lighter("guide"), *lines)
    assert "count up" in str(match.prompt.text) and not match.forms()
    assert "Round 2" in str(play(match, count("red", "aliens.pilot", -1), NEXT).prompt.phase)
    assert "Round 2" in str(as_stored_earlier(lighter("guide"), *lines).prompt.phase)


def test_the_guide_asks_level_players_whose_planet_is_nearer():
    match = play(lighter("guide"), count("green", "aliens.pilot"), NEXT)
    asked = [form.fixed for form in match.counting_forms if form.fixed["do"] == "nearer"]
    assert asked == [do("nearer", "red", than="blue"), do("nearer", "blue", than="red")]
    match = play(match, do("nearer", "Blue", than=" RED"))
    assert "green → red → blue" in str(match.prompt.hint)
    assert play(match, *[NEXT] * 5).prompt.players == ("blue",)
    assert foul_of(match, asked[0]) == foul_of(match, do("nearer", "red", than="red")) == "planet"
    assert foul_of(acting(), asked[0]) == "phase"


def test_late_news_of_the_planets_gives_nobody_a_second_turn():
    match = play(lighter("guide"), count("green", "aliens.pilot"), *[NEXT] * 7)
    assert play(match, do("nearer", "blue", than="red")).prompt.players == ("blue",)


def test_the_calculator_knows_that_a_colour_has_one_token_of_each_number():
    match = lighter("guide")
    area = {"colours": ["red", "Red", "blue", "red"], "values": [6, 6, 2, 6]}
    with pytest.raises(BadInput, match="only one 6 of red"):
        match.game.guide.work_out(match.position, area)


def test_no_phone_is_offered_the_missions_before_the_count():
    guide = play(lighter("guide"), count("red", "aliens.pilot"))
    sheet = play(guide, {"do": "depth", "depth": "score"})
    offered = [{form.fixed["do"] for form in m.counting_forms} for m in (guide, sheet)]
    assert offered == [{"count", "set-count"}, {"count", "set-count", "count-mission"}]

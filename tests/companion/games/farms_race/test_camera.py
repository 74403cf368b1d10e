"""Farms Race's simulated table, through a perfect camera that is made to misread one thing."""

import pytest

from companion.games.farms_race.simulator.pieces import holdings
from companion.games.farms_race.simulator.script import FarmsScript
from tests.companion.following.noisy import Misreading, Overlooking
from tests.companion.following.trial import Trial


@pytest.mark.slow
def test_a_doubtful_nuke_is_asked_about_and_counted():
    script = FarmsScript(fouls=())
    camera = Misreading(script, lambda token: token.kind == "nuke", "nuke", False)
    trial = Trial(script, camera).run(until=lambda match: match.position.turn.round == 3)
    assert camera.done
    assert holdings(trial.table.match.position) == holdings(script.match.position)
    assert (trial.counts["questions"], trial.counts["false"]) == (1, 0)


@pytest.mark.slow
def test_a_human_token_that_is_never_seen_does_not_hold_up_the_game():
    script = FarmsScript(("Red", "Blue", "Green", "Gold"), fouls=())
    camera = Overlooking(script, lambda kind, zone: kind == "humans" and zone == "tiles")
    trial = Trial(script, camera).run(until=lambda match: match.position.turn.round == 1)
    assert trial.table.match.position.turn.round == 1
    assert trial.table.match.position.map.starts == script.match.position.map.starts


@pytest.mark.slow
def test_a_herd_that_is_surely_misread_stays_in_the_record_and_brings_no_accusation():
    script = FarmsScript(fouls=())
    hurt = Misreading(script, lambda token: token.kind.endswith(" injured"), "turmoil")
    trial = Trial(script, hurt).run(until=lambda match: match.position.turn.round == 4)
    assert hurt.done and not trial.counts["false"] and trial.counts["questions"] <= 3
    assert holdings(trial.table.match.position) == holdings(script.match.position)

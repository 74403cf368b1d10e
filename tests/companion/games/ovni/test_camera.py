"""Ovni's simulated table, through a perfect camera that is made to misread one thing."""

from companion.games.ovni.camera.names import CITY_ZONES
from companion.games.ovni.rules.actions import Deal
from companion.games.ovni.simulator.script import OvniScript
from tests.companion.following.noisy import Misreading, Overlooking
from tests.companion.following.trial import Trial


def in_a_city(kind):
    return lambda token: token.kind == kind and token.zone in CITY_ZONES


def deals(actions):
    return [action.card for action in actions if isinstance(action, Deal)]


def test_the_count_names_humans_that_are_misread_at_set_up():
    script = OvniScript(fouls=())
    camera = Misreading(script, in_a_city("human religious"), "human scientist", False, times=2)
    trial = Trial(script, camera).run(until=lambda match: match.position.phase != "lay-out")
    assert trial.table.match.position.humans == script.match.position.humans


def test_a_human_that_is_never_seen_does_not_hold_up_the_game():
    script = OvniScript(fouls=())
    camera = Overlooking(script, lambda kind, zone: kind.startswith("human") and zone == "city 6")
    trial = Trial(script, camera).run(until=lambda match: match.position.phase == "deal")
    assert trial.table.match.position.humans == script.match.position.humans
    assert not trial.counts["questions"]


def test_a_starting_alien_that_is_never_seen_is_asked_for_once_the_cards_are_out():
    script = OvniScript(fouls=())
    camera = Overlooking(script, lambda kind, zone: kind.startswith("alien") and zone == "blue")
    trial = Trial(script, camera).run(until=lambda match: match.position.phase == "command")
    assert script.match.position.phase == "command"
    assert trial.table.match.position.held == script.match.position.held


def test_an_alien_that_is_surely_misread_on_a_card_is_mended_when_it_is_handed_out():
    script = OvniScript(fouls=(), seed=2)
    camera = Misreading(
        script, lambda t: t.kind == "alien pilot" and t.zone.startswith("area"), "alien abductor"
    )
    trial = Trial(script, camera).run(until=lambda match: match.position.round.number == 2)
    assert deals(entry.action for entry in trial.table.entries)[:3] == deals(script.actions)[:3]
    assert trial.table.match.position.held == script.match.position.held
    assert not trial.counts["false"]


def test_something_unrecognised_in_the_box_for_bonus_2_is_asked_about():
    script = OvniScript(fouls=())
    camera = Misreading(script, lambda token: token.zone.endswith("/bonus 2"), "", False)
    trial = Trial(script, camera).run(
        until=lambda match: camera.done and match.position.phase == "act"
    )
    assert any(getattr(entry.action, "bonus", 0) == 2 for entry in trial.table.entries)
    assert trial.counts["questions"] == 1

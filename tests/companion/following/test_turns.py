"""The tap or buzz that ends a turn waits for the camera, and only while one is watching."""

import pytest

from companion.following.turns import HANDS, INSIST, WATCHING
from companion.games.ovni.rules.actions import EndTurn
from companion.play.table import UNGUARDED, Fouled, Request
from companion.referee import Referee
from companion.storage import records
from firmware_bridge.events import Buzz, Stamp
from tests.companion.engine.forms import fillings
from vision.sighting import Sighting


class Evening:
    """A referee with a clock of its own, and a game of Ovni that has reached a first turn."""

    def __init__(self, folder):
        self.now, self.folder = 50.0, folder
        self.referee = Referee(folder, clock=lambda: self.now)
        header = records.parse_header({"game": "ovni", "players": ["red", "blue", "green"]})
        self.table = table = self.referee.new_game(header)
        while table.match.position.phase != "act":
            table.act(records.parse_action(next(fillings(table.match.forms()[0])), table.match))
        self.first, self.second, _ = table.match.position.queue

    @property
    def mover(self):
        return self.table.match.position.mover

    def see(self, after=0.25, hidden=()):
        self.now += after
        self.referee.camera_feed.relay.see(self.table, Sighting(self.now, 0, (), frozenset(hidden)))

    def tap(self, player, request=UNGUARDED):
        self.referee.act(self.table, EndTurn(player), request)

    def reboot(self):
        self.referee.close()
        self.now = 0.0
        self.referee = Referee(self.folder, clock=lambda: self.now)
        self.table = self.referee.tables.get(self.table.id)

    def buzz(self, player):
        seat = self.table.match.players.index(player) + 1
        self.referee.boards.hear(Buzz(seat, Stamp("board", 0, self.now, self.now)))


@pytest.fixture
def evening(tmp_path):
    evening = Evening(tmp_path)
    yield evening
    evening.referee.close()


def test_with_no_camera_a_tap_ends_the_turn_at_once_and_a_buzzer_does_nothing(evening):
    evening.buzz(evening.first)
    assert evening.mover == evening.first
    evening.tap(evening.first)
    assert evening.mover == evening.second


@pytest.mark.parametrize("signal", [Evening.tap, Evening.buzz])
def test_under_the_camera_one_signal_ends_one_turn_at_the_next_picture(evening, signal):
    evening.see()
    signal(evening, evening.first)
    signal(evening, evening.first)
    assert evening.mover == evening.first
    evening.see()
    evening.see()
    assert evening.mover == evening.second and evening.table.call is None


def test_a_camera_that_is_busy_with_one_long_look_still_checks_the_turn(evening):
    evening.see()
    taken = evening.now + 0.25
    evening.now += 6
    evening.tap(evening.first)
    assert "waiting for the camera" in str(evening.table.notice)
    evening.referee.camera_feed.relay.see(evening.table, Sighting(taken, 0, (), frozenset()))
    assert evening.mover == evening.first, "that picture is from before the turn was played"
    evening.see()
    assert evening.mover == evening.second and evening.table.notice is None


def test_another_players_buzzer_is_passed_over_and_their_tap_is_refused(evening):
    evening.see()
    evening.buzz(evening.second)
    evening.see()
    assert evening.mover == evening.first and evening.table.call is None
    with pytest.raises(Fouled):
        evening.tap(evening.second)


def test_the_turn_waits_for_hands_to_leave_and_says_so(evening):
    evening.see()
    evening.tap(evening.first)
    evening.see(HANDS, hidden=["city 1"])
    assert evening.mover == evening.first and "hands away" in str(evening.table.notice)
    evening.see()
    assert evening.mover == evening.second and evening.table.notice is None


def test_a_second_tap_ends_a_turn_that_the_camera_cannot_see(evening):
    evening.see()
    evening.tap(evening.first)
    evening.see(INSIST, hidden=["city 1"])
    evening.tap(evening.first)
    evening.see()
    assert evening.mover == evening.second


def test_a_camera_that_has_stopped_holds_nothing_back(evening):
    evening.see()
    evening.now += WATCHING + 0.1
    evening.tap(evening.first)
    assert evening.mover == evening.second


def test_an_undo_drops_a_tap_that_was_still_held(evening):
    evening.tap(evening.first)
    evening.see()
    evening.tap(evening.second)
    evening.table.undo()
    evening.table.act(EndTurn(evening.first))
    evening.see()
    evening.see(hidden=["city 1"])
    assert evening.mover == evening.second


@pytest.mark.parametrize("restarted", [False, True])
def test_a_retry_of_a_held_tap_is_not_insisting(evening, restarted):
    request = Request(evening.table.rev, "the tap")
    evening.see()
    evening.tap(evening.first, request)
    if restarted:
        evening.reboot()
    evening.see(INSIST, hidden=["city 1"])
    evening.tap(evening.first, request)
    assert evening.mover == evening.first
    evening.see()
    assert evening.mover == evening.second


def test_after_a_restart_with_no_camera_the_table_is_told_of_the_held_tap(evening):
    evening.see()
    evening.tap(evening.first)
    evening.reboot()
    assert "End it again" in str(evening.table.notice)
    evening.tap(evening.first)
    assert evening.mover == evening.second

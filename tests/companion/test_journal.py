import sqlite3
from contextlib import closing

import pytest

from basics.errors import BadInput
from companion.play.table import Stale
from companion.referee import Referee
from companion.storage import records
from companion.storage.journal import FILE_NAME, Journal, Line
from tests.support import Served, capture, draw, roll

HEADER = records.parse_header({"game": "reflex-capture", "players": ["red", "blue"]})


@pytest.mark.slow
def test_an_acknowledged_action_survives_kill_9_and_the_board_feeds_the_resumed_game(
    tmp_path, terminal
):
    served = Served(tmp_path, "--serial", terminal.name)
    with served:
        game = served.new_game("reflex-capture")
        served.act(game, draw("red"), roll(1, 1))
        served.call(f"/api/games/{game}/undo", {})
        before = served.act(game, roll(3, 1) | {"id": "once"})
        served.kill()
    with served:
        assert served.state(game) == before
        assert served.act(game, roll(3, 1) | {"id": "once"}) == before
        with served.open(f"/api/games/{game}/events") as events:
            events.readline()
            terminal.say("PAD 1 UP 10", "BUZZ 2 20")
            next(line for line in events if b'"seq": 3' in line)
        assert served.actions(game)[-1] == capture("blue", "pig")


def test_resuming_does_not_judge_again(referee, tmp_path):
    table = referee.tables.start(HEADER)
    referee.journal.append(table.id, 0, [Line(1, draw("blue"))], None)
    with closing(Referee(tmp_path / "data")) as resumed:
        assert resumed.tables.get(table.id).match.position.phase == "roll"


def test_two_referees_on_one_folder_never_both_apply_a_move(referee, tmp_path):
    ours = referee.tables.start(HEADER)
    action = records.parse_action(draw("red"), ours.match)
    with closing(Referee(tmp_path / "data")) as other:
        other.tables.get(ours.id).act(action)
    with pytest.raises(Stale):
        ours.act(action)
    assert len(ours.entries) == 1


def test_a_write_that_fails_changes_nothing(referee, host):
    table = referee.tables.start(HEADER)
    referee.journal._db.execute("PRAGMA query_only = ON")
    assert host.post(f"/api/games/{table.id}/actions", json=draw("red")).status_code == 507
    assert (table.rev, table.entries) == (0, [])


def test_a_newer_or_broken_file_is_refused_and_left_as_it_is(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(BadInput, match="newer"):
        Journal(tmp_path)
    (tmp_path / FILE_NAME).write_text("not a database, but somebody's notes")
    with pytest.raises(BadInput, match="not a database"):
        Journal(tmp_path)
    assert (tmp_path / FILE_NAME).read_text().endswith("notes")

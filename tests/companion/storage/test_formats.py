"""What a release wrote keeps opening. Never change a file in `stored`: add a folder."""

import json
import sqlite3
from contextlib import closing

import pytest

from basics.errors import BadInput
from companion.history.reports import public_state
from companion.play.table import Request
from companion.referee import Referee
from companion.storage import database
from companion.storage.journal import FILE_NAME, Journal
from companion.storage.standings import Standing
from tests.companion.storage.games import STATES, STORED, begin, everything, files_of, old_folder

ZOE = "Zoë 🐄"


def holds_the_fixture(referee):
    for game, state in STATES.items():
        assert state.items() <= public_state(referee.tables.get(game)).items()
    assert [stored.id for stored in referee.journal.games()] == [*STATES][::-1]
    assert Standing(ZOE, 1, 1, (0.4, 0.5, 2)) in referee.journal.players(9)
    table = referee.tables.get(referee.journal.games("unfinished", kind="reflex-capture")[0].id)
    assert referee.tables.seat_of(table, "seat-token") == "blue"
    assert table.is_repeat(Request(id="once"))
    assert referee.boards.wiring.buzzers[:3] == (3, 2, 1)
    assert referee.boards.wiring.thresholds[2].down == 600
    assert referee.boxes.load("ovni").cities == {4: "Berlim", 5: "Tóquio"}
    assert referee.boxes.load("farms-race").maps[0].name == "Clover"


@pytest.mark.parametrize("version", range(1, database.FORMAT + 1))
def test_a_data_folder_opens_whole_and_again(tmp_path, version):
    folder = old_folder(tmp_path / "data")
    (folder / FILE_NAME).write_bytes((STORED / str(version) / FILE_NAME).read_bytes())
    with closing(sqlite3.connect(folder / FILE_NAME)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (version,)
        settings = {name: json.loads(text) for name, text in db.execute("SELECT * FROM settings")}
    for _ in range(2):
        with closing(Referee(folder)) as referee:
            holds_the_fixture(referee)
            assert referee.boards.table.match.game.id == "reflex-capture"
            assert referee.damage is None and settings.items() <= referee.journal.settings().items()


@pytest.mark.parametrize("folder", ["2", "3"])
def test_a_backup_restores(referee, folder):
    with (STORED / folder / "backup.zip").open("rb") as backup:
        assert not referee.restore(backup).lost
    holds_the_fixture(referee)


@pytest.mark.parametrize("state", [*STATES.values()][:4], ids=lambda state: state["game"])
def test_a_record_replays(run, state):
    replayed = json.loads(run("replay", STORED / "1" / f"{state['game']}.jsonl", "--json").stdout)
    assert (replayed["scores"], replayed["fouls"]) == (state["scores"], [])


def test_a_migration_that_fails_leaves_the_old_format(tmp_path, monkeypatch):
    folder = old_folder(tmp_path / "data")
    with monkeypatch.context() as patch, pytest.raises(BadInput):
        patch.setattr("companion.storage.standings.count", lambda db, _: db.execute("nonsense"))
        Journal(folder)
    with closing(Referee(folder)) as referee:
        holds_the_fixture(referee)


def test_a_newer_database_is_refused_untouched(tmp_path):
    folder = old_folder(tmp_path / "data")
    with closing(sqlite3.connect(folder / FILE_NAME)) as db:
        db.executescript(f"PRAGMA user_version = {database.FORMAT + 1}; DROP TABLE lines")
    before = files_of(folder)
    with pytest.raises(BadInput, match="newer"):
        Referee(folder)
    assert files_of(folder) == before | {"referee.lock": b""}


def test_newer_wiring_is_refused_untouched(tmp_path):
    with closing(Journal(tmp_path)) as journal:
        journal.set_setting("wiring", {"format": 2, "lasers": 1})
        with pytest.raises(BadInput, match="newer"):
            Referee(tmp_path)
        assert journal.settings()["wiring"] == {"format": 2, "lasers": 1}


@pytest.mark.parametrize("game", ["ovni", "farms-race"])
def test_newer_box_data_is_refused_as_newer_whatever_keys_it_has(referee, host, game):
    file = referee.folder / f"{game}.toml"
    file.write_text(text := "lasers = 1\nformat = 2\n")
    refused = host.post("/api/games", json={"game": game, "players": ["a", "b"]})
    assert "newer" in refused.json["error"] and file.read_text() == text


def test_a_newer_record_is_not_imported(referee, host):
    refused = host.post("/api/import", data='{"format": 2, "game": "chess", "clock": 5}')
    assert "newer" in refused.json["error"] and everything(referee.journal) == []


def test_a_game_begun_after_the_clock_was_set_back_is_still_the_newest(referee, monkeypatch):
    begin(referee)
    monkeypatch.setattr("time.time", lambda: 86400.0)
    table = begin(referee)
    assert referee.boards.table is table and referee.journal.games()[0].id == table.id


def test_a_referee_without_a_folder_reads_nothing_from_the_current_one(monkeypatch):
    monkeypatch.chdir(STORED / "1")
    with closing(Referee(None)) as referee:
        assert referee.boxes.load("ovni").cities == {}
    assert not referee.folder.exists()

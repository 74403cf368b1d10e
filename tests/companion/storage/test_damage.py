import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from companion.referee import Referee
from companion.storage.journal import FILE_NAME, Journal
from tests.companion.storage.games import STATES, begin, everything, old_folder, won_by
from tests.support import KEY
from web.app import create_app

PAGE = 4096
HARMS = {
    "somebody's notes": lambda raw: b"not a database",
    "its first bytes": lambda raw: bytes(100) + raw[100:],
    "cut short": lambda raw: raw[: -2 * PAGE],
    "a page of noise": lambda raw: raw[:-PAGE] + random.Random(0).randbytes(PAGE),
    "one letter": lambda raw: raw.replace(b'{"do": "final"', b'{"do"; "final"'),
    "a move that is none": lambda raw: raw.replace(b'{"do": "final"', b'{"do": "fidal"'),
}


@pytest.mark.slow
@pytest.mark.parametrize("harm", HARMS)
def test_a_damaged_database_is_set_aside_and_play_goes_on(tmp_path, harm):
    folder = old_folder(tmp_path / "data")
    damaged = HARMS[harm]((folder / FILE_NAME).read_bytes())
    (folder / FILE_NAME).write_bytes(damaged)
    with closing(Referee(folder)) as referee:
        (aside,) = folder.glob("damaged-*")
        assert (aside / FILE_NAME).read_bytes() == damaged
        home = create_app(referee, KEY).test_client().get(f"/?key={KEY}", follow_redirects=True)
        assert aside.name in home.text
        rescued = [referee.tables.get(stored.id) for stored in referee.journal.games()]
        assert bool(rescued) == (harm not in ("somebody's notes", "its first bytes"))
        assert all(table.match.result.scores == STATES[table.id]["scores"] for table in rescued)
        game = won_by(referee, "red").id
    with closing(Referee(folder)) as referee:
        assert referee.damage is None and referee.tables.get(game).match.over


def test_one_bad_line_costs_one_game_and_no_setting(tmp_path):
    folder = old_folder(tmp_path / "data")
    (folder / FILE_NAME).write_bytes(HARMS["one letter"]((folder / FILE_NAME).read_bytes()))
    with closing(Referee(folder)) as referee:
        assert "4 games were rescued" in str(referee.damage)
        assert referee.journal.settings().keys() >= {"key", "secret", "wiring"}


@pytest.mark.parametrize(
    "change", [(b'"white": 3, "black": 1}', b'"white": 4, "black": 1}'), (b'"Ana": 1', b'"Ana": 7')]
)
def test_a_changed_digit_is_found_at_the_start_and_its_game_is_named(tmp_path, change):
    with closing(Referee(tmp_path)) as referee:
        whole = begin(referee).id
        won_by(referee, "Ana", ("Ana", "Bia"))
    raw = (tmp_path / FILE_NAME).read_bytes()
    (tmp_path / FILE_NAME).write_bytes(raw.replace(*change))
    with closing(Referee(tmp_path)) as referee:
        assert [game.id for game in referee.journal.games()] == [whole]
        assert "(Ana and Bia)" in str(referee.damage)


@pytest.mark.parametrize("change", ["rev = 1", "started = 1e300"])
def test_a_game_whose_numbers_cannot_be_is_found_and_mended(tmp_path, change):
    with closing(Referee(tmp_path)) as referee:
        won_by(referee, "red")
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as db, db:
        db.execute(f"UPDATE games SET {change}")
    with closing(Referee(tmp_path)) as referee:
        assert "1 game was rescued" in str(referee.damage)
    with closing(Referee(tmp_path)) as referee:
        assert referee.damage is None and referee.journal.players(9)[0].won == 1


@pytest.mark.slow
def test_damage_twice_in_a_day_overwrites_nothing(tmp_path):
    for text in ("first", "second"):
        (tmp_path / FILE_NAME).write_text(text)
        Referee(tmp_path).close()
    assert {file.read_text() for file in tmp_path.glob("damaged-*/*")} == {"first", "second"}


@pytest.mark.parametrize("left", [b"", b"noise" * 1000])
def test_the_log_of_a_ruined_database_is_kept(referee, tmp_path, left):
    begin(referee)
    crashed = shutil.copytree(referee.folder, tmp_path / "crashed")
    log = (crashed / f"{FILE_NAME}-wal").read_bytes()
    (crashed / FILE_NAME).write_bytes(left)
    with closing(Referee(crashed)) as resumed:
        kept = [file.read_bytes() for file in crashed.glob("damaged-*/*-wal")]
        assert kept == [log] or everything(resumed.journal) == everything(referee.journal)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(25))
def test_noise_anywhere_never_keeps_the_referee_from_starting(tmp_path, seed):
    folder, rng = old_folder(tmp_path / "data", 2), random.Random(seed)
    raw = bytearray((folder / FILE_NAME).read_bytes())
    start, size = rng.randrange(100, len(raw) - PAGE), rng.choice([16, 300, PAGE])
    raw[start : start + size] = rng.randbytes(size)
    (folder / FILE_NAME).write_bytes(raw)
    with closing(Referee(folder)) as referee:
        assert won_by(referee, "red").match.over
        for whole in everything(referee.journal)[1:]:
            assert len(referee.tables.get(whole.game.id).entries) == STATES[whole.game.id]["seq"]


def test_a_sound_database_with_a_write_under_way_is_not_taken_for_damaged(referee):
    begin(referee)
    with closing(sqlite3.connect(referee.folder / FILE_NAME)) as db:
        db.execute("DELETE FROM games")
        with closing(Journal(referee.folder)) as other:
            assert len(other.games()) == 1

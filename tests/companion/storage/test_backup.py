import json
import random
import zipfile
from contextlib import closing, suppress
from io import BytesIO

import pytest

from basics.errors import BadInput
from basics.files import MAX_TEXT_BYTES
from companion.backups.backup import write_backup
from companion.referee import Referee
from companion.storage.journal import OF_THIS_MACHINE
from tests.companion.storage.games import (
    STORED,
    begin,
    do,
    everything,
    files_of,
    old_folder,
    won_by,
)
from tests.support import END, capture, draw, roll


@pytest.fixture
def other(tmp_path):
    """Another machine, which has been in use."""
    with closing(Referee(old_folder(tmp_path / "other"))) as other:
        (other.folder / "ufo-farmer.pieces").write_bytes(b"lessons")
        (other.folder / "pictures" / "a").mkdir(parents=True)
        (other.folder / "pictures" / "a" / "1.jpg").write_bytes(b"a picture")
        other.journal.set_setting("camera", {"format": 1, "zones": {}})
        other.tables.set_deleted(begin(other).id, True)
        yield other


def backup_of(referee):
    write_backup(referee.journal, referee.folder, file := BytesIO())
    return file.getvalue()


def edited(backup, name, change):
    with zipfile.ZipFile(BytesIO(backup)) as old, zipfile.ZipFile(file := BytesIO(), "w") as new:
        for member, content in ({name: b""} | {n: old.read(n) for n in old.namelist()}).items():
            new.writestr(member, change(content) if member == name else content)
    return file.getvalue()


def carried(settings):
    return {name: value for name, value in settings.items() if name not in OF_THIS_MACHINE}


def with_contents(backup, **keys):
    return edited(backup, "backup.json", lambda raw: json.dumps(json.loads(raw) | keys))


def test_an_empty_install_gets_everything_but_the_key(other, referee, host):
    assert host.post("/api/restore", data=backup_of(other)).json["restored"] == 6
    assert everything(referee.journal) == everything(other.journal)
    assert referee.journal.players(9) == other.journal.players(9)
    settings = other.journal.settings()
    assert settings.pop("key").encode() not in backup_of(other)
    assert carried(referee.journal.settings()) == carried(settings)
    assert referee.boards.wiring == other.boards.wiring
    for name in ("ovni.toml", "farms-race.toml", "ufo-farmer.pieces", "pictures/a/1.jpg"):
        assert (referee.folder / name).read_bytes() == (other.folder / name).read_bytes()
    for stored in other.journal.games():
        assert host.get(f"/games/{stored.id}").status_code == 200
        assert referee.tables.get(stored.id).match == other.tables.get(stored.id).match


def test_a_used_install_loses_nothing_and_its_game_keeps_the_board(other, referee, host):
    won_by(referee, "blue")
    table, secret = do(begin(referee), draw("red")), referee.journal.secret()
    (referee.folder / "ovni.toml").write_text("links = [[7, 8]]")
    own = everything(referee.journal)
    said = host.post("/api/restore", data=backup_of(other)).json["say"]
    assert "stay in use: ovni.toml." in said[-1] and "farms-race.toml" in said[-2]
    assert everything(referee.journal) == own + everything(other.journal)
    assert referee.boxes.load("ovni").links == ((7, 8),) and referee.journal.secret() == secret
    assert referee.boards.table is do(table, roll(1, 1))
    assert [(s.played, s.won) for s in referee.journal.players(9) if s.name == "blue"] == [(2, 1)]


def test_an_old_backup_takes_no_move_away_and_brings_back_what_was_erased(referee, host):
    table, erased, deleted = begin(referee), won_by(referee, "red").id, begin(referee).id
    backup = host.get("/api/backup").data
    do(table, draw("red"))
    host.post(f"/api/games/{erased}/delete")
    host.post("/api/erase-deleted")
    host.post(f"/api/games/{deleted}/delete")
    assert [host.post("/api/restore", data=backup).json["restored"] for _ in "12"] == [2, 0]
    assert [host.get(f"/api/games/{g}").json["seq"] for g in (table.id, erased, deleted)] == [
        1,
        5,
        0,
    ]


def test_a_game_that_went_on_elsewhere_catches_up_on_its_open_screens(other, referee):
    theirs = do(begin(other), draw("red"))
    referee.restore(BytesIO(backup_of(other)))
    ours = referee.tables.get(theirs.id)
    do(theirs, roll(3, 1), capture("blue", "pig"), END, {"do": "final"})
    tick = ours.tick
    assert referee.restore(BytesIO(backup_of(other))).games == [ours.id]
    assert (ours.match, ours.result) == (theirs.match, theirs.result) and ours.tick > tick
    ours.undo()
    assert len(ours.entries) == 4


def test_a_game_that_went_on_in_both_places_is_kept_twice(other, referee):
    theirs = do(begin(other), draw("red"))
    referee.restore(BytesIO(backup_of(other)))
    ours = do(referee.tables.get(theirs.id), roll(1, 1))
    do(theirs, roll(2, 2))
    (copy,) = referee.restore(BytesIO(backup_of(other))).games
    assert referee.tables.get(copy).match == theirs.match != ours.match
    assert referee.restore(BytesIO(backup_of(other))).games == []


def last_game(old, new):
    return lambda backup: edited(backup, "games.jsonl", lambda raw: new.join(raw.rsplit(old, 1)))


FIRST_FORMAT = (STORED / "2" / "backup.zip").read_bytes()
REFUSED = {
    "empty": (lambda backup: b"", "not a backup"),
    "cut short": (lambda backup: backup[:-200], "cut short"),
    "newer": (lambda backup: with_contents(backup, format=3, settings=[]), "newer"),
    "newer wiring": (lambda b: with_contents(b, settings={"wiring": {"format": 2}}), "newer"),
    "newer box": (lambda b: edited(b, "files/ovni.toml", lambda _: "format = 2"), "newer"),
    "newer game": (lambda _: last_game(b'"format":1', b'"format":2')(FIRST_FORMAT), "newer"),
    "a way out": (lambda b: edited(b, "files/../out.toml", lambda _: "x"), "not a backup"),
    "the database": (lambda b: edited(b, "files/referee.sqlite", lambda _: "x"), "not a backup"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_backup_is_refused_before_anything_is_written(other, referee, host, name):
    (spoil, cause), before = REFUSED[name], files_of(referee.folder).keys()
    refused = host.post("/api/restore", data=spoil(backup_of(other)))
    assert refused.status_code == 400 and cause in refused.json["error"]
    assert (everything(referee.journal), carried(referee.journal.settings())) == ([], {})
    assert files_of(referee.folder).keys() == before


DAMAGED_GAMES = {
    "odd winner": (b'"winners":["b"]', b'"winners":["z"]'),
    "odd move": (b'"do":"peek"', b'"do":"poke"'),
    "odd move in a finished game": (b'"do":"end-round"', b'"do":"end-sound"'),
    "no JSON": (b'"lines":[', b'"lines":}'),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", DAMAGED_GAMES)
@pytest.mark.parametrize("folder", ["2", "3"])
def test_a_damaged_game_is_named_and_the_others_are_restored(referee, host, folder, name):
    backup = last_game(*DAMAGED_GAMES[name])((STORED / folder / "backup.zip").read_bytes())
    answer = host.post("/api/restore", data=backup).json
    assert (answer["restored"], answer["lost"]) == (4, 1) and "left out" in answer["say"][-1]
    assert all(host.get(f"/games/{g.id}").status_code == 200 for g in referee.journal.games())


@pytest.mark.parametrize("zipped_again", [True, False])
def test_a_changed_digit_is_found_and_its_game_is_named(other, referee, host, zipped_again):
    do(begin(other, ("Ana", "Bia")), draw("Ana"), roll(6, 5))
    change = b'"white":6,"black":5', b'"white":6,"black":4'
    unpacked = edited(backup_of(other), "games.jsonl", lambda raw: raw)
    backup = last_game(*change)(unpacked) if zipped_again else unpacked.replace(*change, 1)
    answer = host.post("/api/restore", data=backup).json
    assert (answer["restored"], answer["lost"]) == (6, 1)
    assert zipped_again or "(Ana and Bia)" in answer["say"][-1]


@pytest.mark.parametrize("setting", [{"wiring": {"pads": "x"}}, {"secret": 5}])
def test_a_damaged_setting_or_box_costs_no_game(other, referee, host, setting):
    (other.folder / "ovni.toml").write_text("links = [[")
    answer = host.post("/api/restore", data=with_contents(backup_of(other), settings=setting)).json
    assert everything(referee.journal) == everything(other.journal)
    assert carried(referee.journal.settings()) == {} and "ovni.toml" in answer["say"][-1]
    assert {file.name for file in referee.folder.glob("*.toml")} == {"farms-race.toml"}


@pytest.mark.parametrize(("member", "restored"), [("games.jsonl", 5), ("backup.json", 6)])
def test_one_bad_bit_costs_no_more_than_what_it_lies_in(other, host, member, restored):
    raw = bytearray(backup_of(other))
    raw[zipfile.ZipFile(BytesIO(raw)).getinfo(member).header_offset + 100] ^= 1
    answer = host.post("/api/restore", data=bytes(raw)).json
    assert answer["restored"] == restored and "left out" in answer["say"][-1]


def test_a_backup_that_a_mac_has_unpacked_and_zipped_again_restores(other, referee):
    with (
        zipfile.ZipFile(BytesIO(backup_of(other))) as old,
        zipfile.ZipFile(file := BytesIO(), "w") as new,
    ):
        for name in ("__MACOSX/backup/._backup.json", "backup/files/.DS_Store"):
            new.writestr(name, "")
        for name in old.namelist():
            new.writestr(f"backup/{name}", old.read(name))
    assert "ovni.toml" in referee.restore(file).added
    assert everything(referee.journal) == everything(other.journal)


def test_a_game_of_any_size_comes_back(other, referee):
    game = begin(other).id
    other.journal.set_pending(game, "bulk", "x" * (MAX_TEXT_BYTES + 1))
    assert game in referee.restore(BytesIO(backup_of(other))).games


def test_a_backup_that_would_not_restore_is_not_saved(referee, host, monkeypatch):
    won_by(referee, "red")
    monkeypatch.setattr("companion.backups.backup.MAX_UNPACKED", 100)
    assert "copy its folder" in host.get("/api/backup").json["error"]


def set_up_with(size):
    return {"format": 2, "zones": {"ufo-farmer": {"centre": [[0, 0], [size, 0], [size, size]]}}}


def test_an_empty_camera_set_up_gives_way_and_the_owner_chooses_between_real_ones(
    other, referee, host
):
    referee.journal.set_setting("camera", {"format": 2, "cameras": {}})
    other.journal.set_setting("camera", set_up_with(0.5))
    assert host.post("/api/restore", data=backup_of(other)).json["offers"] == []
    assert referee.journal.setting("camera", 9) == set_up_with(0.5)
    other.journal.set_setting("camera", set_up_with(0.9))
    (offer,) = host.post("/api/restore", data=backup_of(other)).json["offers"]
    assert referee.journal.setting("camera", 9) == set_up_with(0.5)
    host.post(f"/api/restore?prefer={offer['name']}", data=backup_of(other))
    assert referee.journal.setting("camera", 9) == set_up_with(0.9)


def test_a_backup_that_unpacks_to_too_much_is_refused(other, referee, monkeypatch):
    backup = backup_of(other)
    monkeypatch.setattr("companion.backups.backup.MAX_UNPACKED", 10_000)
    with pytest.raises(BadInput, match="unpacks"):
        referee.restore(BytesIO(backup))


@pytest.mark.slow
def test_a_changed_byte_brings_in_no_false_game_and_loses_none_unnamed(other):
    backup, rng, games = backup_of(other), random.Random(0), everything(other.journal)
    for _ in range(80):
        raw = bytearray(backup)
        raw[rng.choice([rng.randrange(len(raw)), -rng.randrange(1, 500)])] ^= rng.randrange(1, 256)
        with closing(Referee(None)) as fresh:
            done = None
            with suppress(BadInput):
                done = fresh.restore(BytesIO(raw))
            assert all(whole in games for whole in everything(fresh.journal))
            assert done is None or len(done.games) + len(done.lost) == len(games)


def test_erasing_pictures_leaves_none_in_the_folder_or_in_a_later_backup(other, referee, host):
    referee.restore(BytesIO(backup_of(other)))
    games = everything(referee.journal)
    assert host.post("/api/erase-pictures").status_code == 200
    assert {file.stem for file in referee.folder.iterdir()} == {"referee", "ovni", "farms-race"}
    assert everything(referee.journal) == games
    assert len(zipfile.ZipFile(BytesIO(host.get("/api/backup").data)).namelist()) == 4

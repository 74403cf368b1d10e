"""Save what the camera saw: recording a game, handing the file out, and refereeing it again."""

import json
import shutil
import zipfile
from contextlib import closing
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from calibration.zones import Zones, parse_zones
from companion.engine.actions import FinalCount, as_json
from companion.following.video import zones_of
from companion.games.ufo_farmer.simulator.script import UfoScript
from companion.play.table import UNGUARDED
from companion.recording import file as recording_file
from companion.recording import recorder as recording
from companion.referee import Referee
from companion.simulator.film import Film
from companion.storage import records
from vision.patching import Decoder, Encoder
from vision.pieces import storage
from vision.watcher import Watcher

FRAME = 0.1  # seconds
CORNER = Zones({"dice": ((100, 100), (300, 100), (300, 220), (100, 220))})
FORMAT_1 = Path(__file__).with_name("format-1.recording")


def new_game(referee, game="ufo-farmer", players=("red", "blue")):
    return referee.new_game(records.parse_header({"game": game, "players": players}))


def noise(seed):
    return np.random.default_rng(seed).integers(0, 256, (360, 640, 3), np.uint8)


def film(recorder, table, pictures):
    encoder = Encoder()
    for n, picture in enumerate(pictures):
        for frame in encoder.frames(recorder.take(table), CORNER, picture, 500 + n * FRAME):
            recorder.keep(table, "table", frame, None)


def entries_of(path):
    with path.open("rb") as file:
        return [*recording_file.entries(file)]


def test_a_recorded_game_is_refereed_again_with_its_taps_and_undos(referee, taught, run, tmp_path):
    script, lens = UfoScript(("Red", "Blue"), 2, fouls=()), Film()
    table, feed = referee.new_game(records.parse_header(script.header)), referee.camera_feed
    zones = zones_of(table.match, parse_zones({"zones": lens.zones(script.scene)}))
    watcher, encoder, recorder = Watcher(zones, storage.load(taught)), Encoder(), feed.recorder
    recorder.switch_on(table)
    now = 0.0
    for beat in script.play():
        lens.aim(script.scene)
        for _ in range(round(beat.seconds / FRAME)):
            picture = np.ascontiguousarray(np.asarray(lens.frame(now := now + FRAME))[..., ::-1])
            for frame in encoder.frames(recorder.take(table), zones, picture, now):
                recorder.keep(table, "table", frame, taught)
            for seen in watcher.see(picture, now):
                with recorder.camera_acting(table):
                    feed.relay.see(table, seen)
        if len(table.entries) >= 3:
            break
    for count in (4, 2):
        line = {"do": "set-base", "player": "Red", "animal": "cow", "count": count}
        referee.act(table, records.parse_action(line, table.match), UNGUARDED)
        recorder.take(table)
        if count == 4:
            table.undo()
    referee.act(table, FinalCount(), UNGUARDED)
    recorder.switch_off(table)

    file, out = recorder.file(table.id), tmp_path / "again.jsonl"
    done = run("watch", file, "--json", "--out", out)
    again = [json.loads(line) for line in out.read_text().splitlines()[1:]]
    assert again == [*map(as_json, table.actions())] and again[0]["animal"]
    assert (done.exit_code, json.loads(done.stdout)["over"]) == (0, True)
    changes = [e for e in entries_of(file) if isinstance(e, recording_file.Changed)]
    tapped = {line["do"] for change in changes if change.by == "tap" for line in change.actions}
    assert tapped == {"set-base", "final"}


def test_only_the_zones_part_and_only_what_changes_is_kept():
    table = np.full((360, 640, 3), 90, np.uint8)
    outside, inside = table.copy(), table.copy()
    outside[250:, 400:] = inside[150:180, 150:180] = 250
    encoder, pictures = Encoder(), [table, table, outside, inside, inside, inside, inside]
    frames = [f for n, p in enumerate(pictures) for f in encoder.frames(1, CORNER, p, n * FRAME)]
    assert [len(frame.patches) for frame in frames] == [1, 0, 0, 1, 1, 0, 0]
    view = frames[0].view
    assert (view.width, view.height, view.zones.zones["dice"][0]) == (221, 141, (10, 10))
    decoder = Decoder(view)
    *_, last = (decoder.picture(frame.patches) for frame in frames)
    assert np.abs(last.astype(int) - inside[90:231, 90:311]).mean() < 1


def test_it_is_off_until_switched_on_and_then_every_screen_says_so(referee, host, app):
    table, saying = new_game(referee), "is being saved"
    address = f"/api/games/{table.id}/recording"
    film(referee.camera_feed.recorder, table, [noise(0)])
    assert not (referee.folder / recording.FOLDER).exists()
    assert saying not in host.get(f"/games/{table.id}/tv").text
    assert app.test_client().post(address, json={"on": True}).status_code == 401
    for on in (True, True, False, False):
        assert host.post(address, json={"on": on}).status_code == 200
        for page in ("", "/tv"):
            assert (saying in host.get(f"/games/{table.id}{page}").text) == on
        assert bool(referee.camera_feed._orders("table").take) == on


@pytest.mark.parametrize("end", ["actions", "recording/give-up", "delete"])
def test_it_is_handed_out_only_once_the_game_is_over_or_given_up(referee, host, app, end):
    table = new_game(referee)
    address = f"/api/games/{table.id}/recording"
    assert host.get(address).status_code == 404
    host.post(address, json={"on": True})
    film(referee.camera_feed.recorder, table, [noise(0)])
    assert host.get(address).status_code == 409
    assert "Save the recording" not in host.get("/recordings").text
    assert host.post(f"/api/games/{table.id}/{end}", json={"do": "final"}).status_code == 200
    assert "Save the recording" in host.get("/recordings").text
    assert app.test_client().get(address).status_code == 401
    with host.get(address) as answer:
        last = [*recording_file.entries(BytesIO(answer.data))][-1]
    assert last.actions == [{"do": "final"}] if end == "actions" else last.frame.view
    host.post(f"/api/games/{table.id}/{'undo' if end == 'actions' else 'undelete'}")
    assert "with any secrets" in host.get(f"/games/{table.id}/tv").text
    assert host.get(address).status_code == 409


@pytest.mark.parametrize("way", ["recording", "pictures", "game"])
def test_it_is_in_no_backup_and_is_erased(referee, host, way):
    table = new_game(referee)
    game = f"/api/games/{table.id}"
    host.post(f"{game}/recording", json={"on": True})
    film(referee.camera_feed.recorder, table, [noise(0)])
    names = zipfile.ZipFile(BytesIO(host.get("/api/backup").data)).namelist()
    assert not any("recording" in name for name in names)
    steps = {
        "recording": [f"{game}/recording/erase"],
        "pictures": ["/api/erase-pictures"],
        "game": [f"{game}/delete", "/api/erase-deleted"],
    }
    assert all(host.post(step).status_code == 200 for step in steps[way])
    film(referee.camera_feed.recorder, table, [noise(1)])
    assert not [*referee.folder.glob(f"{recording.FOLDER}/*")]


@pytest.mark.parametrize("cause", ["limit", "disk is nearly full"])
def test_it_stops_at_its_limit_and_says_so_while_the_game_goes_on(
    referee, host, monkeypatch, cause
):
    table, recorder = new_game(referee), referee.camera_feed.recorder
    recorder.switch_on(table)
    monkeypatch.setattr(recording, "MAX_MEGABYTES", 0.1)
    if cause != "limit":
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**6))
    film(recorder, table, map(noise, range(20)))
    assert recorder.file(table.id).stat().st_size <= 100_000 and not recorder.take(table)
    assert cause in host.get(f"/games/{table.id}/tv").text
    assert host.post(f"/api/games/{table.id}/actions", json={"do": "final"}).status_code == 200


def test_it_goes_on_after_a_crash_that_cut_its_last_frame_short(tmp_path):
    with closing(Referee(tmp_path)) as referee:
        table = new_game(referee)
        referee.camera_feed.recorder.switch_on(table)
        film(referee.camera_feed.recorder, table, map(noise, range(3)))
        file = referee.camera_feed.recorder.file(table.id)
    file.write_bytes(file.read_bytes()[:-50])
    with closing(Referee(tmp_path)) as referee:
        film(referee.camera_feed.recorder, referee.tables.get(table.id), map(noise, range(2)))
    frames = [entry.frame for entry in entries_of(file)[1:]]
    assert [round(frame.seconds, 1) for frame in frames] == [0, 0.1, 1.1, 1.2]
    assert [bool(frame.view) for frame in frames] == [True, False, True, False]


def test_format_1_opens_and_a_damaged_or_newer_file_says_so(run, tmp_path):
    whole, file = FORMAT_1.read_bytes(), tmp_path / "game.recording"
    done = run("watch", FORMAT_1, "--json")
    assert json.loads(done.stdout)["scores"] == {"red": 3, "blue": 0}
    assert "damaged" not in done.stderr
    for content, exit_code, words in (
        (whole[:-3], 0, "damaged or cut short"),
        (whole[:40], 2, "damaged from its start"),
        (whole.replace(b"recording 1", b"recording 2"), 2, "newer version"),
        (b"notes", 2, "needs --game"),
    ):
        file.write_bytes(content)
        done = run("watch", file)
        assert done.exit_code == exit_code and words in done.stderr

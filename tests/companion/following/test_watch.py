"""`referee watch` and `referee demo`, on short rendered games."""

import json
from contextlib import closing
from functools import partial
from itertools import chain, takewhile

import pytest

from companion.demo import runner
from companion.engine.actions import as_json
from companion.games.ufo_farmer.simulator.script import UfoScript
from companion.simulator.film import Film
from companion.simulator.script import Beat
from tests.companion.following.filmed import shoot
from vision.pieces.piece_set import teach


def test_watch_follows_a_round_to_the_last_frame_and_calls_its_foul(run, taught, tmp_path):
    script, film = UfoScript(("Red", "Blue", "Green"), 2, fouls=["set-up"]), Film()
    beats = takewhile(lambda _: script.match.position.round == 1, script.play())
    shoot(script.scene, chain(beats, [Beat(0.1)]), film, tmp_path / "game.mp4")
    (tmp_path / "zones").write_text(json.dumps({"zones": film.zones(script.scene)}))
    flags = {"game": "ufo-farmer", "players": "Red, Blue,Green", "pieces": taught}
    flags |= {"zones": tmp_path / "zones", "out": tmp_path / "out"}
    done = run("watch", tmp_path / "game.mp4", "--json", *(f"--{k}={v}" for k, v in flags.items()))
    report, scores = json.loads(done.stdout), {p: len(base) for p, base in script.bases.items()}
    assert (done.exit_code, report["scores"], report["questions"]) == (1, scores, [])
    assert any(scores.values()) and len((tmp_path / "out").read_text().splitlines()) == 25
    (foul,) = report["fouls"]  # an animal goes back in the box at 1.5 s, after the opening
    assert foul["rule"] == "ufo-farmer.set-up" and 1.5 <= foul["seconds"] < 2.5
    replayed = run("replay", tmp_path / "out", "--json")
    assert (replayed.exit_code, json.loads(replayed.stdout)["scores"]) == (0, scores)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({}, "not a video"),
        ({"--players": "red,pink"}, "pink/base"),
        ({"--players": "red,field"}, "zones"),
        ({"--game": "ovni"}, "city 1"),
        ({"--pieces": "zones.json"}, "not a set"),
        ({"--out": "zones.json"}, "is an input"),
    ],
)
def test_watch_names_what_is_wrong(run, taught, tmp_path, monkeypatch, changes, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "zones.json").write_text(json.dumps({"zones": UfoScript().scene.zones()}))
    (tmp_path / "notes.txt").write_text("not a video\n" * 200)
    flags = {"--game": "ufo-farmer", "--players": "red,blue", "--pieces": taught}
    flags |= {"--zones": "zones.json", "--out": "out"} | changes
    done = run("watch", "notes.txt", *(word for pair in flags.items() for word in pair))
    assert done.exit_code == 2 and cause in done.stderr and not (tmp_path / "out").exists()


@pytest.mark.slow
def test_the_demo_plays_through_camera_and_board_up_to_its_foul(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "teach", partial(teach, pixels=4_000_000))
    monkeypatch.setattr(runner, "PATIENCE", 120)
    said = []
    with closing(runner.Demo("reflex-capture", tmp_path)) as simulated:

        def hear(line):
            said.append(str(line))
            if "FOUL" in said[-1]:
                simulated.stop()

        simulated.start()
        simulated.play(hear, pace=0.5)
        assert any(entry.reaction is not None for entry in simulated.table.entries)
    assert "already holds" in said[-1]


def test_watch_takes_a_series_of_photos(run, taught, tmp_path):
    script, photos = UfoScript(fouls=()), []

    def photograph():
        photos.append(tmp_path / f"{len(photos)}.jpg")
        script.scene.picture().save(photos[-1], quality=92)

    photograph()
    for beat in script.play():
        if beat.progress and len(script.actions) == len(photos):
            photograph()
        if len(photos) == 4:
            break
    (tmp_path / "zones").write_text(json.dumps({"zones": script.scene.zones()}))
    flags = {"game": "ufo-farmer", "players": "Red,Blue", "pieces": taught}
    flags |= {"zones": tmp_path / "zones", "out": tmp_path / "out"}
    done = run("watch", *photos, *(f"--{k}={v}" for k, v in flags.items()))
    lines = [json.loads(line) for line in (tmp_path / "out").read_text().splitlines()[1:]]
    assert lines == [*map(as_json, script.actions[:3])]
    assert done.exit_code == 0 and "100%" in done.stderr

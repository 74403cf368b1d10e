"""Teaching, finding and watching, on rendered scenes unless a test says otherwise."""

import json
import zipfile

import cv2
import pytest
from click.testing import CliRunner

from basics.errors import BadInput
from companion.simulator.scene import HEIGHT, WIDTH
from companion.simulator.ufo_farmer import UfoScript
from tests.benchmarks.pieces import measure
from tests.photos import PHOTOS, needs_photos
from tests.vision.tabletop import RATE, frame
from vision.pieces import storage
from vision.pieces.lessons import read_lessons
from vision.pieces.piece_set import teach
from web.cli import main


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    folder, scene = tmp_path_factory.mktemp("lesson"), UfoScript(seed=7).lesson()
    scene.picture().save(folder / "lesson.jpg")
    pieces = [{"kind": thing.kind.title(), "box": thing.box} for thing in scene.things]
    labels = folder / "labels.json"
    labels.write_text(json.dumps({"images": [{"file": "lesson.jpg", "pieces": pieces}]}), "utf-16")
    assert CliRunner().invoke(main, ["teach", str(labels), "--out", f"{folder}/set"]).exit_code == 0
    return folder / "set"


@pytest.mark.parametrize("zoom", [1, 1.5])
def test_every_piece_is_found_on_another_table(run, taught, tmp_path, zoom):
    scene = UfoScript(("a", "b", "c", "d")).scene
    scene.picture().resize((round(WIDTH * zoom), round(HEIGHT * zoom))).save(tmp_path / "a.jpg")
    found = json.loads(run("find", "--pieces", taught, tmp_path / "a.jpg", "--json").stdout)[
        "pieces"
    ]
    assert len(found) == len(scene.things)
    for thing in scene.things:
        x, y = (zoom * value for value in thing.at)
        assert [
            p["kind"]
            for p in found
            if 0 < x - p["box"][0] < p["box"][2] and 0 < y - p["box"][1] < p["box"][3]
        ] == [thing.kind]


def test_watch_follows_a_whole_game_and_calls_its_foul(run, taught, tmp_path):
    script, frames, fouled = UfoScript(("Red", "Blue", "Green")), 0, None
    video = cv2.VideoWriter(
        f"{tmp_path}/game.mp4", cv2.VideoWriter.fourcc(*"mp4v"), RATE, (WIDTH, HEIGHT)
    )
    for beat in script.play():
        fouled, picture = frames / RATE if beat.foul else fouled, frame(script.scene)
        for _ in range(round(beat.seconds * RATE)):
            video.write(picture)
            frames += 1
    video.release()
    (tmp_path / "zones.json").write_text(json.dumps({"zones": script.scene.zones()}))
    done = run(
        *("watch", tmp_path / "game.mp4", "--game", "ufo-farmer", "--players", "Red, Blue,Green"),
        *(
            "--pieces",
            taught,
            "--zones",
            tmp_path / "zones.json",
            "--out",
            tmp_path / "out",
            "--json",
        ),
    )
    report = json.loads(done.stdout)
    scores = {player: len(base) for player, base in script.bases.items()}
    assert (done.exit_code, report["over"], report["scores"]) == (1, True, scores)
    (foul,) = report["fouls"]
    assert (foul["rule"], report["questions"]) == ("ufo-farmer.turn", [])
    assert abs(foul["seconds"] - fouled) < 0.5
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


def rewritten(source, target, **changes):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            raw = old.read(name)
            new.writestr(name, json.dumps(json.loads(raw) | changes) if name == "set.json" else raw)
    return target


def test_a_set_from_another_method_is_taught_again_from_its_lessons(taught, tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "teach", lambda lessons: lessons)
    (lesson,) = storage.load(rewritten(taught, tmp_path / "old", method=0))
    assert (len(lesson.labels), lesson.picture.shape) == (24, (HEIGHT, WIDTH, 3))
    with pytest.raises(BadInput, match="newer"):
        storage.load(rewritten(taught, tmp_path / "new", format=2))


@pytest.mark.parametrize(
    ("pieces", "cause"),
    [
        ([], "nothing to learn"),
        ([{"kind": "cow", "box": [5000, 0, 40, 40]}], "outside"),
        ([{"kind": "cow", "box": [0, 0, 0, 40]}], "across"),
        ([{"box": [0, 0, 40, 40]}], "no kind"),
    ],
)
def test_teach_names_what_is_wrong(run, taught, tmp_path, pieces, cause):
    image = {"file": str(taught.with_name("lesson.jpg")), "pieces": pieces}
    (tmp_path / "labels.json").write_text(json.dumps({"images": [image]}))
    done = run("teach", tmp_path / "labels.json", "--out", tmp_path / "set")
    assert done.exit_code == 2 and cause in done.stderr


@needs_photos
@pytest.mark.parametrize(("source", "share"), [("chessmen", 0.93), ("cards", 0.9)])
def test_real_pieces(source, share):
    pieces = teach(read_lessons(PHOTOS / f"{source}-teach" / "labels.json"))
    counts = measure(pieces, PHOTOS / f"{source}-test")
    assert counts["right"] >= share * counts["labels"] > counts["wrong"]
    assert counts["sure_wrong"] <= 0.03 * counts["sure_right"]

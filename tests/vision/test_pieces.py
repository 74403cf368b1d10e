"""Teaching and finding, on rendered scenes."""

import json
import zipfile

import pytest

from basics.errors import BadInput
from companion.games.ufo_farmer.simulator.script import UfoScript
from companion.simulator.scene import HEIGHT, WIDTH
from vision.pieces import storage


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

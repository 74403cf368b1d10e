"""A real game of draughts, with a photo of each of its 69 positions."""

import json
import subprocess

import numpy as np
import pytest

from calibration.zones import read_zones
from companion.following.video import follow
from companion.storage import records
from tests.photos import PHOTOS, needs_photos
from tests.support import REFEREE
from vision.footage import lying_still
from vision.pictures import read_photo
from vision.pieces import storage
from vision.pieces.lessons import read_lessons
from vision.pieces.piece_set import teach
from vision.watcher import Watcher, watch_frames

pytestmark = [needs_photos, pytest.mark.slow]

GAME = PHOTOS / "draughts-game"


@pytest.fixture(scope="module")
def pieces(tmp_path_factory):
    file = tmp_path_factory.mktemp("taught") / "draughts.pieces"
    storage.save(teach(read_lessons(PHOTOS / "draughts-teach" / "labels.json")), file)
    return file


def photo(number):
    return read_photo(GAME / f"{number:02}.jpg")


def watched(pictures, pieces):
    frames = (frame for n, picture in enumerate(pictures) for frame in lying_still(picture, n))
    header = records.parse_header({"game": "draughts", "players": ["white", "black"]})
    watcher = Watcher(read_zones(GAME / "zones.json"), storage.load(pieces))
    return follow(header, watch_frames(frames, watcher), look_again=watcher.look_again)


def assert_is_the_photographed_game(record):
    """After each move, the record's board is the one that the photos' authors give."""
    zones, judged = read_zones(GAME / "zones.json"), records.judge(record)
    labels = json.loads((GAME / "labels.json").read_text())["images"][1:]
    match = judged.header.start()
    for action, label in zip(judged.actions, labels, strict=True):
        match = match.apply(action)
        boxes = ((piece["kind"], *piece["box"]) for piece in label["pieces"])
        board = {int(zones.at(x + w / 2, y + h / 2)): kind for kind, x, y, w, h in boxes}
        assert {n: piece.split()[0] for n, piece in match.position.board.items()} == board
    assert (len(judged.actions), match.result.winners) == (68, ("black",))


def test_watch_records_the_whole_game(installed, draughts, pieces, tmp_path):
    command = [*REFEREE, "watch", *sorted(GAME.glob("*.jpg")), "--game", "draughts", "--json"]
    command += ["--players", "white,black", "--pieces", pieces, "--zones", GAME / "zones.json"]
    done = subprocess.run([*command, "--out", tmp_path / "game.jsonl"], capture_output=True)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert (report["winners"], report["fouls"], report["questions"]) == (["black"], [], [])
    assert_is_the_photographed_game((tmp_path / "game.jsonl").read_text())


def test_missing_photos_and_changing_light_make_no_difference(draughts, pieces):
    """Missing are an exchange, a double jump that crowns, a step, and the last move but one."""
    lamps = 1, 0.6, (0.7, 0.9, 1.1), 1.3, 1
    pictures = (
        np.clip(photo(n) * np.asarray(lamps[n // 14]), 0, 255).astype(np.uint8)
        for n in range(1, 70)
        if n not in (6, 21, 38, 68)
    )
    seen = watched(pictures, pieces)
    assert (seen.fouls, seen.questions) == ([], [])
    assert_is_the_photographed_game(records.write(seen.table.header, seen.table.actions()))


def test_a_declined_capture_is_called(draughts, pieces):
    """In photo 5 White must jump 13 to 22. The move 12 to 16 is pasted in from photo 12 instead."""
    declined, zones = photo(5).copy(), read_zones(GAME / "zones.json").zones
    for square in ("12", "16"):
        (left, top), (right, bottom) = (np.int_(end(zones[square], 0)) for end in (np.min, np.max))
        declined[top - 6 : bottom, left:right] = photo(12)[top - 6 : bottom, left:right]
    seen = watched([*map(photo, range(1, 6)), declined], pieces)
    fouls = [(call.foul.rule, call.foul.players) for call in seen.fouls]
    assert (fouls, len(seen.table.entries)) == ([("draughts.capture", ("white",))], 4)

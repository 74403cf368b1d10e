"""A referee with a stand-in camera that shows a tagged table."""

import json
from pathlib import Path
from types import SimpleNamespace

from companion.storage.records import parse_header
from tests.calibration.rig import SIZE, corner_tags, filmed
from vision.pictures import to_jpeg

FORMAT_1 = json.loads(Path(__file__).with_name("camera-format-1.json").read_text())
TAGGED = filmed(corner_tags())


def plug(feed, role="table", identity="webcam", size=SIZE):
    feed.cameras.running[role] = SimpleNamespace(
        identity=identity,
        size=size,
        working=True,
        trouble=None,
        snapshot=lambda: to_jpeg(TAGGED),
        stop=lambda: None,
    )


def start(referee, game, players=("red", "blue")):
    return referee.new_game(parse_header({"game": game, "players": players}))

"""`referee track` on every real clip and game: python -m tests.benchmarks.footage [FOLDER]

The taught sets are kept in FOLDER, if one is named, and used again by the next run.
"""

import json
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import msgspec
from click.testing import CliRunner

from calibration.zones import Zones
from tests.benchmarks.scoring import tally
from tests.photos import PHOTOS
from vision.sighting import Piece
from web.cli import main


def referee(*arguments):
    done = CliRunner().invoke(main, [*map(str, arguments), "--json"], catch_exceptions=False)
    assert done.exit_code == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def whole_table_right(line, label):
    pieces = msgspec.convert(line["pieces"], list[Piece])
    if "within" in label:
        board = Zones({"board": tuple(map(tuple, label["within"]))})
        centres = [(x + w / 2, y + h / 2) for x, y, w, h in (piece.box for piece in pieces)]
        pieces = [piece for piece, at in zip(pieces, centres, strict=True) if board.at(*at)]
    if "counts" in label:
        return Counter(piece.kind for piece in pieces) == +Counter(label["counts"])
    counts = tally(label["pieces"], pieces, lambda known, piece: known["kind"] == piece.kind)
    return counts["right"] == counts["labels"] and not counts["wrong"]


def game(folder, pieces):
    """For each photo, whether it was followed: right and not hidden, or hidden by a real hand."""
    labels = json.loads((folder / "labels.json").read_text())["images"]
    lines = referee("track", *(folder / label["file"] for label in labels), "--pieces", pieces)
    return [
        bool(label.get("hand")) if line["hidden"] else whole_table_right(line, label)
        for line, label in zip(lines, labels, strict=True)
    ]


def clips(folder, pieces=None):
    """For each mark, whether the table as last reported by then, or the one throw, is right."""
    marks = []
    for clip in json.loads((folder / "labels.json").read_text())["clips"]:
        what = ("--pieces", pieces) if pieces else ("--dice",)
        lines = referee("track", folder / clip["file"], *what)
        for mark in clip["marks"]:
            if "throw" in mark:
                thrown = [Counter(str(die["value"]) for die in line["dice"]) for line in lines]
                marks.append(thrown == [mark["throw"]])
            else:
                so_far = [line for line in lines if line["seconds"] <= mark["seconds"]]
                marks.append(bool(so_far) and whole_table_right(so_far[-1], mark))
    return marks


def taught(folder, sets):
    """The set for a clip or a game, or None for dice."""
    lessons = folder.with_name(folder.name.replace("-game", "-teach"))
    lessons = folder / "teach" if lessons == folder else lessons
    if not lessons.is_dir():
        return None
    pieces = sets / f"{folder.name.removesuffix('-game')}.pieces"
    if not pieces.exists():
        referee("teach", lessons / "labels.json", "--out", pieces)
    return pieces


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for folder in (*sorted(PHOTOS.glob("*-game")), *sorted(PHOTOS.glob("clip-*"))):
            pieces = taught(folder, Path(sys.argv[1] if sys.argv[1:] else scratch))
            started = time.process_time()
            follow, unit = (game, "photos") if folder.match("*-game") else (clips, "marks")
            right = follow(folder, pieces)
            seconds = time.process_time() - started
            print(f"{folder.name}: {sum(right)} of {len(right)} {unit}, {seconds:.0f} s of CPU")
            print("  " + "".join("." if each else "x" for each in right), flush=True)

"""`referee track`, and videos that are damaged."""

import json
from collections import Counter

import cv2
import numpy as np
import pytest

from companion.simulator.scene import Scene, Thing
from tests.benchmarks import footage
from tests.photos import PHOTOS, needs_photos
from vision.footage import video_frames

FRAMES = 200
COW, HORSE, SHEEP = Thing("cow", (300, 300)), Thing("horse", (500, 300)), Thing("sheep", (700, 400))


def write_video(path, codec, pictures, rate=20):
    size = pictures[0].shape[1::-1]
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), rate, size)
    for picture in pictures:
        video.write(picture)
    video.release()
    return path


def read(path):
    warnings = []
    return [seconds for _, seconds in video_frames(path, warn=warnings.append)], warnings


def table(*things):
    return np.ascontiguousarray(np.asarray(Scene({}, [*things]).picture())[..., ::-1])


def kinds(line):
    return sorted(piece["kind"] for piece in line["pieces"])


@pytest.fixture(params=[("a.mp4", "mp4v"), ("a.avi", "MJPG"), ("a.mkv", "mp4v")], ids=str)
def video(request, tmp_path):
    pictures = np.random.default_rng(0).integers(0, 256, (FRAMES, 48, 64, 3), np.uint8)
    return write_video(tmp_path / request.param[0], request.param[1], pictures)


def test_a_whole_video_draws_no_warning(video):
    times, warnings = read(video)
    assert (len(times), warnings) == (FRAMES, []) and times[0] == 0


def test_a_video_is_read_on_past_zeroed_bytes_and_says_so(video):
    raw = bytearray(video.read_bytes())
    start, length = len(raw) // 3, len(raw) // 20
    raw[start : start + length] = bytes(length)
    video.write_bytes(raw)
    times, (warning,) = read(video)
    assert 0.8 * FRAMES < len(times) < FRAMES and times == sorted(set(times))
    assert f"damaged or cut short: {len(times)} of its {FRAMES} frames" in str(warning)


def test_a_cut_video_is_read_as_far_as_it_goes_and_says_so(video, run):
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 2])
    done = run("track", video, "--dice", "--json")
    indexed_at_its_end = video.suffix == ".mp4"
    assert (done.exit_code, done.stdout) == (2 if indexed_at_its_end else 0, "")
    assert "cut short" in done.stderr


def test_a_video_gives_a_line_for_each_settled_change(run, taught, tmp_path):
    before, after = table(COW, HORSE, SHEEP), table(COW, SHEEP)
    video = write_video(tmp_path / "a.avi", "MJPG", [before] * 10 + [after], rate=10)
    done = run("track", video, "--pieces", taught, "--json")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(kinds(line), line["hidden"]) for line in lines] == [
        (["cow", "horse", "sheep"], False),
        (["cow", "horse", "sheep"], True),
        (["cow", "sheep"], False),
    ]
    x, y, width, height = next(p["box"] for p in lines[-1]["pieces"] if p["kind"] == "cow")
    assert (x + width / 2, y + height / 2) == pytest.approx((300, 300), abs=6)
    assert lines[0]["seconds"] == 0 and "100%" in done.stderr


def test_photos_give_a_line_each_and_a_bad_one_costs_no_other(run, taught, tmp_path):
    photos = [tmp_path / f"{n}.png" for n in range(4)]
    for n, things in ((0, (COW, HORSE, SHEEP)), (1, (COW, HORSE, SHEEP)), (3, (COW, SHEEP))):
        cv2.imwrite(str(photos[n]), table(*things))
    done = run("track", *photos, "--pieces", taught, "--json")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(line["file"], line["seconds"], len(line["pieces"])) for line in lines] == [
        (str(photos[0]), 0, 3),
        (str(photos[1]), 3, 3),
        (str(photos[3]), 9, 2),
    ]
    assert done.exit_code == 2 and "2.png" in done.stderr
    assert "cow (1)" in run("track", photos[3], "--pieces", taught).stdout
    assert "--pieces SET or --dice" in run("track", photos[3]).stderr


@needs_photos
def test_a_real_throw_of_five_dice_is_told_once_and_whole():
    (throw,) = footage.referee("track", PHOTOS / "clip-throws/tirada_4.mp4", "--dice")
    assert Counter(die["value"] for die in throw["dice"]) == {2: 3, 3: 1, 5: 1}

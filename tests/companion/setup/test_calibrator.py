"""What is kept of a table's zones, and what is said of its picture."""

import io
import json
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from calibration.lookout import Lookout
from calibration.plane import Plane
from calibration.tags import marked_by_tags
from calibration.zones import Zones
from companion.backups.backup import write_backup
from companion.referee import Referee
from companion.setup.layout import dice_zone, laid_out, slots_of
from companion.setup.settings import FORMAT, is_blank
from tests.calibration.rig import SLANTED, TAGS_AT, VIEW, corner_tags, filmed, seen_at
from tests.companion.setup.plugged import FORMAT_1, TAGGED, plug, start
from vision.pictures import to_jpeg

FORMAT_2 = json.loads(Path(__file__).with_name("camera-format-2.json").read_text())
SPOT = ((0.1, 0.1), (0.2, 0.1), (0.2, 0.3), (0.1, 0.3))


def place_all(feed, table):
    names = [slot.stored for slot in slots_of(table.match.game, table.match.players)]
    feed.draw(table, Zones(layout := laid_out(names)))
    return layout


@pytest.mark.parametrize("stored", [FORMAT_1, FORMAT_2], ids=["format 1", "format 2"])
def test_earlier_settings_come_whole_from_a_backup(stored, referee, tmp_path):
    with closing(Referee(tmp_path / "old")) as old:
        old.journal.set_setting("camera", stored)
        write_backup(old.journal, old.folder, backup := io.BytesIO())
    backup.seek(0)
    referee.restore(backup)
    referee.camera_feed.draw(start(referee, "farms-race"), Zones({"tiles": SPOT}))
    saved = json.loads(json.dumps(referee.journal.setting("camera", FORMAT)))
    assert saved["format"] == 3 and not saved["plane"].pop("mirrored")
    assert saved["zones"].items() > stored["zones"].items()
    assert saved["plane"].items() >= stored.get("plane", {}).items()
    assert saved["cameras"]["table"]["source"] == stored.get("source", "0")


def test_format_2_zones_serve_as_before_but_for_dice_in_the_whole_circle(tmp_path):
    with closing(Referee(tmp_path)) as referee:
        referee.journal.set_setting("camera", FORMAT_2)
    with closing(Referee(tmp_path)) as referee:
        calibrator, zones = referee.camera_feed.calibrator, FORMAT_2["zones"]
        for players in ("ab", "abc"):
            layout = calibrator.layout(start(referee, "ovni", tuple(players)).match)
            for name, zone in zones[f"ovni/{len(players)}"].items():
                assert np.array_equal(layout[name], zone)
        layout = calibrator.layout(start(referee, "reflex-capture").match)
        assert np.array_equal(dice_zone(layout, "circle"), zones["reflex-capture/2"]["circle"])


def test_a_dice_tray_that_was_stored_outside_the_circle_stays():
    assert dice_zone({"circle": laid_out(["circle"])["circle"], "dice": SPOT}, "circle") == SPOT


def test_settings_are_blank_until_someone_has_worked_on_them():
    assert is_blank({"format": 2, "cameras": FORMAT_2["cameras"]})
    assert not is_blank(FORMAT_1) and not is_blank(FORMAT_2)


def test_a_board_is_placed_once_for_every_number_of_players(referee):
    feed, four = referee.camera_feed, start(referee, "ovni", tuple("abcd"))
    plug(feed)
    assert feed.calibrator.draft(four.match).proposals == []
    layout, three = place_all(feed, four), start(referee, "ovni", tuple("abc"))
    assert feed.zones(three)["city 7"][1] == layout["city 7"]
    assert feed.zones(three)["seat 3"][1] is None and "where things go" in str(feed.lacks(three))
    assert feed.calibrator.draft(three.match).placed["seat 3"] == layout["seat 3"]
    feed.draw(three, Zones({"city 7": SPOT, "seat 1": SPOT}))
    assert feed.zones(four)["city 7"][1] == SPOT
    assert feed.zones(four)["seat 1"][1] == layout["seat 1"]


def test_a_coarse_camera_is_warned_of_with_no_corners_marked(referee):
    feed, match = referee.camera_feed, start(referee, "ovni").match
    plug(feed, size=(640, 360))
    (problem,) = feed.calibrator.problems(match)
    assert "more than 45 cm" in str(problem.text) and feed.calibrator.advice(match) is None
    plug(feed, size=(1920, 1080))
    assert not feed.calibrator.problems(match) and "at most 137 cm" in str(
        feed.calibrator.advice(match)
    )


def test_at_a_slant_the_tags_give_the_true_width_and_the_far_side_sets_the_size():
    plane = marked_by_tags(Plane(), filmed(corner_tags(), SLANTED))
    far = np.ptp(seen_at(TAGS_AT[:2], SLANTED)[:, 0]) * 1280 / 700
    assert plane.width == pytest.approx(700, rel=0.03)
    assert plane.least_pixels_per_mm((1280, 720)) == pytest.approx(far, rel=0.03)


def test_zones_stay_on_their_places_when_a_mirrored_picture_is_turned_back(referee):
    feed, table = referee.camera_feed, start(referee, "ufo-farmer")
    plug(feed)
    feed.draw(table, Zones({"field": SPOT}))
    feed.cameras.running["table"].snapshot = lambda: to_jpeg(TAGGED[:, ::-1].copy())
    feed.calibrator.find_tags()
    assert feed._orders("table").mirrored and not feed._orders("dice").mirrored
    assert np.allclose(feed.calibrator.corners, seen_at(TAGS_AT, VIEW), atol=0.003)
    turned = [(0.8, 0.1), (0.9, 0.1), (0.9, 0.3), (0.8, 0.3)]
    assert np.allclose(feed.zones(table)["field"][1], turned)


def test_a_camera_that_begins_to_mirror_is_noticed_by_its_tags():
    plane = marked_by_tags(Plane("webcam", (1280, 720)), TAGGED)
    mended = Lookout().see(plane, "webcam", TAGGED[:, ::-1].copy(), 0)
    assert mended.mirrored and Lookout().see(mended, "webcam", TAGGED, 0) == mended

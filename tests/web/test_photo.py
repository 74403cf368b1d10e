"""Scoring from a photo, on rendered tables."""

import io
import json
import shutil

import cv2
import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image
from playwright.sync_api import expect

from calibration.plane import Plane
from calibration.tags import marked_by_tags
from companion.following.feed import CameraFeed
from companion.games.ufo_farmer.simulator.script import UfoScript
from companion.setup.layout import laid_out
from companion.setup.settings import Saved
from companion.simulator.film import Film
from companion.simulator.scene import Scene, Thing
from tests.calibration.rig import corner_tags, filmed
from tests.support import Served
from tests.web.audit import audit
from tests.web.pages import tap
from vision.pictures import to_jpeg

HEADER = {"game": "ufo-farmer", "players": ["red", "blue"], "depth": "score"}
BASES = laid_out(["seat 1/base", "seat 2/base"])
ORIENTATION, TURNED_LEFT = 0x112, 6


@pytest.fixture(scope="module")
def photo():
    """Larger than the webcam's picture, and stored on its side as phones do."""
    near = ["horse"] * 3 + ["cow"] * 2 + ["wolf"]
    far = ["sheep"] * 4 + ["rabbit"]
    things = [
        Thing(kind, (340 + 75 * n, y), 40 * n)
        for kinds, y in ((near, 640), (far, 80))
        for n, kind in enumerate(kinds)
    ]
    film = Film(5)
    film.aim(Scene(UfoScript().scene.mats, [*things, Thing("horse", (640, 360))]))
    exif, file = Image.Exif(), io.BytesIO()
    exif[ORIENTATION] = TURNED_LEFT
    film.frame(9).resize((1472, 828)).rotate(90, expand=True).save(file, "JPEG", exif=exif)
    return file.getvalue()


def count(host, game, photo, zones=BASES):
    path = f"/games/{game}/photo/count"
    return host.post(path, data=photo, query_string={"zones": json.dumps(zones)})


def test_a_photo_fills_the_form_and_people_correct_it(tmp_path, taught, photo, screen):
    (tmp_path / "data").mkdir()
    shutil.copy(taught, tmp_path / "data")
    with Served(tmp_path) as served:
        game = served.call("/api/games", HEADER)["id"]
        page = screen(served, f"/games/{game}")
        page.get_by_role("link", name="Count from a photo").click()
        upload = {"name": "table.jpg", "mimeType": "image/jpeg", "buffer": photo}
        page.locator("#photo").set_input_files(upload)
        expect(page.locator("#count")).to_be_visible()
        audit(page)
        page.locator("#count").click()
        expect(page.locator(".ring")).to_have_count(11)
        audit(page)
        shown = {
            name: {
                stepper.get_attribute("data-key"): int(stepper.locator("output").inner_text())
                for stepper in page.locator(f'[data-player="{name}"] .stepper').all()
            }
            for name in HEADER["players"]
        }
        assert shown == {
            "red": {"horse": 3, "cow": 2, "sheep": 0, "rabbit": 0},
            "blue": {"horse": 0, "cow": 0, "sheep": 4, "rabbit": 1},
        }
        with page.expect_response("**/count"):
            tap(page, "blue: more, rabbit")
        page.get_by_role("link", name="Back to the game").click()
        expect(page.locator('[data-player="blue"] [data-key="sheep"] output')).to_have_text("4")
        tap(page, "Who won?")
        expect(page.locator(".final")).to_be_visible()
        assert served.state(game)["scores"] == {"red": 5, "blue": 6}


def test_what_cannot_be_counted_is_refused_with_its_cause(host, referee, taught, photo):
    game = host.post("/api/games", json=HEADER).json["id"]
    assert "Teach the pieces" in host.get(f"/games/{game}/photo").text
    assert "teach those too" in count(host, game, photo).json["error"]
    shutil.copy(taught, referee.folder)
    assert (
        "zones are missing"
        in count(host, game, photo, {"seat 1/base": BASES["seat 1/base"]}).json["error"]
    )
    bare = to_jpeg(np.full((720, 1280, 3), 120, np.uint8))
    assert "no pieces" in count(host, game, bare).json["error"]
    assert count(host, game, b"not a photo").status_code == 400
    playing = host.post("/api/games", json={**HEADER, "depth": "referee"}).json["id"]
    assert "final count" in count(host, playing, photo).json["error"]
    assert host.get(f"/api/games/{game}").json["seq"] == 0


def test_the_corner_tags_place_the_zones_from_whichever_side_it_is_taken(host, referee):
    game = host.post("/api/games", json=HEADER).json["id"]
    picture = filmed(corner_tags())
    plane = marked_by_tags(Plane(), picture)
    settings = Saved(referee.journal)
    settings.change(lambda s: replace(s, plane=plane, zones={"ufo-farmer/2": BASES}))
    referee.camera_feed = CameraFeed(referee.tables, referee.desk, referee.folder, referee.clock)
    opposite = to_jpeg(cv2.rotate(picture, cv2.ROTATE_180))
    answer = host.post(f"/games/{game}/photo/zones", data=opposite).json
    for name, zone in BASES.items():
        turned = 1 - np.array(plane.in_picture(zone))
        assert np.allclose(answer["placed"][name], turned, atol=0.005)

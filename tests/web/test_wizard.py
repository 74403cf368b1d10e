"""The camera's wizard in Chromium, with a stand-in for the Pi's camera program."""

import json
from functools import partial

import numpy as np
import pytest
from playwright.sync_api import expect

from companion.setup.kit import art
from companion.setup.kit.shapes import placed
from tests.calibration.rig import VIEW, PiCameras, corner_tags, filmed, seen_at
from tests.support import Served, draw, roll, until
from tests.web.audit import audit
from tests.web.pages import TV, fits, tap
from vision.pictures import to_jpeg
from vision.pieces import piece_set

PLACES = ((300, 200), (400, 260), (500, 190))


@pytest.fixture
def pi(tmp_path, monkeypatch):
    return PiCameras(tmp_path, monkeypatch)


def cows(places=PLACES):
    return filmed(
        corner_tags() + tuple(s for at in places for s in placed(art.token("cow", 30), at))
    )


def dice(white, black, x):
    faces = placed(art.die_face(white, False, 30), (x, 200), 1, 20)
    return filmed(faces + placed(art.die_face(black, True, 30), (x + 40, 255), 1, 50))


def go_on(page, heading):
    page.locator(".go").click()
    expect(page.locator(".task h2")).to_contain_text(heading)
    assert fits(page)


def spot(page, x, y):
    page.locator("#canvas").scroll_into_view_if_needed()
    box = page.locator("#canvas").bounding_box()
    return box["x"] + float(x) * box["width"], box["y"] + float(y) * box["height"]


def drag(page, start, end):
    page.mouse.move(*spot(page, *start))
    page.mouse.down()
    page.mouse.move(*spot(page, *end))
    page.mouse.up()


def test_a_newcomer_picks_a_camera_and_taps_through_with_the_tags(pi, tmp_path, screen):
    pi.show(filmed(()), 0)
    pi.show(cows(()), 1)
    with Served(tmp_path) as served:
        page = screen(served, f"/games/{served.new_game('ufo-farmer')}/camera")
        page.wait_for_function("() => [...document.images].filter(i => i.naturalWidth).length == 2")
        audit(page)
        with page.expect_navigation():
            tap(page, "imx7081")
        go_on(page, "corners")
        expect(page.get_by_text("I see the four tags")).to_be_visible()
        expect(page.locator("#checks")).to_contain_text("The picture is good")
        audit(page)
        go_on(page, "zones")
        audit(page)
        go_on(page, "Teach")

        tap(page, "table is bare")
        tap(page, "horse")
        expect(page.locator("#toast")).to_contain_text("nothing new")
        pi.show(cows(), 1)
        page.wait_for_timeout(1000)
        tap(page, "Lay this down")
        expect(page.get_by_role("button", name="horse × 3")).to_be_visible()
        audit(page)
        tap(page, "Take these back")
        expect(page.get_by_text("6 kinds to go")).to_be_visible()

        photo = {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": to_jpeg(cows())}
        page.get_by_label("Tap them on a photo").set_input_files(photo)
        page.locator("[data-kind=wolf]").click()
        for boxes, place in ((1, 0), (2, 1), (1, 0)):
            page.mouse.click(*spot(page, *seen_at(PLACES)[place]))
            expect(page.locator(".box")).to_have_count(boxes)
        audit(page)
        tap(page, "All are tapped")
        expect(page.get_by_role("button", name="wolf × 1")).to_be_visible()
        expect(page.get_by_role("button", name="Learn these for now")).to_be_visible()

        game = served.new_game("ovni", ("a", "b", "c"))
        page.goto(f"{page.url.partition('/games')[0]}/games/{game}/camera/zones")
        tap(page, "Place one by one")
        drag(page, (0.2, 0.2), (0.3, 0.4))
        page.mouse.click(*spot(page, 0.6, 0.5))
        expect(page.locator("#placing")).to_contain_text("City 3")
        audit(page)
        with page.expect_navigation():
            tap(page, "These are right")
        page.goto(f"{page.url.rpartition('/')[0]}/zones")
        city = json.loads(page.get_attribute("[data-zone='city 2']", "data-polygon"))
        assert np.allclose(city[::2], [(0.55, 0.4), (0.65, 0.6)], atol=0.01)


def test_corners_and_zones_are_moved_by_hand_and_dice_thrown_there_are_the_roll(
    pi, tmp_path, screen
):
    pi.show((filmed(()) * 0.2).astype(np.uint8))
    with Served(tmp_path, "--camera", "picamera") as served:
        game = served.new_game("reflex-capture")
        page = screen(served, f"/games/{game}/camera", size=TV)
        expect(page.locator("#checks")).to_contain_text("too dark")
        pi.show(filmed(()))
        drag(page, (0.1, 0.1), VIEW[0])
        go_on(page, "zones")
        outline = page.locator("polygon.chosen")
        before = float(outline.get_attribute("points").split(",")[0])
        tap(page, "Where the dice land")
        page.keyboard.press("Shift+ArrowRight")
        assert float(outline.get_attribute("points").split(",")[0]) == pytest.approx(before + 0.025)
        with page.expect_navigation():
            tap(page, "These are right")
        for step, text in (("ready", "dice are too small"), ("lens", "not see"), ("dice", "30 cm")):
            page.goto(f"{page.url.rpartition('/')[0]}/{step}")
            expect(page.locator("main")).to_contain_text(text)
            audit(page)

        served.act(game, draw("red"))
        places = iter(range(10**6))

        def thrown():
            pi.show(dice(4, 6, 330 + next(places) % 2 * 100))
            page.wait_for_timeout(1500)
            return served.state(game)["seq"] == 2

        until(thrown, 60)
        assert served.actions(game)[-1] == roll(4, 6)


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/camera/source", {"source": "/etc/hostname"}, "webcam’s number"),
        ("/camera/source", {"source": "0", "role": "ceiling"}, "not one of"),
        ("/camera/tags", {}, "No camera"),
        ("/camera/corners", {"corners": [[0, 0], [1, 1], [1, 0], [0, 1]]}, "clockwise"),
        ("/camera/corners", {"corners": VIEW, "centimetres": 0}, "at least 10"),
        ("/camera/teach/box", {"x": 0.5, "y": 0.5}, "photo first"),
        ("GAME/zones", {"zones": {"moat": VIEW}}, "no zone"),
        ("GAME/teach/photo", {}, "not a photo"),
        ("GAME/teach/show", {"kind": "yak"}, "not one of"),
        ("GAME/teach/learn", {}, "nothing to learn"),
        ("GAME/pieces", {}, "not a set"),
    ],
)
def test_bad_input_names_its_cause(host, path, body, cause):
    answer = host.post(path.replace("GAME", new_farm(host)), json=body)
    assert answer.status_code == 400 and cause in answer.json["error"]


def new_farm(host):
    game = host.post("/api/games", json={"game": "ufo-farmer", "players": ["a", "b"]}).json["id"]
    return f"/games/{game}"


def test_with_no_camera_a_set_is_taught_from_photos_and_look_alikes_are_named(host, monkeypatch):
    monkeypatch.setattr(piece_set, "teach", partial(piece_set.teach, pixels=1_500_000))
    game, places = new_farm(host), [(100 + 60 * n, 200) for n in range(8)]
    assert "Tap them on a photo" in host.get(f"{game}/camera/pieces").text
    host.post(f"{game}/teach/photo", data=to_jpeg(cows(places)))
    taps = ({"x": x, "y": y} for x, y in seen_at(places).tolist())
    boxes = (host.post("/camera/teach/box", json=tap).json["box"] for tap in taps)
    pieces = [{"kind": k, "box": box} for k, box in zip(["cow", "wolf"] * 4, boxes, strict=True)]
    host.post(f"{game}/teach/tapped", json={"pieces": pieces})
    assert host.post(f"{game}/teach/learn", json={}).status_code == 200
    page = host.get(f"{game}/camera/pieces").text
    assert "cow and wolf look alike" in page and "4 kinds to go" in page


def test_a_photo_of_the_field_is_gone_once_an_animal_is_covered(host):
    earlier, game = new_farm(host), new_farm(host)
    for ship, wizard in enumerate((game, earlier), 1):
        host.post(f"{wizard}/teach/photo", data=to_jpeg(cows()))
        assert host.get(f"{wizard}/teach/photo.jpg").status_code == 200
        cover = {"do": "cover", "player": "ab"[ship - 1], "ship": ship}
        assert host.post(f"/api{game}/actions", json=cover).status_code == 200
        assert host.get(f"{wizard}/teach/photo.jpg").status_code == 404
        assert host.post(f"{wizard}/teach/still-open", json={}).json["reload"]


def test_the_kit_is_downloaded_from_the_wizard(host):
    game = new_farm(host)
    assert f"{game}/kit.pdf?paper=letter" in host.get(f"{game}/camera").text
    assert host.get(f"{game}/kit.pdf?paper=letter").data.startswith(b"%PDF")
    assert host.get(f"{game}/kit.pdf?paper=a0").status_code == 400

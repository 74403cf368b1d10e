"""The camera's wizard in Chromium, with a stand-in for the Pi's camera program."""

from functools import partial

import numpy as np
import pytest
from playwright.sync_api import expect

from companion.engine import art
from companion.engine.shapes import placed
from tests.calibration.rig import SLANTED, VIEW, PiCameras, corner_tags, filmed, seen_at
from tests.support import Served, draw, roll, until
from tests.web.audit import audit
from tests.web.pages import TV, fits, tap


@pytest.fixture
def pi(tmp_path, monkeypatch):
    return PiCameras(tmp_path, monkeypatch)


def dice(white, black, x):
    faces = placed(art.die_face(white, False, 30), (x, 200), 1, 20)
    return filmed(faces + placed(art.die_face(black, True, 30), (x + 40, 255), 1, 50))


def go_on(page, heading):
    page.wait_for_load_state()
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


def outline(page, name):
    names = [button.get_attribute("data-zone") for button in page.locator("[data-zone]").all()]
    points = page.locator("polygon").nth(names.index(name)).get_attribute("points")
    return np.array([point.split(",") for point in points.split()], float)


def corners_of(left, top, right, bottom, view):
    return seen_at([(left, top), (right, top), (right, bottom), (left, bottom)], view)


def test_a_mirrored_camera_with_tags_is_turned_back_and_judged_at_the_first_step(
    pi, tmp_path, screen
):
    far_off = np.multiply(VIEW, 0.5) + 0.25
    pi.show(filmed(()), 0)
    pi.show(filmed(corner_tags(), far_off)[:, ::-1], 1)
    with Served(tmp_path) as served:
        page = screen(served, f"/games/{served.new_game('ufo-farmer')}/camera")
        page.wait_for_function("() => [...document.images].filter(i => i.naturalWidth).length >= 2")
        audit(page)
        with page.expect_navigation():
            tap(page, "imx7081")
        expect(page.locator("#checks")).to_contain_text("At this height")
        go_on(page, "where things go")
        audit(page)
        page.get_by_role("link", name="corners are marked").click()
        expect(page.get_by_text("I see the four tags")).to_be_visible()
        expect(page.get_by_text("I turn it back")).to_be_visible()
        audit(page)
        go_on(page, "where things go")
        near = outline(page, "seat 1")
        tap(page, "Turn the seats")
        assert outline(page, "seat 1")[:, 0].max() < near[:, 0].min() + 0.01
        expect(page.locator("#keep")).to_have_text("We will lay the table like this")
        go_on(page, "Teach")


def test_ovnis_boards_are_placed_at_a_slant_and_kept_when_the_seats_change(pi, tmp_path, screen):
    pi.show(filmed(corner_tags(), SLANTED))
    cities = [(250 + 75 * (n % 4), 110 + 70 * (n // 4)) for n in range(12)]
    at = partial(seen_at, view=SLANTED)
    with Served(tmp_path, "--camera", "picamera") as served:
        game = served.new_game("ovni", ("a", "b", "c"))
        page = screen(served, f"/games/{game}/camera", size=TV)
        expect(page.get_by_text("corners are marked")).to_be_visible()
        expect(page.locator("#keep")).to_be_disabled()
        drag(page, *at([(220, 80), (280, 140)]))
        page.mouse.dblclick(*spot(page, *at(cities)[1]))
        expect(page.locator("#placing")).to_contain_text("City 3")
        audit(page)
        page.wait_for_timeout(500)
        page.reload()
        expect(page.locator("#placing")).to_contain_text("City 3")
        expect(page.locator("#keep")).to_be_disabled()
        drag(page, *at([(370, 80), (430, 140)]))
        for place in at(cities[3:]):
            page.mouse.click(*spot(page, *place))
        drag(page, *at([(220, 300), (310, 360)]))
        for place in at([(365, 330), (465, 330)]):
            page.mouse.click(*spot(page, *place))
        for box in (
            [(70, 250), (190, 370)],
            [(80, 260), (120, 290)],
            [(140, 260), (180, 290)],
            [(190, 200), (70, 80)],  # it faces the other way
        ):
            drag(page, *at(box))
        drag(page, *at([(560, 250), (680, 370)]))
        expect(page.locator("#keep")).to_have_text("These are right")
        truth = {
            "city 12": corners_of(445, 220, 505, 280, SLANTED),
            "seat 2/platform": np.roll(corners_of(140, 160, 180, 190, SLANTED), 2, 0),
            "seat 3/bonus 2": corners_of(630, 260, 670, 290, SLANTED),
        }
        for name, corners in truth.items():
            assert np.allclose(outline(page, name), corners, atol=0.005), name
        tap(page, "Turn the seats")
        assert np.allclose(outline(page, "seat 1/platform"), truth["seat 2/platform"], atol=0.005)
        go_on(page, "Teach")

        four = served.new_game("ovni", ("a", "b", "c", "d"))
        page.goto(page.url.replace(game, four).replace("/pieces", ""))
        expect(page.locator("#placing")).to_contain_text("Area D")
        assert page.locator("[data-zone].unknown").count() == 4
        assert np.allclose(outline(page, "city 12"), truth["city 12"], atol=0.005)


def test_with_no_corners_dice_count_at_the_edge_of_the_circle(pi, tmp_path, screen):
    pi.show((filmed(()) * 0.2).astype(np.uint8))
    with Served(tmp_path, "--camera", "picamera") as served:
        game = served.new_game("reflex-capture")
        page = screen(served, f"/games/{game}/camera", size=TV)
        expect(page.locator("#checks")).to_contain_text("too dark")
        pi.show(filmed(()))
        before = outline(page, "circle")
        page.locator("[data-zone=circle]").press("Enter")
        page.keyboard.press("Shift+ArrowRight")
        assert np.allclose(outline(page, "circle"), np.add(before, (0.025, 0)))
        go_on(page, "Teach")

        served.act(game, draw("red"))
        places = iter(range(10**6))

        def thrown():
            pi.show(dice(4, 6, 170 + next(places) % 2 * 450))
            page.wait_for_timeout(1500)
            return served.state(game)["seq"] == 2

        until(thrown, 60)
        assert served.actions(game)[-1] == roll(4, 6)

        wizard = page.url.rpartition("/")[0]
        page.goto(f"{wizard}/table")
        drag(page, (0.1, 0.1), VIEW[0])
        go_on(page, "where things go")
        assert np.allclose(outline(page, "circle"), np.add(before, (0.025, 0)))
        for step, text in (("ready", "dice are too small"), ("lens", "not see"), ("dice", "30 cm")):
            page.goto(f"{wizard}/{step}")
            expect(page.locator("main")).to_contain_text(text)
            audit(page)


def test_another_games_wizard_offers_the_camera_and_does_not_take_it(pi, tmp_path, screen):
    pi.show(filmed(()))
    with Served(tmp_path, "--camera", "picamera") as served:
        earlier, live = served.new_game("ufo-farmer"), served.new_game("ufo-farmer")
        page = screen(served, f"/games/{earlier}/camera")
        expect(page.locator("#take-sensors")).to_be_visible()
        assert served.call("/api/sensors")["camera"] == live
        with page.expect_navigation():
            tap(page, "Use the camera")
        assert served.call("/api/sensors")["camera"] == earlier
        expect(page.locator("#take-sensors")).to_have_count(0)


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/camera/source", {"source": "/etc/hostname"}, "webcam’s number"),
        ("/camera/source", {"source": "0", "role": "ceiling"}, "not one of"),
        ("/camera/tags", {}, "No camera"),
        ("/camera/mirror", {"mirrored": True}, "No camera"),
        ("/camera/corners", {"corners": [[0, 0], [1, 1], [1, 0], [0, 1]]}, "clockwise"),
        ("/camera/corners", {"corners": VIEW, "centimetres": 0}, "at least 10"),
        ("GAME/zones", {"zones": {"moat": VIEW}}, "no zone"),
    ],
)
def test_bad_input_names_its_cause(host, path, body, cause):
    answer = host.post(path.replace("GAME", new_farm(host)), json=body)
    assert answer.status_code == 400 and cause in answer.json["error"]


def new_farm(host):
    game = host.post("/api/games", json={"game": "ufo-farmer", "players": ["a", "b"]}).json["id"]
    return f"/games/{game}"


def test_the_kit_is_downloaded_from_the_wizard(host):
    game = new_farm(host)
    assert f"{game}/kit.pdf?paper=letter" in host.get(f"{game}/camera").text
    assert host.get(f"{game}/kit.pdf?paper=letter").data.startswith(b"%PDF")
    assert host.get(f"{game}/kit.pdf?paper=a0").status_code == 400

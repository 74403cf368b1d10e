"""The step that teaches the pieces."""

import re
from contextlib import closing
from functools import partial

import numpy as np
import pytest
from playwright.sync_api import expect

from companion.backups.backup import KEPT, erase_pictures
from companion.demo.owner import Owner
from companion.referee import Referee
from companion.setup.teaching.plans import plan_of
from companion.simulator import untidy
from companion.simulator.casts import CASTS, NAMES
from companion.simulator.devices import SimulatedCamera
from companion.simulator.film import Film
from companion.simulator.scene import Scene
from tests.support import KEY, Served, until
from tests.web.audit import audit
from tests.web.pages import fits
from tests.web.teaching import teach
from vision.pictures import decode_photo, to_jpeg
from vision.pieces import piece_set
from web.app import create_app

PREVIEW = """async () =>
  [...new Uint8Array(await (await fetch("/camera/preview.jpg")).arrayBuffer())]"""
ANIMALS = ["horse", "sheep", "rabbit", "cow", "wolf", "ship"]


def new(host, game="ufo-farmer", players="ab"):
    return (
        "/games/" + host.post("/api/games", json={"game": game, "players": [*players]}).json["id"]
    )


def photo():
    script = CASTS["ufo-farmer"].script()
    scene = Owner(script, None).lay_out(plan_of(script.match)[0].rows)
    return to_jpeg(np.ascontiguousarray(np.asarray(scene.picture())[..., ::-1]))


def listed(host, game, what="group", query=""):
    return re.findall(f'data-{what}="([^"]*)"', host.get(f"{game}/camera/pieces{query}").text)


def test_an_owner_who_ignores_the_rows_names_splits_drops_and_adds(tmp_path, screen):
    script, film, taps = CASTS["ufo-farmer"].script(), Film(), []
    camera = SimulatedCamera(untidy.bare(script), film)
    with closing(camera), Served(tmp_path, "--camera", camera.url) as served:
        page = screen(served, f"/games/{served.new_game('ufo-farmer')}/camera/pieces")
        while not page.locator("#take").count():
            page.reload()
        audit(page)

        def tap(*where):
            taps.append(where)
            page.mouse.click(*where) if len(where) == 2 else where[0].click()

        def preview():
            jpeg = page.evaluate(PREVIEW)
            return decode_photo(bytes(jpeg)).astype(int)

        def show(scene):
            bare = preview()
            camera.show(scene)
            until(lambda: np.abs(preview() - bare).max() > 80, 60)

        def name(kind):
            page.locator(f"#options [data-kind='{kind}']").dblclick()
            expect(page.locator("body.busy")).to_have_count(0)

        teach(page, tap, show, script, film, tidy=False, learn=False)
        assert len(taps) <= 1 + len(ANIMALS) and fits(page)
        expect(page.locator("#learn.go")).to_be_visible()

        page.locator("[data-group=cow] .piece").first.click()
        audit(page)
        name("wolf")
        page.reload()
        expect(page.locator("[data-group=wolf] .piece")).to_have_count(3)
        expect(page.locator("[data-group=cow] .piece")).to_have_count(2)

        page.locator("[data-group=ship] .piece").first.click()
        width = page.locator("#canvas").bounding_box()["width"]
        page.get_by_role("button", name="Zoom in").click()
        canvas, ship = (page.locator(each).bounding_box() for each in ("#canvas", "#boxes .chosen"))
        assert canvas["width"] > 1.5 * width
        name("-")
        expect(page.locator("#boxes rect")).to_have_count(16)
        at = {axis: ship[axis] - canvas[axis] + ship["width"] / 2 for axis in "xy"}
        page.locator("#canvas").dblclick(position=at)
        expect(page.locator("#boxes .chosen")).to_have_count(1)
        expect(page.locator("#boxes rect")).to_have_count(17)


@pytest.mark.slow
def test_a_photo_is_named_learned_with_progress_and_then_known(host, referee, monkeypatch):
    shares, quick = [], partial(piece_set.teach, pixels=1_500_000)

    def watched(lessons, progress):
        def report(share):
            progress(share)
            shares.append(referee.camera_feed.sets.progress)

        return quick(lessons, progress=report)

    monkeypatch.setattr(piece_set, "teach", watched)
    game = new(host)
    host.post(f"{game}/teach/photo", data=photo())
    assert [kind for kind in listed(host, game) if kind] == ANIMALS
    assert host.post(f"{game}/teach/learn", json={}).status_code == 200
    assert len(shares) > 10 and shares == sorted(shares) and shares[-1] == 1
    assert host.post(f"{game}/teach/progress", json={}).json["done"] is None
    assert "knows this game’s pieces" in host.get(f"{game}/camera/pieces").text


@pytest.mark.slow
def test_kinds_that_look_alike_are_named_and_the_rest_may_come_later(host, monkeypatch):
    monkeypatch.setattr(piece_set, "teach", partial(piece_set.teach, pixels=1_500_000))
    game, script = new(host), CASTS["ufo-farmer"].script()
    cows = Owner(script, None).lay_out(((plan_of(script.match)[0].rows[1][1],) * 3,))
    picture = np.ascontiguousarray(np.asarray(Scene({}, cows.things).picture())[..., ::-1])
    host.post(f"{game}/teach/photo", data=to_jpeg(picture))
    for kind, pieces in (("cow", range(5)), ("wolf", range(5, 9))):
        host.post(f"{game}/teach/name", json={"pieces": [*pieces], "kind": kind})
    assert host.post(f"{game}/teach/learn", json={}).json["reload"]
    page = host.get(f"{game}/camera/pieces").text
    assert "cow and wolf look alike" in page and "4 kinds to go" in page
    assert listed(host, game, "lot") == ["horse", "sheep", "rabbit", "ship"]


@pytest.mark.slow
def test_teaching_survives_another_game_and_a_restart_and_is_erased_with_the_pictures(tmp_path):
    def client(referee):
        host = create_app(referee, KEY).test_client()
        host.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {KEY}"
        return host

    with closing(Referee(tmp_path)) as referee:
        host = client(referee)
        game = new(host)
        host.post(f"{game}/teach/photo", data=photo())
        host.post(f"{game}/teach/name", json={"pieces": [0], "kind": "-"})
        groups = listed(host, game)
        host.post(f"{new(host, 'ovni')}/teach/photo", data=photo())
    with closing(Referee(tmp_path)) as referee:
        host = client(referee)
        assert listed(host, game) == groups and "-" in groups
        assert host.get(f"{game}/teach/pictures/0.jpg").status_code == 200
        assert not any(KEPT.fullmatch(file.name) for file in tmp_path.glob("*.pieces"))
        erase_pictures(tmp_path)
        assert listed(host, game) == []


def test_damaged_teaching_says_so_and_can_be_begun_again(host, tmp_path):
    game = new(host)
    host.post(f"{game}/teach/photo", data=photo())
    (tmp_path / "data" / ".draft-ufo-farmer.pieces").write_text("damaged")
    assert "cannot be read" in host.get(f"{game}/camera/pieces").text
    host.post(f"{game}/teach/stop", json={})
    assert listed(host, game, "lot") == ANIMALS


def test_it_asks_only_for_what_the_purpose_and_the_colours_need(host):
    four, two = new(host, "ovni", NAMES), new(host, "ovni")
    assert len(listed(host, four, "lot", "?for=count")) == 18
    assert len(listed(host, two, "lot", "?for=count")) == 16  # the dummy has a colour too
    ufos = [kind for kind in listed(host, two, "lot", "?colours=13") if "ufo" in kind]
    assert ufos == ["ufo eris", "ufo magnon"]


@pytest.mark.slow
def test_a_picture_of_the_field_is_withheld_once_an_animal_is_covered(host):
    earlier, game = new(host), new(host)
    for ship, wizard in enumerate((game, earlier)):
        host.post(f"{wizard}/teach/photo", data=photo())
        assert host.get(f"{wizard}/teach/pictures/{ship}.jpg").status_code == 200
        views = host.post(f"{wizard}/teach/progress", json={}).json["views"]
        cover = {"do": "cover", "player": "ab"[ship], "ship": ship + 1}
        assert host.post(f"/api{game}/actions", json=cover).status_code == 200
        assert host.get(f"{wizard}/teach/pictures/{ship}.jpg").status_code == 404
        assert host.post(f"{wizard}/teach/progress", json={}).json["views"] != views
        assert not listed(host, wizard, "box") and "cow" in listed(host, wizard)


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("teach/photo", {}, "not a photo"),
        ("teach/snapshot", {}, "No camera"),
        ("teach/pictures/0/tap", {"x": 0.5, "y": 0.5}, "photo first"),
        ("teach/pictures/3/drop", {}, "photo first"),
        ("teach/name", {"pieces": [0], "kind": "yak"}, "not one of"),
        ("teach/name", {"pieces": [-1], "kind": "cow"}, "no piece"),
        ("teach/size", {"piece": 0, "times": 1.1}, "no piece"),
        ("teach/learn", {}, "nothing to learn"),
        ("pieces", {}, "not a set"),
    ],
)
def test_bad_input_names_its_cause(host, path, body, cause):
    answer = host.post(f"{new(host)}/{path}", json=body)
    assert answer.status_code == 400 and cause in answer.json["error"]

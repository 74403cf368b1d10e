"""A phone is the camera: the real server, its HTTPS port, and Chromium as the phone."""

import io
import json
import socket
import ssl
import zipfile
from http.client import HTTPSConnection
from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.calibration.rig import corner_tags, filmed
from tests.support import KEY, Served, until
from tests.web.audit import AXE, RUN, audit
from tests.web.filming import (
    offered_link,
    phone_filming,
    phone_showing,
    printed_link,
    until_working,
)
from tests.web.pages import TV, tap
from vision.pictures import decode_photo, to_jpeg
from web.camera_port import _Frame

TABLE = cv2.resize(filmed(corner_tags()), (640, 360), interpolation=cv2.INTER_AREA)


def plain(level, size=(360, 640)):
    return to_jpeg(np.full((*size, 3), level, np.uint8))


def preview(served, role="table"):
    with served.open(f"/camera/preview.jpg?role={role}") as response:
        return decode_photo(response.read())


def sees(served, picture, role="table"):
    def alike():
        try:
            seen = preview(served, role)
        except OSError:  # none is fresh enough
            return False
        # Chromium stretches the contrast of a file that it films.
        return seen.shape == picture.shape and np.corrcoef(seen.flat, picture.flat)[0, 1] > 0.97

    return until(alike, 60)


def test_the_wizard_offers_a_phone_first_and_it_films_a_file(tmp_path, browser, screen):
    (file := tmp_path / "table.mjpeg").write_bytes(to_jpeg(TABLE) * 2)
    with Served(tmp_path) as served:
        game = served.new_game("reflex-capture")
        assert served.call("/api/camera")["working"] is False
        page = screen(served, f"/games/{game}/camera")
        expect(page.locator(".handset")).to_have_count(2)
        audit(page)
        link = offered_link(page)
        with phone_filming(browser, link, file) as phone:
            expect(page.get_by_text("The phone is filming")).to_be_visible(timeout=60_000)
            sees(served, TABLE)
            audit(phone.page)
            served.call("/camera/tags", {})  # or the page would reload on finding them, in mid-tap

            sent = []
            phone.page.on("request", lambda r: r.method == "POST" and sent.append(r))
            until(lambda: phone.page.wait_for_timeout(100) or len(sent) >= 12, 60)
            assert sum(r.header_value("content-type") == "image/jpeg" for r in sent) <= 3

            page.close()  # it reloads itself, which would cut a `goto` short
            page = screen(served, f"/games/{game}/camera/dice")
            with phone_showing(browser, offered_link(page), to_jpeg(255 - TABLE)):
                sees(served, 255 - TABLE, "dice")
                sees(served, TABLE)
                expect(page.get_by_text("The phone is filming")).to_be_visible()

            page.close()
            page = screen(served, f"/games/{game}/camera/choose")
            tap(page, "Withdraw the link")
            phone.reaches("refused")
            assert phone.page.evaluate("document.querySelector('video').srcObject") is None
            assert offered_link(page) != link
            until_working(served, False)
            assert phone.page.reload().status == 404
            expect(phone.page.locator("h1")).to_contain_text("withdrawn")
            phone.page.evaluate(AXE)
            assert phone.page.evaluate(RUN) == []


def test_it_resumes_after_a_lock_a_lost_wifi_a_turn_and_a_restart(tmp_path, browser, screen):
    served = Served(tmp_path, "--camera", "phone")
    with served, phone_showing(browser, link := printed_link(served), to_jpeg(TABLE)) as phone:
        game = served.new_game("ufo-farmer")
        tv = screen(served, f"/games/{game}/tv", size=TV)
        until_working(served)
        served.call("/camera/tags", {})

        with phone_showing(browser, link, plain(9)) as second:
            second.reaches("refused")

        phone.lock()
        expect(tv.get_by_text("Waiting for the camera phone")).to_be_visible()
        assert urlsplit(link).path[1:] not in tv.content()
        phone.lock(False)
        until_working(served)

        phone.page.context.set_offline(True)
        phone.reaches("offline")
        phone.page.context.set_offline(False)
        phone.reaches("filming")

        later = cv2.circle(TABLE.copy(), (200, 120), 60, (250, 250, 250), -1)
        phone.show(to_jpeg(np.ascontiguousarray(np.rot90(later, -1))))
        sees(served, later)

        served.kill()
        phone.reaches("offline")
        with Served(tmp_path) as again:  # with no --camera, and on another port
            sees(again, later)
            assert again.call("/api/camera")["working"]


def test_a_typed_address_shows_that_it_is_being_tried(tmp_path, screen):
    with Served(tmp_path) as served, socket.create_server(("127.0.0.1", 0)) as slow:
        page = screen(served, f"/games/{served.new_game('ufo-farmer')}/camera")
        page.get_by_label("A stream’s address").fill(f"127.0.0.1:{slow.getsockname()[1]}/Video ")
        tap(page, "Use it")
        expect(page.get_by_text("Waiting for its first picture")).to_be_visible()
        slow.settimeout(60)
        with slow.accept()[0] as asked:
            assert asked.recv(99).startswith(b"GET /Video ")
        slow.close()
        expect(page.locator("#toast")).to_contain_text("check the address")
        expect(page.get_by_role("button", name="Use it")).to_be_enabled()


class Port:
    """Speaks to the HTTPS port as its page does."""

    def __init__(self, link, browser="the-first-phone"):
        self.link, self.browser = urlsplit(link), browser
        self.tls = ssl.create_default_context()
        self.tls.check_hostname, self.tls.verify_mode = False, ssl.CERT_NONE
        self.connection = HTTPSConnection("127.0.0.1", self.link.port, timeout=30, context=self.tls)

    def ask(self, path, body=None, **headers):
        self.connection.request("GET" if body is None else "POST", path, body, headers)
        response = self.connection.getresponse()
        return response.status, response.read()

    def send(self, jpeg, told=None):
        told = told or json.dumps({"at": 1, "trips": [], "run": ""})
        return self.ask(
            f"{self.link.path}/frames", jpeg, **{"X-Phone": self.browser, "X-Frame": told}
        )


@pytest.fixture(scope="module")
def waiting(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("phone"), "--camera", "phone") as served:
        yield served


@pytest.mark.slow
def test_the_port_serves_nothing_else_even_to_the_host(waiting):
    port, game = Port(printed_link(waiting)), waiting.new_game("ufo-farmer")
    own = port.link.path
    assert port.ask(own)[0] == port.ask(f"{own}/time")[0] == 200
    for path in (
        *("/", "/api/health", f"/games/{game}", "/camera/preview.jpg", "/static/js/game.js"),
        *(f"{own}/js/game.js", f"{own}/../api/health", f"{own}x", "/%C3%A9", f"/{KEY}"),
    ):
        assert port.ask(path, Authorization=f"Bearer {KEY}")[0] == 404, path


def test_a_connection_that_says_nothing_holds_nobody_up(waiting):
    port = Port(printed_link(waiting))
    with socket.create_connection(("127.0.0.1", port.link.port)):
        assert port.ask(port.link.path)[0] == 200


def test_frames_are_checked_and_limited_and_a_bad_one_does_not_take_the_link(waiting):
    port, other = Port(printed_link(waiting)), Port(printed_link(waiting), "another-phone")
    assert other.send(b"\xff\xd8" + bytes(3 * 2**20))[0] == 413
    for bad in (b"no picture", plain(9)[:700], plain(9, (2160, 3840)), plain(9, (4, 4))):
        assert other.send(bad)[0] == 400
    for told in ("{", '{"at": 1e999, "trips": [], "run": ""}', '{"at": "x"}'):
        assert other.send(plain(9), told)[0] == 400
    assert json.loads(port.send(b"")[1]) == {"needs_picture": True}
    assert json.loads(port.send(plain(9))[1]) == {"needs_picture": False}
    assert json.loads(port.send(b"")[1]) == {"needs_picture": False}
    assert other.send(plain(9))[0] == 409
    until(lambda: port.send(b"")[0] == 429)


def test_neither_the_secret_nor_the_private_key_is_in_a_backup_or_open_to_others(waiting):
    port = Port(printed_link(waiting))
    port.ask(port.link.path)
    with waiting.open("/api/backup") as response, zipfile.ZipFile(io.BytesIO(response.read())) as z:
        everything = b"".join(map(z.read, z.namelist()))
    assert port.link.path[1:].encode() not in everything and b"PRIVATE KEY" not in everything
    kept = [*(waiting.log.parent / "data" / "phone-camera").iterdir()]
    assert len(kept) == 2 and {file.stat().st_mode & 0o077 for file in kept} == {0}


def test_a_frame_is_timed_by_the_phones_clock_unless_that_cannot_be_right():
    trips = [(7.0, 1007.01, 7.02)]  # the referee's clock is 1000 s ahead

    def taken(at, run="now"):
        return _Frame(at, trips, run).taken("now", arrived=1010.0)

    assert [taken(9.9), taken(7.5)] == pytest.approx([1009.9, 1007.5])
    assert all(1009.8 < t <= 1010 for t in (taken(1e308), taken(-500), taken(7.5, "before")))

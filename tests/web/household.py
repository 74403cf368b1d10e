"""A household at a simulated table. The referee gets only pictures and the host's taps."""

import time
from contextlib import closing, contextmanager, suppress
from io import BytesIO

import cv2
import numpy as np
from playwright.sync_api import TimeoutError as NotThere
from playwright.sync_api import expect

from basics.errors import BadInput
from companion.following.set_up import has_begun
from companion.games.ovni.rules.actions import EndTurn
from companion.referee import Referee
from companion.simulator import untidy
from companion.simulator.scene import HEIGHT, WIDTH
from tests.support import KEY, until
from tests.web.pages import tap
from vision.pictures import decode_photo
from web.server import Server

PATIENCE = 400  # seconds. It only keeps a failure from hanging
ALIKE = 16  # of 255
LAPTOP = {"width": 1366, "height": 900}
COUNT_TAPS = "addEventListener('pointerdown', () => countTap(), true)"
SEND_TAP = "async ([url, body]) => (await import('/static/js/send.js')).post(url, body)"


@contextmanager
def running(folder):
    """A referee and its port. It is in this process, so that every change of a game is seen."""
    with closing(Referee(folder)) as referee:
        server = Server("127.0.0.1", 0)
        referee.start()
        server.open(referee)
        yield referee, server.port


def _coarse(picture):
    return cv2.resize(picture, (WIDTH // 8, HEIGHT // 8), interpolation=cv2.INTER_AREA)


def _in_an_ovni_turn(match, action):
    """Its deeds are worked out from where the pieces end up, in any order that gives the same."""
    acting = match.game.id == "ovni" and match.position.phase == "act"
    return acting and not isinstance(action, EndTurn)


class Household:
    def __init__(self, page, script, film):
        self.page, self.script, self.film = page, script, film
        self.taps, self.fouls, self.records = 0, [], []
        self.camera = None
        page.expose_function("countTap", lambda: setattr(self, "taps", self.taps + 1))
        page.add_init_script(COUNT_TAPS)

    def arrive(self, referee, port):
        self.referee, self.table = referee, None
        referee.tables.listeners.append(self._note)
        self.page.goto(f"http://referee.test:{port}/?key={KEY}")

    def start_game(self):
        """On the home page, with the names that it offers."""
        page, header = self.page, self.script.header
        choices = {"game": header["game"], "depth": "referee", **header.get("options", {})}
        for name, value in choices.items():
            choice = page.locator(f"input[name='{name}'][value='{value}']")
            if value and not choice.is_checked():
                page.locator("label", has=choice).click()
        chosen = page.locator("[data-player][aria-pressed=true]")
        for _ in range(chosen.count() - len(header["players"])):
            chosen.last.click()
        while (count := chosen.count()) < len(header["players"]):
            tap(page, "New player")
            tap(page, "Add")
            expect(chosen).to_have_count(count + 1)
        self._opens_a_game(lambda: tap(page, "Start the game"))

    def picture(self, scene):
        self.film.aim(scene)
        self.film.frame(time.monotonic()).save(jpeg := BytesIO(), "JPEG", quality=90)
        return jpeg.getvalue()

    def show(self, scene):
        """Until the camera's picture has it, as the owner would see on the page."""
        self.camera(scene)
        shown = _coarse(decode_photo(self.picture(scene)))
        until(lambda: cv2.absdiff(_coarse(self._seen()), shown).max() < ALIKE, PATIENCE)

    def tap(self, *where):
        """An element, or a point of the screen."""
        return where[0].click() if len(where) == 1 else self.page.mouse.click(*where)

    def place_zones(self):
        """Each as the page asks for it: by a box, or by a tap where it says that one will do."""
        page, last = self.page, None
        expect(page.locator("#placing")).to_have_attribute("data-way", "drag")
        while (way := page.get_attribute("#placing", "data-way")) != "idle":
            name = page.get_attribute("[data-zone][aria-pressed=true]", "data-zone")
            left, top, right, bottom = self._mat(name, whole_seat=way == "seat")
            if way == "tap" and last == (right - left, bottom - top):
                page.mouse.click(*self._on_screen((left + right) / 2, (top + bottom) / 2))
            else:
                page.mouse.move(*self._on_screen(left, top))
                page.mouse.down()
                page.mouse.move(*self._on_screen(right, bottom))
                page.mouse.up()
            last = right - left, bottom - top
        tap(page, "These are right")

    def lay_out(self, mess):
        """Where the set-up has no choices to make, people then wait for the word to begin."""
        for beat in untidy.laying_out(self.script, mess):
            self._act(beat)
        match = self.script.match
        if match.game.camera_model.stage(match.position) == "opening":
            until(lambda: has_begun(self.table), PATIENCE)

    def play(self, enough):
        for beat in self.script.play():
            self._act(beat)
            if beat.progress and enough(self.script):
                return

    def end_and_rematch(self, script):
        page = self.page
        self.check_record()
        self.table = None
        tap(page, "More")
        tap(page, "Skip to the final count")
        tap(page, "Who won?")
        onward = page.locator(".question button, [data-post$=rematch]").first
        while onward.inner_text() != "Rematch":  # an early end is asked about, and so is a tie
            onward.click()
            expect(page.locator("body.busy")).to_have_count(0)
        self.script = script
        self._opens_a_game(lambda: tap(page, "Rematch"))

    def check_record(self):
        """The record has only ever been as the true game once was, and nobody was accused."""
        assert not self.fouls, self.fouls
        whole = (record for record in self.records if not _in_an_ovni_turn(*record))
        false = [action for match, action in whole if not self.script.has_been(match)]
        assert not false, false
        self.records.clear()

    def _seen(self):
        """The camera's next picture, however long it is busy with the last."""

        def pictures():
            with suppress(BadInput):
                return [self.referee.camera_feed.calibrator.picture()]
            return []

        return until(pictures, PATIENCE)[0]

    def _opens_a_game(self, how):
        before = self.page.url
        how()
        self.page.wait_for_url(lambda url: url != before and url.split("/")[-2] == "games")
        self.table = self.referee.tables.get(self.page.url.split("/")[-1])

    def _note(self):
        if table := self.table:
            if table.call:
                self.fouls.append(str(table.call.foul.what))
            if table.entries and not (self.records and self.records[-1][0] is table.match):
                self.records.append((table.match, table.entries[-1].action))

    def _mat(self, stored, whole_seat):
        names = {f"seat {n}": name.lower() for n, name in enumerate(self.script.match.players, 1)}
        first, slash, rest = stored.partition("/")
        name, mats = names.get(first, first) + slash + rest, self.script.scene.mats
        own = [mat for each, mat in mats.items() if whole_seat and each.startswith(f"{name}/")]
        corners = np.array([mats[name], *own])
        return (*corners.min(0)[:2].tolist(), *corners.max(0)[2:].tolist())

    def _on_screen(self, *at):
        box, (x, y) = self.page.locator("#canvas").bounding_box(), self.film.where(at)
        return box["x"] + x / WIDTH * box["width"], box["y"] + y / HEIGHT * box["height"]

    def _act(self, beat):
        """People wait for a referee that is slow, and answer what it asks."""
        script, table = self.script, self.table
        if beat.seconds:
            self.camera(script.scene)
        if beat.seconds or beat.tap:  # on a busy machine, the camera must not miss it altogether
            self._seen()
        started = time.monotonic()
        if beat.tap:
            answer = self.page.evaluate(SEND_TAP, [f"/games/{table.id}/tap", beat.tap])
            assert answer is not None, self.page.inner_text("body")
        while beat.progress and script.progress(table.match) < beat.progress:
            assert time.monotonic() - started < PATIENCE, self.page.inner_text("main")
            assert not self.fouls, self.fouls
            with table.lock:
                question = table.questions[0] if table.questions else None
                pick = question and script.answer(question, table.match)
            if question:
                print(f"Asked: {question.text} Answered: {question.rows[0].answers[pick].label}")
                with suppress(NotThere):  # a better look has settled it meanwhile
                    self.page.locator(f".question [data-value='{pick}']").click(timeout=5000)
            self.page.wait_for_timeout(500 if question else 50)
        self.page.wait_for_timeout(1000 * max(0, started + beat.seconds - time.monotonic()))
